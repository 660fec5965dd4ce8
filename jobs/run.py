"""The job from end to end: plan, compare with what is stored, summarize, score, publish."""

import uuid
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import ExitStack, nullcontext, suppress
from datetime import UTC, datetime
from time import perf_counter

from qfsum.jobs import delta
from qfsum.jobs.artifact import open_wordnet
from qfsum.jobs.changes import Changes, find_changes, refuse_losses
from qfsum.jobs.job import Job, start_executor
from qfsum.jobs.lock import locked
from qfsum.jobs.logs import logger
from qfsum.jobs.manifest import Manifest, read_manifest, write_manifest
from qfsum.jobs.options import Configuration, Options
from qfsum.jobs.output import STAGING, Output, count_parts
from qfsum.jobs.ownership import refuse_foreign_files, refuse_mixing
from qfsum.jobs.plan import Plan, make_plan
from qfsum.jobs.publishing import finish_parts, mean_scores, replace_parts
from qfsum.jobs.reading.inputs import Inputs, open_inputs
from qfsum.jobs.storage import Location, locate, storage_faults
from qfsum.jobs.summarizing import summarize_pending
from qfsum.jobs.versions import all_versions
from qfsum.jobs.window import remember_window, resolve_window
from qfsum.schemas.config import flatten
from qfsum.schemas.errors import InputError
from qfsum.schemas.tables import output_schemas

MAX_RESULTS = 20_000_000
_EXAMPLES_SHOWN = 5
_WINDOW = "window.json"


@storage_faults()
def run_job(
    options: Options, configurations: Sequence[Configuration], conclude: Callable[[Job, Manifest], None] | None = None
) -> Manifest:
    """`conclude` adds to the output once the tables are in place, and before the run counts as complete."""
    started = perf_counter()
    out = locate(options.out, options.filesystem)
    inputs = open_inputs(options, resolve_window(options, out / STAGING / _WINDOW))
    if conclude and not inputs.references.files:
        raise InputError("a sweep needs a references table to rank its configurations; point at it with --references")
    if (results := len(inputs.topics) * len(configurations)) > MAX_RESULTS:
        raise InputError(f"{results:,} summaries are asked for, and the limit of one job is {MAX_RESULTS:,}; split it")
    refuse_foreign_files(out, options.force)
    if options.delta:
        delta.check_target(locate(options.delta), out)
    settings = [entry.settings for entry in configurations]
    wordnet_hash = open_wordnet(options.wordnet, settings, options.filesystem).content_hash

    with ExitStack() as stack:
        confirm_lock = stack.enter_context(nullcontext(lambda: None) if options.dry_run else locked(out))
        output = _open_output(options, out, inputs, configurations)
        if not options.dry_run:
            output.scratch.parent.remove_folder()  # the spills of runs that were killed
        stack.callback(_remove_scratch, output)
        executor = stack.enter_context(start_executor(options, inputs, len(configurations), wordnet_hash, output))
        job = Job(options, configurations, inputs, wordnet_hash, output, executor)
        plan = make_plan(job)
        changes = find_changes(job, plan.results)
        manifest = _describe(job, plan, changes)
        refuse_losses(job, changes)
        if not options.dry_run:
            _carry_out(job, plan, changes, manifest, confirm_lock)
            if conclude:
                conclude(job, manifest)
            output.staging.remove_folder()
            manifest.complete, manifest.finished_at = True, datetime.now(UTC)
        manifest.seconds = {**executor.seconds, "total": perf_counter() - started}
        if manifest.complete:
            confirm_lock()
            write_manifest(out, manifest)
    return manifest


def _open_output(options: Options, out: Location, inputs: Inputs, configurations: Sequence[Configuration]) -> Output:
    schemas = output_schemas(inputs.documents.reader.kept, sweep=configurations[0].config_id is not None)
    if earlier := read_manifest(out):
        refuse_mixing(out, earlier, schemas["sentences"], bool(options.only))
    reuse = None
    if options.reuse is not None:
        # Yesterday's folder is missing on the first day, and after a day that failed.
        if other := read_manifest(folder := locate(options.reuse, options.filesystem)):
            refuse_mixing(folder, other, schemas["sentences"], is_limited=False)
            reuse = folder, other.parts
        else:
            logger.warning("%s holds no earlier run, so there is nothing to reuse", folder)
    parts = (
        earlier.parts
        if earlier
        else max(count_parts(len(inputs.topics) * len(configurations)), reuse[1] if reuse else 0)
    )
    now = datetime.now(UTC)
    return Output(out, f"{now:%Y%m%dT%H%M%SZ}-{uuid.uuid4().hex[:8]}", now, parts, schemas, reuse)


def _remove_scratch(output: Output) -> None:
    with suppress(Exception):  # storage may be what failed; the next run tries again
        output.scratch.remove_folder()


def _describe(job: Job, plan: Plan, changes: Changes) -> Manifest:
    causes = changes.topics_by_cause()
    for cause, topics in causes.items():
        examples = ", ".join(list(dict.fromkeys(topics[:1000]))[:_EXAMPLES_SHOWN]) + ", ..." * (
            len(topics) > _EXAMPLES_SHOWN
        )
        logger.info("%d %s: %s", len(topics), cause, examples)
    pending = len(changes.pending)
    return Manifest(
        run_id=job.output.run_id,
        started_at=job.output.started_at,
        computed=pending,
        reused=len(changes.results) - pending,
        changes={cause: len(topics) for cause, topics in causes.items()},
        unmatched=plan.unmatched,
        window=job.inputs.window,
        out=str(job.output.root),
        settings=flatten(job.configurations[0].settings),
        versions=all_versions(),
        wordnet_hash=job.wordnet_hash,
        parts=job.output.parts,
    )


def _carry_out(job: Job, plan: Plan, changes: Changes, manifest: Manifest, confirm_lock: Callable[[], None]) -> None:
    out = job.output.root
    if read_manifest(out) is None:
        write_manifest(out, manifest)  # claims the folder, and fixes its number of parts
    if job.inputs.window:
        remember_window(job.options, job.inputs.window, job.output.staging / _WINDOW)
    receipt = summarize_pending(job, plan, changes)
    refuse_losses(job, changes, receipt.empty)
    finished = finish_parts(job, plan, changes)
    manifest.computed, manifest.failed = receipt.done - receipt.failed, receipt.failed
    manifest.step_seconds, manifest.rouge = dict(receipt.seconds), mean_scores(finished)
    manifest.statuses = dict(sum((part.statuses for part in finished), Counter()))

    confirm_lock()
    write_manifest(out, manifest)  # incomplete, from before the first replacement until after the last
    replace_parts(job, finished, confirm_lock)
    if job.options.delta:
        delta.publish(job.output, locate(job.options.delta))
