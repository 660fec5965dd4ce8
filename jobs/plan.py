"""List the results that a run must end with, each under a fingerprint of all that it depends on."""

from dataclasses import dataclass

import msgspec
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from qfsum.jobs.hashing import Hashes, digest
from qfsum.jobs.job import Job
from qfsum.jobs.matching import Matching, match_documents
from qfsum.jobs.output import part_of
from qfsum.jobs.scan import Groups, Index, group_by_key, scan
from qfsum.jobs.scoring import metrics_of
from qfsum.jobs.versions import method_versions
from qfsum.schemas.errors import InputError
from qfsum.schemas.settings import Evaluation, Settings


@dataclass(frozen=True, slots=True)
class Plan:
    """`results` are the rows of `list_results`; `unmatched` counts what joined nothing."""

    documents: Index
    collections: Groups
    references: Index
    referenced: Groups
    results: pa.Table
    unmatched: dict[str, int]


def make_plan(job: Job) -> Plan:
    topics = job.inputs.topics
    if unknown := set(job.options.only) - set(topics["topic_id"].to_pylist()):
        raise InputError(f"--only {min(unknown)}: there is no such topic")
    documents, references = scan(job.inputs.documents, job.executor), scan(job.inputs.references, job.executor)
    matching = match_documents(job, documents)
    referenced = group_by_key(references, topics["topic_id"], job.options.force)
    unmatched = matching.unmatched | {"references": referenced.unmatched}
    return Plan(documents, matching.groups, references, referenced, list_results(job, matching, referenced), unmatched)


def settings_hash(settings: Settings) -> str:
    """Of the settings that change a summary."""
    return digest(msgspec.structs.replace(settings, evaluation=Evaluation()))[:16]


def list_results(job: Job, matching: Matching, references: Groups) -> pa.Table:
    """A row for each topic and configuration, by topic.

    It has the columns of the topics and of `matching`, the budget in force as `words`, and `topic`, `collection`,
    `configuration` and `part` as numbers, `settings_hash`, `documents_hash`, `fingerprint`, and `scoring_hash`,
    which is null where there is nothing to score. `size` is the bytes of its documents.
    """
    topics, configurations = job.inputs.topics, job.configurations
    collection, documents = matching.collection, matching.groups
    context = job.wordnet_hash, [(column.name, str(column.type)) for column in job.inputs.documents.reader.kept]
    topic = np.repeat(np.arange(len(topics)), len(configurations))
    configuration = np.tile(np.arange(len(configurations)), len(topics))
    rows = topics.append_column("documents_hash", _hex(documents.digest[collection]))
    for name, column in matching.columns.items():
        rows = rows.append_column(name, column)
    columns = list(rows.to_pydict().values())
    if configurations[0].settings.evaluation.ordering:  # τ is stored with the summary, and depends on the references
        columns.append(references.digest.tolist())
    own = [digest(*row) for row in zip(*columns, strict=True)]
    hashes = [settings_hash(entry.settings) for entry in configurations]
    shared = [
        digest(hashed, entry.weights, context, method_versions())
        for entry, hashed in zip(configurations, hashes, strict=True)
    ]
    fingerprints = [digest(first, second) for first in own for second in shared]

    evaluations = [entry.settings.evaluation for entry in configurations]
    referenced = references.size > 0
    scored = referenced[topic] & np.array([bool(metrics_of(each)) for each in evaluations])[configuration]
    digests = references.digest.tolist()
    scoring = [
        digest(fingerprint, digests[number], evaluations[entry]) if is_scored else None
        for fingerprint, number, entry, is_scored in zip(
            fingerprints, topic.tolist(), configuration.tolist(), scored.tolist(), strict=True
        )
    ]

    rows = rows.take(topic)
    budgets = np.array([entry.settings.words for entry in configurations])[configuration]
    added = {
        "words": pc.coalesce(rows["words"], pa.array(budgets)),
        "topic": topic,
        "collection": collection[topic],
        "size": documents.size[collection[topic]],
        "configuration": configuration,
        "part": part_of(topics["topic_id"], job.output.parts)[topic],
        "settings_hash": pa.array(hashes).take(configuration),
        "fingerprint": pa.array(fingerprints, pa.string()),
        "scoring_hash": pa.array(scoring, pa.string()),
    }
    return pa.table(dict(zip(rows.column_names, rows.columns, strict=True)) | added)


def _hex(hashes: Hashes) -> pa.Array:
    return pa.array([f"{value:016x}" for value in hashes.tolist()], pa.string())
