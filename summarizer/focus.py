"""Narrow a collection to what a query is about."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csc_array, csr_array

from qfsum.schemas.settings import Focus
from qfsum.summarizer.analysis import Collection
from qfsum.summarizer.arrays import Flags, Floats, Ints, best_first, divide, dot, ranges, relative, run_starts, sum_by
from qfsum.summarizer.copies import find_originals
from qfsum.summarizer.model.lexicon import WordFacts
from qfsum.summarizer.query import MAX_PARTS, Query
from qfsum.summarizer.relevance import bm25_idf, bm25_saturation

PASSAGE_SENTENCES = 60
# Only the passages that match best are compared with each other, which bounds the cost of a query.
_SHORTLIST = 200
_SEED_POWER = 3
_MATCH_SHARE = 0.4
_STRICTNESS = 1.2
_UNRELATED_COSINE = 0.08
# The best passage for one part of a query stays, whatever its subject, if it matches the whole this well.
_PART_MATCH = 0.5
# So little text does not show which passages belong together, and any that matches fairly stays.
_FEW_WORDS, _FAIR_MATCH = 1000, 0.25


@dataclass(frozen=True, slots=True, eq=False)
class Passages:
    """P passages, each a document or a stretch of a long one. Built once for all queries on a collection.

    Attributes:
        bounds: (P + 1,) passage p is the sentences `bounds[p]` up to `bounds[p + 1]`.
        postings: (P, V) BM25 saturation of each term in each passage.
        subjects: (P, V) unit rows that weigh a term by its rarity in general use. Its rarity in the collection
            would erase the very words that a collection on one subject shares.
        originals: (N,) the sentence that each copies.
        fresh: (P,) sentences that copy none.
    """

    bounds: Ints
    postings: csc_array
    subjects: csr_array
    rarity: Floats
    originals: Ints
    fresh: Ints


def index_passages(collection: Collection, facts: WordFacts) -> Passages:
    firsts = np.flatnonzero(run_starts(collection.document))
    sizes = np.diff(firsts, append=len(collection))
    pieces = -(-sizes // PASSAGE_SENTENCES)
    piece = ranges(np.zeros(len(sizes), int), pieces)
    bounds = np.append(
        np.repeat(firsts, pieces) + piece * np.repeat(sizes, pieces) // np.repeat(pieces, pieces), len(collection)
    )

    counts = collection.count_terms(bounds)
    passage, lengths = counts.indices, np.bincount(counts.indices, counts.data, len(bounds) - 1)
    saturation = bm25_saturation(counts.data, lengths.take(passage), lengths.mean())
    frequency = np.diff(counts.indptr)
    # A word of one passage says nothing about which passages belong together.
    weights = (1 + np.log(counts.data)) * np.repeat(
        facts.rarity**2 * bm25_idf(frequency, len(lengths)) ** 0.25 * (frequency > 1), frequency
    )
    weights = divide(weights, np.sqrt(np.bincount(passage, weights**2, len(lengths))).take(passage))
    originals = find_originals(collection)
    return Passages(
        bounds=bounds,
        postings=csc_array((saturation, passage, counts.indptr), shape=counts.shape),
        subjects=csc_array((weights, passage, counts.indptr), shape=counts.shape).tocsr(),
        rarity=facts.rarity,
        originals=originals,
        fresh=np.add.reduceat(originals == np.arange(len(originals)), bounds[:-1]),
    )


@dataclass(frozen=True, slots=True, eq=False)
class Focused:
    """`match` and `likeness` (N,) say how well each sentence's passage matches the query, and the best matches."""

    collection: Collection
    match: Floats
    likeness: Floats


def unfocused(collection: Collection) -> Focused:
    return Focused(collection, np.ones(len(collection)), np.ones(len(collection)))


