"""A text that holds many documents: a news archive's download, cut into articles, or a long book, into chapters."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import pairwise
from typing import Any

from corpora.document import Document
from corpora.readers.columns import layout, plain_name

_BOOK_CHARACTERS, _CHAPTER_CHARACTERS = 30_000, 500
_HEAD_CHARACTERS = 4_000  # what lies further above an article is the download's cover page
_CHAPTER = re.compile(
    r"""^[ \t\f]*(?P<heading>
        (?![a-z])(?i:chapter|kapitel|chapitre|cap[ií]tulo|capitolo|hoofdstuk|rozdział|kapitola|глава|stave|canto)
        [ \t]+(?:\d+|[^\Wa-z][\w-]*|\w+(?=\W*$))\b (?:[.:—–\ -]{1,4}[^\sa-z].{0,80}|\.)?
      | [^\Wa-z]\w+\ (?i:kapitel)\.?
      | 第[\d一二三四五六七八九十百零]+[章回].{0,40}
    )[ \t\r]*$""",
    re.MULTILINE | re.VERBOSE,
)
_NUMERAL = re.compile(r"(?<=\n)\r?\n[ \t]*(?P<heading>[IVXL]+\.?)[ \t\r]*$", re.MULTILINE)


def is_heading(line: str) -> bool:
    """Whether a line parts articles or chapters, so that it is no running head, however often it recurs."""
    return bool(_CHAPTER.match(line)) or any(export["parts"].match(line) for export in _exports().values())


def split_articles(document: Document) -> tuple[str, list[Document]]:
    """The archive's name and the articles, if this is a download. Their fields are among their columns."""
    text = document.text
    for name, export in _exports().items():
        if any(hint in text for hint in export["hints"]) and export["parts"].search(text):
            articles = [_article(document, export, *bounds) for bounds in _bounds(text, export)]
            if any("date" in article.columns for article in articles):
                return name, _numbered(articles)
    return "", []


def split_chapters(document: Document) -> list[Document]:
    """What stands before the first chapter is number 0. A table of contents stays with it."""
    text = document.text
    for pattern in (_CHAPTER, _NUMERAL) if len(text) >= _BOOK_CHARACTERS else ():
        marks = list(pattern.finditer(text))
        ends = [*(mark.start() for mark in marks[1:]), len(text)]
        marks = [mark for mark, end in zip(marks, ends, strict=False) if end - mark.end() >= _CHAPTER_CHARACTERS]
        # The last line of the contents is followed by the preface, and comes again as the last chapter.
        if (
            len(marks) > 2
            and marks[0]["heading"].split()[:2] == marks[-1]["heading"].split()[:2] != marks[1]["heading"].split()[:2]
        ):
            marks = marks[1:]
        if len(marks) >= 3:
            starts = [0, *(mark.start("heading") for mark in marks), len(text)]
            headings = ["", *(mark["heading"].strip() for mark in marks)]
            chapters = [
                _part(document, start, end, {"heading line": heading, "offset in file": str(start)})._replace(
                    id=f"{document.id}#{number}", order=number
                )
                for number, (heading, (start, end)) in enumerate(zip(headings, pairwise(starts), strict=True))
            ]
            return [chapter for chapter in chapters if chapter.text.strip()]
    return []


@cache
def _exports() -> dict[str, dict[str, Any]]:
    def compiled(value: Any) -> Any:
        return re.compile(value, re.MULTILINE) if isinstance(value, str) else list(map(compiled, value))

    patterns = ("sign", "body", "tail", "head", "label", "noise")
    return {
        name: export
        | {key: compiled(export[key]) for key in patterns if key in export}
        | {"parts": compiled(export.get("starts") or export["ends"])}
        for name, export in layout("exports").items()
    }


def _bounds(text: str, export: dict[str, Any]) -> Iterator[tuple[int, int, dict[str, str]]]:
    """What has no sign of an article is a cover page or a closing notice."""
    start, is_numbered = 0, False
    for mark in (*export["parts"].finditer(text), None):
        end = mark.start() if mark else len(text)
        if is_numbered or export["sign"].search(text[start:end]):
            yield start, end, _groups(mark)
        start, is_numbered = mark.end() if mark else end, "starts" in export


def _article(document: Document, export: dict[str, Any], start: int, end: int, fields: dict[str, str]) -> Document:
    text = document.text[start:end].replace("\xa0", " ")
    first = next((body.end() for pattern in export["body"] if (body := pattern.search(text))), 0)
    last = tail.start() if (tail := export["tail"].search(text, first)) else len(text)
    head = text[max(0, first - _HEAD_CHARACTERS) : first]
    lines = "".join(f"{line.strip()}\n" for line in head.split("\n") if line.strip())
    for pattern in export["head"]:
        fields = _groups(pattern.search(lines)) | fields
    if "label" in export:
        fields |= _labelled(head, export) | _labelled(text[last:], export)
    body = text[first:last]
    first += len(body) - len(body.lstrip())
    article = _part(document, start + first, start + first + len(body.strip()), fields)
    if "noise" in export:
        return article._replace(text=export["noise"].sub(lambda noise: " " * len(noise[0]), article.text))
    return article


def _labelled(text: str, export: dict[str, Any]) -> dict[str, str]:
    """A field runs to the end of its paragraph."""
    fields = {}
    pieces = export["label"].split(text)
    for label, rest in zip(pieces[1::2], pieces[2::2], strict=True):
        value = re.split(r"\n\s*\n|\nBody\s*$", rest.strip(), maxsplit=1)[0]
        name = plain_name(label)
        if value:
            fields[export.get("names", {}).get(name, name)] = " ".join(value.split())
    return fields


def _groups(match: re.Match[str] | None) -> dict[str, str]:
    return {name: " ".join(value.split()) for name, value in (match.groupdict() if match else {}).items() if value}


def _numbered(articles: list[Document]) -> list[Document]:
    return [article._replace(id=f"{article.id}#{number}") for number, article in enumerate(articles, 1)]


def _part(document: Document, start: int, end: int, fields: dict[str, str]) -> Document:
    """The pages before it have no length, so that each keeps its number."""
    return document._replace(
        text=document.text[start:end],
        columns={**document.columns, **fields},
        pages=tuple(max(0, page - start) for page in document.pages if page <= max(start, end - 1)),
    )
