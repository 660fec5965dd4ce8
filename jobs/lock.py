"""One run at a time on an output folder."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from qfsum.jobs.storage import Location
from qfsum.schemas.errors import QfsumError

LOCK = "_lock"


@contextmanager
def locked(out: Location) -> Iterator[None]:
    """The system releases the lock when its holder dies."""
    Path(out.path).mkdir(parents=True, exist_ok=True)
    try:
        held = FileLock((out / LOCK).path).acquire(blocking=False)
    except Timeout:
        raise QfsumError(f"another run is writing to {out}") from None
    with held:
        yield
