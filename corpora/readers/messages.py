"""A message's text: its own header, the headers of the messages that it quotes, and which of it is quoted.

Whatever is taken out is blanked, so that offsets still index the text as given.
"""

import re
from collections.abc import Iterable, Iterator, Mapping
from email.utils import parsedate
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from corpora.document import Document
from corpora.readers.columns import layout
from corpora.readers.participants import addressees, header_text, participants

Extent = tuple[int, int]

_RECIPIENTS = ("to", "cc", "bcc")
_HEADER_LINE = re.compile(r"(?P<gap>\s{0,4})([^\W\d][\w -]{0,40}?) ?[:：][ \t]*(.*(?:\n[ \t]+\S.*)*)\n?")
_INDENT = r"^[ \t>?|]{0,80}"
_MOMENT = r"\d{1,4}[/.-]\d\d?[/.-]\d{2,4}\s+\d\d?:\d\d(?::\d\d)?(?:\s*[AP]M)?(?: [A-Z]{3,4}\b)?"
# Lotus Notes puts the sender and the time above the labels.
_NOTES_SENDER = re.compile(
    rf"{_INDENT}(?P<sender>[^\s>].{{0,150}}?)(?:\s+on\s+|[ \t]*\r?\n\s*(?:Sent by:.*\s+)?|[ \t]+){_MOMENT}"
    r"\s*(?:Please respond to.*\s*)?\Z",
    re.MULTILINE,
)
_MARKED = re.compile(r"(?:^[ \t]?>.*\n?)+", re.MULTILINE)
_SIGNATURE = re.compile(r"^-- ?\r?\n(?:.{0,120}\n){0,15}?.{0,120}\s*\Z", re.MULTILINE)


class _Field(NamedTuple):
    """A label inside a text, and the value after it."""

    kind: str
    start: int
    value: Extent


def as_message(document: Document) -> Document:
    """For a message that was saved as text, printed, or put in a cell with its header. Other texts stay as they are."""
    header, end = printed_header(document.text)
    if not header:
        return document
    return with_quotes(with_header(document._replace(text=_blanked(document.text, [(0, end)])), header))


def printed_header(text: str) -> tuple[dict[str, str], int]:
    """The header at the top of a text, and where it ends."""
    header: dict[str, str] = {}
    end = len(text) - len(text.lstrip())
    while line := _HEADER_LINE.match(text, end):
        kind = _kinds().get(label := line[2].lower())
        # Print leaves space between the lines, whereas a real header ends at the first blank one.
        if (line["gap"] and (not kind or kind in header or "message-id" in header)) or (not kind and " " in label):
            break
        header.setdefault(label if kind in (None, "other") else kind, line[3].strip())
        end = line.end()
    is_header = "from" in header and len(header.keys() & {"to", "date", "subject", "message-id"}) >= 2
    return (header, end) if is_header else ({}, 0)


def with_header(document: Document, header: Mapping[str, str]) -> Document:
    day = " ".join(header.get("date", "").split())
    if re.match(r"(?:\w{3}, )?\d\d? \w{3} \d\d \d\d?:", day) and (parts := parsedate(day)):
        day = "{}-{:02}-{:02}".format(*parts)  # the standard says which century a header's two digits mean
    fields = {"title": header_text(header.get("subject", "")), "date": day}
    fields |= {label.replace("-", " "): header.get(label, "").strip() for label in ("message-id", "in-reply-to")}
    return document._replace(columns={**fields, **document.columns}, participants=participants(header))


def with_quotes(document: Document) -> Document:
    """Marks quoted messages and the signature. Of a quoted header, only the sender's name and the subject stay."""
    text = document.text
    marked = [block.span() for block in _MARKED.finditer(text)]
    banners = [banner.span() for banner in _pattern("banner").finditer(text)]
    attributions = [line.span() for line in _pattern("attribution").finditer(text)]
    starts, blanks = [start for start, _ in banners], list(banners)
    for block in _blocks(text):
        if _is_header(block, text):
            blanks += (header := _header_blanks(block, text))
            starts.append(header[0][0])
        else:
            blanks += [(field.start, field.value[0]) for field in block if field.kind != "other"]
    # Below a header all is quoted, unless the writer marks each quoted line and may answer between them.
    starts += [start for start, end in attributions if not text[end : end + 20].lstrip().startswith(">")]
    own_end = min((start for start in starts if not re.match(r"\s?>", text[start : start + 2])), default=len(text))
    signature = _SIGNATURE.search(text, 0, own_end)
    quoted = [*marked, *attributions, (signature.start() if signature else own_end, len(text))]
    blanks += [marks.span() for marks in re.finditer(r"(?m)^[ \t]?>[> ]*", text)] if marked else []
    return document._replace(text=_blanked(text, blanks), quoted=_merged(quoted))


