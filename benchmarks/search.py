"""300 standing queries over 250,000 distinct articles, against a tenth of them and against bm25s.

    python benchmarks/search.py DUC2006_FOLDER DUC2005_FOLDER SCRATCH_FOLDER

bm25s needs about 10 GB of memory for this table.
"""

import argparse
import itertools
import random
import shutil
from datetime import date, timedelta
from pathlib import Path

import bm25s
import pyarrow as pa
import pyarrow.parquet as pq
from common import cpu_seconds, read_topics, watch_command
from corpus import Variants
from Stemmer import Stemmer

DAYS, ARTICLES_A_DAY, QUERIES = 50, 5000, 300
FIRST_DAY = date(2026, 1, 1)


def partition(table: Path, day: int) -> Path:
    return table / f"date={FIRST_DAY + timedelta(day)}" / "articles.parquet"


def write_input(variants: Variants, folder: Path) -> None:
    articles = itertools.chain.from_iterable(map(variants.articles, itertools.count()))
    for day in range(DAYS):
        (file := partition(folder / "documents", day)).parent.mkdir(parents=True)
        pq.write_table(pa.table({"text": list(itertools.islice(articles, ARTICLES_A_DAY))}), file)
    chance, topics = random.Random(0), itertools.islice(itertools.cycle(variants.topics), QUERIES)
    queries = [" ".join(word for word in topic.query.split(" ") if chance.random() < 0.9) for topic in topics]
    pq.write_table(pa.table({"topic_id": range(QUERIES), "query": queries}), folder / "topics.parquet")


def search(folder: Path, name: str, *options: object) -> tuple[float, float]:
    shutil.rmtree(out := folder / "out", ignore_errors=True)
    seconds, cpu, peak = watch_command("run", folder, "--out", out, "--search", "--workers", 2, *options)
    print(f"{name}: {seconds:.1f} s, {cpu:.1f} s of CPU, largest process {peak / 1e6:.0f} MB", flush=True)
    return seconds, cpu


def with_bm25s(texts: list[str], queries: list[str]) -> None:
    options = {"stopwords": "en", "stemmer": Stemmer("english"), "show_progress": False}
    retriever = bm25s.BM25()
    retriever.index(bm25s.tokenize(texts, **options), show_progress=False)
    retriever.retrieve(bm25s.tokenize(queries, **options), k=40, show_progress=False)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("inputs", type=Path, nargs="+")
    parser.add_argument("scratch", type=Path)
    arguments = parser.parse_args()
    folder, table = arguments.scratch, arguments.scratch / "documents"
    if not (folder / "topics.parquet").exists():
        write_input(Variants([topic for source in arguments.inputs for topic in read_topics(source)]), folder)
    year_before = [partition(table, day) for day in range(-365, 0)]
    for file in year_before:
        shutil.rmtree(file.parent, ignore_errors=True)

    window = "--since", FIRST_DAY, "--until", FIRST_DAY + timedelta(DAYS // 10)
    whole, cpu = search(folder, "The whole table")
    tenth, _ = search(folder, "A tenth", *window)
    texts = pq.read_table(table, columns=["text"])["text"].to_pylist()
    for file in year_before:
        file.parent.mkdir()
        file.hardlink_to(partition(table, 0))
    with_year, _ = search(folder, "A tenth, beside another year", *window)
    print(
        f"Ten times the table takes {whole / tenth:.1f} times as long; the year adds {with_year / tenth - 1:.0%}",
        flush=True,
    )
    theirs = cpu_seconds(with_bm25s, texts, pq.read_table(folder / "topics.parquet")["query"].to_pylist())
    print(
        f"On {sum(map(len, texts)) / 1e9:.2f} GB, bm25s takes {theirs:.0f} s of CPU; qfsum {cpu / theirs:.2f} of that"
    )


if __name__ == "__main__":
    main()
