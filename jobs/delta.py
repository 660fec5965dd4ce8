"""Delta Lake tables, as input and as a published copy of the output. Needs the extra `delta`."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from urllib.parse import unquote

import pyarrow as pa

from qfsum.jobs.output import Output, read_part
from qfsum.jobs.storage import Location
from qfsum.schemas.errors import InputError, QfsumError
from qfsum.schemas.tables import TABLES

DELTA_LOG = "_delta_log"


@contextmanager
def _deltalake() -> Iterator[Any]:
    try:
        import deltalake
    except ImportError:
        raise InputError("Delta tables need the extra `delta`: pip install 'qfsum[delta]'") from None
    try:
        yield deltalake
    except deltalake.exceptions.DeltaError as error:
        raise QfsumError(f"Delta Lake: {error}") from None


def _storage_options() -> dict[str, str]:
    """deltalake reads the usual variables, but unlike other clients refuses an http endpoint that the user set."""
    endpoint = os.environ.get("AWS_ENDPOINT_URL", "")
    return {"allow_http": "true"} if endpoint.startswith("http://") else {}


def current_files(table: Location) -> list[tuple[str, int, dict[str, Any]]]:
    """The path within the table, size and partition values of each file of its current version."""
    with _deltalake() as deltalake:
        delta = deltalake.DeltaTable(str(table), storage_options=_storage_options())
        # With either of these, the files alone would give deleted rows or the wrong column names.
        is_mapped = delta.metadata().configuration.get("delta.columnMapping.mode", "none") != "none"
        may_have_deleted = "deletionVectors" in (delta.protocol().reader_features or ())
        if is_mapped or (may_have_deleted and pa.table(delta.deletion_vectors()).num_rows):
            raise InputError(f"{table} uses column mapping or deletion vectors; rewrite it without them")
        actions = pa.table(delta.get_add_actions(flatten=False)).to_pylist()
    files = [(unquote(action["path"]), action["size_bytes"], action.get("partition") or {}) for action in actions]
    return sorted(files, key=lambda file: file[0])


def check_target(target: Location, out: Location) -> None:
    """Publishing overwrites, so the tables must be new or from an earlier publication."""
    if str(target) == str(out) or any(f"{target}/".startswith(f"{out / table}/") for table in TABLES):
        raise InputError("--delta must lie apart from the tables of --out; plain readers would misread its files")
    with _deltalake() as deltalake:
        for table in (target / name for name in TABLES):
            if not (table / DELTA_LOG).children():
                # A first publication that was killed leaves data files and no log.
                is_ours = all(
                    name.endswith("-c000.snappy.parquet") or "#" in name or name == DELTA_LOG
                    for name in table.children()
                )
            else:
                schema = deltalake.DeltaTable(str(table), storage_options=_storage_options()).schema()
                is_ours = {"topic_id", "fingerprint"} <= {field.name for field in schema.fields}
            if not is_ours:
                raise InputError(f"{table} holds a table that qfsum did not publish; choose another --delta")


def publish(output: Output, target: Location) -> None:
    """One commit a table, which replaces all its rows and names the run."""
    with _deltalake() as deltalake:
        for name, schema in output.schemas.items():
            parts = filter(None, (read_part(output.root, name, part) for part in range(output.parts)))
            deltalake.write_deltalake(
                str(target / name),
                pa.RecordBatchReader.from_batches(schema, _batches(parts, schema)),
                mode="overwrite",
                schema_mode="overwrite",
                storage_options=_storage_options(),
                # Of two writers at once, one wins and the other fails.
                commit_properties=deltalake.CommitProperties({"qfsum.run_id": output.run_id}, max_commit_retries=0),
            )


def _batches(parts: Iterator[pa.Table], schema: pa.Schema) -> Iterator[pa.RecordBatch]:
    for part in parts:
        yield from part.cast(schema).to_batches()
