"""Read CSV as spreadsheets and people save it. Every cell is text, so ids keep their leading zeros."""

import csv
from collections.abc import Iterator, Sequence, Set
from itertools import chain, islice

import pyarrow as pa

from qfsum.jobs.reading.batches import Batch, Selection, bad_row, in_batches, plain_name
from qfsum.jobs.reading.streams import MAX_ROW_BYTES, NOT_UTF8
from qfsum.jobs.storage import Location
from qfsum.schemas.errors import InputError

_SEPARATORS = ",;\t|"
_HEADER_WITHIN_LINES = 50
_HEADER_CHARACTERS = 100_000
_QUOTING = "put a cell that holds a separator, quote or line break in quotes, and double its own quotes"


class CsvTable:
    """The header is the row that has the most `known` names; that also tells the separator.

    Python's parser is slower than Arrow's, but refuses a quote that is never closed, which Arrow lets swallow the
    rows after it.
    """

    def __init__(self, file: Location, lines: Iterator[str], known: Set[str], required: Set[str]) -> None:
        csv.field_size_limit(max(csv.field_size_limit(), MAX_ROW_BYTES))
        head = _first_lines(lines)
        if not any(map(str.strip, head)):
            raise InputError(f"{file} is empty; it needs a header and rows")
        separators = sorted(_SEPARATORS, key=lambda separator: separator != "\t" or ".tsv" not in file.name.lower())
        top, separator = max(
            ((number, separator) for number in range(len(head)) for separator in separators),
            key=lambda place: _header_score(head[place[0]], place[1], known, place[0]),
        )
        is_spaced = head[top].count(f"{separator} ") == head[top].count(separator) > 0
        self._file, self._top = file, top
        self._rows = csv.reader(chain(head[top:], lines), delimiter=separator, skipinitialspace=is_spaced, strict=True)
        self._numbered = self._number_rows()
        self._header = next(self._numbered)[1]
        self.names = [name.encode(errors="replace").decode().strip() for name in self._header]
        needed = [place for place, name in enumerate(self.names, 1) if plain_name(name) in required]
        self._least = max(needed, default=0)

    def batches(self, selection: Selection) -> Iterator[Batch]:
        places = {name: place for place, name in enumerate(self.names) if name in selection.columns}
        for numbers, rows in in_batches(self._records(), lambda row: sum(map(len, row))):
            columns = {
                name: self._column([row[at] or None for row in rows], numbers, name) for name, at in places.items()
            }
            yield numbers, pa.table(columns)

    def _number_rows(self) -> Iterator[tuple[int, list[str]]]:
        number = self._top
        try:
            for number, row in enumerate(self._rows, self._top + 1):
                yield number, row
        except csv.Error as error:
            raise bad_row(self._file, number + 1, f"its quotes do not pair up ({error}); {_QUOTING}") from None

    def _records(self) -> Iterator[tuple[int, list[str]]]:
        width = len(self._header)
        for number, row in self._numbered:
            # Files that were joined repeat their header, with its byte-order mark.
            if not any(map(str.strip, row)) or [row[0].lstrip("\ufeff"), *row[1:]] == self._header:
                continue
            if len(row) != width:
                if len(row) < self._least or any(map(str.strip, row[width:])):
                    raise bad_row(self._file, number, f"it has {len(row)} cells and the header {width}; {_QUOTING}")
                row += [""] * (width - len(row))
            yield number, row

    def _column(self, cells: Sequence[str | None], numbers: Sequence[int], name: str) -> pa.Array:
        try:
            return pa.array(cells, pa.large_string())
        except UnicodeEncodeError as error:
            raise bad_row(self._file, numbers[cells.index(error.object)], NOT_UTF8, name) from None


def _first_lines(lines: Iterator[str]) -> list[str]:
    head = []
    for line in islice(lines, _HEADER_WITHIN_LINES):
        head.append(line)
        if len(line) > _HEADER_CHARACTERS:
            break
    return head


def _header_score(line: str, separator: str, known: Set[str], number: int) -> tuple[int, ...]:
    """With no known name, the first line of several cells wins, so that an error can list the columns."""
    cells = next(csv.reader([line[:_HEADER_CHARACTERS].rstrip("\r\n")], delimiter=separator, skipinitialspace=True))
    names = {plain_name(cell) for cell in cells} - {""}
    return len(names & known), min(len(names), 2) * (not names & known), -number, len(names)
