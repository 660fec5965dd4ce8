"""The per-node cache. An artifact is unpacked once to Arrow IPC, and every process maps that one file.

Files appear by rename, so readers take no lock, and a cache that holds all they need may be read-only.
"""

import hashlib
import logging
import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import msgspec
import platformdirs
import pyarrow as pa
import xxhash
from filelock import FileLock

from qfsum.schemas.errors import InputError, QfsumError
from qfsum.summarizer.wordnet.artifact import FORMAT_VERSION, SCHEMA, header_of, read_batches, read_metadata
from qfsum.summarizer.wordnet.atomic import atomic_write, remove_leftovers
from qfsum.summarizer.wordnet.build import DEFAULT_MAX_DISTANCE, build_artifact
from qfsum.summarizer.wordnet.lookup import WordNet
from qfsum.summarizer.wordnet.taxonomy import WORDNET_VERSION

logger = logging.getLogger("qfsum")

_loaded: dict[str, WordNet] = {}
_loading = threading.Lock()


def cache_folder() -> Path:
    """`QFSUM_CACHE`, or else the user's cache folder."""
    return Path(os.environ.get("QFSUM_CACHE") or platformdirs.user_cache_path("qfsum")).expanduser()


def default_artifact() -> Path:
    """The cached Parquet artifact, which the first call on a node builds."""
    path = cache_folder() / f"wordnet-{WORDNET_VERSION}-d{DEFAULT_MAX_DISTANCE}-v{FORMAT_VERSION}.parquet"
    if not _is_artifact(path):
        with _sole_writer(path):
            if not _is_artifact(path):
                logger.info("Building the WordNet similarity artifact, once, in %s", path.parent)
                build_artifact(path)
    return path


def install(parquet: Path | bytes) -> str:
    """Check an artifact, unpack it into the cache unless it is there, and return its content hash."""
    metadata = read_metadata(parquet)
    content_hash = header_of(metadata).content_hash
    unpacked = _unpacked_path(content_hash)
    # The receipt says that these very bytes passed the full check. Trusting the header alone would let a
    # damaged copy pass on this node and fail on the next.
    receipt = unpacked.with_suffix(f".{_bytes_digest(parquet)}.checked")
    if not _is_unpacked(unpacked):
        with _sole_writer(unpacked):
            if not _is_unpacked(unpacked):
                schema = SCHEMA.with_metadata(metadata)
                with atomic_write(unpacked) as file, pa.ipc.new_file(file, schema) as writer:
                    for batch in read_batches(parquet):
                        writer.write_batch(batch)
                receipt.touch()
    if not receipt.exists():
        for _ in read_batches(parquet):
            pass
        with suppress(OSError):
            receipt.touch()
    return content_hash


def load(content_hash: str) -> WordNet:
    """The installed artifact with this hash, memory-mapped. Each process gets one object per hash."""
    with _loading:
        if content_hash not in _loaded:
            path = _unpacked_path(content_hash)
            try:
                reader = pa.ipc.open_file(pa.memory_map(str(path)))
                batches = [reader.get_batch(index) for index in range(reader.num_record_batches)]
            except (OSError, pa.ArrowInvalid) as error:
                raise QfsumError(
                    f"the WordNet artifact {content_hash} is not installed in {path.parent} (QFSUM_CACHE): {error}"
                ) from error
            _loaded[content_hash] = WordNet(batches, reader.schema.metadata)
        return _loaded[content_hash]


def describe(parquet: Path | bytes) -> dict[str, Any]:
    """The artifact's format_version, wordnet_version, content_hash, words, pairs and max_distance."""
    return {"format_version": FORMAT_VERSION, **msgspec.structs.asdict(header_of(read_metadata(parquet)))}


@contextmanager
def _sole_writer(path: Path) -> Iterator[None]:
    """Hold the lock on `path`. The system releases it if the holder is killed."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(path.with_name(f"{path.name}.lock")):
            remove_leftovers(path)
            yield
    except OSError as error:
        raise QfsumError(
            f"cannot write {path.name} to the cache {path.parent} ({error}); set QFSUM_CACHE to a writable folder"
        ) from error


def _unpacked_path(content_hash: str) -> Path:
    return cache_folder() / f"wordnet-{content_hash}.arrow"


def _is_artifact(path: Path) -> bool:
    try:
        read_metadata(path)
    except (InputError, OSError):
        return False
    return True


def _is_unpacked(path: Path) -> bool:
    """Whether the file is there to its end. One cut short by a careless copy is unpacked again."""
    try:
        with pa.memory_map(str(path)) as file:
            pa.ipc.open_file(file)
    except (OSError, pa.ArrowInvalid):
        return False
    return True


def _bytes_digest(parquet: Path | bytes) -> str:
    if isinstance(parquet, bytes):
        return xxhash.xxh3_64_hexdigest(parquet)
    with parquet.open("rb") as file:
        return hashlib.file_digest(file, xxhash.xxh3_64).hexdigest()
