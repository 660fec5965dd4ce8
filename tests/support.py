"""What several test files need: the example data, the command, and a way to compare outputs."""

import json
import subprocess
import sys
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
from hypothesis import strategies as st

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
    folder.mkdir(parents=True, exist_ok=True)
    for name in ("topics", "documents", "references"):
        rows = tables[name] if name in tables else example(name)
        if rows is None:
            (folder / f"{name}.parquet").unlink(missing_ok=True)
        else:
            table = rows if isinstance(rows, pa.Table) else pa.Table.from_pylist(rows)
            pq.write_table(table, folder / f"{name}.parquet")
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
