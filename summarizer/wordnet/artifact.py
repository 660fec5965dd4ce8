"""The similarity artifact's file format: a Parquet row per word, and a header in the footer's metadata."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import msgspec
import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import xxhash
from numpy.typing import DTypeLike, NDArray

from qfsum.schemas.errors import InputError
from qfsum.summarizer.wordnet.atomic import atomic_write
from qfsum.summarizer.wordnet.taxonomy import IrregularForms

FORMAT_VERSION = 1
BLOCK_WORDS = 512
"""Words built, written and read at a time. It bounds memory and has no effect on the content."""

SCHEMA = pa.schema(
    {
        "word": pa.string(),
        "parts_of_speech": pa.string(),
        "neighbours": pa.list_(pa.int32()),
        "distances": pa.list_(pa.uint8()),
    }
)

_VERSION_KEY = b"qfsum.wordnet.format_version"
_HEADER_KEY = b"qfsum.wordnet.header"
_IRREGULAR_KEY = b"qfsum.wordnet.irregular"
_NOTICE_KEY = b"qfsum.wordnet.notice"

Source = Path | bytes
Metadata = dict[bytes, bytes]


class Header(msgspec.Struct, frozen=True):
    """What an artifact says about itself."""

    wordnet_version: str
    # The pattern matters because the hash becomes a file name in the cache.
    content_hash: Annotated[str, msgspec.Meta(pattern=r"\A[0-9a-f]{32}\Z")]
    words: int
    pairs: int
    max_distance: int


def header_of(metadata: Metadata) -> Header:
    return msgspec.json.decode(metadata[_HEADER_KEY], type=Header)


def irregular_forms_of(metadata: Metadata) -> IrregularForms:
    return msgspec.json.decode(metadata[_IRREGULAR_KEY], type=IrregularForms)


def flat_view(lists: pa.ListArray, dtype: DTypeLike) -> tuple[NDArray[np.int32], NDArray]:
    """Offsets and values of a list column, without a copy: row i is `values[offsets[i] : offsets[i + 1]]`."""
    # `Array.to_numpy` would import pandas where that is installed, at many times the cost of a load.
    _, offsets, _, values = lists.buffers()
    return (
        np.frombuffer(offsets, np.int32, len(lists) + 1, 4 * lists.offset),
        np.frombuffer(values, dtype, len(lists.values)),
    )


class _Tally:
    """Counts and hashes the values of each column, so batch sizes, encodings and compression don't count."""

    def __init__(self) -> None:
        self._words = self._pairs = 0
        self._hashes = {name: xxhash.xxh3_128() for name in SCHEMA.names}
        self._lengths = xxhash.xxh3_128()

    def add(self, batch: pa.RecordBatch) -> None:
        for name in ("word", "parts_of_speech"):
            self._hashes[name].update("".join(f"{text}\n" for text in batch[name].to_pylist()).encode())
        lengths = []
        for name, dtype in (("neighbours", "<i4"), ("distances", "u1")):
            offsets, values = flat_view(batch[name], dtype)
            self._hashes[name].update(values[offsets[0] : offsets[-1]].data)
            lengths.append(np.diff(offsets))
        self._lengths.update(np.column_stack(lengths).astype("<i4").tobytes())
        self._words += batch.num_rows
        self._pairs += int(lengths[0].sum())

    def header(self, wordnet_version: str, max_distance: int, irregular: IrregularForms) -> Header:
        columns = [digest.hexdigest() for digest in (*self._hashes.values(), self._lengths)]
        content = [FORMAT_VERSION, wordnet_version, max_distance, irregular, columns]
        content_hash = xxhash.xxh3_128_hexdigest(msgspec.json.encode(content, order="sorted"))
        return Header(wordnet_version, content_hash, self._words, self._pairs, max_distance)


def write_artifact(
    path: Path,
    batches: Iterable[pa.RecordBatch],
    *,
    wordnet_version: str,
    max_distance: int,
    irregular: IrregularForms,
    notice: str,
) -> None:
    """Write `batches` of `SCHEMA` to `path`, atomically."""
    tally = _Tally()
    with (
        atomic_write(path) as file,
        pq.ParquetWriter(
            file,
            SCHEMA,
            compression="zstd",
            compression_level=3,
            use_dictionary=["distances.list.element"],
            column_encoding={"neighbours.list.element": "DELTA_BINARY_PACKED"},
            write_statistics=False,
        ) as writer,
    ):
        for batch in batches:
            tally.add(batch)
            writer.write_batch(batch)
        writer.add_key_value_metadata(
            {
                _VERSION_KEY: str(FORMAT_VERSION),
                _HEADER_KEY: msgspec.json.encode(tally.header(wordnet_version, max_distance, irregular)),
                _IRREGULAR_KEY: msgspec.json.encode(irregular),
                _NOTICE_KEY: notice,
            }
        )


def read_metadata(source: Source) -> Metadata:
    """The footer's metadata, once it is known to be that of an artifact which this version can read."""
    with _open(source) as file:
        metadata = file.metadata.metadata or {}
        columns = file.schema_arrow
    if _VERSION_KEY not in metadata:
        raise InputError(f"{_name(source)} is not a WordNet artifact; `qfsum wordnet build` makes one")
    if (version := metadata[_VERSION_KEY].decode(errors="replace")) != str(FORMAT_VERSION):
        raise InputError(
            f"{_name(source)} has format version {version}, but this qfsum reads version {FORMAT_VERSION}; "
            "rebuild it with `qfsum wordnet build`"
        )
    if not columns.equals(SCHEMA):
        raise InputError(f"{_name(source)} is damaged: its columns are not those of a WordNet artifact")
    try:
        header_of(metadata)
    except (KeyError, ValueError, msgspec.DecodeError) as error:
        raise InputError(f"{_name(source)} is damaged: its header is unreadable ({error})") from error
    return {key: value for key, value in metadata.items() if key.startswith(b"qfsum.")}


def read_batches(source: Source) -> Iterator[pa.RecordBatch]:
    """Yield the rows in order. After the last, raise InputError unless they match the content hash."""
    metadata = read_metadata(source)
    claimed = header_of(metadata)
    tally = _Tally()
    with _open(source) as file:
        irregular = irregular_forms_of(metadata)
        for batch in file.iter_batches(BLOCK_WORDS, use_threads=False):
            tally.add(batch)
            yield batch
    if tally.header(claimed.wordnet_version, claimed.max_distance, irregular) != claimed:
        raise InputError(f"{_name(source)} is damaged: its content does not match its hash")


@contextmanager
def _open(source: Source) -> Iterator[pq.ParquetFile]:
    if isinstance(source, Path) and not source.is_file():
        raise InputError(f"the WordNet artifact {source} does not exist or is not a file")
    try:
        stream = source if isinstance(source, Path) else pa.BufferReader(source)
        with pq.ParquetFile(stream, pre_buffer=False) as file:
            yield file
    except PermissionError as error:
        raise InputError(f"cannot read {_name(source)}: {error}") from error
    except (OSError, KeyError, ValueError, msgspec.DecodeError, pa.ArrowNotImplementedError) as error:
        raise InputError(f"{_name(source)} is damaged or is not a Parquet file: {error}") from error


def _name(source: Source) -> str:
    return str(source) if isinstance(source, Path) else "the file given as WordNet artifact"
