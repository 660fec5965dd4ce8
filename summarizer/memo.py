"""A cache whose hits cost one dict look-up."""

from collections.abc import Callable
from typing import TypeVar

Key = TypeVar("Key")
Value = TypeVar("Value")


class Memo(dict[Key, Value]):
    """The results of a pure function, computed on first look-up and all dropped at ``capacity``.

    Unlike ``functools.lru_cache`` it keeps no order and can serve as a ``str.translate`` table.
    Threads may share one: a race only computes a value twice.
    """

    def __init__(self, function: Callable[[Key], Value], capacity: int) -> None:
        self._function = function
        self._capacity = capacity

    def __missing__(self, key: Key) -> Value:
        if len(self) >= self._capacity:
            self.clear()
        value = self[key] = self._function(key)
        return value
