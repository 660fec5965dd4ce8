"""Show progress: a bar on a terminal, and otherwise a log line now and then."""

import logging
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from time import monotonic

from tqdm import tqdm

from qfsum.jobs.logs import is_json, logger

_LOG_EVERY_SECONDS = 10


@contextmanager
def progress(stage: str, total: int) -> Iterator[Callable[[int], object]]:
    """Yields the function to call with each amount done. Silent unless the logger shows INFO."""
    if logger.isEnabledFor(logging.INFO) and sys.stderr.isatty() and not is_json():
        with tqdm(desc=stage, total=total, leave=False, delay=0.3, unit="") as bar:
            yield bar.update
        return
    done, logged = 0, monotonic()

    def advance(amount: int) -> None:
        nonlocal done, logged
        done += amount
        if done == total or monotonic() - logged > _LOG_EVERY_SECONDS:
            logged = monotonic()
            fields = {"stage": stage, "done": done, "total": total}
            logger.info("%s: %d of %d", *fields.values(), extra={"fields": fields})

    yield advance
