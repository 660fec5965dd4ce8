"""Stemming and tokenization for ROUGE."""

import pytest

from qfsum.summarizer.memo import Memo
from qfsum.summarizer.rouge.stem import stem
from qfsum.summarizer.rouge.tokens import choose_tokenizer, tokenize

# word:stem, from the Perl script's suffix rules.
REGULAR = """
    caresses:caress ponies:poni caress:caress boats:boat feed:feed agreed:agre plastered:plaster
    sing:sing conflated:conflat troubled:troubl sized:size hopping:hop falling:fall hissing:hiss
    fizzed:fizz filing:file failing:fail snowing:snow happy:happi spry:spry yelling:yell yyying:yyi
    saying:sai relational:relat conditional:condit rational:ration possibly:possibl analogies:analog
    hopefulness:hope triplicate:triplic electrical:electr adjustment:adjust disagreement:disagr
    settlement:settlem movement:movem elemental:elem experimental:experi accidental:accid
    representation:repres professional:profess commissioner:commiss adoption:adopt opinion:opinion
    probate:probat cease:ceas rate:rate controlling:control roll:roll 1990s:1990 a100ed:a10 ashes:ash
    halfpence:halfpenc
"""
# From its table of irregular forms, whose bases are not stemmed again; it skips short words.
IRREGULAR = "went:go geese:goose children:child better:good offer:offer testes:testes was:was men:men"


@pytest.mark.parametrize("table", [REGULAR, IRREGULAR], ids=["regular", "irregular"])
def test_stems_equal_the_perl_script(table):
    expected = dict(pair.split(":") for pair in table.split())
    assert {word: stem(word) for word in expected} == expected


@pytest.mark.parametrize(
    ("references", "expected"),
    [
        ([], "perl"),
        (["12 → 13 …"], "perl"),
        (["“Été à Besançon”", "Người Việt ở Huế"], "perl"),
        (["The α particle hit the foil."], "perl"),
        (["Η βάρκα έφυγε."], "unicode"),
        (["新款 iPhone 今天发布"], "unicode"),
        (["The ferry left.", "Паром ушёл."], "unicode"),
    ],
)
def test_tokenizer_follows_the_share_of_other_scripts(references, expected):
    assert choose_tokenizer(references) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Ёлка, Е\u0308ЛКА!", "ёлка ёлка"),
        ("ΟΔΟΣ οδος", "οδοσ οδοσ"),
        ("हिन्दी किताबें।", "हिन्दी किताबें"),
        ("東京でboats2隻", "東 京 で boats2 隻"),
        ("カ\u3099ス", "ガ ス"),
        ("한국", "한 국"),
        ("ทะเล", "ท ะ เ ล"),
        ("па\u00adром\u200bушёл ❤\ufe0f", "паром ушёл"),
        ("лодки_Boats cafés", "лодки boat cafés"),
    ],
)
def test_unicode_tokens(text, expected):
    assert tokenize(text, None, "unicode") == [expected.split()]


def test_unicode_text_is_cut_at_white_space_too():
    assert tokenize("раз два\n\nтри-три четыре", 3, "unicode") == [["раз", "два"], ["три", "три"]]


@pytest.mark.parametrize("tokenizer", ["perl", "unicode"])
def test_a_lone_surrogate_separates_tokens(tokenizer):
    assert tokenize("a\ud800b", None, tokenizer) == [["a", "b"]]


def test_memo_stays_within_its_capacity():
    squares = Memo(lambda number: number * number, capacity=3)
    assert [squares[number] for number in range(10)] == [number * number for number in range(10)]
    assert len(squares) <= 3
