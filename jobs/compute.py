"""The task that summarizes a shard, and stages its results as a checkpoint."""

import traceback
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import groupby
from pathlib import Path
from time import perf_counter
from typing import Any

import msgspec
import pyarrow as pa

from qfsum.jobs.options import Configuration
from qfsum.jobs.output import Output
from qfsum.jobs.reading.tables import KEPT
from qfsum.jobs.spill import Bucket
from qfsum.schemas.records import Document, Summary
from qfsum.schemas.settings import Settings
from qfsum.summarizer.analysis import analyse
from qfsum.summarizer.documents import canonical, content_id
from qfsum.summarizer.model.weights import parse_weights
from qfsum.summarizer.pipeline import summarize_topic
from qfsum.summarizer.steps import Steps
from qfsum.summarizer.wordnet import cache


@dataclass(frozen=True, slots=True)
class Shard:
    """`results` are rows of `plan.list_results`, by collection and topic."""

    name: str
    documents: Bucket
    results: pa.Table
    configurations: Mapping[int, Configuration]
    wordnet_hash: str
    output: Output


@dataclass(frozen=True, slots=True)
class Receipt:
    statuses: Counter[str]
    seconds: Counter[str]


def compute_shard(shard: Shard) -> Receipt:
    collections = shard.documents.read()
    receipt = Receipt(Counter(), Counter())
    records = []
    for collection, group in groupby(shard.results.to_pylist(), key=lambda row: row["collection"]):
        rows = list(group)
        documents = read_documents(collections[collection]) if collection in collections else []
        requests = [_request(row, shard.configurations[row["configuration"]]) for row in rows]
        summaries = summarize_collection(documents, requests, shard.wordnet_hash, receipt.seconds)
        for row, summary in zip(rows, summaries, strict=True):
            receipt.statuses[summary.status] += 1
            records.append(_record(row, summary, shard))
    shard.output.stage(shard.name, records, shard.results["part"].to_numpy())
    return receipt


def read_documents(rows: pa.Table) -> list[Document]:
    kept = {name.removeprefix(KEPT): rows[name].to_pylist() for name in rows.column_names if name.startswith(KEPT)}
    columns = (rows[name].to_pylist() for name in ("doc_id", "text", "title", "date"))
    return [
        Document(
            doc_id or content_id(text or "", title, date),
            text or "",
            title,
            date,
            {name: values[number] for name, values in kept.items()},
        )
        for number, (doc_id, text, title, date) in enumerate(zip(*columns, strict=True))
    ]


def summarize_collection(
    documents: Sequence[Document],
    requests: Sequence[tuple[str, Settings, bytes]],
    wordnet_hash: str,
    seconds: Counter[str],
) -> Iterator[Summary]:
    """Analyse once, and answer each query. An exception fails only the results that it touches."""
    wordnet = cache.load(wordnet_hash)
    step = Steps()
    started = perf_counter()
    try:
        collection = analyse(canonical(documents))
    except Exception as error:
        yield from [_failure(error)] * len(requests)
        return
    step.seconds["analysis"] += perf_counter() - started
    for query, settings, weights in requests:
        try:
            yield summarize_topic(collection, query, settings, wordnet, parse_weights(weights), step)
        except Exception as error:
            yield _failure(error)
    seconds.update(step.seconds)


def _failure(error: Exception) -> Summary:
    """Names the exception and its place, but not its message, which may quote a document."""
    frame = traceback.extract_tb(error.__traceback__)[-1]
    return Summary("failed", f"{type(error).__name__} in {frame.name} ({Path(frame.filename).name}:{frame.lineno})")


def query_text(topic: Mapping[str, Any]) -> str:
    return "\n".join(filter(None, (topic["title"], topic["query"])))


def _request(row: Mapping[str, Any], configuration: Configuration) -> tuple[str, Settings, bytes]:
    return query_text(row), msgspec.structs.replace(configuration.settings, words=row["words"]), configuration.weights


def _record(row: Mapping[str, Any], summary: Summary, shard: Shard) -> dict[str, Any]:
    """A row of `summaries` with its rows of `sentences` inside. Arrow ignores the keys that a table lacks."""
    keys = {
        "config_id": shard.configurations[row["configuration"]].config_id,
        "topic_id": row["topic_id"],
        "fingerprint": row["fingerprint"],
    }
    return {
        **row,
        **keys,
        "status": summary.status,
        "reason": summary.reason,
        "summary": summary.text,
        "word_count": summary.word_count,
        "expansion": [(term.term, term.weight, term.source) for term in summary.expansion],
        "run_id": shard.output.run_id,
        "computed_at": datetime.now(UTC),
        "sentences": [
            {name: getattr(sentence, name) for name in sentence.__slots__} | keys | dict(sentence.extra)
            for sentence in (*summary.sentences, *summary.candidates)
        ],
    }
