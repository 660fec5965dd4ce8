"""Open a file with the reader of its format."""

from collections.abc import Iterator, Set
from contextlib import contextmanager

from qfsum.jobs.reading.batches import OpenTable
from qfsum.jobs.reading.delimited import CsvTable
from qfsum.jobs.reading.files import File
from qfsum.jobs.reading.jsonl import JsonTable
from qfsum.jobs.reading.parquet import open_parquet
from qfsum.jobs.reading.streams import open_lines
from qfsum.jobs.reading.texts import TextTable
from qfsum.jobs.suffixes import format_of
from qfsum.schemas.errors import InputError


def is_parquet(file: File) -> bool:
    """Hive and Athena give their Parquet files no suffix."""
    return not file.texts and format_of(file.location.name) in ("parquet", None)


@contextmanager
def open_table(file: File, known: Set[str], required: Set[str]) -> Iterator[OpenTable]:
    """`known` and `required` are plain column names, by which a CSV file's header and rows are judged."""
    location, kind = file.location, format_of(file.location.name)
    if file.texts:
        yield TextTable(file)
    elif is_parquet(file):
        with open_parquet(location) as table:
            yield table
    elif kind == "workbook":
        raise InputError(f"{location} is a workbook; save the sheet as CSV in UTF-8")
    else:
        with open_lines(location) as lines:
            yield JsonTable(location, lines) if kind == "jsonl" else CsvTable(location, lines, known, required)
