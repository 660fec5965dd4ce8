"""Cut a text at a word limit and split its lines into stemmed tokens."""

import re
import unicodedata
from collections.abc import Sequence
from string import ascii_letters, digits
from typing import Literal

from qfsum.summarizer.memo import Memo
from qfsum.summarizer.rouge.stem import stem

Tokenizer = Literal["perl", "unicode"]

# High enough for English that quotes a symbol or a name, low enough for Chinese full of English terms.
NON_LATIN_SHARE = 0.2

_CACHE_SIZE = 1 << 17
_ASCII_FOLD = bytes(byte if chr(byte) in ascii_letters + digits else ord(" ") for byte in range(256)).lower()
# Everything but the Latin blocks, their accents and general punctuation.
_NON_LATIN = re.compile(r"[^\x00-\u036f\u1e00-\u1eff\u2000-\u206f\u2c60-\u2c7f\ua720-\ua7ff\ufb00-\ufb06]")
# How the Unicode names begin in scripts whose spaces, if there are any, do not separate single words.
_ONE_TOKEN_A_CHARACTER = (
    *("CJK", "IDEOGRAPHIC", "HIRAGANA", "KATAKANA", "HALFWIDTH KATAKANA", "HANGUL SYLLABLE"),
    *("THAI", "LAO", "KHMER", "MYANMAR"),
)


def choose_tokenizer(references: Sequence[str]) -> Tokenizer:
    """Follow the Perl script, which drops all but ASCII letters, unless it would drop much of the text."""
    text = "".join(references)
    non_latin = 0 if text.isascii() else sum(map(str.isalpha, _NON_LATIN.findall(text)))
    if non_latin and non_latin >= NON_LATIN_SHARE * sum(map(str.isalpha, text)):
        return "unicode"
    return "perl"


def tokenize(text: str, words: int | None, tokenizer: Tokenizer) -> list[list[str]]:
    """Return the tokens of each line that has any, within the first ``words`` words."""
    lines = text.encode(errors="replace").split(b"\n")
    if words is not None:
        lines = _cut(lines, words)
    split = _perl_words if tokenizer == "perl" else _unicode_words
    return [list(map(_STEMS.__getitem__, found)) for found in map(split, lines) if found]


def _cut(lines: list[bytes], words: int) -> list[bytes]:
    """Keep ``words`` words. The lines are bytes because only ASCII white space separates words in Perl."""
    for index, line in enumerate(lines):
        found = line.split()
        if found and line[:1].isspace():
            # Perl's split gives an indented line an empty first word, which counts towards the limit.
            words -= 1
        if len(found) >= words:
            return [*lines[:index], b" ".join(found[:words])]
        words -= len(found)
    return lines


def _perl_words(line: bytes) -> list[str]:
    return line.translate(_ASCII_FOLD).decode().split()


def _unicode_words(line: bytes) -> list[str]:
    # Case folding respects canonical equivalence only on decomposed text.
    folded = unicodedata.normalize("NFD", line.decode()).casefold()
    return unicodedata.normalize("NFC", folded).translate(_SPACED).split()


def _spaced(code_point: int) -> str:
    """Rewrite a character so that spaces separate tokens; a regex's word class would split at vowel signs."""
    character = chr(code_point)
    category, name = unicodedata.category(character), unicodedata.name(character, "")
    if name.startswith("VARIATION SELECTOR") or (category == "Cf" and name != "ZERO WIDTH SPACE"):
        return ""
    if category[0] not in "LMN":
        return " "
    return f" {character} " if name.startswith(_ONE_TOKEN_A_CHARACTER) else character


_SPACED: Memo[int, str] = Memo(_spaced, _CACHE_SIZE)
_STEMS: Memo[str, str] = Memo(lambda word: stem(word) if word.isascii() else word, _CACHE_SIZE)
