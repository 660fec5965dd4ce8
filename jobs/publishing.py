"""The last stages: score and write each part on the workers, then move the parts into the tables."""

from collections import Counter
from collections.abc import Callable
from functools import partial

import numpy as np
import pyarrow.compute as pc

from qfsum.jobs.changes import Changes
from qfsum.jobs.job import Job
from qfsum.jobs.output import part_file, part_of
from qfsum.jobs.parts import Finished, finish_part, list_parts
from qfsum.jobs.plan import Plan
from qfsum.jobs.spill import NO_BUCKET, spill

_WANTED = ["topic_id", "topic", "configuration", "words", "fingerprint", "scoring_hash", "to_score"]


def finish_parts(job: Job, plan: Plan, changes: Changes) -> list[Finished]:
    output, results = job.output, changes.results
    to_score = results.filter(results["to_score"])
    part_of_topic = np.full(len(plan.referenced.size), NO_BUCKET)
    part_of_topic[to_score["topic"].to_numpy()] = to_score["part"].to_numpy()
    folder = output.scratch / "references"
    references = spill(plan.references, plan.referenced, part_of_topic, output.parts, folder, job.executor)
    carried_part = part_of(changes.carried["topic_id"], output.parts)
    calls = []
    for part, bucket in zip(list_parts(output), references, strict=True):
        wanted = results.select(_WANTED).filter(pc.equal(results["part"], part.number))
        carried = changes.carried["fingerprint"].filter(carried_part == part.number).combine_chunks()
        calls.append(partial(finish_part, part, wanted, carried, bucket, job.configurations))
    return job.executor.map("score and write", calls)


def replace_parts(job: Job, finished: list[Finished], confirm_lock: Callable[[], None]) -> None:
    for number, part in enumerate(finished):
        for table in part.changed:
            confirm_lock()
            part_file(job.output.scratch, table, number).replace(part_file(job.output.root, table, number))


def mean_scores(finished: list[Finished]) -> dict[str, float]:
    counts = sum((part.f1_counts for part in finished), Counter())
    return {metric: sum(part.f1_sums[metric] for part in finished) / counts[metric] for metric in sorted(counts)}
