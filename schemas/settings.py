"""Every setting, declared once with its default, range and meaning.

The command line, configuration files and the reference page all follow from these classes.
"""

from typing import Annotated, Literal

from msgspec import Meta, Struct

MAX_WORDS = 100_000

Weight = Annotated[float, Meta(ge=0, le=1000)]
Pull = Annotated[float, Meta(ge=0, lt=1)]


def about(meaning: str, symbol: str = "") -> Meta:
    """Describe a setting; `symbol` is its name in the papers."""
    return Meta(description=meaning, title=symbol or None)


class Section(Struct, frozen=True, forbid_unknown_fields=True, cache_hash=True):
    """Sections are hashable, so that a step can be cached on the settings it reads."""


class Search(Section, frozen=True):
    threshold: Annotated[
        float, Meta(ge=0, le=10), about("With --search, the match strength that some document must reach")
    ] = 0.56
    documents: Annotated[
        int, Meta(ge=1, le=10_000), about("The most documents that a search passes on for one query")
    ] = 40


class Focus(Section, frozen=True):
    enabled: Annotated[bool, about("Narrow the collection to the query's subject, and drop copied sentences")] = True
    threshold: Annotated[
        float, Meta(ge=0, le=1), about("How near to the best matches a document must be; 0 keeps every subject")
    ] = 0.33
    sentences: Annotated[
        int, Meta(ge=1), about("About the most sentences to keep; at least a quarter of the budget")
    ] = 1500


class Expansion(Section, frozen=True):
    wordnet: Annotated[Weight, about("Weight of words near a query word in WordNet")] = 1.0
    wordnet_scale: Annotated[
        float, Meta(gt=0, le=1000), about("A word at distance d has similarity a / (a + d)", "a")
    ] = 1.0
    wordnet_distance: Annotated[
        int, Meta(ge=0, le=20), about("Greatest WordNet distance that counts, up to the artifact's", "L")
    ] = 4
    wordnet_neighbours: Annotated[
        int, Meta(ge=0), about("A query word with more neighbours is too vague to expand", "C")
    ] = 5000
    wordnet_words: Annotated[
        int, Meta(ge=0), about("Look up only this many of the collection's commonest words; 0 is all")
    ] = 200
    mean: Annotated[Weight, about("Weight of each term's mean over the sentences", "θ_m")] = 1.0
    variance: Annotated[Weight, about("Weight of each term's variance over the sentences", "θ_v")] = 1.0
    textrank: Annotated[Weight, about("Weight of the top terms of query-biased TextRank", "θ_r")] = 0.4
    textrank_terms: Annotated[int, Meta(ge=0), about("How many terms TextRank adds", "c")] = 100


class Similarity(Section, frozen=True):
    cosine: Annotated[Weight, about("Weight of TF-ISF cosine", "α_A")] = 0.9
    overlap: Annotated[Weight, about("Weight of word overlap", "α_overlap")] = 0.0
    proximity: Annotated[Weight, about("Weight of nearness within a document", "α_peer")] = 0.4


class Ranking(Section, frozen=True):
    method: Annotated[Literal["manifold", "textrank", "lead", "random"], about("How to score sentences")] = "manifold"
    alpha: Annotated[Pull, about("Share of a manifold score that comes from neighbours", "α_mr")] = 0.8
    damping: Annotated[Pull, about("TextRank's damping, in expansion and in ranking", "d")] = 0.6
    tolerance: Annotated[float, Meta(gt=0, lt=1), about("Relative error at which the solver stops")] = 0.01


class Selection(Section, frozen=True):
    method: Annotated[
        Literal["coverage", "penalty"],
        about("`coverage` packs whole, readable sentences by expected use; `penalty` is the first paper's"),
    ] = "coverage"
    word_weight: Annotated[Weight, about("Coverage: the worth of a word, where a pair of words is worth 1")] = 0.5
    part_bonus: Annotated[
        Weight, about("Coverage: the worth of answering one more part of the query, in typical sentences")
    ] = 0.3
    repeat_share: Annotated[
        float, Meta(gt=0, lt=1), about("Coverage: a sentence with more than this share of another's terms repeats it")
    ] = 0.52
    reach: Annotated[
        int, Meta(ge=0), about("Coverage: take only sentences this near to a query word; 0 is any, or 2 with --search")
    ] = 0
    penalty: Annotated[Weight, about("Penalty: how far a chosen sentence lowers those like it", "ω")] = 8.0
    min_terms: Annotated[
        int, Meta(ge=0, le=100), about("Penalty: a sentence with fewer content words is no candidate")
    ] = 6


class Ordering(Section, frozen=True):
    method: Annotated[
        Literal["fitted", "ho", "mo", "po", "chronological", "rank"], about("How to order the chosen sentences")
    ] = "fitted"


class Evaluation(Section, frozen=True):
    metrics: Annotated[
        Literal["standard", "all", "none"],
        about("`standard` is ROUGE-1, -2 and -SU4; `all` adds ROUGE-L and -W-1.2"),
    ] = "standard"
    cut: Annotated[bool, about("Cut summary and references at the budget before scoring")] = True
    ordering: Annotated[bool, about("Also score the ordering method, by Kendall's τ on shuffled references")] = False


class Output(Section, frozen=True):
    candidates: Annotated[bool, about("Also write the sentences that were ranked but not chosen")] = False
    expansion_terms: Annotated[int, Meta(ge=0, le=10_000), about("How many terms of the expanded query to write")] = 20


class Settings(Section, frozen=True):
    words: Annotated[
        int, Meta(ge=1, le=MAX_WORDS), about("Budget in white-space-separated words; a topic's own wins")
    ] = 250
    weights: Annotated[str, about("A file from `qfsum fit`; empty for the shipped weights")] = ""
    search: Search = Search()
    focus: Focus = Focus()
    expansion: Expansion = Expansion()
    similarity: Similarity = Similarity()
    ranking: Ranking = Ranking()
    selection: Selection = Selection()
    ordering: Ordering = Ordering()
    evaluation: Evaluation = Evaluation()
    output: Output = Output()
