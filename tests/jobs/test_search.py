import signal
from datetime import datetime

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import qfsum
from qfsum.jobs.storage import locate

from support import EXAMPLE, by_topic, command, contents, example, faulty, manifest, read, without, write_input

DOCUMENTS = without(example("documents"), "collection_id")
TOPICS = without(example("topics"), "collection_id")
SUBJECT = {row["doc_id"]: row["collection_id"] for row in example("documents")}


def search(folder, topics=TOPICS, documents=DOCUMENTS, **options):
    write_input(f"{folder}/in", topics=topics, documents=documents)
    return qfsum.run(f"{folder}/in", f"{folder}/out", words=100, search=True, **{"workers": 1} | options)


def test_each_query_finds_its_own_documents(root):
    assert search(root).statuses == {"ok": 5}
    wanted = {row["topic_id"]: row["collection_id"] for row in example("topics")}
    assert all(SUBJECT[row["doc_id"]] == wanted[row["topic_id"]] for row in read(f"{root}/out", "sentences"))
    assert all(
        0 < row["document_count"] <= 7 and row["match_strength"] > 0.5 for row in read(f"{root}/out", "summaries")
    )


def test_the_split_into_files_duplicates_and_other_queries_change_nothing(tmp_path, monkeypatch):
    search(tmp_path / "a")
    monkeypatch.setattr("qfsum.jobs.reading.pieces.TASK_BYTES", 10_000)
    for number in range(4):
        (folder := tmp_path / "b" / "in" / "documents").mkdir(parents=True, exist_ok=True)
        pq.write_table(pa.Table.from_pylist((DOCUMENTS * 2)[::-1][number::4]), folder / f"{number}.parquet")
    search(tmp_path / "b", TOPICS[1:2], None, workers=2)
    for table, rows in contents(tmp_path / "b" / "out").items():
        assert rows == [
            row for row in contents(tmp_path / "a" / "out")[table] if row["topic_id"] == TOPICS[1]["topic_id"]
        ]


@pytest.mark.parametrize("query", ["Volcano eruption damage", "What did the city decide about school lunches?", "the"])
def test_a_stray_word_is_no_news(tmp_path, query):
    search(tmp_path, [{"topic_id": "q", "query": query}])
    row = by_topic(tmp_path / "out")["q"]
    assert (row["status"], row["summary"], row["document_count"]) == ("no_match", "", 0)


@pytest.mark.parametrize("query", ["beekeepers", "honey harvest", "How large was the honey harvest of beekeepers?"])
def test_little_news_gives_a_short_summary(tmp_path, query):
    news = "Beekeepers in the valley reported their largest honey harvest in a decade on Monday."
    search(
        tmp_path,
        [{"topic_id": "q", "query": query}],
        [*DOCUMENTS, DOCUMENTS[0] | {"doc_id": "bee", "title": None, "text": news}],
    )
    row = by_topic(tmp_path / "out")["q"]
    assert (row["summary"], row["document_count"]) == (news, 1)


def test_a_collection_too_large_for_a_worker_is_searched(tmp_path, monkeypatch):
    for module in ("matching", "shards", "compute"):
        monkeypatch.setattr(f"qfsum.jobs.{module}.MAX_COLLECTION_BYTES", 6000)
    topics = [topic | {"collection_id": "all"} for topic in TOPICS] + [
        {"topic_id": "off", "query": "zebra", "collection_id": "all"}
    ]
    documents = [row | {"collection_id": "all"} for row in DOCUMENTS]
    topics.append({"topic_id": "huge", "query": "flood", "collection_id": "huge"})
    documents.append(DOCUMENTS[0] | {"collection_id": "huge", "text": "The flood rose. " * 1000})
    result = qfsum.run(write_input(tmp_path, topics=topics, documents=documents), tmp_path / "out", workers=1)
    assert result.statuses == {"ok": 5, "generic": 1, "failed": 1}
    assert "the limit is" in by_topic(tmp_path / "out")["huge"]["reason"]


