"""The stemmer of ROUGE-1.5.5: WordNet's irregular forms, else a variant of Porter (1980).

No library stemmer gives the same stems: the script splits Porter's step 4 into three passes.
"""

from functools import cache
from importlib.resources import files

_STEP_2 = {
    "alism": "al",
    "aliti": "al",
    "alli": "al",
    "anci": "ance",
    "ation": "ate",
    "ational": "ate",
    "ator": "ate",
    "biliti": "ble",
    "bli": "ble",
    "eli": "e",
    "enci": "ence",
    "entli": "ent",
    "fulness": "ful",
    "iveness": "ive",
    "iviti": "ive",
    "ization": "ize",
    "izer": "ize",
    "logi": "log",
    "ousli": "ous",
    "ousness": "ous",
    "tional": "tion",
}
_STEP_3 = {"alize": "al", "ative": "", "ful": "", "ical": "ic", "icate": "ic", "iciti": "ic", "ness": ""}
_STEP_4 = "able al ance ant ate ement ence er ible ic ism iti ive ize ou ous"
# Each pass tries only the longest suffix that fits: (suffixes, replacements, least measure of the rest).
_PASSES = [
    (tuple(sorted(replacements, key=len, reverse=True)), replacements, least_measure)
    for replacements, least_measure in (
        (_STEP_2, 1),
        (_STEP_3, 1),
        (dict.fromkeys(_STEP_4.split(), ""), 2),
        ({"ment": ""}, 2),
    )
]
# Most words end in none of these, and one set look-up spares them the passes.
_LAST_TWO_LETTERS = frozenset(suffix[-2:] for suffixes, _, _ in _PASSES for suffix in suffixes)
_KINDS = bytes.maketrans(b"aeiou" + b"bcdfghjklmnpqrstvwxz0123456789", b"v" * 5 + b"c" * 30)


def stem(word: str) -> str:
    """Stem a run of ``[a-z0-9]``; words of up to three characters stay as they are."""
    if len(word) <= 3:
        return word
    return _irregular_forms().get(word) or _porter(word)


@cache
def _irregular_forms() -> dict[str, str]:
    lines = files(__package__).joinpath("irregular_forms.txt").read_text(encoding="ascii").splitlines()
    return dict(line.split() for line in lines if not line.startswith("#"))


def _porter(word: str) -> str:
    word = _strip_participle(_strip_plural(word))
    if word.endswith("y") and "v" in _shape(word[:-1]):
        word = word[:-1] + "i"
    if word[-2:] in _LAST_TWO_LETTERS:
        word = _replace_suffixes(word)
    if word.endswith(("ent", "sion", "tion")) and _measure(word[:-3]) > 1:
        word = word[:-3]
    return _tidy_ending(word)


def _strip_plural(word: str) -> str:
    """Porter's step 1a."""
    if word.endswith(("sses", "ies")):
        return word[:-2]
    return word if word.endswith("ss") else word.removesuffix("s")


def _strip_participle(word: str) -> str:
    """Porter's step 1b."""
    if not word.endswith(("ed", "ing")):
        return word
    if word.endswith("eed"):
        return word[:-1] if _measure(word[:-3]) else word
    base = word[:-2] if word.endswith("ed") else word[:-3]
    if "v" not in _shape(base):
        return word
    if base.endswith(("at", "bl", "iz")):
        return base + "e"
    if base[-2:-1] == base[-1] and base[-1] not in "aeiouylsz":
        return base[:-1]
    return base + "e" if _is_short_syllable(base) else base


def _replace_suffixes(word: str) -> str:
    """Porter's steps 2 and 3, and the first two passes of step 4."""
    for suffixes, replacements, least_measure in _PASSES:
        if word.endswith(suffixes):
            suffix = next(filter(word.endswith, suffixes))
            base = word.removesuffix(suffix)
            if _measure(base) >= least_measure:
                word = base + replacements[suffix]
    return word


def _tidy_ending(word: str) -> str:
    """Porter's step 5."""
    if word.endswith("e") and _measure(word[:-1]) and not _is_short_syllable(word[:-1]):
        word = word[:-1]
    return word[:-1] if word.endswith("ll") and _measure(word) > 1 else word


def _shape(word: str) -> str:
    """Spell ``v`` for each vowel and ``c`` for each consonant; y is a vowel only after a consonant."""
    shape = word.encode().translate(_KINDS).decode()
    if shape.startswith("y"):
        shape = "c" + shape[1:]
    while "y" in shape:
        shape = shape.replace("cy", "cv").replace("vy", "vc")
    return shape


def _measure(word: str) -> int:
    """Porter's m: how often a consonant follows a vowel."""
    return _shape(word).count("vc")


def _is_short_syllable(word: str) -> bool:
    """Whether Porter's m is 1 and his condition *o holds, as in "hop"."""
    shape = _shape(word)
    return shape.endswith("cvc") and shape.count("v") == 1 and word[-1] not in "wxy"
