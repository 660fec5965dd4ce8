"""The job from end to end: scan, plan, group, summarize, merge, publish."""

import uuid
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from datetime import UTC, datetime
from functools import partial
from time import perf_counter

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from dask.system import CPU_COUNT

from qfsum.jobs.artifact import open_wordnet, read_artifact
from qfsum.jobs.compute import Receipt, Shard, compute_shard
from qfsum.jobs.executor import Executor
from qfsum.jobs.lock import locked
from qfsum.jobs.manifest import Manifest, read_manifest, write_manifest
from qfsum.jobs.options import Configuration, Options
from qfsum.jobs.output import STAGING, Output, part_file
from qfsum.jobs.parts import Finished, Part, finish_part, survey_part
from qfsum.jobs.plan import count_parts, list_results
from qfsum.jobs.reading.inputs import Inputs, open_inputs
from qfsum.jobs.scan import Groups, Index, group_by_key, refuse_clashes, scan
from qfsum.jobs.shards import estimate_seconds, pack
from qfsum.jobs.spill import NO_BUCKET, spill
from qfsum.jobs.storage import locate
from qfsum.jobs.versions import all_versions
from qfsum.schemas.config import flatten
from qfsum.schemas.tables import output_schemas

# Below this much work, starting a local cluster costs more than it saves.
_CLUSTER_WORTH_SECONDS = 6


def run_job(options: Options, configurations: Sequence[Configuration]) -> Manifest:
    started = perf_counter()
    inputs = open_inputs(options)
    wordnet_hash = open_wordnet(options.wordnet, [entry.settings for entry in configurations]).content_hash
    out = locate(options.out)
    with locked(out), _executor(options, inputs, len(configurations), wordnet_hash) as executor:
        earlier = read_manifest(out)
        now = datetime.now(UTC)
        manifest = Manifest(
            run_id=f"{now:%Y%m%dT%H%M%SZ}-{uuid.uuid4().hex[:8]}",
            started_at=now,
            out=str(out),
            settings=flatten(configurations[0].settings),
            versions=all_versions(),
            wordnet_hash=wordnet_hash,
            parts=earlier.parts if earlier else count_parts(len(inputs.topics) * len(configurations)),
        )
        kept = inputs.documents.reader.kept
        schemas = output_schemas(kept, sweep=configurations[0].config_id is not None)
        output = Output(out, manifest.run_id, manifest.parts, schemas)

        documents, references = scan(inputs.documents, executor), scan(inputs.references, executor)
        keys = inputs.topics["collection_id"].combine_chunks().dictionary_encode()
        collections = group_by_key(documents, keys.dictionary)
        refuse_clashes(documents, collections)
        referenced = group_by_key(references, inputs.topics["topic_id"])
        context = wordnet_hash, [(column.name, str(column.type)) for column in kept]
        results = list_results(
            inputs.topics,
            keys.indices.to_numpy(),
            collections,
            referenced,
            configurations,
            context,
            output.parts,
        )
        results = _mark_pending(results, output, executor)
        if earlier is None:
            write_manifest(out, manifest)

        pending = results.filter(results["to_compute"])
        receipts = _summarize(pending, documents, collections, configurations, wordnet_hash, output, executor)
        finished = _merge(results, references, referenced, configurations, output, executor)

        manifest.failed = sum(receipt.statuses["failed"] for receipt in receipts)
        manifest.computed, manifest.reused = len(pending) - manifest.failed, len(results) - len(pending)
        manifest.step_seconds = dict(sum((receipt.seconds for receipt in receipts), Counter()))
        manifest.statuses = dict(sum((part.statuses for part in finished), Counter()))
        counts = sum((part.f1_counts for part in finished), Counter())
        manifest.rouge = {name: sum(part.f1_sums[name] for part in finished) / counts[name] for name in sorted(counts)}
        manifest.unmatched = {"documents": collections.unmatched, "references": referenced.unmatched}

        write_manifest(out, manifest)
        for number, part in enumerate(finished):
            for table in part.changed:
                part_file(output.scratch, table, number).replace(part_file(out, table, number))
        (out / STAGING).remove()
        manifest.seconds = {**executor.seconds, "total": perf_counter() - started}
        manifest.complete, manifest.finished_at = True, datetime.now(UTC)
        write_manifest(out, manifest)
    return manifest


