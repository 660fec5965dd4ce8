"""Features for predicting how much of a sentence a good summary would use."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from qfsum.summarizer.analysis import Collection
from qfsum.summarizer.arrays import Flags, Floats, Ints, divide, offsets_of, relative, run_starts
from qfsum.summarizer.model.evidence import Evidence, Features

# Half-widths, in sentences, of the stretches around a sentence that are matched with the query.
_REACHES = {"near": 2, "around": 8, "section": 30}
_MAX_QUERY_TERMS = 32
_LABEL_WORDS = 3


@dataclass(frozen=True, slots=True, eq=False)
class Described:
    """Features of the topic as a whole, of its N sentences and of its V terms, before any network has run."""

    topic: Features
    sentences: Features
    terms: Features


def describe(evidence: Evidence) -> Described:
    collection, vectors, facts = evidence.focused.collection, evidence.vectors, evidence.facts
    size, term_count = len(collection), len(facts.lift)
    firsts = np.flatnonzero(run_starts(collection.document))
    sizes = np.diff(firsts, append=size)
    first, document_size = np.repeat(firsts, sizes), np.repeat(sizes, sizes)
    position = np.arange(size) - first
    lengths = np.maximum(collection.lengths, 1)
    token_term, offsets = collection.token_term, collection.tokens.offsets

    uses = np.bincount(token_term, minlength=term_count)
    spread = collection.spread
    in_query = np.zeros(term_count)
    in_query[collection.find(evidence.query.sequence)] = 1
    asked = np.flatnonzero(in_query * collection.is_content * uses)
    asked = asked[np.argsort(uses[asked], kind="stable")[:_MAX_QUERY_TERMS]]
    matches, match_features = _query_matches(evidence, asked, first, first + document_size)
    stretch = matches["around_match"] ** 4 * np.minimum(lengths, 20)
    stretch_terms = vectors.unit.T @ stretch
    opens_paragraph = _opens_paragraph(collection)
    ranks = evidence.ranks / (evidence.ranks.mean() or 1)
    spellings = np.array(collection.tokens.spellings, "U1").view(np.uint32)
    capitals = ((spellings >= 65) & (spellings <= 90)).take(collection.tokens.ids)
    capitals[offsets[:-1][collection.lengths > 0]] = False
    capital_share = divide(np.bincount(token_term, capitals, term_count), uses)
    is_number = np.zeros(term_count)
    is_number[collection.spelling_term[spellings <= 57]] = 1

    by_term = {
        "lift": facts.lift,
        "summary_rate": facts.summary_rate,
        "spread": spread * collection.is_content,
        "frequency": np.log1p(uses) * facts.rarity,
        "capitals": capital_share,
        "numbers": is_number,
    }
    words = csr_array((np.ones(len(token_term), np.float32), token_term, offsets), shape=(size, term_count))
    means = dict(zip(by_term, (words @ np.array(list(by_term.values()), np.float32).T).T / lengths, strict=True))
    lift_sums = means["lift"] * lengths
    length_around = _window_mean(lengths, 3)

    topic: Features = {
        "documents": np.log(len(sizes)),
        "tokens": np.log(len(token_term) + 1),
        "query_terms": np.log1p(len(evidence.query.terms)),
        "query_found": len(collection.find(evidence.query.terms)) / max(len(evidence.query.terms), 1),
        "style": lift_sums.sum() / lengths.sum(),
        **match_features,
    }
    sentences: Features = {
        "manifold": np.log(ranks + 0.01),
        "manifold_share": relative(ranks),
        "expanded_cosine": vectors.cosines(evidence.expanded.vector),
        "wordnet_cosine": vectors.cosines(evidence.expanded.similar),
        **matches,
        "stretch_cosine": relative(vectors.cosines(stretch_terms)),
        "label_match": _label_match(collection, in_query * collection.is_content, opens_paragraph),
        "passage_match": evidence.focused.match,
        "passage_likeness": evidence.focused.likeness,
        "position": np.log1p(position),
        "relative_position": position / document_size,
        "from_end": np.log(document_size - position),
        "opens_paragraph": opens_paragraph,
        "length": np.log(lengths),
        "length_around": np.log(length_around),
        "content_share": vectors.lengths / lengths,
        "lift_around": _window_mean(lift_sums, 3) / length_around,
        **means,
    }
    terms: Features = {
        "uses": np.log(uses + 0.5),
        "spread": np.log(spread + 0.01),
        "in_query": in_query,
        "wordnet": relative(evidence.expanded.similar),
        "expanded": np.log(relative(evidence.expanded.vector) + 0.01),
        "is_content": collection.is_content,
        "is_number": is_number,
        "capitals": capital_share,
        "source_rate": facts.source_rate,
        "summary_rate": facts.summary_rate,
        "lift": facts.lift,
    }
    return Described(topic, sentences, terms)


def _query_matches(evidence: Evidence, asked: Ints, first: Ints, end: Ints) -> tuple[Features, Features]:
    """BM25 of each sentence, and of stretches of its document around it: an answer often follows the mention."""
    collection = evidence.focused.collection
    size = len(collection)
    slot = np.full(len(collection.term_ids), -1)
    slot[asked] = np.arange(len(asked))
    slots = slot.take(collection.token_term)
    hits = np.flatnonzero(slots >= 0)
    sentence = collection.token_sentence[hits]
    counts = np.bincount((sentence + 1) * len(asked) + slots[hits], minlength=(size + 1) * len(asked))
    running = counts.reshape(size + 1, len(asked)).cumsum(axis=0, dtype=np.float32)
    weights = (evidence.vectors.isf[asked] * evidence.facts.rarity[asked]).astype(np.float32)
    total = float(weights.sum()) or 1
    index = np.arange(size)

    def match(before: int, after: int, saturation: float) -> Floats:
        uses = running.take(np.minimum(index + after + 1, end), 0) - running.take(np.maximum(index - before, first), 0)
        return uses / (uses + np.float32(saturation)) @ weights / total

    own = match(0, 0, 0.3)
    stretches = {f"{name}_match": match(reach, reach, 0.5 + reach / 12) for name, reach in _REACHES.items()}
    stretches["earlier_match"] = match(16, 2, 1)
    adjacent = np.bincount(sentence[1:], np.diff(hits) == 1, size)
    around = stretches["around_match"]
    features: Features = {
        "own_match": relative(own),
        "phrase_match": np.minimum(adjacent, 3),
        "phrase_around": relative(_window_mean(adjacent, 8)),
        **{name: relative(values) for name, values in stretches.items()},
    }
    topic: Features = {
        "best_match": float(around.max()),
        "match_breadth": float(relative(around).mean()),
        "query_weight": np.log1p(float(weights.sum())),
    }
    return features, topic


def _window_mean(values: Floats | Ints, reach: int) -> Floats:
    """The mean of the values within `reach` of each."""
    running = np.concatenate(([0], np.cumsum(values)))
    index = np.arange(len(values))
    low, high = np.maximum(index - reach, 0), np.minimum(index + reach + 1, len(values))
    return (running[high] - running[low]) / (high - low)


def _opens_paragraph(collection: Collection) -> Flags:
    """A gap of more than one character before a sentence is a line break."""
    ends = collection.start + np.fromiter(map(len, collection.texts), int, len(collection))
    opens = run_starts(collection.document)
    opens[1:] |= collection.start[1:] - ends[:-1] > 1
    return opens


def _label_match(collection: Collection, asked: Floats, opens_paragraph: Flags) -> Floats:
    """Query words among the first words of the sentence's paragraph, where a speaker or a subject is named."""
    openers = np.flatnonzero(opens_paragraph)
    starts = collection.tokens.offsets[openers]
    running = offsets_of(asked.take(collection.token_term).astype(int))
    hits = running[starts + np.minimum(collection.lengths[openers], _LABEL_WORDS)] - running[starts]
    leads = running[starts + np.minimum(collection.lengths[openers], 1)] - running[starts]
    return ((hits + leads) / 2)[np.cumsum(opens_paragraph) - 1]
