"""Analyse a collection once: its sentences, their words and the terms of those words."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from qfsum.schemas.records import Document
from qfsum.summarizer.arrays import Flags, Ints, offsets_of
from qfsum.summarizer.sentences import split_sentences
from qfsum.summarizer.tokens import STOP_MARK, Tokens, term_of, tokenize

# The `document` of a sentence that belongs to none, such as one given to `qfsum.order`.
LOOSE = -1


@dataclass(frozen=True, eq=False)
class Collection:
    """N sentences in the order of their documents, over V terms.

    Attributes:
        texts: (N,) each sentence, as long as it is in its document.
        document, start: (N,) where each sentence is.
        term_ids: each term's number, in order of first use. Stop words have terms too.
        spelling_term: the term of each of `tokens.spellings`.
    """

    documents: tuple[Document, ...]
    texts: list[str]
    document: Ints
    start: Ints
    tokens: Tokens
    term_ids: dict[str, int]
    spelling_term: Ints

    def __len__(self) -> int:
        return len(self.texts)

    @cached_property
    def token_term(self) -> Ints:
        return self.spelling_term[self.tokens.ids]

    @cached_property
    def token_sentence(self) -> Ints:
        return np.repeat(np.arange(len(self), dtype=np.int32), np.diff(self.tokens.offsets))

    @cached_property
    def is_content(self) -> Flags:
        """(V,) False for stop words."""
        return np.array([term[0] != STOP_MARK for term in self.term_ids], bool)

    @cached_property
    def counts(self) -> csr_array:
        """(N, V) how often each sentence uses each content term."""
        content = self.is_content[self.token_term]
        lengths = np.bincount(self.token_sentence[content], minlength=len(self))
        terms = self.token_term[content]
        shape = len(self), len(self.term_ids)
        counts = csr_array((np.ones(len(terms)), terms, offsets_of(lengths).astype(np.int32)), shape=shape)
        counts.sum_duplicates()
        return counts

    def terms_of(self, sentence: int) -> Ints:
        return self.token_term[self.tokens.offsets[sentence] : self.tokens.offsets[sentence + 1]]


def analyse(documents: tuple[Document, ...], loose: Sequence[str] = ()) -> Collection:
    """`loose` sentences come last, unsplit, and share the vocabulary."""
    starts: list[int] = []
    texts: list[str] = []
    sizes = []
    for document in documents:
        own_starts, own_texts = split_sentences(document.text)
        starts += own_starts
        texts += own_texts
        sizes.append(len(own_texts))
    texts += loose
    tokens = tokenize(texts)
    terms = list(map(term_of, tokens.spellings))
    distinct = dict.fromkeys(terms)
    term_ids = dict(zip(distinct, range(len(distinct)), strict=True))
    return Collection(
        documents=documents,
        texts=texts,
        document=np.repeat([*range(len(documents)), LOOSE], [*sizes, len(loose)]),
        start=np.array(starts + [0] * len(loose), np.int64),
        tokens=tokens,
        term_ids=term_ids,
        spelling_term=np.fromiter(map(term_ids.__getitem__, terms), np.int32, len(terms)),
    )
