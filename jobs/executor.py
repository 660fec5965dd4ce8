"""Run a stage's calls as a Dask bag, in this process or on a cluster."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from time import perf_counter
from typing import TYPE_CHECKING, Any, TypeVar

import dask.bag

from qfsum.jobs.progress import progress
from qfsum.schemas.errors import QfsumError

if TYPE_CHECKING:
    from qfsum.jobs.cluster import Cluster

Result = TypeVar("Result")


class WorkersKilled:
    """In place of a result: every worker that ran the call died."""


@dataclass(slots=True)
class Executor:
    """With no `cluster`, calls run on Dask's synchronous scheduler. `seconds` is the time by stage."""

    cluster: Cluster | None = None
    seconds: dict[str, float] = field(default_factory=lambda: defaultdict(float))

    @property
    def slots(self) -> int:
        """How many calls can run at once."""
        return self.cluster.slots if self.cluster else 1

    def map(self, stage: str, calls: Sequence[Callable[[], Result]]) -> list[Result]:
        """Each call's result, in order."""
        results: list[Any] = [None] * len(calls)

        def keep(number: int, result: Result | WorkersKilled) -> None:
            if isinstance(result, WorkersKilled):
                raise QfsumError(f"workers keep dying in the stage {stage!r}; they may be short of memory")
            results[number] = result

        self.each(stage, calls, [1] * len(calls), keep)
        return results

    def each(
        self,
        stage: str,
        calls: Sequence[Callable[[], Result]],
        sizes: Sequence[int],
        handle: Callable[[int, Result | WorkersKilled], None],
    ) -> None:
        """Hands each call's number and result to `handle` as they come. `sizes` are shares of the progress."""
        if not calls:
            return
        started = perf_counter()
        with progress(stage, sum(sizes)) as advance:

            def finish(number: int, result: Result | WorkersKilled) -> None:
                handle(number, result)
                advance(sizes[number])

            if self.cluster:
                self.cluster.run(calls, finish)
            else:
                bag = dask.bag.range(len(calls), npartitions=1)
                bag.map(lambda number: finish(number, calls[number]())).compute(scheduler="sync")
        self.seconds[stage] += perf_counter() - started
