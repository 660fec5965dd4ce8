"""Run the networks: how much of each sentence, word and pair of words would a good summary use?

Outputs are logarithms of expected uses, in a summary of `REFERENCE_WORDS` words.
"""

from dataclasses import dataclass

import numpy as np

from qfsum.summarizer.arrays import Floats, Ints, best_first
from qfsum.summarizer.model.evidence import Evidence, Features, stack
from qfsum.summarizer.model.gram_features import Pairs, Tally, pair_features, tally_sentences, word_features
from qfsum.summarizer.model.network import Network
from qfsum.summarizer.model.sentence_features import Described, describe
from qfsum.summarizer.model.weights import Weights

REFERENCE_WORDS = 250


@dataclass(frozen=True, slots=True, eq=False)
class Forecast:
    """`worth` (N,) is the expected use of each sentence, per word; `word_rates` (V,) is the word network's output."""

    evidence: Evidence
    described: Described
    tally: Tally
    worth: Floats
    word_rates: Floats
    weights: Weights


def forecast(evidence: Evidence, weights: Weights) -> Forecast:
    described = describe(evidence)
    worth = np.exp(predict(weights.sentences, described.topic | described.sentences))
    tally = tally_sentences(evidence, described, worth)
    rates = predict(weights.words, word_features(evidence, described, tally))
    return Forecast(evidence, described, tally, worth, rates, weights)


def forecast_pairs(known: Forecast, pairs: Pairs) -> Floats:
    features = pair_features(known.evidence, known.described, known.tally, known.word_rates, pairs)
    return predict(known.weights.pairs, features)


def predict(network: Network, features: Features) -> Floats:
    return network(stack(features, network.features))


def rank_sentences(known: Forecast) -> Ints:
    return rank_by_worth(known.evidence, known.worth)


def rank_by_worth(evidence: Evidence, worth: Floats) -> Ints:
    """The sentences that have content words, best first, with a slight lean toward fuller ones."""
    ranked = best_first(worth * evidence.focused.collection.lengths**0.1)
    return ranked[evidence.vectors.lengths[ranked] > 0]
