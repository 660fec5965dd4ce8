"""An input table, and the pieces of it that workers read."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

import pyarrow as pa
import pyarrow.compute as pc

from qfsum.jobs.reading.columns import BadValue, convert, find_column, match_columns, plain_type
from qfsum.jobs.reading.files import File
from qfsum.jobs.reading.formats import open_parquet, read_batches, read_schema
from qfsum.jobs.window import Window
from qfsum.schemas.errors import InputError
from qfsum.schemas.tables import INPUT_COLUMNS, REQUIRED_COLUMNS

# Bytes on storage that one task reads.
TASK_BYTES = 32 << 20
NESTED = "documents"
# Kept columns travel under this prefix, apart from the standard ones.
KEPT = "kept:"


@dataclass(frozen=True, slots=True)
class Piece:
    """A file, or some row groups of it, which start at its row `first_row`."""

    file: File
    row_groups: tuple[int, ...] | None = None
    first_row: int = 0


@dataclass(frozen=True, slots=True)
class Reader:
    """How to read the pieces of one table.

    Attributes:
        mapping: the user's `--column` pairs.
        key: the column that joins rows to topics; None if all rows belong to the only topic.
        kept: further columns to read.
        nested: the documents are lists inside a topics table.
        window: row groups whose dates all lie outside it are passed over.
    """

    table: str
    mapping: Mapping[str, str]
    key: str | None = None
    kept: pa.Schema = field(default_factory=lambda: pa.schema([]))
    nested: bool = False
    window: Window | None = None

    def schema(self, file: File) -> pa.Schema:
        """The file's own columns, with its partitions' and with nested documents unfolded."""
        return self._unfold(_with_partition(read_schema(file.location).empty_table(), file)).schema

    def columns(self, file: File) -> dict[str, str]:
        """Standard name to the file's own. Refuses a file that lacks a required one."""
        names = self.schema(file).names
        matched = match_columns(self.table, names, self.mapping)
        for name in (*REQUIRED_COLUMNS[self.table], *filter(None, [self.key])):
            if name not in matched:
                raise InputError(
                    f"{file.location} has no column {name!r}, only {', '.join(names)}; "
                    f"name the right one with --column {name}=NAME"
                )
        return matched | {KEPT + name: own for name in self.kept.names if (own := find_column(name, names))}

    def read(self, piece: Piece) -> Iterator[pa.Table]:
        """Rows with every standard and kept column; those that the file lacks are null."""
        file = piece.file
        columns = self.columns(file)
        stored = read_schema(file.location).names
        types = INPUT_COLUMNS[self.table] | {KEPT + kept.name: kept.type for kept in self.kept}
        dated = (columns["date"], self.window) if self.window and "date" in columns and not self.nested else None
        wanted = stored if self.nested else [name for name in stored if name in columns.values()]
        for row, batch in read_batches(file.location, wanted, piece.row_groups, dated):
            rows = self._unfold(_with_partition(pa.Table.from_batches([batch]), file))
            converted = {}
            for name, kind in types.items():
                try:
                    values = rows[columns[name]].combine_chunks() if name in columns else pa.nulls(len(rows))
                    converted[name] = _kept(values, kind) if name.startswith(KEPT) else convert(values, name, kind)
                except BadValue as error:
                    place = f"{file.location}, row {row + error.row + 1}, column {columns[name]!r}"
                    raise InputError(f"{place}: {error}") from None
            yield pa.table(converted)

    def _unfold(self, topics: pa.Table) -> pa.Table:
        if not self.nested:
            return topics
        names = topics.column_names
        lists = topics[find_column(NESTED, names)].combine_chunks()
        documents = lists.flatten()
        is_record = pa.types.is_struct(documents.type)
        rows = pa.Table.from_struct_array(documents) if is_record else pa.table({"text": documents})
        owner = topics[match_columns("topics", names, self.mapping)["topic_id"]]
        rows = rows.drop_columns([name for name in rows.column_names if name == "topic_id"])
        return rows.append_column("topic_id", owner.take(pc.list_parent_indices(lists)))

    def keeping(self, names: Sequence[str], files: Sequence[File]) -> "Reader":
        """A reader that also reads the columns `names`, in the type of the first file that has each."""
        kept = {}
        for name in names:
            schemas = map(self.schema, files)
            fields = (schema.field(own) for schema in schemas if (own := find_column(name, schema.names)))
            if (found := next(fields, None)) is None:
                raise InputError(f"--keep-column {name}: the documents have no such column")
            kept[name] = plain_type(found.type)
        return replace(self, kept=pa.schema(kept))


def split_into_tasks(files: Sequence[File]) -> list[tuple[Piece, ...]]:
    """Small files share a task, and a large one is split by row groups."""
    tasks: list[tuple[Piece, ...]] = []
    small: list[Piece] = []
    size = 0
    for file in files:
        if file.size > 2 * TASK_BYTES:
            tasks += [(piece,) for piece in _split_file(file)]
            continue
        small.append(Piece(file))
        # Opening a file costs about as much as reading this many bytes.
        size += file.size + (128 << 10)
        if size >= TASK_BYTES:
            tasks.append(tuple(small))
            small, size = [], 0
    return [*tasks, tuple(small)] if small else tasks


def _split_file(file: File) -> Iterator[Piece]:
    with open_parquet(file.location) as parquet:
        rows = [parquet.metadata.row_group(group).num_rows for group in range(parquet.num_row_groups)]
    step = max(len(rows) * TASK_BYTES // file.size, 1)
    for first in range(0, len(rows), step):
        yield Piece(file, tuple(range(first, min(first + step, len(rows)))), sum(rows[:first]))


def _with_partition(rows: pa.Table, file: File) -> pa.Table:
    for name, value in file.partition:
        if name not in rows.column_names:
            rows = rows.append_column(name, pa.repeat(pa.scalar(value, pa.string()), len(rows)))
    return rows


def _kept(values: pa.Array, kind: pa.DataType) -> pa.Array:
    try:
        return values.cast(kind)
    except (pa.ArrowInvalid, pa.ArrowNotImplementedError):
        raise BadValue(0, f"its type is {values.type} here and {kind} in another file") from None
