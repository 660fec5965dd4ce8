"""Bring a collection into one form, whatever the order and repeats of its rows."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime

import xxhash

from qfsum.schemas.errors import InputError
from qfsum.schemas.records import Document

_UNDATED = datetime.max.replace(tzinfo=UTC)


def content_id(text: str, title: str | None, date: datetime | None) -> str:
    """The `doc_id` of a document that has none."""
    stamp = date.isoformat() if date else ""
    return xxhash.xxh3_64_hexdigest("\0".join((text, title or "", stamp)).encode())


def latest_version(dates: Sequence[datetime | int | None]) -> int | None:
    """Which of several different documents under one `doc_id` wins; None if the dates don't say."""
    if len(dates) == 1:
        return 0
    known = [date for date in dates if date is not None]
    if len(known) < len(dates) or known.count(latest := max(known)) > 1:
        return None
    return known.index(latest)


def canonical(documents: Iterable[Document]) -> tuple[Document, ...]:
    """One version of each document, by date and `doc_id`, the undated last."""
    versions: dict[str, list[Document]] = defaultdict(list)
    for document in documents:
        versions[document.doc_id].append(document)
    winners = [rows[0] if len(rows) == 1 else _winner(rows) for rows in versions.values()]
    return tuple(sorted(winners, key=lambda document: (document.date or _UNDATED, document.doc_id)))


def _winner(rows: list[Document]) -> Document:
    # Rows that differ only in kept columns are one document; sorting picks the same one every time.
    rows = sorted(rows, key=lambda row: repr(row.extra))
    distinct = list({(row.text, row.title or "", row.date): row for row in rows}.values())
    winner = latest_version([row.date for row in distinct])
    if winner is None:
        raise InputError(f"different documents share the doc_id {rows[0].doc_id!r}, and no date is later")
    return distinct[winner]
