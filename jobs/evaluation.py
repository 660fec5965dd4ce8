"""ROUGE for any system's summaries, outside a job and without Dask."""

import os
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from dataclasses import dataclass
from functools import partial
from multiprocessing import get_context
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from qfsum.jobs.logs import logger
from qfsum.jobs.manifest import MANIFEST, read_manifest
from qfsum.jobs.reading.batches import bad_row
from qfsum.jobs.reading.files import File, find_table, list_files
from qfsum.jobs.reading.pieces import Piece
from qfsum.jobs.reading.tables import ROW_NUMBER, Reader
from qfsum.jobs.storage import Location
from qfsum.schemas.errors import InputError, QfsumError
from qfsum.schemas.tables import output_schemas
from qfsum.summarizer.arrays import Floats, Ints
from qfsum.summarizer.rouge import References

DEFAULT_WORDS = 250
MEASURES = ("recall", "precision", "f1")
_TOPICS_PER_TASK = 500
# Fewer topics than this are scored in about the time that a process takes to start.
_TOPICS_PER_WORKER = 2500


class Entry(NamedTuple):
    """A system's row for one topic."""

    summary: str = ""
    collection_id: str | None = None
    words: int | None = None


class _Topic(NamedTuple):
    references: list[str]
    cut: int | None
    summaries: list[str]


@dataclass(frozen=True, slots=True)
class System:
    location: Location
    entries: dict[str, Entry]


@dataclass(frozen=True, slots=True)
class Evaluation:
    """Scores on every topic that has references, sorted by `topic_id`.

    Attributes:
        scores: (systems, metrics, measures, topics), from 0 to 1.
        group: (topics,) numbers each topic's collection from 0.
        cuts: the distinct word limits; None is no cut.
        unicode_topics: how many topics needed the Unicode tokenizer.
    """

    topic_ids: list[str]
    metrics: Sequence[str]
    scores: Floats
    group: Ints
    cuts: set[int | None]
    unicode_topics: int


def summary_files(location: Location) -> list[File]:
    """The files of a table, or of the `summaries` in an output folder."""
    if not ((location / MANIFEST).exists() and (location / "summaries").exists()):
        return list_files(location)
    if (manifest := read_manifest(location)) and not manifest.complete:
        logger.warning("the last run into %s has not finished, so summaries may be missing or old", location)
    return list_files(location / "summaries")


def reference_files(location: Location) -> list[File]:
    """The files of a table, or of the `references` in an input folder."""
    if not find_table(location, "topics"):
        return list_files(location)
    if table := find_table(location, "references"):
        return list_files(table)
    raise InputError(f"{location} has no table 'references'; point --references at the table itself")


def read_system(
    location: Location, files: Sequence[File], mapping: Mapping[str, str], config_id: str | None, option: str
) -> System:
    """`config_id` picks one configuration of a sweep, and `option` is its name on the command line."""
    entries: dict[str, Entry] = {}
    configurations = set()
    for file, row in _rows("summaries", files, mapping):
        configurations.add(row["config_id"])
        if row["config_id"] != config_id:
            continue
        if fault := _fault(row, entries):
            raise bad_row(file.location, row[ROW_NUMBER], fault)
        entries[row["topic_id"]] = Entry(row["summary"] or "", row["collection_id"], row["words"])
    choices = sorted(filter(None, configurations))
    if choices and (config_id is None or not entries):
        listed = ", ".join(choices[:10]) + (", ..." if len(choices) > 10 else "")
        raise InputError(f"{location} holds a sweep; give {option} one of its configurations: {listed}")
    if not configurations:
        raise InputError(f"{location} has no rows; give a table with a summary for each topic")
    if not entries:
        raise InputError(f"{location} is not from a sweep; leave out {option}")
    return System(location, entries)


def _fault(row: Mapping[str, Any], earlier: Mapping[str, Entry]) -> str | None:
    if row["topic_id"] is None:
        return "topic_id is empty; fill it in or remove the row"
    if row["topic_id"] in earlier:
        return f"topic_id {row['topic_id']!r} is repeated; keep one summary for each topic"
    if row["words"] is not None and row["words"] < 0:
        return "words is negative; make it the topic's budget, or 0 for no cut"
    return None


