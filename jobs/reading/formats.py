"""Read a file, or some row groups of it, as a stream of record batches."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import pyarrow as pa
import pyarrow.parquet as pq

from qfsum.jobs.storage import Location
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


def read_batches(file: Location, columns: Sequence[str], row_groups: Sequence[int] | None) -> Iterator[pa.RecordBatch]:
    with open_parquet(file) as parquet:
        metadata = parquet.metadata
        size = sum(metadata.row_group(group).total_byte_size for group in range(metadata.num_row_groups))
        rows = min(max(_BATCH_BYTES * metadata.num_rows // (size + 1), 1), 8192)
        yield from parquet.iter_batches(rows, row_groups, columns, use_threads=False)
