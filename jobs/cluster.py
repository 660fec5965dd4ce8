"""Run calls on a Dask cluster whose workers may come, go, or be set up wrongly."""

import queue
import uuid
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from time import monotonic
from typing import Any

import dask.bag
from distributed import Client, Future, KilledWorker

from qfsum.jobs.executor import WorkersKilled
from qfsum.jobs.logs import logger
from qfsum.jobs.storage import Location, storage_faults
from qfsum.jobs.versions import refuse_other_versions, result_versions
from qfsum.schemas.errors import InputError, QfsumError


@dataclass(frozen=True, slots=True)
class Cluster:
    """`wait` is how many seconds the job may be without a worker, and `marker` a file that each must see."""

    client: Client
    wait: float
    marker: Location | None

    @property
    def slots(self) -> int:
        return max(self._threads(), 1)

    def run(self, calls: Sequence[Callable[[], Any]], finish: Callable[[int, Any], None]) -> None:
        guard = _Guard(result_versions(), self.marker, uuid.uuid4().hex)
        bag = dask.bag.from_sequence(calls, partition_size=1).map(guard)
        futures = self.client.compute(bag.to_delayed())
        waiting = {future.key: number for number, future in enumerate(futures)}
        done: queue.SimpleQueue[Future] = queue.SimpleQueue()
        for future in futures:
            future.add_done_callback(done.put)
        try:
            while waiting:
                future = self._next(done)
                finish(waiting.pop(future.key), self._result(future))
                future.release()  # or Dask would compute it again when its worker dies
        finally:
            if waiting and self.client.status == "running":
                with suppress(Exception):  # the error on its way up says more
                    self.client.cancel([futures[number] for number in waiting.values()])

    def _next(self, done: "queue.SimpleQueue[Future]") -> Future:
        last_seen, warned = monotonic(), False
        while True:
            with suppress(queue.Empty):
                return done.get(timeout=1)
            if self._threads():
                last_seen = monotonic()
            elif monotonic() - last_seen > self.wait:
                raise QfsumError(f"the cluster has had no worker for {self.wait:g} s (--wait); start some")
            elif not warned:
                warned = True
                logger.info("Waiting up to %g s for a worker", self.wait)

    def _threads(self) -> int:
        if self.client.status == "running":
            with suppress(OSError):
                return sum(self.client.sync(self.client.scheduler.ncores, callback_timeout=60).values())
        raise _lost()

    def _result(self, future: Future) -> Any:
        if future.status == "cancelled":
            raise _lost()
        try:
            # A result that was lost with its worker is computed again, which needs a worker.
            (result,) = future.result(timeout=self.wait)
        except KilledWorker:
            return WorkersKilled()
        except Exception as error:
            raise QfsumError(f"the cluster could not run a task ({type(error).__name__}: {error})") from error
        if isinstance(result, QfsumError):
            raise result
        return result


def _lost() -> QfsumError:
    return QfsumError("lost the scheduler; the same command resumes")


@dataclass(frozen=True, slots=True)
class _Guard:
    """Checks the worker before each call, so that one that joins late is checked too.

    `token` keeps Dask from handing out the results of an earlier run's equal calls.
    """

    versions: Mapping[str, str]
    marker: Location | None
    token: str

    def __call__(self, call: Callable[[], Any]) -> Any:
        try:
            refuse_other_versions(self.versions, result_versions())
            with storage_faults():
                if self.marker and not self.marker.exists():
                    raise InputError(f"a worker does not see {self.marker}; INPUT and OUT must be on shared storage")
                return call()
        except QfsumError as error:
            return error  # raised, Dask would log it with the task's arguments
