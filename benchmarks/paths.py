"""Every command and Python call, on each input format and on odd shapes, at one size and at ten times that.

    python benchmarks/paths.py DUC2006_FOLDER SCRATCH_FOLDER [--only WORD]

Times are wall seconds with start-up, and memory is the largest process. It takes about a quarter of an hour.
"""

import argparse
import csv
import json
import random
import shutil
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import chain, count, islice
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
from common import cpu_seconds, read_topics, watch_command
from corpus import Variants

import qfsum

Rows = list[dict[str, str]]
GRID = "[grid]\nranking.alpha = [0.6, 0.8]\nselection.word_weight = [0.3, 0.5]\n"


def write_table(path: Path, rows: Rows) -> None:
    if path.suffix == ".parquet":
        pq.write_table(pa.Table.from_pylist(rows), path)
        return
    with path.open("w", newline="", encoding="utf-8") as file:
        if path.suffix == ".jsonl":
            file.writelines(json.dumps(row) + "\n" for row in rows)
        else:
            writer = csv.DictWriter(file, list(rows[0]))
            writer.writeheader()
            writer.writerows(rows)


def write_input(folder: Path, form: str, topics: Rows, documents: Rows, references: Rows) -> None:
    folder.mkdir(parents=True)
    suffix = "parquet" if form == "text files" else form
    write_table(folder / f"topics.{suffix}", topics)
    write_table(folder / f"references.{suffix}", references)
    if form != "text files":
        write_table(folder / f"documents.{form}", documents)
        return
    for number, row in enumerate(documents):
        (own := folder / "documents" / row["collection_id"]).mkdir(parents=True, exist_ok=True)
        (own / f"{number}.txt").write_text(row["text"], encoding="utf-8")


def tables(variants: Variants, collections: Sequence[list[str]], queries: int) -> tuple[Rows, Rows, Rows]:
    """Each query has lost a tenth of its words, so that few are the same."""
    chance = random.Random(0)
    topics, references = [], []
    for number in range(queries):
        source = variants.topics[number % len(variants.topics)]
        query = " ".join(word for word in source.query.split(" ") if chance.random() < 0.9)
        topics.append({"topic_id": str(number), "collection_id": str(number % len(collections)), "query": query})
        references.append({"topic_id": str(number), "text": source.references[0]})
    documents = [{"collection_id": str(n), "text": text} for n, texts in enumerate(collections) for text in texts]
    return topics, documents, references


def pooled(variants: Variants, articles: int) -> list[str]:
    return list(islice(chain.from_iterable(map(variants.articles, count())), articles))


def short_documents(variants: Variants, topics: int) -> list[list[str]]:
    stock, chance = list(map(variants.articles, range(500))), random.Random(0)
    return [[text[:500] for text in chance.sample(stock[n % len(stock)], 3)] for n in range(topics)]


def commands(variants: Variants, scratch: Path, scale: int) -> Iterator[tuple[str, Callable[[], list[object]]]]:
    """Each case's name, and a call that makes its input and returns its arguments."""

    def job(name: str, form: str, collections: Callable[[], Sequence[list[str]]], queries: int) -> list[object]:
        if not (folder := scratch / f"{name}-{form}-{scale}").exists():
            write_input(folder, form, *tables(variants, collections(), queries))
        shutil.rmtree(out := scratch / f"out-{scale}", ignore_errors=True)
        return [folder, "--out", out]

    def usual(form: str, topics: int) -> list[object]:
        return job(f"usual{topics}", form, lambda: list(map(variants.articles, range(topics))), topics)

    def summarize() -> list[object]:
        folder = job("pool", "text files", lambda: [pooled(variants, 1400 * scale)], 1)[0]
        return ["summarize", "--query", variants.topics[0].query, Path(str(folder)) / "documents"]

    (grid := scratch / "grid.toml").write_text(GRID)
    for form in "parquet", "jsonl", "csv", "text files":
        yield f"run, {100 * scale:,} usual topics, {form}", lambda form=form: ["run", *usual(form, 100 * scale)]
    yield (
        f"sweep, 4 configurations of {50 * scale} topics",
        lambda: ["sweep", *usual("parquet", 50 * scale), "--grid", grid],
    )
    yield f"summarize, {5 * scale} MB of text files", summarize
    pool = partial(job, "pool", "parquet", lambda: [pooled(variants, 1400 * scale)], 1)
    yield f"run, one topic of {5 * scale} MB", lambda: ["run", *pool()]
    shared = partial(job, "shared", "parquet", lambda: [pooled(variants, 1400)], 300 * scale)
    yield f"run, {300 * scale:,} queries on one 5 MB collection", lambda: ["run", *shared()]
    short = partial(job, "short", "parquet", lambda: short_documents(variants, 10_000 * scale), 10_000 * scale)
    out, folder = scratch / f"out-{scale}", scratch / f"short-parquet-{scale}"
    yield f"run, {10_000 * scale:,} short topics", lambda: ["run", *short(), "--words", 60]
    yield "evaluate those short topics", lambda: ["evaluate", out, "--references", folder]
    yield "report on those short topics", lambda: ["report", out]


