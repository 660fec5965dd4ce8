"""Order classes from the sequences in which documents use them. Ties go to the lower class."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from qfsum.summarizer.arrays import Floats

Sequences = Sequence[Sequence[int]]


def historical_order(sequences: Sequences, size: int) -> list[int]:
    """HO (Ji and Pulman 2006): the class that most often opens or follows any chosen so far."""
    support, follows = _transitions(sequences, size)
    order: list[int] = []
    for _ in range(size):
        order.append(_best(support, order))
        support = support + follows[order[-1]]
    return order


def probabilistic_order(sequences: Sequences, size: int) -> list[int]:
    """PO (Lapata 2003): the likeliest successor of the last choice alone."""
    opens, follows = _transitions(sequences, size)
    order: list[int] = []
    for _ in range(size):
        order.append(_best(follows[order[-1]] if order else opens, order))
    return order


def majority_order(sequences: Sequences, size: int) -> list[int]:
    """MO (Barzilay et al. 2002): an edge counts the documents where one class first appears earlier."""
    before = np.zeros((size, size))
    for sequence in sequences:
        firsts = list(dict.fromkeys(sequence))
        for place, earlier in enumerate(firsts):
            before[earlier, firsts[place + 1 :]] += 1
    return greedy_order(before)


def greedy_order(before: Floats) -> list[int]:
    """Repeatedly take the item with the greatest out-weight minus in-weight among those left."""
    net = before - before.T
    lead = net.sum(axis=1)
    order: list[int] = []
    for _ in range(len(before)):
        order.append(_best(lead, order))
        lead = lead - net[:, order[-1]]
    return order


def _transitions(sequences: Sequences, size: int) -> tuple[Floats, Floats]:
    """F_0j, how often class j opens a document, and F_ij, how often it comes directly after i."""
    opens, follows = np.zeros(size), np.zeros((size, size))
    for sequence in sequences:
        opens[sequence[0]] += 1
        for earlier, later in pairwise(sequence):
            follows[earlier, later] += 1
    return opens, follows


def _best(scores: Floats, taken: list[int]) -> int:
    scores = scores.astype(float)
    scores[taken] = -np.inf
    return int(scores.argmax())
