"""Scores against those that ROUGE-1.5.5 printed, and the behaviour of References."""

import random
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from dataclasses import astuple

import numpy as np
import pytest

from qfsum.summarizer.rouge import METRICS, References, Score

# Summary, references, cut, and the Perl script's (recall, precision, F1) for each of METRICS, with the flags
# -n 2 -m -2 4 -u -w 1.2 -f A -p 0.5.
CASES = {
    "identical texts": (
        "The ferry left at dawn.",
        ["The ferry left at dawn."],
        None,
        [(1.0, 1.0, 1.0), (1.0, 1.0, 1.0), (1.0, 1.0, 1.0), (0.72478, 1.0, 0.84043), (1.0, 1.0, 1.0)],
    ),
    "several references": (
        "Storms closed the harbour.\nThe ferries stayed in port for two days.",
        [
            "The harbour was closed by a storm.\nNo ferry sailed for two days.",
            "For two days the ferries stayed in the harbour.",
            "A storm hit the port.",
        ],
        None,
        [
            (0.74074, 0.55556, 0.63492),
            (0.375, 0.27273, 0.31579),
            (0.55556, 0.41667, 0.47619),
            (0.34486, 0.38661, 0.36454),
            (0.32456, 0.22024, 0.26241),
        ],
    ),
    "cut inside a line": (
        "one two three\nfour five six seven",
        ["one three two four\nsix five seven"],
        5,
        [
            (0.8, 0.8, 0.8),
            (0.0, 0.0, 0.0),
            (0.6, 0.6, 0.6),
            (0.43051, 0.54055, 0.4793),
            (0.64286, 0.64286, 0.64286),
        ],
    ),
    "cut counts words, not tokens": (
        "state-of-the-art ships -- sail far away",
        ["art ships sail far away"],
        4,
        [
            (0.75, 0.5, 0.6),
            (0.66667, 0.4, 0.5),
            (0.75, 0.5, 0.6),
            (0.56839, 0.5, 0.53201),
            (0.55556, 0.25, 0.34483),
        ],
    ),
    "an indent counts as a word": (
        "  red green\n \n\tblue black white",
        ["red green blue \r\nblack white"],
        5,
        [
            (0.6, 1.0, 0.75),
            (0.5, 1.0, 0.66667),
            (0.6, 1.0, 0.75),
            (0.49713, 1.0, 0.66411),
            (0.35714, 1.0, 0.52631),
        ],
    ),
    "a no-break space does not end a word": (
        "red\xa0green blue black",
        ["red green blue black"],
        2,
        [
            (1.0, 0.66667, 0.8),
            (1.0, 0.5, 0.66667),
            (1.0, 0.66667, 0.8),
            (0.87055, 0.66667, 0.75509),
            (1.0, 0.4, 0.57143),
        ],
    ),
    "stems and irregular forms": (
        "The children went running; geese were better organized.",
        ["A child goes to run, and a goose is good at organization."],
        None,
        [
            (0.41667, 0.625, 0.5),
            (0.09091, 0.14286, 0.11111),
            (0.41667, 0.625, 0.5),
            (0.20341, 0.50153, 0.28943),
            (0.16071, 0.28125, 0.20454),
        ],
    ),
    "accents and a Greek letter are dropped": (
        "Zoë’s café measured β decay at $3.50",
        ["Zo s caf measures α decay at 3 50 “Ångström”"],
        None,
        [
            (0.8, 1.0, 0.88889),
            (0.77778, 1.0, 0.875),
            (0.8, 1.0, 0.88889),
            (0.50477, 1.0, 0.67089),
            (0.72727, 1.0, 0.8421),
        ],
    ),
    "repeats are clipped": (
        "rain rain wind\nwind snow",
        ["rain wind rain rain\nrain wind snow wind snow"],
        None,
        [
            (0.55556, 1.0, 0.71429),
            (0.375, 0.75, 0.5),
            (0.55556, 1.0, 0.71429),
            (0.34485, 0.83981, 0.48893),
            (0.36842, 1.0, 0.53846),
        ],
    ),
    "union over summary lines": (
        "ash elm fir oak yew\nash box fir gum bay",
        ["ash elm box ivy bay"],
        None,
        [
            (0.8, 0.4, 0.53333),
            (0.25, 0.11111, 0.15385),
            (0.8, 0.4, 0.53333),
            (0.52987, 0.36554, 0.43263),
            (0.57143, 0.18182, 0.27586),
        ],
    ),
    "ties in the alignment": (
        "b a\nc b a",
        ["a b\na b c a b"],
        None,
        [
            (0.71429, 1.0, 0.83334),
            (0.16667, 0.25, 0.2),
            (0.42857, 0.6, 0.5),
            (0.27164, 0.49961, 0.35193),
            (0.53846, 1.0, 0.7),
        ],
    ),
    "a clipped word leaves its run open": (
        "a b c\nd",
        ["c\na b c x d\na b"],
        None,
        [
            (0.5, 1.0, 0.66667),
            (0.28571, 0.66667, 0.4),
            (0.5, 1.0, 0.66667),
            (0.35851, 0.91385, 0.51499),
            (0.28125, 1.0, 0.43902),
        ],
    ),
    "one word": (
        "tide",
        ["tide"],
        None,
        [(1.0, 1.0, 1.0), (0.0, 0.0, 0.0), (1.0, 1.0, 1.0), (1.0, 1.0, 1.0), (0.0, 0.0, 0.0)],
    ),
    "nothing shared": (
        "calm sea",
        ["rough weather ahead"],
        None,
        [(0.0, 0.0, 0.0), (0.0, 0.0, 0.0), (0.0, 0.0, 0.0), (0.0, 0.0, 0.0), (0.0, 0.0, 0.0)],
    ),
}
ZEROS = dict.fromkeys(METRICS, Score(0, 0, 0))


