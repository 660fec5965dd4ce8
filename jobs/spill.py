"""The second pass: copy the rows that are needed into buckets, so that one task finds a whole group."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
import pyarrow as pa

from qfsum.jobs.buckets import read_bucket, write_buckets
from qfsum.jobs.executor import Executor
from qfsum.jobs.hashing import Hashes
from qfsum.jobs.reading.pieces import Piece
from qfsum.jobs.reading.tables import Reader
from qfsum.jobs.scan import Groups, Index, hash_rows
from qfsum.jobs.storage import Location
from qfsum.schemas.errors import QfsumError
from qfsum.summarizer.arrays import Ints

NO_BUCKET = -1
_FILE_BYTES = 48 << 20


@dataclass(frozen=True, slots=True)
class Bucket:
    """One bucket's rows, spread over the files `names` in `folder`."""

    folder: Location
    names: tuple[str, ...]
    number: int

    def read(self) -> dict[int, pa.Table]:
        """Each group's rows."""
        batches = read_bucket((self.folder / name for name in self.names), self.number)
        if not batches:
            return {}
        rows = pa.Table.from_batches(batches).sort_by("group")
        groups, starts, sizes = np.unique(rows["group"], return_index=True, return_counts=True)
        return {int(group): rows.slice(start, size) for group, start, size in zip(groups, starts, sizes, strict=True)}


def spill(
    index: Index, groups: Groups, bucket_of_group: Ints, buckets: int, folder: Location, executor: Executor
) -> list[Bucket]:
    """Write the rows of each group whose bucket is not `NO_BUCKET`."""
    needed = bucket_of_group[groups.group] != NO_BUCKET
    row, group = groups.row[needed], groups.group[needed]
    bounds = np.searchsorted(row, index.starts)
    calls = []
    for task, pieces in enumerate(index.tasks):
        if (own := slice(bounds[task], bounds[task + 1])).start < own.stop:
            wanted = _Wanted(
                row[own] - index.starts[task],
                index.rows["whole"][row[own]],
                group[own],
                bucket_of_group[group[own]],
            )
            calls.append(partial(_spill_task, index.reader, pieces, wanted, folder, task))
    names: dict[int, list[str]] = defaultdict(list)
    for files in executor.map(f"group {index.reader.table}", calls):
        for name, numbers in files.items():
            for number in numbers:
                names[number].append(name)
    return [Bucket(folder, tuple(names[number]), number) for number in range(buckets)]


@dataclass(frozen=True, slots=True)
class _Wanted:
    """For each row to copy: its number within the task, its hash at the scan, and where it goes."""

    row: Ints
    whole: Hashes
    group: Ints
    bucket: Ints


def _spill_task(
    reader: Reader, pieces: Sequence[Piece], wanted: _Wanted, folder: Location, task: int
) -> dict[str, list[int]]:
    """Returns the buckets in each file that it wrote."""
    files: dict[str, list[int]] = {}
    held: list[pa.Table] = []
    seen = written = taken = size = 0
    for rows in reader.read_all(pieces):
        first, taken = taken, int(np.searchsorted(wanted.row, seen + len(rows)))
        held.append(picked := rows.take(wanted.row[first:taken] - seen))
        if (hash_rows(reader, picked)["whole"] != wanted.whole[first:taken]).any():
            break
        seen, size = seen + len(rows), size + picked.nbytes
        if size > _FILE_BYTES or taken == len(wanted.row):
            name, bucket = f"{task}-{len(files)}.arrow", wanted.bucket[written:taken]
            table = pa.concat_tables(held).append_column("group", pa.array(wanted.group[written:taken]))
            write_buckets(folder / name, table, bucket)
            files[name] = np.unique(bucket).tolist()
            held, written, size = [], taken, 0
        if written == len(wanted.row):
            return files
    raise QfsumError(f"the {reader.table} changed during the run, at or after {pieces[0].file.location}")
