"""Judge whether a piece of text is a proper sentence, or a fragment, heading, byline or the like."""

import re
from enum import IntEnum

from qfsum.summarizer.lines import BULLET, LABEL


class Form(IntEnum):
    """From best to worst."""

    SENTENCE = 0
    SHORT = 1
    # Prose with no closing mark or opening capital: normal in lists and chat, a fragment elsewhere.
    UNMARKED = 2
    SCRAP = 3
    JUNK = 4


_MIN_WORDS, _FULL_WORDS, _FULL_CONTENT = 3, 7, 3
_CLOSERS = "\"'”’»)]*_ "
_STOPS = (".", "!", "。", "！", "।")
# A question tells the reader as little as a sentence that breaks off.
_BROKEN_ENDS = ("?", "？", "...", "…", ". .", ",", ":", ";", "-", "—")
_LIST_MARKER = re.compile(rf"(?!#){BULLET}\Z")
_JUNK_OPENING = re.compile(
    r"[(\[|<=#*©]|(?:By|BY) [A-Z][\w.'-]+ [A-Z][\w.'-]+(?:[,.]?$|,? [A-Z|]|, \w+ (?:writer|reporter|editor|corr))"
    r"|(?i:photos?|image|caption|source|credit|related|tags|updated|published|posted|editor'?s note|note)\s?:"
    r"|(?:Dear )?Sirs?,|(?i:copyright|advertisement|subscribe|sign up|log ?in|click|tap here|read more|share this|follow us|skip to)\b"
)
# Each phrase is looked for only in sentences that have its word, which spares most sentences the search.
_JUNK_PHRASES = {
    "|": "|",
    "»": " » ",
    ">": " > ",
    "reserved.": "rights reserved",
    "here": "click here",
    "newsletter": "our newsletter",
    "newsletter.": "our newsletter",
    "cookies": "cookies to ",
    "Policy.": "privacy policy",
    "contributed": "contributed to this",
    "Reporting": "reporting by",
    "reached": "can be reached at",
    "Transcriber's": "transcriber",
    "etext": "etext",
}
_JUNK_WORDS = frozenset(_JUNK_PHRASES)


def form_of(sentence: str, words: list[str], content: int) -> Form:
    """`content` is the number of its content words."""
    if _JUNK_OPENING.match(sentence) or "://" in sentence or "www." in sentence:
        return Form.JUNK
    for word in _JUNK_WORDS.intersection(words):
        if _JUNK_PHRASES[word] in sentence.lower():
            return Form.JUNK
    bare = sentence.rstrip(_CLOSERS)
    # Scripts without spaces have few "words" in a long sentence.
    length = len(words) if sentence.isascii() else max(len(words), len(sentence.encode()) // 12)
    if bare.endswith(_BROKEN_ENDS) or sentence[0] in ",;:.)-_" or length < _MIN_WORDS:
        return Form.SCRAP
    if not bare.endswith(_STOPS):
        is_title = not sentence.isupper() and 3 * sum(word[0].isupper() for word in words) > 2 * len(words)
        return Form.SCRAP if is_title else Form.UNMARKED
    if words[0].lstrip("\"'`“‘").islower() or sentence.isupper() or sentence.count("(") != sentence.count(")"):
        return Form.UNMARKED
    # A speaker's name and notes such as {laughter} say nothing themselves.
    label = LABEL.match(sentence) if ":" in sentence else None
    content -= sentence.count("{") + (len(label[0].split()) if label else 0)
    return Form.SENTENCE if length >= _FULL_WORDS and content >= _FULL_CONTENT else Form.SHORT


def is_list_item(text: str, start: int) -> bool:
    """Whether a list marker stands right before `start`."""
    return bool(_LIST_MARKER.search(text, max(start - 8, 0), start))
