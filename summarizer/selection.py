"""Choose sentences by rank, lowering those like the ones already chosen (Wan et al. 2007)."""

from dataclasses import dataclass

import numpy as np

from qfsum.schemas.settings import Selection
from qfsum.summarizer.analysis import Collection
from qfsum.summarizer.arrays import Flags, Floats
from qfsum.summarizer.graph import Graph
from qfsum.summarizer.vectors import Vectors


@dataclass(frozen=True, slots=True)
class Choice:
    """The chosen sentences, best first. With `cut`, only that many words of the last one fit.

    Each of the `followers` must stand right after the sentence that precedes it in its document.
    """

    sentences: tuple[int, ...]
    cut: int | None = None
    followers: frozenset[int] = frozenset()


def find_candidates(vectors: Vectors, min_terms: int) -> Flags:
    """Sentences with enough content words; where none has, those with any."""
    long_enough = vectors.lengths >= max(min_terms, 1)
    return long_enough if long_enough.any() else vectors.lengths > 0


def select_with_penalty(
    collection: Collection, vectors: Vectors, graph: Graph, scores: Floats, words: int, settings: Selection
) -> Choice:
    """Take the best sentence i, lower each other j by ω · W_ji / Σ_k W_jk · score_i, and repeat."""
    remaining = np.where(find_candidates(vectors, settings.min_terms), scores, -np.inf)
    chosen: list[int] = []
    seen: set[bytes] = set()
    while words > 0:
        best = int(remaining.astype(np.float32).argmax())
        score, remaining[best] = remaining[best], -np.inf
        if score == -np.inf:
            break
        if (wording := collection.terms_of(best).tobytes()) in seen:
            remaining[_copies_of(best, collection)] = -np.inf
            continue
        seen.add(wording)
        chosen.append(best)
        length = len(collection.texts[best].split())
        if length > words:
            return Choice(tuple(chosen), cut=words)
        words -= length
        # A score below zero would reward the sentences like this one.
        if settings.penalty and score > 0:
            remaining -= settings.penalty * score * graph.column(best) / graph.degree
    return Choice(tuple(chosen))


def _copies_of(sentence: int, collection: Collection) -> np.ndarray:
    """All sentences with the same terms in the same order."""
    terms, offsets = collection.terms_of(sentence), collection.tokens.offsets
    alike = np.flatnonzero(np.diff(offsets) == len(terms))
    return alike[(collection.token_term[offsets[alike, None] + np.arange(len(terms))] == terms).all(axis=1)]
