"""The fast kernels against literal, dense transcriptions of the first paper's formulas."""

import numpy as np
from hypothesis import assume, given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from qfsum.schemas.settings import Selection, Similarity
from qfsum.summarizer.expansion import term_moments, textrank_terms
from qfsum.summarizer.graph import Parts, build_graph
from qfsum.summarizer.query import parse_query
from qfsum.summarizer.ranking import manifold_rank, query_overlap, textrank
from qfsum.summarizer.selection import select_with_penalty
from qfsum.summarizer.vectors import query_vector, vectorize

from support import collection_of, sentences, texts

texts = texts.filter(lambda documents: collection_of(documents).is_content.any())
weights = st.builds(Similarity, st.floats(0.1, 1), st.floats(0, 1), st.floats(0, 1))


def cosine(a, b):
    return a @ b / (np.linalg.norm(a) * np.linalg.norm(b) or 1)


def overlap(a, b):
    return len(a & b) / (min(len(a), len(b)) or 1)


def dense_x(collection):
    counts = collection.counts.toarray()
    isf = np.maximum(np.log(len(counts) / (1 + (counts > 0).sum(axis=0))), 0.05)
    return counts / np.maximum(counts.sum(axis=1, keepdims=True), 1) * isf


def term_sets(collection):
    names = np.array(list(collection.term_ids))
    return [set(names[row > 0]) for row in collection.counts.toarray()]


def dense_w(collection, similarity):
    x, terms, size = dense_x(collection), term_sets(collection), len(collection)
    w = np.zeros((size, size))
    for i, j in np.ndindex(size, size):
        near = collection.document[i] == collection.document[j] and abs(i - j) <= 4
        w[i, j] = (
            similarity.cosine * (1 if i == j else cosine(x[i], x[j]))
            + similarity.overlap * (1 if i == j else overlap(terms[i], terms[j]))
            + similarity.proximity * near * 0.1 ** abs(i - j)
        )
    return w


def prepare(documents, similarity):
    collection = collection_of(documents)
    vectors = vectorize(collection)
    return (
        collection,
        vectors,
        build_graph(Parts(collection, vectors), similarity),
    )


@given(texts, weights)
def test_graph_products_equal_the_dense_matrix(documents, similarity):
    collection, _, graph = prepare(documents, similarity)
    columns = [graph.column(sentence) for sentence in range(len(collection))]
    assert_allclose(columns, dense_w(collection, similarity), atol=1e-12)


@given(texts, sentences, weights, st.floats(0.05, 0.95))
def test_manifold_ranking_equals_the_closed_form(documents, text, similarity, alpha):
    collection, vectors, graph = prepare(documents, similarity)
    query, x = parse_query(text), dense_x(collection)
    expanded = query_vector(query, collection, vectors) + x.mean(axis=0)
    w = np.pad(dense_w(collection, similarity), (1, 0))
    w[0, 0] = similarity.cosine + similarity.overlap + similarity.proximity
    w[0, 1:] = w[1:, 0] = [
        similarity.cosine * cosine(expanded, row) + similarity.overlap * overlap(set(query.terms), terms)
        for row, terms in zip(x, term_sets(collection), strict=True)
    ]
    root = np.diag(w.sum(axis=1) ** -0.5)
    identity = np.eye(len(w))
    expected = np.linalg.solve(identity - alpha * root @ w @ root, (1 - alpha) * identity[0])
    found = manifold_rank(graph, vectors, expanded, query_overlap(query, collection), alpha, 1e-7)
    assert_allclose(found, expected[1:], atol=1e-5)


@given(texts, sentences, weights)
def test_textrank_is_the_fixed_point_of_its_iteration(documents, text, similarity):
    collection, vectors, graph = prepare(documents, similarity)
    query = query_vector(parse_query(text), collection, vectors)
    w = dense_w(collection, similarity)
    bias = np.array([cosine(query, row) for row in dense_x(collection)])
    bias = bias / bias.sum() if bias.any() else np.full(len(w), 1 / len(w))
    expected = bias
    for _ in range(60):
        expected = 0.6 * (w / w.sum(axis=1, keepdims=True)).T @ expected + 0.4 * bias
    assert_allclose(textrank(graph, vectors, query, 0.6, 1e-7), expected, atol=1e-5)


@given(texts)
def test_mean_variance_and_textrank_expansions_equal_their_formulas(documents):
    collection, vectors, _ = prepare(documents, Similarity())
    assume(len(collection) > 1)
    x = dense_x(collection)
    assert_allclose(term_moments(vectors), [x.mean(axis=0), x.var(axis=0, ddof=1)], atol=1e-12)
    ranks = np.linspace(1, 2, len(x))
    mass = (x / np.maximum(x.sum(axis=1, keepdims=True), 1e-30)).T @ ranks
    chosen = textrank_terms(vectors, ranks, 3) == 1
    assert chosen.sum() == min(3, (mass > 0).sum())
    assert mass[chosen].min() >= mass[~chosen].max(initial=0) - 1e-6


def test_the_penalty_passes_over_a_paraphrase():
    documents = [
        "Rain flooded the river town.",
        "The river town flooded in rain.",
        "The mayor has a levee plan.",
    ]
    collection, vectors, graph = prepare(documents, Similarity())
    scores = np.array([1, 0.9, 0.5])
    chosen = [
        select_with_penalty(collection, vectors, graph, scores, 11, Selection(penalty=penalty)).sentences
        for penalty in (0, 8)
    ]
    assert chosen == [(0, 1), (0, 2)]
