import pytest
from hypothesis import given
from hypothesis import strategies as st

from qfsum.summarizer.sentences import split_sentences
from qfsum.summarizer.tokens import term_of, tokenize

NO_PROSE = "......", ". . . . . ", "\n```\ncode\n```\n", "---\na: b\n---\n"
awkward = st.lists(
    st.sampled_from(
        [*"aB.!?\"“”'()\n\r\t -*1:é😀中\u2028\ufeff", "Dr. ", "word ", "\n\n", "PARIS (AP) -- ", *NO_PROSE]
    ),
    max_size=60,
).map("".join)


def split(text):
    return [" ".join(sentence.split()) for sentence in split_sentences(text)[1]]


@given(awkward | st.text())
def test_offsets_point_at_each_sentence(text):
    end = 0
    for start, sentence in zip(*split_sentences(text), strict=True):
        assert start >= end
        end = start + len(sentence)
        assert text[start:end].split() == sentence.split() != []


@pytest.mark.parametrize(
    "sentences",
    [
        ["Dr. Who met Mr. J. K. Smith at 5 p.m. Tuesday.", "They left."],
        ["Lee et al. found, e.g. in the U.S. Army, a rate of 3.5 percent.", "It fell."],
        ["Sen. Ann Lee, D-N.Y., backed the plan.", "It passed."],
        ["She said “stop.”", "Then she left."],
        ['He said, "We won. It was good."', "Then he left."],
    ],
)
def test_full_stops_inside_a_sentence_do_not_end_it(sentences):
    assert split(" ".join(sentences)) == sentences


@pytest.mark.parametrize(
    "dateline",
    [
        "MILLBROOK, Ohio (AP) -- ",
        "PORT ELLIS (Reuters) - ",
        "ST. JUDE, Aldia (AP) _ ",
        "OSLO, March 9 (Wire) -- ",
        "LONDON — ",
    ],
)
def test_a_dateline_is_left_out(dateline):
    assert split(f"{dateline}The river rose. It fell.") == ["The river rose.", "It fell."]


def words(text):
    tokens = tokenize(["", text, "..."])
    assert tokens.offsets.tolist() == [0, 0, len(tokens.ids), len(tokens.ids)]
    return [tokens.spellings[index] for index in tokens.ids]


def test_words_are_runs_of_letters_and_digits():
    assert words("The U.S. 5G—“C++”, café’s 737.") == ["The", "U.S", "5G", "C++", "cafe", "s", "737"]


def test_spellings_of_one_word_share_a_term():
    assert term_of("Flooding") == term_of("floods")
    assert term_of("U.N") == term_of("UN")
    assert term_of("WHO") != term_of("Who")


@given(st.lists(awkward, max_size=5))
def test_a_texts_words_do_not_depend_on_its_neighbours(texts):
    tokens = tokenize(texts)
    assert [tokens.spellings[index] for index in tokens.ids] == [word for text in texts for word in words(text)]


def test_no_sentence_spans_what_is_left_out():
    assert split("First run\n```\nmake\n```\nand then wait") == ["First run", "and then wait"]
    assert split("Flood news\nPARIS (AP) -- étangs overflowed.") == ["Flood news", "étangs overflowed."]
    assert split("Chapter one ........ page five") == ["Chapter one .", "page five"]
