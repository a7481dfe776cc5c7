"""A text as its reader should see it, with the way back to offsets in the text as given.

Cells and JSON strings often hold HTML, character references, Excel's escapes, or UTF-8 that was encoded twice.
"""

import html
import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator

Edit = tuple[int, int, str]

_BLOCKS = (
    "p|div|h[1-6]|li|[uod]l|d[td]|t[rdh]|table|tbody|thead|caption|blockquote|pre|hr|section|article|main|header"
    "|footer|aside|nav|figure|figcaption|center|html|head|body|title"
)
_INLINE = "a|b|i|u|s|em|strong|span|font|su[bp]|small|big|cite|code|abbr|mark|del|ins|strike|q|tt|img|wbr|o:p"
_ATTRIBUTE = r"""\s+[\w:.-]+\s*=\s*(?:"[^"<]*"|'[^'<]*'|[^\s"'<>]+)"""
# An unknown tag needs a slash or an attribute, so that <Orla Vennick> and <orla@example.org> stay.
_MARKUP = re.compile(
    r"<!--(?:(?!<!--).)*?-->|<!doctype[^<>]*>|<(?P<code>script|style)\b[^<>]*>(?:(?!<(?P=code)).)*?</(?P=code)>"
    r"|<sup\b[^<>]*>(?:<a\b[^<>]*>|</a>|[\d\[\]*†, ])*</sup>"
    rf"|</?(?:(?P<block>{_BLOCKS})|(?P<line>br)|{_INLINE}|(?<=/)[a-z][\w:-]*|[a-z][\w:-]*(?={_ATTRIBUTE}))"
    rf"(?:{_ATTRIBUTE}(?:{_ATTRIBUTE}|\s+[\w-]+(?=[\s/>]))*)?\s*/?>",
    re.IGNORECASE | re.DOTALL,
)
_REFERENCE = re.compile(r"&(?:amp;)*(#\d{1,7}|#[xX][\da-fA-F]{1,6}|[a-zA-Z][a-zA-Z\d]{1,31});")
_EXCEL_ESCAPE = re.compile(r"_x00([01][\dA-F])_")
_FOREIGN = re.compile(r"[^\x00-\x7f]+")
# How UTF-8 looks when it is read as Windows-1252, Latin-1, Windows-1250, Mac Roman or Windows-1251.
# One class comes first, since `re` scans for that six times as fast as for alternatives.
_SUSPECT = re.compile(
    r"[Â-ôĂĹĐ√‚ƒ≈¬вРС](?:(?<=[Â-ôĂĹĐ])[\x80-¿Œ-žƒˆ-˝–-™]|(?<=[√‚ƒ≈¬])[^\x00-\x7f]|(?<=в)Ђ"
    r"|(?<=[РС])[^\x00-\x7f][РС][^\x00-\x7fА-я])"
)
_STRETCH = re.compile(r"[^\n]{1,200}[^ \n]{0,200}")


class View:
    """`text`, and the edits that made it from the text as given."""

    def __init__(self, text: str) -> None:
        self.text = text
        self._parent: View | None = None
        # Each edit's start and end in the parent's text, and in this one.
        self._old: tuple[list[int], list[int]] = [], []
        self._new: tuple[list[int], list[int]] = [], []

    def sub(self, pattern: re.Pattern[str], replacement: str | Callable[[re.Match[str]], str]) -> "View":
        """Like `pattern.sub`, but a string is put in as it is."""
        replace = replacement if callable(replacement) else lambda match: replacement
        return self.edited((*match.span(), replace(match)) for match in pattern.finditer(self.text))

    def edited(self, edits: Iterable[Edit]) -> "View":
        """The edits come in order, and do not overlap."""
        view = View("")
        pieces: list[str] = []
        done = shift = 0
        for start, end, new in edits:
            if new != self.text[start:end]:
                pieces += self.text[done:start], new
                view._old[0].append(start)
                view._old[1].append(end)
                view._new[0].append(start + shift)
                view._new[1].append(start + shift + len(new))
                done, shift = end, shift + len(new) - (end - start)
        if not pieces:
            return self
        view.text, view._parent = "".join(pieces) + self.text[done:], self
        return view

    def original(self, start: int, end: int) -> tuple[int, int]:
        """The span as given. It takes in nothing that was deleted at its edges."""
        if self._parent is None:
            return start, end
        first = _across(start, self._new, self._old)
        at = bisect_left(self._new[0], end) - 1
        last = end if at < 0 else self._old[1][at] + max(0, end - self._new[1][at])
        return self._parent.original(first, max(first, last))

    def position(self, offset: int) -> int:
        """Where an offset of the text as given lies in `text`."""
        return offset if self._parent is None else _across(self._parent.position(offset), self._old, self._new)


def mend(text: str) -> View:
    view = View(text)
    if "<" in text:
        view = view.sub(_MARKUP, _layout)
    if "&" in text:
        view = view.sub(_REFERENCE, _character)
        if "&lt;" in text:  # markup that was escaped once more
            view = view.sub(_MARKUP, _layout)
    if "_x00" in text:
        view = view.sub(_EXCEL_ESCAPE, lambda escape: chr(int(escape[1], 16)))
    if not view.text.isascii() and _SUSPECT.search(view.text):
        view = view.edited(_decoded_again(view.text))
    return view


def _across(offset: int, here: tuple[list[int], list[int]], there: tuple[list[int], list[int]]) -> int:
    """An offset inside an edit goes to the edit's start."""
    at = bisect_right(here[0], offset) - 1
    if at < 0:
        return offset
    return there[0][at] if offset < here[1][at] else there[1][at] + offset - here[1][at]


def _layout(tag: re.Match[str]) -> str:
    return "\n\n" if tag["block"] else "\n" if tag["line"] else ""


def _character(reference: re.Match[str]) -> str:
    """`html.unescape` would also read the start of "&notes;" as a reference."""
    character = html.unescape(f"&{reference[1]};")
    return character if len(character) <= 2 else reference[0]


def _decoded_again(text: str) -> Iterator[Edit]:
    from ftfy import fix_encoding

    for stretch in _STRETCH.finditer(text):
        if not _SUSPECT.search(stretch[0]):
            continue
        # With these two repairs off, every ASCII character stays, so the runs between them pair up.
        fixed = fix_encoding(stretch[0], restore_byte_a0=False, replace_lossy_sequences=False)
        for run, new in zip(_FOREIGN.finditer(text, *stretch.span()), _FOREIGN.findall(fixed), strict=False):
            if len(new.encode(errors="replace")) != len(run[0]):
                yield *run.span(), new
                continue
            start = run.start()
            for character in new:  # one edit each, since a name may end inside the run
                yield start, (start := start + len(character.encode(errors="replace"))), character
