"""The `qfsum` command. Commands import the heavy libraries only when they run."""

import os
import signal
import sys

import click

from qfsum import __version__
from qfsum.jobs.cli.evaluate import evaluate
from qfsum.jobs.cli.fit import fit
from qfsum.jobs.cli.imports import imports
from qfsum.jobs.cli.report import report
from qfsum.jobs.cli.run import run
from qfsum.jobs.cli.settings import settings
from qfsum.jobs.cli.summarize import summarize
from qfsum.jobs.cli.sweep import sweep
from qfsum.jobs.cli.wordnet import wordnet
from qfsum.jobs.logs import logger, start_logging
from qfsum.jobs.process import ENVIRONMENT, skip_pandas
from qfsum.schemas.errors import QfsumError


@click.group(
    commands=[evaluate, fit, imports, report, run, summarize, sweep, settings, wordnet],
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(__version__)
def cli() -> None:
    """Query-focused summaries of document collections."""
    skip_pandas()


def main() -> None:
    os.environ.update(ENVIRONMENT | os.environ)
    start_logging()
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        cli(prog_name="qfsum", standalone_mode=False)
    except click.ClickException as error:
        error.show()
        sys.exit(error.exit_code)
    except click.Abort:
        logger.error("stopped by a signal; the same command resumes")
        sys.exit(QfsumError.exit_status)
    except QfsumError as error:
        logger.error("error: %s", error)
        sys.exit(error.exit_status)
