"""The default artifact against NLTK: recorded values everywhere, and live where Princeton's files are."""

import os
import random
from pathlib import Path

import numpy as np
import pytest

from qfsum.schemas.errors import InputError
from qfsum.summarizer.wordnet.cache import default_artifact, describe, install, load
from qfsum.summarizer.wordnet.taxonomy import nltk_reader, read_taxonomy, write_taxonomy

WORDNET_DIR = Path(os.environ.get("WORDNET_DIR") or "/usr/share/wordnet")

# Recorded from NLTK 3.10.4 on WordNet 3.0, as `nltk_distance` and `nltk_lemmas` compute them.
# None means that no path joins the words.
DISTANCES = {
    "car automobile": 0, "flood deluge": 0, "levee embankment": 1, "oak tree": 1, "train bus": 2,
    "dog wolf": 2, "doctor nurse": 2, "river lake": 3, "storm hurricane": 3, "dog cat": 4,
    "cat banana": 8, "dog democracy": 11, "river sonnet": 12,
    # Instances.
    "einstein physicist": 1, "paris city": 2, "paris london": 2,
    # Verbs, several of them joined only by the simulated root.
    "buy purchase": 0, "eat devour": 1, "inhale exhale": 2, "breathe think": 2, "speak exist": 2,
    "eat sing": 4, "persuade evaporate": 4, "devour persuade": 4, "whisper devour": 7,
    # Adjectives and adverbs have synonyms, but no hypernyms.
    "big large": 0, "happy glad": 0, "quickly rapidly": 0,
    "happy unhappy": None, "beautiful gorgeous": None, "quickly slowly": None,
    # No part of speech in common.
    "destroy destruction": None,
}  # fmt: skip
LEMMAS = {
    "dog": "dog", "dogs": "dog", "geese": "goose", "churches": "church", "women": "woman", "wolves": "wolf",
    "leaves": "leaf leave", "axes": "ax axe axis", "saw": "saw see", "was": "be wa", "running": "run running",
    "studies": "study", "hoped": "hop hope", "better": "better good well", "larger": "large larger",
    "happiest": "happy", "glasses": "glass glasses", "data": "data datum", "news": "news", "gas": "gas",
    "his": "", "qwzx": "", "s": "s", "": "",
}  # fmt: skip


@pytest.fixture(scope="module")
def wordnet():
    return load(install(default_artifact()))


@pytest.fixture(scope="module")
def nltk_wordnet():
    # A WORDNET_DIR that is set but wrong fails, so CI can insist on the live comparison.
    if not os.environ.get("WORDNET_DIR") and not WORDNET_DIR.is_dir():
        pytest.skip("no WordNet files for the live comparison (set WORDNET_DIR); the recorded values ran")
    with nltk_reader(WORDNET_DIR) as reader:
        yield reader


def distance(wordnet, first, second):
    ids, distances = wordnet.neighbours(wordnet.word_id(first))
    return next(iter(distances[ids == wordnet.word_id(second)].tolist()), None)


def lemmas(wordnet, word):
    return sorted(wordnet.words[index] for index in wordnet.lemmas(word))


def within_reach(steps):
    return steps if steps is not None and steps <= 4 else None


def nltk_distance(reader, first, second):
    found = (
        one.synset().shortest_path_distance(other.synset(), simulate_root=pos == "v")
        for pos in "nvar"
        for one in reader.lemmas(first, pos)
        for other in reader.lemmas(second, pos)
    )
    return min((steps for steps in found if steps is not None), default=None)


def nltk_lemmas(reader, word):
    return sorted({base for pos in "nvar" for base in reader._morphy(word, pos) if base.isalpha()})


@pytest.mark.parametrize(("pair", "expected"), DISTANCES.items())
def test_distances_equal_those_recorded_from_nltk(wordnet, pair, expected):
    first, second = pair.split()
    assert distance(wordnet, first, second) == distance(wordnet, second, first) == within_reach(expected)


@pytest.mark.parametrize(("word", "expected"), LEMMAS.items())
def test_lemmas_equal_those_recorded_from_nltk(wordnet, word, expected):
    assert lemmas(wordnet, word) == expected.split()


def test_the_default_artifact_is_the_same_on_every_machine():
    # Caches find the default artifact by name, so a change of content needs a new FORMAT_VERSION.
    assert describe(default_artifact()) == {
        "format_version": 1,
        "wordnet_version": "3.0",
        "content_hash": "c032f231101853dfbf07b038eaff3324",
        "words": 77_503,
        "pairs": 53_127_255,
        "max_distance": 4,
    }


