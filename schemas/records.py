"""The records that go into and come out of a summary."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from os import PathLike
from typing import Any, Literal

Status = Literal["ok", "generic", "no_match", "empty", "failed"]

AnyPath = str | PathLike[str]


@dataclass(frozen=True, slots=True)
class Document:
    """A source text. `date` is in UTC; `extra` holds the columns that the user asked to keep."""

    doc_id: str
    text: str
    title: str | None = None
    date: datetime | None = None
    extra: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Sentence:
    """A sentence of a document: `document.text[start:end]`, with its white space collapsed.

    `position` counts from 0 in reading order, and is None for a candidate that was not chosen.
    """

    position: int | None
    score: float
    doc_id: str
    start: int
    end: int
    text: str
    title: str | None
    date: datetime | None
    extra: Mapping[str, Any]


@dataclass(frozen=True, slots=True)
class ExpansionTerm:
    """A word of the expanded query, and the source that gave it most of its weight."""

    term: str
    weight: float
    source: str


@dataclass(frozen=True, slots=True)
class Summary:
    """The result for one topic. Every status but "ok" has a reason."""

    status: Status
    reason: str | None = None
    sentences: tuple[Sentence, ...] = ()
    expansion: tuple[ExpansionTerm, ...] = ()
    candidates: tuple[Sentence, ...] = ()
    ordering_tau: float | None = None

    @property
    def text(self) -> str:
        """One sentence a line."""
        return "\n".join(sentence.text for sentence in self.sentences)

    @property
    def word_count(self) -> int:
        return len(self.text.split())
