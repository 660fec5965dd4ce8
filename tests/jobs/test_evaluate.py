import os
import re

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from click.testing import CliRunner

import qfsum
from qfsum.jobs.cli import cli
from qfsum.schemas.errors import InputError
from qfsum.schemas.tables import METRICS

from support import command, example, read, without, write_input

TEXTS = {"a": "red kites fly high", "b": "otters swim far away"}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write("references", topic_id=[*TEXTS], text=[*TEXTS.values()])
    write("ours", topic_id=[*TEXTS], summary=[*TEXTS.values()])


def write(name, **columns):
    pq.write_table(pa.table(columns), f"{name}.parquet")


def evaluate(*options, summaries="ours.parquet", references="references.parquet"):
    """What the command prints, with single spaces."""
    arguments = ["evaluate", summaries, "--references", references, *options]
    done = CliRunner().invoke(cli, arguments, catch_exceptions=False)
    assert done.exit_code == 0, done.output
    return re.sub(" +", " ", done.output)


def test_it_reproduces_the_metrics_of_a_run(tmp_path):
    topics = [topic | {"words": 40 + 20 * number} for number, topic in enumerate(example("topics"))]
    first, *rest = example("references")
    references = [first, first, first | {"reference_id": "twin"}, first | {"reference_id": "x", "text": ""}, *rest]
    write_input(tmp_path / "in", topics=topics, references=references)
    qfsum.run("in", "out", workers=1, settings={"evaluation.metrics": "all"})
    printed = evaluate("--metrics", "all", "--out", "scores.parquet", summaries="out", references="in")
    assert "cut at each topic's budget" in printed
    scores = pq.read_table("scores.parquet")
    assert scores.schema == METRICS
    ours, runs = (without(rows, "fingerprint", "scoring_hash") for rows in (scores.to_pylist(), read("out", "metrics")))
    assert sorted(ours, key=repr) == sorted(runs, key=repr)


@pytest.mark.parametrize(
    ("column", "options", "recall"),
    [(None, [], "0.00"), (260, [], "100.00"), (260, ["--words", "10"], "0.00"), (10, ["--words", "0"], "100.00")],
)
def test_the_cut_is_the_option_or_the_column_or_250(column, options, recall):
    write("ours", topic_id=["a"], summary=["and " * 250 + TEXTS["a"]], words=[column])
    assert f"a ROUGE-1 {recall} " in evaluate("--by-topic", *options)


def test_a_missing_summary_scores_zero_and_an_extra_one_is_counted():
    write("ours", topic_id=["a", "z"], output=[TEXTS["a"], "stray"])
    printed = evaluate("--column", "summary=output")
    assert "ROUGE-2 50.00 (0.00 to 100.00)" in printed
    assert "1 topic without a summary scored 0, such as 'b'" in printed
    assert "1 topic without references left out, such as 'z'" in printed


def test_intervals_resample_collections():
    write("ours", topic_id=["a", "b"], summary=[TEXTS["a"], None], collection_id=["one", "one"])
    printed = evaluate()
    assert "ROUGE-1 50.00 50.00 50.00" in printed
    assert "too few for intervals" in printed


def test_the_jackknife_leaves_out_each_reference_in_turn():
    write("references", topic_id=["a", "a"], text=[TEXTS["a"], "moles"])
    assert "ROUGE-1 80.00" in evaluate()
    assert "ROUGE-1 50.00" in evaluate("--jackknife")


@pytest.mark.parametrize(
    ("reference", "summary"), [("Река затопила старый город", "река затопила"), ("河水淹没城市", "河水淹")]
)
def test_other_scripts_are_scored_and_counted(reference, summary):
    write("references", topic_id=["a", "b"], text=[reference, TEXTS["b"]])
    write("ours", topic_id=["a", "b"], summary=[summary, TEXTS["b"]])
    printed = evaluate("--by-topic")
    assert "a ROUGE-1 50.00 100.00 66.67" in printed
    assert "1 topic with non-Latin references used the Unicode tokenizer" in printed


def test_two_systems_are_compared_topic_by_topic():
    ids = list("abcdefghijklmnopqrst")
    write("references", topic_id=ids, text=["red kites"] * 20)
    write("ours", topic_id=ids, summary=["red kites"] * 19 + ["moles"])
    write("other", topic_id=ids[1:], summary=["moles"] * 16 + ["red kites"] * 3)
    printed = evaluate("--against", "other.parquet")
    found = re.search(r"ROUGE-1 F1 95.00 15.00 \+80.00 \((\S+) to (\S+)\) (\S+) 17/2/1", printed)
    low, high, p = map(float, found.groups())
    assert 0 < low < 80 < high
    assert p < 0.01
    assert "Other system: 1 topic without a summary" in printed


def test_a_sweep_needs_a_configuration():
    write("ours", config_id=["x", "y"], topic_id=["a", "a"], summary=[TEXTS["a"], "moles"])
    for options in [], ["--config-id", "z"]:
        with pytest.raises(InputError, match="--config-id one of its configurations: x, y"):
            evaluate(*options)
    printed = evaluate("--config-id", "x", "--against", "ours.parquet", "--against-config-id", "y")
    assert "ROUGE-1 F1 50.00 0.00 +50.00" in printed


@pytest.mark.parametrize(
    ("columns", "options", "message"),
    [
        ({"topic_id": ["a", "a"]}, [], "ours.parquet, row 2: topic_id 'a' is repeated"),
        ({"topic_id": ["a", None]}, [], "ours.parquet, row 2: topic_id is empty"),
        ({"topic_id": ["A", "B"]}, [], "such as 'A'.*such as 'a'"),
        ({"words": [5, -1]}, [], "row 2: words is negative"),
        ({}, ["--column", "collection_id=story"], "no column 'story'"),
        ({}, ["--column", "query=summary"], "the left side must be one of"),
        ({}, ["--config-id", "x"], "not from a sweep"),
        ({}, ["--against-config-id", "x"], "needs --against"),
        ({}, ["--against", "references.parquet"], "--column summary=NAME"),
        ({}, ["--out", "ours.parquet"], "one of the inputs"),
        ({}, ["--out", "scores.csv"], "must end in .parquet"),
    ],
)
def test_bad_input_is_named(columns, options, message):
    write("ours", **{"topic_id": ["a", "b"], "summary": ["red", "far"]} | columns)
    with pytest.raises(InputError, match=message):
        evaluate(*options)


def test_workers_change_nothing_and_dask_is_not_imported():
    ids = range(1100)
    write("references", topic_id=ids, text=[f"kite {number % 7} rose {number % 3}" for number in ids])
    write("ours", topic_id=ids, summary=[f"kite {number % 5}" for number in ids])
    arguments = "evaluate", "ours.parquet", "--references", "references.parquet", "--by-topic", "--workers", 2
    done = command(*arguments, env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"})
    assert re.sub(" +", " ", done.stdout) == evaluate("--by-topic", "--workers", "1")
    assert not re.search(r"\| +(dask|distributed)\b", done.stderr)
