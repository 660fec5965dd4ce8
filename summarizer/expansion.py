"""Expand the query: T1 = sim_word(T0) + θ_m · mean(X) + θ_v · var(X) + θ_r · TextRank."""

from collections import Counter
from dataclasses import dataclass
from itertools import chain

import numpy as np

from qfsum.schemas.records import ExpansionTerm
from qfsum.schemas.settings import Expansion
from qfsum.summarizer.analysis import Collection
from qfsum.summarizer.arrays import Floats, Ints, best_first, divide
from qfsum.summarizer.query import Query
from qfsum.summarizer.vectors import Vectors
from qfsum.summarizer.wordnet.lookup import WordNet

SOURCES = ("query", "wordnet", "mean", "variance", "textrank")


@dataclass(frozen=True, slots=True, eq=False)
class Expanded:
    """`parts` is (5, V), a row for each of `SOURCES`; `vector` is their sum, T1."""

    parts: Floats
    vector: Floats

    @property
    def similar(self) -> Floats:
        return self.parts[SOURCES.index("wordnet")]


@dataclass(frozen=True, slots=True, eq=False)
class Lemmas:
    """Pairs of a content term and a WordNet word that one of its spellings is a form of."""

    term: Ints
    word: Ints


def find_lemmas(collection: Collection, wordnet: WordNet, limit: int) -> Lemmas:
    """Of the `limit` commonest spellings, or of all. A rare word has little pull on the ranking."""
    spellings = collection.tokens.spellings
    uses = (
        np.bincount(collection.tokens.ids, minlength=len(spellings)) * collection.is_content[collection.spelling_term]
    )
    chosen = best_first(uses)[: min(np.count_nonzero(uses), limit or len(uses))]
    found = [wordnet.lemmas(spellings[index].lower()) for index in chosen.tolist()]
    term = np.repeat(collection.spelling_term[chosen], np.fromiter(map(len, found), int, len(found)))
    return Lemmas(term, np.fromiter(chain.from_iterable(found), int, len(term)))


def wordnet_weights(
    query: Query,
    collection: Collection,
    vectors: Vectors,
    lemmas: Lemmas,
    wordnet: WordNet,
    scale: float,
    max_distance: int,
    max_neighbours: int,
) -> Floats:
    """(V,) t_i = max_j t_j · a / (a + d_ij) over the query's words j within distance L."""
    counts = Counter(query.terms)
    by_word = np.zeros(wordnet.size, np.float32)
    for word, term in dict.fromkeys(zip(query.words, query.terms, strict=True)):
        # A word that the collection lacks can still reach its synonyms; it gets the average ISF.
        isf = vectors.isf[collection.term_ids[term]] if term in collection.term_ids else vectors.isf.mean()
        weight = counts[term] / len(query.terms) * isf
        for lemma in wordnet.lemmas(word):
            neighbours, distances = wordnet.neighbours(lemma)
            near = distances <= max_distance
            if near.sum() <= max_neighbours:
                neighbours = neighbours[near]
                similar = weight * scale / (scale + distances[near])
                by_word[neighbours] = np.maximum(by_word[neighbours], similar)
    by_term = np.zeros(len(vectors.isf), np.float32)
    np.maximum.at(by_term, lemmas.term, by_word[lemmas.word])
    return by_term.astype(float)


def term_moments(vectors: Vectors) -> Floats:
    """(2, V) the mean and the sample variance of X's columns."""
    weights = vectors.weights
    sentences, terms = weights.shape
    mean = np.bincount(weights.indices, weights.data, terms) / sentences
    squares = np.bincount(weights.indices, weights.data**2, terms)
    return np.stack([mean, np.maximum(squares - sentences * mean**2, 0) / max(sentences - 1, 1)])


def textrank_terms(vectors: Vectors, ranks: Floats, count: int) -> Floats:
    """(V,) 1 for the `count` terms with the most of y = X̃ᵀp, X̃ being X with rows that sum to 1."""
    weights = vectors.weights
    mass = weights.T @ divide(ranks, np.bincount(vectors.row, weights.data, len(ranks)))
    top = best_first(mass)[:count]
    chosen = np.zeros(len(mass))
    chosen[top] = mass[top] > 0
    return chosen


def expand(original: Floats, similar: Floats, moments: Floats, central: Floats, settings: Expansion) -> Expanded:
    """Weigh the four expansions. A query word keeps its own weight against WordNet's."""
    mean, variance = moments
    parts = np.stack(
        [
            original,
            settings.wordnet * similar * (original == 0),
            settings.mean * mean,
            settings.variance * variance,
            settings.textrank * central,
        ]
    )
    return Expanded(parts, parts.sum(axis=0))


def top_terms(expanded: Expanded, collection: Collection, count: int) -> tuple[ExpansionTerm, ...]:
    """The heaviest terms, each in the spelling that the collection uses first."""
    top = best_first(expanded.vector)[:count]
    top = top[expanded.vector[top] > 0]
    # Terms are numbered by first use, so the running maximum rises at each term's first spelling.
    first_spelling = np.searchsorted(np.maximum.accumulate(collection.spelling_term), top)
    parts = expanded.parts[:, top]
    sources = np.where(parts[0] > 0, 0, parts.argmax(axis=0))
    return tuple(
        ExpansionTerm(collection.tokens.spellings[spelling].lower(), round(weight, 6), SOURCES[source])
        for spelling, weight, source in zip(first_spelling, expanded.vector[top].tolist(), sources, strict=True)
    )
