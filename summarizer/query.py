"""A query as words, terms and parts."""

import re
from dataclasses import dataclass
from itertools import chain, pairwise

from qfsum.summarizer.stopwords import word_set
from qfsum.summarizer.tokens import STOP_MARK, term_of, tokenize

_PART_BREAK = re.compile(r"[?;\n]|(?<=[a-z]{2})\. |,? and (?=wh[aoeiy]|how\b)|, (?=wh[aoy]|how\b)")
# Later parts of a query still count, but get no answer of their own.
MAX_PARTS = 8
# Words that tell the summarizer what to do, and are no part of the subject.
INSTRUCTIONS = frozenset(
    term_of(word)
    for word in word_set("""
        describe discuss explain include identify provide give list note specify summarize summarise track trace detail
        information mention tell outline examples possible regarding various specific happened kinds types find
    """)
)


@dataclass(frozen=True, slots=True)
class Query:
    """
    Attributes:
        words, terms: the content words in lower case, and their terms, repeats included.
        parts: the content terms of each line, sentence or question.
        sequence: all terms in order, those of stop words too.
    """

    text: str
    words: tuple[str, ...]
    terms: tuple[str, ...]
    parts: tuple[tuple[str, ...], ...]
    sequence: tuple[str, ...]


def parse_query(text: str) -> Query:
    tokens = tokenize(_PART_BREAK.split(text))
    spellings = [tokens.spellings[index] for index in tokens.ids.tolist()]
    sequence = tuple(map(term_of, spellings))
    words = tuple(word.lower() for word, term in zip(spellings, sequence, strict=True) if term[0] != STOP_MARK)
    parts = [
        tuple(term for term in sequence[start:end] if term[0] != STOP_MARK)
        for start, end in pairwise(tokens.offsets.tolist())
    ]
    return Query(text, words, tuple(chain.from_iterable(parts)), tuple(filter(None, parts)), sequence)
