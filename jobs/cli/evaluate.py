"""`qfsum evaluate`."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from math import isnan
from typing import TYPE_CHECKING

import click

from qfsum.jobs.cli.options import column_option
from qfsum.schemas.errors import InputError

if TYPE_CHECKING:
    from qfsum.jobs.evaluation import Evaluation, System

_MEASURES = ("recall", "precision", "F1")
_FEW_COLLECTIONS = 10


@click.command()
@click.argument("summaries")
@click.option("--references", required=True, metavar="URL", help="A references table, or an INPUT folder with one.")
@click.option(
    "--words",
    type=click.IntRange(0),
    help="Cut summaries and references here; 0 is no cut.  [default: the `words` column, or else 250]",
)
@click.option(
    "--metrics",
    type=click.Choice(["standard", "all"]),
    default="standard",
    show_default=True,
    help="ROUGE-1, -2 and -SU4, or also ROUGE-L and -W-1.2.",
)
@click.option("--jackknife", is_flag=True, help="Average over the sets that leave out one reference, as DUC does.")
@click.option("--by-topic", is_flag=True, help="Also print each topic's scores.")
@click.option("--out", metavar="FILE.parquet", help="Write each topic's scores, as in the metrics table.")
@click.option("--config-id", metavar="ID", help="The configuration to score, if SUMMARIES is from a sweep.")
@click.option("--against", metavar="OTHER_SUMMARIES", help="Compare with a second system.")
@click.option("--against-config-id", metavar="ID", help="As --config-id, for the second system.")
@column_option
@click.option("--workers", type=click.IntRange(1), help="Local processes; 1 is this one.  [default: by size of input]")
def evaluate(
    summaries: str,
    references: str,
    words: int | None,
    metrics: str,
    jackknife: bool,
    by_topic: bool,
    out: str | None,
    config_id: str | None,
    against: str | None,
    against_config_id: str | None,
    columns: dict[str, str],
    workers: int | None,
) -> None:
    """Score any system's summaries with ROUGE.

    SUMMARIES is a table with topic_id and summary, or the OUT folder of a run or sweep.
    """
    from qfsum.jobs import evaluation
    from qfsum.jobs.output import write_parquet
    from qfsum.jobs.reading.inputs import Source, check_mapping
    from qfsum.jobs.reading.tables import Reader
    from qfsum.jobs.scoring import METRIC_SETS
    from qfsum.jobs.storage import locate, storage_faults

    if against_config_id and not against:
        raise InputError("--against-config-id needs --against; for two configurations, name the same sweep again")
    if out is not None and not out.lower().endswith(".parquet"):
        raise InputError(f"--out {locate(out)}: the name must end in .parquet")
    with storage_faults():
        given = [(locate(summaries), config_id, "--config-id")]
        if against is not None:
            given.append((locate(against), against_config_id, "--against-config-id"))
        files = [evaluation.summary_files(location) for location, _, _ in given]
        tables = {
            "summaries": [file for own in files for file in own],
            "references": evaluation.reference_files(locate(references)),
        }
        if out and any(file.location == locate(out) for table in tables.values() for file in table):
            raise InputError(f"--out {locate(out)} is one of the inputs; choose another name")
        check_mapping(columns, [Source(Reader(name, columns), list(files)) for name, files in tables.items()])
        systems = [
            evaluation.read_system(location, own, columns, chosen, option)
            for (location, chosen, option), own in zip(given, files, strict=True)
        ]
        texts = evaluation.read_references(tables["references"], columns)
        result = evaluation.score_systems(systems, texts, METRIC_SETS[metrics], words, jackknife, workers)
        if out:
            write_parquet(locate(out), evaluation.metrics_table(result))
    if by_topic:
        _print_table(_topic_rows(result), labels=2)
    _print_table(_mean_rows(result), labels=1)
    if against is not None:
        _print_table(_comparison_rows(result), labels=2)
    click.echo("\n".join(_closing_lines(result, systems, jackknife)))
    if out:
        click.echo(f"Scores by topic: {locate(out)}")


def _topic_rows(result: Evaluation) -> Iterator[list[str]]:
    yield ["topic_id", "metric", *_MEASURES, *["other F1"] * (len(result.scores) - 1)]
    by_topic = (100 * result.scores).transpose(3, 1, 0, 2).tolist()
    for topic_id, by_metric in zip(result.topic_ids, by_topic, strict=True):
        for metric, (own, *others) in zip(result.metrics, by_metric, strict=True):
            yield [topic_id, metric, *(f"{value:.2f}" for value in (*own, *(f1 for _, _, f1 in others)))]


def _mean_rows(result: Evaluation) -> Iterator[list[str]]:
    from qfsum.jobs.statistics import intervals

    yield ["metric", *_MEASURES]
    for metric, scores in zip(result.metrics, 100 * result.scores[0], strict=True):
        yield [metric, *map(_with_interval, scores.mean(axis=1), *intervals(scores, result.group))]


def _comparison_rows(result: Evaluation) -> Iterator[list[str]]:
    from qfsum.jobs.statistics import intervals, paired_p

    yield ["metric", "", "this", "other", "difference", "p", "wins/ties/losses"]
    for metric, own, other in zip(result.metrics, *(100 * result.scores), strict=True):
        # Jackknifed means that are equal can differ in their last bits.
        differences = (own - other).round(9)
        bounds, p = intervals(differences, result.group).T, paired_p(own, other, result.group)
        for number, (measure, gain) in enumerate(zip(_MEASURES, differences, strict=True)):
            means = f"{own[number].mean():.2f}", f"{other[number].mean():.2f}"
            difference = _with_interval(gain.mean(), bounds[number, 0], bounds[number, 1], "+.2f")
            tally = f"{(gain > 0).sum()}/{(gain == 0).sum()}/{(gain < 0).sum()}"
            yield [metric, measure, *means, difference, f"{p[number]:.4f}" if result.group.any() else "-", tally]


def _with_interval(mean: float, low: float, high: float, form: str = ".2f") -> str:
    return f"{mean:{form}}" + ("" if isnan(low) else f" ({low:{form}} to {high:{form}})")


def _print_table(rows: Iterable[list[str]], labels: int) -> None:
    """The first `labels` columns align left, and the figures right."""
    table = list(rows)
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    line = "  ".join(f"{{:{'<' if number < labels else '>'}{width}}}" for number, width in enumerate(widths))
    click.echo("".join(line.format(*row) + "\n" for row in table))


def _closing_lines(result: Evaluation, systems: Sequence[System], jackknife: bool) -> Iterator[str]:
    cut, *other_cuts = result.cuts
    how = "cut at each topic's budget" if other_cuts else f"cut at {_count(cut, 'word')}" if cut else "not cut"
    yield f"ROUGE × 100 on {_count(len(result.topic_ids), 'topic')}, {how}{', jackknifed' * jackknife}."
    if (collections := int(result.group.max()) + 1) > 1:
        caution = "; with so few they are too narrow" * (collections < _FEW_COLLECTIONS)
        yield f"95% intervals are from resampling {collections:,} collections{caution}."
    else:
        yield "One collection is too few for intervals."
    referenced = set(result.topic_ids)
    for name, system in zip(("", "Other system: "), systems, strict=False):
        entries = system.entries
        if missing := [topic for topic in referenced if topic not in entries or not entries[topic].summary.strip()]:
            yield f"{name}{_count(len(missing), 'topic')} without a summary scored 0, such as {min(missing)!r}."
        if unmatched := entries.keys() - referenced:
            yield f"{name}{_count(len(unmatched), 'topic')} without references left out, such as {min(unmatched)!r}."
    if result.unicode_topics:
        yield (
            f"{_count(result.unicode_topics, 'topic')} with non-Latin references used the Unicode tokenizer; "
            "such scores are not comparable with ROUGE-1.5.5's."
        )


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"
