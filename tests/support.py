"""What several test files need: the example data, the command, and a way to compare outputs."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
from hypothesis import strategies as st

from qfsum.jobs.output import write_parquet
from qfsum.jobs.storage import locate
from qfsum.schemas.records import Document
from qfsum.summarizer.analysis import analyse

ROOT = Path(__file__).parent.parent
EXAMPLE = ROOT / "examples" / "news"
QFSUM = [sys.executable, "-m", "qfsum.jobs"]
TABLES = ("summaries", "sentences", "metrics")

_WORDS = "river flood levee town rain bridge mayor plan water damage storm house the of and"
sentences = st.lists(st.sampled_from(_WORDS.split()), min_size=1, max_size=9).map(
    lambda words: " ".join(words).capitalize() + "."
)
texts = st.lists(st.lists(sentences, min_size=1, max_size=7).map(" ".join), min_size=1, max_size=4)


def collection_of(documents):
    return analyse(tuple(Document(str(number), text) for number, text in enumerate(documents)))


def example(table):
    return pq.read_table(EXAMPLE / f"{table}.parquet").to_pylist()


def example_topics():
    """Each topic of the example with its documents."""
    documents = example("documents")
    return [
        (topic, [row for row in documents if row["collection_id"] == topic["collection_id"]])
        for topic in example("topics")
    ]


def write_input(folder, **tables):
    """The example's tables, except those given; None leaves one out."""
    for name in ("topics", "documents", "references"):
        rows = tables[name] if name in tables else example(name)
        if rows is None:
            (locate(folder) / f"{name}.parquet").remove_file()
        else:
            table = rows if isinstance(rows, pa.Table) else pa.Table.from_pylist(rows)
            write_parquet(locate(folder) / f"{name}.parquet", table)
    return folder


def without(rows, *columns):
    return [{name: value for name, value in row.items() if name not in columns} for row in rows]


def read(out, table):
    folder = locate(out) / table
    return pq.read_table(folder.path, filesystem=None if folder.is_local else folder.fs).to_pylist()


def by_topic(out):
    return {row["topic_id"]: row for row in read(out, "summaries")}


def contents(out, ignore=()):
    """All rows of all tables, without what differs from one run to the next."""
    ignore = ("run_id", "computed_at", *ignore)
    return {table: sorted(without(read(out, table), *ignore), key=repr) for table in TABLES}


def manifest(out):
    return json.loads((locate(out) / "run.json").read())


def command(*arguments, **options):
    return subprocess.run([*QFSUM, *map(str, arguments)], capture_output=True, text=True, timeout=180, **options)


def start(*arguments, **options):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.Popen([*QFSUM, *map(str, arguments)], text=True, **pipes, **options)


def faulty(**variables):
    """An environment in which tests/faults/sitecustomize.py injects faults."""
    return os.environ | {name: str(value) for name, value in {"PYTHONPATH": ROOT / "tests/faults", **variables}.items()}


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def assert_sound(out):
    """What must hold at every instant: tables are readable, repeat nothing, and agree if the run is complete."""
    rows = {table: read(out, table) if (locate(out) / table).children() else [] for table in TABLES}
    for table, key in ("summaries", "topic_id"), ("sentences", "position"), ("metrics", "metric"):
        keys = [(row["topic_id"], row[key]) for row in rows[table]]
        assert len(set(keys)) == len(keys)
    if (locate(out) / "run.json").exists() and manifest(out)["complete"]:
        fingerprints = {table: {row["fingerprint"] for row in rows[table]} for table in TABLES}
        assert fingerprints["sentences"] == {row["fingerprint"] for row in rows["summaries"] if row["summary"]}
        assert fingerprints["metrics"] <= fingerprints["summaries"]
