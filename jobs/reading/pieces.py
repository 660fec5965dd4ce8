"""Cut a table's files into tasks of like size."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from qfsum.jobs.reading.files import OPENING_BYTES, File
from qfsum.jobs.reading.formats import is_parquet
from qfsum.jobs.reading.parquet import open_parquet

# Bytes on storage that one task reads.
TASK_BYTES = 32 << 20
# A table file has a header or footer to parse too.
_TABLE_OPENINGS = 8


@dataclass(frozen=True, slots=True)
class Piece:
    """A file, or some row groups of it."""

    file: File
    row_groups: tuple[int, ...] | None = None


def split_into_tasks(files: Sequence[File]) -> list[tuple[Piece, ...]]:
    """Small files share a task, and a large Parquet file is split by row groups."""
    tasks: list[tuple[Piece, ...]] = []
    small: list[Piece] = []
    size = 0
    for file in files:
        if file.size > 2 * TASK_BYTES and is_parquet(file):
            tasks += [(piece,) for piece in _split_file(file)]
            continue
        small.append(Piece(file))
        size += file.size + OPENING_BYTES * (_TABLE_OPENINGS + len(file.texts))
        if size >= TASK_BYTES:
            tasks.append(tuple(small))
            small, size = [], 0
    return [*tasks, tuple(small)] if small else tasks


def _split_file(file: File) -> Iterator[Piece]:
    with open_parquet(file.location) as table:
        groups = len(table.groups)
    step = max(groups * TASK_BYTES // file.size, 1)
    for first in range(0, groups, step):
        yield Piece(file, tuple(range(first, min(first + step, groups))))
