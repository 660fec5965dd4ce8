"""Pin a job's input: its topics, and the files of its documents and references."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from qfsum.jobs.options import Options
from qfsum.jobs.reading.columns import find_column
from qfsum.jobs.reading.files import File, Skip, find_table, list_files
from qfsum.jobs.reading.tables import NESTED, Piece, Reader
from qfsum.jobs.storage import locate
from qfsum.jobs.window import Window
from qfsum.schemas.errors import InputError
from qfsum.schemas.settings import MAX_WORDS
from qfsum.schemas.tables import INPUT_COLUMNS, SENTENCES


@dataclass(frozen=True, slots=True)
class Source:
    reader: Reader
    files: list[File]


@dataclass(frozen=True, slots=True)
class Inputs:
    """`topics` is sorted by `topic_id`, and its `collection_id` is the key of each topic's documents."""

    topics: pa.Table
    documents: Source
    references: Source
    window: Window | None


def open_inputs(options: Options, window: Window | None = None) -> Inputs:
    topics = Source(Reader("topics", options.columns), _files(options, "topics"))
    if not topics.files:
        raise _missing(options, "topics")
    date_column = options.columns.get("documents.date") or options.columns.get("date", "date")
    skip = (lambda partition: window.misses_partition(dict(partition), date_column)) if window else None
    documents = Source(Reader("documents", options.columns, window=window), _files(options, "documents", skip))
    if not documents.files:
        if not _has_nested_documents(topics):
            raise _missing(options, "documents")
        documents = Source(replace(documents.reader, nested=True), topics.files)
    references = Source(Reader("references", options.columns, "topic_id"), _files(options, "references"))
    check_mapping(options.columns, [source for source in (topics, documents, references) if source.files])

    rows = _read_topics(topics)
    if window and "date" not in documents.reader.columns(documents.files[0]):
        raise InputError(
            f"{documents.files[0].location} has no date column for the window; name it with --column date=NAME"
        )
    key = None if options.search else _join_key(documents, rows)
    own = rows["collection_id"] if key == "collection_id" else rows["topic_id"]
    rows = rows.drop_columns("collection_id").append_column("collection_id", pc.coalesce(own, rows["topic_id"]))
    reader = replace(documents.reader, key=key).keeping(_kept_names(options), documents.files)
    return Inputs(rows.sort_by("topic_id"), replace(documents, reader=reader), references, window)


def query_text(topic: Mapping[str, Any]) -> str:
    return "\n".join(filter(None, (topic["title"], topic["query"])))


def _files(options: Options, name: str, skip: Skip | None = None) -> list[File]:
    if (given := getattr(options, name)) is not None:
        return list_files(locate(given, options.filesystem), skip)
    table = find_table(locate(options.input, options.filesystem), name) if options.input is not None else None
    return list_files(table, skip) if table else []


def _missing(options: Options, name: str) -> InputError:
    where = f"{locate(options.input, options.filesystem)} has no" if options.input is not None else "there is no"
    return InputError(f"{where} table {name!r} ({name}.parquet or {name}/); point at it with --{name}")


def _has_nested_documents(topics: Source) -> bool:
    topics.reader.columns(topics.files[0])
    schema = topics.reader.schema(topics.files[0])
    name = find_column(NESTED, schema.names)
    return name is not None and isinstance(schema.field(name).type, pa.ListType | pa.LargeListType)


def check_mapping(mapping: Mapping[str, str], sources: list[Source]) -> None:
    """A pair that matches nothing would silently leave an optional column unread."""
    tables = {name: INPUT_COLUMNS[name] for name in dict.fromkeys(source.reader.table for source in sources)}
    for target, own in mapping.items():
        table, _, standard = target.rpartition(".")
        fitting = [name for name, columns in tables.items() if standard in columns and table in ("", name)]
        if not fitting:
            known = sorted({column for columns in tables.values() for column in columns})
            raise InputError(f"--column {target}={own}: the left side must be one of {', '.join(known)}")
        schemas = (
            source.reader.schema(file) for source in sources if source.reader.table in fitting for file in source.files
        )
        if not any(find_column(own, schema.names) for schema in schemas):
            raise InputError(f"--column {target}={own}: no column {own!r} in {' or '.join(fitting)}")


def _read_topics(source: Source) -> pa.Table:
    tables = []
    for file in source.files:
        if batches := list(source.reader.read(Piece(file))):
            tables.append(rows := pa.concat_tables(batches))
            words = rows["words"]
            _refuse(file, pc.is_null(rows["topic_id"]), "topic_id is empty")
            outside = pc.or_(pc.less(words, 1), pc.greater(words, MAX_WORDS))
            _refuse(file, outside, f"words must be from 1 to {MAX_WORDS}")
    if not tables:
        raise InputError(f"{source.files[0].location} has no topics")
    topics = pa.concat_tables(tables)
    counts = pc.value_counts(topics["topic_id"])
    if len(repeated := counts.field("values").filter(pc.greater(counts.field("counts"), 1))):
        raise InputError(
            f"topic_id {repeated[0].as_py()!r} is repeated in {source.files[0].location}"
            + (f", and so are {len(repeated) - 1} more" if len(repeated) > 1 else "")
        )
    return topics


def _refuse(file: File, bad: pa.ChunkedArray, cause: str) -> None:
    if len(rows := np.flatnonzero(bad.fill_null(False))):
        raise InputError(f"{file.location}, row {rows[0] + 1}: {cause}")


def _join_key(documents: Source, topics: pa.Table) -> str | None:
    columns = documents.reader.columns(documents.files[0])
    topics_name_collections = topics["collection_id"].null_count < len(topics)
    if documents.reader.nested or ("topic_id" in columns and not topics_name_collections):
        return "topic_id"
    key = next((name for name in ("collection_id", "topic_id") if name in columns), None)
    if key is None and len(topics) > 1:
        raise InputError(
            f"{documents.files[0].location} has no collection_id or topic_id column to tell which topic a "
            "document is for; name it with --column collection_id=NAME, or let each query find its own "
            "documents with --search"
        )
    return key


def _kept_names(options: Options) -> list[str]:
    names = options.keep_columns
    always_kept = {"doc_id", "title", "date"}
    for name in names:
        if name.lower() in {*SENTENCES.names, "config_id"} - always_kept:
            raise InputError(f"--keep-column {name}: the sentences table has its own column of that name")
    return [name for name in dict.fromkeys(names) if name.lower() not in always_kept]
