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


def best_first(scores: Floats | Ints) -> Ints:
    """Indices by falling score, ties by index.

    Single precision drops the last digits, so that scores equal but for rounding error do tie.
    """
    # The bits of a float rise with it if it is positive, and with all but the sign flipped if it is negative.
    bits = (0 - scores.astype(np.float32)).view(np.int32)
    return sort_with_index(bits ^ ((bits >> 31) & 0x7FFFFFFF))[1]


def sum_by(group: Ints, values: Floats | Ints | Flags, groups: int = 0) -> Floats:
    """The sum of `values` in each group."""
    return np.bincount(group, values, groups).astype(float, copy=False)


def divide(top: Floats | Ints | float, bottom: Floats | Ints | float) -> Floats:
    """`top / bottom`, where a zero `bottom` goes with a zero `top` and gives 0."""
    return top / np.where(bottom == 0, 1.0, bottom)


def dot(left: Floats, right: Floats) -> float:
    """BLAS splits a long dot product over threads, which would tie its last digits to the machine."""
    return float((left * right).sum())


def run_starts(values: Ints) -> Flags:
    """True where a value differs from the one before it, and at the start."""
    starts = np.ones(len(values), bool)
    np.not_equal(values[1:], values[:-1], out=starts[1:])
    return starts


def sort_with_index(keys: Ints) -> tuple[Ints, Ints]:
    """Sorted keys and their stable order. Keys and indices must fit in 63 bits together.

    Packing the index into the key allows a plain sort, which is several times as fast as `argsort`.
    """
    bits = len(keys).bit_length()
    packed = (keys.astype(np.int64, copy=False) << bits) | np.arange(len(keys))
    packed.sort()
    return packed >> bits, packed & ((1 << bits) - 1)


def relative(values: Floats) -> Floats:
    """Scaled so that the greatest is 1, unless all are 0."""
    return values / (values.max(initial=0) or 1)
