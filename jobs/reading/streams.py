"""Open a file, compressed or not, as text."""

import io
import lzma
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from typing import IO

import pyarrow as pa

from qfsum.jobs.storage import Location
from qfsum.jobs.suffixes import compression_of
from qfsum.schemas.errors import InputError

MAX_ROW_BYTES = 256 << 20
NOT_UTF8 = "this is not UTF-8 text; save the file as UTF-8"


def buffer_bytes(file: Location) -> int:
    """Each read from an object store is a request."""
    return 1 << (20 if file.is_local else 23)


@contextmanager
def refusing_damage(file: Location, kind: str) -> Iterator[None]:
    try:
        yield
    except (pa.ArrowInvalid, OSError, EOFError, lzma.LZMAError, zlib.error, zipfile.BadZipFile) as error:
        # Arrow reports damaged data as a bare OSError; a storage fault has a number or a subclass.
        if isinstance(error, OSError) and (error.errno or type(error) is not OSError):
            raise
        raise InputError(f"{file} is damaged, half-written or not {kind}: {error}") from None


@contextmanager
def open_lines(file: Location) -> Iterator[Iterator[str]]:
    """Bytes that are not UTF-8 come through as surrogates. Arrow refuses those, and by then the row is known."""
    compression = compression_of(file.name)
    with refusing_damage(file, compression or "text"), ExitStack() as stack:
        source = stack.enter_context(file.open())
        if compression == "zip":
            source = stack.enter_context(_only_member(file, source))
        stream = pa.input_stream(source, compression=None, buffer_size=buffer_bytes(file))
        if compression == "xz":
            stream = stack.enter_context(lzma.open(stream))
        elif compression not in (None, "zip"):
            stream = pa.CompressedInputStream(stream, compression)
        yield _lines(file, stack.enter_context(io.TextIOWrapper(stream, "utf-8-sig", "surrogateescape", newline="")))


def _lines(file: Location, text: IO[str]) -> Iterator[str]:
    for number, line in enumerate(iter(partial(text.readline, MAX_ROW_BYTES), ""), 1):
        if len(line) == MAX_ROW_BYTES:
            raise InputError(f"{file}, line {number}: it is longer than the limit of {MAX_ROW_BYTES >> 20} MB")
        if number == 1 and "\0" in line[:8]:  # as UTF-16 and binary files have
            raise InputError(f"{file}, row 1: {NOT_UTF8}")
        yield line


def _only_member(file: Location, source: IO[bytes]) -> IO[bytes]:
    archive = zipfile.ZipFile(source)
    members = [name for name in archive.namelist() if not name.startswith("__MACOSX/") and not name.endswith("/")]
    if len(members) != 1:
        raise InputError(f"{file} holds {len(members)} files; unpack it into a folder")
    return archive.open(members[0])
