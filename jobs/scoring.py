"""Rows of the `metrics` table."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from typing import Any

import pyarrow as pa

from qfsum.jobs.options import Configuration
from qfsum.summarizer.rouge import METRICS, References

METRIC_SETS = {"standard": ("ROUGE-1", "ROUGE-2", "ROUGE-SU4"), "all": METRICS, "none": ()}


def score_results(
    results: pa.Table, references: Mapping[int, pa.Table], configurations: Sequence[Configuration]
) -> Iterator[dict[str, Any]]:
    """`results` are rows of `plan.list_results` with their `summary`. A topic's references are read once."""
    for topic, rows in groupby(results.to_pylist(), key=lambda row: row["topic"]):
        texts = sorted(filter(None, references[topic]["text"].to_pylist()))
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
