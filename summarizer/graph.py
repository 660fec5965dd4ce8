"""The sentence graph W = α_A · cosine + α_overlap · overlap + α_peer · proximity, never stored.

Ranking needs only products W·x, and each part gives one in time linear in the text.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from msgspec.structs import asdict
from scipy.sparse import csc_array, csr_array

from qfsum.schemas.settings import Similarity
from qfsum.summarizer.analysis import Collection
from qfsum.summarizer.arrays import Floats, Ints, divide, offsets_of
from qfsum.summarizer.vectors import Vectors

# Sentences k apart in a document have proximity 0.1^k, which is negligible past k = 4.
PROXIMITY_DECAY = 0.1
PROXIMITY_REACH = 4
_BAND = PROXIMITY_DECAY ** np.abs(np.arange(-PROXIMITY_REACH, PROXIMITY_REACH + 1))

Product = Callable[[Floats], Floats]


@dataclass(frozen=True, eq=False)
class Parts:
    """The three similarities, each built when first used. No setting changes them, and each has 1 on its diagonal."""

    collection: Collection
    vectors: Vectors

    @cached_property
    def cosine(self) -> Product:
        return _cosine(self.vectors.unit)

    @cached_property
    def overlap(self) -> Product:
        return _overlap(self.collection.counts)

    @cached_property
    def proximity(self) -> Product:
        return _proximity(self.collection.document)


@dataclass(frozen=True, slots=True, eq=False)
class Graph:
    """`product(x)` is W·x among the N sentences, and `degree` is W·1."""

    product: Product
    degree: Floats
    weights: Similarity

    def column(self, sentence: int) -> Floats:
        unit = np.zeros(len(self.degree))
        unit[sentence] = 1
        return self.product(unit)


def build_graph(parts: Parts, weights: Similarity) -> Graph:
    size = len(parts.collection)
    weighted = [(weight, getattr(parts, name)) for name, weight in asdict(weights).items() if weight]

    def product(x: Floats) -> Floats:
        total = np.zeros(size)
        for weight, part in weighted:
            total += weight * part(x)
        return total

    return Graph(product, product(np.ones(size)), weights)


def _cosine(unit: csr_array) -> Product:
    transposed = unit.T
    no_terms = np.diff(unit.indptr) == 0
    return lambda x: unit @ (transposed @ x) + no_terms * x


def _overlap(counts: csr_array) -> Product:
    """Overlap is |i ∩ j| / min(l_i, l_j), with l counting distinct terms.

    List each term's sentences by rising l. To sentence i the term adds Σ x_j / l_j over the sentences
    before i in its list, and (Σ x_j) / l_i over the rest. Both are differences of running sums.
    """
    lengths = np.diff(counts.indptr)
    by_length = np.argsort(lengths, kind="stable")
    lists: csc_array = counts[by_length].tocsc()
    # A term of one sentence adds only to the diagonal.
    sizes = np.diff(lists.indptr)
    shared = sizes > 1
    sentence = by_length[lists.indices[np.repeat(shared, sizes)]]
    sizes = sizes[shared]
    bounds = offsets_of(sizes)
    first, last = np.repeat(bounds[:-1], sizes), np.repeat(bounds[1:], sizes)
    inverse = divide(lengths > 0, lengths)
    entry_inverse = inverse[sentence]
    diagonal = 1 - np.bincount(sentence, entry_inverse, len(lengths))
    scale = inverse + 1j

    def product(x: Floats) -> Floats:
        # One complex running sum carries both: x / l in its real part, x in its imaginary part.
        running = np.zeros(len(sentence) + 1, complex)
        np.cumsum((scale * x).take(sentence), out=running[1:])
        before = running.real[:-1] - running.real[first]
        rest = running.imag[last] - running.imag[:-1]
        return np.bincount(sentence, before + rest * entry_inverse, len(x)) + diagonal * x

    return product


def _proximity(document: Ints) -> Product:
    """Lay the documents on one line with gaps wider than the band, and convolve."""
    gaps = np.cumsum(np.diff(document, prepend=document[:1]) != 0)
    place = np.arange(len(document)) + PROXIMITY_REACH * (gaps + 1)

    def product(x: Floats) -> Floats:
        line = np.zeros(place[-1] + PROXIMITY_REACH + 1)
        line[place] = x
        return np.convolve(line, _BAND, "same")[place]

    return product
