import random

import numpy as np
import pytest
from hypothesis import given
from numpy.testing import assert_allclose
from scipy.spatial.distance import jensenshannon

import qfsum
from qfsum.summarizer.ordering.classes import estimate_memberships, jensen_shannon, transition_matrix
from qfsum.summarizer.ordering.sequences import (
    greedy_order,
    historical_order,
    majority_order,
    probabilistic_order,
)

from support import collection_of, texts

METHODS = ("ho", "mo", "po", "chronological")
STORY = [
    "Heavy rain swelled the river on Monday.",
    "The levee broke near the old mill.",
    "Rescue boats carried families to the school.",
    "Insurers estimate the losses at ten million.",
]


def classes(*documents):
    return [[int(digit) - 1 for digit in document] for document in documents]


def test_ho_gives_the_papers_example():
    order = historical_order(classes("231", "231", "321", "321", "32", "23", "12323232"), 3)
    assert [label + 1 for label in order] in ([2, 3, 1], [3, 2, 1])


def test_mo_starts_with_the_greatest_net_weight():
    before = np.array([[0, 2, 1], [0, 0, 0], [0, 0, 0]])
    assert list((before - before.T).sum(axis=1)) == [3, -2, -1]
    assert greedy_order(before)[0] == 0
    assert majority_order(classes("312", "32", "3121"), 3) == [2, 0, 1]


def test_po_forgets_the_history_that_ho_keeps():
    sequences = classes("12", "12", "12", "13", "13", "24")
    assert historical_order(sequences, 4) == [0, 1, 2, 3]
    assert probabilistic_order(sequences, 4) == [0, 1, 3, 2]


@given(texts)
def test_jensen_shannon_equals_scipys(documents):
    counts = collection_of(documents).counts
    counts = counts[np.flatnonzero(np.diff(counts.indptr))]
    rows = counts.toarray()
    expected = [[jensenshannon(a, b, base=2) ** 2 for b in rows] for a in rows]
    assert_allclose(jensen_shannon(counts).ravel(), np.ravel(expected), atol=1e-8)


def test_the_graph_stops_growing_once_it_is_connected():
    distances = np.array([[0, 0.2, 0.9, 1], [0.2, 0, 0.5, 1], [0.9, 0.5, 0, 1], [1, 1, 1, 0]])
    joined = transition_matrix(distances) > 0
    assert joined.astype(int).tolist() == [[1, 1, 0, 0], [1, 1, 1, 0], [0, 1, 1, 0], [0, 0, 0, 1]]


def test_em_raises_the_likelihood():
    arrivals = np.random.default_rng(0).random((12, 3))
    memberships = estimate_memberships(arrivals)
    assert_allclose(memberships.sum(axis=1), 1)
    assert np.log((memberships * arrivals).sum(axis=0)).sum() > np.log(arrivals.sum(axis=0) / 3).sum()


@pytest.mark.parametrize("method", ["ho", "mo", "chronological"])
def test_an_order_that_the_sources_agree_on_is_recovered(method):
    documents = [
        " ".join(STORY),
        " ".join(STORY[:3]) + " Crops failed.",
        "Roads shut. " + " ".join(STORY[1:]),
    ]
    dated = [{"text": text, "date": f"2026-03-0{day}"} for day, text in enumerate(documents, 1)]
    assert qfsum.order(STORY[::-1], dated, method=method) == STORY


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("documents", [[], [""], [" ".join(STORY)]])
def test_any_sentences_come_back_in_an_order_that_ignores_the_given_one(method, documents):
    sentences = [*STORY, STORY[0], "", "Of the and.", "Zebras graze."]
    shuffled = random.Random(0).sample(sentences, len(sentences))
    ordered = qfsum.order(shuffled, documents, query="flood", method=method)
    assert sorted(ordered) == sorted(sentences)
    assert ordered == qfsum.order(sentences, documents, query="flood", method=method)
    assert qfsum.order([], documents, method=method) == []
