"""The best sentences that can be read out of their context."""

from collections.abc import Sequence, Set
from dataclasses import dataclass

import numpy as np

from qfsum.summarizer.analysis import Collection
from qfsum.summarizer.anaphora import points_back
from qfsum.summarizer.arrays import Flags, Ints
from qfsum.summarizer.query import Query
from qfsum.summarizer.readability import Form, form_of, is_list_item

# A sentence that points back brings its predecessors along, up to this many sentences in all.
_MAX_CHAIN = 3
# Candidates hold this many budgets of words, and at least so many words.
_POOL_BUDGETS = 10
_POOL_WORDS = 900
# A longer gap in the source than a line break or a list marker means that something was left out between.
_MAX_GAP = 12
_STYLE_SAMPLE = 20


@dataclass(frozen=True, slots=True, eq=False)
class Candidates:
    """C sentences by rising index, their words, and whether each must stand right after its predecessor."""

    sentences: Ints
    words: Ints
    follows: Flags


class Sieve:
    """Judges sentences, best first, and only as many as it takes to fill a pool. `content` counts content words."""

    def __init__(self, collection: Collection, content: Ints, ranked: Sequence[int], query: Query) -> None:
        self._collection, self._ranked, self._query = collection, ranked, query
        self._content = content
        self._leans: dict[int, bool] = {}
        self._judged: dict[int, tuple[Form, int]] = {}
        words = dict.fromkeys(Form, 0)
        for sentence in ranked[:_STYLE_SAMPLE]:
            form, length = self._judge(sentence)
            words[form] += length
        # Where much of the best text lacks sentence marks, as in a chat log, that is its style and no flaw.
        is_style = words[Form.UNMARKED] > words[Form.SENTENCE] + words[Form.SHORT]
        self._good = {Form.SENTENCE, Form.UNMARKED} if is_style else {Form.SENTENCE}

    def candidates(self, budget: int, taken: Set[int] = frozenset(), barred: Set[int] = frozenset()) -> Candidates:
        """Those that fit `budget`. Worse forms get in only where the summary would otherwise be empty."""
        pool = self._gather(budget, self._good, taken, barred)
        if sum(self._judged[sentence][1] for sentence in pool) < 2 * budget:
            pool = self._gather(budget, self._good | {Form.SHORT}, taken, barred)
        for worst, whole_chains in (Form.UNMARKED, True), (Form.SCRAP, False), (Form.JUNK, False):
            if not pool and not taken:
                pool = self._gather(budget, {form for form in Form if form <= worst}, taken, barred, whole_chains)
        sentences = sorted(pool)
        words = [self._judged[sentence][1] for sentence in sentences]
        return Candidates(np.array(sentences, int), np.array(words, int), np.array([*map(pool.get, sentences)], bool))

    def _gather(
        self, budget: int, forms: Set[Form], taken: Set[int], barred: Set[int], whole_chains: bool = True
    ) -> dict[int, bool]:
        """Each usable sentence, and whether it needs its predecessor."""
        pool: dict[int, bool] = {}
        room = max(_POOL_BUDGETS * budget, _POOL_WORDS)
        for last in self._ranked:
            chain: dict[int, bool] = {}
            words = 0
            for sentence in range(last, last - _MAX_CHAIN, -1):
                if sentence in taken:
                    break
                form, length = self._judge(sentence)
                words += length
                if form not in forms or words > budget or sentence in barred:
                    chain.clear()
                    break
                chain[sentence] = whole_chains and self._leans_on_predecessor(sentence)
                if not chain[sentence]:
                    break
                if len(chain) == _MAX_CHAIN or not self._has_predecessor(sentence):
                    chain.clear()
                    break
            room -= sum(self._judged[sentence][1] for sentence in chain if sentence not in pool)
            pool |= chain
            if room <= 0:
                break
        return pool

    def _judge(self, sentence: int) -> tuple[Form, int]:
        if sentence not in self._judged:
            collection = self._collection
            words = (text := collection.texts[sentence]).split()
            form = form_of(text, words, self._content[sentence])
            if form == Form.UNMARKED:
                source = collection.documents[collection.document[sentence]].text
                form = Form.SENTENCE if is_list_item(source, int(collection.start[sentence])) else form
            self._judged[sentence] = form, len(words)
        return self._judged[sentence]

    def _leans_on_predecessor(self, sentence: int) -> bool:
        if sentence not in self._leans:
            self._leans[sentence] = points_back(self._collection.texts[sentence], self._query.terms)
        return self._leans[sentence]

    def _has_predecessor(self, sentence: int) -> bool:
        collection, before = self._collection, sentence - 1
        if before < 0 or collection.document[before] != collection.document[sentence]:
            return False
        return bool(collection.start[sentence] - collection.start[before] - len(collection.texts[before]) <= _MAX_GAP)
