"""Turn topics with references into what the networks learn from."""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from statistics import fmean

import numpy as np

from qfsum.schemas.config import preset_settings
from qfsum.schemas.records import Document
from qfsum.summarizer.analysis import Collection, analyse
from qfsum.summarizer.arrays import Floats
from qfsum.summarizer.documents import canonical
from qfsum.summarizer.model.evidence import Evidence
from qfsum.summarizer.model.forecast import REFERENCE_WORDS
from qfsum.summarizer.model.gram_features import Pairs, find_pairs
from qfsum.summarizer.model.lexicon import Lexicon
from qfsum.summarizer.pipeline import gather_evidence
from qfsum.summarizer.query import parse_query
from qfsum.summarizer.sentences import split_sentences
from qfsum.summarizer.steps import Steps
from qfsum.summarizer.wordnet.lookup import WordNet

# Collections of several documents are also shown mixed with others, and cut down to a few documents, so that the
# networks learn other subjects and sizes. These are the weights of those views.
_MIXED_WEIGHT, _FEW_WEIGHT = 0.3, 0.1
_MIXED_COLLECTIONS = 50
# Topics ask about most of their collection, but people also type a word or two about one detail. Such queries are
# made up from the references: so many for each collection, with this weight in all.
_KEYWORD_QUERIES, _KEYWORD_WEIGHT = 8, 0.12
_USUAL_SENTENCES = 700
_WORD_SHARE = 0.35


@dataclass(frozen=True, slots=True)
class Example:
    """Examples on one collection share the `documents` object, and stand together."""

    topic_id: str
    documents: tuple[Document, ...]
    query: str
    references: tuple[str, ...]


@dataclass(frozen=True, slots=True, eq=False)
class Lesson:
    """One view of an example. `uses` is the mean count of each term and pair in a reference of `length` words."""

    evidence: Evidence
    uses: dict[Sequence[str], float]
    length: float
    weight: float

    def word_targets(self) -> Floats:
        return np.array([self.uses.get(term, 0) for term in self.evidence.focused.collection.term_ids])

    def pair_targets(self, pairs: Pairs) -> Floats:
        names = np.array(list(self.evidence.focused.collection.term_ids), object)
        return np.array([self.uses.get(pair, 0) for pair in zip(names[pairs.first], names[pairs.second], strict=True)])

    def sentence_targets(self) -> Floats:
        """Each sentence's pairs and content words that a reference uses."""
        collection = self.evidence.focused.collection
        pairs, owner, size = (
            find_pairs(collection, np.arange(len(collection))),
            collection.token_sentence,
            len(collection),
        )
        by_pair = np.bincount(owner[pairs.token], np.minimum(self.pair_targets(pairs), 1)[pairs.pair], size)
        by_word = (np.minimum(self.word_targets(), 1) * collection.is_content)[collection.token_term]
        return by_pair + _WORD_SHARE * np.bincount(owner, by_word, size)


def make_lessons(
    groups: Sequence[Sequence[Example]],
    collections: Sequence[Collection],
    held_out: Sequence[Lexicon],
    wordnet: WordNet,
) -> Iterator[Lesson]:
    """For one set, whose examples come in `groups` by collection. Group n takes the n-th lexicon, round and round."""
    topics = sum(map(len, groups))
    settings, chance, step = preset_settings("default"), random.Random(0), Steps()
    several = [collection for collection in collections if len(collection.documents) > 1][:_MIXED_COLLECTIONS]
    mixed = analyse(
        canonical(
            replace(document, doc_id=f"{number}/{document.doc_id}")
            for number, collection in enumerate(several)
            for document in collection.documents
        )
    )
    for number, (group, collection) in enumerate(zip(groups, collections, strict=True)):
        views = [(collection, 1.0)]
        if collection in several:
            views += [(mixed, _MIXED_WEIGHT), (_few_documents(collection, chance), _FEW_WEIGHT)]
        asked = [(view, each.query, each.references, weight / topics) for each in group for view, weight in views]
        if collection in several:
            asked += [
                # A row is a sentence or a word, so a small view would otherwise count for next to nothing.
                (view, query, answers, _KEYWORD_WEIGHT / _KEYWORD_QUERIES / len(several) * _USUAL_SENTENCES / len(view))
                for view, query, answers in _keyword_queries(collection, group, chance)
            ]
        for view, query, texts, weight in asked:
            if view.is_content.any():
                lexicon = held_out[number % len(held_out)]
                evidence = gather_evidence(view, parse_query(query), settings, wordnet, lexicon, step)[0]
                yield _lesson(evidence, texts, weight)


def _lesson(evidence: Evidence, texts: Sequence[str], weight: float) -> Lesson:
    references = [parse_query(text).sequence for text in texts]
    counts = Counter(gram for terms in references for gram in (*terms, *pairwise(terms)))
    uses = {gram: count / len(references) for gram, count in counts.items()}
    length = max(fmean(map(len, references)), 1)
    # Short references have fewer hits to learn from; this evens out half of that.
    return Lesson(evidence, uses, length, weight * (REFERENCE_WORDS / length) ** 0.5)


def _few_documents(collection: Collection, chance: random.Random) -> Collection:
    size = min(chance.choice([1, 3, 8]), len(collection.documents))
    return analyse(canonical(chance.sample(collection.documents, size)))


def _keyword_queries(
    collection: Collection, examples: Sequence[Example], chance: random.Random
) -> Iterator[tuple[Collection, str, tuple[str, ...]]]:
    """A view, a few words of a reference sentence that it has, and as the answer all such sentences with them."""
    texts = (text for each in examples for text in each.references)
    sentences = [parse_query(sentence) for text in texts for sentence in split_sentences(text)[1]]
    for number in range(_KEYWORD_QUERIES if sentences else 0):
        view = _few_documents(collection, chance) if number % 4 else collection
        # A sentence whose words the view mostly has is likely to be about something that the view says.
        source = max(
            chance.choices(sentences, k=4), key=lambda each: len(view.find(each.terms)) / (len(each.terms) + 2)
        )
        found = [(word, term) for word, term in zip(source.words, source.terms, strict=True) if term in view.term_ids]
        if keywords := dict(chance.sample(found, min(chance.choice([1, 2, 2, 3]), len(found)))):
            answer = [each.text for each in sentences if set(keywords.values()) <= set(each.terms)]
            yield view, " ".join(keywords), (" ".join(answer),)
