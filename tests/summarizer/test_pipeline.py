import pytest
from hypothesis import given
from hypothesis import strategies as st

import qfsum

from support import example_topics, sentences, texts

ONLY_WORDNET = {"expansion": {"mean": 0, "variance": 0, "textrank": 0}, "output.expansion_terms": 100}


@given(texts, sentences, st.integers(1, 60))
def test_a_summary_is_distinct_source_sentences_within_the_budget(documents, query, words):
    sources = [{"doc_id": number, "text": text} for number, text in enumerate(documents)]
    summary = qfsum.summarize(query, sources, words, preset="paper")
    assert summary.word_count <= words
    assert [sentence.position for sentence in summary.sentences] == list(range(len(summary.sentences)))
    assert len({sentence.text for sentence in summary.sentences}) == len(summary.sentences)
    for sentence in summary.sentences:
        assert documents[int(sentence.doc_id)][sentence.start : sentence.end] == sentence.text
    assert all(sentence.text.endswith(".") for sentence in summary.sentences[:-1])


@given(texts, sentences, st.randoms())
def test_the_order_and_repeats_of_documents_change_nothing(documents, query, random):
    shuffled = random.sample(documents * 2, 2 * len(documents))
    assert qfsum.summarize(query, shuffled, 20) == qfsum.summarize(query, documents, 20)


def test_the_paper_fills_the_budget_exactly():
    for topic, documents in example_topics():
        assert qfsum.summarize(topic["query"], documents, 75, preset="paper").word_count == 75


def test_wordnet_reaches_a_synonym_and_weighs_it_by_distance():
    documents = ["The car stalled. An automobile burned. A truck skidded. Philosophy endures."]
    summary = qfsum.summarize("car", documents, preset="paper", settings=ONLY_WORDNET)
    terms = {term.term: term for term in summary.expansion}
    assert (terms["car"].source, terms["automobile"].source) == ("query", "wordnet")
    assert terms["automobile"].weight == pytest.approx(terms["car"].weight, abs=1e-5)
    assert terms["truck"].weight == pytest.approx(terms["car"].weight / 3, abs=1e-5)
    assert "philosophy" not in terms


@pytest.mark.parametrize("limit", [{"expansion.wordnet_distance": 1}, {"expansion.wordnet_neighbours": 10}])
def test_wordnet_limits_hold(limit):
    documents = ["The car stalled. A truck skidded. Philosophy endures."]
    summary = qfsum.summarize("car", documents, preset="paper", settings=ONLY_WORDNET | limit)
    assert [term.term for term in summary.expansion] == ["car"]


@pytest.mark.parametrize(
    ("query", "documents", "status"),
    [
        ("flood", [], "empty"),
        ("flood", ["", None, "... of the ..."], "empty"),
        ("zebra", ["The river flooded the town."], "generic"),
        ("what is it", ["The river flooded the town."], "generic"),
        ("floods", ["The river flooded the town."], "ok"),
    ],
)
def test_status_says_how_far_the_query_was_answered(query, documents, status):
    summary = qfsum.summarize(query, documents)
    assert summary.status == status
    assert bool(summary.reason) == (status != "ok")
    assert bool(summary.text) == (status != "empty")


def test_the_later_version_of_a_document_wins():
    old = {"doc_id": "a", "text": "The levee held.", "date": "2026-03-01"}
    new = {"doc_id": "a", "text": "The levee broke.", "date": "2026-03-02", "url": "here"}
    (sentence,) = qfsum.summarize("levee", [new, old]).sentences
    assert (sentence.text, sentence.extra) == ("The levee broke.", {"url": "here"})
    with pytest.raises(qfsum.InputError, match="doc_id 'a'"):
        qfsum.summarize("levee", [old, new | {"date": old["date"]}])


@pytest.mark.parametrize("documents", [[{"body": "x"}], [b"bytes"], [{"text": "x", "date": "soon"}], ["\ud800"]])
def test_a_bad_document_is_named(documents):
    with pytest.raises(qfsum.InputError, match=r"documents\[0\]"):
        qfsum.summarize("levee", documents)
