"""Find sentences that copy an earlier one, word for word or nearly, as syndicated articles do."""

import numpy as np

from qfsum.summarizer.analysis import Collection
from qfsum.summarizer.arrays import Ints, run_starts, sort_with_index

# One changed word breaks three shingles, so a sentence of twenty words stays a copy after two changes.
_COPY_SHARE = 0.65


def find_originals(collection: Collection) -> Ints:
    """(N,) the earlier sentence that first had most of each one's three-word shingles, or else itself."""
    size = len(collection)
    terms, sentence = collection.token_term.astype(np.uint64), collection.token_sentence
    inside = np.flatnonzero(sentence[2:] == sentence[:-2])
    multiplier = np.uint64(0x9E3779B97F4A7C15)
    hashes = ((terms[:-2] * multiplier + terms[1:-1]) * multiplier + terms[2:]) * multiplier
    keys, order = sort_with_index(hashes.take(inside) >> np.uint64(len(inside).bit_length() + 1))
    owner = sentence.take(inside.take(order))
    starts = run_starts(keys)
    repeats = np.flatnonzero(~starts)
    # Each repeat's run starts at the last start before it, and the count of starts so far finds that.
    first = owner[np.flatnonzero(starts)[repeats - np.arange(len(repeats)) - 1]]
    pairs, shared = np.unique(owner[repeats] * np.int64(size) + first, return_counts=True)
    later, earlier = np.divmod(pairs, size)
    is_copy = shared >= _COPY_SHARE * (collection.lengths[later] - 2)
    originals = np.arange(size)
    originals[later[is_copy]] = earlier[is_copy]
    return originals
