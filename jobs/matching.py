"""Decide which documents each topic is summarized from: its collection, or what a search finds."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from qfsum.jobs.job import Job
from qfsum.jobs.reading.topics import query_text
from qfsum.jobs.retrieval import Hits, retrieve
from qfsum.jobs.scan import UNDATED, Groups, Index, current_versions, group_by_key, make_groups
from qfsum.schemas.errors import InputError
from qfsum.schemas.limits import MAX_COLLECTION_BYTES
from qfsum.summarizer.arrays import Ints

# Once a query has news, documents this near to the threshold count too, unless the best is far above them.
_FLOOR_SHARE, _BEST_SHARE = 0.7, 0.4


@dataclass(frozen=True, slots=True)
class Matching:
    """
    Attributes:
        groups: sets of documents that are analysed together.
        collection: each topic's group.
        columns: each topic's `document_count`, `match_strength` (null unless it was searched for) and `is_searched`.
        unmatched: counts of what joined nothing.
    """

    groups: Groups
    collection: Ints
    columns: dict[str, pa.Array]
    unmatched: dict[str, int]


def match_documents(job: Job, index: Index) -> Matching:
    topics, window = job.inputs.topics, job.inputs.window
    keys = topics["collection_id"].combine_chunks().dictionary_encode()
    names = pa.array([""]) if job.options.search else keys.dictionary
    collection = np.zeros(len(topics), int) if job.options.search else keys.indices.to_numpy().astype(int)
    joined = group_by_key(index, names, job.options.force)
    if not len(joined.row) and not job.options.search and (len(index.rows) or not window):
        raise InputError(
            f"none of the {len(index.rows)} documents has the {index.reader.key or 'text'} of any topic, such as "
            f"{names[0].as_py()!r}; check the ids, or name the right column with --column"
        )
    dates = index.rows["date"][joined.row]
    inside = window.holds(dates) if window else np.ones(len(dates), bool)
    groups = current_versions(index, joined.row[inside], joined.group[inside], len(names))
    count = np.bincount(groups.group, minlength=len(names))[collection]
    unmatched = {"documents": joined.unmatched, "undated documents": int((dates[~inside] == UNDATED).sum())}

    searched = np.ones(len(topics), bool) if job.options.search else groups.size[collection] > MAX_COLLECTION_BYTES
    strength = np.zeros(len(topics))
    if searched.any():
        stays = ~np.isin(groups.group, collection[searched])
        rows, numbers = [groups.row[stays]], [groups.group[stays]]
        for number in np.unique(collection[searched]):
            own = np.flatnonzero(collection == number)
            queries = list(map(query_text, topics.take(own).to_pylist()))
            for topic, hits in zip(own, _search(job, index, groups.row[groups.group == number], queries), strict=True):
                rows.append(hits.rows)
                numbers.append(np.full(len(hits.rows), len(names) + topic))
                count[topic], strength[topic] = hits.count, hits.strengths.max(initial=0)
        collection = np.where(searched, len(names) + np.arange(len(topics)), collection)
        order = np.argsort(row := np.concatenate(rows), kind="stable")
        groups = make_groups(index, row[order], np.concatenate(numbers)[order], len(names) + len(topics))
    columns = {
        "document_count": pa.array(count),
        "match_strength": pa.array(strength.round(3), mask=~searched),
        "is_searched": pa.array(searched & job.options.search),
    }
    return Matching(groups, collection, columns, {"topics": int((count == 0).sum())} | unmatched)


def _search(job: Job, index: Index, rows: Ints, queries: list[str]) -> list[Hits]:
    """`strengths` keeps the best match's even where that is too weak for any document to be taken."""
    settings = job.configurations[0].settings.search
    # The user put a collection's documents there for its topics, so any match will do.
    threshold = settings.threshold if job.options.search else 0
    results = []
    for hits in retrieve(job, index, rows, queries, _FLOOR_SHARE * threshold, settings.documents):
        best = hits.strengths.max(initial=0)
        taken, count = hits.rows[hits.strengths >= _BEST_SHARE * best], hits.count
        if best < threshold:
            taken, count = taken[:0], 0
        elif not job.options.search and not len(taken):  # a generic summary, of a sample
            taken = rows[np.argsort(index.rows["whole"][rows])[: settings.documents]]
            count = len(taken)
        sizes = index.rows["size"][taken]
        huge = taken[sizes > MAX_COLLECTION_BYTES]  # one stays, so that its topic fails with that reason
        taken = huge[:1] if len(huge) else taken[np.cumsum(sizes) <= MAX_COLLECTION_BYTES]
        results.append(Hits(taken, hits.strengths, count))
    return results
