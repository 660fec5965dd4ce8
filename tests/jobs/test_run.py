import random

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import qfsum

from support import EXAMPLE, by_topic, contents, example, example_topics, manifest, read, without, write_input


def test_rows_equal_the_python_calls(tmp_path):
    result = qfsum.run(EXAMPLE, tmp_path, words=100, settings={"evaluation.metrics": "all"})
    summaries, metrics = by_topic(tmp_path), read(tmp_path, "metrics")
    for topic, documents in example_topics():
        name = topic["topic_id"]
        summary = qfsum.summarize(f"{topic['title']}\n{topic['query']}", documents, 100)
        assert (summaries[name]["summary"], summaries[name]["status"]) == (summary.text, "ok")
        references = [row["text"] for row in example("references") if row["topic_id"] == name]
        expected = {metric: score.f1 for metric, score in qfsum.rouge(summary, references, 100).items()}
        assert {row["metric"]: row["f1"] for row in metrics if row["topic_id"] == name} == expected
    assert result.rouge["ROUGE-2"] == pytest.approx(sum(r["f1"] for r in metrics if r["metric"] == "ROUGE-2") / 5)
    assert {"complete": True, "computed": 5, "reused": 0, "failed": 0}.items() <= manifest(tmp_path).items()


def test_sentences_point_into_their_documents(tmp_path):
    qfsum.run(EXAMPLE, tmp_path, words=60, keep_columns=["url"], settings={"output.candidates": True})
    documents = {row["doc_id"]: row for row in example("documents")}
    rows = read(tmp_path, "sentences")
    for row in rows:
        document = documents[row["doc_id"]]
        assert document["text"][row["start"] : row["end"]].split() == row["text"].split()
        assert (row["url"], row["title"]) == (document["url"], document["title"])
    for name, summary in by_topic(tmp_path).items():
        chosen = [row["text"] for row in rows if row["topic_id"] == name and row["position"] is not None]
        assert "\n".join(chosen) == summary["summary"]
    assert any(row["position"] is None for row in rows)


@pytest.mark.parametrize("dropped", [(), ("doc_id",)])
def test_row_order_duplicates_and_file_splits_change_nothing(tmp_path, dropped):
    documents = without(example("documents"), *dropped)
    qfsum.run(write_input(tmp_path / "plain", documents=documents), tmp_path / "a", words=100)
    shuffle = random.Random(0).sample
    mixed = write_input(tmp_path / "mixed", topics=example("topics")[::-1], documents=None)
    (mixed / "documents").mkdir()
    rows = shuffle(documents * 2, 2 * len(documents))
    for number in range(3):
        pq.write_table(pa.Table.from_pylist(rows[number::3]), mixed / "documents" / f"{number}.parquet", 4)
    qfsum.run(mixed, tmp_path / "b", words=100)
    assert contents(tmp_path / "a") == contents(tmp_path / "b")


def test_a_topic_does_not_depend_on_the_others(tmp_path, undisturbed):
    topic = example("topics")[2]
    result = qfsum.run(write_input(tmp_path / "in", topics=[topic]), tmp_path / "out", words=100)
    for table, rows in contents(tmp_path / "out").items():
        assert rows == [row for row in undisturbed[table] if row["topic_id"] == topic["topic_id"]]
    assert result.unmatched["documents"] > 0


def test_nested_partitioned_and_renamed_documents_give_the_same_summaries(tmp_path, undisturbed):
    expected = {row["topic_id"]: row["summary"] for row in undisturbed["summaries"]}
    nested = [topic | {"documents": documents} for topic, documents in example_topics()]
    qfsum.run(write_input(tmp_path / "nested", topics=nested, documents=None), tmp_path / "a", words=100)
    renamed = pq.read_table(EXAMPLE / "documents.parquet").rename_columns({"text": "body"})
    pq.write_to_dataset(renamed, tmp_path / "lake", partition_cols=["collection_id"])
    qfsum.run(EXAMPLE, tmp_path / "b", words=100, documents=tmp_path / "lake", columns={"text": "body"})
    for out in "ab":
        assert {name: row["summary"] for name, row in by_topic(tmp_path / out).items()} == expected


def test_topics_that_cannot_be_answered_get_a_status_and_the_rest_go_on(tmp_path):
    topics = [{"topic_id": name, "query": "levee", "words": 4} for name in ("fine", "none", "blank", "off")]
    texts = {
        "fine": "The levee broke. The town flooded.",
        "blank": None,
        "off": "Zebras graze.",
        None: "Levee.",
    }
    documents = [{"topic_id": name, "text": text} for name, text in texts.items()]
    references = [{"topic_id": "none", "text": "The levee broke."}]
    result = qfsum.run(write_input(tmp_path, topics=topics, documents=documents, references=references), tmp_path / "o")
    rows = by_topic(tmp_path / "o")
    statuses = {name: row["status"] for name, row in rows.items()}
    assert statuses == {"fine": "ok", "none": "empty", "blank": "empty", "off": "generic"}
    assert [name for name, row in rows.items() if not row["reason"]] == ["fine"]
    assert rows["fine"]["word_count"] <= 4
    assert result.rouge["ROUGE-1"] == 0


def test_without_references_the_metrics_table_is_empty_but_readable(tmp_path):
    qfsum.run(write_input(tmp_path / "in", references=None), tmp_path / "out")
    assert pq.read_table(tmp_path / "out" / "metrics", columns=["topic_id", "f1"]).num_rows == 0
