"""Regenerate `news/` (Parquet) and `flood/` (plain text) from the JSON Lines in `news-jsonl/`."""

from pathlib import Path

import pyarrow.json
import pyarrow.parquet as pq

EXAMPLES = Path(__file__).parent


def main() -> None:
    # Arrow's JSON reader turns the ISO dates into timestamps.
    tables = {path.stem: pyarrow.json.read_json(path) for path in (EXAMPLES / "news-jsonl").glob("*.jsonl")}

    (EXAMPLES / "news").mkdir(exist_ok=True)
    for name, table in tables.items():
        pq.write_table(table, EXAMPLES / "news" / f"{name}.parquet")

    (EXAMPLES / "flood").mkdir(exist_ok=True)
    for stale in (EXAMPLES / "flood").glob("*.txt"):
        stale.unlink()
    for document in tables["documents"].to_pylist():
        if document["collection_id"] == "flood":
            path = EXAMPLES / "flood" / f"{document['doc_id']}.txt"
            path.write_text(document["text"] + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
