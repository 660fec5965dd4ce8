"""One topic from plain Python values."""

from collections.abc import Iterable, Mapping, Sequence, Set
from typing import Any

import numpy as np

from qfsum.schemas.dates import fitting_orders, parse_date
from qfsum.schemas.errors import InputError
from qfsum.schemas.limits import check_collection, check_query
from qfsum.schemas.records import Document, Sentence, Summary
from qfsum.schemas.settings import Settings
from qfsum.summarizer.analysis import analyse
from qfsum.summarizer.documents import canonical, content_id
from qfsum.summarizer.model.weights import Weights, load_weights
from qfsum.summarizer.ordering import order_sentences
from qfsum.summarizer.pipeline import summarize_topic
from qfsum.summarizer.query import parse_query
from qfsum.summarizer.steps import Steps
from qfsum.summarizer.vectors import vectorize
from qfsum.summarizer.wordnet.lookup import WordNet

Source = str | Mapping[str, Any] | Document | None
_STANDARD = ("doc_id", "text", "title", "date")


def summarize(query: str, documents: Iterable[Source], settings: Settings, wordnet: WordNet) -> Summary:
    check_query(query)
    return summarize_topic(
        analyse(as_documents(documents)), query, settings, wordnet, load_weights(settings.weights), Steps()
    )


def reading_order(
    sentences: Sequence[str | Sentence], documents: Iterable[Source], query: str, settings: Settings, weights: Weights
) -> list[int]:
    """Indices of `sentences`. Only rank order depends on the order that they come in."""
    check_query(query)
    texts = [sentence if isinstance(sentence, str) else sentence.text for sentence in sentences]
    given = list(range(len(texts)))
    if settings.ordering.method != "rank":
        given.sort(key=lambda index: content_id(texts[index], None, None))
    collection = analyse(as_documents(documents), [texts[index] for index in given])
    if not len(collection):
        return []
    first = len(collection) - len(texts)
    chosen, network = first + np.arange(len(texts)), weights.ordering
    order = order_sentences(collection, vectorize(collection), chosen, parse_query(query), settings.ordering, network)
    return [given[index - first] for index in order]


def as_documents(sources: Iterable[Source]) -> tuple[Document, ...]:
    if isinstance(sources, str | Mapping | Document):
        sources = [sources]
    if hasattr(sources, "columns"):  # iterating over a data frame gives its column names
        raise InputError("documents must be strings or dicts, not a table; pass its rows as dicts")
    sources = list(sources)
    orders = fitting_orders(source.get("date") for source in sources if isinstance(source, Mapping))
    documents = []
    for number, source in enumerate(sources):
        try:
            documents.append(source if isinstance(source, Document) else _document(source, orders))
        except ValueError as error:
            raise InputError(f"documents[{number}]: {error}") from None
    distinct = canonical(documents)
    check_collection(sum(len(row.text) if row.text.isascii() else len(row.text.encode()) for row in distinct))
    return distinct


def _document(source: Any, orders: Set[str]) -> Document:
    row = source if isinstance(source, Mapping) else {"text": source}
    if "text" not in row:
        raise ValueError(f"no 'text' among its keys {list(row)}")
    # pandas marks a missing value with NaN, which differs from itself.
    doc_id, text, title, date = (value if value == value else None for value in map(row.get, _STANDARD))
    if not isinstance(text, str | None):
        raise ValueError(f"the text must be a string, not {type(text).__name__}")
    title, date = None if title is None else str(title), parse_date(date, orders)
    hashed = content_id(text or "", title, date)  # also refuses text that is not valid Unicode
    extra = {name: value for name, value in row.items() if name not in _STANDARD}
    return Document(hashed if doc_id in (None, "") else str(doc_id), text or "", title, date, extra)
