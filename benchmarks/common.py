"""What the benchmarks share. Importing this pins the numerical libraries to one thread."""

import os
import time
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pyarrow.parquet as pq
from threadpoolctl import threadpool_limits

threadpool_limits(1)  # NumPy's BLAS, which pyarrow has loaded
os.environ["OPENBLAS_NUM_THREADS"] = "1"  # any that is loaded later, and child processes


@dataclass(frozen=True)
class Topic:
    topic_id: str
    query: str
    documents: list[dict[str, Any]]
    references: list[str]


def read_topics(folder: Path) -> list[Topic]:
    """The topics of a folder of Parquet tables with `collection_id` and references."""
    documents, references = defaultdict(list), defaultdict(list)
    for row in pq.read_table(folder / "documents.parquet").to_pylist():
        documents[row["collection_id"]].append(row)
    for row in pq.read_table(folder / "references.parquet").to_pylist():
        references[row["topic_id"]].append(row["text"])
    return [
        Topic(
            row["topic_id"],
            "\n".join(filter(None, (row.get("title"), row["query"]))),
            documents[row["collection_id"]],
            references[row["topic_id"]],
        )
        for row in pq.read_table(folder / "topics.parquet").to_pylist()
    ]


def cpu_seconds(call: Callable[..., object], *arguments: Any, **keywords: Any) -> float:
    started = time.process_time()
    call(*arguments, **keywords)
    return time.process_time() - started
