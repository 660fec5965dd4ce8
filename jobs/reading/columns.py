"""Match a file's columns to the standard ones, and convert their values."""

from collections.abc import Mapping, Sequence

import pyarrow as pa
import pyarrow.compute as pc

from qfsum.jobs.reading.batches import plain_name
from qfsum.schemas.dates import MISSING, fitting_orders, parse_date
from qfsum.schemas.errors import InputError
from qfsum.schemas.tables import INPUT_COLUMNS, TIME


class BadValue(ValueError):
    """A value that can't be converted; `row` counts within the array."""

    def __init__(self, row: int, cause: str) -> None:
        super().__init__(cause)
        self.row = row


def find_column(wanted: str, names: Sequence[str]) -> str | None:
    """The exact name, or else the only one that differs just as "Topic ID" does from "topic_id"."""
    found = [name for name in names if name == wanted]
    found = found or [name for name in names if plain_name(name) == plain_name(wanted)]
    if len(found) > 1:
        raise InputError(f"the columns {found[0]!r} and {found[1]!r} could both be {wanted!r}; rename one")
    return found[0] if found else None


def own_names(table: str, standard: str, mapping: Mapping[str, str]) -> list[str]:
    """The names that a file may have for a standard column, the preferred one first."""
    return list(filter(None, (mapping.get(f"{table}.{standard}"), mapping.get(standard), standard)))


def match_columns(table: str, names: Sequence[str], mapping: Mapping[str, str]) -> dict[str, str]:
    """Standard name to the file's own, for those that the file has."""
    matched = {}
    for standard in INPUT_COLUMNS[table]:
        found = (find_column(choice, names) for choice in own_names(table, standard, mapping))
        if own := next(filter(None, found), None):
            matched[standard] = own
    return matched


def plain_type(kind: pa.DataType) -> pa.DataType:
    """The type of the values, without its encoding."""
    kind = kind.value_type if pa.types.is_dictionary(kind) else kind
    if pa.types.is_timestamp(kind) and kind.unit == "ns":  # Python's times end at microseconds
        return pa.timestamp("us", kind.tz)
    return pa.string() if kind in (pa.large_string(), pa.string_view(), pa.null()) else kind


def convert(array: pa.Array, name: str, kind: pa.DataType, date_order: str | None = None) -> pa.Array:
    """`array` as the standard column `name`, of type `kind`. Raises BadValue."""
    if pa.types.is_dictionary(array.type):
        array = array.dictionary_decode()
    if array.null_count == len(array):
        return pa.nulls(len(array), kind)
    if kind == TIME:
        return _dates(array, date_order)
    try:
        if name.endswith("_id"):
            return _identifiers(array)
        converted = (_numbers(array) if pa.types.is_integer(kind) else array).cast(kind)
        converted.validate(full=True)  # Parquet readers take the writer's word that strings are UTF-8
        return converted
    except (pa.ArrowInvalid, pa.ArrowNotImplementedError):
        if len(array) == 1:
            expected = "a whole number" if pa.types.is_integer(kind) else "UTF-8 text"
            raise BadValue(0, f"this {plain_type(array.type)} is not {expected}; make it that, or empty") from None
    # Arrow doesn't say which row it refused; halving finds it.
    half = len(array) // 2
    head = convert(array[:half], name, kind)
    try:
        return pa.concat_arrays([head, convert(array[half:], name, kind)])
    except BadValue as error:
        raise BadValue(half + error.row, str(error)) from None


def _identifiers(array: pa.Array) -> pa.Array:
    if pa.types.is_floating(array.type):  # pandas stores integers with gaps as floats
        array = pc.if_else(pc.is_nan(array), None, array).cast(pa.int64())
    text = pc.utf8_trim_whitespace(array.cast(pa.string()))
    return pc.if_else(pc.equal(text, ""), None, text)


def _numbers(array: pa.Array) -> pa.Array:
    """pandas writes 250.0 in a column with gaps, and R writes NA for the gaps."""
    text = pc.utf8_lower(pc.utf8_trim_whitespace(array.cast(pa.string())))
    text = pc.replace_substring_regex(text, r"[.,]00?$", "")
    return pc.if_else(pc.is_in(text, pa.array(MISSING)), None, text)


def _dates(array: pa.Array, order: str | None) -> pa.Array:
    if pa.types.is_timestamp(array.type) or pa.types.is_date(array.type):
        return array.cast(TIME, safe=False)
    if pa.types.is_nested(array.type):
        raise BadValue(pc.index(array.is_valid(), True).as_py(), "a list or object is not a date; make it text")
    encoded = array.cast(plain_type(array.type)).dictionary_encode()
    values = encoded.dictionary.to_pylist()
    orders = {order} if order else fitting_orders(values)
    dates = []
    for number, value in enumerate(values):
        try:
            dates.append(parse_date(value, orders))
        except ValueError as error:
            raise BadValue(pc.index(encoded.indices, number).as_py(), str(error)) from None
    return pa.array(dates, TIME).take(encoded.indices)
