"""The errors that a user can act on. The command line prints them without a traceback."""


class QfsumError(Exception):
    """A fault stopped the work; the same call resumes it."""

    exit_status = 1


class InputError(QfsumError, ValueError):
    """A bad call or bad input. Earlier results are untouched."""

    exit_status = 2
