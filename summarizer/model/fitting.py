"""Fit all weights to topics that have reference summaries."""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, pairwise
from statistics import fmean

import numpy as np

from qfsum.schemas.config import preset_settings
from qfsum.schemas.records import Document
from qfsum.summarizer.analysis import Collection, analyse
from qfsum.summarizer.arrays import Floats
from qfsum.summarizer.candidates import Sieve
from qfsum.summarizer.documents import canonical
from qfsum.summarizer.model.evidence import Evidence, Features, stack
from qfsum.summarizer.model.fit_lexicon import fit_lexicon
from qfsum.summarizer.model.forecast import REFERENCE_WORDS, predict, rank_by_worth
from qfsum.summarizer.model.gram_features import Pairs, find_pairs, pair_features, tally_sentences, word_features
from qfsum.summarizer.model.lexicon import Lexicon
from qfsum.summarizer.model.network import Network, fit_network, poisson_mean
from qfsum.summarizer.model.sentence_features import describe
from qfsum.summarizer.model.weights import format_weights, shipped_weights, topic_mark
from qfsum.summarizer.ordering.fitting import fit_ordering
from qfsum.summarizer.pipeline import gather_evidence
from qfsum.summarizer.query import parse_query
from qfsum.summarizer.steps import Steps
from qfsum.summarizer.wordnet.lookup import WordNet

# Bounds the time and memory of a fit; more topics of one kind add little.
_MAX_TOPICS = 700
_LEXICON_FOLDS = 3
# Collections of several documents are also shown mixed with others, and cut down to a few documents, so that the
# networks learn other subjects and sizes. These are the weights of those views.
_MIXED_WEIGHT, _FEW_WEIGHT = 0.3, 0.1
_MIXED_COLLECTIONS = 50
_WORD_SHARE = 0.35


@dataclass(frozen=True, slots=True)
class Example:
    """Examples on one collection share the `documents` object, and stand together."""

    topic_id: str
    documents: tuple[Document, ...]
    query: str
    references: tuple[str, ...]


@dataclass(frozen=True, slots=True, eq=False)
class _Lesson:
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


