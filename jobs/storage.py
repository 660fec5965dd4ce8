"""Files on any fsspec or Arrow file system. No method here treats a path as a pattern."""

import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import IO, Any

import fsspec
import pyarrow as pa
from fsspec.implementations.arrow import ArrowFSWrapper
from fsspec.implementations.local import LocalFileSystem

from qfsum.schemas.errors import InputError, QfsumError, redact

# These store an object whole or not at all, and have no folders to make.
_OBJECT_STORES = {"s3", "gs", "gcs", "abfs", "az", "oss", "memory"}


@dataclass(frozen=True, slots=True)
class Location:
    """A file or a folder. Its string form holds no credentials."""

    fs: fsspec.AbstractFileSystem
    path: str

    def __truediv__(self, name: str) -> "Location":
        return Location(self.fs, f"{self.path}/{name}")

    def __str__(self) -> str:
        return self.path if self.is_local else redact(self.fs.unstrip_protocol(self.path))

    __repr__ = __str__

    @property
    def is_local(self) -> bool:
        return isinstance(self.fs, LocalFileSystem)

    @property
    def is_object_store(self) -> bool:
        protocol = self.fs.protocol
        return not _OBJECT_STORES.isdisjoint([protocol] if isinstance(protocol, str) else protocol)

    @property
    def name(self) -> str:
        return self.path.rpartition("/")[2]

    @property
    def parent(self) -> "Location":
        return Location(self.fs, self.path.rpartition("/")[0])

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
        if self.is_object_store:
            self.fs.pipe_file(self.path, bytes(data))
            return
        self.fs.makedirs(self.parent.path, exist_ok=True)
        partial = self.parent / f".{self.name}.{uuid.uuid4().hex}.tmp"
        try:
            with self.fs.open(partial.path, "wb") as file:
                file.write(memoryview(data))
                if durable and self.is_local:
                    file.flush()
                    os.fsync(file.fileno())
            partial.replace(self)
        except BaseException:
            partial.remove_file()
            raise

    def replace(self, target: "Location") -> None:
        """Put this file in place of `target` in one step."""
        if self.is_object_store and not isinstance(self.fs, ArrowFSWrapper):
            self.fs.cp_file(self.path, target.path)
            return
        self.fs.makedirs(target.parent.path, exist_ok=True)
        if self.is_local:
            Path(self.path).replace(target.path)
        else:
            self.fs.mv(self.path, target.path)

    def remove_file(self) -> None:
        with suppress(FileNotFoundError):
            self.fs.rm_file(self.path)

    def remove_folder(self) -> None:
        if self.is_local:
            # A task that outlived its run may be adding a file; the next run removes that.
            shutil.rmtree(self.path, ignore_errors=True)
        elif self.is_object_store and not isinstance(self.fs, ArrowFSWrapper):
            for path in self.fs.find(self.path):
                Location(self.fs, path).remove_file()
        elif self.exists():
            self.fs.rm(self.path, recursive=True)


def locate(url: str | PathLike[str], filesystem: Any = None) -> Location:
    """A plain path is on `filesystem`, an fsspec or Arrow one, or else on the local disk."""
    text = os.fspath(url)
    if "://" in text:
        try:
            fs, path = fsspec.url_to_fs(text, use_listings_cache=False)
        except (ImportError, ValueError) as error:
            raise InputError(f"cannot open {text}: {error} (for S3, install qfsum[s3])") from None
        location = Location(fs, path.rstrip("/"))
        if location.is_object_store and redact(f"//{path}") != f"//{path}":
            raise InputError(f"{text} holds credentials; give them through the environment instead")
        return location
    if filesystem is None or getattr(filesystem, "type_name", None) == "local":
        return Location(LocalFileSystem(), str(Path(text).expanduser().absolute()))
    fs = filesystem if isinstance(filesystem, fsspec.AbstractFileSystem) else ArrowFSWrapper(filesystem)
    fs.invalidate_cache()
    fs.dircache.use_listings_cache = False  # workers write files that a cached listing would hide
    return Location(fs, fs._strip_protocol(text).rstrip("/"))


@contextmanager
def storage_faults() -> Iterator[None]:
    """Turns the errors of disks and object stores into one that names the cause."""
    try:
        yield
    except Exception as error:
        if isinstance(error, OSError) or type(error).__module__.startswith(("botocore", "aiohttp")):
            raise QfsumError(f"storage failed ({type(error).__name__}: {error}); the same command resumes") from error
        raise
