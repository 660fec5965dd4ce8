"""Sentences and queries as TF-ISF vectors."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from qfsum.summarizer.analysis import Collection
from qfsum.summarizer.arrays import Floats, Ints, divide, dot
from qfsum.summarizer.query import Query

# In a tiny collection log(N / (1 + n)) is zero or negative, which would erase the term.
_MIN_ISF = 0.05


@dataclass(frozen=True, slots=True, eq=False)
class Vectors:
    """N sentences over V terms.

    Attributes:
        isf: (V,) log(N / (1 + sentences with the term)).
        weights: (N, V) X, a term's share of its sentence times its ISF.
        unit: (N, V) X with rows of length 1.
        row: the sentence of each stored entry of those two.
        lengths: (N,) content words in each sentence, repeats included.
    """

    isf: Floats
    weights: csr_array
    unit: csr_array
    row: Ints
    lengths: Ints

    def cosines(self, vector: Floats) -> Floats:
        """(N,) each sentence's cosine with a dense (V,) vector."""
        return divide(self.unit @ vector, dot(vector, vector) ** 0.5)


def vectorize(collection: Collection) -> Vectors:
    counts = collection.counts
    sentences, terms = counts.shape
    row = np.repeat(np.arange(sentences), np.diff(counts.indptr))
    isf = inverse_frequency(np.bincount(counts.indices, minlength=terms), sentences)
    lengths = np.bincount(row, counts.data, sentences)
    weights = counts.data / lengths[row] * isf[counts.indices]
    norms = np.sqrt(np.bincount(row, weights**2, sentences))

    def matrix(data: Floats) -> csr_array:
        return csr_array((data, counts.indices, counts.indptr), shape=counts.shape)

    return Vectors(isf, matrix(weights), matrix(weights / norms[row]), row, lengths)


def inverse_frequency(frequency: Ints | int, sentences: int) -> Floats:
    return np.maximum(np.log(sentences / (1.0 + frequency)), _MIN_ISF)


def query_vector(query: Query, collection: Collection, vectors: Vectors) -> Floats:
    """(V,) T0, the query's TF-ISF. Terms that the collection lacks have no place in it."""
    counts = np.bincount(collection.find(query.terms), minlength=len(vectors.isf))
    return counts / max(len(query.terms), 1) * vectors.isf
