"""Regroup rows through storage: each writer leaves one file, and each reader takes its bucket from all.

A file is Arrow IPC with one record batch a bucket, so a reader touches only its own bytes. Unlike a shuffle
between workers, the files outlive the loss of a worker.
"""

from collections.abc import Iterable

import numpy as np
import pyarrow as pa

from qfsum.jobs.storage import Location
from qfsum.summarizer.arrays import Ints


def write_buckets(file: Location, table: pa.Table, bucket: Ints, durable: bool = False) -> None:
    """`table` has at least one row, and `bucket` a number for each."""
    order = np.argsort(bucket, kind="stable")
    numbers, starts, sizes = np.unique(bucket[order], return_index=True, return_counts=True)
    rows = table.take(order).combine_chunks().to_batches()[0]
    sink = pa.BufferOutputStream()
    with pa.ipc.new_file(sink, table.schema.with_metadata({"buckets": numbers.astype("<i8").tobytes()})) as out:
        for start, size in zip(starts, sizes, strict=True):
            out.write_batch(rows.slice(start, size))
    file.write(sink.getvalue(), durable)


def read_bucket(files: Iterable[Location], bucket: int) -> list[pa.RecordBatch]:
    """The bucket's rows from each file that has any."""
    batches = []
    for file in files:
        with file.open() as source:
            reader = pa.ipc.open_file(source)
            for index in np.flatnonzero(np.frombuffer(reader.schema.metadata[b"buckets"], "<i8") == bucket):
                batches.append(reader.get_batch(index).replace_schema_metadata())
    return batches
