"""Refuse an output folder that this run would damage."""

import re

import pyarrow as pa
import pyarrow.parquet as pq

from qfsum.jobs.lock import LOCK
from qfsum.jobs.manifest import MANIFEST, Manifest, read_manifest
from qfsum.jobs.output import STAGING, part_file
from qfsum.jobs.storage import Location
from qfsum.schemas.errors import InputError
from qfsum.schemas.tables import TABLES

_PART = re.compile(r"part-\d{5}\.parquet")
# What systems put in folders unasked.
_HARMLESS = re.compile(rf"\..*|lost\+found|Thumbs\.db|{LOCK}|{STAGING}")


def refuse_foreign_files(out: Location, force: bool) -> None:
    if out.exists() and out.fs.info(out.path)["type"] != "directory":
        raise InputError(f"--out {out} is a file, not a folder")
    is_ours = read_manifest(out) is not None
    # Inside the tables' own folders no option helps: such files would be overwritten, or read as results.
    for table in TABLES:
        for name in (out / table).children():
            if not (_HARMLESS.fullmatch(name) or (is_ours and _PART.fullmatch(name))):
                raise InputError(f"{out / table / name} is not from a qfsum run; move it, or choose another --out")
    foreign = [name for name in out.children() if not _HARMLESS.fullmatch(name) and name != MANIFEST]
    if foreign and not is_ours and not force:
        raise InputError(f"{out} holds other files, such as {foreign[0]}; choose another --out, or go on with --force")


def refuse_mixing(out: Location, earlier: Manifest, schema: pa.Schema, is_limited: bool) -> None:
    """`schema` is that of this run's `sentences`."""
    first = part_file(out, "sentences", 0)
    if not first.exists():
        return
    names = pq.read_schema(pa.BufferReader(first.read())).names
    if ("config_id" in names) != ("config_id" in schema.names):
        raise InputError(
            f"{out} holds the results of a {'sweep' if 'config_id' in names else 'run'}; choose another folder"
        )
    if is_limited and not earlier.complete:
        raise InputError(f"the last run on {out} stopped while writing its tables; finish it before using --only")
    if is_limited and names != schema.names:
        raise InputError("--only needs the same --keep-column options as the run that wrote the other topics")
