"""Read an input table's files under the standard column names and types."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from qfsum.jobs.reading.batches import Batch, OpenTable, Selection, bad_row, plain_name
from qfsum.jobs.reading.columns import BadValue, convert, find_column, match_columns, own_names, plain_type
from qfsum.jobs.reading.files import File
from qfsum.jobs.reading.formats import open_table
from qfsum.jobs.reading.pieces import Piece
from qfsum.jobs.window import Window
from qfsum.schemas.errors import InputError
from qfsum.schemas.tables import INPUT_COLUMNS, REQUIRED_COLUMNS

NESTED = "documents"
# Kept columns travel under this prefix, apart from the standard ones.
KEPT = "kept:"
# The column that holds each row's number in its file.
ROW_NUMBER = "row"


@dataclass(frozen=True, slots=True)
class Reader:
    """How to read the pieces of one table.

    Attributes:
        mapping: the user's `--column` pairs.
        key: the column that joins rows to topics; None if all rows belong to the only topic.
        kept: further columns to read.
        nested: the documents are lists inside a topics table.
        window: row groups whose dates all lie outside it are passed over.
        date_order: of day, month and year in dates such as 03/02/2026; None leaves it to the other dates.
    """

    table: str
    mapping: Mapping[str, str]
    key: str | None = None
    kept: pa.Schema = field(default_factory=lambda: pa.schema([]))
    nested: bool = False
    window: Window | None = None
    date_order: str | None = None

    def names(self, file: File) -> list[str]:
        """The file's own columns, with its partitions' and with nested documents unfolded."""
        with self._open(file) as table:
            if self.nested:
                return next(self._batches(file, table, Selection(())))[1].column_names
            return _with_partition_names(table.names, file)

    def columns(self, file: File) -> dict[str, str]:
        """Standard name to the file's own. Refuses a file that lacks a required one."""
        return self._match(file, self.names(file))

    def type_of(self, file: File, name: str) -> pa.DataType | None:
        """The type of the column in the file's first rows; None if there is no such column."""
        if (own := find_column(name, self.names(file))) is None:
            return None
        with self._open(file) as table:
            return next(self._batches(file, table, Selection([own])))[1][own].type

    def keeping(self, names: Sequence[str], files: Sequence[File]) -> "Reader":
        """A reader that also reads the columns `names`, in the type of the first file that has each."""
        kept = {}
        for name in names:
            types = (self.type_of(file, name) for file in files)
            if (kind := next((kind for kind in types if kind is not None), None)) is None:
                raise InputError(f"--keep-column {name}: the documents have no such column")
            kept[name] = plain_type(kind)
        return replace(self, kept=pa.schema(kept))

    def read(self, piece: Piece, only: str | None = None) -> Iterator[pa.Table]:
        """Rows with every standard and kept column, or `only` one; those that the file lacks are null."""
        file = piece.file
        types = INPUT_COLUMNS[self.table] | {KEPT + kept.name: kept.type for kept in self.kept}
        types = {only: types[only]} if only else types
        with self._open(file) as table:
            found = self._match(file, self.names(file) if self.nested else _with_partition_names(table.names, file))
            # In JSON Lines, a column may first appear in a later batch.
            own = {name: own_names(self.table, name.removeprefix(KEPT), self.mapping)[0] for name in types}
            own |= {name: found[name] for name in types if name in found}
            dated = (found["date"], self.window) if self.window and "date" in found and not self.nested else None
            selection = Selection(list(dict.fromkeys(own.values())), piece.row_groups, dated)
            for numbers, rows in self._batches(file, table, selection):
                converted = {ROW_NUMBER: pa.array(np.asarray(numbers, np.int64))}
                for name, kind in types.items():
                    try:
                        converted[name] = self._convert(rows, own[name], name, kind, len(numbers))
                    except BadValue as error:
                        raise bad_row(file.location, numbers[error.row], str(error), own[name]) from None
                yield pa.table(converted)

    def read_all(self, pieces: Iterable[Piece]) -> Iterator[pa.Table]:
        for piece in pieces:
            yield from self.read(piece)

    def _convert(self, rows: pa.Table, own: str, name: str, kind: pa.DataType, size: int) -> pa.Array:
        if own not in rows.column_names:
            return pa.nulls(size, kind)
        values = rows[own].combine_chunks()
        return _kept(values, kind) if name.startswith(KEPT) else convert(values, name, kind, self.date_order)

    def _open(self, file: File) -> AbstractContextManager[OpenTable]:
        def spellings(names: Iterable[str]) -> set[str]:
            return {plain_name(own) for name in names for own in own_names(self.table, name, self.mapping)}

        return open_table(file, spellings(INPUT_COLUMNS[self.table]), spellings(self._required))

    @property
    def _required(self) -> list[str]:
        return [*REQUIRED_COLUMNS[self.table], *filter(None, [self.key])]

    def _match(self, file: File, names: Sequence[str]) -> dict[str, str]:
        try:
            matched = match_columns(self.table, names, self.mapping)
        except InputError as error:
            raise InputError(f"{file.location}: {error}") from None
        for name in self._required:
            if name not in matched:
                listed = ", ".join(own if len(own) <= 40 else "..." for own in names[:30])
                raise InputError(
                    f"{file.location} has no column {name!r}, only {listed}; "
                    f"name the right one with --column {name}=NAME"
                )
        return matched | {KEPT + name: own for name in self.kept.names if (own := find_column(name, names))}

    def _batches(self, file: File, table: OpenTable, selection: Selection) -> Iterator[Batch]:
        if self.nested:
            names = _with_partition_names(table.names, file)
            owner, lists = match_columns("topics", names, self.mapping)["topic_id"], str(find_column(NESTED, names))
            selection = replace(selection, columns=[owner, lists])
        for numbers, rows in table.batches(selection):
            columns = {name: pa.repeat(pa.scalar(value, pa.string()), len(numbers)) for name, value in file.partition}
            rows = pa.table(columns | dict(zip(rows.column_names, rows.columns, strict=True)))
            yield _unfold(file, numbers, rows[owner], rows[lists].combine_chunks()) if self.nested else (numbers, rows)


def is_list(kind: pa.DataType | None) -> bool:
    return isinstance(kind, pa.ListType | pa.LargeListType)


def _unfold(file: File, numbers: Sequence[int], owners: pa.ChunkedArray, lists: pa.Array) -> Batch:
    if lists.null_count == len(lists) and not is_list(lists.type):
        lists = pa.nulls(len(lists), pa.list_(pa.string()))
    if not is_list(lists.type):
        raise bad_row(file.location, numbers[pc.index(lists.is_valid(), True).as_py()], "it is not a list", NESTED)
    documents, parents = lists.flatten(), pc.list_parent_indices(lists)
    rows = (
        pa.Table.from_struct_array(documents) if pa.types.is_struct(documents.type) else pa.table({"text": documents})
    )
    rows = rows.drop_columns([name for name in rows.column_names if name == "topic_id"])
    return np.asarray(numbers, int)[parents.to_numpy()].tolist(), rows.append_column("topic_id", owners.take(parents))


def _with_partition_names(names: Sequence[str], file: File) -> list[str]:
    return [*names, *(name for name in dict(file.partition) if name not in names)]


def _kept(values: pa.Array, kind: pa.DataType) -> pa.Array:
    try:
        return values.cast(kind, safe=not pa.types.is_timestamp(values.type))
    except (pa.ArrowInvalid, pa.ArrowNotImplementedError):
        raise BadValue(0, f"its type is {values.type} from here on and {kind} in earlier rows or files") from None
