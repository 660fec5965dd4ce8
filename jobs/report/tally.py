"""Counts and distributions over all topics, in memory that does not grow with their number."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from qfsum.jobs.output import read_part
from qfsum.jobs.report.rows import clip, read_rows
from qfsum.jobs.storage import Location

# Kendall's tau goes below 0.
EDGES = np.arange(-200, 201) / 200
_MAX_REASONS = 1000
_EXAMPLES = 3


@dataclass(slots=True)
class Scores:
    counts: np.ndarray = field(default_factory=lambda: np.zeros(len(EDGES) - 1, np.int64))
    total: float = 0.0

    @property
    def mean(self) -> float:
        return self.total / int(self.counts.sum())


@dataclass(slots=True)
class Reason:
    status: str
    text: str
    count: int = 0
    examples: list[str] = field(default_factory=list)


@dataclass(slots=True)
class Tally:
    """In a sweep, `topics` and `scores` are those of `config_id`, and the rest covers all configurations."""

    config_id: str | None
    topics: int = 0
    statuses: Counter[str] = field(default_factory=Counter)
    reasons: dict[tuple[str, str], Reason] = field(default_factory=dict)
    scores: dict[str, Scores] = field(default_factory=lambda: defaultdict(Scores))

    def worst_reasons(self) -> list[Reason]:
        return sorted(self.reasons.values(), key=lambda reason: (reason.status != "failed", -reason.count, reason.text))


def tally_results(out: Location, parts: int, config_id: str | None) -> Tally:
    tally = Tally(config_id)
    for part in range(parts):
        summaries = read_part(out, "summaries", part, ["config_id", "topic_id", "status", "reason"])
        if summaries is None:
            continue
        _add_statuses(tally, summaries)
        if "config_id" in summaries.column_names:
            # A sweep that stopped before its leaderboard has no best configuration, so any one stands in.
            if tally.config_id is None and len(summaries):
                tally.config_id = summaries["config_id"][0].as_py()
            summaries = summaries.filter(pc.field("config_id") == tally.config_id)
        tally.topics += len(summaries)
        metrics = read_rows(out, "metrics", part, tally.config_id, ["metric", "f1"])
        if metrics is not None:
            _add_scores(tally, metrics.filter(pc.is_finite(metrics["f1"])))
    return tally


def _add_statuses(tally: Tally, summaries: pa.Table) -> None:
    tally.statuses.update({row["values"]: row["counts"] for row in summaries["status"].value_counts().to_pylist()})
    for row in summaries.filter(pc.field("status") != "ok").to_pylist():
        key = row["status"], clip(row["reason"] or "", 400)
        if key not in tally.reasons and len(tally.reasons) >= _MAX_REASONS:
            key = row["status"], "(other reasons)"
        reason = tally.reasons.setdefault(key, Reason(*key))
        reason.count += 1
        if len(reason.examples) < _EXAMPLES and row["topic_id"] not in reason.examples:
            reason.examples.append(row["topic_id"])


def _add_scores(tally: Tally, metrics: pa.Table) -> None:
    for name in metrics["metric"].unique().to_pylist():
        values = metrics.filter(pc.field("metric") == name)["f1"].to_numpy()
        tally.scores[name].counts += np.histogram(values.clip(-1, 1), EDGES)[0]
        tally.scores[name].total += float(values.sum())
