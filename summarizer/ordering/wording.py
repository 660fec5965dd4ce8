"""What the wording of sentences says about their order: cue words, years, and what is given or new."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from qfsum.summarizer.analysis import Collection
from qfsum.summarizer.arrays import Floats, Ints, ranges

_CUES = {
    "the": "the",
    "a": "a an",
    "pronoun": "he she they it his her their its him them",
    "demonstrative": "this these those such",
    "addition": "also other others another additional additionally too addition further furthermore moreover again",
    "contrast": "however but yet still though although nevertheless despite instead while",
    "sequel": "then later after afterwards subsequently next soon following since meanwhile",
    "ending": "finally eventually ultimately end ends last lastly final overall concluded",
    "beginning": "first began begins begin beginning started starts initially originally opens early born founded",
    "result": "so thus therefore hence result consequently because",
    "present": "is are",
    "perfect": "has have been",
    "pluperfect": "had",
    "of": "of",
    "to": "to",
    "relative": "who which where",
    "that": "that",
    "comparison": "more less than better fewer greater",
    "remedy": "effort efforts help helps program programs prevent reduce improve measures treatment research solution",
    "trouble": "problem problems cause causes caused threat threatened risk increasing growing serious",
    "dispute": "critics criticized opponents opposed opposition supporters argue claim believe",
    "largest": "largest leading biggest million millions billion estimated percent",
    "past": "was were did",
    "future": "will would future plans planned expected hope hopes",
    "modal": "may might could should must can need needs needed",
    "now": "now today currently recent recently new remains remain continue continues",
    "quantity": "some many most several few all",
    "negation": "not no never nor",
    "preposition": "in on at by during as for with from",
    "conjunction": "and or",
    "example": "include includes included including example",
    "speech": "said says say suggested proposed thought believed argued claimed",
    "decision": "agreed decided agree decides",
    "breadth": "world worldwide throughout around major various variety",
}
_KINDS = (*_CUES, "year", "month", "number", "acronym", "name", "-ed", "-ing", "-ly", "-s", "other word")
_KIND_OF_CUE = {word: _KINDS.index(kind) for kind, words in _CUES.items() for word in words.split()}
_THE, _A, _YEAR, _MONTH, _NUMBER, _ACRONYM, _NAME = map(
    _KINDS.index, ("the", "a", "year", "month", "number", "acronym", "name")
)
_MONTH_NAMES = "January February March April May June July August September October November December"
_MONTHS = {name[:size]: number for number, name in enumerate(_MONTH_NAMES.split()) for size in (3, 4, 9)}
# The cues up to "present" are those that can tie a sentence to an earlier one, or start afresh.
_OPENINGS = (*_KINDS[: _KINDS.index("present")], "quantity", "preposition")
_OPENING_KINDS = np.array([_KINDS.index(kind) for kind in _OPENINGS])
_EARLY = ("present", "past", "name", "year", "addition", "pronoun", "a", "number")
_EARLY_KINDS = np.array([_KINDS.index(kind) for kind in _EARLY])
_EARLY_WORDS = 4
_MARKS = ',("$;'

WORDING = (
    *(f"words: {kind}" for kind in _KINDS),
    *(f"opens: {kind}" for kind in _OPENINGS),
    *(f"early: {kind}" for kind in _EARLY),
    *(f"mark: {mark}" for mark in _MARKS),
    "length",
)
GIVEN_NEW = ("full name, then short", "'a', then 'the'", "late in one, then early", "bare, then 'the'")


@dataclass(frozen=True, slots=True, eq=False)
class Wording:
    """Of n sentences.

    Attributes:
        features: (WORDING, n).
        introduces: (GIVEN_NEW, n, n) how far sentence i introduces terms that sentence j takes as known.
        opening: (n, K + 1) the weights of the terms that stand in the first few words.
        year, month: (n,) the mean year named and the mean month (1 to 12), or 0.
    """

    features: Floats
    introduces: Floats
    opening: Floats
    year: Floats
    month: Floats


def read_wording(collection: Collection, chosen: Ints, column: Ints, own: Floats) -> Wording:
    """`own` (n, K + 1) holds the sentences' term weights, and `column` (V,) each term's column in it."""
    tokens, size = collection.tokens, len(chosen)
    starts = tokens.offsets[chosen]
    lengths = tokens.offsets[chosen + 1] - starts
    places = ranges(starts, lengths)
    row = np.arange(size).repeat(lengths)
    ids = tokens.ids[places]
    place = places - starts[row]
    codes = np.fromiter(map(_code, map(tokens.spellings.__getitem__, ids.tolist())), np.int64, len(ids))
    value, kind = np.divmod(codes, len(_KINDS))

    cell = kind * size + row
    counts = np.bincount(cell, minlength=len(_KINDS) * size).reshape(-1, size)
    means = np.bincount(cell, value, counts.size).reshape(-1, size) / np.maximum(counts, 1)
    first = np.full(size, -1)
    first[lengths > 0] = kind[place == 0]
    texts = [collection.texts[index] for index in chosen.tolist()]
    marks = [[mark in text for text in texts] for mark in _MARKS]
    early = place < _EARLY_WORDS
    soon = np.bincount(cell[early], minlength=counts.size).reshape(-1, size)[_EARLY_KINDS] > 0
    opens = first == _OPENING_KINDS[:, None]
    features = np.concatenate([np.sqrt(counts), opens, soon, marks, [np.log1p(lengths)]])

    before = np.full(len(kind), -1)
    before[1:] = kind[:-1]
    before[place == 0] = -1
    named, definite = kind == _NAME, before == _THE
    full = named & (before == _NAME)
    new, given = (full, before == _A, ~early, ~definite), (named & ~full, definite, early, definite)
    uses = np.zeros((2 * len(GIVEN_NEW), *own.shape), np.float32)
    uses[:, row, column[collection.spelling_term[ids]]] = (*new, *given)
    uses *= np.sqrt(own)
    introduces = uses[: len(GIVEN_NEW)] @ uses[len(GIVEN_NEW) :].transpose(0, 2, 1)
    opening = uses[len(GIVEN_NEW) + GIVEN_NEW.index("late in one, then early")]
    return Wording(features, introduces, opening, means[_YEAR], means[_MONTH])


@lru_cache(maxsize=1 << 16)
def _code(spelling: str) -> int:
    """A word's kind, plus the number of kinds times its value if it is a year or a month."""
    digits = spelling.removesuffix("s")
    if len(digits) == 4 and digits.isdecimal() and 1500 <= int(digits) < 2100:
        return _YEAR + len(_KINDS) * int(digits)
    if spelling in _MONTHS:
        return _MONTH + len(_KINDS) * (_MONTHS[spelling] + 1)
    if spelling[0].isdigit():
        return _NUMBER
    if len(spelling) > 1 and spelling.isupper():
        return _ACRONYM
    if (cue := _KIND_OF_CUE.get(spelling.lower())) is not None:
        return cue
    if spelling[0].isupper():
        return _NAME
    endings = (f"-{ending}" for ending in ("ed", "ing", "ly", "s") if spelling.endswith(ending))
    return _KINDS.index(next(endings, "other word"))
