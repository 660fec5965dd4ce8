"""Compare the results that are wanted with those that are stored: what to compute, why, and what would be lost."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from qfsum.jobs.job import Job
from qfsum.jobs.parts import list_parts, rows_with, rows_without, survey_part
from qfsum.schemas.errors import InputError

FAILED_BEFORE = "failed last time"
_MAX_LOSS = 0.2


@dataclass(frozen=True, slots=True)
class Changes:
    """
    Attributes:
        results: the rows of `plan.list_results` in this run, with `why` each must be computed (null if it is stored)
            and `to_score`.
        earlier: the last run's rows of `summaries`, in brief.
        carried: those of them that a run on only some topics leaves alone.
        gone: topics that the last run had and the input no longer has.
        empty: topics that are known to be empty before anything is computed.
    """

    results: pa.Table
    earlier: pa.Table
    carried: pa.Table
    gone: list[str]
    empty: list[str]

    @property
    def pending(self) -> pa.Table:
        return self.results.filter(self.results["why"].is_valid())

    def topics_by_cause(self) -> dict[str, list[str]]:
        pending, results = self.pending, self.results
        causes = {why: rows_with(pending, "why", pa.array([why])) for why in pending["why"].unique().to_pylist()}
        causes["references or scoring changed"] = results.filter(pc.and_(results["to_score"], results["why"].is_null()))
        topics = {why: rows["topic_id"].to_pylist() for why, rows in causes.items()} | {"gone": self.gone}
        return {why: names for why, names in topics.items() if names}


def find_changes(job: Job, results: pa.Table) -> Changes:
    surveys = job.executor.map("survey", [partial(survey_part, part) for part in list_parts(job.output)])
    stored = pa.concat_tables(survey.stored for survey in surveys)
    earlier = pa.concat_tables(survey.earlier for survey in surveys)
    carried, gone = earlier.slice(0, 0), rows_without(earlier, "topic_id", results["topic_id"])
    if job.options.only:
        only = pa.array(job.options.only, pa.string())
        results, carried, gone = rows_with(results, "topic_id", only), rows_without(earlier, "topic_id", only), carried

    good = stored.filter(pc.not_equal(stored["status"], "failed"))
    to_compute = pc.invert(pc.is_in(results["fingerprint"], good["fingerprint"]))
    scored = pc.is_in(results["scoring_hash"], pa.concat_arrays([survey.scored for survey in surveys]))
    results = results.append_column("why", pc.if_else(to_compute, _causes(results, earlier), None))
    results = results.append_column(
        "to_score", pc.and_(results["scoring_hash"].is_valid(), pc.or_(to_compute, pc.invert(scored)))
    )

    stored_empty = stored.filter(pc.equal(stored["status"], "empty"))["fingerprint"]
    empty = results.filter(pc.or_(pc.equal(results["size"], 0), pc.is_in(results["fingerprint"], stored_empty)))
    return Changes(results, earlier, carried, gone["topic_id"].unique().to_pylist(), empty["topic_id"].to_pylist())


def _causes(results: pa.Table, earlier: pa.Table) -> pa.Array:
    before = earlier.take(pc.index_in(results["topic_id"], earlier["topic_id"]))

    def differs(*columns: str) -> np.ndarray:
        unequal = (
            pc.not_equal(*(rows[name].cast("string").fill_null("") for rows in (results, before))) for name in columns
        )
        return np.any([np.asarray(column) for column in unequal], axis=0)

    failed = earlier.filter(pc.equal(earlier["status"], "failed"))["fingerprint"]
    causes = {
        FAILED_BEFORE: np.asarray(pc.is_in(results["fingerprint"], failed)),
        "new": np.asarray(before["topic_id"].is_null()),
        "query changed": differs("query", "title"),
        "documents changed": differs("documents_hash", "document_count", "match_strength"),
        "settings changed": differs("settings_hash", "words"),
        "method or weights changed, or an interrupted run": np.ones(len(results), bool),
    }
    return pa.array(list(causes)).take(np.argmax(list(causes.values()), axis=0))


def refuse_losses(job: Job, changes: Changes, found_empty: Sequence[str] = ()) -> None:
    """A half-landed or wrong input must not wipe good results. In a date window, a quiet day empties topics too."""
    if job.options.force or (job.inputs.window and job.options.has_no_topics):
        return
    earlier = changes.earlier
    had_summary = earlier.filter(pc.greater(earlier["word_count"], 0))
    emptied = rows_with(
        had_summary, "topic_id", pa.array([] if job.inputs.window else [*changes.empty, *found_empty], pa.string())
    )
    lost = [*changes.gone, *emptied["topic_id"].unique().to_pylist()]
    if len(lost) > _MAX_LOSS * (total := len(earlier["topic_id"].unique())):
        raise InputError(
            f"this run would drop {len(changes.gone)} and empty {len(lost) - len(changes.gone)} of the {total} earlier "
            f"topics, such as {lost[0]!r}; check that the input has landed whole, or go on with --force"
        )
