"""Run a stage's calls as a Dask bag, in this process or on a cluster."""

from __future__ import annotations

import operator
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from time import perf_counter
from typing import TYPE_CHECKING, Any, TypeVar

import dask.bag

from qfsum.jobs.progress import progress

if TYPE_CHECKING:
    from distributed import Client

Result = TypeVar("Result")


@dataclass(slots=True)
class Executor:
    """With no `client`, calls run on Dask's synchronous scheduler. `seconds` is the time by stage."""

    client: Client | None = None
    seconds: dict[str, float] = field(default_factory=lambda: defaultdict(float))

    @property
    def slots(self) -> int:
        """How many calls can run at once."""
        return max(sum(self.client.nthreads().values()), 1) if self.client else 1

    def map(
        self, stage: str, calls: Sequence[Callable[[], Result]], sizes: Sequence[int] | None = None
    ) -> list[Result]:
        """Each call's result, in order. `sizes` is each call's share of the progress."""
        if not calls:
            return []
        started = perf_counter()
        shares = sizes or [1] * len(calls)
        results: list[Any] = [None] * len(calls)
        with progress(stage, sum(shares)) as advance:

            def finish(number: int, result: Result) -> None:
                results[number] = result
                advance(shares[number])

            if self.client:
                _run_on_cluster(self.client, calls, finish)
            else:
                bag = dask.bag.range(len(calls), npartitions=1)
                bag.map(lambda number: finish(number, calls[number]())).compute(scheduler="sync")
        self.seconds[stage] += perf_counter() - started
        return results


def _run_on_cluster(
    client: Client, calls: Sequence[Callable[[], Result]], finish: Callable[[int, Result], None]
) -> None:
    from distributed import as_completed

    bag = dask.bag.from_sequence(calls, partition_size=1).map(operator.call)
    futures = client.compute(bag.to_delayed())
    numbers = {future.key: number for number, future in enumerate(futures)}
    try:
        for future in as_completed(futures, loop=client.loop):
            finish(numbers[future.key], future.result()[0])
            future.release()  # or Dask would compute it again when its worker dies
    finally:
        client.cancel([future for future in futures if not future.done()])
