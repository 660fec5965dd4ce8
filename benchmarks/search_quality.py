"""How well --search finds each query's documents, and says so when there are none.

    python benchmarks/search_quality.py QUERIES_FOLDER OTHER_FOLDER...

The table holds the documents of all the folders, and the queries are the first's.
"""

import argparse
import tempfile
from pathlib import Path
from statistics import fmean

import pyarrow as pa
import pyarrow.parquet as pq
from common import read_topics

import qfsum


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("inputs", type=Path, nargs="+")
    folders = parser.parse_args().inputs
    own = {topic.topic_id: {row["doc_id"] for row in topic.documents} for topic in read_topics(folders[0])}
    rows = {row["doc_id"]: row for folder in folders for topic in read_topics(folder) for row in topic.documents}
    with tempfile.TemporaryDirectory() as scratch:

        def search(name: str, removed: set[str]) -> tuple[float, dict[str, str]]:
            table = pa.Table.from_pylist([row for doc_id, row in rows.items() if doc_id not in removed])
            pq.write_table(table.drop_columns("collection_id"), file := f"{scratch}/{name}.parquet")
            result = qfsum.run(folders[0], f"{scratch}/{name}", documents=file, search=True, workers=1)
            summaries = pq.read_table(f"{scratch}/{name}/summaries").to_pylist()
            return result.rouge["ROUGE-2"], {row["topic_id"]: row["status"] for row in summaries}

        given = qfsum.run(folders[0], f"{scratch}/given", workers=1).rouge["ROUGE-2"]
        searched, statuses = search("all", set())
        sentences = pq.read_table(f"{scratch}/all/sentences").to_pylist()
        print(
            f"{fmean(row['doc_id'] in own[row['topic_id']] for row in sentences):.1%} of sentences are the topic's own"
        )
        print(f"ROUGE-2 {100 * searched:.2f}, against {100 * given:.2f} on the given collections")
        print(f"{list(statuses.values()).count('no_match')} of {len(own)} topics are no_match")
        for third in range(3):
            emptied = list(own)[third::3]
            _, statuses = search(str(third), set().union(*(own[name] for name in emptied)))
            quiet = {name for name, status in statuses.items() if status == "no_match"}
            print(
                f"Without third {third + 1} of the topics' documents, no_match for {len(quiet & set(emptied))} "
                f"of those {len(emptied)}, and for {len(quiet - set(emptied))} of the other {len(own) - len(emptied)}"
            )


if __name__ == "__main__":
    main()
