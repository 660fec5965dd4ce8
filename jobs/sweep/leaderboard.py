"""Rank a sweep's configurations, and say how far the ranking can be trusted."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from qfsum.jobs.job import Job
from qfsum.jobs.manifest import Manifest, SweepResult
from qfsum.jobs.output import part_file, read_part, write_parquet
from qfsum.jobs.reading.topics import query_text
from qfsum.jobs.scoring import metrics_of
from qfsum.jobs.statistics import cross_validated_best, intervals, paired_p
from qfsum.jobs.sweep.grid import Grid
from qfsum.schemas.config import flatten, to_toml
from qfsum.schemas.tables import FORMAT_METADATA
from qfsum.schemas.unused import unused_keys
from qfsum.summarizer.arrays import Floats, Ints
from qfsum.summarizer.model.weights import parse_weights, topic_mark

BEST_SETTINGS = "best.toml"


def write_leaderboard(grid: Grid, job: Job, manifest: Manifest) -> None:
    """Writes `leaderboard` and `best.toml` from the published tables, and fills in `manifest.sweep`."""
    topics = job.inputs.topics
    scores, failed = _read_scores(grid, job)
    flat = [flatten(entry.settings) for entry in grid.configurations]
    columns = {"config_id": [entry.config_id for entry in grid.configurations], "name": grid.names, "failed": failed}
    order, honest = np.arange(len(flat)), None
    for metric, table in scores.items():
        # A topic with references has a score in every configuration, zero where it failed.
        scored = ~np.isnan(table).all(axis=0)
        values = np.nan_to_num(table[:, scored])
        group = np.unique(topics["collection_id"].filter(scored).to_numpy(), return_inverse=True)[1]
        if not scored.any():
            continue
        means = values.mean(axis=1)
        columns |= dict(
            zip((metric, f"{metric}_low", f"{metric}_high"), (means, *intervals(values, group)), strict=True)
        )
        columns[f"{metric}_diff"] = means - means[grid.baseline]
        columns[f"{metric}_p"] = paired_p(values, values[grid.baseline], group)
        if metric == grid.metric:
            order, honest = np.argsort(-means, kind="stable"), cross_validated_best(values, group)
            columns["topics"] = np.full(len(flat), scored.sum())
    columns |= {key: [values[key] for values in flat] for key in flat[0]}
    board = pa.table(columns, metadata=FORMAT_METADATA).take(order)

    best = grid.configurations[order[0]]
    # Written beside the tables first, so that no temporary file ever lies in the table's folder.
    write_parquet(staged := part_file(job.output.scratch, "leaderboard", 0), board)
    staged.replace(part_file(job.output.root, "leaderboard", 0))
    (job.output.root / BEST_SETTINGS).write(to_toml(best.settings).encode())
    baseline = grid.configurations[grid.baseline].config_id
    manifest.sweep = SweepResult(grid.varied, grid.metric, str(baseline), str(best.config_id), honest, _seen(grid, job))


def _read_scores(grid: Grid, job: Job) -> tuple[dict[str, Floats], Ints]:
    """For each metric (configurations, topics), NaN where there is no score; and each configuration's failures."""
    ids, names = pa.array([entry.config_id for entry in grid.configurations]), job.inputs.topics["topic_id"]
    metrics = metrics_of(grid.configurations[0].settings.evaluation)
    scores: dict[str, Floats] = {metric: np.full((len(ids), len(names)), np.nan) for metric in metrics}
    failed = np.zeros(len(ids), int)
    for part in range(job.output.parts):
        if rows := read_part(job.output.root, "metrics", part, ["config_id", "topic_id", "metric", "f1"]):
            rows = rows.filter(pc.and_(pc.is_in(rows["config_id"], ids), pc.is_in(rows["topic_id"], names)))
            for metric, table in scores.items():
                own = rows.filter(pc.equal(rows["metric"], metric))
                place = pc.index_in(own["config_id"], ids).to_numpy(), pc.index_in(own["topic_id"], names).to_numpy()
                table[place] = own["f1"].to_numpy()
        if rows := read_part(job.output.root, "summaries", part, ["config_id", "status"]):
            failures = rows.filter(pc.equal(rows["status"], "failed"))["config_id"]
            failed += np.bincount(pc.index_in(failures, ids).drop_null().to_numpy(), minlength=len(ids))
    return scores, failed


def _seen(grid: Grid, job: Job) -> int:
    """How many of the topics the weights in use were fitted on."""
    in_use = {entry.weights for entry in grid.configurations if "weights" not in unused_keys(entry.settings)}
    marks = {mark for weights in in_use for mark in parse_weights(weights).fitted_on}
    return sum(topic_mark(topic["topic_id"], query_text(topic)) in marks for topic in job.inputs.topics.to_pylist())
