"""Pack candidates into a budget for the greatest worth, when repeating a gram is worth less and less."""

from dataclasses import dataclass

import numpy as np

from qfsum.summarizer.arrays import Flags, Floats, Ints, run_starts


@dataclass(frozen=True, slots=True, eq=False)
class Problem:
    """C candidates, and their uses of G grams.

    Attributes:
        words: (C,) what each costs.
        owner, gram: for each use, its candidate and its gram. Every candidate has a use.
        values: (K, G) the worth of a gram's first, second, ... use; the last row is 0.
        said: (G,) uses that the summary has already.
        chains: (C, C) 1 where the row's candidate brings the column's along, itself included.
        clashes: (C, C) True where two different candidates say the same thing.
        barred: (C,) True for a candidate that may not be chosen.
        merit: (C,) scales what each gains.
    """

    words: Ints
    owner: Ints
    gram: Ints
    values: Floats
    said: Ints
    chains: Floats
    clashes: Flags
    barred: Flags
    merit: Floats


def pack(problem: Problem, budget: int, overhead: float) -> Flags:
    """(C,) take the chain with the most gain per word until none fits.

    Counting `overhead` more words for each chain favours full sentences, which stand better alone.
    """
    size, grams = len(problem.words), len(problem.said)
    keys = np.sort(problem.owner * grams + problem.gram)
    owner, gram = np.divmod(keys, grams)
    bounds = np.searchsorted(owner, np.arange(size + 1))
    # A candidate's n-th use of a gram reads n rows below the summary's count so far.
    index = np.arange(len(keys))
    cell = gram + grams * (index - np.maximum.accumulate(index * run_starts(keys)))
    values, shift = problem.values.ravel(), problem.said * grams

    chains = problem.chains
    inner_clash = ((chains @ problem.clashes) * chains).any(axis=1)
    blocked = problem.barred | inner_clash
    free = np.ones(size)
    while True:
        cost = chains @ (free * problem.words)
        fits = (cost <= budget) & (cost > 0) & (chains @ (free * blocked) == 0)
        if not fits.any():
            return free == 0
        gain = problem.merit * np.add.reduceat(values.take(cell + shift.take(gram), mode="clip"), bounds[:-1])
        best = (fits * (chains @ (free * gain) + 1e-9) / (cost + overhead + 1e-9)).astype(np.float32).argmax()
        budget -= int(cost[best])
        for candidate in np.flatnonzero(chains[best] * free).tolist():
            free[candidate] = 0
            blocked |= problem.clashes[candidate]
            np.add.at(shift, gram[bounds[candidate] : bounds[candidate + 1]], grams)