EVENTS = [
    "closed all the schools for a whole week",
    "washed out two northern highways near the border",
    "stranded several hundred travellers at the airport",
    "ruined the stock of every downtown shop",
    "carried off the wheel of an old mill",
]


def dated(*stamps):
    return [
        {
            "doc_id": str(stamp),
            "date": stamp and datetime.fromisoformat(stamp),
            "text": f"The flood {place}.",
        }
        for stamp, place in zip(stamps, EVENTS, strict=False)
    ]


FLOOD = [{"topic_id": "q", "query": "flood"}]


@pytest.mark.parametrize(
    "window",
    [
        {"since": "2026-03-01", "until": "2026-03-08"},
        {"since": "7d", "as_of": "2026-03-08"},
        {"since": "2 weeks", "until": "168h", "as_of": "2026-03-15T02:00+02:00"},
    ],
)
def test_a_window_is_half_open_and_leaves_out_the_undated(tmp_path, window):
    documents = dated("2026-02-28T23:59:59", "2026-03-01", "2026-03-07T23:59:59", "2026-03-08", None)
    result = qfsum.run(write_input(tmp_path, topics=FLOOD, documents=documents), tmp_path / "out", workers=1, **window)
    assert sorted(row["doc_id"] for row in read(tmp_path / "out", "sentences")) == ["2026-03-01", "2026-03-07T23:59:59"]
    assert result.unmatched["undated documents"] == 1
    assert manifest(tmp_path / "out")["window"]["since"] == "2026-03-01T00:00:00Z"


@pytest.mark.parametrize(("search", "status"), [(False, "empty"), (True, "no_match")])
def test_a_quiet_day_replaces_old_summaries_without_tripping_the_guard(tmp_path, search, status):
    qfsum.run(EXAMPLE, tmp_path, since="2026-01-01", search=search, workers=1)
    assert qfsum.run(EXAMPLE, tmp_path, since="2030-01-01", search=search, workers=1).statuses == {status: 5}
    assert read(tmp_path, "sentences") == []


@pytest.mark.parametrize("outside", ["date=2026-02-28", "date=2026-03-08", "dt=2026-02-20", "year=2025/month=12"])
def test_partitions_outside_the_window_are_not_opened(root, outside):
    write_input(f"{root}/in", topics=FLOOD, documents=None)
    write_input(
        f"{root}/in/documents/date=2026-03-07", topics=None, references=None, documents=without(dated(None), "date")
    )
    (locate(f"{root}/in/documents/{outside}") / "broken.parquet").write(b"Opening this would be an error.")
    assert qfsum.run(f"{root}/in", f"{root}/out", since="2026-03-01", until="2026-03-08", workers=1).statuses == {
        "ok": 1
    }
    with pytest.raises(qfsum.InputError, match="broken"):
        qfsum.run(f"{root}/in", f"{root}/out", workers=1)


def test_row_groups_outside_the_window_are_not_read(tmp_path):
    file = write_input(tmp_path, topics=FLOOD) / "documents.parquet"
    pq.write_table(pa.Table.from_pylist(dated("2026-01-01", "2026-03-02")), file, row_group_size=1)
    with file.open("r+b") as stream:
        stream.seek(pq.read_metadata(file).row_group(0).column(2).data_page_offset)
        stream.write(b"\xff" * 20)
    assert qfsum.run(tmp_path, tmp_path / "out", since="2026-03-01", workers=1).statuses == {"ok": 1}
    with pytest.raises(qfsum.InputError, match="damaged"):
        qfsum.run(tmp_path, tmp_path / "out", workers=1)


def test_a_resumed_run_keeps_its_window(tmp_path):
    arguments = "run", EXAMPLE, "--out", tmp_path, "--since", "3000d", "--workers", 1
    assert command(*arguments, env=faulty(FAULT_WRITE="kill:/results/:1")).returncode == -signal.SIGKILL
    first = manifest(tmp_path)["window"]
    assert command(*arguments).returncode == 0
    assert manifest(tmp_path)["window"] == first
