"""Tell whether a sentence points back at something that an earlier one named."""

import re
from collections.abc import Collection

from qfsum.summarizer.lines import LABEL
from qfsum.summarizer.stopwords import STOP_WORDS, word_set
from qfsum.summarizer.tokens import term_of

_CONNECTIVES = word_set("""
    however but and or nor also so yet still meanwhile instead then thus hence therefore moreover furthermore further
    besides indeed nevertheless nonetheless consequently additionally similarly likewise otherwise plus conversely
    accordingly finally last lastly second secondly third thirdly later afterward afterwards again which cause
    cuz rather next neither either worse earlier previously separately ultimately eventually
""")
_PHRASES = re.compile(
    r"(?:in (?:addition|contrast|fact|turn|response|other words|return|comparison|all|any case)|as a result|even so"
    r"|for (?:example|instance|one thing)|by (?:contrast|comparison|then)|on the other hand|after all|since then"
    r"|at the time|(?:at|in|on) the same|until then|if (?:so|not)|more (?:importantly|recently))(?! (?:of|to|with)\b)\b"
)
_TIMES = word_set("""
    year week month night
    spring summer autumn fall winter monday tuesday wednesday thursday friday saturday sunday january february
    march april may june july august september october november december
""")
_PRONOUNS = word_set("he she they it his her their its him them")
_POINTERS = _PRONOUNS | word_set("this that these those such both other others another here")
_QUANTIFIERS = word_set("some many most all several each none few one two three")
_LEAD_INS = _QUANTIFIERS | word_set("""
    in at on for with to by of under after before during among despite because when while as if now although though
    once since without from like unlike even only
""")
# "It is clear that", "it was hard to" and "this year" point at nothing.
_NO_POINTER = re.compile(
    r"it (?:is|was|s) (?:\w+ ){1,2}(?:that|(?<!ed )(?<!likely )(?<!due )to)\b|this (?:year|week|month|morning)\b"
    r"|those who\b"
)
_LATE_POINTER = re.compile(r"(?:\w+ ){2,3}(?:this|that) (?:is|was|s|means|meant)\b")
# "I think that would do", "help us with that."
_SPOKEN_POINTER = re.compile(r"i (?:think|mean|guess) (?:that (?:s|is|was|would|could|will|might)|it|this|they)\b")
_POINTING_ENDS = tuple(f" {word}{gap}." for word in ("that", "this", "those", "these") for gap in ("", " "))
_ASIDES = word_set("however too though meanwhile likewise latter also")
_VERBS = word_set("is are was were has have had will would can could may might do does did said say says")
# After a definite noun, these begin the words that say which one is meant.
_DEFINERS = word_set("of for that which who in on to between by from at against with known behind")
_ONE_OF_A_KIND = word_set("world government internet sun earth federal national public average most best")
_SPEECH_ENDS = (" said.", " says.", " added.", " wrote.", " asked.", " replied.", " noted.", " found.")
_SPEECH = re.compile(r"\b(?:s?he|they|it|the (?:[a-z]+ )?[a-z]+) [a-z]+\.$")
# Nouns that mean nothing after a bare "the" unless the thing was named before.
_STAND_INS = (
    "report|study|survey|statement|bill|measure|law|ruling|plan|proposal|program|programme|project|deal|agreement"
    "|case|suit|dispute|incident|move|decision|company|firm|agency|board|panel|committee|sector|official|latter"
    "|fund|bureau|authority|spokesman|spokeswoman|group|commission|judge|trial|scheme|summit|conference|ban|attack"
)
_PLACES = re.compile(
    r" the (city|country|town|region|province|island|area|county|district)"
    r"(?=['’.,]| (?:and|is|was|were|ha[sd]|in|to|with|said|\w+ed)\b)"
)
_CAPITAL = re.compile(r" [A-Z][a-z]|'s ")
_DEFINITE = re.compile(
    r" (?:th[eo]se (?!who|that|in\b|with|of\b|days|on\b|at\b|from)([a-z]+)|such (?!as|an? )([a-z]+)"
    rf"|the (?:new |planned )?({_STAND_INS})\b(?! (?:of|for|that|which|to|between|by|on|from|against|with)\b)"
    r"|(?:in|of|at|on|from|during) th(?:at|is) (?!the\b|an?\b|year|week|month)([a-z]+))"
)
_THIRD_PERSON = re.compile(r"(?<!ion)(?<!ent)(?<![isu])(?<!er)s$")
_NOTE = re.compile(r"\{\w+\}")
_FILLERS = word_set("um uh mm oh well yeah okay ok")
_HESITATIONS = word_set("um uh Um Uh Okay OK")
_WORD = re.compile(r"[^\W_]+")
_CAPITALIZED = re.compile(r"[A-Z](?<![\w-].)(?<!the .)(?:[\w.-]* [A-Z])*[\w-]*")
_FIRST_NAME = re.compile(r"\b(?!The |Mr |In |But |And )[A-Z][a-z]+ (?:[A-Z]\. )?\Z")
_REACH = 70


