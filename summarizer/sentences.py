"""Split a document into sentences with offsets into its text."""

import re
from collections.abc import Iterator

from sentencex import segment

from qfsum.summarizer.lines import BULLET, blocks

# The splitter holds a quotation together. Past this many characters it is a speech or a stray quote mark.
_LONG = 420
_BLANK_QUOTES = str.maketrans(dict.fromkeys("\"'`“”‘’«»()[]", "_"))
# Text with no sentence marks at all is cut into stretches of about this many characters.
_RUN_ON = 1200
_STRETCH = re.compile(r".{1,200}(?:\s+|\Z)|.{200}", re.DOTALL)

# Where the splitter cuts by mistake: after a title, between a time and its day, or inside a party label (D-N.Y.).
_TITLES = ("Dr", "Mr", "Mrs", "Ms", "Prof", "St", "Mt", "vs", "e.g", "i.e")
_SPELLINGS = sorted({spelling for title in _TITLES for spelling in (title, title.upper(), title.lower())})
_FALSE_END = re.compile(rf"(?:^|[\s(])(?:{'|'.join(map(re.escape, _SPELLINGS))})\. $")
_PARTY_ENDS = frozenset(f"{party}-{letter}." for party in "DRI" for letter in "DNRSW")
_DOUBTFUL_ENDS = _PARTY_ENDS | {f"{spelling}. "[-4:] for spelling in (*_SPELLINGS, "p.m")}
_CLOCK_END = re.compile(r"\b[ap]\.m\. $")
_DAY = re.compile(r"(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day|[A-Z]{3}\b|Eastern|Pacific|Central")

_PLACE = r"[A-Z][A-Z.'-]{2,}(?: [A-Z][A-Z.'-]+){0,3}(?:, ?[A-Z][\w.]*(?: [\w.]+){0,2}){0,3}"
_AGENCY = r"\([A-Z][\w .&/-]{1,30}\)"
_DATELINE = rf"(?:{_PLACE}(?: ?{_AGENCY})?|(?:[A-Z][\w .,'-]{{2,50}})?{_AGENCY})\s*(?:--|[_—–]|-(?=\s))\s*"
_OPENING_DATELINE = re.compile(rf"\s*{_DATELINE}(?=[^\sa-z])")
_MARKER = re.compile(rf"(?:{BULLET})+(?=\S)")
_MARKER_STARTS = frozenset("-*+•‣◦▪●·–>(0123456789")
# Datelines open a document, at most after a headline and a byline.
_DATELINE_REACH = 400
# Markdown's front matter and fenced code, and a row of dots after its first. Each is looked for only where its mark is.
_NO_PROSE = {
    "---": re.compile(r"(\A\s?---\r?\n[\w-]+:(?:.*\n){1,100}?---\r?$)", re.MULTILINE),
    "```": re.compile(r"(^ {0,3}```[^`\n]*\n(?:(?! {0,3}```).*\n)*+ {0,3}```\s*?$)", re.MULTILINE),
    "......": re.compile(r"((?<=\.)\.{5,})"),
    ". . . . .": re.compile(r"((?<=\.)(?: \.){4,})"),
}


def split_sentences(text: str) -> tuple[list[int], list[str]]:
    """Each sentence's start in `text`, and its text, which is as long as it is in the source."""
    stretches = _cut_out_non_prose(text)
    pieces = [piece for stretch in filter(None, stretches) for block in blocks(stretch) for piece in _pieces(block)]
    starts: list[int] = []
    sentences: list[str] = []
    end = 0
    for piece in pieces:
        end += len(piece)
        if piece := piece.lstrip():
            if piece[0] in _MARKER_STARTS and (marker := _MARKER.match(piece)):
                piece = piece[marker.end() :]
            starts.append(end - len(piece))
            sentences.append(piece.rstrip())
    return starts, sentences


def _cut_out_non_prose(text: str) -> list[str]:
    """Stretches that add up to the length of `text`. What is no prose becomes a blank one, so no sentence spans it."""
    text = " " + text[1:] if text.startswith("\ufeff") else text  # a byte-order mark
    stretches = _cut_out_dateline(text)
    for mark, pattern in _NO_PROSE.items():
        if mark in text:
            cuts = (enumerate(pattern.split(stretch)) for stretch in stretches)
            stretches = [" " * len(part) if number % 2 else part for cut in cuts for number, part in cut]
    return stretches


def _cut_out_dateline(text: str) -> list[str]:
    start = 0
    while start >= 0:
        if dateline := _OPENING_DATELINE.match(text, start, start + _DATELINE_REACH):
            return [text[:start], " " * len(dateline[0]), text[dateline.end() :]]
        start = text.find("\n", start + 2, _DATELINE_REACH)
    return [text]


def _pieces(block: str) -> list[str]:
    """Sentences and the gaps between them; together they are the block."""
    cut = segment("en", block) or [block]
    if max(map(len, cut)) <= _LONG and not _DOUBTFUL_ENDS.intersection([piece[-4:] for piece in cut]):
        return cut
    pieces: list[str] = []
    last = ""
    for piece in cut:
        if last[-4:] in _DOUBTFUL_ENDS and _cut_by_mistake(last[-8:], piece):
            pieces[-1] = last = last + piece
        elif len(piece) > _LONG:
            pieces += _shorter(piece)
            last = ""
        else:
            pieces.append(last := piece)
    return pieces


def _cut_by_mistake(tail: str, following: str) -> bool:
    if len(following) > _RUN_ON or not following.strip():
        return False
    return bool(
        tail[-4:] in _PARTY_ENDS or _FALSE_END.search(tail) or (_CLOCK_END.search(tail) and _DAY.match(following))
    )


def _shorter(piece: str) -> Iterator[str]:
    position = 0
    for part in segment("en", piece.translate(_BLANK_QUOTES)) or [piece]:
        original = piece[position : position + len(part)]
        position += len(part)
        yield from _STRETCH.findall(original) if len(original) > _RUN_ON else [original]
