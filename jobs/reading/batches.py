"""What the readers of all formats have in common."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Protocol, TypeVar

import pyarrow as pa

from qfsum.jobs.storage import Location
from qfsum.jobs.window import Window
from qfsum.schemas.errors import InputError

BATCH_BYTES, BATCH_ROWS = 8 << 20, 8192
Row = TypeVar("Row")
# Each row's number in its file, as the program that saved it would show it, and the rows.
Batch = tuple[Sequence[int], pa.Table]


@dataclass(frozen=True, slots=True)
class Selection:
    """
    Attributes:
        columns: those that the file lacks are passed over.
        row_groups: of a Parquet file; None is all.
        dated: the date column, and the window outside which rows need not be read.
    """

    columns: Sequence[str]
    row_groups: Sequence[int] | None = None
    dated: tuple[str, Window] | None = None


class OpenTable(Protocol):
    """A file that can be read once. Even one of no rows gives a batch."""

    @property
    def names(self) -> list[str]: ...

    def batches(self, selection: Selection) -> Iterator[Batch]: ...


def plain_name(name: str) -> str:
    """A column's name without what differs between "Topic ID", "topicId" and "topic_id"."""
    return "".join(name.lower().replace("_", " ").replace("-", " ").split()) if name[:1] != "_" else name


def in_batches(rows: Iterable[tuple[int, Row]], size_of: Callable[[Row], int]) -> Iterator[tuple[list[int], list[Row]]]:
    """Numbered rows, some megabytes at a time. The last batch may be empty."""
    numbers: list[int] = []
    held: list[Row] = []
    size = 0
    for number, row in rows:
        numbers.append(number)
        held.append(row)
        size += size_of(row)
        if size >= BATCH_BYTES or len(held) == BATCH_ROWS:
            yield numbers, held
            numbers, held, size = [], [], 0
    yield numbers, held


def bad_row(file: Location, row: int, cause: str, column: str | None = None) -> InputError:
    return InputError(f"{file}, row {row}{f', column {column!r}' if column else ''}: {cause}")
