import random
from itertools import combinations

import numpy as np
import pytest
from numpy.testing import assert_allclose

from qfsum.summarizer.analysis import analyse
from qfsum.summarizer.model.network import Network
from qfsum.summarizer.ordering.features import FEATURES, pair_features
from qfsum.summarizer.ordering.fitted import fitted_order
from qfsum.summarizer.ordering.fitting import fit_ordering, reference_sentences
from qfsum.summarizer.ordering.tau import kendall_tau
from qfsum.summarizer.query import parse_query
from qfsum.summarizer.single import as_documents
from qfsum.summarizer.vectors import vectorize

STORY = [
    "Heavy rain flooded the valley.",
    "Engineers inspected the cracked dam.",
    "Farmers replanted the valley orchards.",
    "The council approved a stronger dam.",
]
OTHER = ["Insurers counted the flooded orchards.", "Heavy claims worried the council."]
RETOLD = ["Rain flooded everything.", "Engineers inspected it.", "Farmers replanted.", "A stronger one was approved."]


def network_of(weights):
    linear = np.zeros(len(FEATURES), np.float32)
    for name, weight in weights.items():
        linear[FEATURES.index(name)] = weight
    bound, none = np.full(len(FEATURES), 1e6, np.float32), np.zeros(0, np.float32)
    return Network(FEATURES, -bound, bound, linear, np.zeros((0, len(FEATURES)), np.float32), none, none, 0.0)


ARBITRARY = network_of(dict(zip(FEATURES, np.random.default_rng(0).normal(0, 0.3, len(FEATURES)), strict=True)))


def prepared(sentences, documents):
    collection = analyse(as_documents(documents), sentences)
    return collection, vectorize(collection), np.arange(len(collection) - len(sentences), len(collection))


def ordered(sentences, documents, network, query=""):
    return [sentences[index] for index in fitted_order(*prepared(sentences, documents), parse_query(query), network)]


def features_of(sentences, documents, query=""):
    return pair_features(*prepared(sentences, documents), parse_query(query))


@pytest.mark.parametrize(("order", "tau"), [([0, 1, 2], 1), ([2, 1, 0], -1), ([1, 0, 2], 1 / 3), ([0], 1), ([], 1)])
def test_kendall_tau(order, tau):
    assert kendall_tau(order) == pytest.approx(tau)


def test_a_reference_is_split_by_lines_if_it_has_several():
    assert reference_sentences("It rained. It poured.\n\n It stopped.\n") == ["It rained. It poured.", "It stopped."]
    assert reference_sentences("It rained. It poured.\n") == ["It rained.", "It poured."]


def test_features_have_distinct_names():
    assert features_of(RETOLD, STORY).shape == (len(set(FEATURES)), 4, 4)


@pytest.mark.parametrize(
    ("feature", "sentences", "documents", "query"),
    [
        ("earlier year", ["Work began in the 1980s.", "A dam opened in 1994."], [], ""),
        ("earlier month", ["Work began in March 1994.", "A dam opened in Nov. 1994."], [], ""),
        ("close sentences precede", RETOLD, [" ".join(STORY)], ""),
        ("like sentences are older", RETOLD[:2], [{"text": STORY[n], "date": f"200{n}-01-01"} for n in (1, 0)], ""),
        ("full name, then short", ["Mayor Ilse Varga spoke.", "Critics doubted Varga."], [], ""),
        ("'a', then 'the'", ["Workers built a dam.", "Floods broke the dam."], [], ""),
    ],
)
def test_evidence_points_to_the_earlier_sentence(feature, sentences, documents, query):
    assert ordered(sentences, documents, network_of({feature: 1}), query) == sentences
    assert ordered(sentences, documents, network_of({feature: -1}), query) == sentences[::-1]


def test_answers_can_follow_the_order_of_the_questions():
    network, answers = network_of({"difference in part of query": -1}), ["Rain was the cause.", "The cost was high."]
    assert ordered(answers, [], network, "What was the cause? What was the cost?") == answers
    assert ordered(answers, [], network, "What was the cost? What was the cause?") == answers[::-1]


