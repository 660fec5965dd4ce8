"""Array types, and the few NumPy idioms that several steps need."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating]
Ints = NDArray[np.integer]
Flags = NDArray[np.bool_]


def offsets_of(lengths: Ints) -> Ints:
    """[2, 0, 3] becomes [0, 2, 2, 5]."""
    offsets = np.zeros(len(lengths) + 1, np.int64)
    np.cumsum(lengths, out=offsets[1:])
    return offsets


def ranges(starts: Ints, lengths: Ints) -> Ints:
    """The concatenation of `arange(start, start + length)` for each pair."""
    offsets = offsets_of(lengths)
    return np.arange(offsets[-1]) + np.repeat(starts - offsets[:-1], lengths)


def best_first(scores: Floats) -> Ints:
    """Indices by falling score, ties by index.

    Single precision drops the last digits, so that scores equal but for rounding error do tie.
    """
    return np.argsort(-scores.astype(np.float32), kind="stable")


def divide(top: Floats | Ints | float, bottom: Floats | Ints | float) -> Floats:
    """`top / bottom`, where a zero `bottom` goes with a zero `top` and gives 0."""
    return top / np.where(bottom == 0, 1.0, bottom)


def dot(left: Floats, right: Floats) -> float:
    """BLAS splits a long dot product over threads, which would tie its last digits to the machine."""
    return float((left * right).sum())
