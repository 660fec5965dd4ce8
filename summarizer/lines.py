"""Tell line breaks that end something (a heading, a bullet, a chat turn) from those that only wrap."""

import re
from collections.abc import Iterator

# The sentence splitter cuts after a full stop or a closing quote, and between paragraphs, so those need no decision.
_OPEN_BREAK = re.compile(r"\n(?<![.!?\"”\n]\n)(?!\n[^\sa-z])\s*")
BULLET = r"(?:[-*+•‣◦▪●·–>]|#{1,6}|\(?\d{1,2}[.)])[ \t]+"
# A speaker's name that opens a turn, perhaps after the time.
LABEL = re.compile(r"(?:\[?\d\d?:\d\d[^\s]*[ \t]+)?(?:<\w+>|[^\W\d][\w.'-]*(?: [A-Z0-9][\w.'-]*){0,3} ?:)[ \t]")
_NEW_ITEM = re.compile(BULLET)
_FIRST_WORD = re.compile(r"\S{0,40}")
_WRAP_WIDTHS = range(28, 161)
# Editors wrap by eye, or by the width of proportional letters.
_WRAP_SLACK = 0.88


def blocks(text: str) -> Iterator[str]:
    """Cut `text` where a line break ends something, and blank the breaks that wrap.

    The blocks add up to the length of `text`, so offsets into them are offsets into it.
    """
    breaks = list(_OPEN_BREAK.finditer(text))
    if not breaks:
        yield text
        return
    lines = [line for line in map(str.rstrip, text.split("\n")) if line]
    width = _wrap_width(lines)
    cased = not text.islower()
    chat = 3 * sum(bool(LABEL.match(line)) for line in lines) >= len(lines)
    parts: list[str] = []
    done = 0
    for gap in breaks:
        start, end = gap.span()
        line = text[text.rfind("\n", 0, start) + 1 : start].rstrip()
        parts += text[done:start], " " * (end - start)
        done = end
        new_item = line.startswith("#") or _NEW_ITEM.match(text, end) or (chat and LABEL.match(text, end))
        word = _FIRST_WORD.match(text, end)[0]  # type: ignore[index]
        mid_sentence = cased and word[:1].islower() and not line.endswith((".", "!", "?"))
        line_full = width and gap[0].count("\n") == 1 and len(line) + len(word) >= _WRAP_SLACK * width
        if new_item or not line or not (mid_sentence or line_full):
            yield "".join(parts)
            parts = []
    yield "".join([*parts, text[done:]])


def _wrap_width(lines: list[str]) -> int:
    """The width that the lines were wrapped at, or 0 if they were not."""
    if not lines:
        return 0
    lengths = sorted(map(len, lines))
    width = lengths[len(lengths) * 9 // 10]
    full = sum(length >= width - max(12, width // 6) for length in lengths)
    # A list of items of like length has full lines too, but no sentence ends in it.
    has_stops = any(line.endswith((".", "!", "?", '"', "”")) for line in lines)
    return width if width in _WRAP_WIDTHS and 5 * full >= 2 * len(lines) and has_stops else 0
