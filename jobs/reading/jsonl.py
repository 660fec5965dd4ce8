"""Read JSON Lines, whose rows may differ in their keys and in the types of their values."""

import json
from collections.abc import Iterator, Sequence
from itertools import accumulate, chain
from typing import Any

import pyarrow as pa

from qfsum.jobs.reading.batches import Batch, Selection, bad_row, in_batches, plain_name
from qfsum.jobs.reading.streams import MAX_ROW_BYTES, NOT_UTF8
from qfsum.jobs.storage import Location
from qfsum.schemas.errors import InputError

_CURE = "write one JSON object on each line"
# Python writes NaN for a missing value.
_decode = json.JSONDecoder(strict=False, parse_constant=lambda name: None).decode
Record = dict[str, Any]


class JsonTable:
    """`names` are the keys of the first batch. A key that first appears later is read all the same."""

    def __init__(self, file: Location, lines: Iterator[str]) -> None:
        self._file = file
        self._batches = self._parse(lines)
        self._first = next(self._batches)
        self.names = list(_spellings(self._first[1]))
        if not self.names:
            raise InputError(f"{file} is empty; {_CURE}")

    def batches(self, selection: Selection) -> Iterator[Batch]:
        for numbers, records in chain([self._first], self._batches):
            keys = {plain_name(name): keys for name, keys in _spellings(records).items()}
            columns = {
                name: self._column(_values(records, keys.get(plain_name(name), [name])), numbers, name)
                for name in selection.columns
                if name in self.names or plain_name(name) in keys
            }
            yield numbers, pa.table(columns)

    def _parse(self, lines: Iterator[str]) -> Iterator[tuple[list[int], list[Record]]]:
        filled = ((number, line) for number, line in enumerate(lines, 1) if not line.isspace())
        for numbers, texts in in_batches(filled, len):
            if texts and texts[0].lstrip().startswith("["):
                records = self._whole_list(numbers[0], chain(texts, lines))
                numbers = list(range(1, len(records) + 1))
            else:
                records = list(map(self._decode, numbers, texts))
            for number, record in zip(numbers, records, strict=True):
                if not isinstance(record, dict):
                    raise bad_row(self._file, number, f"it is not an object; {_CURE}")
            yield numbers, records

    def _whole_list(self, number: int, lines: Iterator[str]) -> list[Any]:
        held, size = [], 0
        for line in lines:
            held.append(line)
            if (size := size + len(line)) > MAX_ROW_BYTES:
                raise InputError(f"{self._file} is one list of more than {MAX_ROW_BYTES >> 20} MB; {_CURE}")
        return self._decode(number, "".join(held))

    def _decode(self, number: int, text: str) -> Any:
        try:
            return _decode(text.removeprefix("\ufeff"))  # files that were joined keep their byte-order marks
        except json.JSONDecodeError as error:
            row = number + text.rstrip().count("\n", 0, error.pos)
            raise bad_row(self._file, row, f"it is not JSON ({error.msg.removesuffix(' at')}); {_CURE}") from None
        except (RecursionError, ValueError):
            raise bad_row(self._file, number, "it has a value that is too long or too deeply nested") from None

    def _column(self, values: list[Any], numbers: Sequence[int], name: str) -> pa.Array:
        """Lists and objects are taken apart, so that mixed types within them are dealt with too."""
        kinds = set(map(type, values)) - {type(None)}
        if kinds == {list}:
            lists = [value or () for value in values]
            owners = [number for number, items in zip(numbers, lists, strict=True) for _ in items]
            offsets = pa.array(accumulate(map(len, lists), initial=0), pa.int32())
            items = self._column(list(chain.from_iterable(lists)), owners, name)
            return pa.ListArray.from_arrays(offsets, items, mask=pa.array([value is None for value in values]))
        if kinds == {dict} and (fields := _spellings(records := [value or {} for value in values])):
            columns = [self._column(_values(records, keys), numbers, name) for keys in fields.values()]
            return pa.StructArray.from_arrays(columns, list(fields), mask=pa.array([value is None for value in values]))
        if len(kinds) > 1 and kinds & {list, dict}:
            odd = next(place for place, value in enumerate(values) if isinstance(value, list | dict))
            raise bad_row(self._file, numbers[odd], "it is a list or object, unlike in other rows; use one kind", name)
        is_huge = kinds == {int} and max(abs(value or 0) for value in values) >> 63
        if is_huge or len(kinds) > 1:
            values = [None if value is None else _as_text(value) for value in values]
        try:
            return pa.array(values)
        except UnicodeEncodeError as error:
            raise bad_row(self._file, numbers[values.index(error.object)], NOT_UTF8, name) from None


def _as_text(value: object) -> str:
    return str(value).removesuffix(".0") if isinstance(value, float) else str(value)


def _spellings(records: Sequence[Record]) -> dict[str, list[str]]:
    """Each key, with all the ways that it is spelled; lower case wins where a record has several."""
    alike: dict[str, list[str]] = {}
    for key in dict.fromkeys(chain.from_iterable(records)):
        alike.setdefault(plain_name(key), []).append(key)
    return {max(keys).encode(errors="replace").decode(): sorted(keys, reverse=True) for keys in alike.values()}


def _values(records: Sequence[Record], keys: Sequence[str]) -> list[Any]:
    if len(keys) == 1:
        return [record.get(keys[0]) for record in records]
    return [next((record[key] for key in keys if key in record), None) for record in records]
