"""Dates as people give them, as UTC times."""

from datetime import UTC, date, datetime
from typing import Any


def parse_date(value: Any) -> datetime | None:
    """A time with no zone is in UTC. Raises ValueError with the cause."""
    if value is None or value != value:  # pandas marks a missing date with NaT or NaN
        return None
    if isinstance(value, str):
        if not value.strip():
            return None
        value = datetime.fromisoformat(value.strip())
    if isinstance(value, datetime):
        return value.astimezone(UTC) if value.tzinfo else value.replace(tzinfo=UTC)
    if isinstance(value, date):
        return datetime(value.year, value.month, value.day, tzinfo=UTC)
    raise ValueError(f"{value!r} is not a date")