def antecedents(sentence: str, query_terms: Collection[str]) -> list[str]:
    """The nouns that must have come before; "" for a pronoun or the like. What the query names needs none."""
    label = LABEL.match(sentence) if ":" in sentence else None
    sentence = sentence[label.end() :] if label else sentence
    words = _WORD.findall(_NOTE.sub("", sentence) if "{" in sentence else sentence, 0, _REACH)
    # In speech, "so" at the start of a turn or after a filler opens a subject; it draws no conclusion.
    is_speech = bool(label) or not _HESITATIONS.isdisjoint(words)
    while words and (words[0].lower() in _FILLERS or (is_speech and words[0].lower() == "so")):
        del words[0]
    opening = " ".join(words).lower()
    lower = [*opening.split(), "", "", ""]
    needed = _unnamed_definites(sentence, query_terms)
    if lower[0] == "the":
        needed += _bare_subject(words[1:6], query_terms)
    points = (
        _opens_with_pointer(opening, lower)
        or _has_pronoun_before_name(words, lower)
        or _is_unattributed_speech(sentence)
        or sentence.endswith(_POINTING_ENDS)
        or (lower[0] == "because" and lower[1] != "of" and ", " not in sentence)
    )
    return [*needed, ""] if points else needed


def _opens_with_pointer(opening: str, words: list[str]) -> bool:
    first, second = words[:2]
    if first in _CONNECTIVES and second not in _TIMES and second not in ("far", "this"):
        return True
    if first in _LEAD_INS and _LATE_POINTER.match(opening):  # "To date, that was the most"
        return True
    if _PHRASES.match(opening) or _SPOKEN_POINTER.match(opening) or not _ASIDES.isdisjoint(words[:5]):
        return True
    if first in _QUANTIFIERS and (second in _VERBS or second.endswith("ed")):  # "Some were", "All involved"
        return True
    skipped = 0 if first not in _LEAD_INS else 2 if second == "of" else 1
    return words[skipped] in _POINTERS and not _NO_POINTER.match(" ".join(words[skipped:]))


def _bare_subject(words: list[str], query_terms: Collection[str]) -> list[str]:
    """The noun after an opening "The", if the words leave open which one is meant, as "statement said" does."""
    if words[:1] == ["other"]:
        return [""]
    is_asked = any(term_of(word) in query_terms for word in words[:2])
    for number, word in enumerate(words):
        if word in _DEFINERS or word in _ONE_OF_A_KIND or word[0].isupper():
            return [""] * (number > 2 and not is_asked)
        if word in _VERBS or (number and word.endswith("ed")) or (number == 1 and _THIRD_PERSON.search(word)):
            noun = words[number - 1] if number else ""
            return [noun] * (term_of(noun) not in query_terms)
    return [""] * (not is_asked)


def _has_pronoun_before_name(words: list[str], lower: list[str]) -> bool:
    if _PRONOUNS.isdisjoint(lower):
        return False
    content = 0
    for word, plain in zip(words, lower, strict=False):
        if plain in _PRONOUNS:
            if plain == "it":  # as the subject after an opening phrase: "In the early 1980s it was producing"
                return lower[0] in _LEAD_INS and content < 3 and not _NO_POINTER.search(" ".join(lower))
            return content < (4 if plain in ("he", "she", "his", "him") else 1)
        if plain not in STOP_WORDS and plain not in _TIMES:
            if word[0].isupper():
                return False
            content += 1
    return False


def _is_unattributed_speech(sentence: str) -> bool:
    """Its speaker is "he" or "the official", or is not in the sentence, or the quotation runs on past it."""
    if sentence.endswith(_SPEECH_ENDS) and _SPEECH.search(sentence, max(len(sentence) - 40, 0)):
        return True
    marks = sum(map(sentence.count, ('"', "``", "''") if sentence.isascii() else ('"', "“", "”")))
    if not marks:
        return False
    opens = sentence[0] in '"“`'
    by_pronoun = opens and any(map(sentence.__contains__, (" he said", " she said", " they said")))
    return marks % 2 == 1 or by_pronoun or (opens and marks == 2 and sentence[-1] in "\"”'")


def _unnamed_definites(sentence: str, query_terms: Collection[str]) -> list[str]:
    """As in "during those games" or "covered by the bill", where neither came earlier in the sentence."""
    if (found := _PLACES.search(sentence)) and not _CAPITAL.search(sentence) and term_of(found[1]) not in query_terms:
        return [""]
    if not (found := _DEFINITE.search(sentence)):
        return []
    noun = found[found.lastindex or 0]
    is_known = noun[:5] in sentence[: found.start()].lower() or (found[3] and term_of(noun) in query_terms)
    return [] if is_known else [noun if found[3] else ""]


def lone_names(sentence: str) -> list[str]:
    """Capitalized words with no other beside them, a title aside."""
    names = (run.removeprefix("Mr ").removeprefix("Mr. ") for run in _CAPITALIZED.findall(sentence))
    return [name for name in names if len(name) > 2 and name.isalpha() and name.istitle()]


def is_surname(name: str, earlier: str) -> bool:
    """Whether the text `earlier` first has `name` after a first name."""
    place = earlier.find(name)
    return place > 0 and bool(_FIRST_NAME.search(earlier, max(place - 20, 0), place))
