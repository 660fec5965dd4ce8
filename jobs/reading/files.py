"""List the files of a table, with the values of their Hive partitions."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, islice
from urllib.parse import unquote

from qfsum.jobs.delta import DELTA_LOG, current_files
from qfsum.jobs.logs import logger
from qfsum.jobs.reading.streams import open_lines
from qfsum.jobs.storage import Location
from qfsum.jobs.suffixes import TEXT_SUFFIXES, format_of
from qfsum.schemas.errors import InputError

Partition = tuple[tuple[str, str | None], ...]
Skip = Callable[[Partition], bool]
_HIVE_NULL = "__HIVE_DEFAULT_PARTITION__"
# Opening a file costs about as much as reading this many bytes.
OPENING_BYTES = 16 << 10
_BUNDLE_BYTES = 8 << 20
_BLANK_BYTES = 100


@dataclass(frozen=True, slots=True)
class File:
    """A file of a table, or else some `texts`: paths below the folder `location`, each of which is a row.

    With `has_folders`, the first folder in a text's path is its collection.
    """

    location: Location
    size: int
    partition: Partition = ()
    texts: tuple[str, ...] = ()
    has_folders: bool = False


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
        files = _tables_or_texts(table, list(_walk(table, (), skip)) or list(islice(_walk(table, (), None), 1)))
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
        if name.startswith((".", "_", "~$")):  # checksums, success markers, unfinished output and Excel's locks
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


def _tables_or_texts(folder: Location, files: Sequence[File]) -> list[File]:
    texts = [file for file in files if file.location.name.lower().endswith(TEXT_SUFFIXES)]
    others = [file for file in files if not file.location.name.lower().endswith(TEXT_SUFFIXES)]
    if others and all(file.location.name.lower().startswith("readme") for file in texts):
        return [file for file in others if not _is_blank(file)]
    if table := next((file for file in others if format_of(file.location.name)), None):
        raise InputError(
            f"{folder} holds both tables ({table.location.name}) and text files ({texts[0].location.name}); "
            "keep one kind there"
        )
    if others:
        logger.warning(
            "%d files that are not text or Markdown are left out, such as %s", len(others), others[0].location
        )
    return list(_bundles(folder, texts))


def _is_blank(file: File) -> bool:
    """Spark writes a file of no text, compressed or not, for a partition of no rows."""
    if file.size > _BLANK_BYTES or format_of(file.location.name) not in ("csv", "jsonl"):
        return False
    with open_lines(file.location) as lines:
        return not any(map(str.strip, lines))


def _bundles(folder: Location, texts: Sequence[File]) -> Iterator[File]:
    """Texts are read many at a time, as a batch of one row costs more than summarizing it."""
    paths = {file.location.path: file.location.path.removeprefix(f"{folder.path}/") for file in texts}
    has_folders = any(map(collection_folder, paths.values()))
    for partition, files in groupby(texts, lambda file: file.partition):
        bundle: list[str] = []
        size = 0
        for file in files:
            if bundle and size + file.size + OPENING_BYTES * len(bundle) > _BUNDLE_BYTES:
                yield File(folder, size, partition, tuple(bundle), has_folders)
                bundle, size = [], 0
            bundle.append(paths[file.location.path])
            size += file.size
        yield File(folder, size, partition, tuple(bundle), has_folders)


def collection_folder(path: str) -> str | None:
    return next((name for name in path.split("/")[:-1] if "=" not in name), None)
