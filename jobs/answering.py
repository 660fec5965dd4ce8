"""Answer the queries on one collection, so that a fault costs only the results that it touches."""

import signal
import traceback
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from time import perf_counter
from typing import Any

from qfsum.schemas.records import Document, Summary
from qfsum.schemas.settings import Settings
from qfsum.summarizer import pipeline
from qfsum.summarizer.analysis import Collection, analyse
from qfsum.summarizer.documents import canonical
from qfsum.summarizer.model.weights import parse_weights
from qfsum.summarizer.ordering.evaluation import ordering_tau
from qfsum.summarizer.steps import Steps
from qfsum.summarizer.wordnet import cache
from qfsum.summarizer.wordnet.lookup import WordNet


@dataclass(frozen=True, slots=True)
class Request:
    """`shuffled` are references to evaluate the ordering method on, after the summary is made."""

    query: str
    settings: Settings
    weights: bytes
    shuffled: Sequence[str]


@dataclass(frozen=True, slots=True)
class Work:
    """`deadline` is in seconds, for the analysis and again for each request."""

    documents: Sequence[Document]
    requests: Sequence[Request]
    wordnet_hash: str
    deadline: float


@dataclass(frozen=True, slots=True)
class Answers:
    """A summary for each request, and the time by step."""

    summaries: list[Summary]
    seconds: Counter[str]


class _Overrun(BaseException):
    """Not an `Exception`, so that no library catches it."""


def overrun(deadline: float) -> Summary:
    return Summary("failed", f"ran past its deadline of {deadline:g} s")


def answer_here(work: Work) -> Answers:
    """In this process, whose main thread this must be. A hang inside a C library is beyond its reach."""

    def interrupt(*_: object) -> None:
        raise _Overrun

    previous = signal.signal(signal.SIGALRM, interrupt)
    try:
        step = Steps()
        return Answers(list(filter(None, answer_each(work, step))), Counter(step.seconds))
    finally:
        signal.signal(signal.SIGALRM, previous)


def answer_each(work: Work, step: Steps) -> Iterator[Summary | None]:
    """None once the collection is analysed, and then each summary. SIGALRM marks the deadline."""
    wordnet, started = cache.load(work.wordnet_hash), perf_counter()
    collection = _attempt(work.deadline, lambda: analyse(canonical(work.documents)))
    step.seconds["analysis"] += perf_counter() - started
    yield None
    for request in work.requests:
        if isinstance(collection, Collection):
            yield _attempt(work.deadline, _answer, collection, request, wordnet, step)
        else:
            yield collection


def _answer(collection: Collection, request: Request, wordnet: WordNet, step: Steps) -> Summary:
    weights = parse_weights(request.weights)
    summary = pipeline.summarize_topic(collection, request.query, request.settings, wordnet, weights, step)
    if not request.shuffled:
        return summary
    tau = ordering_tau(request.shuffled, collection.documents, request.query, request.settings, weights)
    return replace(summary, ordering_tau=tau)


def _attempt(deadline: float, call: Callable[..., Any], *arguments: Any) -> Any:
    """The call's result, or a failed summary."""
    try:
        signal.setitimer(signal.ITIMER_REAL, deadline)
        try:
            return call(*arguments)
        finally:
            signal.setitimer(signal.ITIMER_REAL, 0)
    except _Overrun:
        return overrun(deadline)
    except Exception as error:
        # The exception's message may quote a document, so the reason names only its type and place.
        frame = traceback.extract_tb(error.__traceback__)[-1]
        return Summary("failed", f"{type(error).__name__} in {frame.name} ({Path(frame.filename).name}:{frame.lineno})")
