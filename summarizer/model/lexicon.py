"""How common ordinary words are in sources and in summaries."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import repeat
from typing import Any

import numpy as np

from qfsum.summarizer.analysis import Collection
from qfsum.summarizer.arrays import Floats, Ints
from qfsum.summarizer.tokens import STOP_MARK

# Uses per word that an unlisted word is taken to have.
RARE_RATE = 1e-5
_COMMON_RATE = 4e-3


@dataclass(frozen=True, slots=True, eq=False)
class Lexicon:
    """Row 0 stands for every unlisted term.

    Attributes:
        rows: each listed term's row; stop words come first.
        values: (3, rows) the log of its rate in sources and in summaries, each over `RARE_RATE`, and its lift:
            the log of how much more summaries use it than their own sources do.
        pair_lift: (S, S) the lift of one stop word followed by another, by row.
    """

    rows: dict[str, int]
    values: Floats
    pair_lift: Floats

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> "Lexicon":
        terms = sorted(data["terms"], key=lambda term: term[0] != STOP_MARK)
        rows = {term: row for row, term in enumerate(terms, 1)}
        values = np.array([[0, 0, 0], *(data["terms"][term] for term in terms)], np.float32).T.copy()
        size = 1 + sum(term[0] == STOP_MARK for term in terms)
        pair_lift = np.zeros((size, size), np.float32)
        for pair, lift in data["pairs"].items():
            first, second = pair.split(" ")
            pair_lift[rows[first], rows[second]] = lift
        return cls(rows, values, pair_lift)


@dataclass(frozen=True, slots=True, eq=False)
class WordFacts:
    """The lexicon's values for a collection's V terms.

    `rarity` runs from near 0 for the commonest words to 1; `stop_row` is 0 for all but listed stop words.
    """

    source_rate: Floats
    summary_rate: Floats
    lift: Floats
    rarity: Floats
    stop_row: Ints
    pair_lift: Floats


def look_up(collection: Collection, lexicon: Lexicon) -> WordFacts:
    return facts_of(collection.term_ids, lexicon)


def facts_of(terms: Mapping[str, int], lexicon: Lexicon) -> WordFacts:
    rows = np.fromiter(map(lexicon.rows.get, terms, repeat(0)), np.intp, len(terms))
    source_rate, summary_rate, lift = lexicon.values.take(rows, axis=1)
    rarity = np.maximum(1 - source_rate / np.log(_COMMON_RATE / RARE_RATE), 0.05)
    return WordFacts(source_rate, summary_rate, lift, rarity, rows * (rows < len(lexicon.pair_lift)), lexicon.pair_lift)
