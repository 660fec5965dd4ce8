"""A query as words and terms."""

from dataclasses import dataclass

from qfsum.summarizer.tokens import STOP_MARK, term_of, tokenize


@dataclass(frozen=True, slots=True)
class Query:
    """`words` are the content words in lower case, and `terms` their terms, repeats included."""

    text: str
    words: tuple[str, ...]
    terms: tuple[str, ...]


def parse_query(text: str) -> Query:
    tokens = tokenize([text])
    spellings = [tokens.spellings[k] for k in tokens.ids]
    content = [spelling for spelling in spellings if term_of(spelling)[0] != STOP_MARK]
    return Query(text, tuple(map(str.lower, content)), tuple(map(term_of, content)))
