"""The versions of the code that results depend on."""

from functools import cache
from importlib.metadata import version
from pathlib import Path

import xxhash

import qfsum.summarizer

# A new version of these can change a summary. Those of the numerical libraries change only last digits.
_TEXT_LIBRARIES = ("PyStemmer", "sentencex")
_OTHER_LIBRARIES = ("qfsum", "numpy", "scipy", "pyarrow", "dask", "distributed")


@cache
def method_versions() -> dict[str, str]:
    """What makes stored results stale. The method's version is a hash of its files, so none is forgotten."""
    folder = Path(qfsum.summarizer.__file__).parent
    files = sorted(path for path in folder.rglob("*") if path.suffix in (".py", ".json"))
    method = xxhash.xxh3_64_hexdigest(b"".join(path.read_bytes() for path in files))
    return {"method": method} | {name: version(name) for name in _TEXT_LIBRARIES}


@cache
def all_versions() -> dict[str, str]:
    return {name: version(name) for name in _OTHER_LIBRARIES} | method_versions()
