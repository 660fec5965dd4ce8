"""The first pass over documents and references: a few hashes a row, so that no text reaches the client."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from qfsum.jobs.executor import Executor
from qfsum.jobs.hashing import Hashes, combine, hash_strings
from qfsum.jobs.reading.inputs import Source
from qfsum.jobs.reading.pieces import Piece, split_into_tasks
from qfsum.jobs.reading.tables import KEPT, ROW_NUMBER, Reader
from qfsum.schemas.errors import InputError
from qfsum.summarizer.arrays import Ints, offsets_of
from qfsum.summarizer.documents import latest_version

UNDATED = np.iinfo(np.int64).min
NO_GROUP = -1
# `key` joins the row to topics, and `loose_key` ignores its letter case and a closing mark. `name` is the row's id,
# `content` its text, title and date, and `whole` all of it.
_HASHES = "key", "loose_key", "name", "content", "whole"
ROW = np.dtype([*((name, "u8") for name in _HASHES), ("date", "i8"), ("size", "u4")])


@dataclass(frozen=True, slots=True)
class Index:
    """A table's rows in reading order. Task t of `tasks` reads `rows[starts[t]:starts[t + 1]]`."""

    reader: Reader
    tasks: list[tuple[Piece, ...]]
    starts: Ints
    rows: np.ndarray


@dataclass(frozen=True, slots=True)
class Groups:
    """Which rows belong to which group: documents to collections, or references to topics.

    Attributes:
        row, group: one pair for each membership, by rising row. Identical rows count once.
        digest, size: for each group, a hash of its rows that ignores their order, and its bytes of text.
        unmatched: rows that belong to no group.
    """

    row: Ints
    group: Ints
    digest: Hashes
    size: Ints
    unmatched: int = 0


def scan(source: Source, executor: Executor) -> Index:
    tasks = split_into_tasks(source.files)
    found = executor.map(f"scan {source.reader.table}", [partial(_scan_task, source.reader, task) for task in tasks])
    starts = offsets_of(np.array([len(rows) for rows in found], int))
    return Index(source.reader, tasks, starts, np.concatenate([np.zeros(0, ROW), *found]))


def _scan_task(reader: Reader, pieces: Sequence[Piece]) -> np.ndarray:
    return np.concatenate([np.zeros(0, ROW), *(hash_rows(reader, rows) for rows in reader.read_all(pieces))])


def hash_rows(reader: Reader, table: pa.Table) -> np.ndarray:
    rows = np.zeros(len(table), ROW)
    rows["size"] = pc.binary_length(table["text"]).fill_null(0)
    if reader.key:
        rows["key"], rows["loose_key"] = hash_strings(table[reader.key]), _hash_loosely(table[reader.key])
    if reader.table == "documents":
        rows["date"] = table["date"].cast(pa.int64()).fill_null(UNDATED)
        described = [hash_strings(table["title"]), rows["date"].astype(np.uint64)]
        names = table["doc_id"]
    else:
        described, names = [], table["reference_id"]
    rows["content"] = combine(hash_strings(table["text"]), *described)
    rows["name"] = np.where(names.is_null(), rows["content"], hash_strings(names))
    kept = [_hash_values(table[KEPT + name]) for name in reader.kept.names]
    rows["whole"] = combine(rows["name"], rows["content"], *kept)
    return rows


def _hash_loosely(keys: pa.Array | pa.ChunkedArray) -> Hashes:
    return hash_strings(pc.utf8_rtrim(pc.utf8_lower(pc.utf8_normalize(keys, "NFKC")), ".,; "))


def _hash_values(values: pa.ChunkedArray) -> Hashes:
    return hash_strings(pa.array(map(repr, values.to_pylist()), pa.large_string()))


def group_by_key(index: Index, keys: pa.Array, force: bool) -> Groups:
    """Group g holds the rows whose key is `keys[g]`. Without `force`, a key that only nearly matches is refused."""
    if index.reader.key:
        found = pc.index_in(pa.array(index.rows["key"]), pa.array(hash_strings(keys)))
        group = found.fill_null(NO_GROUP).to_numpy()
        if found.null_count and not force:
            _refuse_near_keys(index, np.flatnonzero(group == NO_GROUP), keys)
    else:
        group = np.zeros(len(index.rows), np.int32)
    row = np.flatnonzero(group != NO_GROUP)
    return replace(make_groups(index, row, group[row], len(keys)), unmatched=len(group) - len(row))


def _refuse_near_keys(index: Index, unmatched: Ints, keys: pa.Array) -> None:
    near = pc.index_in(pa.array(index.rows["loose_key"][unmatched]), pa.array(_hash_loosely(keys)))
    if (first := pc.index(near.is_valid(), True).as_py()) >= 0:
        typed, place = _describe(index, unmatched[first], str(index.reader.key))
        raise InputError(
            f"{place}: the {index.reader.key} {typed!r} matches no topic, but {keys[near[first].as_py()].as_py()!r} "
            "would; spell them alike, or use --force if they are different ids"
        )


def make_groups(index: Index, row: Ints, group: Ints, count: int) -> Groups:
    whole = index.rows["whole"][row]
    distinct = np.sort(np.unique(combine(group.astype(np.uint64), whole), return_index=True)[1])
    row, group = row[distinct], group[distinct]
    digest = np.zeros(count, np.uint64)
    np.add.at(digest, group, whole[distinct])
    return Groups(row, group, digest, np.bincount(group, index.rows["size"][row], count).astype(int))


def current_versions(index: Index, row: Ints, group: Ints, count: int) -> Groups:
    """Of different documents under one `doc_id` in a group, the one with the later date stays."""
    names, content = combine(group.astype(np.uint64), index.rows["name"][row]), index.rows["content"][row]
    versions = np.unique(combine(names, content), return_index=True)[1]
    versions = versions[np.argsort(names[versions], kind="stable")]
    _, starts, counts = np.unique(names[versions], return_index=True, return_counts=True)
    superseded: list[int] = []
    for start, size in zip(starts[counts > 1], counts[counts > 1], strict=True):
        rivals = np.sort(versions[start : start + size]).tolist()
        winner = latest_version(
            [None if date == UNDATED else date for date in index.rows["date"][row[rivals]].tolist()]
        )
        if winner is None:
            (doc_id, first), (_, second) = (_describe(index, row[rival], "doc_id") for rival in rivals[:2])
            raise InputError(
                f"different documents share the doc_id {doc_id!r}, and neither has a later date ({first} and "
                f"{second}); remove one or give it another doc_id"
            )
        superseded += rivals[:winner] + rivals[winner + 1 :]
    stays = ~np.isin(combine(names, content), combine(names[superseded], content[superseded]))
    return make_groups(index, row[stays], group[stays], count)


def _describe(index: Index, row: int, column: str) -> tuple[str, str]:
    """A row's value in `column`, and where it is."""
    task = np.searchsorted(index.starts, row, side="right") - 1
    row -= index.starts[task]
    for piece in index.tasks[task]:
        for rows in index.reader.read(piece):
            if row < len(rows):
                return rows[column][row].as_py(), f"{piece.file.location}, row {rows[ROW_NUMBER][row]}"
            row -= len(rows)
    raise InputError(f"the {index.reader.table} changed while they were being read")
