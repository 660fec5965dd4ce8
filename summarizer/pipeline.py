"""The method from end to end: focus, expand, rank, select, order."""

from dataclasses import replace

from qfsum.schemas.records import Summary
from qfsum.schemas.settings import Settings
from qfsum.summarizer import expansion, focus, ranking
from qfsum.summarizer.analysis import Collection
from qfsum.summarizer.arrays import Floats
from qfsum.summarizer.coverage import select_by_coverage
from qfsum.summarizer.excerpts import other_candidates, summary_sentences
from qfsum.summarizer.graph import Graph, Parts, build_graph
from qfsum.summarizer.model.evidence import Evidence
from qfsum.summarizer.model.forecast import forecast
from qfsum.summarizer.model.lexicon import Lexicon, look_up
from qfsum.summarizer.model.weights import Weights
from qfsum.summarizer.ordering import order_choice
from qfsum.summarizer.query import Query, parse_query
from qfsum.summarizer.selection import select_with_penalty
from qfsum.summarizer.steps import Steps
from qfsum.summarizer.vectors import Vectors, query_vector, vectorize
from qfsum.summarizer.wordnet.lookup import WordNet


def summarize_topic(
    whole: Collection, text: str, settings: Settings, wordnet: WordNet, weights: Weights, step: Steps
) -> Summary:
    """Answer the query `text`. Calls that share `step` share the work that they have in common."""
    if not whole.documents:
        return Summary("empty", "the topic has no documents")
    if not whole.is_content.any():
        return Summary("empty", "the documents have no usable text")
    query = step(parse_query, text)
    evidence, graph = gather_evidence(whole, query, settings, wordnet, weights.lexicon, step)
    collection, vectors, scores = evidence.focused.collection, evidence.vectors, evidence.ranks
    if settings.selection.method == "coverage":
        expected = step(forecast, evidence, weights)
        choice, scores = step(select_by_coverage, expected, settings.words, settings.selection), expected.worth
    else:
        choice = step(select_with_penalty, collection, vectors, graph, scores, settings.words, settings.selection)
    order = step(order_choice, collection, vectors, choice, query, settings.ordering, weights.ordering)

    summary = Summary(
        "ok",
        sentences=summary_sentences(collection, scores, order, choice.cut),
        expansion=step(expansion.top_terms, evidence.expanded, collection, settings.output.expansion_terms),
        candidates=other_candidates(collection, vectors, scores, order) if settings.output.candidates else (),
    )
    if not len(whole.find(query.terms)):
        return replace(summary, status="generic", reason="no content word of the query is in the documents")
    return summary


def gather_evidence(
    whole: Collection, query: Query, settings: Settings, wordnet: WordNet, lexicon: Lexicon, step: Steps
) -> tuple[Evidence, Graph]:
    """Focus, expand and rank."""
    if settings.focus.enabled:
        passages = step(focus.index_passages, whole, step(look_up, whole, lexicon))
        focused = step(focus.focus_on, whole, passages, query, settings.words, settings.focus)
    else:
        focused = step(focus.unfocused, whole)
    collection = focused.collection
    vectors = step(vectorize, collection)
    graph = step(build_graph, step(Parts, collection, vectors), settings.similarity)
    expanded = _expand(collection, vectors, graph, query, settings, wordnet, step)
    ranks = _rank(collection, vectors, graph, query, expanded.vector, settings, step)
    facts = step(look_up, whole if collection.term_ids is whole.term_ids else collection, lexicon)
    return step(Evidence, focused, vectors, facts, query, expanded, ranks), graph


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
        lemmas = step(expansion.find_lemmas, collection, wordnet, weights.wordnet_words)
        limits = weights.wordnet_scale, weights.wordnet_distance, weights.wordnet_neighbours
        similar = step(expansion.wordnet_weights, query, collection, vectors, lemmas, wordnet, *limits)
    if weights.textrank:
        ranks = step(ranking.textrank, graph, vectors, original, settings.ranking.damping, settings.ranking.tolerance)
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
    how = settings.ranking
    match how.method:
        case "manifold":
            overlap = step(ranking.query_overlap, query, collection)
            return step(ranking.manifold_rank, graph, vectors, expanded, overlap, how.alpha, how.tolerance)
        case "textrank":
            return step(ranking.textrank, graph, vectors, expanded, how.damping, how.tolerance)
        case "lead":
            return step(ranking.lead_rank, collection)
        case "random":
            return step(ranking.random_rank, collection, query)
