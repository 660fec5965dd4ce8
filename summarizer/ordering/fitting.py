"""Fit the ordering network to the order of sentences in reference summaries."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from operator import itemgetter

import numpy as np

from qfsum.schemas.records import Document
from qfsum.summarizer.analysis import analyse
from qfsum.summarizer.arrays import Floats
from qfsum.summarizer.model.network import Network, fit_network, logistic_mean
from qfsum.summarizer.ordering.features import FEATURES, pair_features
from qfsum.summarizer.query import parse_query
from qfsum.summarizer.sentences import split_sentences
from qfsum.summarizer.vectors import vectorize

# A topic's documents, query, reference summaries and weight.
Example = tuple[tuple[Document, ...], str, Sequence[str], float]

# Dated documents are shown a second time without their dates, with this share of the weight.
_UNDATED_SHARE = 0.25
# These bound the time and the memory that one reference takes.
_MOST_SENTENCES = 100
_MOST_PAIRS = 128


def reference_sentences(text: str) -> list[str]:
    """The lines of a reference that has several, and otherwise its sentences."""
    lines = [line for line in map(str.strip, text.splitlines()) if line]
    return lines if len(lines) > 1 else split_sentences(text)[1]


def fit_ordering(examples: Iterable[Example]) -> Network | None:
    """The network for `fitted_order`, or None if no reference has two sentences.

    A topic's weight is shared evenly among its references, whatever their lengths.
    """
    random = np.random.default_rng(0)
    columns, targets, weights = [], [], []
    for features, weight in _references(examples):
        first, second = np.nonzero(~np.eye(features.shape[1], dtype=bool))
        kept = random.permutation(len(first))[:_MOST_PAIRS]
        columns.append(features[:, first[kept], second[kept]])
        targets.append((first[kept] < second[kept]).astype(float))
        weights.append(np.full(len(kept), weight / len(kept)))
    if not columns:
        return None
    pairs = np.concatenate(columns, axis=1)
    columns.clear()
    return fit_network(
        FEATURES,
        pairs,
        np.concatenate(targets),
        logistic_mean,
        weight=np.concatenate(weights),
        units=48,
        decay=0.003,
        steps=3000,
        batch=1024,
    )


def _references(examples: Iterable[Example]) -> Iterator[tuple[Floats, float]]:
    """The pair features and the weight of each reference. Consecutive topics on one collection share its analysis."""
    for documents, topics in groupby(examples, itemgetter(0)):
        references = []
        for _, text, summaries, weight in topics:
            split = [sentences[:_MOST_SENTENCES] for sentences in map(reference_sentences, summaries)]
            usable = [sentences for sentences in split if len(sentences) > 1 and weight > 0]
            query = parse_query(text)
            references += [(query, sentences, weight / len(usable)) for sentences in usable]
        if not references:
            continue
        loose = [sentence for _, sentences, _ in references for sentence in sentences]
        collection = analyse(documents, loose)
        vectors = vectorize(collection)
        views = [(collection, 1.0)]
        if any(document.date for document in documents):
            undated = replace(collection, documents=tuple(replace(document, date=None) for document in documents))
            views = [(collection, 1 - _UNDATED_SHARE), (undated, _UNDATED_SHARE)]
        start = len(collection) - len(loose)
        for query, sentences, weight in references:
            for view, share in views:
                yield pair_features(view, vectors, start + np.arange(len(sentences)), query), weight * share
            start += len(sentences)