def python_calls(variants: Variants, scale: int) -> dict[str, Callable[[], object]]:
    topic, few, texts = variants.topics[0], pooled(variants, 25), pooled(variants, 25 * scale)
    sentences = "\n".join(each.references[0] for each in variants.topics[:scale]).splitlines()
    return {
        "summarize": partial(qfsum.summarize, topic.query, texts),
        "order, by documents": partial(qfsum.order, topic.references[0].splitlines(), texts, topic.query),
        "order, by sentences": partial(qfsum.order, sentences, few, topic.query),
        "order, by both": partial(qfsum.order, sentences, texts, topic.query),
        "rouge": lambda: [qfsum.rouge(each.references[0], each.references[1:]) for each in variants.topics[:scale]],
    }


def start_up(variants: Variants, scratch: Path) -> None:
    def least(*command: object) -> float:
        times = []
        for _ in range(9):
            started = time.perf_counter()
            subprocess.run([sys.executable, *map(str, command)], check=True, capture_output=True)
            times.append(time.perf_counter() - started)
        return min(times)

    if not (folder := scratch / "one").exists():
        write_input(folder, "text files", *tables(variants, [variants.articles(0)], 1))
    shutil.rmtree(scratch / "out-one", ignore_errors=True)
    base = least("-c", "import scipy.sparse, pyarrow.parquet")
    print(f"Importing scipy.sparse and pyarrow.parquet: {base:.2f} s")
    for arguments in ["--help"], ["summarize", "--query", variants.topics[0].query, folder / "documents"]:
        seconds = least("-m", "qfsum.jobs", *arguments)
        print(f"{arguments[0]}: {seconds:.2f} s, {seconds / base:.2f} times that")
    print(f"run, one topic: {watch_command('run', folder, '--out', scratch / 'out-one')[0]:.2f} s", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("duc", type=Path)
    parser.add_argument("scratch", type=Path)
    parser.add_argument("--only", default="", help="Run the commands whose names have this")
    arguments = parser.parse_args()
    variants, scratch = Variants(read_topics(arguments.duc)), arguments.scratch
    scratch.mkdir(parents=True, exist_ok=True)
    start_up(variants, scratch)
    for (name, small), large in zip(
        python_calls(variants, 1).items(), python_calls(variants, 10).values(), strict=True
    ):
        first, second = (min(cpu_seconds(call) for _ in range(5)) for call in (small, large))
        print(f"qfsum.{name}: {1000 * first:.1f} ms; ten times the input takes {second / first:.1f} times as long")
    for (_, small), (name, large) in zip(commands(variants, scratch, 1), commands(variants, scratch, 10), strict=True):
        if arguments.only in name:
            (before, _, held), (seconds, _, peak) = watch_command(*small()), watch_command(*large())
            growth = f"{seconds / before:.1f} and {peak / held:.1f} times a tenth"
            print(f"{name}: {seconds:.1f} s and {peak / 1e6:.0f} MB, {growth}", flush=True)


if __name__ == "__main__":
    main()
