"""Focus and coverage, through the default preset."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.stats import nbinom

import qfsum
from qfsum.summarizer.arrays import best_first
from qfsum.summarizer.coverage import use_values
from qfsum.summarizer.packing import Problem, pack

from support import example, example_topics, sentences, texts

DOCUMENTS = example("documents")


@given(texts, sentences, st.integers(1, 700))
def test_a_summary_is_whole_distinct_sentences_unless_none_fits(documents, query, words):
    summary = qfsum.summarize(query, documents, words)
    found = summary.text.splitlines()
    assert summary.word_count <= words
    assert len(set(found)) == len(found)
    assert bool(found) == (summary.status != "empty")
    assert all(line.endswith(".") for line in found) or (len(found) == 1 and summary.word_count == words)


def test_a_pooled_collection_is_narrowed_to_the_querys_subject():
    for topic, _ in example_topics():
        summary = qfsum.summarize(f"{topic['title']}\n{topic['query']}", DOCUMENTS, 150)
        assert {sentence.extra["collection_id"] for sentence in summary.sentences} == {topic["collection_id"]}


def test_different_queries_on_one_collection_get_different_summaries():
    documents = [row for row in DOCUMENTS if row["collection_id"] == "flood"]
    first, second = (
        set(qfsum.summarize(topic["query"], documents, 100).text.splitlines())
        for topic in example("topics")
        if topic["collection_id"] == "flood"
    )
    assert len(first & second) <= len(first) / 2
    assert any("2,300 homes" in line for line in first - second)
    assert any("cost" in line for line in second - first)


def test_every_part_of_a_query_is_answered():
    documents = [row for row in DOCUMENTS if row["collection_id"] == "flood"]
    aside = "Volunteers at the Ansel River flood shelter cared for ninety stranded pets and horses."
    query = "What damage did the flood do? What happened to the pets?"
    assert aside in qfsum.summarize(query, [*documents, aside], 100).text


def test_syndicated_copies_do_not_outvote_the_rest():
    topic, documents = example_topics()[0]
    loud = documents[-1]
    copies = [loud | {"doc_id": f"z{number}", "text": f"{loud['text']} (Wire {number})"} for number in range(30)]
    plain, flooded = (qfsum.summarize(topic["query"], rows, 100) for rows in (documents, documents + copies))
    texts = [set(summary.text.splitlines()) for summary in (plain, flooded)]
    assert len(texts[0] & texts[1]) >= len(texts[0]) / 2
    assert not any(sentence.doc_id.startswith("z") for sentence in flooded.sentences)


def test_forms_filled_in_anew_are_not_taken_for_copies():
    form = "{} reported that its quarterly revenue rose sharply on strong demand for its main products abroad."
    assert (
        "Borealis"
        in qfsum.summarize("Borealis revenue", [form.format(n) for n in ("Acme", "Borealis", "Corvid")], 20).text
    )


def test_a_large_budget_is_filled_without_repeats():
    summary = qfsum.summarize("What happened?", DOCUMENTS, 1500, settings={"focus.threshold": 0})
    assert 1450 < summary.word_count <= 1500
    assert len({sentence.text for sentence in summary.sentences}) == len(summary.sentences)


def test_a_use_is_worth_the_chance_of_that_many():
    means = np.array([0.01, 0.7, 9.0])
    values = use_values(means)[:-1]
    assert_allclose(values, nbinom.sf(np.arange(len(values))[:, None], 6, 6 / (6 + means)), atol=1e-5)


@given(st.lists(st.floats(-1e6, 1e6, width=32)))
def test_best_first_is_a_stable_descending_sort(scores):
    assert best_first(np.array(scores)).tolist() == sorted(range(len(scores)), key=lambda index: -scores[index])


@pytest.mark.parametrize("seed", range(20))
def test_packing_equals_a_literal_greedy(seed):
    random = np.random.default_rng(seed)
    grams = [random.integers(0, 12, random.integers(1, 8)) for _ in range(9)]
    words = random.integers(3, 12, 9)
    values = np.vstack([-np.sort(-random.random((3, 12)), axis=0), np.zeros(12)])

    def worth(chosen):
        counts = np.bincount(np.concatenate([[], *(grams[index] for index in chosen)]).astype(int), minlength=12)
        return sum(values[:count, gram].sum() for gram, count in enumerate(counts))

    chosen = []
    while fits := [i for i in range(9) if i not in chosen and words[[*chosen, i]].sum() <= 30]:
        chosen.append(max(fits, key=lambda i: (worth([*chosen, i]) - worth(chosen)) / (words[i] + 2)))
    owner = np.repeat(np.arange(9), list(map(len, grams)))
    none = np.zeros((9, 9), bool)
    problem = Problem(
        words, owner, np.concatenate(grams), values, np.zeros(12, int), np.eye(9), none, none[0], np.ones(9)
    )
    assert np.flatnonzero(pack(problem, 30, 2)).tolist() == sorted(chosen)


def test_a_short_question_gets_its_best_answer_even_if_that_fills_the_budget():
    documents = [row for row in DOCUMENTS if row["collection_id"] == "flood"]
    assert "undermined by water" in qfsum.summarize("Why did the levee fail?", documents, 35).text


def test_a_summary_opens_with_a_sentence_that_opens_a_document():
    for topic, documents in example_topics():
        opens = [sentence.start < 40 for sentence in qfsum.summarize(topic["query"], documents, 100).sentences]
        assert opens[0] == any(opens)