def test_precedence_agrees_with_a_literal_sum_over_source_pairs():
    collection, vectors, chosen = prepared(RETOLD, [" ".join(STORY), " ".join(OTHER)])
    unit = vectors.unit.toarray()
    like = (unit[chosen] @ unit[: chosen[0]].T) ** 2
    like /= like.sum(axis=1, keepdims=True)
    before = sum(
        np.outer(like[:, first], like[:, second])
        for first, second in combinations(range(chosen[0]), 2)
        if collection.document[first] == collection.document[second]
    )
    features = pair_features(collection, vectors, chosen, parse_query(""))
    assert_allclose(features[FEATURES.index("like sentences precede")], before - before.T, atol=1e-5)


@pytest.mark.parametrize("date", [None, "2001-05-01"])
def test_the_order_of_documents_without_distinct_dates_carries_no_weight(date):
    def features(ids):
        texts = " ".join(STORY), " ".join(OTHER)
        documents = [{"doc_id": name, "text": text, "date": date} for name, text in zip(ids, texts, strict=True)]
        return features_of(RETOLD, documents, "dam")

    assert_allclose(features("ab"), features("ba"), atol=1e-4)


def test_the_given_order_does_not_matter():
    sentences, documents = RETOLD + OTHER, [" ".join(STORY), " ".join(OTHER)]
    shuffles = (random.Random(seed).sample(sentences, len(sentences)) for seed in range(8))
    assert len({tuple(ordered(shuffle, documents, ARBITRARY, "flooded dam")) for shuffle in shuffles}) == 1


@pytest.mark.parametrize("extra", [[], OTHER])
def test_sentences_of_one_document_and_their_copies_keep_its_order(extra):
    contrary, documents = network_of({"close sentences precede": -5}), [" ".join(STORY), " ".join(extra)]
    collection = analyse(as_documents(documents))
    chosen = np.arange(len(collection))[::-1]
    order = fitted_order(collection, vectorize(collection), chosen, parse_query(""), contrary)
    for result in ([collection.texts[index] for index in chosen[order]], ordered(extra + STORY, documents, contrary)):
        assert [text for text in result if text in STORY] == STORY
        assert [text for text in result if text not in STORY] == extra


@pytest.mark.parametrize("query", ["", "the", "What broke the dam?"])
@pytest.mark.parametrize("documents", [[], [""], ["It is."], ["", {"text": STORY[1], "date": "2001-01-01"}, STORY[0]]])
@pytest.mark.parametrize("sentences", [["Dams."], ["", ""], ["", "It was.", "?"], ["Dams.", "Dams."], ["", *RETOLD]])
def test_bare_input_gives_a_permutation(sentences, documents, query):
    with np.errstate(divide="raise", invalid="raise"):
        assert np.isfinite(features_of(sentences, documents, query)).all()
        assert sorted(ordered(sentences, documents, ARBITRARY, query)) == sorted(sentences)


def test_many_sentences_are_ordered_against_a_panel():
    sentences = [f"Batch {number * 37 % 400} left in {1600 + number}." for number in range(400)]
    result = ordered(sentences[::-1], STORY, network_of({"earlier year": 1}))
    assert kendall_tau([sentences.index(text) for text in result]) > 0.95


def test_fitting_learns_the_habit_of_the_references():
    draw = random.Random(0)

    def newest_first():
        years = sorted(draw.sample(range(1950, 2020), 4), reverse=True)
        return [f"{draw.choice(RETOLD)[:-1]} in {year}." for year in years]

    documents = as_documents([{"text": " ".join(STORY), "date": "2021-01-01"}])
    network = fit_ordering((documents, "dam", ["\n".join(newest_first())], 1.0) for _ in range(40))
    unseen = newest_first()
    assert network.features == FEATURES
    assert ordered(unseen[::-1], documents, network, "dam") == unseen
    assert ordered(unseen[::-1], [" ".join(STORY)], network, "dam") == unseen


def test_nothing_is_fitted_without_two_sentences_in_a_reference():
    assert fit_ordering([]) is None
    assert fit_ordering([(as_documents(STORY), "dam", ["One sentence.", ""], 1.0)]) is None
