"""Text as people really have it. The sample texts are model-written."""

import random
import textwrap
import unicodedata
from concurrent.futures import ThreadPoolExecutor

import pytest

import qfsum

from support import example, example_topics

ANSWER = "The broken levee flooded four hundred homes in Millbrook on Monday."
OTHERS = [
    "Farmers planted barley across the northern valley in early April.",
    "A touring choir sang to a full hall at the county library.",
    "Ticket prices for the summer ferry will rise by ten percent.",
    "Local bakers won three medals at the regional bread fair.",
    "Teachers asked parents to label all winter coats and boots.",
]
SENTENCES = [*OTHERS[:3], ANSWER, *OTHERS[3:]]
PROSE = " ".join(SENTENCES)
BARE = [sentence[:-1] for sentence in SENTENCES]


def lines(query, documents, words, **options):
    """The summary's sentences, once their offsets and the budget are checked."""
    summary = qfsum.summarize(
        query, [{"doc_id": number, "text": text} for number, text in enumerate(documents)], words, **options
    )
    assert summary.word_count <= words
    for sentence in summary.sentences:
        assert documents[int(sentence.doc_id)][sentence.start : sentence.end].split() == sentence.text.split()
    return [sentence.text for sentence in summary.sentences]


LAYOUTS = {
    "capitals": (PROSE.upper(), ANSWER.upper()),
    "lower case": (PROSE.lower(), ANSWER.lower()),
    "wrapped": (textwrap.fill(PROSE, 45), ANSWER),
    "wrapped on Windows": (textwrap.fill(PROSE, 45).replace("\n", "\r\n"), ANSWER),
    "bullets": ("\n".join(f"- {line}" for line in BARE), ANSWER[:-1]),
    "numbered": ("\n".join(f"{number}. {line}" for number, line in enumerate(BARE, 1)), ANSWER[:-1]),
    "headings": ("\n".join(f"Levee Flood Notes\n{line}" for line in SENTENCES), ANSWER),
    "chat": ("\n".join(f"Ann: {line}" for line in BARE), f"Ann: {ANSWER[:-1]}"),
    "no space after a stop": ("".join(SENTENCES), ANSWER),
    "rows of dots": (" . . . . . . .\n..........\n".join(SENTENCES), ANSWER),
    "dots after a stop": (".........\n".join(SENTENCES), ANSWER),
    "one sentence many times": (" ".join([OTHERS[0]] * 200 + SENTENCES), ANSWER),
    "Markdown": (
        "---\ntitle: The levee flood and what it did to Millbrook.\n---\n# Levee flood\n\n"
        f"```\nPrint the levee flood report for all of Millbrook.\n```\n\n{PROSE}",
        ANSWER,
    ),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_the_answer_is_found_in_any_layout(layout):
    text, answer = LAYOUTS[layout]
    assert lines("levee flood", [text], 14) == [answer]


@pytest.mark.parametrize("layout", LAYOUTS)
def test_less_text_than_the_budget_gives_each_sentence_once(layout):
    assert len(lines("levee flood", [LAYOUTS[layout][0]], 250)) == len(SENTENCES)


@pytest.mark.parametrize(
    "answer",
    [
        "Lee et al. told Dr. Okafor that U.S. levees, e.g. the Ansel one, sank 3.5 inches.",
        "Mayor Ann Lee said that “the levee will be rebuilt by next spring.”",
        "Engineers posted [a levee report](https://example.org/levee) for residents on Monday.",
        "**Millbrook's levee** will be rebuilt from stone by next spring.",
        "Volunteers 🙂 stacked sandbags 👩‍👩‍👧 along the levee through the night.",
    ],
)
def test_a_sentence_comes_through_whole(answer):
    assert lines("levee", [" ".join([*OTHERS[:2], answer, *OTHERS[2:]])], len(answer.split())) == [answer]


@pytest.mark.parametrize(
    ("query", "answer"),
    [
        ("5G", "Carriers switched on 5G service in nine towns last week."),
        ("C++", "Engineers rewrote the billing system in C++ over the winter."),
        ("737", "Inspectors grounded every 737 after cracks were found in a wing."),
        ("WHO", "Doctors from the WHO visited three clinics in the delta."),
        ("covid-19", "Hospitals counted fewer COVID-19 patients than a month ago."),
        ("R", "Most statisticians at the bank write their models in R for speed."),
        ("Zyxtrel", "Shares of Zyxtrel doubled after a drug trial succeeded."),
        ("What was said about Zyxtrel?", "Shares of Zyxtrel doubled after a drug trial succeeded."),
        ("Zyxtrel", "Zyxtrel shares doubled."),
        ("café", unicodedata.normalize("NFD", "A new café opened beside the old station in June.")),
        (unicodedata.normalize("NFD", "café"), "A new café opened beside the old station in June."),
        ("cafe", "A new café opened beside the old station in June."),
        ("плотина", "Старая плотина на реке обрушилась в понедельник после сильного дождя."),
        ("बाँध", "नदी पर बना पुराना बाँध सोमवार को भारी बारिश के बाद टूट गया।"),
        ("面包", "这家商店每天早上都卖新鲜的面包和牛奶给附近的居民。"),
    ],
)
@pytest.mark.parametrize("among", [[], [row["text"] for row in example("documents")]], ids=["alone", "among others"])
def test_a_short_query_finds_its_one_sentence(query, answer, among):
    assert answer in lines(query, [" ".join([*OTHERS[:3], answer, *OTHERS[3:]]), *among], 25)


@pytest.mark.parametrize("preset", ["default", "paper"])
def test_very_little_text(preset):
    assert lines("levee", [ANSWER], 250, preset=preset) == [ANSWER]
    assert lines("levee", [ANSWER] * 50, 250, preset=preset) == [ANSWER]
    assert lines("levee", ["", " \n", ANSWER], 250, preset=preset) == [ANSWER]
    assert lines("levee flood", [PROSE], 4, preset=preset) == ["The broken levee flooded"]
    assert lines("levee", ["It is what it is.", ". . . . . . .", "........"], 250, preset=preset) == []


def test_a_query_of_stop_words_gives_a_generic_summary():
    summary = qfsum.summarize("what is it about", [PROSE, None], 25)
    assert (summary.status, len(summary.sentences)) == ("generic", 2)


@pytest.mark.parametrize("preset", ["default", "paper"])
def test_a_megabyte_with_no_punctuation(preset):
    words = random.Random(0).choices(" ".join(OTHERS).lower().replace(".", "").split(), k=170_000)
    words[90_000:90_000] = ANSWER[:-1].lower().split()
    assert "levee flooded" in " ".join(lines("levee flood", [" ".join(words)], 100, preset=preset))


@pytest.mark.parametrize("preset", ["default", "paper"])
def test_ten_megabytes_in_one_topic(preset):
    chance, stock = random.Random(0), " ".join(OTHERS).lower().replace(".", "").split()
    documents = [
        " ".join(" ".join(chance.choices(stock, k=14)).capitalize() + "." for _ in range(60)) for _ in range(2200)
    ]
    assert sum(map(len, documents)) > 10e6
    assert ANSWER in lines("levee flood", [*documents, PROSE], 100, preset=preset)


def test_threads_and_earlier_topics_change_nothing():
    calls = [(topic["query"], documents, 80) for topic, documents in example_topics()]
    expected = [qfsum.summarize(*call) for call in calls]
    assert [qfsum.summarize(*call) for call in reversed(calls)] == expected[::-1]
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(lambda call: qfsum.summarize(*call), calls * 10)) == expected * 10
