"""Put chosen sentences into reading order."""

from itertools import count, takewhile

import numpy as np

from qfsum.schemas.settings import Ordering
from qfsum.summarizer.analysis import LOOSE, Collection
from qfsum.summarizer.arrays import Ints
from qfsum.summarizer.model.network import Network
from qfsum.summarizer.ordering.classes import classify
from qfsum.summarizer.ordering.fitted import fitted_order
from qfsum.summarizer.ordering.sequences import historical_order, majority_order, probabilistic_order
from qfsum.summarizer.query import Query
from qfsum.summarizer.selection import Choice
from qfsum.summarizer.vectors import Vectors

_BY_CLASS = {"ho": historical_order, "mo": majority_order, "po": probabilistic_order}


def order_choice(
    collection: Collection, vectors: Vectors, choice: Choice, query: Query, settings: Ordering, network: Network
) -> Ints:
    """A follower moves with the sentence that it follows, and a sentence that the budget cuts stands last."""
    whole = len(choice.sentences) - (choice.cut is not None)
    heads = np.array([sentence for sentence in choice.sentences[:whole] if sentence not in choice.followers], int)
    order = []
    for head in order_sentences(collection, vectors, heads, query, settings, network).tolist():
        order += [head, *takewhile(choice.followers.__contains__, count(head + 1))]
    return np.array([*order, *choice.sentences[whole:]])


def order_sentences(
    collection: Collection, vectors: Vectors, chosen: Ints, query: Query, settings: Ordering, network: Network
) -> Ints:
    """A permutation of `chosen`, which comes best first."""
    if settings.method == "rank" or len(chosen) < 2:
        return chosen
    if settings.method == "fitted":
        return chosen[fitted_order(collection, vectors, chosen, query, network)]
    cosines = vectors.unit @ vectors.unit[chosen].T.toarray()
    if settings.method == "chronological":
        return chosen[np.argsort(_sources(collection, chosen, cosines), kind="stable")]
    return chosen[_BY_CLASS[settings.method](classify(collection, chosen, cosines), len(chosen))]


def _sources(collection: Collection, chosen: Ints, cosines: np.ndarray) -> Ints:
    """Each sentence itself or, for a loose one, the most like it. Documents are in date order already."""
    in_document = collection.document != LOOSE
    nearest = np.where(in_document[:, None], cosines, -1).argmax(axis=0)
    return np.where(in_document[chosen], chosen, nearest)
