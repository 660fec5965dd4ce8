"""Read input tables whole, as examples to fit weights to."""

from collections import defaultdict
from collections.abc import Iterator

import pyarrow as pa

from qfsum.jobs.compute import read_documents
from qfsum.jobs.options import Options
from qfsum.jobs.reading.inputs import Source, open_inputs
from qfsum.jobs.reading.pieces import Piece
from qfsum.jobs.reading.topics import query_text
from qfsum.schemas.errors import InputError
from qfsum.summarizer.documents import canonical
from qfsum.summarizer.model.lessons import Example


def read_examples(options: Options) -> list[Example]:
    """The topics that have both documents and references, by collection."""
    inputs = open_inputs(options)
    key = inputs.documents.reader.key
    documents = defaultdict(list)
    references: dict[str, set[str]] = defaultdict(set)
    for rows in _batches(inputs.documents):
        keys = rows[key].to_pylist() if key else inputs.topics["collection_id"].to_pylist() * len(rows)
        for collection, document in zip(keys, read_documents(rows), strict=True):
            documents[collection].append(document)
    for rows in _batches(inputs.references):
        for row in rows.to_pylist():
            references[row["topic_id"]].update(filter(str.strip, [row["text"] or ""]))
    collections = {name: canonical(rows) for name, rows in documents.items() if any(row.text.strip() for row in rows)}
    examples = [
        Example(
            topic["topic_id"],
            collections[topic["collection_id"]],
            query_text(topic),
            tuple(sorted(references[topic["topic_id"]])),
        )
        for topic in inputs.topics.sort_by("collection_id").to_pylist()
        if topic["collection_id"] in collections and references[topic["topic_id"]]
    ]
    if not examples:
        raise InputError(f"no topic of {options.input} has both documents and references")
    return examples


def _batches(source: Source) -> Iterator[pa.Table]:
    return source.reader.read_all(map(Piece, source.files))
