"""Tasks on one part of the output: find what is stored, and merge, score and write what is wanted."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import pyarrow as pa
import pyarrow.compute as pc

from qfsum.jobs.buckets import read_bucket
from qfsum.jobs.options import Configuration
from qfsum.jobs.output import Output, part_file, part_of, read_part, write_parquet
from qfsum.jobs.scoring import score_results
from qfsum.jobs.spill import Bucket
from qfsum.schemas.errors import QfsumError
from qfsum.schemas.tables import SUMMARIES, TABLES

_BRIEF = {
    "summaries": [name for name in SUMMARIES.names if name not in ("summary", "expansion", "reason")],
    "sentences": ["topic_id", "fingerprint"],
    "metrics": ["topic_id", "scoring_hash"],
}
Tables = dict[str, pa.Table]


@dataclass(frozen=True, slots=True)
class Part:
    output: Output
    number: int
    checkpoints: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Survey:
    """
    Attributes:
        stored: the `fingerprint` and `status` of each whole result, staged or published.
        earlier: the published rows of `summaries`, in brief.
        scored: the `scoring_hash` of each result that has metrics.
    """

    stored: pa.Table
    earlier: pa.Table
    scored: pa.Array


@dataclass(frozen=True, slots=True)
class Finished:
    """`changed` names the tables with a new file in the run's scratch folder."""

    changed: tuple[str, ...]
    statuses: Counter[str]
    f1_sums: Counter[str]
    f1_counts: Counter[str]


def list_parts(output: Output) -> list[Part]:
    checkpoints = output.checkpoint_names()
    return [Part(output, number, checkpoints) for number in range(output.parts)]


def survey_part(part: Part) -> Survey:
    published = _published(part, brief=True)
    stored = [_whole(tables).select(["fingerprint", "status"]) for tables in (*_staged(part), *published)]
    earlier = next((tables for tables in published if len(tables["summaries"])), published[0])
    scored = pa.concat_arrays([tables["metrics"]["scoring_hash"].unique().drop_null() for tables in published])
    return Survey(pa.concat_tables(stored).combine_chunks(), earlier["summaries"], scored)


def finish_part(
    part: Part, wanted: pa.Table, carried: pa.Array, references: Bucket, configurations: Sequence[Configuration]
) -> Finished:
    """Write the part with the `wanted` rows of `Changes.results`, and the `carried` fingerprints as they are."""
    output = part.output
    published = _published(part, brief=False)
    found: dict[str, list[pa.Table]] = {name: [] for name in TABLES}
    missing = pa.concat_arrays([wanted["fingerprint"].combine_chunks(), carried])
    unscored = wanted.filter(pc.invert(wanted["to_score"]))["scoring_hash"].drop_null()
    for tables in (*_staged(part), *published):
        summaries = rows_with(_whole(tables), "fingerprint", missing)
        is_current = pc.or_(pc.equal(summaries["run_id"], output.run_id), pc.is_in(summaries["fingerprint"], carried))
        found["summaries"].append(summaries := summaries.filter(pc.or_(is_current, _has_not_failed(summaries))))
        found["sentences"].append(rows_with(tables["sentences"], "fingerprint", summaries["fingerprint"]))
        missing = missing.filter(pc.invert(pc.is_in(missing, summaries["fingerprint"])))
        if "metrics" in tables:
            found["metrics"].append(metrics := rows_with(tables["metrics"], "scoring_hash", unscored))
            unscored = unscored.filter(pc.invert(pc.is_in(unscored, metrics["scoring_hash"])))
            left_alone = rows_with(summaries, "fingerprint", carried)["fingerprint"]
            found["metrics"].append(rows_with(tables["metrics"], "fingerprint", left_alone))
    if len(missing):
        raise QfsumError(f"{len(missing)} results have vanished from {output.root} during the run")

    summaries = _concat(found["summaries"], output.schemas["summaries"])
    to_score = wanted.filter(wanted["to_score"])
    own = summaries.take(pc.index_in(to_score["fingerprint"], summaries["fingerprint"]))
    for name in ("summary", "status", "ordering_tau"):
        to_score = to_score.append_column(name, own[name])
    scores = list(score_results(to_score, references.read(), configurations))
    found["metrics"].append(pa.Table.from_pylist(scores, output.schemas["metrics"]))
    return _write(part, {name: _concat(found[name], output.schemas[name]) for name in TABLES}, published[0])


