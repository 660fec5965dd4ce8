"""The fast ROUGE kernels against literal twins."""

from collections import Counter
from itertools import chain, pairwise, product
from unittest.mock import patch

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from qfsum.summarizer.rouge import alignment, ngrams

# Few distinct words make for many repeats and ties.
BASE = 5
texts = st.lists(st.lists(st.integers(1, BASE - 1), min_size=1, max_size=14), max_size=4)
quick = settings(derandomize=True, deadline=None, max_examples=100)


def literal_skip_grams(words):
    pairs = [(first, second) for i, first in enumerate(words) for second in words[i + 1 : i + 6]]
    return words[:-1] + pairs


def literal_alignment(reference, summary, weight):
    """Return the positions in one reference line that align with one summary line."""
    value, run = Counter(), Counter()
    for i, j in product(range(len(reference)), range(len(summary))):
        if reference[i] == summary[j]:
            k = run[i - 1, j - 1]
            value[i, j], run[i, j] = value[i - 1, j - 1] + (k + 1) ** weight - k**weight, k + 1
        else:
            value[i, j] = max(value[i - 1, j], value[i, j - 1])
    i, j, positions = len(reference) - 1, len(summary) - 1, set()
    while i >= 0 and j >= 0:
        if reference[i] == summary[j]:
            positions.add(i)
            i, j = i - 1, j - 1
        elif value[i - 1, j] >= value[i, j - 1]:
            i -= 1
        else:
            j -= 1
    return positions


@pytest.mark.parametrize(
    ("grams", "literal"),
    [
        (ngrams.unigrams, list),
        (ngrams.bigrams, pairwise),
        (ngrams.skip_bigrams_and_unigrams, literal_skip_grams),
    ],
)
@quick
@given(references=st.lists(texts, min_size=1, max_size=3), summary=texts)
def test_gram_hits_equal_counter_intersections(grams, literal, references, summary):
    in_summary, *in_references = (Counter(literal([*chain(*text)])) for text in [summary, *references])
    overlap = ngrams.GramIndex(references, BASE, grams).overlap(summary)
    assert overlap.hits == [(counts & in_summary).total() for counts in in_references]
    assert overlap.reference_sizes == [counts.total() for counts in in_references]
    assert overlap.summary_size == in_summary.total()


@pytest.mark.parametrize(
    ("mark", "weight"), [(alignment.Stack.on_lcs, 1), (alignment.Stack.on_weighted_lcs, alignment.WEIGHT)]
)
@quick
@given(lines=texts, summary=texts, block=st.sampled_from([1, 3, alignment.BLOCK]))
def test_stacked_alignment_equals_one_table_a_pair_of_lines(mark, weight, lines, summary, block):
    expected = [False]
    for line in lines:
        positions = set().union(*(literal_alignment(line, other, weight) for other in summary))
        expected += [position in positions for position in range(len(line))] + [False]
    with patch.object(alignment, "BLOCK", block):
        assert mark(alignment.Stack(lines), summary).tolist() == expected
