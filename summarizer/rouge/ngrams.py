"""ROUGE-1, ROUGE-2 and ROUGE-SU4: clipped counts of shared words and word pairs."""

from collections.abc import Callable, Sequence
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from qfsum.summarizer.rouge.score import Overlap

Ids = NDArray[np.int64]
# A text is its lines; a line is its word ids, from 1 to base - 1.
Text = Sequence[Sequence[int]]
# Maps word ids and their base to one integer for each gram. The pair (a, b) is a * base + b, which is
# above every single word.
Grams = Callable[[Ids, int], Ids]

LONGEST_SKIP = 4


def unigrams(words: Ids, base: int) -> Ids:
    return words


def bigrams(words: Ids, base: int) -> Ids:
    return words[:-1] * base + words[1:]


def skip_bigrams_and_unigrams(words: Ids, base: int) -> Ids:
    firsts = words * base
    pairs = [firsts[:-distance] + words[distance:] for distance in range(1, LONGEST_SKIP + 2)]
    # The Perl script leaves out the last word's unigram.
    return np.concatenate([words[:-1], *pairs])


class GramIndex:
    """How often each gram occurs in each reference, as (gram, reference, count) entries sorted by gram."""

    def __init__(self, references: Sequence[Text], base: int, grams: Grams) -> None:
        self._base = base
        self._grams = grams
        found = [self._grams_of(reference) for reference in references]
        self._sizes = [len(keys) for keys in found]
        entries, self._counts = np.unique(
            np.concatenate([keys * len(found) + owner for owner, keys in enumerate(found)]),
            return_counts=True,
        )
        self._keys = entries // len(found)
        self._owners = entries - self._keys * len(found)
        opens_gram = np.ones(len(entries), dtype=bool)
        opens_gram[1:] = self._keys[1:] != self._keys[:-1]
        self._first_entries = np.maximum.accumulate(np.arange(len(entries)) * opens_gram)

    def overlap(self, summary: Text) -> Overlap:
        # Binary searches for ascending keys run several times as fast as for shuffled ones.
        keys = np.sort(self._grams_of(summary))
        if not len(self._keys):
            return Overlap([0] * len(self._sizes), self._sizes, len(keys))
        entries = self._keys.searchsorted(keys)
        entries = entries[self._keys.take(entries, mode="clip") == keys]
        in_summary = np.bincount(entries, minlength=len(self._keys))[self._first_entries]
        hits = np.bincount(self._owners, np.minimum(self._counts, in_summary), minlength=len(self._sizes))
        return Overlap(hits.tolist(), self._sizes, len(keys))

    def _grams_of(self, text: Text) -> Ids:
        """Grams run on across line breaks."""
        return self._grams(np.fromiter(chain.from_iterable(text), np.int64), self._base)