def read_references(files: Sequence[File], mapping: Mapping[str, str]) -> dict[str, list[str]]:
    """Each topic's texts. Identical rows count once, but two writers who agree count twice, as in a job."""
    found: dict[str, set[tuple[str | None, str]]] = defaultdict(set)
    for _, row in _rows("references", files, mapping):
        if row["topic_id"] and row["text"]:
            found[row["topic_id"]].add((row["reference_id"], row["text"]))
    if not found:
        raise InputError(f"{files[0].location} has no references; a row needs both a topic_id and a text")
    return {topic_id: sorted(text for _, text in rows) for topic_id, rows in found.items()}


def _rows(table: str, files: Sequence[File], mapping: Mapping[str, str]) -> Iterator[tuple[File, dict[str, Any]]]:
    reader = Reader(table, mapping)
    return ((file, row) for file in files for batch in reader.read(Piece(file)) for row in batch.to_pylist())


def score_systems(
    systems: Sequence[System],
    references: Mapping[str, list[str]],
    metrics: Sequence[str],
    words: int | None = None,
    jackknife: bool = False,
    workers: int | None = None,
) -> Evaluation:
    """All systems share a topic's cut: `words`, or else the first that a system gives. 0 is no cut."""
    topic_ids = sorted(references)
    for system in systems:
        if references.keys().isdisjoint(system.entries):
            raise InputError(
                f"no topic_id of {system.location} (such as {min(system.entries)!r}) is in the references (such as "
                f"{topic_ids[0]!r}); use the same ids in both, or name their column with --column topic_id=NAME"
            )
    topics, collections = [], []
    for topic_id in topic_ids:
        entries = [system.entries.get(topic_id, Entry()) for system in systems]
        limits = words, *(entry.words for entry in entries), DEFAULT_WORDS
        cut = next(limit for limit in limits if limit is not None) or None
        topics.append(_Topic(references[topic_id], cut, [entry.summary for entry in entries]))
        collections.append(next((entry.collection_id for entry in entries if entry.collection_id), topic_id))
    scores, unicode_topics = zip(*_score_in_tasks(topics, metrics, jackknife, workers), strict=True)
    group = np.unique(np.array(collections, object), return_inverse=True)[1]
    cuts = {topic.cut for topic in topics}
    return Evaluation(topic_ids, metrics, np.concatenate(scores, axis=-1), group, cuts, sum(unicode_topics))


def _score_in_tasks(
    topics: Sequence[_Topic], metrics: Sequence[str], jackknife: bool, workers: int | None
) -> list[tuple[Floats, int]]:
    tasks = [topics[first : first + _TOPICS_PER_TASK] for first in range(0, len(topics), _TOPICS_PER_TASK)]
    score = partial(_score_task, metrics=metrics, jackknife=jackknife)
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    workers = min(workers or min(cores, len(topics) // _TOPICS_PER_WORKER), len(tasks))
    if workers <= 1:
        return list(map(score, tasks))
    try:
        # A fork could inherit a lock that one of Arrow's or fsspec's threads holds.
        with ProcessPoolExecutor(workers, get_context("spawn")) as pool:
            return list(pool.map(score, tasks))
    except BrokenProcessPool:
        raise QfsumError("a scoring process died; it may be short of memory, so try fewer --workers") from None


def _score_task(topics: Sequence[_Topic], metrics: Sequence[str], jackknife: bool) -> tuple[Floats, int]:
    scores = np.empty((len(topics[0].summaries), len(metrics), len(MEASURES), len(topics)))
    unicode_topics = 0
    for number, topic in enumerate(topics):
        references = References(topic.references, topic.cut)
        unicode_topics += references.tokenizer == "unicode"
        for system, summary in enumerate(topic.summaries):
            found = references.score(summary, metrics, jackknife).values()
            scores[system, :, :, number] = [(score.recall, score.precision, score.f1) for score in found]
    return scores, unicode_topics


def metrics_table(evaluation: Evaluation) -> pa.Table:
    """The first system's scores in the schema of `metrics`. The hashes that only a job needs are null."""
    schema = output_schemas(pa.schema([]), sweep=False)["metrics"]
    columns = {
        "topic_id": [topic_id for topic_id in evaluation.topic_ids for _ in evaluation.metrics],
        "metric": [*evaluation.metrics] * len(evaluation.topic_ids),
        **{measure: evaluation.scores[0, :, number].T.ravel() for number, measure in enumerate(MEASURES)},
    }
    nulls = pa.nulls(len(evaluation.topic_ids) * len(evaluation.metrics))
    return pa.table({name: columns.get(name, nulls) for name in schema.names}, schema)
