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
    mean: Annotated[Weight, about("Weight of each term's mean over the sentences", "θ_m")] = 1.0
    variance: Annotated[Weight, about("Weight of each term's variance over the sentences", "θ_v")] = 1.0
    textrank: Annotated[Weight, about("Weight of the top terms of query-biased TextRank", "θ_r")] = 0.4
    textrank_terms: Annotated[int, Meta(ge=0), about("How many terms TextRank adds", "c")] = 100


class Similarity(Section, frozen=True):
    cosine: Annotated[Weight, about("Weight of TF-ISF cosine", "α_A")] = 0.9
    overlap: Annotated[Weight, about("Weight of word overlap", "α_overlap")] = 0.1
    proximity: Annotated[Weight, about("Weight of nearness within a document", "α_peer")] = 0.4


class Ranking(Section, frozen=True):
    method: Annotated[Literal["manifold", "textrank", "lead", "random"], about("How to score sentences")] = "manifold"
    alpha: Annotated[Pull, about("Share of a manifold score that comes from neighbours", "α_mr")] = 0.8
    damping: Annotated[Pull, about("TextRank's damping, in expansion and in ranking", "d")] = 0.6


class Selection(Section, frozen=True):
    penalty: Annotated[Weight, about("How far a chosen sentence lowers those like it", "ω")] = 8.0
    min_terms: Annotated[int, Meta(ge=0, le=100), about("A sentence with fewer content words is no candidate")] = 6


class Ordering(Section, frozen=True):
    method: Annotated[
        Literal["ho", "mo", "po", "chronological", "rank"], about("How to order the chosen sentences")
    ] = "ho"


class Evaluation(Section, frozen=True):
    metrics: Annotated[
        Literal["standard", "all", "none"],
        about("`standard` is ROUGE-1, -2 and -SU4; `all` adds ROUGE-L and -W-1.2"),
    ] = "standard"
    cut: Annotated[bool, about("Cut summary and references at the budget before scoring")] = True


class Output(Section, frozen=True):
    candidates: Annotated[bool, about("Also write the sentences that were ranked but not chosen")] = False
    expansion_terms: Annotated[int, Meta(ge=0, le=10_000), about("How many terms of the expanded query to write")] = 20


class Settings(Section, frozen=True):
    words: Annotated[
        int, Meta(ge=1, le=MAX_WORDS), about("Budget in white-space-separated words; a topic's own wins")
    ] = 250
    expansion: Expansion = Expansion()
    similarity: Similarity = Similarity()
    ranking: Ranking = Ranking()
    selection: Selection = Selection()
    ordering: Ordering = Ordering()
    evaluation: Evaluation = Evaluation()
    output: Output = Output()
