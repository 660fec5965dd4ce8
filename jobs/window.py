"""A half-open span of time in UTC, outside which documents are not read."""

import re
from collections.abc import Mapping
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from typing import Any

import msgspec
import numpy as np

from qfsum.jobs.options import Options
from qfsum.jobs.storage import Location
from qfsum.schemas.dates import parse_date
from qfsum.schemas.errors import InputError
from qfsum.summarizer.arrays import Flags, Ints

_SPAN = re.compile(r"(\d{1,5}) ?(h|d|w)(?:ours?|ays?|eeks?)?", re.IGNORECASE)
_UNITS = {"h": timedelta(hours=1), "d": timedelta(days=1), "w": timedelta(weeks=1)}
_DAY = re.compile(r"\d{4}-?\d\d-?\d\d")
_DAY_KEYS = ("date", "dt", "ds", "day")
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
# A run that starts this soon after an unfinished one resumes it; a later one is the next scheduled run.
_RESUME_WITHIN = timedelta(hours=12)


class Window(msgspec.Struct, frozen=True):
    """From `since` up to but not including `until`; either may be open. `as_of` is what spans count back from."""

    since: datetime | None
    until: datetime | None
    as_of: datetime

    def holds(self, microseconds: Ints) -> Flags:
        """Undated rows have the least integer, which no window holds."""
        since, until = (
            None if end is None else (end - _EPOCH) // timedelta(microseconds=1) for end in (self.since, self.until)
        )
        inside = microseconds > np.iinfo(np.int64).min if since is None else microseconds >= since
        return inside if until is None else inside & (microseconds < until)

    def misses(self, first: datetime | None, last: datetime | None) -> bool:
        """Whether all times from `first` to `last` lie outside; None is unbounded."""
        return bool((self.since and last and last < self.since) or (self.until and first and first >= self.until))

    def misses_partition(self, values: Mapping[str, str | None], date_column: str) -> bool:
        """A partition by the date column is exact. Any other, such as dt= or year=, may be the day of arrival, which
        shows only that no document in it is later.
        """
        values = {key.lower(): value for key, value in values.items() if value}
        with suppress(ValueError, OverflowError):
            if (own := values.get(date_column.lower())) and (day := _day(own)):
                return self.misses(day, day + timedelta(days=1, microseconds=-1))
        with suppress(ValueError, OverflowError):
            if end := _partition_end(values):
                return self.misses(None, end + timedelta(hours=12))  # its day may be a local one
        return False


def _day(value: str) -> datetime | None:
    """None for a month or a year, whose end lies further on."""
    return parse_date(value) if _DAY.fullmatch(value) else None


def _partition_end(values: Mapping[str, Any]) -> datetime | None:
    if "year" not in values:
        day = next((_day(values[key]) for key in _DAY_KEYS if key in values), None)
        return day and day + timedelta(days=1)
    year, month = int(values["year"]), int(values.get("month", 12))
    if "month" in values and "day" in values:
        return datetime(year, month, int(values["day"]), tzinfo=UTC) + timedelta(days=1)
    return datetime(year + month // 12, month % 12 + 1, 1, tzinfo=UTC)


def resolve_window(options: Options, unfinished: Location) -> Window | None:
    """`unfinished` is where `remember_window` left the window of a run that did not finish."""
    if options.since is None and options.until is None:
        if options.as_of is not None:
            raise InputError("--as-of needs --since or --until")
        return None
    as_of = _date("as-of", options.as_of) or datetime.now(UTC).replace(microsecond=0)
    if options.as_of is None and unfinished.exists():
        asked, earlier = msgspec.json.decode(unfinished.read(), type=tuple[str, Window])
        as_of = earlier.as_of if asked == _asked(options) and as_of - earlier.as_of < _RESUME_WITHIN else as_of
    since, until = _bound("since", options.since, as_of), _bound("until", options.until, as_of)
    if until is None and (options.as_of is not None or _SPAN.fullmatch(str(options.since).strip())):
        until = as_of
    if since and until and since >= until:
        raise InputError(f"the window from {since:%F %T} until {until:%F %T} is empty; --until is not included")
    return Window(since, until, as_of)


def remember_window(options: Options, window: Window, unfinished: Location) -> None:
    unfinished.write(msgspec.json.encode([_asked(options), window]))


def _asked(options: Options) -> str:
    return f"{options.since} {options.until} {options.as_of}"


def _bound(name: str, value: Any, as_of: datetime) -> datetime | None:
    if span := _SPAN.fullmatch(str(value).strip()):
        return as_of - int(span[1]) * _UNITS[span[2].lower()]
    return _date(name, value)


def _date(name: str, value: Any) -> datetime | None:
    with suppress(ValueError):
        if (date := parse_date(value)) or value is None:
            return date
    raise InputError(
        f"--{name} {value!r} must be a date such as 2026-03-01" + " or a span such as 7d" * (name != "as-of")
    )
