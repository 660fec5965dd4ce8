"""List the files of a table, with the values of their Hive partitions."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice
from urllib.parse import unquote

from qfsum.jobs.delta import DELTA_LOG, current_files
from qfsum.jobs.reading.formats import format_of
from qfsum.jobs.storage import Location
from qfsum.schemas.errors import InputError

Partition = tuple[tuple[str, str | None], ...]
Skip = Callable[[Partition], bool]
_HIVE_NULL = "__HIVE_DEFAULT_PARTITION__"


@dataclass(frozen=True, slots=True)
class File:
    location: Location
    size: int
    partition: Partition = ()


def find_table(folder: Location, name: str) -> Location | None:
    """`name` as one file or as a folder of files."""
    if not folder.exists():
        raise InputError(f"the input {folder} does not exist")
    found = [
        child
        for child, details in folder.children().items()
        if child.lower().partition(".")[0] == name and (details["type"] == "directory" or format_of(child))
    ]
    if len(found) > 1:
        raise InputError(f"{folder} holds both {found[0]} and {found[1]}; choose one with --{name}")
    return folder / found[0] if found else None


def list_files(table: Location, skip: Skip | None = None) -> list[File]:
    """Partitions to `skip` are not even listed. If that is all of them, one file stays, to show the columns."""
    if not table.exists():
        raise InputError(f"{table} does not exist")
    details = table.fs.info(table.path)
    if details["type"] != "directory":
        return [File(table, details["size"])]
    if (table / DELTA_LOG).exists():
        every = list(_delta_files(table))
        files = [file for file in every if not (skip and skip(file.partition))] or every[:1]
    else:
        files = list(_walk(table, (), skip)) or list(islice(_walk(table, (), None), 1))
    if not files:
        raise InputError(f"{table} holds no data files")
    return files


def _delta_files(table: Location) -> Iterator[File]:
    for path, size, values in current_files(table):
        yield File(
            table / path, size, tuple((key, None if value is None else str(value)) for key, value in values.items())
        )


def _walk(folder: Location, partition: Partition, skip: Skip | None) -> Iterator[File]:
    for name, details in folder.children().items():
        if name.startswith((".", "_")):  # checksums, success markers and unfinished output
            continue
        if details.get("islink"):
            details = folder.fs.info((folder / name).path)
        if details["type"] == "directory":
            key, is_partition, value = name.partition("=")
            own = ((unquote(key), None if value == _HIVE_NULL else unquote(value)),) if is_partition else ()
            if not (skip and skip(partition + own)):
                yield from _walk(folder / name, partition + own, skip)
        else:
            yield File(folder / name, details["size"], partition)
