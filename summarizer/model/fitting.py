"""Fit all weights to topics that have reference summaries."""

from collections.abc import Sequence
from itertools import groupby

import numpy as np

from qfsum.summarizer.analysis import analyse
from qfsum.summarizer.arrays import Floats
from qfsum.summarizer.candidates import Sieve
from qfsum.summarizer.model.evidence import Features, stack
from qfsum.summarizer.model.fit_lexicon import fit_lexicon
from qfsum.summarizer.model.forecast import REFERENCE_WORDS, predict, rank_by_worth
from qfsum.summarizer.model.gram_features import find_pairs, pair_features, tally_sentences, word_features
from qfsum.summarizer.model.lessons import Example, Lesson, make_lessons
from qfsum.summarizer.model.lexicon import Lexicon
from qfsum.summarizer.model.network import Network, fit_network, poisson_mean
from qfsum.summarizer.model.sentence_features import describe
from qfsum.summarizer.model.weights import format_weights, shipped_weights, topic_mark
from qfsum.summarizer.ordering.fitting import fit_ordering
from qfsum.summarizer.query import parse_query
from qfsum.summarizer.wordnet.lookup import WordNet

# Bounds the time and memory of a fit; more topics of one kind add little.
_MAX_TOPICS = 700
_LEXICON_FOLDS = 3


def fit_weights(sets: Sequence[Sequence[Example]], wordnet: WordNet) -> bytes:
    """The weights file. Each of `sets` counts as much as any other, and the same input gives the same file."""
    marks = " ".join(sorted({topic_mark(each.topic_id, each.query) for examples in sets for each in examples}))
    sets = [examples[:: -(-len(examples) // _MAX_TOPICS)] for examples in sets]
    grouped = [[list(group) for _, group in groupby(examples, lambda each: id(each.documents))] for examples in sets]
    samples = [
        [
            (analyse(group[0].documents), [parse_query(text).sequence for each in group for text in each.references])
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
        for lesson in make_lessons(groups, [collection for collection, _ in own], held_out, wordnet)
    ]
    ordering = fit_ordering(
        (each.documents, each.query, each.references, 1 / len(examples)) for examples in sets for each in examples
    )
    networks = _fit_networks(lessons) | {"ordering": ordering or shipped_weights().ordering}
    return format_weights(
        {name: network.to_json() for name, network in networks.items()}
        | {"lexicon": fit_lexicon(samples, wordnet), "fitted_on": marks}
    )


def _without_fold(items: Sequence, fold: int) -> list:
    return [item for number, item in enumerate(items) if number % _LEXICON_FOLDS != fold]


def _fit_networks(lessons: Sequence[Lesson]) -> dict[str, Network]:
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
    targets = list(map(Lesson.pair_targets, lessons, pairs))
    return {"sentences": sentences, "words": words, "pairs": _fit(lessons, features, targets, exposure, decay=1e-4)}


def _fit(
    lessons: Sequence[Lesson],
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
