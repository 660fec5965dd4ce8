"""One topic's references, prepared once to score any number of summaries."""

from collections.abc import Callable, Sequence
from itertools import chain, count, repeat

from qfsum.summarizer.rouge.ngrams import GramIndex, Text, bigrams, skip_bigrams_and_unigrams, unigrams
from qfsum.summarizer.rouge.score import Score
from qfsum.summarizer.rouge.subsequences import LcsIndex, WeightedLcsIndex
from qfsum.summarizer.rouge.tokens import Tokenizer, choose_tokenizer, tokenize

_INDEXERS: dict[str, Callable[[Sequence[Text], int], GramIndex | LcsIndex]] = {
    "ROUGE-1": lambda texts, base: GramIndex(texts, base, unigrams),
    "ROUGE-2": lambda texts, base: GramIndex(texts, base, bigrams),
    "ROUGE-L": lambda texts, _: LcsIndex(texts),
    "ROUGE-W-1.2": lambda texts, _: WeightedLcsIndex(texts),
    "ROUGE-SU4": lambda texts, base: GramIndex(texts, base, skip_bigrams_and_unigrams),
}
METRICS = tuple(_INDEXERS)


class References:
    """The reference summaries of one topic.

    ``texts`` have one sentence a line; only ROUGE-L and ROUGE-W depend on the line breaks. References
    and summaries alike are cut after ``words`` words separated by white space, or not at all for None.

    ``tokenizer`` is "perl" when the scores are those of ROUGE-1.5.5, and "unicode" when a fifth or more
    of the references' letters are not Latin, which that script would drop.
    """

    def __init__(self, texts: Sequence[str], words: int | None) -> None:
        if isinstance(texts, str):
            raise TypeError("texts must be a sequence of references, not one string")
        if words is not None and words < 1:
            raise ValueError(f"words must be at least 1, or None for no cut; got {words}")
        self.tokenizer: Tokenizer = choose_tokenizer(texts)
        self._words = words
        # No references score as one empty reference does.
        tokenized = [tokenize(text, words, self.tokenizer) for text in texts] or [[]]
        vocabulary = dict.fromkeys(chain.from_iterable(chain.from_iterable(tokenized)))
        self._ids = dict(zip(vocabulary, count(1)))
        # Summary words that no reference has can share an id, since none of them ever matches.
        self._unknown = len(self._ids) + 1
        self._texts = [self._encode(lines) for lines in tokenized]
        self._indexes: dict[str, GramIndex | LcsIndex] = {}

    def score(self, summary: str, metrics: Sequence[str], jackknife: bool = False) -> dict[str, Score]:
        """Score ``summary`` on each of ``metrics``, which are names from ``METRICS``.

        Counts are pooled over the references. With ``jackknife`` the result is the mean over the subsets
        that leave one reference out; a lone reference gives the plain score. Empty texts score 0.
        """
        text = self._encode(tokenize(summary, self._words, self.tokenizer))
        scores = {}
        for metric in metrics:
            overlap = self._index(metric).overlap(text)
            scores[metric] = overlap.jackknifed() if jackknife else overlap.pooled()
        return scores

    def _encode(self, lines: Sequence[Sequence[str]]) -> Text:
        return [list(map(self._ids.get, line, repeat(self._unknown))) for line in lines]

    def _index(self, metric: str) -> GramIndex | LcsIndex:
        if metric not in _INDEXERS:
            raise ValueError(f"unknown metric {metric!r}; choose from {', '.join(METRICS)}")
        if metric not in self._indexes:
            self._indexes[metric] = _INDEXERS[metric](self._texts, self._unknown + 1)
        return self._indexes[metric]