def test_a_word_is_its_own_neighbour_in_read_only_views(wordnet):
    for index in (0, 511, 512, wordnet.size - 1):
        ids, distances = wordnet.neighbours(index)
        assert distances[ids == index].tolist() == [0]
        assert distances.dtype == np.uint8
        assert (np.diff(ids) > 0).all()
        assert not ids.flags.owndata and not ids.flags.writeable
    for index in (-1, wordnet.size):
        with pytest.raises(IndexError):
            wordnet.neighbours(index)


def test_the_papers_limit_of_5000_neighbours_filters_use_and_do(wordnet):
    counts = {word: len(wordnet.neighbours(wordnet.word_id(word))[0]) for word in ("use", "do", "dog")}
    assert min(counts["use"], counts["do"]) > 5000 > counts["dog"]


def test_a_folder_without_wordnet_is_refused(tmp_path):
    with pytest.raises(InputError, match=r"lacks data\.noun"):
        write_taxonomy(tmp_path, tmp_path / "out")


def test_the_recorded_values_are_nltks(nltk_wordnet):
    assert {pair: nltk_distance(nltk_wordnet, *pair.split()) for pair in DISTANCES} == DISTANCES
    assert {word: " ".join(nltk_lemmas(nltk_wordnet, word)) for word in LEMMAS} == LEMMAS


@pytest.mark.parametrize("pos", "nvar")
def test_distances_equal_nltks_on_a_sample(wordnet, nltk_wordnet, pos):
    rng = random.Random(pos)
    words = sorted(word for word in nltk_wordnet.all_lemma_names(pos) if word.isalpha())
    for word in rng.sample(words, 60):
        near = rng.choices(wordnet.neighbours(wordnet.word_id(word))[0], k=4)
        # Neighbours of neighbours lie on both sides of the limit, where a missing pair would hide.
        borderline = [rng.choice(wordnet.neighbours(index)[0]) for index in near]
        for other in [wordnet.words[index] for index in near + borderline] + rng.sample(words, 4):
            expected = within_reach(nltk_distance(nltk_wordnet, word, other))
            assert distance(wordnet, word, other) == expected, (word, other)


def test_lemmas_equal_nltks_on_a_sample_and_all_irregular_forms(wordnet, nltk_wordnet):
    bases = random.Random(0).sample(wordnet.words, 2000)
    endings = ("", "s", "es", "ies", "ves", "ed", "ing", "er", "est")
    forms = [stem + ending for base in bases for stem in (base, base[:-1]) for ending in endings]
    forms += [form for pos in "nvar" for form in nltk_wordnet._exception_map[pos]]
    assert [form for form in forms if lemmas(wordnet, form) != nltk_lemmas(nltk_wordnet, form)] == []


def test_the_words_are_all_of_wordnets_single_words(wordnet, nltk_wordnet):
    assert set(wordnet.words) == {word for word in nltk_wordnet.all_lemma_names() if word.isalpha()}


def test_a_taxonomy_is_extracted_from_princetons_format(tmp_path):
    notice = "  1 WordNet 3.0 Copyright 2006 by Princeton University.  \n"
    # A sense's id is its byte offset in the data file.
    top = len(notice)
    below = top + 100
    for stem in ("noun", "verb", "adj", "adv"):
        (tmp_path / f"data.{stem}").write_text(notice)
        (tmp_path / f"index.{stem}").touch()
        (tmp_path / f"{stem}.exc").touch()
    (tmp_path / "data.noun").write_text(
        notice
        + f"{top:08} 03 n 02 goose 0 wild_fowl 0 000 | a bird".ljust(99)
        + f"\n{below:08} 03 n 01 Gus 0 001 @i {top:08} n 0000 | a certain bird\n"
    )
    (tmp_path / "index.noun").write_text(f"goose n 1 0 1 0 {top:08}\ngus n 1 1 @ 1 0 {below:08}\n")
    (tmp_path / "noun.exc").write_text("geese goose\n")

    write_taxonomy(tmp_path, tmp_path / "out")

    taxonomy = read_taxonomy(tmp_path / "out")
    assert taxonomy.words == [["goose"], ["gus"]]
    assert taxonomy.hypernyms == [[], [0]]
    assert taxonomy.irregular["n"] == {"geese": ["goose"]}
    assert taxonomy.notice == "WordNet 3.0 Copyright 2006 by Princeton University.\n"
