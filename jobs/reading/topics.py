"""The topics of a job: read from their table, or made from the documents' own groups."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from qfsum.jobs.reading.batches import bad_row
from qfsum.jobs.reading.files import File
from qfsum.jobs.reading.pieces import Piece
from qfsum.jobs.reading.tables import ROW_NUMBER, Reader
from qfsum.schemas.errors import InputError
from qfsum.schemas.limits import MAX_QUERY_CHARACTERS, check_query
from qfsum.schemas.settings import MAX_WORDS
from qfsum.schemas.tables import INPUT_COLUMNS

_ONLY_TOPIC = "all"


def query_text(topic: Mapping[str, Any]) -> str:
    return "\n".join(filter(None, (topic["title"], topic["query"])))


def read_topics(reader: Reader, files: Sequence[File]) -> pa.Table:
    found = [(file, _checked(file, rows)) for file in files for rows in reader.read(Piece(file))]
    topics = pa.concat_tables(rows for _, rows in found)
    if not len(topics):
        raise InputError(f"{files[0].location} has no topics")
    counts = pc.value_counts(topics["topic_id"])
    if len(repeated := counts.field("values").filter(pc.greater(counts.field("counts"), 1))):
        places = [
            f"{file.location}, row {number}"
            for file, rows in found
            for number in rows[ROW_NUMBER].filter(pc.equal(rows["topic_id"], repeated[0]))[:2].to_pylist()
        ]
        raise InputError(
            f"topic_id {repeated[0].as_py()!r} is repeated ({places[0]} and {places[1]})"
            + f", and so are {len(repeated) - 1} more" * (len(repeated) > 1)
            + "; give each topic its own"
        )
    return topics.drop_columns(ROW_NUMBER)


def _checked(file: File, rows: pa.Table) -> pa.Table:
    """Without the rows that are wholly empty."""
    rows = rows.filter(np.any([rows[name].is_valid() for name in INPUT_COLUMNS["topics"]], axis=0))
    words = rows["words"]
    length = pc.add(*(pc.utf8_length(rows[name]).fill_null(0) for name in ("title", "query")))
    faults = {
        "topic_id is empty; fill it in or remove the row": pc.is_null(rows["topic_id"]),
        f"words must be from 1 to {MAX_WORDS}": pc.or_(pc.less(words, 1), pc.greater(words, MAX_WORDS)),
        f"the query is longer than the limit of {MAX_QUERY_CHARACTERS:,} characters; shorten it": pc.greater(
            length, MAX_QUERY_CHARACTERS
        ),
    }
    for cause, is_bad in faults.items():
        if len(numbers := rows[ROW_NUMBER].filter(is_bad)):
            raise bad_row(file.location, numbers[0].as_py(), cause)
    return rows


def topics_of_groups(documents: Reader, files: Sequence[File], query: str) -> pa.Table:
    """A topic for each value of the documents' key, or one for them all if they have no key."""
    check_query(query)
    names = pa.array([_ONLY_TOPIC])
    if key := documents.key:
        values = [rows[key].unique() for file in files for rows in documents.read(Piece(file), only=key)]
        names = pa.concat_arrays(values).unique().drop_null()
        if not len(names) and not documents.window:
            raise InputError(f"no document of {files[0].location} has a value in the column to group by")
    blank = {name: pa.nulls(len(names), kind) for name, kind in INPUT_COLUMNS["topics"].items()}
    return pa.table(blank | {"topic_id": names, "query": pa.repeat(query, len(names))})