@contextmanager
def _executor(options: Options, inputs: Inputs, configurations: int, wordnet_hash: str) -> Iterator[Executor]:
    # Parquet holds text in about half its size.
    text_bytes = 2 * sum(file.size for file in inputs.documents.files) * configurations
    is_large = estimate_seconds(text_bytes, len(inputs.topics) * configurations) > _CLUSTER_WORTH_SECONDS
    workers = options.workers or (CPU_COUNT if is_large else 1)
    if not (options.client or options.scheduler or workers > 1):
        yield Executor()
        return
    from qfsum.jobs import cluster  # importing distributed takes longer than a small job

    with ExitStack() as stack:
        if options.client or options.scheduler:
            client = options.client or stack.enter_context(cluster.connect(str(options.scheduler)))
            cluster.broadcast(client, read_artifact(options.wordnet), wordnet_hash)
        else:
            client = stack.enter_context(cluster.local_cluster(workers))
        yield Executor(client)


def _parts(output: Output) -> list[Part]:
    checkpoints = output.checkpoint_names()
    return [Part(output, number, checkpoints) for number in range(output.parts)]


def _mark_pending(results: pa.Table, output: Output, executor: Executor) -> pa.Table:
    surveys = executor.map("survey", [partial(survey_part, part) for part in _parts(output)])
    stored = pa.concat_tables(survey.stored for survey in surveys)
    good = stored.filter(pc.not_equal(stored["status"], "failed"))["fingerprint"]
    to_compute = pc.invert(pc.is_in(results["fingerprint"], good))
    scored = pc.is_in(results["scoring_hash"], pa.concat_arrays([survey.scored for survey in surveys]))
    to_score = pc.and_(results["scoring_hash"].is_valid(), pc.or_(to_compute, pc.invert(scored)))
    return results.append_column("to_compute", to_compute).append_column("to_score", to_score)


def _summarize(
    pending: pa.Table,
    documents: Index,
    collections: Groups,
    configurations: Sequence[Configuration],
    wordnet_hash: str,
    output: Output,
    executor: Executor,
) -> list[Receipt]:
    packing = pack(pending, collections.size, executor.slots)
    folder = output.scratch / "documents"
    buckets = spill(documents, collections, packing.bucket_of_collection, packing.buckets, folder, executor)
    shards = []
    for number, (bucket, rows) in enumerate(packing.shards):
        used = {entry: configurations[entry] for entry in rows["configuration"].unique().to_pylist()}
        shards.append(Shard(str(number), buckets[bucket], rows, used, wordnet_hash, output))
    calls = [partial(compute_shard, shard) for shard in shards]
    return executor.map("summarize", calls, [len(shard.results) for shard in shards])


def _merge(
    results: pa.Table,
    references: Index,
    referenced: Groups,
    configurations: Sequence[Configuration],
    output: Output,
    executor: Executor,
) -> list[Finished]:
    to_score = results.filter(results["to_score"])
    part_of_topic = np.full(len(referenced.size), NO_BUCKET)
    part_of_topic[to_score["topic"].to_numpy()] = to_score["part"].to_numpy()
    buckets = spill(references, referenced, part_of_topic, output.parts, output.scratch / "references", executor)
    wanted = results.select(["topic_id", "topic", "configuration", "words", "fingerprint", "scoring_hash", "to_score"])
    calls = [
        partial(finish_part, part, wanted.filter(pc.equal(results["part"], part.number)), bucket, configurations)
        for part, bucket in zip(_parts(output), buckets, strict=True)
    ]
    return executor.map("score and write", calls)
