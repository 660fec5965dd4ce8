"""Features for predicting how often a good summary would use a word, or a pair of adjacent words."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from scipy.sparse import coo_array

from qfsum.summarizer.analysis import Collection
from qfsum.summarizer.arrays import Floats, Ints, divide, relative, run_starts, sort_with_index
from qfsum.summarizer.model.evidence import Evidence, Features
from qfsum.summarizer.model.sentence_features import Described


@dataclass(frozen=True, slots=True, eq=False)
class Pairs:
    """The B distinct pairs of adjacent terms in some sentences, and their uses in the whole collection.

    Attributes:
        first, second: (B,) each pair's terms.
        pair, token: for each use, by pair and then in text order: which pair, and its first token.
    """

    first: Ints
    second: Ints
    pair: Ints
    token: Ints


def find_pairs(collection: Collection, sentences: Ints) -> Pairs:
    terms, owner, size = collection.token_term, collection.token_sentence, len(collection.term_ids)
    tokens = np.flatnonzero(owner[1:] == owner[:-1])
    keys, order = sort_with_index((terms[:-1] * np.int64(size) + terms[1:]).take(tokens))
    tokens = tokens.take(order)
    starts = run_starts(keys)
    pair = np.cumsum(starts) - 1
    is_given = np.zeros(len(collection), bool)
    is_given[sentences] = True
    wanted = np.zeros(np.count_nonzero(starts), bool)
    wanted[pair.compress(is_given.take(owner.take(tokens)))] = True
    uses = np.flatnonzero(wanted.take(pair))
    starts = starts.take(uses)
    first, second = np.divmod(keys.take(uses.compress(starts)), size)
    return Pairs(first, second, np.cumsum(starts) - 1, tokens.take(uses))


@dataclass(frozen=True, slots=True, eq=False)
class Tally:
    """Ways to weigh a use of a gram by its sentence. Each column of `weights` (N, K) sums to 1 over the tokens."""

    names: tuple[str, ...]
    weights: Floats
    worth: Floats

    def features(self, collection: Collection, gram: Ints, token: Ints, size: int) -> Features:
        """For `size` grams, from each use's gram and first token."""
        sentence = collection.token_sentence.take(token)
        uses = coo_array((np.ones(len(gram), np.float32), (gram, sentence)), shape=(size, len(collection)))
        masses = np.log((uses @ self.weights).T + np.float32(1e-5))
        best = np.zeros(size, np.float32)
        np.maximum.at(best, gram, self.worth.take(sentence))
        place = (token - collection.tokens.offsets.take(sentence)) / collection.lengths.take(sentence)
        count = np.maximum(np.bincount(gram, minlength=size), 1)
        features = dict(zip(self.names, masses, strict=True))
        return features | {"best_worth": best, "place": np.bincount(gram, place, size) / count}


def tally_sentences(evidence: Evidence, described: Described, worth: Floats) -> Tally:
    """`worth` is the sentence network's."""
    features, worth = described.sentences, relative(worth)
    cubed = worth * worth * worth
    ways = {
        "worth_mass": worth,
        "worth_cubed_mass": cubed,
        "worth_ninth_mass": cubed * cubed * cubed,
        "rank_mass": np.square(features["manifold_share"]),
        "match_mass": np.square(features["own_match"]),
        "stretch_mass": np.square(np.square(np.square(features["around_match"]))),
        "lead_mass": np.exp(-np.square(features["position"])),
    }
    weights = np.array(list(ways.values()), np.float32)
    totals = (weights * evidence.focused.collection.lengths).sum(axis=1, keepdims=True)
    return Tally(tuple(ways), divide(weights, totals).T.astype(np.float32, order="C"), worth)


def word_features(evidence: Evidence, described: Described, tally: Tally) -> Features:
    """For all V terms."""
    collection = evidence.focused.collection
    terms = collection.token_term
    tallied = tally.features(collection, terms, np.arange(len(terms)), len(collection.term_ids))
    return described.topic | described.terms | tallied


def pair_features(evidence: Evidence, described: Described, tally: Tally, rates: Floats, pairs: Pairs) -> Features:
    """For the B `pairs`. `rates` (V,) are the word network's outputs."""
    collection, size = evidence.focused.collection, len(pairs.first)
    sentence = collection.token_sentence.take(pairs.token)
    new_document = run_starts(pairs.pair) | run_starts(collection.document.take(sentence))
    uses = np.log(np.bincount(pairs.pair, minlength=size).astype(np.float32))
    spread = np.log(np.bincount(pairs.pair, new_document, size).astype(np.float32))
    before = collection.token_term.take(pairs.token - 1)
    asked = [collection.term_ids.get(term, -1) for term in evidence.query.sequence]
    term_count = len(collection.term_ids)
    keys = pairs.first * term_count + pairs.second
    asked_keys = [first * term_count + second for first, second in pairwise(asked) if min(first, second) >= 0]
    in_query = np.zeros(size + 1)
    places = np.searchsorted(keys, asked_keys)
    in_query[places] = np.append(keys, -1)[places] == asked_keys
    stop_row = evidence.facts.stop_row
    features = described.topic | tally.features(collection, pairs.pair, pairs.token, size)
    features |= {
        "uses": uses,
        "documents_with": spread,
        "variety": np.log1p(np.bincount(pairs.pair, run_starts(pairs.pair) | run_starts(before), size)),
        "in_query": in_query[:-1],
        "pair_lift": evidence.facts.pair_lift[stop_row.take(pairs.first), stop_row.take(pairs.second)],
    }
    names = "uses", "in_query", "is_content", "capitals", "summary_rate", "lift"
    table = np.array([rates, *(described.terms[name] for name in names)], np.float32)
    for side, terms in ("first", pairs.first), ("second", pairs.second):
        features |= {f"{side}_{name}": row for name, row in zip(("rate", *names), table.take(terms, 1), strict=True)}
    return features
