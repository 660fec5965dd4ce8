"""What the benchmarks share. Importing this pins the numerical libraries to one thread."""

import os
import subprocess
import sys
import time
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import psutil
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


def watch_command(*arguments: object) -> tuple[float, float, int]:
    """Run a qfsum command. Returns wall seconds, the CPU seconds of all its processes, and the largest one's RSS."""
    started = time.perf_counter()
    command = [sys.executable, "-m", "qfsum.jobs", *map(str, arguments)]
    process = psutil.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    cpu: dict[int, float] = {}
    peak = 0
    while process.poll() is None:
        with suppress(psutil.Error):
            for member in (process, *process.children(recursive=True)):
                peak, cpu[member.pid] = max(peak, member.memory_info().rss), sum(member.cpu_times()[:2])
        time.sleep(min((time.perf_counter() - started) / 50, 0.2))
    if process.returncode:
        raise SystemExit(f"{' '.join(command)} exited with status {process.returncode}")
    return time.perf_counter() - started, sum(cpu.values()), peak
