"""The text that is put to the tagger for one candidate."""

import re
from typing import NamedTuple

NARROW, SHORT, LONG = 1, 3, 8  # words on each side

# The taggers were trained on straight quotes. Each replacement is one character, so that offsets hold.
_PLAIN = str.maketrans("’‘“”\n\r\t\u00a0\0", "''\"\"     ")
_GAP = r"(?:[^\S\n]{1,2}+(?!\n)|[^\S\n]?\n(?![^\S\n]*\n)[^\S\n]{0,8}+)"
_AFTER = {
    words: re.compile(rf"\S{{0,12}}+(?:(?<![a-z]{{3}}[.?!]){_GAP}\S{{1,20}}+){{0,{words}}}")
    for words in (NARROW, SHORT, LONG)
}
# These read the text backwards.
_BEFORE = {
    words: re.compile(rf"\S{{0,12}}+(?:{_GAP}(?![\"”]?[.?!][a-z]{{3}})\S{{1,20}}+){{0,{words}}}")
    for words in (NARROW, SHORT, LONG)
}


class Window(NamedTuple):
    """The candidate begins at `offset` in `text`."""

    text: str
    offset: int


def plain(text: str) -> str:
    return text if text.isascii() and text.isprintable() else text.translate(_PLAIN)


def window(text: str, start: int, end: int, *, words: int) -> Window:
    """The candidate with that many words on each side, within its sentence."""
    before = _BEFORE[words].match(text[max(0, start - 24 * words) : start][::-1])
    after = _AFTER[words].match(text, end)
    assert before and after  # both patterns match the empty string
    return Window(plain(text[start - before.end() : after.end()]), before.end())
