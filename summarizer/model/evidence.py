"""What the fitted networks are told about a topic."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from qfsum.summarizer.arrays import Floats
from qfsum.summarizer.expansion import Expanded
from qfsum.summarizer.focus import Focused
from qfsum.summarizer.model.lexicon import WordFacts
from qfsum.summarizer.query import Query
from qfsum.summarizer.vectors import Vectors

# Each value is an array with an entry for each row, or one number for all.
Features = dict[str, Any]


@dataclass(frozen=True, slots=True, eq=False)
class Evidence:
    """All that focus, expansion and ranking found. `ranks` (N,) are the manifold scores."""

    focused: Focused
    vectors: Vectors
    facts: WordFacts
    query: Query
    expanded: Expanded
    ranks: Floats


def stack(features: Features, names: Sequence[str]) -> Floats:
    """(F, n) in single precision, which halves the networks' work. The last feature is never a topic's scalar."""
    matrix = np.empty((len(names), np.size(features[names[-1]])), np.float32)
    for row, name in enumerate(names):
        matrix[row] = features[name]
    return matrix
