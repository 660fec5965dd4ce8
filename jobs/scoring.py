"""Rows of the `metrics` table."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from typing import Any

import pyarrow as pa

from qfsum.jobs.options import Configuration
from qfsum.schemas.settings import Evaluation
from qfsum.summarizer.rouge import METRICS, References

TAU = "Kendall-tau"
METRIC_SETS = {"standard": ("ROUGE-1", "ROUGE-2", "ROUGE-SU4"), "all": METRICS, "none": ()}


def metrics_of(evaluation: Evaluation) -> tuple[str, ...]:
    return (*METRIC_SETS[evaluation.metrics], *[TAU] * evaluation.ordering)


def reference_texts(rows: pa.Table) -> list[str]:
    return sorted(filter(None, rows["text"].to_pylist()))


def score_results(
    results: pa.Table, references: Mapping[int, pa.Table], configurations: Sequence[Configuration]
) -> Iterator[dict[str, Any]]:
    """`results` are rows of `plan.list_results` with their `summary`. A topic's references are read once."""
    for topic, rows in groupby(results.to_pylist(), key=lambda row: row["topic"]):
        texts = reference_texts(references[topic])
        prepared: dict[int | None, References] = {}
        for row in rows:
            if row["status"] == "failed":  # these zeros must not be kept once the topic succeeds
                row["scoring_hash"] = None
            configuration = configurations[row["configuration"]]
            evaluation = configuration.settings.evaluation
            if (cut := row["words"] if evaluation.cut else None) not in prepared:
                prepared[cut] = References(texts, cut)
            for metric, score in prepared[cut].score(row["summary"], METRIC_SETS[evaluation.metrics]).items():
                values = {"recall": score.recall, "precision": score.precision, "f1": score.f1}
                yield {**row, **values, "config_id": configuration.config_id, "metric": metric}
            if row["ordering_tau"] is not None:
                yield {**row, "config_id": configuration.config_id, "metric": TAU, "f1": row["ordering_tau"]}
