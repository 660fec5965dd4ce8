"""Compute the distances between all words of the taxonomy and write them as the similarity artifact.

The distance between two senses is NLTK's `shortest_path_distance`: the fewest steps up from one to a
common ancestor and down to the other. Between two words it is the least over their senses.
"""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pyarrow as pa
from scipy import sparse

from qfsum.schemas.errors import InputError
from qfsum.summarizer.wordnet.artifact import BLOCK_WORDS, SCHEMA, write_artifact
from qfsum.summarizer.wordnet.taxonomy import WORDNET_VERSION, Taxonomy, read_taxonomy

DEFAULT_MAX_DISTANCE = 4
# Each step about doubles the pairs. Past this one they take over a gigabyte on every node.
LARGEST_MAX_DISTANCE = 6

# 2^24 exceeds the number of paths between any two words, so counts never carry into the next digit.
_DIGIT_BITS = 24


def build_artifact(path: Path, max_distance: int = DEFAULT_MAX_DISTANCE) -> None:
    """Write all pairs of words at most `max_distance` apart to the Parquet file `path`, atomically."""
    if not 0 <= max_distance <= LARGEST_MAX_DISTANCE:
        raise InputError(
            f"the WordNet max distance must be from 0 to {LARGEST_MAX_DISTANCE}, not {max_distance}: "
            "past that, the pairs take over a gigabyte on every node"
        )
    if path.is_dir():
        raise InputError(f"{path} is a folder; the WordNet artifact needs a file name")
    taxonomy = read_taxonomy()
    write_artifact(
        path,
        distance_batches(taxonomy, max_distance),
        wordnet_version=WORDNET_VERSION,
        max_distance=max_distance,
        irregular=taxonomy.irregular,
        notice=taxonomy.notice,
    )


def distance_batches(taxonomy: Taxonomy, max_distance: int) -> Iterator[pa.RecordBatch]:
    """Yield the artifact's rows, a block of words at a time.

    Let U_a be the word × ancestor matrix at a steps, scaled by B^-a for a large base B. Then
        P = Σ_{a+b ≤ L} U_a U_bᵀ = [U_0 … U_L] [V_L … V_0]ᵀ,  where V_k = U_0 + … + U_k,
    holds Σ_d (paths of length d) · B^-d: one sparse product, whose leading digit's place is the distance.
    """
    senses: dict[str, list[int]] = {}
    for sense, names in enumerate(taxonomy.words):
        for name in names:
            senses.setdefault(name, []).append(sense)
    # In WordNet's own order, related words get close ids, which compress far better than alphabetical ones.
    words = list(senses)
    parts_of_speech = ["".join(sorted({taxonomy.pos[sense] for sense in senses[word]})) for word in words]

    steps = _ancestor_matrices(taxonomy, [senses[word] for word in words], max_distance)
    up = sparse.hstack(steps, format="csr")
    down = sparse.hstack([sum(steps[1:end], steps[0]) for end in range(len(steps), 0, -1)], format="csr")

    for start in range(0, len(words), BLOCK_WORDS):
        block = slice(start, start + BLOCK_WORDS)
        # P is symmetric, so take columns: the conversion to CSC sorts the neighbours in linear time.
        paths = (up @ down[block].T).tocsc()
        _, exponents = np.frexp(paths.data)
        distances = ((_DIGIT_BITS - exponents) // _DIGIT_BITS).astype(np.uint8)
        offsets = pa.array(paths.indptr, pa.int32())
        neighbours = pa.array(paths.indices, pa.int32())
        lists = [pa.ListArray.from_arrays(offsets, values) for values in (neighbours, distances)]
        yield pa.record_batch([words[block], parts_of_speech[block], *lists], schema=SCHEMA)


def _ancestor_matrices(
    taxonomy: Taxonomy, senses_of_words: list[list[int]], max_distance: int
) -> list[sparse.csr_array]:
    """U_0 … U_L, scaled. The last column is the root that is simulated above all verbs."""
    root = len(taxonomy.pos)
    rows: list[list[int]] = [[] for _ in range(max_distance + 1)]
    columns: list[list[int]] = [[] for _ in range(max_distance + 1)]
    for word, senses in enumerate(senses_of_words):
        seen: set[int] = set()
        # Levels of all the word's senses, nearest first: only an ancestor's least distance can matter.
        chains = [_levels(taxonomy, sense, root, max_distance) for sense in senses]
        for step in range(max(map(len, chains))):
            level = set().union(*(chain[step] for chain in chains if step < len(chain))) - seen
            seen |= level
            rows[step] += [word] * len(level)
            columns[step] += level
    return [
        sparse.csr_array(
            (np.full(len(row), 2.0 ** (-_DIGIT_BITS * step)), np.array([row, column], np.int32)),
            shape=(len(senses_of_words), root + 1),
        )
        for step, (row, column) in enumerate(zip(rows, columns, strict=True))
    ]


def _levels(taxonomy: Taxonomy, sense: int, root: int, max_distance: int) -> list[set[int]]:
    """The sense's ancestors by their least distance, up to `max_distance`."""
    levels, seen = [{sense}], {sense}
    while len(levels) <= max_distance:
        level = {above for below in levels[-1] for above in taxonomy.hypernyms[below]} - seen
        if not level:
            # Verbs have no common top, so NLTK puts one a step past each sense's farthest ancestor.
            return [*levels, {root}] if taxonomy.pos[sense] == "v" else levels
        levels.append(level)
        seen |= level
    return levels
