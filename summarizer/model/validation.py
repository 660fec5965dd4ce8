"""Cross-validate a fit: how good are its weights on topics that they have not seen?"""

from collections.abc import Iterator, Sequence
from itertools import groupby
from statistics import fmean

from qfsum.schemas.config import override, preset_settings
from qfsum.summarizer.analysis import analyse
from qfsum.summarizer.model.fitting import fit_weights
from qfsum.summarizer.model.lessons import Example
from qfsum.summarizer.model.weights import Weights, parse_weights
from qfsum.summarizer.pipeline import summarize_topic
from qfsum.summarizer.rouge import References
from qfsum.summarizer.steps import Steps
from qfsum.summarizer.wordnet.lookup import WordNet

METRICS = ("ROUGE-1", "ROUGE-2", "ROUGE-SU4")


def cross_validate(sets: Sequence[Sequence[Example]], wordnet: WordNet, folds: int) -> list[list[float]]:
    """Each set's mean F1 by `METRICS`. Folds go by collection."""
    numbered = [list(_number_collections(examples)) for examples in sets]
    scores: list[list[list[float]]] = [[] for _ in sets]
    for fold in range(folds):
        training = [[each for number, each in examples if number % folds != fold] for examples in numbered]
        weights = parse_weights(fit_weights(training, wordnet))
        for own, examples, whole in zip(scores, numbered, sets, strict=True):
            own += _scores(
                [each for number, each in examples if number % folds == fold], _budget(whole), wordnet, weights
            )
    return [list(map(fmean, zip(*own, strict=True))) for own in scores]


def mean_scores(examples: Sequence[Example], wordnet: WordNet, weights: Weights) -> list[float]:
    return list(map(fmean, zip(*_scores(examples, _budget(examples), wordnet, weights), strict=True)))


def _budget(examples: Sequence[Example]) -> int:
    """The references' mean length."""
    return round(fmean(len(text.split()) for example in examples for text in example.references))


def _number_collections(examples: Sequence[Example]) -> Iterator[tuple[int, Example]]:
    for number, (_, group) in enumerate(groupby(examples, lambda each: id(each.documents))):
        yield from ((number, each) for each in group)


def _scores(examples: Sequence[Example], words: int, wordnet: WordNet, weights: Weights) -> Iterator[list[float]]:
    settings = override(preset_settings("default"), {"words": words})
    for documents, group in groupby(examples, lambda each: each.documents):
        collection, step = analyse(documents), Steps()
        for example in group:
            summary = summarize_topic(collection, example.query, settings, wordnet, weights, step)
            yield [score.f1 for score in References(example.references, None).score(summary.text, METRICS).values()]
