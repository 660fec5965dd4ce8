"""Reading the tables one part at a time."""

from collections.abc import Sequence

import pyarrow as pa
import pyarrow.compute as pc

from qfsum.jobs.output import read_part
from qfsum.jobs.storage import Location


def read_rows(
    out: Location, table: str, part: int, config_id: str | None, columns: Sequence[str] | None = None
) -> pa.Table | None:
    """In a sweep, only the rows of `config_id`. None if a stopped run left the part unwritten."""
    if config_id is None:
        return read_part(out, table, part, columns)
    rows = read_part(out, table, part, columns and [*columns, "config_id"])
    return None if rows is None else rows.filter(pc.field("config_id") == config_id).drop_columns("config_id")


def clip(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 1] + "…"
