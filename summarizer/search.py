"""How strongly whole documents are about a query, on a scale that doesn't depend on the other documents' luck."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csc_array

from qfsum.summarizer.analysis import analyse
from qfsum.summarizer.arrays import Floats, Ints, offsets_of, ranges, sum_by
from qfsum.summarizer.model.lexicon import Lexicon, facts_of
from qfsum.summarizer.query import INSTRUCTIONS, Query
from qfsum.summarizer.relevance import bm25_idf, bm25_saturation

# A document's opening says what it is about, so it counts twice.
_LEAD_CHARACTERS = 250
_INDEXED_CHARACTERS = 1_000_000
# A mention is not yet a subject, so uses saturate more slowly than in ranking.
_SATURATION = 2.4
# In a table of short texts, each is still short.
_MIN_MEAN_LENGTH = 250
# The first line or question of a query names its subject, and weighs this many times as much.
_SUBJECT_WEIGHT = 3
# No document has every word of a long query. Dividing by this norm of the weights, not their sum, allows for that.
_NORM = 1.4


@dataclass(frozen=True, slots=True, eq=False)
class Postings:
    """`counts` (documents, terms) for the terms that were asked for, and each document's content words."""

    counts: csc_array
    lengths: Floats


@dataclass(frozen=True, slots=True, eq=False)
class Probe:
    """A query's terms, their weights in the score, and their shares of the query's subject."""

    terms: Ints
    weights: Floats
    subject: Floats


def search_terms(query: Query) -> Counter[str]:
    return Counter(term for term in query.terms if term not in INSTRUCTIONS) or Counter(query.terms)


def count_terms(titles: Sequence[str | None], texts: Sequence[str | None], terms: Sequence[str]) -> Postings:
    indexed = [
        f"{title or ''}\n{(text or '')[:_LEAD_CHARACTERS].rpartition(' ')[0]}\n{(text or '')[:_INDEXED_CHARACTERS]}"
        for title, text in zip(titles, texts, strict=True)
    ]
    collection = analyse((), loose=indexed)
    counts = collection.count_terms(np.arange(len(indexed) + 1))
    # A term that these documents lack gets the empty column past the last.
    columns = np.array([collection.term_ids.get(term, counts.shape[1]) for term in terms], int)
    sizes = np.diff(counts.indptr, append=counts.nnz)[columns]
    entries = ranges(counts.indptr[columns], sizes)
    asked = (counts.data[entries], counts.indices[entries], offsets_of(sizes))
    return Postings(
        csc_array(asked, shape=(len(indexed), len(terms))), sum_by(counts.indices, counts.data, len(indexed))
    )


def make_probe(query: Query, columns: Mapping[str, int], frequency: Ints, documents: int, lexicon: Lexicon) -> Probe:
    """`frequency` counts, for each column, the table's `documents` that have its term."""
    counts = search_terms(query)
    terms = np.array([columns[term] for term in counts], int)
    subject = next((part for part in query.parts if not counts.keys().isdisjoint(part)), ())
    in_subject = np.array([term in subject for term in counts], bool)
    # The constant keeps a word's weight in a table that is all on its subject.
    weights = (2 + bm25_idf(frequency[terms], documents)) * facts_of(counts, lexicon).rarity ** 0.5
    weights *= np.array(list(counts.values())) ** 0.7 * np.where(in_subject, _SUBJECT_WEIGHT, 1)
    shares = weights * in_subject / (weights[in_subject].sum() or 1)
    # A query of one or two words has fewer chances to score.
    scale = (weights**_NORM).sum() ** (1 / _NORM) * min(0.75 + 0.05 * len(terms), 1)
    return Probe(terms, weights / (scale or 1), shares)


def strengths(postings: Postings, probe: Probe, mean_length: float) -> Floats:
    """(documents,) normalized BM25, lowered for a document that lacks part of the query's subject."""
    counts, size = postings.counts, len(postings.lengths)
    sizes = counts.indptr[probe.terms + 1] - counts.indptr[probe.terms]
    entries = ranges(counts.indptr[probe.terms], sizes)
    document = counts.indices[entries]
    mean = max(mean_length, _MIN_MEAN_LENGTH)
    saturation = bm25_saturation(counts.data[entries], postings.lengths[document], mean, _SATURATION)
    score = sum_by(document, saturation * np.repeat(probe.weights, sizes), size)
    return score * np.sqrt(sum_by(document, np.repeat(probe.subject, sizes), size))
