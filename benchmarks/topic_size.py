"""Time and memory as one topic's text grows tenfold, twice.

    python benchmarks/topic_size.py DUC2006_FOLDER DUC2005_FOLDER

The topics are made of the folders' documents, all distinct. Each size runs in a warm process of its own.
"""

import argparse
import tracemalloc
from concurrent.futures import ProcessPoolExecutor
from itertools import accumulate
from pathlib import Path

import pyarrow as pa
from common import cpu_seconds, read_topics

import qfsum

BASE_CHARACTERS = 92_000


def measure(folders: list[Path], preset: str, factor: int) -> tuple[float, float, float]:
    """Characters, CPU seconds (the least of five) and peak bytes allocated."""
    topics = [topic for folder in folders for topic in read_topics(folder)]
    texts = [document["text"] for topic in topics for document in topic.documents]
    totals = accumulate(map(len, texts))
    texts = [text for text, total in zip(texts, totals, strict=True) if total <= factor * BASE_CHARACTERS]
    seconds = min(cpu_seconds(qfsum.summarize, topics[0].query, texts, preset=preset) for _ in range(5))
    # tracemalloc sees Python's and NumPy's memory; Arrow keeps its own count.
    pa.set_memory_pool(pool := pa.proxy_memory_pool(default := pa.default_memory_pool()))
    tracemalloc.start()
    qfsum.summarize(topics[0].query, texts, preset=preset)
    pa.set_memory_pool(default)
    return sum(map(len, texts)), seconds, tracemalloc.get_traced_memory()[1] + pool.max_memory()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("inputs", type=Path, nargs="+")
    parser.add_argument("--preset", default="default")
    arguments = parser.parse_args()
    previous = None
    for factor in (1, 10, 100):
        with ProcessPoolExecutor(1) as pool:
            figures = pool.submit(measure, arguments.inputs, arguments.preset, factor).result()
        line = f"{figures[0] / 1e6:.2f} MB: {1000 * figures[1]:.1f} ms, {figures[2] / 1e6:.1f} MB of memory"
        if previous:
            text, seconds, memory = (now / before for now, before in zip(figures, previous, strict=True))
            line += f"; {text:.1f} times the text, {seconds:.1f} the time, {memory:.1f} the memory"
        print(line)
        previous = figures


if __name__ == "__main__":
    main()
