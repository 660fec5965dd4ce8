"""Judge whether a piece of text is a proper sentence, or a fragment, heading, byline or the like."""

import re
from enum import IntEnum

from qfsum.summarizer.lines import BULLET, LABEL
from qfsum.summarizer.stopwords import word_set


class Form(IntEnum):
    """From best to worst."""

    SENTENCE = 0
    SHORT = 1
    # Prose with no closing mark or opening capital: normal in lists and chat, a fragment elsewhere.
    UNMARKED = 2
    SCRAP = 3
    JUNK = 4


_MIN_WORDS, _FULL_WORDS, _FULL_CONTENT = 3, 7, 3
_TITLE_WORDS = 16
_CLAUSE_WORDS = word_set("I we We you You is are was were have has had will would can could should must do does did")
_CLOSERS = "\"'”’»)]*_ "
_STOPS = (".", "!", "。", "！", "।")
# A question tells the reader as little as a sentence that breaks off.
_BROKEN_ENDS = ("?", "？", "...", "…", ". .", ",", ":", ";", "-", "—", "—.", "-.")
_LIST_MARKER = re.compile(rf"(?!#){BULLET}\Z")
_JUNK_OPENING = re.compile(
    r"[(\[|<=#*©]|(?:By|BY) [A-Z][\w.'-]+ [A-Z][\w.'-]+(?:[,.]?$|,? [A-Z|]|, \w+ (?:writer|reporter|editor|corr))"
    r"|(?i:photos?|image|caption|source|credit|related|inside|tags|updated|published|posted|editor'?s note|note)\s?:"
    r"|(?:Dear )?Sirs?,"
    r"|(?i:copyright|advertisement|subscribe|sign up|log ?in|click|tap here|read more|share this|follow us|skip to)\b"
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
# Markdown's links and emphasis.
_MARKUP = re.compile(r"(?<!!)\[([^\[\]]*)\]\([^()]*\)|\*\*?(\w[^*]*)\*\*?")


def form_of(sentence: str, words: list[str], content: int) -> Form:
    """`content` is the number of its content words."""
    if "](" in sentence or "*" in sentence:
        sentence = _MARKUP.sub(r"\1\2", sentence).strip() or sentence
        words = sentence.split()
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
    label = LABEL.match(sentence) if ":" in sentence else None
    said = sentence[label.end() :].split() if label else words
    said = [word for word in said if word[0] != "{"] if "{" in sentence else said  # notes such as {laughter}
    if not said or (len(said) < _TITLE_WORDS and not sentence.isupper() and _is_title(said)):
        return Form.SCRAP
    opens_low = said[0].lstrip("\"'`“‘").islower()
    if not bare.endswith(_STOPS) or opens_low or sentence.isupper() or sentence.count("(") != sentence.count(")"):
        return Form.UNMARKED
    dropped = len(words) - len(said)
    if length - dropped < _FULL_WORDS or content - dropped < _FULL_CONTENT:
        return Form.SHORT
    # A stop set off by a space was put there by a tokenizer or transcriber, and is no proof of a clause.
    return Form.SHORT if bare[-2] == " " and _CLAUSE_WORDS.isdisjoint(said) and "'" not in sentence else Form.SENTENCE


def _is_title(words: list[str]) -> bool:
    long_words = [word for word in words if len(word) > 3]
    return len(long_words) > 1 and all(word[0].isupper() for word in long_words)


def is_list_item(text: str, start: int) -> bool:
    """Whether a list marker stands right before `start`."""
    return bool(_LIST_MARKER.search(text, max(start - 8, 0), start))
