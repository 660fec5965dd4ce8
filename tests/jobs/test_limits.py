"""Input past a stated limit is refused before it can use up memory."""

import gzip
import resource
import sys

import pytest

from qfsum.schemas.limits import MAX_COLLECTION_BYTES, MAX_QUERY_CHARACTERS

from support import EXAMPLE, by_topic, command, example, write_input

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the cap")
CAP = 2 << 30
LINE = "The levee broke and the river flooded the town. "


def capped(*arguments):
    done = command(*arguments, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_DATA, (CAP, CAP)))
    assert "Traceback" not in done.stderr
    return done


def too_much_text():
    return LINE * (MAX_COLLECTION_BYTES // len(LINE) + 30_000)


def test_summarize_refuses_too_much_text(tmp_path):
    (tmp_path / "huge.txt").write_text(too_much_text())
    done = capped("summarize", "--query", "levee", tmp_path / "huge.txt")
    assert done.returncode == 2
    assert "the limit is 64" in done.stderr


def test_a_document_past_the_limit_fails_its_topics_alone(tmp_path):
    topic = example("topics")[0] | {"topic_id": "huge", "collection_id": "huge", "title": None, "query": "levee"}
    rows = [{"collection_id": "huge", "text": text} for text in (too_much_text(), LINE)]
    write_input(tmp_path / "in", topics=[*example("topics"), topic], documents=[*example("documents"), *rows])
    assert capped("run", tmp_path / "in", "--out", tmp_path / "out", "--workers", 1).returncode == 3
    found = by_topic(tmp_path / "out")
    assert "the limit is 64" in found.pop("huge")["reason"]
    assert {row["status"] for row in found.values()} == {"ok"}


def test_a_query_past_the_limit_is_refused(tmp_path):
    query = "levee " * (MAX_QUERY_CHARACTERS // 5)
    write_input(tmp_path / "in", topics=[example("topics")[0] | {"query": query}, *example("topics")[1:]])
    for arguments in (
        ("summarize", "--query", query, EXAMPLE.parent / "flood"),
        ("run", tmp_path / "in", "--out", tmp_path / "out"),
    ):
        done = capped(*arguments)
        assert done.returncode == 2
        assert "50,000" in done.stderr


def test_a_grid_past_the_limit_is_refused(tmp_path):
    values = list(range(1, 1000))
    keys = "words", "focus.sentences", "selection.reach", "expansion.textrank_terms"
    (tmp_path / "grid.toml").write_text("[grid]\n" + "".join(f"{key} = {values}\n" for key in keys))
    done = capped("sweep", EXAMPLE, "--grid", tmp_path / "grid.toml", "--out", tmp_path / "out")
    assert done.returncode == 2
    assert "the limit is 20,000" in done.stderr


@pytest.mark.parametrize(
    ("name", "opening"), [("documents.csv", b"topic_id,text\na,"), ("documents.jsonl", b'{"text":"')]
)
def test_a_row_that_never_ends_is_refused(tmp_path, name, opening):
    write_input(tmp_path / "in", documents=None)
    (tmp_path / "in" / f"{name}.gz").write_bytes(gzip.compress(opening) + gzip.compress(b"a" * (16 << 20)) * 200)
    done = capped("run", tmp_path / "in", "--out", tmp_path / "out")
    assert done.returncode == 2
    assert name in done.stderr
    assert "256 MB" in done.stderr
