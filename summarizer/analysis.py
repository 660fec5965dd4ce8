"""Analyse a collection once: its sentences, their words and the terms of those words."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import count

import numpy as np
import pyarrow as pa
from scipy.sparse import csc_array, csr_array

from qfsum.schemas.records import Document
from qfsum.summarizer.arrays import Flags, Floats, Ints, offsets_of, ranges, run_starts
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
        is_content: (V,) False for stop words.
    """

    documents: tuple[Document, ...]
    texts: list[str]
    document: Ints
    start: Ints
    tokens: Tokens
    term_ids: dict[str, int]
    spelling_term: Ints
    is_content: Flags

    def __len__(self) -> int:
        return len(self.texts)

    @cached_property
    def token_term(self) -> Ints:
        return self.spelling_term.take(self.tokens.ids)

    @cached_property
    def token_sentence(self) -> Ints:
        return np.repeat(np.arange(len(self)), self.lengths)

    @cached_property
    def counts(self) -> csr_array:
        """(N, V) how often each sentence uses each content term."""
        return self.count_terms(np.arange(len(self) + 1)).tocsr()

    def count_terms(self, bounds: Ints) -> csc_array:
        """How often each stretch of sentences, `bounds[i]` up to `bounds[i + 1]`, uses each content term."""
        content = np.flatnonzero(self.is_content.take(self.token_term))
        rows = np.searchsorted(content, self.tokens.offsets[bounds])
        shape = len(bounds) - 1, len(self.term_ids)
        # Transposing is a counting sort, which brings repeats together in linear time.
        counts = csr_array((np.ones(len(content)), self.token_term.take(content), rows), shape=shape).tocsc()
        counts.sum_duplicates()
        return counts

    @cached_property
    def spread(self) -> Floats:
        """(V,) the share of the documents that use each term."""
        document = np.cumsum(run_starts(self.document)) - 1
        documents = document[-1] + 1
        keys = np.sort(self.token_term * documents + document.take(self.token_sentence))
        return np.bincount(keys[run_starts(keys)] // documents, minlength=len(self.term_ids)) / documents

    @cached_property
    def lengths(self) -> Ints:
        """(N,) tokens in each sentence."""
        return np.diff(self.tokens.offsets)

    def terms_of(self, sentence: int) -> Ints:
        return self.token_term[self.tokens.offsets[sentence] : self.tokens.offsets[sentence + 1]]

    def find(self, terms: Iterable[str]) -> Ints:
        """The numbers of those of `terms` that the collection has."""
        return np.array([self.term_ids[term] for term in terms if term in self.term_ids], np.intp)

    def take(self, sentences: Ints) -> "Collection":
        """Some of the sentences, by rising index, at a cost that follows their size and not the whole's."""
        if len(sentences) == len(self):
            return self
        lengths = self.lengths[sentences]
        ids = self.tokens.ids[ranges(self.tokens.offsets[sentences], lengths)]
        spellings, vocabulary = self.tokens.spellings, (self.term_ids, self.spelling_term, self.is_content)
        if 2 * len(sentences) < len(self):
            encoded = pa.array(ids).dictionary_encode()
            ids, spellings = encoded.indices.to_numpy(), [spellings[k] for k in encoded.dictionary.to_numpy().tolist()]
            vocabulary = _vocabulary(spellings)
        texts = list(map(self.texts.__getitem__, sentences.tolist()))
        tokens = Tokens(spellings, ids, offsets_of(lengths))
        return Collection(self.documents, texts, self.document[sentences], self.start[sentences], tokens, *vocabulary)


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
    owners = np.repeat([*range(len(documents)), LOOSE], [*sizes, len(loose)])
    return Collection(
        documents, texts, owners, np.array(starts + [0] * len(loose), int), tokens, *_vocabulary(tokens.spellings)
    )


def _vocabulary(spellings: list[str]) -> tuple[dict[str, int], Ints, Flags]:
    term_ids: defaultdict[str, int] = defaultdict(count().__next__)
    spelling_term = np.fromiter(map(term_ids.__getitem__, map(term_of, spellings)), np.intp, len(spellings))
    is_content = np.array(list(term_ids), "U1") != STOP_MARK
    return dict(term_ids), spelling_term, is_content
