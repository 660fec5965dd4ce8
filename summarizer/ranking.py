"""Score sentences: manifold ranking, and the first paper's baselines."""

import numpy as np
import xxhash

from qfsum.summarizer.analysis import Collection
from qfsum.summarizer.arrays import Floats, divide, dot
from qfsum.summarizer.graph import Graph, Product
from qfsum.summarizer.query import Query
from qfsum.summarizer.vectors import Vectors

_MAX_ROUNDS = 200


def manifold_rank(
    graph: Graph, vectors: Vectors, expanded: Floats, overlap: Floats, alpha: float, tolerance: float
) -> Floats:
    """(N,) f, from (I − αS) f = (1 − α) y with S = D^-½ W D^-½, the query as node 0 and y = e_0.

    The query's cosine uses its `expanded` vector, and its `overlap` its own words.
    """
    weights = graph.weights
    links = weights.cosine * vectors.cosines(expanded) + weights.overlap * overlap
    if not links.any():
        links = np.full(len(links), 1 / len(links))
    loop = weights.cosine + weights.overlap + weights.proximity

    def product(x: Floats) -> Floats:
        return np.concatenate(([loop * x[0] + dot(links, x[1:])], graph.product(x[1:]) + links * x[0]))

    degree = np.concatenate(([loop + links.sum()], graph.degree + links))
    source = np.zeros(len(degree))
    source[0] = 1
    # At α = 0 nothing spreads; the limit ranks by the direct link.
    if alpha == 0:
        return links / np.sqrt(degree[0] * degree[1:])
    return _spread(product, degree, source, alpha, tolerance)[1:]


def query_overlap(query: Query, collection: Collection) -> Floats:
    """(N,) shared terms over the smaller number of distinct terms."""
    terms = set(query.terms)
    counts = collection.counts
    wanted = np.zeros(counts.shape[1])
    wanted[collection.find(terms)] = 1
    shared = np.diff(np.concatenate(([0], np.cumsum(wanted[counts.indices])))[counts.indptr])
    return divide(shared, np.minimum(np.diff(counts.indptr), len(terms)))


def textrank(graph: Graph, vectors: Vectors, query: Floats, damping: float, tolerance: float) -> Floats:
    """(N,) p = d·Mᵀp + (1 − d)·b, with M = D⁻¹W and b the cosines with `query`, summing to 1.

    Mᵀ = D^½ S D^-½, so u = D^-½ p solves the same symmetric system as manifold ranking.
    """
    bias = vectors.cosines(query)
    bias = bias / bias.sum() if bias.any() else np.full(len(bias), 1 / len(bias))
    root = np.sqrt(graph.degree)
    return root * _spread(graph.product, graph.degree, bias / root, damping, tolerance)


def lead_rank(collection: Collection) -> Floats:
    """The latest document first, each from its start."""
    dated = np.array([document.date is not None for document in collection.documents])
    order = np.lexsort((collection.start, -collection.document, ~dated[collection.document]))
    return 1 / (1.0 + np.argsort(order))


def random_rank(collection: Collection, query: Query) -> Floats:
    """Seeded by the topic, so that it repeats."""
    seed = xxhash.xxh3_64_intdigest((query.text + collection.texts[0]).encode())
    return np.random.default_rng(seed).random(len(collection))


def _spread(product: Product, degree: Floats, source: Floats, alpha: float, tolerance: float) -> Floats:
    """Solve (I − αS) f = (1 − α)·source by conjugate gradients.

    S has its eigenvalues in [−1, 1], so the system is positive definite and takes about ten products.
    """
    scale = degree**-0.5
    solution = np.zeros(len(source))
    residual = direction = (1 - alpha) * source
    error = dot(residual, residual)
    goal = tolerance**2 * error
    for _ in range(_MAX_ROUNDS):
        if error <= goal:
            break
        image = direction - alpha * scale * product(scale * direction)
        step = error / dot(direction, image)
        solution = solution + step * direction
        residual = residual - step * image
        error, previous = dot(residual, residual), error
        direction = residual + error / previous * direction
    return np.maximum(solution, 0)
