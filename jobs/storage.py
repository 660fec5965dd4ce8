"""Files on any fsspec file system. No method here treats a path as a pattern."""

import os
import uuid
from contextlib import suppress
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import IO, Any

import fsspec
import pyarrow as pa
from fsspec.implementations.local import LocalFileSystem

from qfsum.schemas.errors import InputError


@dataclass(frozen=True, slots=True)
class Location:
    """A file or a folder. Its string form holds no credentials."""

    fs: fsspec.AbstractFileSystem
    path: str

    def __truediv__(self, name: str) -> "Location":
        return Location(self.fs, f"{self.path}/{name}")

    def __str__(self) -> str:
        return self.path if self.is_local else self.fs.unstrip_protocol(self.path)

    __repr__ = __str__

    @property
    def is_local(self) -> bool:
        return isinstance(self.fs, LocalFileSystem)

    @property
    def name(self) -> str:
        return self.path.rpartition("/")[2]

    def exists(self) -> bool:
        # `fs.exists` would also answer no when storage is down or access is denied.
        try:
            self.fs.info(self.path)
        except (FileNotFoundError, NotADirectoryError):
            return False
        return True

    def children(self) -> dict[str, dict[str, Any]]:
        """Name to details (`type`, `size`) of what lies directly in this folder; empty if there is none."""
        try:
            listing = self.fs.ls(self.path, detail=True)
        except (FileNotFoundError, NotADirectoryError):
            return {}
        entries = {entry["name"].rstrip("/"): entry for entry in listing}
        entries.pop(self.path, None)
        return {path.rpartition("/")[2]: entries[path] for path in sorted(entries)}

    def open(self) -> IO[bytes] | pa.NativeFile:
        """For reading. Arrow reads its own file objects without the interpreter lock."""
        return pa.OSFile(self.path) if self.is_local else self.fs.open(self.path, "rb", cache_type="none")

    def read(self) -> bytes:
        return self.fs.cat_file(self.path)

    def write(self, data: bytes | pa.Buffer, durable: bool = True) -> None:
        """The file appears whole or not at all. With `durable`, that also holds across a power cut."""
        if not self.is_local:
            self.fs.pipe_file(self.path, bytes(data))
            return
        target = Path(self.path)
        target.parent.mkdir(parents=True, exist_ok=True)
        partial = target.with_name(f".{target.name}.{uuid.uuid4().hex}.tmp")
        try:
            with partial.open("wb") as file:
                file.write(data)
                if durable:
                    file.flush()
                    os.fsync(file.fileno())
            partial.replace(target)
        finally:
            partial.unlink(missing_ok=True)

    def replace(self, target: "Location") -> None:
        """Put this file in place of `target` in one step."""
        if self.is_local:
            Path(target.path).parent.mkdir(exist_ok=True)
            Path(self.path).replace(target.path)
        else:
            self.fs.cp_file(self.path, target.path)

    def remove(self) -> None:
        """Remove this file, or this folder and all in it."""
        with suppress(FileNotFoundError):
            if self.is_local:
                self.fs.rm(self.path, recursive=True)
            else:
                for path in self.fs.find(self.path):
                    self.fs.rm_file(path)


def locate(url: str | PathLike[str]) -> Location:
    text = os.fspath(url)
    if "://" not in text:
        return Location(LocalFileSystem(), str(Path(text).expanduser().absolute()))
    try:
        fs, path = fsspec.url_to_fs(text, use_listings_cache=False)
    except (ImportError, ValueError) as error:
        raise InputError(f"cannot open a {text.partition('://')[0]}:// address: {error}") from None
    return Location(fs, path.rstrip("/"))
