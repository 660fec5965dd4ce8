"""Tasks on one part of the output: find what is stored, and merge, score and write what is wanted."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import pyarrow as pa
import pyarrow.compute as pc

from qfsum.jobs.buckets import read_bucket
from qfsum.jobs.options import Configuration
from qfsum.jobs.output import Output, part_file, read_part, write_parquet
from qfsum.jobs.scoring import score_results
from qfsum.jobs.spill import Bucket
from qfsum.schemas.errors import QfsumError
from qfsum.schemas.tables import SUMMARIES

_SURVEYED = [
    "topic_id",
    "query",
    "title",
    "status",
    "word_count",
    "settings_hash",
    "documents_hash",
    "fingerprint",
]


@dataclass(frozen=True, slots=True)
class Part:
    output: Output
    number: int
    checkpoints: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Survey:
    """`stored` has a row for each whole result, and `scored` the `scoring_hash` of each that has metrics."""

    stored: pa.Table
    scored: pa.Array


@dataclass(frozen=True, slots=True)
class Finished:
    """`changed` names the tables with a new file in the run's scratch folder."""

    changed: tuple[str, ...]
    statuses: Counter[str]
    f1_sums: Counter[str]
    f1_counts: Counter[str]


def survey_part(part: Part) -> Survey:
    empty = SUMMARIES.empty_table().select(_SURVEYED)
    stored = [summaries.select(_SURVEYED) for summaries, _ in _stored(part, brief=True)]
    metrics = read_part(part.output.root, "metrics", part.number, ["scoring_hash"])
    scored = pa.array([], pa.string()) if metrics is None else metrics["scoring_hash"].unique()
    return Survey(pa.concat_tables([empty, *stored]).combine_chunks(), scored)


def finish_part(part: Part, wanted: pa.Table, references: Bucket, configurations: Sequence[Configuration]) -> Finished:
    """Write the part's three files with exactly the `wanted` rows of `plan.list_results`."""
    output = part.output
    tables = _merge(part, wanted["fingerprint"].combine_chunks())
    old = {name: read_part(output.root, name, part.number) for name in output.schemas}

    schema = output.schemas["metrics"]
    kept = schema.empty_table() if old["metrics"] is None else old["metrics"]
    kept = rows_with(kept, "scoring_hash", wanted.filter(pc.invert(wanted["to_score"]))["scoring_hash"])
    to_score = wanted.filter(wanted["to_score"])
    found = pc.index_in(to_score["fingerprint"], tables["summaries"]["fingerprint"])
    to_score = to_score.append_column("summary", tables["summaries"]["summary"].take(found))
    scored = pa.Table.from_pylist(list(score_results(to_score, references.read(), configurations)), schema)
    tables["metrics"] = _concat([kept, scored], schema)

    changed = []
    for name, table in tables.items():
        # The sort is stable, so sentences and metrics keep their order within a result.
        table = table.sort_by([(key, "ascending") for key in ("topic_id", "config_id") if key in schema.names])
        before = old[name]
        # An empty part has no file, except the first, which shows readers the columns.
        if (len(table) or part.number == 0) if before is None else not table.equals(before):
            write_parquet(part_file(output.scratch, name, part.number), table)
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


def _merge(part: Part, missing: pa.Array) -> dict[str, pa.Table]:
    """The summaries and sentences of the fingerprints `missing`, each from the first source that has it."""
    output = part.output
    found: dict[str, list[pa.Table]] = {"summaries": [], "sentences": []}
    for summaries, sentences in _stored(part, brief=False):
        usable = pc.or_(pc.not_equal(summaries["status"], "failed"), pc.equal(summaries["run_id"], output.run_id))
        summaries = rows_with(summaries.filter(usable), "fingerprint", missing)
        if len(summaries):
            found["summaries"].append(summaries)
            found["sentences"].append(rows_with(sentences, "fingerprint", summaries["fingerprint"]))
            missing = missing.filter(pc.invert(pc.is_in(missing, summaries["fingerprint"])))
    if len(missing):
        raise QfsumError(f"{len(missing)} staged results have vanished from {output.root}")
    return {name: _concat(tables, output.schemas[name]) for name, tables in found.items()}


def _concat(tables: Sequence[pa.Table], schema: pa.Schema) -> pa.Table:
    return pa.concat_tables([schema.empty_table(), *(table.cast(schema) for table in tables if len(table))])


def _stored(part: Part, brief: bool) -> Iterator[tuple[pa.Table, pa.Table]]:
    """Pairs of summaries and their sentences: the checkpoints, then the published part."""
    output = part.output
    by_schema: dict[pa.Schema, list[pa.RecordBatch]] = {}
    for batch in read_bucket((output.checkpoints / name for name in part.checkpoints), part.number):
        by_schema.setdefault(batch.schema, []).append(batch)
    for batches in by_schema.values():
        records = pa.Table.from_batches(batches)
        # A result can be staged twice, by a task that ran again. The later run's row comes first.
        records = records.sort_by([("computed_at", "descending")])
        records = records.take(pc.index_in(records["fingerprint"].unique(), records["fingerprint"]))
        sentences = pa.Table.from_struct_array(records["sentences"].combine_chunks().flatten())
        yield records.drop_columns("sentences"), sentences

    summaries = read_part(output.root, "summaries", part.number, _SURVEYED if brief else None)
    if summaries is not None:
        sentences = read_part(output.root, "sentences", part.number, ["fingerprint"] if brief else None)
        sentences = output.schemas["sentences"].empty_table() if sentences is None else sentences
        # A run that was killed between two tables leaves summaries whose sentences are another run's.
        has_sentences = pc.is_in(summaries["fingerprint"], sentences["fingerprint"].unique())
        yield summaries.filter(pc.or_(has_sentences, pc.equal(summaries["word_count"], 0))), sentences
