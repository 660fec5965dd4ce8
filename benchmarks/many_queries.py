"""The cost of each further query on one large collection, in ordinary topics.

    python benchmarks/many_queries.py DUC2006_FOLDER DUC2005_FOLDER

The collection is 50 MB of distinct articles made from the folders' documents; the 1,000 queries are their topics'
queries with some words left out.
"""

import argparse
import itertools
import random
import tempfile
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
from common import cpu_seconds, read_topics
from corpus import Variants

import qfsum

QUERIES, CHARACTERS = 1000, 50_000_000


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("inputs", type=Path, nargs="+")
    folders = parser.parse_args().inputs
    ordinary = read_topics(folders[0])
    qfsum.summarize("start", ["This loads the libraries.", "They start once."])
    topic_seconds = sum(cpu_seconds(qfsum.summarize, t.query, t.documents) for t in ordinary) / len(ordinary)

    topics = [topic for folder in folders for topic in read_topics(folder)]
    variants, chance = Variants(topics), random.Random(0)
    texts: list[str] = []
    seeds = itertools.count()
    while sum(map(len, texts)) < CHARACTERS:
        texts += variants.articles(next(seeds))
    queries = [
        " ".join(word for word in topics[number % len(topics)].query.split(" ") if chance.random() < 0.85)
        for number in range(QUERIES)
    ]
    seconds = {}
    with tempfile.TemporaryDirectory() as folder:
        pq.write_table(pa.table({"collection_id": ["all"] * len(texts), "text": texts}), f"{folder}/documents.parquet")
        for count in (1, QUERIES):
            rows = {"topic_id": range(count), "query": queries[:count], "collection_id": ["all"] * count}
            pq.write_table(pa.table(rows), f"{folder}/topics.parquet")
            seconds[count] = cpu_seconds(qfsum.run, folder, f"{folder}/out{count}", workers=1)
    further = (seconds[QUERIES] - seconds[1]) / (QUERIES - 1)
    print(f"An ordinary topic: {1000 * topic_seconds:.1f} ms. The first query: {seconds[1]:.1f} s")
    print(f"Each further query: {1000 * further:.1f} ms, or {further / topic_seconds:.1f} ordinary topics")


if __name__ == "__main__":
    main()
