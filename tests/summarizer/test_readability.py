import pytest

import qfsum
from qfsum.summarizer.anaphora import antecedents
from qfsum.summarizer.query import parse_query

FACTS = [
    "The Ansel River flooded four hundred homes in Millbrook on Monday.",
    "Engineers blamed the flood on a levee that had not been inspected since 2019.",
    "Insurers expect the flood damage in Millbrook to reach forty million dollars.",
]


def lines(query, documents, words=250):
    return qfsum.summarize(query, documents, words).text.splitlines()


@pytest.mark.parametrize(
    "sentence",
    [
        "He promised a new levee by spring.",
        "However, the water kept rising.",
        "The statement said that nobody was hurt.",
        "The lawsuit charges Acme with neglect.",
        "The first two were found on Monday.",
        "In addition, roads were closed.",
        "In the same report, engineers blamed the levee.",
        "Some were rescued by boat.",
        "Most of them left on Monday.",
        "On Monday she toured the town.",
        "Nine people died in that storm.",
        "Farms are covered by the bill.",
        '"We will rebuild," he said.',
        '"We will rebuild the whole town."',
        "Ann Lee: But that costs too much.",
        "Ann Lee: I think that would cost too much.",
        "It is supposed to hold until spring.",
        "Because nobody had checked the levee.",
        "Two schools in the city were closed.",
        "Engineers had warned about this.",
    ],
)
def test_sentences_that_point_back(sentence):
    assert antecedents(sentence, ())


@pytest.mark.parametrize(
    "sentence",
    [
        *FACTS,
        "It is hard to insure a house by the river.",
        "This year brought record rain.",
        "Last week the river rose again.",
        "The mayor of Millbrook said he would resign.",
        "The flood damaged two schools.",
        '"We will rebuild," Mayor Ann Lee said.',
    ],
)
def test_sentences_that_stand_alone(sentence):
    assert not antecedents(sentence, parse_query("flood").terms)


@pytest.mark.parametrize("method", ["fitted", "ho", "chronological", "rank"])
@pytest.mark.parametrize("words", [12, 25, 40, 250])
def test_a_pointer_comes_only_right_after_what_it_points_to(method, words):
    named = "Mayor Ann Lee toured the east side of town on Tuesday."
    pointer = "She called the flood damage the worst in Millbrook history."
    documents = [f"{named} {pointer}", *FACTS]
    found = qfsum.summarize("flood damage", documents, words, settings={"ordering.method": method}).text
    assert (pointer in found) == (f"{named}\n{pointer}" in found)
    assert pointer in found or words < 250


def test_headings_bylines_and_navigation_stay_out():
    page = "\n\n".join(
        [
            "Home | Flood news | Weather | Sign in",
            "Flood Damage Mounts Across Millbrook Homes",
            "By Jane Doe, Flood Correspondent",
            f"MILLBROOK, Ohio (AP) -- {FACTS[0]}",
            "What the flood damage means for homes",
            *FACTS[1:],
            "Subscribe to our newsletter for more flood damage news every day.",
            "Copyright 2026 Millbrook Flood Gazette. All rights reserved.",
        ]
    )
    assert lines("flood damage", [page]) == FACTS


def test_a_nearly_repeated_sentence_is_said_once():
    reworded = "On Monday the Ansel River flooded some four hundred Millbrook homes."
    found = lines("flood", [" ".join(FACTS), reworded])
    assert len(found) == 3
    assert set(FACTS[1:]) < set(found)


@pytest.mark.parametrize(
    ("before", "pointer", "is_kept"),
    [
        ("Ohio passed a levee law in May this year.", "The law requires a flood check of every levee.", True),
        ("Ohio had a very wet spring this year.", "The law requires a flood check of every levee.", False),
        ("Engineer Tom Okafor walked the levee on Sunday.", "Flood damage will keep rising, Okafor said.", True),
        ("Ohio had a very wet spring this year.", "Flood damage will keep rising, Okafor said.", False),
    ],
)
def test_a_noun_or_surname_needs_a_predecessor_that_has_it(before, pointer, is_kept):
    found = "\n".join(lines("flood damage", [f"We spoke with Tom Okafor. {before} {pointer}", *FACTS]))
    assert (pointer in found) == (f"{before}\n{pointer}" in found) == is_kept
