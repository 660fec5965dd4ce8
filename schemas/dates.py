"""Dates as people give them, as UTC times."""

import re
from collections.abc import Iterable, Set
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta
from numbers import Real
from typing import Any

ORDERS = ("dmy", "mdy", "ymd")
MISSING = {"", "-", "na", "n/a", "#n/a", "nan", "nat", "none", "null", "\\n", "unknown"}
_NUMBER = re.compile(r"-?\d+(?:\.\d*)?")
_COMPACT = {4: "%Y", 8: "%Y%m%d", 12: "%Y%m%d%H%M", 14: "%Y%m%d%H%M%S"}
# Three numbers whose order is the writer's habit, as in 03/02/2026.
_TRIPLE = re.compile(r"(?<![\d:./-])(\d\d?)([./ -]) ?(\d\d?)\2 ?(\d{4}|\d\d)(?![\d:])")
# dateutil reads "GMT+1" as an hour behind, and stumbles over a zone's long name in brackets.
_ZONE_NOISE = re.compile(r"(?:GMT|UTC)(?=[+-])| ?[(\[].*[)\]]$")
_ZONE_HOURS = {"EST": -5, "EDT": -4, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7, "CET": 1, "CEST": 2}
_CURE = "write dates as 2026-03-02"


def parse_date(value: Any, orders: Set[str] = frozenset()) -> datetime | None:
    """A time with no zone is in UTC. `orders` are those of `ORDERS` that it may be in. Raises ValueError."""
    if value is None or value != value:  # pandas marks a missing date with NaT or NaN
        return None
    if isinstance(value, str | Real):
        if (text := str(value).strip()).lower() in MISSING:
            return None
        value = _from_number(text) if _NUMBER.fullmatch(text) else _from_text(text, orders)
    if isinstance(value, datetime):
        with suppress(OverflowError):
            return value.astimezone(UTC) if value.tzinfo else value.replace(tzinfo=UTC)
    elif isinstance(value, date):
        return datetime(value.year, value.month, value.day, tzinfo=UTC)
    raise ValueError(f"a value of type {type(value).__name__} is not a date; {_CURE}")


def fitting_orders(values: Iterable[Any]) -> frozenset[str]:
    """The orders that all of a column's values allow: 25/03/2026 tells what 03/02/2026 beside it means."""
    triples = (_TRIPLE.search(value) for value in values if isinstance(value, str))
    return frozenset(ORDERS).intersection(*(_readings(triple, frozenset()) for triple in triples if triple))


def _from_number(text: str) -> datetime:
    """20260302, or a Unix time, whose size tells its unit."""
    digits = text.removesuffix(".0")
    if digits[:2] in ("17", "18", "19", "20")[2 * (len(digits) > 8) :] and len(digits) in _COMPACT:
        with suppress(ValueError):
            return datetime.strptime(digits, _COMPACT[len(digits)])
    number = float(text)
    for limit, unit in (1e10, 1), (1e13, 1e3), (1e16, 1e6), (1e19, 1e9):
        if 1e8 <= abs(number) < limit:
            return datetime(1970, 1, 1) + timedelta(seconds=number / unit)
    raise ValueError(f"the number {text[:30]} is no clear date; {_CURE}")


def _from_text(text: str, orders: Set[str]) -> datetime:
    with suppress(ValueError):
        return datetime.fromisoformat(text)
    from dateutil import parser  # slow to import, and ISO dates need none of it

    shown = repr(text) if len(text) <= 40 else f"a text of {len(text)} characters"
    if triple := _TRIPLE.search(text):
        days = sorted(set(_readings(triple, orders).values()))
        if len(days) > 1:
            raise ValueError(f"{shown} may be {days[0]} or {days[1]}; say which with --date-order, or {_CURE}")
        text = text.replace(triple[0], days[0].isoformat()) if days else ""
    with suppress(ValueError, ArithmeticError):
        # Left to itself, dateutil fills in what is missing from today's date.
        found = parser.parse(_ZONE_NOISE.sub("", text[:200]), default=datetime.min, tzinfos=_zone_seconds)
        if found.year >= 1000:
            return found
    raise ValueError(f"{shown} is no clear date; {_CURE}")


def _readings(triple: re.Match[str], orders: Set[str]) -> dict[str, date]:
    first, separator, second, third = triple.groups()
    customary = ORDERS[:1] if separator == "." else ORDERS if separator == "-" else ORDERS[:2]
    readings = {}
    for order in orders if len(orders) == 1 else orders & set(customary) or customary:
        parts = dict(zip(order, (first, second, third), strict=True))
        with suppress(ValueError):
            year = datetime.strptime(parts["y"], "%y" if len(parts["y"]) == 2 else "%Y").year
            readings[order] = date(year, int(parts["m"]), int(parts["d"]))
    return readings


def _zone_seconds(name: str | None, offset: int | None) -> int | None:
    if name is None or offset is not None:
        return offset
    if name not in _ZONE_HOURS:  # CST, IST and BST each name several zones
        raise ValueError(name)
    return 3600 * _ZONE_HOURS[name]