def _write(part: Part, tables: Tables, before: Tables) -> Finished:
    changed = []
    for name, table in tables.items():
        # The sort is stable, so sentences and metrics keep their order within a result.
        table = table.sort_by([(key, "ascending") for key in ("topic_id", "config_id") if key in table.column_names])
        # An empty part has no file, except the first, which shows readers the columns.
        is_absent = not len(before[name]) and not part_file(part.output.root, name, part.number).exists()
        if (len(table) or part.number == 0) if is_absent else not table.equals(before[name]):
            write_parquet(part_file(part.output.scratch, name, part.number), table)
            changed.append(name)
    totals = tables["metrics"].group_by("metric", use_threads=False).aggregate([("f1", "sum"), ("f1", "count")])
    metrics = totals["metric"].to_pylist()
    return Finished(
        tuple(changed),
        Counter(tables["summaries"]["status"].to_pylist()),
        Counter(dict(zip(metrics, totals["f1_sum"].to_pylist(), strict=True))),
        Counter(dict(zip(metrics, totals["f1_count"].to_pylist(), strict=True))),
    )


def rows_with(table: pa.Table, column: str, values: pa.Array | pa.ChunkedArray) -> pa.Table:
    return table.filter(pc.is_in(table[column], values))


def rows_without(table: pa.Table, column: str, values: pa.Array | pa.ChunkedArray) -> pa.Table:
    return table.filter(pc.invert(pc.is_in(table[column], values)))


def _concat(tables: Sequence[pa.Table], schema: pa.Schema) -> pa.Table:
    return pa.concat_tables([schema.empty_table(), *(table.cast(schema) for table in tables if len(table))])


def _has_not_failed(summaries: pa.Table) -> pa.ChunkedArray:
    return pc.not_equal(summaries["status"], "failed")


def _whole(tables: Tables) -> pa.Table:
    """The summaries whose sentences are there. A run that was killed between two tables leaves others."""
    summaries = tables["summaries"]
    has_sentences = pc.is_in(summaries["fingerprint"], tables["sentences"]["fingerprint"].unique())
    return summaries.filter(pc.or_(has_sentences, pc.equal(summaries["word_count"], 0)))


def _staged(part: Part) -> Iterator[Tables]:
    """The checkpoints' summaries and sentences. Runs with other kept columns have other schemas."""
    output = part.output
    by_schema: dict[pa.Schema, list[pa.RecordBatch]] = {}
    for batch in read_bucket((output.checkpoints / name for name in part.checkpoints), part.number):
        by_schema.setdefault(batch.schema, []).append(batch)
    for batches in by_schema.values():
        records = pa.Table.from_batches(batches)
        # Another run's failures are tried again. A task that ran twice staged its results twice.
        records = records.filter(pc.or_(_has_not_failed(records), pc.equal(records["run_id"], output.run_id)))
        records = records.sort_by([("word_count", "descending"), ("computed_at", "descending")])
        records = records.take(pc.index_in(records["fingerprint"].unique(), records["fingerprint"]))
        sentences = pa.Table.from_struct_array(records["sentences"].combine_chunks().flatten())
        yield {"summaries": records.drop_columns("sentences"), "sentences": sentences}


def _published(part: Part, brief: bool) -> list[Tables]:
    """The part's rows in the output, and then in the folder to reuse."""
    output = part.output
    sources = []
    for root, parts in filter(None, [(output.root, output.parts), output.reuse]):
        # Counts of parts are powers of two, so one of either folder lies within some of the other.
        numbers = range(part.number % parts, parts, output.parts)
        tables = {}
        for name in TABLES:
            columns, empty = _BRIEF[name] if brief else None, output.schemas[name].empty_table()
            files = [table for number in numbers if (table := read_part(root, name, number, columns)) is not None]
            table = pa.concat_tables(files) if files else empty.select(columns or empty.column_names)
            tables[name] = (
                table.filter(part_of(table["topic_id"], output.parts) == part.number) if parts < output.parts else table
            )
        sources.append(tables)
    return sources
