"""Find the WordNet artifact that a call asks for."""

from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path
from typing import Any

from qfsum.schemas.errors import InputError
from qfsum.schemas.records import AnyPath
from qfsum.schemas.settings import Settings
from qfsum.summarizer.wordnet import cache
from qfsum.summarizer.wordnet.lookup import WordNet


def read_artifact(url: AnyPath | None, filesystem: Any = None) -> Path | bytes:
    """The Parquet file at `url`, or by default the cached one, which the first call builds."""
    if url is None:
        return cache.default_artifact()
    from qfsum.jobs.storage import locate  # fsspec is slow to import, and the default needs none of it

    file = locate(url, filesystem)
    if not file.exists():
        raise InputError(f"the WordNet artifact {file} does not exist; `qfsum wordnet build --out` makes one")
    return Path(file.path) if file.is_local else file.read()


def open_wordnet(url: AnyPath | None, configurations: Iterable[Settings], filesystem: Any = None) -> WordNet:
    wordnet = (
        cache.load(cache.install(read_artifact(url, filesystem)))
        if filesystem
        else _open(None if url is None else str(url), cache.cache_folder())
    )
    reach = max((settings.expansion.wordnet_distance for settings in configurations), default=0)
    if reach > wordnet.max_distance:
        raise InputError(
            f"expansion.wordnet_distance is {reach}, but the artifact reaches only {wordnet.max_distance}; "
            "make one with `qfsum wordnet build --max-distance` and pass it with --wordnet"
        )
    return wordnet


@lru_cache(maxsize=8)
def _open(url: str | None, cache_folder: Path) -> WordNet:
    """Checking a file costs more than a summary, so a process does it once for each cache folder."""
    return cache.load(cache.install(read_artifact(url)))
