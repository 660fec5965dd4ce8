"""The stage that computes the pending results."""

import threading
from dataclasses import replace
from functools import partial

import numpy as np
import pyarrow.compute as pc

from qfsum.jobs.changes import FAILED_BEFORE, Changes
from qfsum.jobs.compute import Receipt, Shard, compute_shard
from qfsum.jobs.executor import WorkersKilled
from qfsum.jobs.job import Job
from qfsum.jobs.plan import Plan
from qfsum.jobs.shards import pack
from qfsum.jobs.spill import NO_BUCKET, spill
from qfsum.schemas.errors import QfsumError

# A run of fewer results is soon over anyway, and its failed rows say more than an error would.
_MIN_FAILURES = 10


def summarize_pending(job: Job, plan: Plan, changes: Changes) -> Receipt:
    pending, output = changes.pending, job.output
    packing = pack(pending, plan.collections.size, job.executor.slots)
    folder = output.scratch / "documents"
    buckets = spill(
        plan.documents, plan.collections, packing.bucket_of_collection, packing.buckets, folder, job.executor
    )

    bucket_of_topic = np.full(len(plan.referenced.size), NO_BUCKET)
    if job.configurations[0].settings.evaluation.ordering:
        bucket_of_topic[pending["topic"].to_numpy()] = packing.bucket_of_collection[pending["collection"].to_numpy()]
    folder = output.scratch / "shuffled"
    references = spill(plan.references, plan.referenced, bucket_of_topic, packing.buckets, folder, job.executor)

    # `--workers 1` summarizes in the calling process. A topic that killed that process would kill every resume too,
    # so after a death or a failure it gives way to the child process that all other runs use.
    in_flight = output.staging / "in-process"
    is_suspect = in_flight.exists() or pc.any(pc.equal(pending["why"], FAILED_BEFORE)).as_py()
    here = job.options.workers == 1 and threading.current_thread() is threading.main_thread() and not is_suspect
    if here:
        in_flight.write(b"", durable=False)

    shards = []
    for number, (bucket, rows) in enumerate(packing.shards):
        used = {entry: job.configurations[entry] for entry in rows["configuration"].unique().to_pylist()}
        shards.append(
            Shard(
                str(number),
                buckets[bucket],
                references[bucket],
                rows,
                used,
                job.wordnet_hash,
                output,
                job.options.deadline,
                here,
            )
        )
    total = Receipt()
    run = partial(_run_shards, job, total, len(changes.results))
    # Dask also blames tasks that only stood by, so a topic has failed only once it has killed workers alone.
    while suspects := run(shards):
        shards = [half for shard in suspects if len(shard.results) > 1 for half in _halves(shard)]
        for shard in suspects:
            if len(shard.results) == 1 and run([shard]) and run([replace(shard, is_fatal=True)]):
                raise QfsumError("workers keep dying, even on tasks that summarize nothing")
    return total


def _run_shards(job: Job, total: Receipt, results: int, shards: list[Shard]) -> list[Shard]:
    """Returns the shards whose workers died."""
    again: list[Shard] = []

    def handle(number: int, receipt: Receipt | WorkersKilled) -> None:
        if isinstance(receipt, WorkersKilled):
            again.append(shards[number])
            return
        total.add(receipt)
        if total.is_hopeless or total.fresh_failures >= max(_MIN_FAILURES, results // 2 + 1):
            reason = total.reasons.most_common(1)[0][0]
            raise QfsumError(f"stopped, as most topics fail ({total.failed} of {total.done} so far); mostly: {reason}")

    calls = [partial(compute_shard, shard) for shard in shards]
    job.executor.each("summarize", calls, [len(shard.results) for shard in shards], handle)
    return again


def _halves(shard: Shard) -> list[Shard]:
    halves = np.array_split(np.arange(len(shard.results)), 2)
    return [
        replace(shard, name=f"{shard.name}.{side}", results=shard.results.take(rows))
        for side, rows in enumerate(halves)
    ]
