"""Pack the results to compute into shards of like cost."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pyarrow as pa

from qfsum.jobs.spill import NO_BUCKET
from qfsum.schemas.limits import MAX_COLLECTION_BYTES
from qfsum.summarizer.arrays import Ints

# Rough costs; only their ratios and order of size matter.
_SECONDS_PER_BYTE = 6e-8
_SECONDS_PER_RESULT = 3e-3
# After the first query on a collection, each works on about this much of it.
_FOCUSED_BYTES = 200_000
# A task costs Dask some milliseconds, and a lost shard is lost work.
_SHARD_SECONDS = 0.5, 15.0
_SHARDS_PER_SLOT = 8
_SHARD_BYTES = 32 << 20


@dataclass(frozen=True, slots=True)
class Packing:
    """`shards` pairs a bucket of documents with the results to compute from it."""

    bucket_of_collection: Ints
    buckets: int
    shards: list[tuple[int, pa.Table]]


def estimate_seconds(text_bytes: float, results: int) -> float:
    return 3 * text_bytes * _SECONDS_PER_BYTE + results * _SECONDS_PER_RESULT


def pack(pending: pa.Table, sizes: Ints, slots: int) -> Packing:
    """A collection's results stay together, unless they cost far more than analysing it again."""
    pending = pending.sort_by("collection").combine_chunks()
    collections, firsts, counts = np.unique(pending["collection"], return_index=True, return_counts=True)
    analysis = sizes[collections] * _SECONDS_PER_BYTE
    cost = analysis + counts * (_SECONDS_PER_RESULT + 2 * np.minimum(analysis, _FOCUSED_BYTES * _SECONDS_PER_BYTE))
    target = float(np.clip(cost.sum() / (slots * _SHARDS_PER_SLOT), *_SHARD_SECONDS))

    bucket_of_collection = np.full(len(sizes), NO_BUCKET, np.int32)
    spans: list[tuple[int, int, int]] = []
    bucket = start = held = 0
    spent = 0.0
    for number, collection in enumerate(collections.tolist()):
        bucket_of_collection[collection] = bucket
        spent, held = spent + cost[number], held + sizes[collection]
        last = number + 1 == len(collections)
        if last or spent + cost[number + 1] > target or held + sizes[collections[number + 1]] > _SHARD_BYTES:
            end = firsts[number] + counts[number]
            # Pieces beyond one for each slot only shorten the work that a crash loses, so they must be cheap.
            spread = min(spent / max(target, analysis[number]), slots)
            pieces = int(np.clip(max(spread, spent / max(target, 20 * analysis[number])), 1, end - start))
            cuts = np.linspace(start, end, pieces + 1).astype(int)
            spans += [(bucket, first, stop) for first, stop in pairwise(cuts)]
            bucket, start, spent, held = bucket + 1, end, 0.0, 0
    # A slice would carry the whole table's buffers to the worker; `take` copies only its rows.
    shards = [(bucket, pending.take(np.arange(first, end))) for bucket, first, end in spans]
    bucket_of_collection[sizes > MAX_COLLECTION_BYTES] = NO_BUCKET  # its topics fail unread
    return Packing(bucket_of_collection, bucket, shards)
