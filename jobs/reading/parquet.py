"""Read a Parquet file, or some row groups of it."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import accumulate, groupby

import pyarrow as pa
import pyarrow.parquet as pq

from qfsum.jobs.reading.batches import BATCH_BYTES, BATCH_ROWS, Batch, Selection
from qfsum.jobs.reading.streams import buffer_bytes, refusing_damage
from qfsum.jobs.storage import Location
from qfsum.jobs.window import Window
from qfsum.schemas.dates import parse_date


@contextmanager
def open_parquet(file: Location) -> Iterator["ParquetTable"]:
    with refusing_damage(file, "Parquet"), file.open() as source:
        # Writers put hundreds of MB in one row group; a small buffer streams it.
        yield ParquetTable(pq.ParquetFile(source, pre_buffer=False, buffer_size=buffer_bytes(file)))


class ParquetTable:
    def __init__(self, file: pq.ParquetFile) -> None:
        self._file = file
        self.names: list[str] = file.schema_arrow.names
        self.groups = list(map(file.metadata.row_group, range(file.num_row_groups)))

    def batches(self, selection: Selection) -> Iterator[Batch]:
        groups, dated = self.groups, selection.dated
        columns = [name for name in self.names if name in selection.columns]
        starts = list(accumulate((group.num_rows for group in groups), initial=1))
        size = sum(group.total_byte_size for group in groups) + 1
        rows = min(max(BATCH_BYTES * starts[-1] // size, 1), BATCH_ROWS)
        wanted = range(len(groups)) if selection.row_groups is None else selection.row_groups
        is_empty = True
        for is_outside, run in groupby(wanted, lambda number: bool(dated and _is_outside(groups[number], *dated))):
            numbers = list(run)
            first = starts[numbers[0]]
            for batch in () if is_outside else self._file.iter_batches(rows, numbers, columns, use_threads=False):
                yield range(first, first + len(batch)), pa.Table.from_batches([batch])
                first, is_empty = first + len(batch), False
        if is_empty:
            yield (), self._file.schema_arrow.empty_table().select(columns)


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
