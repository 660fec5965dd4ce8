"""The errors that a user can act on. The command line prints them without a traceback."""

import re

_USER = re.compile(r"(?<=//)[^/\s:@]*:[^\s@]*@")
_QUERY = re.compile(r"(://[^\s?]*)\?[^\s'\")]+")


def redact(text: str) -> str:
    """Without the passwords and signed queries of any URLs in it."""
    return _QUERY.sub(r"\1?***", _USER.sub("***@", text))


class QfsumError(Exception):
    """A fault stopped the work; the same call resumes it."""

    exit_status = 1

    def __init__(self, message: str) -> None:
        super().__init__(redact(message))


class InputError(QfsumError, ValueError):
    """A bad call or bad input. Earlier results are untouched."""

    exit_status = 2
