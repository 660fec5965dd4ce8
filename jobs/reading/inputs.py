"""Pin a job's input: its topics, and the files of its documents and references."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import pyarrow as pa
import pyarrow.compute as pc

from qfsum.jobs.options import Options
from qfsum.jobs.reading.columns import find_column, own_names
from qfsum.jobs.reading.files import File, Skip, find_table, list_files
from qfsum.jobs.reading.tables import NESTED, Reader, is_list
from qfsum.jobs.reading.topics import read_topics, topics_of_groups
from qfsum.jobs.storage import locate
from qfsum.jobs.window import Window
from qfsum.schemas.errors import InputError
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
    columns = {**options.columns, **({"documents.collection_id": options.group_by} if options.group_by else {})}
    topics = Source(Reader("topics", columns), [] if options.has_no_topics else _files(options, "topics"))
    if not topics.files and not options.has_no_topics:
        raise _missing(options, "topics", ", or summarize documents alone with --query or --group-by")
    documents = _open_documents(options, Reader("documents", columns, window=window), topics)
    references = Source(Reader("references", columns, "topic_id"), _files(options, "references"))
    check_mapping(options.columns, [source for source in (topics, documents, references) if source.files])
    if options.group_by and not find_column(options.group_by, names := documents.reader.names(documents.files[0])):
        raise InputError(f"--group-by {options.group_by}: the documents have only the columns {', '.join(names)}")
    if window and "date" not in documents.reader.columns(documents.files[0]):
        raise InputError(
            f"{documents.files[0].location} has no date column for the window; name it with --column date=NAME"
        )

    rows = read_topics(topics.reader, topics.files) if topics.files else None
    key = None if options.search else _join_key(documents, rows)
    reader = replace(documents.reader, key=key).keeping(_kept_names(options), documents.files)
    if rows is None:
        rows = topics_of_groups(reader, documents.files, options.query or "")
    own = rows["collection_id"] if key == "collection_id" else rows["topic_id"]
    rows = rows.drop_columns("collection_id").append_column("collection_id", pc.coalesce(own, rows["topic_id"]))
    return Inputs(rows.sort_by("topic_id"), replace(documents, reader=reader), references, window)


def _open_documents(options: Options, reader: Reader, topics: Source) -> Source:
    reader, window = replace(reader, date_order=options.date_order), reader.window
    date_column = own_names("documents", "date", options.columns)[0]
    skip = (lambda partition: window.misses_partition(dict(partition), date_column)) if window else None
    if files := _files(options, "documents", skip):
        return Source(reader, files)
    if options.has_no_topics and options.input is not None:
        return Source(reader, list_files(locate(options.input, options.filesystem), skip))
    for file in topics.files[:1]:
        topics.reader.columns(file)  # a fault in the topics says more than a missing table
        if is_list(topics.reader.type_of(file, NESTED)):
            return Source(replace(reader, nested=True), topics.files)
    raise _missing(options, "documents")


def _files(options: Options, name: str, skip: Skip | None = None) -> list[File]:
    if (given := getattr(options, name)) is not None:
        return list_files(locate(given, options.filesystem), skip)
    table = find_table(locate(options.input, options.filesystem), name) if options.input is not None else None
    return list_files(table, skip) if table else []


def _missing(options: Options, name: str, other_cure: str = "") -> InputError:
    where = f"{locate(options.input, options.filesystem)} has no" if options.input is not None else "there is no"
    return InputError(
        f"{where} table {name!r} ({name}.parquet, .jsonl, .csv or {name}/); point at it with --{name}{other_cure}"
    )


def check_mapping(mapping: Mapping[str, str], sources: list[Source]) -> None:
    """A pair that matches nothing would silently leave an optional column unread."""
    tables = {name: INPUT_COLUMNS[name] for name in dict.fromkeys(source.reader.table for source in sources)}
    for target, own in mapping.items():
        table, _, standard = target.rpartition(".")
        fitting = [name for name, columns in tables.items() if standard in columns and table in ("", name)]
        if not fitting:
            known = sorted({column for columns in tables.values() for column in columns})
            raise InputError(f"--column {target}={own}: the left side must be one of {', '.join(known)}")
        names = (
            source.reader.names(file) for source in sources if source.reader.table in fitting for file in source.files
        )
        if not any(find_column(own, each) for each in names):
            raise InputError(f"--column {target}={own}: no column {own!r} in {' or '.join(fitting)}")


def _join_key(documents: Source, topics: pa.Table | None) -> str | None:
    columns = documents.reader.columns(documents.files[0])
    key = next((name for name in ("collection_id", "topic_id") if name in columns), None)
    if topics is None:
        return key
    if documents.reader.nested or ("topic_id" in columns and topics["collection_id"].null_count == len(topics)):
        return "topic_id"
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
