"""Look up a word's base forms and their neighbours in an unpacked artifact."""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from qfsum.summarizer.memo import Memo
from qfsum.summarizer.wordnet.artifact import Metadata, flat_view, header_of, irregular_forms_of

# The detachment rules of WordNet's morphy, as NLTK has them: (inflected ending, base ending).
_ENDINGS = {
    "n": [
        *[("s", ""), ("ses", "s"), ("ves", "f"), ("xes", "x"), ("zes", "z")],
        *[("ches", "ch"), ("shes", "sh"), ("men", "man"), ("ies", "y")],
    ],
    "v": [
        *[("s", ""), ("ies", "y"), ("es", "e"), ("es", "")],
        *[("ed", "e"), ("ed", ""), ("ing", "e"), ("ing", "")],
    ],
    "a": [("er", ""), ("est", ""), ("er", "e"), ("est", "e")],
}
_RULES = [(pos, old, new) for pos, endings in _ENDINGS.items() for old, new in endings]
# Most words then meet a few rules, or none, instead of all.
_RULES_BY_LAST_LETTER = {
    last: [rule for rule in _RULES if rule[1][-1] == last] for last in {old[-1] for _, old, _ in _RULES}
}
_MEMO_WORDS = 1 << 17


class WordNet:
    """Read-only word distances, safe to share between threads. `cache.load` makes one.

    A word's id is its index in `words`.
    """

    def __init__(self, batches: Sequence[pa.RecordBatch], metadata: Metadata) -> None:
        header = header_of(metadata)
        self.size = header.words
        self.max_distance = header.max_distance
        self.content_hash = header.content_hash
        self.words: list[str] = [word for batch in batches for word in batch["word"].to_pylist()]
        self._ids = dict(zip(self.words, range(self.size), strict=True))
        self._parts_of_speech = [pos for batch in batches for pos in batch["parts_of_speech"].to_pylist()]
        self._irregular = irregular_forms_of(metadata)
        self._starts = [0, *accumulate(batch.num_rows for batch in batches)]
        self._blocks = [
            (*flat_view(batch["neighbours"], np.int32), flat_view(batch["distances"], np.uint8)[1]) for batch in batches
        ]
        self._lemmas = Memo(self._find_lemmas, _MEMO_WORDS)

    def word_id(self, word: str) -> int | None:
        """The id of exactly this word, if WordNet lists it."""
        return self._ids.get(word)

    def lemmas(self, word: str) -> tuple[int, ...]:
        """Rising ids of a lower-case word's base forms in any part of speech, itself included if listed."""
        return self._lemmas[word]

    def neighbours(self, word_id: int) -> tuple[NDArray[np.int32], NDArray[np.uint8]]:
        """Rising ids of the words within `max_distance`, itself included, and their distances, as views."""
        if not 0 <= word_id < self.size:
            raise IndexError(f"no word has the id {word_id}")
        block = bisect_right(self._starts, word_id) - 1
        offsets, ids, distances = self._blocks[block]
        row = word_id - self._starts[block]
        span = slice(offsets[row], offsets[row + 1])
        return ids[span], distances[span]

    def _find_lemmas(self, word: str) -> tuple[int, ...]:
        bases = [(pos, base) for pos, forms in self._irregular.items() for base in forms.get(word, ())]
        for pos, old, new in _RULES_BY_LAST_LETTER.get(word[-1:], ()):
            # An irregular form is exempt from the rules of its part of speech.
            if word.endswith(old) and word not in self._irregular[pos]:
                bases.append((pos, word[: -len(old)] + new))
        found = set() if (own := self._ids.get(word)) is None else {own}
        for pos, base in bases:
            if (index := self._ids.get(base)) is not None and pos in self._parts_of_speech[index]:
                found.add(index)
        return tuple(sorted(found))
