"""The method from end to end: analyse, expand, rank, select, order."""

from dataclasses import replace

import numpy as np

from qfsum.schemas.records import Sentence, Summary
from qfsum.schemas.settings import Settings
from qfsum.summarizer import expansion, ranking
from qfsum.summarizer.analysis import Collection
from qfsum.summarizer.arrays import Floats, Ints, best_first
from qfsum.summarizer.graph import Graph, build_graph, similarity_parts
from qfsum.summarizer.ordering import order_choice
from qfsum.summarizer.query import Query, parse_query
from qfsum.summarizer.selection import find_candidates, select_with_penalty
from qfsum.summarizer.steps import Steps
from qfsum.summarizer.vectors import Vectors, query_vector, vectorize
from qfsum.summarizer.wordnet.lookup import WordNet


def summarize_topic(collection: Collection, text: str, settings: Settings, wordnet: WordNet, step: Steps) -> Summary:
    """Answer the query `text`. Calls that share `step` share the work that they have in common."""
    if not collection.documents:
        return Summary("empty", "the topic has no documents")
    if not collection.is_content.any():
        return Summary("empty", "the documents have no usable text")
    query = step(parse_query, text)
    vectors = step(vectorize, collection)
    graph = step(build_graph, step(similarity_parts, collection, vectors), settings.similarity, len(collection))
    expanded = _expand(collection, vectors, graph, query, settings, wordnet, step)
    scores = _rank(collection, vectors, graph, query, expanded.vector, settings, step)
    choice = step(select_with_penalty, collection, vectors, graph, scores, settings.words, settings.selection)
    order = step(order_choice, collection, vectors, choice, settings.ordering)

    summary = Summary(
        "ok",
        sentences=_summary_sentences(collection, scores, order, choice.cut),
        expansion=step(expansion.top_terms, expanded, collection, settings.output.expansion_terms),
    )
    if settings.output.candidates:
        summary = replace(summary, candidates=_other_candidates(collection, vectors, scores, order, settings))
    if not any(term in collection.term_ids for term in query.terms):
        return replace(summary, status="generic", reason="no content word of the query is in the documents")
    return summary


def _expand(
    collection: Collection,
    vectors: Vectors,
    graph: Graph,
    query: Query,
    settings: Settings,
    wordnet: WordNet,
    step: Steps,
) -> expansion.Expanded:
    weights = settings.expansion
    original = step(query_vector, query, collection, vectors)
    similar = central = original  # stands in for an expansion whose weight is 0
    if weights.wordnet:
        lemmas = step(expansion.find_lemmas, collection, wordnet)
        limits = weights.wordnet_scale, weights.wordnet_distance, weights.wordnet_neighbours
        similar = step(expansion.wordnet_weights, query, collection, vectors, lemmas, wordnet, *limits)
    if weights.textrank:
        ranks = step(ranking.textrank, graph, vectors, original, settings.ranking.damping)
        central = step(expansion.textrank_terms, vectors, ranks, weights.textrank_terms)
    return step(expansion.expand, original, similar, step(expansion.term_moments, vectors), central, weights)


def _rank(
    collection: Collection,
    vectors: Vectors,
    graph: Graph,
    query: Query,
    expanded: Floats,
    settings: Settings,
    step: Steps,
) -> Floats:
    match settings.ranking.method:
        case "manifold":
            overlap = step(ranking.query_overlap, query, collection)
            return step(ranking.manifold_rank, graph, vectors, expanded, overlap, settings.ranking.alpha)
        case "textrank":
            return step(ranking.textrank, graph, vectors, expanded, settings.ranking.damping)
        case "lead":
            return step(ranking.lead_rank, collection)
        case "random":
            return step(ranking.random_rank, collection, query)


def _summary_sentences(collection: Collection, scores: Floats, order: Ints, cut: int | None) -> tuple[Sentence, ...]:
    last = len(order) - 1
    return tuple(
        _sentence(collection, scores, index, position, cut if position == last else None)
        for position, index in enumerate(order.tolist())
    )


def _other_candidates(
    collection: Collection, vectors: Vectors, scores: Floats, chosen: Ints, settings: Settings
) -> tuple[Sentence, ...]:
    others = find_candidates(vectors, settings.selection.min_terms)
    others[chosen] = False
    return tuple(_sentence(collection, scores, index) for index in best_first(scores).tolist() if others[index])


def _sentence(
    collection: Collection, scores: Floats, index: int, position: int | None = None, cut: int | None = None
) -> Sentence:
    text = collection.texts[index]
    if cut is not None:
        text = text[: len(text) - len(text.split(maxsplit=cut)[-1])].rstrip()
    document = collection.documents[collection.document[index]]
    start = int(collection.start[index])
    return Sentence(
        position=position,
        score=float(np.float32(scores[index])),
        doc_id=document.doc_id,
        start=start,
        end=start + len(text),
        text=" ".join(text.split()),
        title=document.title,
        date=document.date,
        extra=document.extra,
    )
