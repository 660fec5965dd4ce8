"""How well passages or documents match a query."""

import numpy as np

from qfsum.summarizer.arrays import Floats, Ints

_SATURATION = 1.2
_LENGTH_PULL = 0.75


def bm25_idf(frequency: Ints, total: int) -> Floats:
    return np.log1p((total - frequency + 0.5) / (frequency + 0.5))


def bm25_saturation(
    count: Floats | Ints, length: Floats | Ints, mean_length: float, saturation: float = _SATURATION
) -> Floats:
    """From 0 to 1: how fully `count` uses of a term in a text of `length` words make it about that term."""
    return count / (count + saturation * (1 - _LENGTH_PULL + _LENGTH_PULL * length / mean_length))
