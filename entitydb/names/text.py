"""Text as the grammar reads it, with offsets that still index the text as it was given."""

import re
import unicodedata
from collections.abc import Iterator

from entitydb.mending import Edit, View, mend
from entitydb.names.words import SMALL

# One character for one, so that offsets hold.
_PLAIN = {
    **dict.fromkeys("\u2010\u2011\u2012\ufe63", "-"),
    **dict.fromkeys("‘’‚‛ʼʻ`´", "'"),
    **dict.fromkeys("“”„‟«»", '"'),
    **dict.fromkeys("\u00a0\u1680\u202f\u205f\u3000\0" + "".join(map(chr, range(0x2000, 0x200B))), " "),
    **dict.fromkeys("\r\v\f\x85\u2028\u2029", "\n"),
    **dict.fromkeys("•・‧･", "·"),
}
_INVISIBLE = "\u00ad\u200b-\u200f\u202a-\u202e\u2060-\u2064\u2066-\u2069\ufeff"
_HYPHENS = "\\-\u2010\u2011\u00ad¬⸗"
_RAISED = "¹²³⁰⁴-⁹†‡"
_LINE_END = r"[^\S\n]{0,3}\n[^\S\n]{0,8}"
# The pattern opens with a set of characters, which the matcher finds fastest, and then looks back at the one it took.
_NOISE = re.compile(
    rf"[{_HYPHENS}{_INVISIBLE}{_RAISED}\r\[0-9](?:"
    rf"(?<=[^\W\d_][{_HYPHENS}])(?P<broken>{_LINE_END}| )(?=[^\W\d_])"
    rf"|(?<=[{_INVISIBLE}])|(?<=\r)(?=\n)"
    rf"|(?P<note>(?<=[^\W\d_][{_RAISED}])[{_RAISED}]*|(?<={SMALL}{{3}}[0-9])[0-9]{{0,2}}(?![\w@])"
    rf"|(?<=[^\W\d_]\[)[0-9]{{1,3}}\]))"
)
_WORD = re.compile(r"[^\W\d_]{1,40}")
_NEARBY = 3000  # characters


def normalise(text: str, *, footnotes: bool = True) -> View:
    """Plain quotes, hyphens and spaces, with broken words joined and no markup, invisible characters or footnotes."""
    view = mend(text)
    view = view.edited(_deletions(view.text, footnotes=footnotes))
    for odd, plain in _PLAIN.items():
        if odd in view.text:
            view.text = view.text.replace(odd, plain)
    return view


def _deletions(text: str, *, footnotes: bool) -> Iterator[Edit]:
    for found in _NOISE.finditer(text):
        start, end = found.span()
        if footnotes or found.lastgroup != "note":
            yield start + (_kept_of_break(text, start, end) if found["broken"] else 0), end, ""


def _kept_of_break(text: str, start: int, end: int) -> int:
    """How many characters of a hyphen and the space after it stay: none in one word, and the hyphen in a compound."""
    left, right = _WORD.findall(text, max(0, start - 40), start)[-1], _WORD.findall(text, end, end + 40)[0]
    at_line_end = "\n" in text[start:end]
    if right[0].isupper():
        return int(unicodedata.category(text[start]) == "Pd" and not left.isupper()) if at_line_end else end - start
    if at_line_end or not left[0].isupper():
        return 0 if at_line_end else end - start
    # A dash after a whole name is no break in a word.
    nearby = text[max(0, start - _NEARBY) : end + _NEARBY].replace(left + text[start:end] + right, "")
    is_dash = any(f" {word}{after}" in nearby for word in (left, right) for after in " ,.")
    return end - start if is_dash and left + right not in nearby else 0
