import numpy as np
import pytest

import qfsum
from qfsum.jobs.statistics import cross_validated_best, intervals, paired_p
from qfsum.jobs.sweep.grid import read_grid
from qfsum.schemas.config import flatten, resolve

from support import EXAMPLE, ROOT, TABLES, command, contents, read, without

SWEEPS = ROOT / "examples" / "sweeps"
GRID = {"grid": {"similarity.overlap": [0.1, 0.9], "selection.penalty": [0, 8]}, "preset": "paper"}


def configurations(grid):
    return [flatten(entry.settings) for entry in read_grid(grid, None, resolve).configurations]


def test_each_configurations_rows_equal_a_runs_and_the_best_reads_back(tmp_path):
    grid = GRID | {"tie": {"similarity.cosine": "1 - similarity.overlap"}}
    result = qfsum.sweep(EXAMPLE, grid, tmp_path / "sweep", words=100, workers=2)
    swept, board = contents(tmp_path / "sweep"), read(tmp_path / "sweep", "leaderboard")
    assert {(row["similarity.overlap"], row["similarity.cosine"]) for row in board} == {(0.1, 0.9), (0.9, 0.1)}
    assert [row["ROUGE-2"] for row in board] == sorted((row["ROUGE-2"] for row in board), reverse=True)
    for number, row in enumerate(board):
        settings = {key: row[key] for key in flatten(resolve())}
        source = {"settings": settings} if number else {"config": tmp_path / "sweep" / "best.toml"}
        alone = qfsum.run(EXAMPLE, tmp_path / str(number), workers=1, **source)
        assert row["ROUGE-2_low"] <= row["ROUGE-2"] == pytest.approx(alone.rouge["ROUGE-2"])
        for table in TABLES:
            own = without([each for each in swept[table] if each["config_id"] == row["config_id"]], "config_id")
            assert own == contents(tmp_path / str(number))[table]
    (baseline,) = (row for row in board if row["config_id"] == result.sweep.baseline)
    assert (baseline["selection.penalty"], baseline["ROUGE-2_diff"], baseline["ROUGE-2_p"]) == (8, 0, 1)


def test_adding_values_computes_only_the_new_configurations(tmp_path):
    qfsum.sweep(EXAMPLE, GRID, tmp_path, workers=1)
    wider = GRID | {"grid": GRID["grid"] | {"selection.penalty": [0, 4, 8]}}
    result = qfsum.sweep(EXAMPLE, wider, tmp_path, workers=1)
    assert (result.computed, result.reused, len(read(tmp_path, "leaderboard"))) == (10, 20, 6)
    with pytest.raises(qfsum.InputError, match="results of a sweep"):
        qfsum.run(EXAMPLE, tmp_path)


def test_more_random_samples_keep_the_earlier_ones():
    ranges = {"ranking.alpha": {"low": 0.2, "high": 0.4}, "words": {"low": 10, "high": 1000, "log": True}}
    few, many = (configurations({"random": {"samples": count, "ranges": ranges}}) for count in (3, 30))
    assert many[:3] == few
    assert all(0.2 <= values["ranking.alpha"] <= 0.4 and 10 <= values["words"] <= 1000 for values in many)


@pytest.mark.parametrize(
    ("grid", "message"),
    [
        ({"grid": {"ranking.alfa": [0.5]}}, "did you mean"),
        ({"grid": {"ranking.alpha": [0.5, 1]}}, "< 1"),
        ({"grid": {"ranking.alpha": 0.5}}, "must be a list"),
        ({"grid": {"selection.penalty": [1, 2]}}, "selection.method is coverage"),
        ({"preset": "lead", "grid": {"expansion.mean": [1, 2]}}, "ranking.method is lead"),
        ({"grid": {"evaluation.cut": [True, False]}}, "same for all"),
        ({"grid": {"words": range(1, 1000), "focus.sentences": range(1, 1000)}}, "the limit is"),
        ({"grids": {}}, "grids"),
        ({}, "nothing to sweep"),
        (GRID | {"tie": {"similarity.cosine": "__import__('os')"}}, "only settings"),
        (GRID | {"baseline": "mine"}, "matches 0"),
        (GRID | {"metric": "ROUGE-L"}, "give only"),
    ],
)
def test_a_bad_grid_is_refused_before_any_work(tmp_path, grid, message):
    with pytest.raises(qfsum.InputError, match=message):
        qfsum.sweep(EXAMPLE, grid, tmp_path / "out")
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(("name", "count"), [("table1", 9), ("table2", 5), ("figure2", 100), ("random", 12)])
def test_the_shipped_grids_expand(name, count):
    assert len(configurations(SWEEPS / f"{name}.toml")) == count


def test_ordering_methods_are_ranked_by_tau(tmp_path):
    done = command("sweep", EXAMPLE, "--grid", SWEEPS / "ordering.toml", "--out", tmp_path, "--words", 100)
    assert done.returncode == 0, done.stderr
    taus = {row["ordering.method"]: row["Kendall-tau"] for row in read(tmp_path, "leaderboard")}
    assert list(taus.values()) == sorted(taus.values(), reverse=True)
    assert taus["fitted"] > taus["ho"]
    assert "Kendall-tau" in done.stdout


def test_picking_the_best_of_pure_noise_does_not_look_good():
    scores, group = np.random.default_rng(0).normal(size=(300, 60)), np.arange(60)
    assert scores.mean(axis=1).max() > 0.3 > 0.2 > cross_validated_best(scores, group)
    assert (paired_p(scores, np.zeros(60), group) < 0.05).mean() < 0.1
    assert paired_p(scores[:1] + 0.1, scores[0], group) < 0.001


def test_copies_of_a_topic_in_one_collection_do_not_narrow_the_interval():
    scores = np.random.default_rng(0).random((1, 20))
    copied = intervals(scores.repeat(10, axis=1), np.arange(20).repeat(10))
    assert copied == pytest.approx(intervals(scores, np.arange(20)))
