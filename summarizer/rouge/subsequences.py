"""ROUGE-L and ROUGE-W at summary level: credit for the reference words that the alignment marks."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import accumulate, chain, pairwise

import numpy as np

from qfsum.summarizer.rouge.alignment import BORDER, WEIGHT, Rows, Stack
from qfsum.summarizer.rouge.ngrams import Text
from qfsum.summarizer.rouge.score import Overlap


class LcsIndex:
    """The references, prepared for ROUGE-L."""

    def __init__(self, references: Sequence[Text]) -> None:
        self._stack = Stack(list(chain.from_iterable(references)))
        self._sizes: Sequence[float] = [sum(map(len, text)) for text in references]
        heights = (sum(len(line) + 1 for line in text) for text in references)
        self._spans = list(pairwise(accumulate(heights, initial=0)))

    def overlap(self, summary: Text) -> Overlap:
        hits = [len(rows) for rows in self._credited(self._stack.on_lcs(summary), summary)]
        return Overlap(hits, self._sizes, sum(map(len, summary)))

    def _credited(self, marked: Rows, summary: Text) -> Iterator[list[int]]:
        """Yield each reference's marked rows, dropping a word once the summary has run out of it."""
        in_summary = dict(Counter(chain.from_iterable(summary)))
        for start, stop in self._spans:
            rows = np.flatnonzero(marked[start:stop]) + start
            left, credited = in_summary.copy(), []
            for row, word in zip(rows.tolist(), self._stack.words[rows].tolist(), strict=True):
                if left[word]:
                    left[word] -= 1
                    credited.append(row)
            yield credited


class WeightedLcsIndex(LcsIndex):
    """The references, prepared for ROUGE-W."""

    def __init__(self, references: Sequence[Text]) -> None:
        super().__init__(references)
        # The Perl script weights a reference's length twice, so a perfect summary's recall is below 1.
        self._sizes = [sum(len(line) ** WEIGHT for line in text) ** WEIGHT for text in references]
        self._line_of_row: list[int] = np.cumsum(self._stack.words == BORDER).tolist()

    def overlap(self, summary: Text) -> Overlap:
        marked = self._stack.on_weighted_lcs(summary)
        flags = marked.tolist()
        hits = [self._weigh_runs(rows, flags) for rows in self._credited(marked, summary)]
        return Overlap(hits, self._sizes, sum(map(len, summary)) ** WEIGHT, exponent=1 / WEIGHT)

    def _weigh_runs(self, credited: Sequence[int], marked: Sequence[bool]) -> float:
        """Sum the weights of the runs of credited rows.

        As in the Perl script, a run whose last marked word got no credit is not closed: it joins the
        next run of its line, or is lost if there is none.
        """
        total, run, line = 0.0, 0, 0
        for row in credited:
            if self._line_of_row[row] != line:
                run, line = 0, self._line_of_row[row]
            run += 1
            if not marked[row + 1]:
                total += run**WEIGHT
                run = 0
        return total
