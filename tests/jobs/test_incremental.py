import pytest

import qfsum
from qfsum.jobs.storage import locate

from support import EXAMPLE, by_topic, command, contents, example, manifest, write_input

TOPICS, DOCUMENTS, REFERENCES = example("topics"), example("documents"), example("references")


def edited(rows, index, **values):
    return [row | values if number == index else row for number, row in enumerate(rows)]


def run(root, out="out", words=100, tables=None, **options):
    return qfsum.run(write_input(f"{root}/in", **tables or {}), f"{root}/{out}", words=words, workers=1, **options)


def test_each_kind_of_change_computes_only_what_it_touches(root, undisturbed):
    assert run(root).computed == 5
    assert contents(f"{root}/out") == undisturbed
    before = by_topic(f"{root}/out")
    assert run(root, tables={"documents": DOCUMENTS[::-1] * 2}).changes == {}
    assert by_topic(f"{root}/out") == before

    tables = {}
    for change, expected in [
        ({"topics": edited(TOPICS, 0, query="Who died?")}, {"query changed": 1}),
        ({"documents": edited(DOCUMENTS, len(DOCUMENTS) - 1, text="Tickets sold out.")}, {"documents changed": 1}),
        ({"references": edited(REFERENCES, 2, text="A levee.")}, {"references or scoring changed": 1}),
        ({"topics": edited(TOPICS, 0, query="Who died?")[:-1]}, {"gone": 1}),
    ]:
        tables |= change
        assert run(root, tables=tables).changes == expected
    run(root, "fresh", tables=tables)
    assert contents(f"{root}/out") == contents(f"{root}/fresh")

    rescored = run(root, tables=tables, settings={"evaluation.metrics": "all"})
    assert (rescored.computed, len(rescored.rouge)) == (0, 5)
    assert run(root, words=50, tables=tables).changes == {"settings changed": 4}
    assert not (locate(f"{root}/out") / "_staging").exists()


def test_a_dated_output_reuses_the_day_before(root):
    run(root, "monday", reuse=f"{root}/sunday")
    monday = contents(f"{root}/monday")
    tables = {"topics": edited(TOPICS, 0, query="Who died?")}
    result = run(root, "tuesday", tables=tables, reuse=f"{root}/monday")
    run(root, "fresh", tables=tables)
    assert (result.computed, result.reused) == (1, 4)
    assert contents(f"{root}/tuesday") == contents(f"{root}/fresh")
    assert contents(f"{root}/monday") == monday


@pytest.mark.parametrize("parts", [(2, 16), (16, 2)])
def test_reuse_crosses_different_numbers_of_parts(tmp_path, monkeypatch, undisturbed, parts):
    for out, count in zip(("a", "b"), parts, strict=True):
        monkeypatch.setattr("qfsum.jobs.run.count_parts", lambda results, count=count: count)
        run(tmp_path, out, words=100 if out == "a" else 50)
    assert run(tmp_path, "b", reuse=tmp_path / "a").reused == 5
    assert contents(tmp_path / "b") == undisturbed


def test_a_run_on_some_topics_leaves_the_others_alone(tmp_path, undisturbed):
    run(tmp_path)
    name = TOPICS[1]["topic_id"]
    assert run(tmp_path, words=40, only=[name], tables={"topics": TOPICS[:2]}).computed == 1
    for table, rows in contents(tmp_path / "out").items():
        others = [row for row in rows if row["topic_id"] != name]
        assert others == [row for row in undisturbed[table] if row["topic_id"] != name]
    assert by_topic(tmp_path / "out")[name]["words"] == 40


def test_a_part_that_someone_removed_is_made_again(tmp_path, undisturbed):
    run(tmp_path)
    for table in ("sentences", "metrics"):
        max((tmp_path / "out" / table).iterdir()).unlink()
    assert 0 < run(tmp_path).computed < 5
    assert contents(tmp_path / "out") == undisturbed


@pytest.mark.parametrize(
    "tables",
    [
        {"topics": TOPICS[:3]},
        {"documents": [row for row in DOCUMENTS if row["collection_id"] != "flood"]},
        {"documents": [row | {"text": "..."} if row["collection_id"] == "flood" else row for row in DOCUMENTS]},
    ],
)
def test_half_landed_input_does_not_wipe_results(tmp_path, undisturbed, tables):
    run(tmp_path)
    for _ in range(2):  # the second time, the first's checkpoints exist
        with pytest.raises(qfsum.InputError, match="--force"):
            run(tmp_path, tables=tables)
        assert contents(tmp_path / "out") == undisturbed
        assert manifest(tmp_path / "out")["complete"]
    assert run(tmp_path, tables=tables, force=True).statuses["ok"] == 3


@pytest.mark.parametrize(
    ("name", "can_force"), [("notes.txt", True), ("summaries/a.parquet", False), ("run.json", False)]
)
def test_someone_elses_files_are_safe(root, name, can_force):
    (file := locate(f"{root}/out") / name).write(b'{"theirs": 1}')
    with pytest.raises(qfsum.InputError, match="another --out"):
        run(root)
    assert len(locate(f"{root}/out").children()) == 1
    if can_force:
        assert run(root, force=True).complete
    else:
        with pytest.raises(qfsum.InputError):
            run(root, force=True)
    assert file.read() == b'{"theirs": 1}'


def test_a_dry_run_says_what_and_why_and_writes_nothing(tmp_path):
    assert "5 of 5 topics would be computed" in command("run", EXAMPLE, "--out", tmp_path / "out", "--dry-run").stdout
    assert not (tmp_path / "out").exists()
    run(tmp_path)
    before = {path: path.stat().st_mtime_ns for path in (tmp_path / "out").rglob("*")}
    write_input(tmp_path / "in", topics=edited(TOPICS, 0, query="Who died?"))
    done = command("run", tmp_path / "in", "--out", tmp_path / "out", "--words", 100, "--dry-run")
    assert "1 query changed" in done.stdout
    assert TOPICS[0]["topic_id"] in done.stderr
    assert {path: path.stat().st_mtime_ns for path in (tmp_path / "out").rglob("*")} == before
