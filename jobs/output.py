"""The layout of an output folder.

    run.json
    summaries/part-00003.parquet     and the same under sentences/ and metrics/
    _staging/results/                checkpoints, which a later run picks up
    _staging/runs/RUN_ID/            one run's spills and finished parts, which a later run removes

Tasks write only under `_staging`, and only the client moves files into the tables, so a task that outlives
its run harms nothing.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from qfsum.jobs.buckets import write_buckets
from qfsum.jobs.hashing import hash_strings
from qfsum.jobs.storage import Location
from qfsum.schemas.errors import InputError
from qfsum.summarizer.arrays import Ints

STAGING = "_staging"
_RESULTS_PER_PART = 20_000


@dataclass(frozen=True, slots=True)
class Output:
    """A topic's rows are in the part that its `topic_id` hashes to, in every table.

    `reuse` is an earlier output to take results from, with its number of parts.
    """

    root: Location
    run_id: str
    started_at: datetime
    parts: int
    schemas: Mapping[str, pa.Schema]
    reuse: tuple[Location, int] | None

    @property
    def staging(self) -> Location:
        return self.root / STAGING

    @property
    def checkpoints(self) -> Location:
        return self.staging / "results"

    @property
    def scratch(self) -> Location:
        return self.staging / "runs" / self.run_id

    def checkpoint_names(self) -> tuple[str, ...]:
        return tuple(name for name in self.checkpoints.children() if name.endswith(f".{self.parts}.arrow"))

    def stage(self, name: str, records: Sequence[Mapping[str, Any]], part: Ints) -> None:
        """Save rows of `summaries`, each with its `sentences` inside, so that the two can't disagree."""
        nested = pa.field("sentences", pa.list_(pa.struct(self.schemas["sentences"])))
        table = pa.Table.from_struct_array(pa.array(records, pa.struct([*self.schemas["summaries"], nested])))
        write_buckets(self.checkpoints / f"{self.run_id}-{name}.{self.parts}.arrow", table, part, durable=True)


def count_parts(results: int) -> int:
    """A power of two: enough to spread scoring over a cluster, and to keep a part in memory as a lake grows."""
    wanted = max(min(results // 500, 32), results // _RESULTS_PER_PART, 8)
    return 1 << (wanted - 1).bit_length()


def part_of(topic_ids: pa.ChunkedArray, parts: int) -> Ints:
    return (hash_strings(topic_ids) % np.uint64(parts)).astype(np.int32)


def part_file(root: Location, table: str, part: int) -> Location:
    return root / table / f"part-{part:05}.parquet"


def read_part(root: Location, table: str, part: int, columns: Sequence[str] | None = None) -> pa.Table | None:
    file = part_file(root, table, part)
    try:
        return pq.ParquetFile(pa.BufferReader(file.read())).read(columns, use_threads=False)
    except FileNotFoundError:
        return None
    except pa.ArrowInvalid:
        raise InputError(f"{file} is damaged; remove it, and its topics will be computed again") from None


def write_parquet(file: Location, table: pa.Table) -> None:
    sink = pa.BufferOutputStream()
    pq.write_table(table, sink, compression="zstd", row_group_size=100_000)
    file.write(sink.getvalue())
