"""One run at a time on an output folder. A dead run's lock frees itself."""

import os
import threading
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from time import monotonic, sleep

from filelock import FileLock, Timeout

from qfsum.jobs.logs import logger
from qfsum.jobs.storage import Location
from qfsum.schemas.errors import QfsumError

LOCK = "_lock"
_LEASE_SECONDS = 30


@contextmanager
def locked(out: Location) -> Iterator[Callable[[], None]]:
    """Yields a function to call before each change to the tables; it raises if the lock was lost."""
    if out.is_local:
        Path(out.path).mkdir(parents=True, exist_ok=True)
        try:
            held = FileLock((out / LOCK).path, thread_local=False).acquire(blocking=False)
        except Timeout:
            raise _busy(out) from None
        with held:  # the system releases it when its holder dies
            yield lambda: None
        return
    lease = _Lease(out, float(os.environ.get("QFSUM_LEASE_SECONDS", _LEASE_SECONDS)))
    try:
        lease.acquire()
        yield lease.confirm
    finally:
        lease.release()


def _busy(out: Location) -> QfsumError:
    return QfsumError(f"another run is writing to {out}")


class _Lease:
    """Each run writes its own file and then lists the others', so of two runs at least one sees the other.

    A live run keeps rewriting its file. One that stays the same for the length of the lease belongs to a dead run.
    This needs neither conditional writes nor agreeing clocks.
    """

    def __init__(self, out: Location, seconds: float) -> None:
        self._out, self._seconds = out, seconds
        self._file = out / LOCK / uuid.uuid4().hex
        self._renewed = 0.0
        self._writing, self._stop = threading.Lock(), threading.Event()

    def acquire(self) -> None:
        first_seen: dict[str, tuple[bytes, float]] = {}
        while others := self._announce(b"waiting"):
            if not first_seen:
                logger.info("%s is locked; waiting up to %.0f s to see if that run is alive", self._out, self._seconds)
            for name, content in others.items():
                earlier, since = first_seen.setdefault(name, (content, monotonic()))
                if content != earlier:
                    # Of two that are both waiting, the greater name gives way.
                    if content.startswith(b"holding") or name < self._file.name:
                        raise _busy(self._out)
                    first_seen[name] = content, monotonic()
                elif monotonic() - since > self._seconds:
                    (self._file.parent / name).remove_file()
            sleep(self._seconds / 20)
        self.confirm()
        threading.Thread(target=self._keep_alive, daemon=True).start()

    def confirm(self) -> None:
        with self._writing:
            if monotonic() - self._renewed < self._seconds / 8 or self._stop.is_set():
                return
            started = monotonic()
            if not self._file.exists() or any(
                text.startswith(b"holding") for text in self._announce(b"holding").values()
            ):
                raise QfsumError(f"this run stalled, and another took over {self._out}")
            self._renewed = started

    def release(self) -> None:
        with self._writing, suppress(Exception):  # if storage is down, the lease runs out by itself
            self._stop.set()
            self._file.remove_file()

    def _keep_alive(self) -> None:
        while not self._stop.wait(self._seconds / 7):
            with suppress(Exception):  # the job's own next `confirm` reports it
                self.confirm()

    def _announce(self, state: bytes) -> dict[str, bytes]:
        """Rewrite this run's file, and read the other runs'."""
        self._file.write(state + b" " + uuid.uuid4().hex.encode())
        others = {}
        for name in self._file.parent.children().keys() - {self._file.name}:
            with suppress(FileNotFoundError):
                others[name] = (self._file.parent / name).read()
        return others
