"""Order sentences with a network that was fitted to the order of sentences in reference summaries."""

import numpy as np

from qfsum.summarizer.analysis import LOOSE, Collection
from qfsum.summarizer.arrays import Floats, Ints, best_first, run_starts
from qfsum.summarizer.model.network import Network
from qfsum.summarizer.ordering.features import pair_features
from qfsum.summarizer.ordering.sequences import greedy_order
from qfsum.summarizer.query import Query
from qfsum.summarizer.vectors import Vectors

# Comparing all pairs is quadratic, so beyond this many sentences each meets only a panel of them.
_ALL_PAIRS = 100
_PANEL = 24


def fitted_order(collection: Collection, vectors: Vectors, chosen: Ints, query: Query, network: Network) -> list[int]:
    """Indices into `chosen`, in reading order.

    The network compares the sentences in pairs, and the one with the greatest lead over those left comes next.
    Sentences of one document, and exact copies of them, keep that document's order. If any sentence opens its document,
    one such comes first: it was written to be read with no context.
    """
    if len(chosen) < 2:
        return list(range(len(chosen)))
    # Starting from an order of our own keeps the caller's out of rounding errors and of the panel.
    texts = [collection.texts[index] for index in chosen.tolist()]
    origins = _origins(collection, chosen, texts)
    given = np.array(sorted(range(len(chosen)), key=lambda index: (texts[index], origins[index])))
    sentences, origins = chosen[given], origins[given]
    documents = collection.document[origins]
    order: Ints
    if documents.min() == documents.max() != LOOSE:
        order = np.arange(len(sentences))
    elif len(sentences) <= _ALL_PAIRS:
        order = np.array(greedy_order(_preferences(collection, vectors, sentences, query, network)))
    else:
        order = best_first(_leads_over_panel(collection, vectors, sentences, query, network))
    opens = (run_starts(collection.document) & (collection.document != LOOSE))[origins[order]]
    first = opens.argmax()  # 0 if there is none, which changes nothing
    order = np.insert(np.delete(order, first), 0, order[first])
    return given[_keep_source_order(order, documents[order], origins[order])].tolist()


def _origins(collection: Collection, chosen: Ints, texts: list[str]) -> Ints:
    """Each sentence itself or, for a loose one that a document holds word for word, the first such."""
    loose = np.flatnonzero(collection.document[chosen] == LOOSE).tolist()
    if not loose:
        return chosen
    first = dict(zip(reversed(collection.texts), reversed(range(len(collection))), strict=True))
    origins = chosen.copy()
    origins[loose] = [first[texts[index]] for index in loose]
    return origins


def _preferences(collection: Collection, vectors: Vectors, sentences: Ints, query: Query, network: Network) -> Floats:
    """(n, n) P(i before j) − P(j before i), from the mean of the log-odds that the two ways of asking give."""
    features = pair_features(collection, vectors, sentences, query)
    odds = network(features.reshape(len(features), -1)).reshape(features.shape[1:])
    return np.tanh((odds - odds.T) / 4)


def _leads_over_panel(
    collection: Collection, vectors: Vectors, sentences: Ints, query: Query, network: Network
) -> Floats:
    """(n,) each sentence's total preference over the same few, evenly drawn."""
    panel = sentences[np.linspace(0, len(sentences) - 1, _PANEL).astype(int)]
    leads = np.empty(len(sentences))
    batches = -(-len(sentences) // (_ALL_PAIRS - _PANEL))
    for batch in range(batches):
        together = np.concatenate([panel, sentences[batch::batches]])
        leads[batch::batches] = _preferences(collection, vectors, together, query, network)[_PANEL:, :_PANEL].sum(1)
    return leads


def _keep_source_order(order: Ints, documents: Ints, origins: Ints) -> Ints:
    """Each document keeps the places that its sentences won, and fills them in its own order."""
    places = np.flatnonzero(documents != LOOSE)
    result = order.copy()
    result[places[documents[places].argsort(kind="stable")]] = order[places[origins[places].argsort(kind="stable")]]
    return result
