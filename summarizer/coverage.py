"""Choose the sentences that cover the most of what a good summary is expected to say.

Networks predict how often such a summary would use each word and each pair of adjacent words (together: grams).
The k-th use of a gram is worth the chance that it would be used at least k times.
"""

import numpy as np

from qfsum.schemas.settings import Selection
from qfsum.summarizer.analysis import Collection
from qfsum.summarizer.arrays import Flags, Floats, Ints, best_first, ranges
from qfsum.summarizer.candidates import Candidates, Sieve
from qfsum.summarizer.model.evidence import Evidence
from qfsum.summarizer.model.forecast import REFERENCE_WORDS, Forecast, forecast_pairs, rank_sentences
from qfsum.summarizer.model.gram_features import Pairs, find_pairs
from qfsum.summarizer.packing import Problem, pack
from qfsum.summarizer.query import INSTRUCTIONS, MAX_PARTS
from qfsum.summarizer.selection import Choice

# Packing compares all candidates with each other, so a large budget is filled in rounds of about this many words.
_ROUND_WORDS = 400
# Counts in summaries vary more than Poisson's; this is the shape of their negative binomial.
_DISPERSION = 6.0
_MAX_USES = 20
_OVERHEAD_WORDS = 3
# Grams know nothing of the sentence that they stand in, so its own forecast scales their worth, to this power.
_MERIT_POWER = 0.25
# A sentence answers a part of the query if it matches it this well, next to the best match; and a query of one part.
_ANSWER_SHARE, _SOLE_ANSWER_SHARE = 0.33, 0.8
# With so few full answers, one that is short or unmarked is better than none.
_SCARCE = 4
# A query of one part has nothing else to answer, so its bonus is this many times as large.
_SOLE_PART = 8


def select_by_coverage(forecast: Forecast, words: int, settings: Selection) -> Choice:
    evidence = forecast.evidence
    collection = evidence.focused.collection
    answers = find_answers(forecast)
    ranked = rank_sentences(forecast)
    if settings.reach and (near := _near_query(evidence, settings.reach)[ranked]).any():
        ranked = ranked[near]
    answerers = [ranked[row[ranked] > 0].tolist() for row in answers]
    # Each part's best answers come first, so that the pool has some.
    leaders = [sentence for own in answerers for sentence in own[:2]]
    scarce = [own for own, row in zip(answerers, answers, strict=True) if len(own) <= _SCARCE and row.max() > 0.99]
    sieve = Sieve(collection, evidence.vectors.lengths, [*leaders, *ranked.tolist()], evidence.query, scarce)

    chosen: list[int] = []
    followers: set[int] = set()
    barred: set[int] = set()
    room = words
    while room > 0:
        share = room if room < 1.5 * _ROUND_WORDS else _ROUND_WORDS
        candidates = sieve.candidates(share, set(chosen), barred)
        if not len(candidates.sentences):
            break
        problem = _pose(forecast, candidates, answers, np.array(chosen, int), words, settings)
        picked = pack(problem, share, _OVERHEAD_WORDS)
        barred.update(candidates.sentences[problem.barred if picked.any() else slice(None)].tolist())
        chosen += candidates.sentences[picked].tolist()
        followers.update(candidates.sentences[picked & candidates.follows].tolist())
        room -= int(candidates.words[picked].sum())
        if share != _ROUND_WORDS and chosen:
            break
    if not chosen:  # the budget is below every sentence
        best = int(ranked[0])
        return Choice((best,), cut=words if len(collection.texts[best].split()) > words else None)
    order = np.array(chosen)[best_first(forecast.worth[chosen])]
    return Choice(tuple(order.tolist()), followers=frozenset(followers))


def _near_query(evidence: Evidence, reach: int) -> Flags:
    """(N,) within `reach` sentences of a query word, in the same document."""
    collection = evidence.focused.collection
    asked = np.isin(collection.token_term, collection.find(set(evidence.query.terms) - INSTRUCTIONS))
    # Gaps between the documents keep the reach from crossing them.
    reach = min(reach, len(collection))
    place = np.arange(len(collection)) + collection.document * reach
    hits = place[collection.token_sentence[asked]]
    return np.searchsorted(hits, place + reach, side="right") > np.searchsorted(hits, place - reach)


def find_answers(forecast: Forecast) -> Floats:
    """(parts, N) above 0 for the sentences that best match the words that only one part of the query has.

    The value says how sure that is: 1 where the best sentence has all of those words.
    """
    evidence = forecast.evidence
    collection, parts = evidence.focused.collection, evidence.query.parts[:MAX_PARTS]
    counts = collection.counts
    share = _ANSWER_SHARE if len(parts) > 1 else _SOLE_ANSWER_SHARE
    rows = []
    for number, part in enumerate(parts):
        others = {term for other in parts[:number] + parts[number + 1 :] for term in other}
        asked = np.zeros(counts.shape[1])
        terms = collection.find(set(part) - others - INSTRUCTIONS)
        asked[terms] = evidence.vectors.isf[terms] * evidence.facts.rarity[terms]
        match = np.bincount(evidence.vectors.row, asked.take(counts.indices), len(collection))
        if match.any():
            rows.append((match >= share * match.max()) * (match.max() / asked.sum()) ** 4)
    return np.array(rows).reshape(len(rows), len(collection))