def table(scores):
    return np.array([astuple(scores[metric]) for metric in METRICS])


@pytest.mark.parametrize(("summary", "texts", "words", "expected"), CASES.values(), ids=CASES)
def test_scores_equal_the_perl_script(summary, texts, words, expected):
    references = References(texts, words)
    assert references.tokenizer == "perl"
    assert table(references.score(summary, METRICS)) == pytest.approx(np.array(expected), abs=1e-9)


def test_jackknife_is_the_mean_over_subsets_without_one_reference():
    summary, texts, _, _ = CASES["several references"]
    subsets = [References(texts[:i] + texts[i + 1 :], None) for i in range(len(texts))]
    expected = np.mean([table(subset.score(summary, METRICS)) for subset in subsets], axis=0)
    assert table(References(texts, None).score(summary, METRICS, jackknife=True)) == pytest.approx(expected)


def test_jackknife_keeps_a_lone_reference():
    references = References(["the tide turned"], None)
    assert references.score("the tide", METRICS, jackknife=True) == references.score("the tide", METRICS)


@pytest.mark.parametrize("jackknife", [False, True])
@pytest.mark.parametrize(
    ("summary", "texts"),
    [("", ["a b"]), (" \n?!", ["a b", "c"]), ("a b", []), ("a b", [""]), ("a b", ["...", "\n"]), ("", [])],
)
def test_empty_texts_score_zero(summary, texts, jackknife):
    assert References(texts, 10).score(summary, METRICS, jackknife) == ZEROS


def test_an_empty_reference_among_others_lowers_precision_only():
    assert References(["a b", ""], None).score("a b", ["ROUGE-L"]) == {"ROUGE-L": Score(1, 0.5, 0.66667)}


def test_earlier_summaries_leave_no_trace():
    summary, texts, _, expected = CASES["several references"]
    references = References(texts, None)
    references.score("The harbour had no ferry for days.", METRICS)
    assert table(references.score(summary, METRICS)) == pytest.approx(np.array(expected))


def test_threads_get_the_same_scores():
    def score(case):
        summary, texts, words, _ = case
        return References(texts, words).score(summary, METRICS)

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(score, [*CASES.values()] * 5)) == list(map(score, CASES.values())) * 5


def test_long_lines_never_fill_a_whole_table():
    choose = random.Random(0).choices
    reference, summary = (" ".join(map(str, choose(range(500), k=length))) for length in (5000, 2000))
    tracemalloc.start()
    try:
        References([reference], None).score(summary, METRICS)
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak < 5000 * 2000 / 2


def test_bad_arguments_are_named():
    with pytest.raises(ValueError, match=r"unknown metric 'ROUGE-3'.*ROUGE-SU4"):
        References(["a"], None).score("a", ["ROUGE-3"])
    with pytest.raises(ValueError, match="words must be at least 1"):
        References(["a"], 0)
    with pytest.raises(TypeError, match="not one string"):
        References("a reference", None)


@pytest.mark.parametrize(
    ("summary", "reference", "recall"),
    [
        ("ПАРОМ ушёл", "Паром ушёл на рассвете.", 0.5),
        ("नाव सुबह", "नाव सुबह चली गई।", 0.5),
        ("渡轮出发", "渡轮清晨出发。", 0.66667),
    ],
)
def test_other_scripts_are_scored(summary, reference, recall):
    references = References([reference], 250)
    scores = references.score(summary, METRICS)
    assert references.tokenizer == "unicode"
    assert (scores["ROUGE-1"].recall, scores["ROUGE-1"].precision) == (recall, 1)
    assert all(score.f1 > 0 for score in scores.values())
