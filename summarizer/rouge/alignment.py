"""Which reference words lie on a (weighted) longest common subsequence with some summary line.

The textbook table has a row for each word of a reference line and a column for each word of a summary
line. Here the tables of all reference lines are stacked, each under a border row that stands for its
row 0, so one step fills a column of all of them. Sets of rows are the bits of a Python integer.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, partial
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from qfsum.summarizer.memo import Memo

BORDER = 0
WEIGHT = 1.2
# Columns held at once. Longer lines are filled twice, so that the whole table is never in memory.
BLOCK = 1024

Rows = NDArray[np.bool_]
State = TypeVar("State")
# Each row's weighted length, and the number of consecutive matches that end there.
Weights = tuple[NDArray[np.float64], NDArray[np.intp]]
# The rows that match the column's word, and the rows whose value exceeds the one above.
Column = tuple[int, int]

_MIRRORED_BYTES = bytes(int(f"{byte:08b}"[::-1], 2) for byte in range(256))


class _Matches(NamedTuple):
    rows: NDArray[np.intp]
    top_first: int
    bottom_first: int


class Stack:
    """Non-empty reference lines of positive word ids, stacked; ``words`` holds each row's id."""

    def __init__(self, lines: Sequence[Sequence[int]]) -> None:
        self.words = np.array([word for line in lines for word in (BORDER, *line)] + [BORDER])
        self._longest_line = max(map(len, lines), default=0)
        self._bytes = (len(self.words) + 7) // 8
        self._borders = self.words == BORDER
        self._matches: Memo[int, _Matches] = Memo(partial(_find, self.words), BLOCK)
        self._inner_top_first = _top_first(~self._borders)
        self._inner = _bottom_first(~self._borders)
        self._last_rows = _bottom_first(self._borders) << 1 & self._inner

    def on_lcs(self, summary: Sequence[Sequence[int]]) -> Rows:
        """Mark the rows on the longest common subsequence with any line of ``summary``."""
        return self._trace(summary, self._fill, self._inner_top_first)

    def on_weighted_lcs(self, summary: Sequence[Sequence[int]]) -> Rows:
        """The same, when k consecutive matches are worth ``k ** WEIGHT``."""
        empty = np.zeros(len(self.words)), np.zeros(len(self.words), np.intp)
        return self._trace(summary, self._fill_weighted, empty)

    def _fill(self, level: int, words: Sequence[int]) -> tuple[int, list[Column]]:
        """Bit-parallel LCS. ``level`` has the rows that equal the row above, with the top row lowest.

        In each stretch of level rows the first match becomes a rise, and the rise that ended the stretch
        becomes level: the carry of an addition does both. A border takes the carry out of a line.
        """
        inner, columns = self._inner_top_first, []
        for word in words:
            matches = self._matches[word]
            level_matches = level & matches.top_first
            level = ((level + level_matches) | (level ^ level_matches)) & inner
            rises = (level ^ inner).to_bytes(self._bytes, "little").translate(_MIRRORED_BYTES)
            columns.append((matches.bottom_first, int.from_bytes(rises, "big")))
        return level, columns

    def _fill_weighted(self, state: Weights, words: Sequence[int]) -> tuple[Weights, list[Column]]:
        """Weighted LCS. Matches extend the diagonal; other cells take the greater of above and left.

        So a column is a running maximum of the previous one that restarts at matches and borders. NumPy
        orders complex numbers by real part first: with the count of restarts there, ``maximum.accumulate``
        restarts without any arithmetic on the values, whose last bit decides ties.
        """
        cells = np.zeros(len(self.words), np.complex128)
        restart_counts, values = cells.real, cells.imag
        values[:], runs = state
        rises = np.zeros(len(cells), bool)
        powers, columns = self._powers, []
        for word in words:
            rows, _, matches = self._matches[word]
            above = rows - 1
            before = runs[above]
            after = before + 1
            values[rows] = values[above] + powers[after] - powers[before]
            runs = np.zeros(len(cells), np.intp)
            runs[rows] = after
            restarts = self._borders.copy()
            restarts[rows] = True
            restart_counts[:] = restarts.cumsum()
            np.maximum.accumulate(cells, out=cells)
            np.greater(values[1:], values[:-1], out=rises[1:])
            columns.append((matches, _bottom_first(rises)))
        return (values, runs), columns

    @cached_property
    def _powers(self) -> NDArray[np.float64]:
        # Python's power is the C library's, as Perl's is; NumPy's may differ in the last bit.
        return np.array([length**WEIGHT for length in range(self._longest_line + 1)])

    def _trace(
        self,
        summary: Sequence[Sequence[int]],
        fill: Callable[[State, Sequence[int]], tuple[State, list[Column]]],
        empty: State,
    ) -> Rows:
        """Walk back through all tables at once, with one cursor bit in each.

        The Perl script goes diagonally at a match, else up on a tie, else left. So in each column a cursor
        climbs to the next match, rise or border, which with the bottom row lowest is again a carry.
        """
        marked = 0
        for line in summary:
            cursors = self._last_rows
            for matches, rises in _last_to_first(line, fill, empty):
                passable = self._inner & ~(matches | rises)
                cursors = (passable + cursors) & ~passable
                diagonal = cursors & matches
                marked |= diagonal
                cursors += diagonal
        packed = np.frombuffer(marked.to_bytes(self._bytes, "big"), np.uint8)
        return np.unpackbits(packed, count=len(self.words)).view(bool)


def _last_to_first(
    line: Sequence[int], fill: Callable[[State, Sequence[int]], tuple[State, list[Column]]], empty: State
) -> Iterator[Column]:
    """Yield a line's columns backwards, refilling each block from the state saved at its start."""
    blocks = [line[start : start + BLOCK] for start in range(0, len(line), BLOCK)]
    states = [empty]
    for block in blocks[:-1]:
        states.append(fill(states[-1], block)[0])
    for block in reversed(blocks):
        yield from reversed(fill(states.pop(), block)[1])


def _find(words: NDArray[np.int64], word: int) -> _Matches:
    rows = words == word
    return _Matches(rows.nonzero()[0], _top_first(rows), _bottom_first(rows))


def _top_first(rows: Rows) -> int:
    return int.from_bytes(np.packbits(rows, bitorder="little").tobytes(), "little")


def _bottom_first(rows: Rows) -> int:
    return int.from_bytes(np.packbits(rows).tobytes(), "big")
