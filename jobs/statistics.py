"""How far mean scores can be trusted. Topics on one collection are not independent, so collections are the units.

`scores` is (systems, topics), and `group` (topics,) numbers each topic's collection from 0. All are seeded.
"""

from collections.abc import Iterator

import numpy as np

from qfsum.summarizer.arrays import Floats, Ints

RESAMPLES = 2000
_FOLDS, _REPEATS = 5, 10
# More collections than this are pooled at random into this many, which leaves the variance of a mean as it is.
_MAX_UNITS = 2000


def intervals(scores: Floats, group: Ints) -> Floats:
    """(2, systems) the 95% bootstrap interval of each mean; NaN with only one collection."""
    sums, sizes = _by_unit(scores, group)
    if len(sizes) < 2:
        return np.full((2, len(scores)), np.nan)
    draws = np.random.default_rng(0).multinomial(len(sizes), np.full(len(sizes), 1 / len(sizes)), RESAMPLES)
    return np.quantile(draws @ sums.T / (draws @ sizes)[:, None], [0.025, 0.975], axis=0)


def paired_p(scores: Floats, baseline: Floats, group: Ints) -> Floats:
    """(systems,) two-sided p of a paired permutation test: how often flipping signs gives so large a difference."""
    sums, sizes = _by_unit(scores - baseline, group)
    signs = np.random.default_rng(0).choice([-1.0, 1.0], (RESAMPLES, len(sizes)))
    as_large = np.abs(signs @ sums.T) >= np.abs(sums.sum(axis=1)) - 1e-12
    return (as_large.sum(axis=0) + 1) / (RESAMPLES + 1)


def cross_validated_best(scores: Floats, group: Ints) -> float | None:
    """The mean score of picking the best system on the other folds; None with only one collection."""
    sums, sizes = _by_unit(scores, group)
    if len(sizes) < 2:
        return None
    total = sum(sums[sums[:, ~held].sum(axis=1).argmax(), held].sum() for held in _folds(len(sizes)))
    return float(total / _REPEATS / sizes.sum())


def _folds(units: int) -> Iterator[np.ndarray]:
    random = np.random.default_rng(0)
    for _ in range(_REPEATS):
        fold = random.permutation(units) % _FOLDS
        yield from (fold == number for number in range(min(_FOLDS, units)))


def _by_unit(scores: Floats, group: Ints) -> tuple[Floats, Floats]:
    """(systems, units) sums, and (units,) numbers of topics."""
    unit = np.random.default_rng(0).permutation(group.max() + 1)[group] % _MAX_UNITS
    return np.array([np.bincount(unit, row) for row in scores]), np.bincount(unit).astype(float)
