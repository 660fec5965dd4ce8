"""Cut texts into words, and map each distinct spelling to its term.

All per-word work happens in Arrow and NumPy; Python sees each distinct spelling once.
"""

import re
import threading
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from Stemmer import Stemmer

from qfsum.summarizer.arrays import Ints, offsets_of
from qfsum.summarizer.memo import Memo
from qfsum.summarizer.stopwords import NAMES, STOP_WORDS

# The term of a stop word starts with this mark, which no spelling holds.
STOP_MARK = "_"

_NON_ASCII = re.compile(r"[^\x00-\x7f]+")
# "+" and "#" stay for C++ and C#; bytes above 127 are letters, as `_fold` has blanked the rest.
_BLANK_PUNCTUATION = bytes(b if b > 127 or chr(b).isalnum() or chr(b) in "+#" else 32 for b in range(256))
_IS_LETTER = np.array([byte < 128 and chr(byte).isalpha() for byte in range(256)])
_DOT, _SPACE = ord("."), ord(" ")
_local = threading.local()


@dataclass(frozen=True, slots=True, eq=False)
class Tokens:
    """Text i is `spellings[k] for k in ids[offsets[i]:offsets[i + 1]]`."""

    spellings: list[str]
    ids: Ints
    offsets: Ints


def tokenize(texts: Sequence[str]) -> Tokens:
    """Words are runs of letters and digits, in their own case, without Latin accents."""
    folded = [text if text.isascii() else _NON_ASCII.sub(_fold_match, text) for text in texts]
    # The margins let `_blank_punctuation` look around any dot.
    array = pa.array(["  ", *folded, "  "], pa.large_string())
    _, offsets, data = array.buffers()
    blanked = _blank_punctuation(data.to_pybytes(), np.frombuffer(offsets, np.int64, len(array) + 1))
    spaced = pa.Array.from_buffers(array.type, len(folded), [None, offsets, pa.py_buffer(blanked)], offset=1)
    # Left untrimmed, the spaces at either end would split off empty words.
    trimmed = pc.ascii_trim_whitespace(spaced)
    words = pc.ascii_split_whitespace(trimmed)
    lengths = np.diff(words.offsets.to_numpy())
    flat = words.values
    if (blank := np.diff(np.frombuffer(trimmed.buffers()[1], np.int64, len(folded) + 1)) == 0).any():
        flat = flat.filter(np.repeat(~blank, lengths))
        lengths = lengths * ~blank
    encoded = flat.dictionary_encode()
    return Tokens(encoded.dictionary.to_pylist(), encoded.indices.to_numpy().astype(np.intp), offsets_of(lengths))


def _blank_punctuation(data: bytes, offsets: Ints) -> bytearray:
    """Punctuation becomes spaces, except the inner dots of "U.S.A." and "e.g."."""
    blanked = bytearray(data).translate(_BLANK_PUNCTUATION)
    source, target = np.frombuffer(data, np.uint8), np.frombuffer(blanked, np.uint8)
    dots = np.flatnonzero(source == _DOT)
    dots = dots[(source[dots + 2] == _DOT) & _IS_LETTER[source[dots - 1]] & _IS_LETTER[source[dots + 1]]]
    text = np.searchsorted(offsets, dots - 1, side="right") - 1
    after_one_letter = (target[dots - 2] == _SPACE) | (offsets[text] == dots - 1)
    target[dots[after_one_letter & (dots + 2 < offsets[text + 1])]] = _DOT
    return blanked


def _fold_match(match: re.Match[str]) -> str:
    return "".join(map(_fold, match[0]))


@lru_cache(maxsize=1 << 16)
def _fold(character: str) -> str:
    """Decompose, so that composed and decomposed text agree; keep letters, digits and vowel signs."""
    if unicodedata.category(character)[0] not in "LNM":
        return "" if character in "\u00ad\u200c\u200d" else " "
    if unicodedata.name(character, "").startswith("CJK"):
        return f" {character} "  # Chinese has no spaces; a character is the nearest thing to a word
    parts = unicodedata.normalize("NFKD", character)
    return "".join(part for part in parts if not ("\u0300" <= part <= "\u036f" or "\ufe00" <= part <= "\ufe0f"))


def _find_term(spelling: str) -> str:
    """The stem of a content word, or `STOP_MARK` and the word for any other."""
    bare = spelling.replace(".", "").lstrip("+#")
    if bare[:1].isdigit():
        bare = bare.rstrip("+#")
    word = bare.casefold()
    if (word in STOP_WORDS or (len(word) < 2 and word.isascii())) and bare not in NAMES:
        return STOP_MARK + word
    if not hasattr(_local, "stemmer"):
        _local.stemmer = Stemmer("english", 0)  # a stemmer must stay in one thread
    return _local.stemmer.stemWord(word)


term_of = Memo(_find_term, 1 << 18).__getitem__
