"""Run steps so that topics and configurations on one collection share what they have in common."""

from collections import defaultdict
from collections.abc import Callable, Hashable
from time import perf_counter
from typing import Any, ParamSpec, TypeVar

import numpy as np

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

# Enough for a sweep to come back to a value, and few enough that memory stays a multiple of the text.
_KEPT_PER_STEP = 12


class Steps:
    """Calls pure functions, remembers their last results, and adds up their time by module."""

    def __init__(self) -> None:
        self.seconds: dict[str, float] = defaultdict(float)
        self._results: dict[Callable[..., Any], dict[Hashable, tuple[Any, Any]]] = defaultdict(dict)

    def __call__(self, step: Callable[Arguments, Result], *args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
        results = self._results[step]
        key = tuple(id(value) if isinstance(value, np.ndarray) else value for value in args)
        if (entry := results.pop(key, None)) is None:
            started = perf_counter()
            # The entry holds the arguments too, so that no other array can take over their ids.
            entry = step(*args, **kwargs), args
            self.seconds[step.__module__.split(".")[2]] += perf_counter() - started
            if len(results) == _KEPT_PER_STEP:
                del results[next(iter(results))]
        results[key] = entry
        return entry[0]
