"""Give each summary sentence a class of source sentences like it (Ji and Pulman 2006).

The documents then read as sequences of classes, which show the order that their authors chose.
"""

import numpy as np
from scipy.sparse import csr_array

from qfsum.summarizer.analysis import LOOSE, Collection
from qfsum.summarizer.arrays import Floats, Ints, best_first, divide, ranges

# On all sentences the walk washes the classes out, and its cost is cubic.
_NEIGHBOURHOOD = 150
_WALK_LENGTHS = (3, 6, 12, 24)
_DISTANCE_SCALE = 0.6
_KEPT_SHARE = 0.4
_EM_ROUNDS = 15
NO_CLASS = -1


def classify(collection: Collection, chosen: Ints, cosines: Floats) -> list[list[int]]:
    """For each document, the classes of its sentences in order; class k is that of `chosen[k]`."""
    nearness = cosines.max(axis=1)
    nearness[chosen] = 0
    others = best_first(nearness)[:_NEIGHBOURHOOD]
    nodes = np.concatenate([chosen, others[nearness[others] > 0]])
    step = transition_matrix(jensen_shannon(collection.counts[nodes]))

    # Column k of M^t holds p_t(j, k); only the summary's columns are needed for EM.
    walk = np.linalg.matrix_power(step, _WALK_LENGTHS[0])
    best_margin, labels = -1.0, np.full(len(nodes), NO_CLASS)
    for _ in _WALK_LENGTHS:
        margin, candidate = _keep_surest(walk.T @ estimate_memberships(walk[:, : len(chosen)]))
        if margin > best_margin + 1e-9:
            best_margin, labels = margin, candidate
        walk = walk @ walk
    labels[: len(chosen)] = np.arange(len(chosen))

    sequences: dict[int, list[int]] = {}
    for node in np.argsort(nodes):
        document = int(collection.document[nodes[node]])
        if labels[node] != NO_CLASS and document != LOOSE:
            sequences.setdefault(document, []).append(int(labels[node]))
    return list(sequences.values())


def jensen_shannon(counts: csr_array) -> Floats:
    """(n, n) divergences in bits between the rows' term distributions.

    A term in only one of two rows adds half its share, so JS = 1 − ½ Σ over the shared terms of
    (p + q) log(p + q) − p log p − q log q.
    """
    size = counts.shape[0]
    by_term = counts.tocsc()
    row = by_term.indices
    share = by_term.data / np.bincount(row, by_term.data, size)[row]
    later = np.repeat(by_term.indptr[1:], np.diff(by_term.indptr)) - np.arange(len(row)) - 1
    left, right = np.repeat(np.arange(len(row)), later), ranges(np.arange(len(row)) + 1, later)
    entropy = share * np.log2(share)
    both = share[left] + share[right]
    gain = both * np.log2(both) - entropy[left] - entropy[right]
    shared = np.bincount(row[left] * np.int64(size) + row[right], gain, size * size).reshape(size, size)
    distances = np.round(1 - (shared + shared.T) / 2, 9)
    np.fill_diagonal(distances, 0)
    return distances


def transition_matrix(distances: Floats) -> Floats:
    """Join sentences by rising distance until the graph is connected; w = exp(−d / 0.6), rows sum to 1.

    Sentences that share no word are never joined: one stray sentence would make the graph complete.
    """
    # Prim's algorithm; the longest edge of a minimum spanning tree is the one that connects the graph.
    reach = distances[0].copy()
    taken = np.zeros(len(reach))
    longest = 0.0
    for _ in range(len(reach)):
        node = (reach + taken).argmin()
        if reach[node] < 1:
            longest = max(longest, reach[node])
        taken[node] = np.inf
        np.minimum(reach, distances[node], out=reach)
    weights = np.exp(-distances / _DISTANCE_SCALE) * (distances <= longest)
    return weights / weights.sum(axis=1, keepdims=True)


def estimate_memberships(arrivals: Floats) -> Floats:
    """(n, L) p(c_k | s_j) that maximize Σ_k log Σ_j p(c_k | s_j) · p_t(j, k), by EM."""
    uniform = np.full(arrivals.shape, 1 / arrivals.shape[1])
    memberships = uniform
    for _ in range(_EM_ROUNDS):
        credit = memberships * arrivals
        credit = divide(credit, credit.sum(axis=0))
        memberships = divide(credit, credit.sum(axis=1, keepdims=True))
    return np.where(arrivals.any(axis=1, keepdims=True), memberships, uniform)


def _keep_surest(evidence: Floats) -> tuple[float, Ints]:
    """Each sentence joins its likeliest class, and each class keeps its top 40%. Returns their margin."""
    classes = evidence.shape[1]
    likelihood = np.round(divide(evidence, evidence.sum(axis=1, keepdims=True)), 9)
    label, sureness = likelihood.argmax(axis=1), likelihood.max(axis=1)
    order = np.lexsort((-sureness, label))
    sizes = np.bincount(label, minlength=classes)
    kept = order[ranges(np.cumsum(sizes) - sizes, np.ceil(_KEPT_SHARE * sizes).astype(int))]
    labels = np.full(len(label), NO_CLASS)
    labels[kept] = label[kept]
    return float((classes * sureness[kept] - 1).sum()), labels
