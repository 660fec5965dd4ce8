import os

import deltalake
import duckdb
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.fs
import pytest

import qfsum
from qfsum.jobs.lock import locked
from qfsum.jobs.storage import locate
from qfsum.summarizer.wordnet.cache import default_artifact

from support import EXAMPLE, TABLES, command, contents, example, read, write_input

HTTP = {"allow_http": "true"}


def test_other_tools_read_the_output(tmp_path):
    qfsum.run(EXAMPLE, tmp_path, keep_columns=["url"], workers=1)
    for table in TABLES:
        folder = tmp_path / table
        counted = duckdb.execute("select count(*) from read_parquet(?)", [f"{folder}/*.parquet"]).fetchone()[0]
        assert len(pd.read_parquet(folder)) == len(pl.read_parquet(folder)) == counted == len(read(tmp_path, table)) > 0


def test_each_run_is_one_commit_to_each_delta_table(root):
    for version, words in enumerate((100, 50)):
        qfsum.run(EXAMPLE, f"{root}/out", words=words, workers=1, delta=f"{root}/delta")
        for table in TABLES:
            delta = deltalake.DeltaTable(f"{root}/delta/{table}", storage_options=HTTP)
            assert delta.version() == version
            assert sorted(delta.to_pyarrow_dataset().to_table().to_pylist(), key=repr) == sorted(
                read(f"{root}/out", table), key=repr
            )


def test_a_delta_table_is_read_at_its_current_version_and_never_overwritten(root, undisturbed):
    documents = pa.Table.from_pylist(example("documents"))
    stale = pa.Table.from_pylist([row | {"text": "Stale."} for row in example("documents")])
    for rows in (stale, documents):
        options = {"partition_by": ["collection_id"], "mode": "overwrite", "storage_options": HTTP}
        deltalake.write_deltalake(f"{root}/in/documents", rows, **options)
    qfsum.run(write_input(f"{root}/in", documents=None), f"{root}/out", words=100, workers=1)
    assert contents(f"{root}/out") == undisturbed
    deltalake.write_deltalake(f"{root}/theirs/metrics", documents, storage_options=HTTP)
    with pytest.raises(qfsum.InputError, match="did not publish"):
        qfsum.run(EXAMPLE, f"{root}/out", delta=f"{root}/theirs")


def test_an_arrow_file_system_serves_input_output_and_artifact(s3, undisturbed):
    write_input(f"{s3}/arrow/in")
    locate(f"{s3}/arrow/wordnet.parquet").write(default_artifact().read_bytes())
    keys = {"access_key": "dummy-key", "secret_key": "dummy-secret", "region": "us-east-1"}
    filesystem = pyarrow.fs.S3FileSystem(endpoint_override=os.environ["AWS_ENDPOINT_URL"], **keys)
    options = {"wordnet": "lake/arrow/wordnet.parquet", "filesystem": filesystem, "words": 100, "workers": 1}
    assert [qfsum.run("lake/arrow/in", "lake/arrow/out", **options).computed for _ in range(2)] == [5, 0]
    assert contents(f"{s3}/arrow/out") == undisturbed


def test_credentials_reach_neither_logs_nor_run_json(s3):
    done = command("run", EXAMPLE, "--out", f"{s3}/quiet", "--log-format", "json")
    assert done.returncode == 0
    assert "dummy" not in done.stdout + done.stderr + (locate(f"{s3}/quiet") / "run.json").read().decode()
    refused = command("run", EXAMPLE, "--out", "s3://key:hunter2@lake/out")
    assert (refused.returncode, "hunter2" in refused.stderr) == (2, False)


def test_a_run_whose_lease_was_taken_over_may_not_publish(s3):
    out = locate(f"{s3}/stalled")
    with locked(out) as confirm, pytest.raises(qfsum.QfsumError, match="took over"):
        while True:
            (out / "_lock").remove_folder()
            confirm()