def focus_on(collection: Collection, passages: Passages, query: Query, words: int, settings: Focus) -> Focused:
    """The sentences of the passages on the query's subject, best first up to a limit, without copies."""
    terms = collection.find(query.terms)
    sizes = np.diff(passages.bounds)
    limit = max(settings.sentences, words // 4)
    match = relative(_match(passages, terms))
    likeness = np.ones(len(sizes))
    if match.any():
        novelty = passages.fresh / sizes + 0.01
        shortlist = _top(match * (1 + novelty) + 1e-6 * novelty, max(_SHORTLIST, limit // 4))
        likeness[shortlist] = _likeness(passages.subjects, shortlist, match[shortlist], novelty[shortlist])
        worth = (1 - _MATCH_SHARE) * likeness[shortlist] + _MATCH_SHARE * match[shortlist]
        # The more of the collection is plainly on other subjects, the likelier a doubtful passage is too.
        elsewhere = 1 - np.count_nonzero(worth >= settings.threshold) / len(sizes)
        kept = worth >= min(settings.threshold * (1 + _STRICTNESS * elsewhere), worth.max())
        answers = [_match(passages, collection.find(part))[shortlist] for part in query.parts[:MAX_PARTS]]
        best = np.array([answer.argmax() for answer in answers if answer.any()], int)
        best = best[match[shortlist[best]] >= _PART_MATCH]
        kept[best], worth[best] = True, worth.max() + 1
        if len(collection.token_term) <= _FEW_WORDS:
            kept |= match[shortlist] >= _FAIR_MATCH
        # A long document stands or falls as a whole: its best passage may not be the one with the answer.
        document = collection.document[passages.bounds[shortlist]]
        kept = np.bincount(document, kept)[document] > 0
        ranked = shortlist[kept][best_first(worth[kept])]
    else:  # nothing to narrow to: steps of the golden ratio give an even sample of the whole
        ranked = np.argsort(np.arange(len(sizes)) * 0.6180339887 % 1)
        ranked = ranked[np.diff(passages.subjects.indptr)[ranked] > 0]
    # Copies count a little toward the limit, or the work would have no bound.
    within = np.cumsum(passages.fresh[ranked] + sizes[ranked] / 10) <= 1.1 * limit
    chosen = np.sort(ranked[: max(within.sum(), 1)])
    sentences = ranges(passages.bounds[chosen], sizes[chosen])
    needed = ~_needless_copies(collection, passages.originals, sentences, terms)
    passage = np.repeat(chosen, sizes[chosen])[needed]
    return Focused(collection.take(sentences[needed]), match[passage], likeness[passage])


def _match(passages: Passages, terms: Ints) -> Floats:
    """(P,) BM25, with each term weighed by its rarity both in the collection and in general use."""
    postings = passages.postings
    starts = postings.indptr[terms]
    frequency = postings.indptr[terms + 1] - starts
    weights = passages.rarity[terms] * (1 + bm25_idf(frequency, postings.shape[0]))
    entries = ranges(starts, frequency)
    return sum_by(postings.indices[entries], postings.data[entries] * np.repeat(weights, frequency), postings.shape[0])


def _top(scores: Floats, count: int) -> Ints:
    """The indices of the `count` greatest scores, rising."""
    if count >= len(scores):
        return np.arange(len(scores))
    near = np.flatnonzero(scores >= np.partition(scores, -count)[-count])
    return np.sort(near[best_first(scores[near])[:count]])


def _likeness(subjects: csr_array, shortlist: Ints, match: Floats, novelty: Floats) -> Floats:
    """Each passage's mean cosine with the best matches other than itself, where 1 is usual among those."""
    sizes = np.diff(subjects.indptr)[shortlist]
    entries = ranges(subjects.indptr[shortlist], sizes)
    row, term, weight = np.repeat(np.arange(len(sizes)), sizes), subjects.indices[entries], subjects.data[entries]
    likeness = match
    for _ in range(2):  # the second round drops matches that the others don't resemble
        seeds = ((likeness + match) * match) ** _SEED_POWER * novelty
        seeds /= seeds.sum()
        own = weight * seeds[row]
        cosines = sum_by(row, weight * (np.bincount(term, own)[term] - own), len(sizes))
        cosines /= np.maximum(1 - seeds, 1e-9)
        likeness = np.minimum(cosines / max(dot(seeds, cosines), _UNRELATED_COSINE), 1.3)
    return likeness


def _needless_copies(collection: Collection, originals: Ints, sentences: Ints, query_terms: Ints) -> Flags:
    """Copies whose original is here too. One that adds a query word, as a form filled in anew does, stays."""
    originals = originals[sentences]
    place = np.searchsorted(sentences, originals)
    needless = (originals != sentences) & (sentences[place] == originals)
    if len(copies := np.flatnonzero(needless)):
        both = np.concatenate([sentences[copies], originals[copies]])
        lengths = collection.lengths[both]
        terms = collection.token_term[ranges(collection.tokens.offsets[both], lengths)]
        hits = np.bincount(np.repeat(np.arange(len(both)), lengths), np.isin(terms, query_terms), len(both))
        needless[copies] = hits[: len(copies)] <= hits[len(copies) :]
    return needless
