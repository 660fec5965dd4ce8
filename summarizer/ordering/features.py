"""Describe each ordered pair of sentences, for a network that says whether the first should come first."""

import numpy as np

from qfsum.summarizer.analysis import Collection
from qfsum.summarizer.arrays import Floats, Ints, ranges
from qfsum.summarizer.ordering.sources import PRECEDENCE, SOURCES, TOGETHER, Sources, find_sources
from qfsum.summarizer.ordering.wording import GIVEN_NEW, WORDING, Wording, read_wording
from qfsum.summarizer.query import Query
from qfsum.summarizer.vectors import Vectors

_QUERY = ("query cosine", "place in query", "part of query", "first part", "second part", "last part", "query's start")
_PEERS = ("centrality", "closest peer", "shared terms", "common terms")
_FOCUS = (
    "opens on query",
    "opens on first part",
    "opens on shared terms",
    "share of query",
    "share of first part",
    "place of own query terms",
)
_TIME = ("year before sources", "rank of year", "rank of time")
_SENTENCE = (*SOURCES, *_QUERY, *_FOCUS, *_PEERS, *_TIME, *WORDING)
_SUMMED = ("best cosine", "query cosine", "centrality", "words: year")
_SUMMED_ROWS = np.array([_SENTENCE.index(name) for name in _SUMMED])
_CALENDAR = ("earlier year", "earlier month", "earlier time")
_CONTEXT = ("documents", "span of dates", "sentences", "share with years", "share in the past", "query parts", "drift")
_PAST_ROW, _DATE_ROW = WORDING.index("words: -ed"), SOURCES.index("date of like sentences")

FEATURES: tuple[str, ...] = (
    *(f"difference in {name}" for name in _SENTENCE),
    *PRECEDENCE,
    *GIVEN_NEW,
    *_CALENDAR,
    *(f"sum of {name}" for name in _SUMMED),
    *TOGETHER,
    "cosine",
    *_CONTEXT,
)


def pair_features(collection: Collection, vectors: Vectors, chosen: Ints, query: Query) -> Floats:
    """(FEATURES, n, n) in float32; [:, i, j] describes `chosen[i]` standing before `chosen[j]`."""
    size = len(chosen)
    terms, column, own = _own_terms(vectors, chosen)
    sources = find_sources(collection, vectors, terms, column, own)
    wording = read_wording(collection, chosen, column, own)
    cosines = own @ own.T
    np.fill_diagonal(cosines, 0)
    times, calendar = _times(wording, sources)
    profile = _query_profile(collection, query, column, len(terms) + 1)
    answers, focus = _query_features(profile, own), _focus_features(profile, own, wording.opening)
    peers = _peer_features(own, cosines)
    sentence = np.concatenate([sources.features, answers, focus, peers, times, wording.features], dtype=np.float32)
    summed = sentence[_SUMMED_ROWS]
    context = (
        np.log1p(min(len(collection.documents), 10)),
        np.log1p(sources.span),
        np.log(size),
        np.count_nonzero(wording.year) / size,
        wording.features[_PAST_ROW].sum() / size,
        len(query.parts),
        np.ptp(sources.features[_DATE_ROW]),
    )
    blocks = (
        sentence[:, :, None] - sentence[:, None],
        sources.precedence,
        wording.introduces - wording.introduces.transpose(0, 2, 1),
        calendar,
        summed[:, :, None] + summed[:, None],
        sources.together,
        cosines[None],
        np.array(context).repeat(size * size).reshape(-1, size, size),
    )
    return np.concatenate(blocks, dtype=np.float32)


def _own_terms(vectors: Vectors, chosen: Ints) -> tuple[Ints, Ints, Floats]:
    """The K terms of the sentences, every term's column (V,), and the sentences' unit vectors (n, K + 1).

    All other terms share the last column, which is zero.
    """
    unit = vectors.unit
    starts = unit.indptr[chosen]
    lengths = unit.indptr[chosen + 1] - starts
    entries = ranges(starts, lengths)
    used = unit.indices[entries]
    terms = np.bincount(used).nonzero()[0]
    column = np.full(len(vectors.isf), len(terms))
    column[terms] = np.arange(len(terms))
    own = np.zeros((len(chosen), len(terms) + 1))
    own[np.arange(len(chosen)).repeat(lengths), column[used]] = unit.data[entries]
    return terms, column, own


def _query_profile(collection: Collection, query: Query, column: Ints, width: int) -> Floats:
    """(_QUERY, K + 1) whether each of the sentences' terms is in the query, and where."""
    profile = np.zeros((width, len(_QUERY)))
    last, total = len(query.parts) - 1, sum(map(len, query.parts))
    placed = [(part, term) for part, terms in enumerate(query.parts) for term in terms]
    # Backwards, so that a repeated term counts where it first stands.
    for place, (part, term) in reversed(list(enumerate(placed))):
        if (number := collection.term_ids.get(term)) is not None:
            where = (place + 0.5) / total - 0.5, (part + 0.5) / (last + 1) - 0.5
            profile[column[number]] = 1, *where, part == 0, part == 1, part == last > 0, place < 3
    return profile.T


def _query_features(profile: Floats, own: Floats) -> Floats:
    """(_QUERY, n) how much of the query each sentence answers, and which end of it."""
    features = profile @ own.T
    features[1:3] /= features[0] + 0.1
    features[3:] = np.sqrt(features[3:])
    features[0] = np.sqrt(features[0])
    return features


def _focus_features(profile: Floats, own: Floats, opening: Floats) -> Floats:
    """(_FOCUS, n) whether a sentence opens on the topic, and which query terms few others answer."""
    uses = own.T > 0
    users = uses.sum(axis=1)
    asked = profile[[0, _QUERY.index("first part")]]
    shares = asked @ uses / (asked[:, :-1].sum(axis=1, keepdims=True) + 1)
    weight, place = profile[:2] / np.maximum(users, 1) ** 2 @ uses
    return np.concatenate([asked @ opening.T, [opening @ (users - 1) / len(own)], shares, [place / (weight + 0.1)]])


def _peer_features(own: Floats, cosines: Floats) -> Floats:
    """(_PEERS, n) how much each sentence has in common with the others being ordered."""
    uses = own > 0
    others = uses.sum(axis=0) - 1
    size = len(own)
    common = uses @ others / (size * (uses.sum(axis=1) + 1))
    return np.array([np.sqrt(cosines.sum(axis=1) / size), cosines.max(axis=1), own**2 @ (others > 0), common])


def _times(wording: Wording, sources: Sources) -> tuple[Floats, Floats]:
    """(_TIME, n) and (_CALENDAR, n, n). A sentence's time is the one that it names, or else its sources' date."""
    named = wording.year > 0
    within = np.where(wording.month > 0, (wording.month - 0.5) / 12, 0.5)
    time = np.where(named, wording.year + within, sources.year)
    values = np.array([wording.year, wording.month, time])
    known = values > 0
    gaps = (values[:, None] - values[:, :, None]) * (known[:, None] & known[:, :, None])
    calendar = gaps / (np.abs(gaps) + 0.5)
    calendar[1] *= np.abs(gaps[2]) < 1
    age = (sources.year - time) * (sources.year > 0)
    ranks = calendar[::2].sum(axis=2) / len(time)
    return np.array([np.arcsinh(age), *ranks]), calendar
