"""From hit counts to recall, precision and F1."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

DECIMALS = 5


@dataclass(frozen=True, slots=True)
class Score:
    """One metric's result; each field lies between 0 and 1."""

    recall: float
    precision: float
    f1: float


@dataclass(frozen=True, slots=True)
class Overlap:
    """What a summary shares with each reference.

    ``hits`` and ``reference_sizes`` have one entry a reference. Ratios of hits to sizes are raised to
    ``exponent``, which undoes the weighting of ROUGE-W.
    """

    hits: Sequence[float]
    reference_sizes: Sequence[float]
    summary_size: float
    exponent: float = 1.0

    def pooled(self, without: int | None = None) -> Score:
        """Score against all references, or all but the one at index ``without``."""
        kept = [i for i in range(len(self.hits)) if i != without]
        hits = sum(self.hits[i] for i in kept)
        if not hits:
            return Score(0.0, 0.0, 0.0)
        # The Perl script rounds recall and precision before it combines them.
        recall = round((hits / sum(self.reference_sizes[i] for i in kept)) ** self.exponent, DECIMALS)
        precision = round((hits / (self.summary_size * len(kept))) ** self.exponent, DECIMALS)
        f1 = 2 * recall * precision / (recall + precision) if recall + precision else 0.0
        return Score(recall, precision, round(f1, DECIMALS))

    def jackknifed(self) -> Score:
        """Average the scores that leave out one reference each; a lone reference stays in."""
        if len(self.hits) < 2:
            return self.pooled()
        scores = [self.pooled(without=i) for i in range(len(self.hits))]
        return Score(
            fmean([score.recall for score in scores]),
            fmean([score.precision for score in scores]),
            fmean([score.f1 for score in scores]),
        )