def _pose(
    forecast: Forecast, candidates: Candidates, answers: Floats, taken: Ints, words: int, settings: Selection
) -> Problem:
    """The packing problem, given the sentences `taken` in earlier rounds."""
    collection, sentences = forecast.evidence.focused.collection, candidates.sentences
    pairs = find_pairs(collection, sentences)
    rates = np.concatenate([forecast.word_rates, forecast_pairs(forecast, pairs)])
    values = use_values(np.exp(rates) * (words / REFERENCE_WORDS))
    values[:, : len(forecast.word_rates)] *= settings.word_weight
    owner, gram = _grams(collection, pairs, sentences)
    said = np.bincount(_grams(collection, pairs, taken)[1], minlength=len(rates))

    # Answering a part of the query is a gram of its own, which is worth something only once.
    part, answerer = np.nonzero(answers[:, sentences])
    part_values = np.zeros((len(values), len(answers)), np.float32)
    part_values[0] = settings.part_bonus * answers.max(axis=1) * values[0].take(gram).sum() / len(sentences)
    part_values *= _SOLE_PART if len(forecast.evidence.query.parts) == 1 else 1
    clashes, repeats = _clashes(forecast, sentences, taken, settings.repeat_share)
    return Problem(
        words=candidates.words,
        owner=np.concatenate([owner, answerer]),
        gram=np.concatenate([gram, len(rates) + part]),
        values=np.concatenate([values, part_values], axis=1),
        said=np.concatenate([said, np.count_nonzero(answers[:, taken], axis=1)]),
        chains=_chains(candidates),
        clashes=clashes,
        barred=repeats,
        merit=forecast.worth[sentences] ** _MERIT_POWER,
    )


def use_values(expected: Floats) -> Floats:
    """(K, G) P(count ≥ 1), P(count ≥ 2), ... and at last 0, for negative binomial counts with these means."""
    odds = expected / (expected + _DISPERSION)
    chance = (1 - odds) ** _DISPERSION
    values = np.zeros((_MAX_USES + 1, len(expected)), np.float32)
    values[0] = 1 - chance
    for uses in range(1, _MAX_USES):
        # The floor keeps rare grams out of subnormal numbers, which are slow.
        chance = np.maximum(chance * odds * ((uses + _DISPERSION - 1) / uses), 1e-12)
        np.subtract(values[uses - 1], chance, out=values[uses])
    return np.maximum(values, 0, out=values)


def _grams(collection: Collection, pairs: Pairs, sentences: Ints) -> tuple[Ints, Ints]:
    """For each use of a gram in `sentences`: which of them, and the gram. Pairs are numbered after the V words."""
    lengths = collection.lengths[sentences]
    tokens = ranges(collection.tokens.offsets[sentences], lengths)
    owner = np.repeat(np.arange(len(sentences)), lengths)
    pair_at = np.full(len(collection.token_term), -1, np.int32)
    pair_at[pairs.token] = pairs.pair
    pair = pair_at.take(tokens)
    grams = collection.token_term.take(tokens), pair[pair >= 0] + len(collection.term_ids)
    return np.concatenate([owner, owner[pair >= 0]]), np.concatenate(grams).astype(np.intp)


def _chains(candidates: Candidates) -> Floats:
    chains = np.eye(len(candidates.sentences))
    # A follower whose predecessor is no candidate follows a sentence of an earlier round.
    linked = np.flatnonzero(candidates.follows[1:] & (np.diff(candidates.sentences) == 1)) + 1
    for candidate in linked.tolist():
        chains[candidate] += chains[candidate - 1]
    return chains


def _clashes(forecast: Forecast, sentences: Ints, taken: Ints, share: float) -> tuple[Flags, Flags]:
    """Two sentences clash if one has more than `share` of the other's terms, weighed by ISF²."""
    evidence = forecast.evidence
    counts = evidence.focused.collection.counts
    both = np.concatenate([sentences, taken])
    sizes = counts.indptr[both + 1] - counts.indptr[both]
    row, term = np.repeat(np.arange(len(both)), sizes), counts.indices.take(ranges(counts.indptr[both], sizes))
    # The floor keeps the words that a few sentences all share from counting for nothing.
    weight = np.maximum(evidence.vectors.isf.take(term), 1)
    whole = np.bincount(row, weight**2, len(both))
    matters = np.bincount(term, row < len(sentences)) * (np.bincount(term) > 1) > 0
    kept = matters.take(term)
    dense = np.zeros((len(both), np.count_nonzero(matters)), np.float32)
    dense[row[kept], (np.cumsum(matters) - 1).take(term[kept])] = weight[kept]
    size = len(sentences)
    clash = dense[:size] @ dense.T > share * np.minimum(whole[:size, None], whole)
    np.fill_diagonal(clash, False)
    return clash[:, :size], clash[:, size:].sum(axis=1) > 0
