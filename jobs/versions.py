"""The versions of the code that results depend on."""

from collections.abc import Mapping
from functools import cache
from importlib.metadata import version
from pathlib import Path

import xxhash

import qfsum.summarizer
from qfsum.schemas.errors import InputError


@cache
def method_versions() -> dict[str, str]:
    """What makes stored results stale. The method's version is a hash of its files, so no change is forgotten."""
    folder = Path(qfsum.summarizer.__file__).parent
    files = sorted(path for path in folder.rglob("*") if path.suffix in (".py", ".json", ".txt"))
    method = xxhash.xxh3_64_hexdigest(b"".join(path.read_bytes() for path in files))
    return {"method": method} | {name: version(name) for name in ("PyStemmer", "sentencex")}


@cache
def result_versions() -> dict[str, str]:
    """What must agree within a run. The numerical libraries change only last digits, which is no cause to recompute."""
    return {"qfsum": qfsum.__version__} | method_versions() | {name: version(name) for name in ("numpy", "scipy")}


def all_versions() -> dict[str, str]:
    return result_versions() | {name: version(name) for name in ("pyarrow", "dask", "distributed")}


def refuse_other_versions(client: Mapping[str, str], worker: Mapping[str, str]) -> None:
    if other := [f"{name} {worker.get(name)} against {own}" for name, own in client.items() if worker.get(name) != own]:
        raise InputError(f"a worker's versions differ from the client's: {', '.join(other)}; install the same on all")
