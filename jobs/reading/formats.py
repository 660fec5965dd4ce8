"""Read a file, or some row groups of it, as a stream of record batches."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import accumulate, groupby

import pyarrow as pa
import pyarrow.parquet as pq

from qfsum.jobs.storage import Location
from qfsum.jobs.window import Window
from qfsum.schemas.dates import parse_date
from qfsum.schemas.errors import InputError

_BATCH_BYTES = 8 << 20


def format_of(name: str) -> str | None:
    return "parquet" if name.lower().endswith((".parquet", ".pq", ".parq")) else None


@contextmanager
def open_parquet(file: Location) -> Iterator[pq.ParquetFile]:
    try:
        with file.open() as source:
            # Writers put hundreds of MB in one row group; a small buffer streams it.
            yield pq.ParquetFile(source, pre_buffer=False, buffer_size=1 << (20 if file.is_local else 23))
    except (pa.ArrowInvalid, OSError) as error:
        # Arrow reports damaged pages as a bare OSError; a storage fault has a number or a subclass.
        if isinstance(error, OSError) and (error.errno or type(error) is not OSError):
            raise
        raise InputError(f"{file} is damaged, half-written or not Parquet: {error}") from None


def read_schema(file: Location) -> pa.Schema:
    with open_parquet(file) as parquet:
        return parquet.schema_arrow


def read_batches(
    file: Location, columns: Sequence[str], row_groups: Sequence[int] | None, dated: tuple[str, Window] | None
) -> Iterator[tuple[int, pa.RecordBatch]]:
    """Each batch, after the number of rows before it. `dated` is the date column, and the window to read."""
    with open_parquet(file) as parquet:
        groups = [parquet.metadata.row_group(number) for number in range(parquet.num_row_groups)]
        starts = [0, *accumulate(group.num_rows for group in groups)]
        rows = min(max(_BATCH_BYTES * starts[-1] // (sum(group.total_byte_size for group in groups) + 1), 1), 8192)
        wanted = range(len(groups)) if row_groups is None else row_groups
        for is_outside, run in groupby(wanted, lambda number: bool(dated and _is_outside(groups[number], *dated))):
            numbers = list(run)
            before = starts[numbers[0]]
            for batch in () if is_outside else parquet.iter_batches(rows, numbers, columns, use_threads=False):
                yield before, batch
                before += len(batch)


def _is_outside(group: pq.RowGroupMetaData, column: str, window: Window) -> bool:
    """A group with undated rows is read all the same, so that they are counted."""
    chunks = map(group.column, range(group.num_columns))
    known = next((chunk.statistics for chunk in chunks if chunk.path_in_schema == column), None)
    if (
        known is None
        or not known.has_min_max
        or known.null_count != 0
        or known.logical_type.type not in ("DATE", "TIMESTAMP")
    ):
        return False
    with suppress(ValueError):  # without pandas, Arrow can't convert nanoseconds
        return window.misses(parse_date(known.min), parse_date(known.max))
    return False
