"""The task that summarizes a shard, and stages its results as a checkpoint."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from itertools import groupby
from operator import iadd
from typing import Any

import msgspec
import pyarrow as pa

from qfsum.jobs.answering import Answers, Request, Work, answer_here
from qfsum.jobs.changes import FAILED_BEFORE
from qfsum.jobs.options import Configuration
from qfsum.jobs.output import Output
from qfsum.jobs.reading.tables import KEPT
from qfsum.jobs.reading.topics import query_text
from qfsum.jobs.sandbox import answer_in_child
from qfsum.jobs.scoring import reference_texts
from qfsum.jobs.spill import Bucket
from qfsum.schemas.errors import QfsumError
from qfsum.schemas.limits import MAX_COLLECTION_BYTES
from qfsum.schemas.records import Document, Summary
from qfsum.summarizer.documents import content_id

# When this many collections have failed, and they are most of those tried, the fault is not in the topics.
_HOPELESS_COLLECTIONS = 20
_SEARCH_REACH = 2


@dataclass(frozen=True, slots=True)
class Shard:
    """`results` are pending rows of `Changes.results`, by collection and topic.

    With `here`, it is summarized in the task's own process. One that `is_fatal` is only recorded as failed.
    `references` is empty unless the ordering is to be evaluated.
    """

    name: str
    documents: Bucket
    references: Bucket
    results: pa.Table
    configurations: Mapping[int, Configuration]
    wordnet_hash: str
    output: Output
    deadline: float
    here: bool
    is_fatal: bool = False


@dataclass(slots=True)
class Receipt:
    """Counts of what was computed. Results that had failed before are no news, and are not `fresh_failures`."""

    done: int = 0
    fresh_failures: int = 0
    collections: int = 0
    failed_collections: int = 0
    reasons: Counter[str] = field(default_factory=Counter)
    empty: list[str] = field(default_factory=list)
    seconds: Counter[str] = field(default_factory=Counter)

    @property
    def failed(self) -> int:
        return self.reasons.total()

    @property
    def is_hopeless(self) -> bool:
        return self.failed_collections >= max(_HOPELESS_COLLECTIONS, self.collections // 2 + 1)

    def add(self, other: "Receipt") -> None:
        for name in self.__slots__:
            setattr(self, name, iadd(getattr(self, name), getattr(other, name)))


def compute_shard(shard: Shard) -> Receipt:
    collections = {} if shard.is_fatal else shard.documents.read()
    references = {topic: reference_texts(rows) for topic, rows in shard.references.read().items()}
    receipt = Receipt()
    records = []
    for collection, group in groupby(shard.results.to_pylist(), key=lambda row: row["collection"]):
        rows = list(group)
        requests = [_request(row, shard.configurations[row["configuration"]], references) for row in rows]
        if settled := _settled(shard, rows[0]):
            answers = Answers([settled] * len(rows), Counter())
        else:
            documents = read_documents(collections[collection]) if collection in collections else []
            work = Work(documents, requests, shard.wordnet_hash, shard.deadline)
            answers = (answer_here if shard.here else answer_in_child)(work)
        records += [_record(row, summary, shard) for row, summary in zip(rows, answers.summaries, strict=True)]
        receipt.add(_count(records[-len(rows) :], answers.seconds))
        if receipt.is_hopeless:
            raise QfsumError(f"stopped, as most topics fail; mostly: {receipt.reasons.most_common(1)[0][0]}")
    shard.output.stage(shard.name, records, shard.results["part"].to_numpy())
    return receipt


def _settled(shard: Shard, row: Mapping[str, Any]) -> Summary | None:
    """The result for all of a collection's topics, where it takes no summarizing."""
    if shard.is_fatal:
        return Summary("failed", "killed every worker that ran it")
    if row["size"] > MAX_COLLECTION_BYTES:
        return Summary(
            "failed", f"a document has {row['size'] >> 20} MB, and the limit is {MAX_COLLECTION_BYTES >> 20}"
        )
    if row["is_searched"] and not row["document_count"]:
        return Summary("no_match", "no document is about the query")
    return None


def _count(records: Sequence[Mapping[str, Any]], seconds: Counter[str]) -> Receipt:
    """Of one collection's results."""
    failed = [record for record in records if record["status"] == "failed"]
    fresh = sum(record["why"] != FAILED_BEFORE for record in failed)
    empty = [record["topic_id"] for record in records if record["status"] == "empty"]
    reasons = Counter(record["reason"] for record in failed)
    return Receipt(len(records), fresh, 1, int(fresh == len(records)), reasons, empty, seconds)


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


def _request(row: Mapping[str, Any], configuration: Configuration, references: Mapping[int, list[str]]) -> Request:
    settings = msgspec.structs.replace(configuration.settings, words=row["words"])
    if row["is_searched"] and not settings.selection.reach:
        # A matching document may cover other things too, which would only pad the summary.
        settings = msgspec.structs.replace(
            settings, selection=msgspec.structs.replace(settings.selection, reach=_SEARCH_REACH)
        )
    return Request(query_text(row), settings, configuration.weights, references.get(row["topic"], ()))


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
        "ordering_tau": summary.ordering_tau,
        "run_id": shard.output.run_id,
        "computed_at": datetime.now(UTC),
        "sentences": [
            {name: getattr(sentence, name) for name in sentence.__slots__} | keys | dict(sentence.extra)
            for sentence in (*summary.sentences, *summary.candidates)
        ],
    }
