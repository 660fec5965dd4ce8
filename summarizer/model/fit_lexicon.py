"""Count the lexicon from collections and their references."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import pairwise
from math import log, log1p
from typing import Any

from qfsum.summarizer.analysis import Collection
from qfsum.summarizer.model.lexicon import RARE_RATE
from qfsum.summarizer.tokens import STOP_MARK, term_of
from qfsum.summarizer.wordnet.lookup import WordNet

# A word is listed only if it is in the dictionary and in many collections, so that the weights hold nothing
# that is particular to a text.
_MIN_COLLECTIONS = 8
_MAX_TERMS = 2000
_MAX_PAIRS = 600
# Pseudo-counts that pull a lift toward 0, in uses by one reference of each collection.
_LIFT_PRIOR = 4.0

# A collection, and the terms of each of its topics' references.
Sample = tuple[Collection, Sequence[Sequence[str]]]


def fit_lexicon(sets: Sequence[Sequence[Sample]], wordnet: WordNet) -> dict[str, Any]:
    """The lexicon as JSON. Each of `sets` is one kind of text, and counts as much as any other."""
    source_rate: dict[str, float] = defaultdict(float)
    summary_rate: dict[str, float] = defaultdict(float)
    used: dict[str, float] = defaultdict(float)
    expected: dict[str, float] = defaultdict(float)
    collections: Counter[str] = Counter()
    spellings: set[str] = set()
    for samples in sets:
        own_rate: dict[str, float] = defaultdict(float)
        for collection, references in samples:
            names = list(collection.term_ids)
            source = _rates([[names[term] for term in collection.token_term.tolist()]])
            summary = _rates(references)
            spellings.update(collection.tokens.spellings)
            collections.update(source.keys())
            for term, rate in summary.items():
                summary_rate[term] += rate**0.5 / len(samples) / len(sets)
            for term, rate in source.items():
                # Roots keep one collection's subject from passing for a common word.
                own_rate[term] += rate**0.5 / len(samples)
                used[term] += min(250 * summary.get(term, 0), 1 + 250 * rate)
                expected[term] += 250 * rate
        for term, root in own_rate.items():
            source_rate[term] += log1p(root**2 / RARE_RATE) / len(sets)

    def lift(term: str) -> float:
        return round(log((used[term] + _LIFT_PRIOR) / (expected[term] + _LIFT_PRIOR)), 2)

    ordinary = {term_of(word) for word in spellings if word.islower() and wordnet.lemmas(word)}
    common = sorted(term for term, count in collections.items() if count >= _MIN_COLLECTIONS)
    common.sort(key=lambda term: -source_rate[term] - log1p(summary_rate[term] ** 2 / RARE_RATE))
    terms = [term for term in common if " " not in term and (term[0] == STOP_MARK or term in ordinary)][:_MAX_TERMS]
    listed = set(terms)
    pairs = [pair for pair in common if " " in pair and listed.issuperset(pair.split(" "))][:_MAX_PAIRS]
    return {
        "terms": {
            term: [round(source_rate[term], 1), round(log1p(summary_rate[term] ** 2 / RARE_RATE), 1), lift(term)]
            for term in sorted(terms)
        },
        "pairs": {pair: lift(pair) for pair in sorted(pairs)},
    }


def _rates(texts: Iterable[Sequence[str]]) -> dict[str, float]:
    """Uses per word of each term, and of each pair of stop words."""
    counts: Counter[str] = Counter()
    words = 0
    for terms in texts:
        words += len(terms)
        counts.update(terms)
        counts.update(f"{first} {second}" for first, second in pairwise(terms) if first[0] == second[0] == STOP_MARK)
    return {term: count / words for term, count in counts.items()}