def _blocks(text: str) -> Iterator[list[_Field]]:
    block: list[_Field] = []
    for label, following in pairwise([*_pattern("label").finditer(text), None]):
        assert label
        limit = following.start() if following else len(text)
        end = found if (found := text.find("\n", label.end(), limit)) >= 0 else limit
        kind = _kinds().get((label["label"] or label["inline"]).lower(), "other")
        field = _Field(kind, label.start(), (label.end(), end))
        if block and not _runs_on(block[-1], field, text):
            yield block
            block = []
        block.append(field)
    yield from filter(None, [block])


def _runs_on(above: _Field, field: _Field, text: str) -> bool:
    """Whether what stands between two fields is the rest of the first one's value."""
    between = re.sub(r"(?m)^[ \t>?|]+|\r", "", text[above.value[1] : field.start]).rstrip()
    if above.kind == "subject":
        return not between or (field.kind != "from" and between.count("\n") == 1)
    if "\n\n" in between:
        return len(between) < 300 and "@" in between and all(line.count(" ") < 5 for line in between.split("\n"))
    return above.kind in _RECIPIENTS or between.count("\n") <= 2 + 2 * ("@" in between)


def _is_header(block: list[_Field], text: str) -> bool:
    kinds = {field.kind for field in block} - {"other"}
    if kinds == {"from"}:
        return bool(re.search(f"@|{_MOMENT}", text[slice(*block[0].value)]))
    return len(kinds) > 1 and not kinds.isdisjoint(("from", *_RECIPIENTS))


def _header_blanks(block: list[_Field], text: str) -> list[Extent]:
    start, (last, end) = block[0].start, block[-1].value
    if end - last > 200 and "@" not in text[last:end]:  # the message itself, in a text that has lost its line ends
        end = last
    senders = [field.value for field in block if field.kind == "from"]
    if not senders and (above := _NOTES_SENDER.search(text, max(0, start - 400), start)):
        start, senders = above.start(), [above.span("sender")]
    kept = [field.value for field in block if field.kind == "subject"]
    for first, last in senders:
        value = re.split(rf"(?i)(?:\bon\s+)?{_MOMENT}|\bon behalf of", text[first:last])[0]
        name = next((one.name for one in addressees("sender", value)), "")
        if name and (at := text.find(name, first, last)) >= 0:
            kept.append((at, at + len(name)))
    edges = [start, *(edge for extent in sorted(kept) for edge in extent), end]
    return list(zip(edges[::2], edges[1::2], strict=True))


@cache
def _kinds() -> dict[str, str]:
    return {label: kind for kind, labels in layout("mail")["labels"].items() for label in labels}


@cache
def _pattern(name: str) -> re.Pattern[str]:
    labels = "|".join(map(re.escape, sorted(_kinds(), key=len, reverse=True)))
    pattern = layout("mail")[name].replace("INDENT", _INDENT).replace("MOMENT", _MOMENT).replace("LABELS", labels)
    return re.compile(pattern, re.MULTILINE | re.VERBOSE)


def _blanked(text: str, extents: Iterable[Extent]) -> str:
    pieces: list[str] = []
    done = 0
    for start, end in _merged(extents):
        pieces += text[done:start], re.sub(r"[^\r\n]+", lambda run: " " * len(run[0]), text[start:end])
        done = end
    return "".join(pieces) + text[done:]


def _merged(extents: Iterable[Extent]) -> tuple[Extent, ...]:
    merged: list[Extent] = []
    for start, end in sorted(extent for extent in extents if extent[0] < extent[1]):
        if merged and start <= merged[-1][1]:
            start, last = merged.pop()
            end = max(end, last)
        merged.append((start, end))
    return tuple(merged)
