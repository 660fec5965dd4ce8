"""Find each query's documents in a table that no process holds whole.

One pass counts the queries' terms in each document and leaves the counts in scratch. With the table-wide statistics
from that, a second pass scores the counts. Ties go by content, so the split into files changes nothing.
"""

import io
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy.sparse import csc_array, vstack

from qfsum.jobs.hashing import Hashes
from qfsum.jobs.job import Job
from qfsum.jobs.reading.pieces import Piece
from qfsum.jobs.reading.tables import Reader
from qfsum.jobs.scan import Index
from qfsum.jobs.storage import Location
from qfsum.schemas.errors import QfsumError
from qfsum.summarizer.arrays import Floats, Ints
from qfsum.summarizer.model.weights import shipped_weights
from qfsum.summarizer.query import parse_query
from qfsum.summarizer.search import Postings, Probe, count_terms, make_probe, search_terms, strengths

# Tokenizing takes some tens of bytes for each byte of text.
_CHUNK_BYTES = 2 << 20


@dataclass(frozen=True, slots=True)
class Hits:
    """A query's best rows, best first, their strengths, and how many rows in all are above the floor."""

    rows: Ints
    strengths: Floats
    count: int


def retrieve(job: Job, index: Index, rows: Ints, queries: Sequence[str], floor: float, most: int) -> list[Hits]:
    """Search the rising `rows` of the table; each query keeps at `most` so many."""
    parsed = list(map(parse_query, queries))
    terms = sorted({term for query in parsed for term in search_terms(query)})
    bounds = np.searchsorted(rows, index.starts)
    tasks = {task: rows[bounds[task] : bounds[task + 1]] for task in np.flatnonzero(np.diff(bounds)).tolist()}
    folder = job.output.scratch / "postings"
    calls = [
        partial(_count_task, index.reader, index.tasks[task], own - index.starts[task], terms, folder / str(task))
        for task, own in tasks.items()
    ]
    counted = job.executor.map("index documents", calls)
    frequency = sum((frequency for frequency, _ in counted), np.zeros(len(terms), int))
    mean_length = sum(words for _, words in counted) / max(len(rows), 1)

    columns = {term: column for column, term in enumerate(terms)}
    probes = [make_probe(query, columns, frequency, len(rows), shipped_weights().lexicon) for query in parsed]
    whole = index.rows["whole"]
    searches = [
        partial(_search_task, folder / str(task), own, whole[own], probes, mean_length, floor, most)
        for task, own in tasks.items()
    ]
    found = job.executor.map("search", searches)
    results = []
    for number in range(len(queries)):
        own = [Hits(np.zeros(0, int), np.zeros(0), 0), *(hits[number] for hits in found)]
        row, strength = np.concatenate([hits.rows for hits in own]), np.concatenate([hits.strengths for hits in own])
        best = _best(strength, whole[row], most)
        results.append(Hits(row[best], strength[best], sum(hits.count for hits in own)))
    return results


def _best(strength: Floats, tie_breaker: Hashes, most: int) -> Ints:
    return np.lexsort((tie_breaker, -strength))[:most]


def _count_task(
    reader: Reader, pieces: Sequence[Piece], rows: Ints, terms: Sequence[str], file: Location
) -> tuple[Ints, int]:
    """Returns each term's document frequency, and the content words in all."""
    counted = []
    seen = 0
    for batch in reader.read_all(pieces):
        first, last = np.searchsorted(rows, [seen, seen + len(batch)])
        picked = batch.select(["title", "text"]).take(rows[first:last] - seen)
        seen += len(batch)
        for chunk in picked.to_batches(max(len(picked) * _CHUNK_BYTES // (picked.nbytes + 1), 1)):
            counted.append(count_terms(chunk["title"].to_pylist(), chunk["text"].to_pylist(), terms))
    if seen <= rows[-1]:
        raise QfsumError(f"the documents changed during the run, at or after {pieces[0].file.location}")
    counts = vstack([postings.counts.astype(np.int32) for postings in counted], format="csc")
    lengths = np.concatenate([postings.lengths for postings in counted])
    np.savez(buffer := io.BytesIO(), counts.data, counts.indices.astype(np.int32), counts.indptr, lengths)
    file.write(buffer.getvalue(), durable=False)
    return np.diff(counts.indptr), int(lengths.sum())


def _search_task(
    file: Location, rows: Ints, whole: Hashes, probes: Sequence[Probe], mean_length: float, floor: float, most: int
) -> list[Hits]:
    data, indices, indptr, lengths = np.load(io.BytesIO(file.read())).values()
    postings = Postings(csc_array((data, indices, indptr), shape=(len(lengths), len(indptr) - 1)), lengths)
    found = []
    for probe in probes:
        strength = strengths(postings, probe, mean_length)
        above = np.flatnonzero(strength > floor)
        best = above[_best(strength[above], whole[above], most)]
        found.append(Hits(rows[best], strength[best], len(above)))
    return found