def fit_weights(sets: Sequence[Sequence[Example]], wordnet: WordNet) -> bytes:
    """The weights file. Each of `sets` counts as much as any other, and the same input gives the same file."""
    marks = " ".join(sorted({topic_mark(each.topic_id, each.query) for examples in sets for each in examples}))
    sets = [examples[:: -(-len(examples) // _MAX_TOPICS)] for examples in sets]
    grouped = [[list(group) for _, group in groupby(examples, lambda each: id(each.documents))] for examples in sets]
    samples = [
        [
            (analyse(group[0].documents), [_terms(text) for each in group for text in each.references])
            for group in groups
        ]
        for groups in grouped
    ]
    # A lexicon that has seen a topic's references would look far more useful to the networks than it is.
    held_out = [
        Lexicon.from_json(fit_lexicon([_without_fold(own, fold) for own in samples], wordnet))
        for fold in range(_LEXICON_FOLDS)
    ]
    lessons = [
        lesson
        for groups, own in zip(grouped, samples, strict=True)
        for lesson in _lessons(groups, [collection for collection, _ in own], held_out, wordnet)
    ]
    ordering = fit_ordering(
        (each.documents, each.query, each.references, 1 / len(examples)) for examples in sets for each in examples
    )
    networks = _fit_networks(lessons) | {"ordering": ordering or shipped_weights().ordering}
    return format_weights(
        {name: network.to_json() for name, network in networks.items()}
        | {"lexicon": fit_lexicon(samples, wordnet), "fitted_on": marks}
    )


def _terms(text: str) -> tuple[str, ...]:
    return parse_query(text).sequence


def _without_fold(items: Sequence, fold: int) -> list:
    return [item for number, item in enumerate(items) if number % _LEXICON_FOLDS != fold]


def _lessons(
    groups: Sequence[Sequence[Example]],
    collections: Sequence[Collection],
    held_out: Sequence[Lexicon],
    wordnet: WordNet,
) -> Iterator[_Lesson]:
    topics = sum(map(len, groups))
    settings, chance = preset_settings("default"), random.Random(0)
    several = [collection for collection in collections if len(collection.documents) > 1][:_MIXED_COLLECTIONS]
    mixed = analyse(
        canonical(
            replace(document, doc_id=f"{number}/{document.doc_id}")
            for number, collection in enumerate(several)
            for document in collection.documents
        )
    )
    step = Steps()
    for number, (group, collection) in enumerate(zip(groups, collections, strict=True)):
        views = [(collection, 1.0)]
        if collection in several:
            few = chance.sample(collection.documents, min(chance.choice([1, 3, 8]), len(collection.documents)))
            views += [(mixed, _MIXED_WEIGHT), (analyse(canonical(few)), _FEW_WEIGHT)]
        for example in group:
            references = [_terms(text) for text in example.references]
            counts = Counter(gram for terms in references for gram in (*terms, *pairwise(terms)))
            uses = {gram: count / len(references) for gram, count in counts.items()}
            length = max(fmean(map(len, references)), 1)
            for view, weight in views:
                if view.is_content.any():
                    lexicon = held_out[number % _LEXICON_FOLDS]
                    evidence = gather_evidence(view, parse_query(example.query), settings, wordnet, lexicon, step)[0]
                    # Short references have fewer hits to learn from; this evens out half of that.
                    yield _Lesson(evidence, uses, length, weight / topics * (REFERENCE_WORDS / length) ** 0.5)


def _fit_networks(lessons: Sequence[_Lesson]) -> dict[str, Network]:
    """Each network reads the outputs of those before it."""
    evidence = [lesson.evidence for lesson in lessons]
    exposure = [np.log(lesson.length / REFERENCE_WORDS) for lesson in lessons]
    described = list(map(describe, evidence))

    features = [each.topic | each.sentences for each in described]
    offsets = [each.sentences["length"] + shift / 2 for each, shift in zip(described, exposure, strict=True)]
    sentences = _fit(lessons, features, [lesson.sentence_targets() for lesson in lessons], offsets, decay=6e-4)
    worth = [np.exp(predict(sentences, each)) for each in features]

    tallies = list(map(tally_sentences, evidence, described, worth))
    features = list(map(word_features, evidence, described, tallies))
    words = _fit(lessons, features, [lesson.word_targets() for lesson in lessons], exposure, decay=2e-4)
    rates = [predict(words, each) for each in features]

    pairs = []
    for lesson, each in zip(lessons, worth, strict=True):
        collection = lesson.evidence.focused.collection
        sieve = Sieve(
            collection,
            lesson.evidence.vectors.lengths,
            rank_by_worth(lesson.evidence, each).tolist(),
            lesson.evidence.query,
        )
        pairs.append(find_pairs(collection, sieve.candidates(max(round(lesson.length), 100)).sentences))
    features = list(map(pair_features, evidence, described, tallies, rates, pairs))
    targets = list(map(_Lesson.pair_targets, lessons, pairs))
    return {"sentences": sentences, "words": words, "pairs": _fit(lessons, features, targets, exposure, decay=1e-4)}


def _fit(
    lessons: Sequence[_Lesson],
    features: Sequence[Features],
    targets: Sequence[Floats],
    offsets: Sequence[Floats | float],
    decay: float,
) -> Network:
    names, sizes = tuple(features[0]), [len(target) for target in targets]
    return fit_network(
        names,
        np.hstack([stack(each, names) for each in features]),
        np.concatenate(targets),
        poisson_mean,
        weight=np.repeat([lesson.weight for lesson in lessons], sizes),
        offset=np.concatenate(list(map(np.broadcast_to, offsets, sizes))),
        decay=decay,
        units=24,
        steps=4000,
    )
