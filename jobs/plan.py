"""List the results that a run must end with, each under a fingerprint of all that it depends on."""

from collections.abc import Sequence

import msgspec
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from qfsum.jobs.hashing import Hashes, digest, hash_strings
from qfsum.jobs.options import Configuration
from qfsum.jobs.scan import Groups
from qfsum.jobs.versions import method_versions
from qfsum.schemas.settings import Evaluation, Settings
from qfsum.summarizer.arrays import Ints

_RESULTS_PER_PART = 20_000


def count_parts(results: int) -> int:
    """A power of two: enough to spread scoring over a cluster, and to keep a part in memory as a lake grows."""
    wanted = max(min(results // 500, 32), results // _RESULTS_PER_PART, 8)
    return 1 << (wanted - 1).bit_length()


def part_of(topic_ids: pa.ChunkedArray, parts: int) -> Ints:
    return (hash_strings(topic_ids) % np.uint64(parts)).astype(np.int32)


def settings_hash(settings: Settings) -> str:
    """Of the settings that change a summary."""
    return digest(msgspec.structs.replace(settings, evaluation=Evaluation()))[:16]


def list_results(
    topics: pa.Table,
    collection: Ints,
    documents: Groups,
    references: Groups,
    configurations: Sequence[Configuration],
    context: object,
    parts: int,
) -> pa.Table:
    """A row for each topic and configuration, by topic.

    It has the columns of `topics`, with the budget in force as `words`, and `topic`, `collection`,
    `configuration` and `part` as numbers, `settings_hash`, `documents_hash`, `fingerprint`, and `scoring_hash`,
    which is null where there is nothing to score. `context` is whatever else all results depend on.
    """
    topic = np.repeat(np.arange(len(topics)), len(configurations))
    configuration = np.tile(np.arange(len(configurations)), len(topics))
    rows = topics.append_column("documents_hash", _hex(documents.digest[collection]))
    own = [digest(*row) for row in zip(*rows.to_pydict().values(), strict=True)]
    hashes = [settings_hash(entry.settings) for entry in configurations]
    shared = [
        digest(entry.config_id, hashed, entry.weights, context, method_versions())
        for entry, hashed in zip(configurations, hashes, strict=True)
    ]
    fingerprints = [digest(first, second) for first in own for second in shared]

    evaluations = [entry.settings.evaluation for entry in configurations]
    referenced = np.bincount(references.group, minlength=len(topics)) > 0
    scored = referenced[topic] & np.array([each.metrics != "none" for each in evaluations])[configuration]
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
        "configuration": configuration,
        "part": part_of(topics["topic_id"], parts)[topic],
        "settings_hash": pa.array(hashes).take(configuration),
        "fingerprint": pa.array(fingerprints, pa.string()),
        "scoring_hash": pa.array(scoring, pa.string()),
    }
    return pa.table(dict(zip(rows.column_names, rows.columns, strict=True)) | added)


def _hex(hashes: Hashes) -> pa.Array:
    return pa.array([f"{value:016x}" for value in hashes.tolist()], pa.string())
