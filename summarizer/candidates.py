"""The best sentences that can be read out of their context."""

from collections.abc import Sequence, Set
from dataclasses import dataclass
from enum import Enum
from functools import partial

import numpy as np

from qfsum.summarizer.analysis import Collection
from qfsum.summarizer.anaphora import antecedents, is_surname, lone_names
from qfsum.summarizer.arrays import Flags, Ints
from qfsum.summarizer.query import Query
from qfsum.summarizer.readability import Form, form_of, is_list_item
from qfsum.summarizer.tokens import STOP_MARK, term_of

# A sentence that points back brings its predecessors along, up to this many sentences in all.
_MAX_CHAIN = 3
# Candidates hold this many budgets of words, and at least so many words.
_POOL_BUDGETS = 10
_POOL_WORDS = 900
# A longer gap in the source than a line break or a list marker means that something was left out between.
_MAX_GAP = 12
_STYLE_SAMPLE = 20
# A surname stands alone if this share of the documents has it; otherwise its first name is sought so far back.
_WELL_KNOWN, _NAME_REACH = 0.3, 20_000


class _Context(Enum):
    """What a sentence that points back must bring along."""

    NAMED = "a predecessor that names the thing"
    ANY = "its predecessor"
    NONE = "nothing"


@dataclass(frozen=True, slots=True, eq=False)
class Candidates:
    """C sentences by rising index, their words, and whether each must stand right after its predecessor."""

    sentences: Ints
    words: Ints
    follows: Flags


class Sieve:
    """Judges sentences, best first, and only as many as it takes to fill a pool.

    `content` counts content words. The pool has one of each list in `wanted`, even if it must be of a worse form.
    """

    def __init__(
        self,
        collection: Collection,
        content: Ints,
        ranked: Sequence[int],
        query: Query,
        wanted: Sequence[Sequence[int]] = (),
    ) -> None:
        self._collection, self._ranked, self._query, self._wanted = collection, ranked, query, wanted
        self._content = content
        self._needs: dict[int, list[str]] = {}
        self._judged: dict[int, tuple[Form, int]] = {}
        words = dict.fromkeys(Form, 0)
        for sentence in ranked[:_STYLE_SAMPLE]:
            form, length = self._judge(sentence)
            words[form] += length
        # Where most of the best text lacks sentence marks, as in a chat log, that is its style and no flaw.
        is_style = words[Form.UNMARKED] > 2 * (words[Form.SENTENCE] + words[Form.SHORT])
        self._good = {Form.SENTENCE, Form.UNMARKED} if is_style else {Form.SENTENCE}

    def candidates(self, budget: int, taken: Set[int] = frozenset(), barred: Set[int] = frozenset()) -> Candidates:
        """Those that fit `budget`. Worse forms get in only where the summary would otherwise be empty."""
        gather = partial(self._gather, budget, taken, barred)
        pool = gather(self._ranked, self._good)
        if sum(self._judged[sentence][1] for sentence in pool) < 2 * budget:
            pool = gather(self._ranked, self._good | {Form.SHORT})
        for worst, context in (Form.UNMARKED, _Context.NAMED), (Form.SCRAP, _Context.NONE), (Form.JUNK, _Context.NONE):
            if not pool and not taken:
                pool = gather(self._ranked, {form for form in Form if form <= worst}, context)
        for sentences in self._wanted:
            if taken.isdisjoint(sentences) and pool.keys().isdisjoint(sentences):
                pool = gather(sentences, self._good | {Form.SHORT}, _Context.ANY) | pool
        chosen = sorted(pool)
        words = [self._judged[sentence][1] for sentence in chosen]
        return Candidates(np.array(chosen, int), np.array(words, int), np.array([*map(pool.get, chosen)], bool))

    def _gather(
        self,
        budget: int,
        taken: Set[int],
        barred: Set[int],
        ranked: Sequence[int],
        forms: Set[Form],
        context: _Context = _Context.NAMED,
    ) -> dict[int, bool]:
        """Each usable sentence, and whether it needs its predecessor."""
        pool: dict[int, bool] = {}
        room = max(_POOL_BUDGETS * budget, _POOL_WORDS)
        for last in ranked:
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
                nouns = [] if context is _Context.NONE else self._antecedents(sentence)
                chain[sentence] = bool(nouns)
                if not nouns:
                    break
                if len(chain) == _MAX_CHAIN or not self._follows(sentence, nouns if context is _Context.NAMED else []):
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

    def _antecedents(self, sentence: int) -> list[str]:
        if sentence not in self._needs:
            text = self._collection.texts[sentence]
            surnames = [name for name in lone_names(text) if self._is_stranger(name, sentence)]
            self._needs[sentence] = antecedents(text, self._query.terms) + surnames
        return self._needs[sentence]

    def _is_stranger(self, name: str, sentence: int) -> bool:
        """Whether its document introduced `name` in full, and neither the query nor most other documents know it."""
        collection, term = self._collection, term_of(name)
        if term[0] == STOP_MARK or term in self._query.terms or term not in collection.term_ids:
            return False
        if collection.spread[collection.term_ids[term]] > _WELL_KNOWN:
            return False
        start = int(collection.start[sentence])
        earlier = collection.documents[collection.document[sentence]].text[max(start - _NAME_REACH, 0) : start]
        return is_surname(name, earlier) and not is_surname(name, collection.texts[sentence])

    def _follows(self, sentence: int, nouns: Sequence[str]) -> bool:
        """Whether it comes right after a sentence that has `nouns`."""
        collection, before = self._collection, sentence - 1
        if before < 0 or collection.document[before] != collection.document[sentence]:
            return False
        text = collection.texts[before].lower()
        is_next = collection.start[sentence] - collection.start[before] - len(collection.texts[before]) <= _MAX_GAP
        return bool(is_next) and all(noun[:5].lower() in text for noun in nouns)
