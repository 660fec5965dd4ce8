"""Hashes that are the same in every process and on every machine."""

from itertools import pairwise
from typing import Any

import msgspec
import numpy as np
import pyarrow as pa
import xxhash
from numpy.typing import NDArray

Hashes = NDArray[np.uint64]


def digest(*values: Any) -> str:
    """32 hex digits for anything that JSON can hold."""
    return xxhash.xxh3_128_hexdigest(msgspec.json.encode(values, order="sorted"))


def hash_strings(strings: pa.Array | pa.ChunkedArray) -> Hashes:
    """One hash a string, without making Python strings. Null counts as the empty string."""
    array = strings.cast(pa.large_string())
    array = array.combine_chunks() if isinstance(array, pa.ChunkedArray) else array
    if not len(array):
        return np.zeros(0, np.uint64)
    _, offsets, data = (array.fill_null("") if array.null_count else array).buffers()
    bounds = np.frombuffer(offsets, np.int64, len(array) + 1, 0 if array.null_count else 8 * array.offset)
    view = memoryview(data or b"")
    hashes = (xxhash.xxh3_64_intdigest(view[start:end]) for start, end in pairwise(bounds.tolist()))
    return np.fromiter(hashes, np.uint64, len(array))


def combine(*columns: Hashes) -> Hashes:
    """One hash a row from several; their order matters."""
    mixed = np.zeros(len(columns[0]), np.uint64)
    for column in columns:
        mixed = (mixed ^ column) * np.uint64(0x9E3779B97F4A7C15)
        mixed ^= mixed >> np.uint64(29)
    return mixed
