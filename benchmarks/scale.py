"""The whole job on 2,000 and 20,000 DUC-sized topics with distinct texts and shuffled rows.

    python benchmarks/scale.py DUC2006_FOLDER SCRATCH_FOLDER

It writes about 1.5 GB to the scratch folder, and takes about ten minutes on two cores.
"""

import argparse
import json
import shutil
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import xxhash
from common import cpu_seconds, read_topics, watch_command
from corpus import Variants

import qfsum

SMALL, LARGE = 2_000, 20_000
TOPICS_PER_FILE = 500


def write_input(variants: Variants, folder: Path, topics: int) -> None:
    """Each document goes to a random file, so every file holds rows of most topics."""
    if (folder / "topics.parquet").exists():
        return
    (folder / "documents").mkdir(parents=True, exist_ok=True)
    random = np.random.default_rng(0)
    schema = pa.schema({"topic_id": pa.string(), "doc_id": pa.string(), "text": pa.string()})
    files = [pq.ParquetWriter(folder / f"documents/{n}.parquet", schema) for n in range(topics // TOPICS_PER_FILE)]
    for batch in np.array_split(random.permutation(topics), len(files) // 4):
        rows = [(str(n), f"{n}-{k}", text) for n in batch.tolist() for k, text in enumerate(variants.articles(n))]
        table = pa.table(list(zip(*rows, strict=True)), schema)
        for file, own in zip(files, np.array_split(random.permutation(len(rows)), len(files)), strict=True):
            file.write_table(table.take(own))
    for file in files:
        file.close()
    queries = [variants.topics[n % len(variants.topics)].query for n in range(topics)]
    pq.write_table(pa.table({"topic_id": list(map(str, range(topics))), "query": queries}), folder / "topics.parquet")


def edit_documents(source: Path, folder: Path) -> None:
    """A copy in which one document of every hundredth topic differs."""
    (folder / "documents").mkdir(parents=True, exist_ok=True)
    shutil.copy(source / "topics.parquet", folder)
    for file in (source / "documents").iterdir():
        rows = pq.read_table(file).to_pydict()
        for number, name in enumerate(rows["doc_id"]):
            rows["text"][number] += " One more sentence was added." * (name == "0-0" or name.endswith("00-0"))
        pq.write_table(pa.table(rows), folder / "documents" / file.name)


def read_and_hash(file: Path) -> int:
    batches = pq.ParquetFile(file).iter_batches(2048, use_threads=False)
    return sum(xxhash.xxh3_64_intdigest(text.encode()) for batch in batches for text in batch["text"].to_pylist())


def bare_calls(duc: Path, topics: range) -> float:
    """CPU seconds of `qfsum.summarize` alone."""
    variants = Variants(read_topics(duc))
    qfsum.summarize("start", ["This loads the libraries.", "They start once."])
    return sum(
        cpu_seconds(qfsum.summarize, variants.topics[n % len(variants.topics)].query, variants.articles(n))
        for n in topics
    )


def run(folder: Path, out: Path, workers: int) -> tuple[float, dict]:
    seconds, _, peak = watch_command("run", folder, "--out", out, "--workers", workers)
    manifest = json.loads((out / "run.json").read_text())
    stages = ", ".join(f"{stage} {spent:.1f}" for stage, spent in manifest["seconds"].items())
    print(
        f"{folder.name}, {workers} workers: {seconds:.1f} s, largest process {peak / 1e6:.0f} MB ({stages})", flush=True
    )
    return seconds, manifest


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("duc", type=Path)
    parser.add_argument("scratch", type=Path)
    arguments = parser.parse_args()
    duc, scratch = arguments.duc, arguments.scratch
    variants = Variants(read_topics(duc))
    write_input(variants, scratch / "small", SMALL)
    write_input(variants, scratch / "large", LARGE)
    if not (scratch / "edited").exists():
        edit_documents(scratch / "large", scratch / "edited")
    shutil.rmtree(out := scratch / "out", ignore_errors=True)

    alone, _ = run(scratch / "small", out / "alone", 1)
    print(f"One worker costs {alone / bare_calls(duc, range(SMALL)):.2f} times the bare calls")
    small, _ = run(scratch / "small", out / "small", 2)
    large, _ = run(scratch / "large", out / "large", 2)
    print(f"Ten times the topics take {large / small:.1f} times as long")
    with ProcessPoolExecutor(2) as pool:
        bare = max(pool.map(bare_calls, [duc, duc], [range(0, SMALL, 2), range(1, SMALL, 2)]))
    print(f"Two workers reach {LARGE / large / (SMALL / bare):.0%} of the throughput of two bare processes")

    rerun, manifest = run(scratch / "edited", out / "large", 2)
    started = time.perf_counter()
    with ProcessPoolExecutor(2) as pool:
        list(pool.map(read_and_hash, (scratch / "edited" / "documents").iterdir()))
    passed = time.perf_counter() - started
    print(f"The rerun computed {manifest['computed']} topics in {rerun / passed:.1f} times a pass of {passed:.1f} s")
    print("that reads and hashes the input in two processes")
    started = time.perf_counter()
    list(map(read_and_hash, (scratch / "edited" / "documents").iterdir()))
    print(f"That is {rerun / (time.perf_counter() - started):.1f} times such a pass in one process")


if __name__ == "__main__":
    main()
