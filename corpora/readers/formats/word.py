"""Word, OpenDocument text and RTF, as they read with all changes accepted, and without headers or comments."""

import re
from collections.abc import Iterator
from typing import Any
from zipfile import ZipFile

from corpora import limits
from corpora.document import Document
from corpora.errors import InputError, quoted
from corpora.readers.files import File, decoded
from corpora.readers.formats.archives import open_zip

_WORD_PARTS = [re.compile(rf"word/{part}\d*\.xml") for part in ("document", "footnotes", "endnotes")]
_SPACING = {"tab": "\t", "br": "\n", "cr": "\n", "line-break": "\n", "s": " ", "noBreakHyphen": "-"}
# Fallback repeats a text box for older programs.
_UNSEEN_IN_WORD = {"pPr", "rPr", "del", "moveFrom", "Fallback", "rt"}
_UNSEEN_IN_OPENDOCUMENT = {"tracked-changes", "annotation", "note-citation", "binary-data", "title", "desc", "forms"}
_RTF_PICTURE = re.compile(r"(?<=[\s}])[0-9a-fA-F\r\n]{1000,}")


def read_word(file: File) -> Document:
    """python-docx lists paragraphs without insertions, text boxes and notes, and spends most of its time on styles."""
    with open_zip(file) as archive:
        names = [name for part in _WORD_PARTS for name in archive.namelist() if part.fullmatch(name)]
        roots = [_parsed(archive, name, file) for name in names or ["word/document.xml"]]
    return _document(file, (text for root in roots for text in _paragraphs(root, _UNSEEN_IN_WORD, text_tag="t")))


def read_opendocument(file: File) -> Document:
    with open_zip(file) as archive:
        root = _parsed(archive, "content.xml", file)
    return _document(file, _paragraphs(root, _UNSEEN_IN_OPENDOCUMENT, text_tag=None))


def read_rtf(file: File) -> Document:
    from striprtf.striprtf import rtf_to_text

    rtf = decoded(file.read_bytes()).rstrip("\0\r\n ")
    if not rtf.lstrip().startswith("{\\rtf") or not rtf.endswith("}"):
        raise InputError(f"{file} is not a whole RTF file. Save it again.")
    if len(rtf := _RTF_PICTURE.sub("", rtf)) > limits.LINE_CHARACTERS:
        raise limits.too_long(file)
    try:
        # The library ends a line, a paragraph and a cell alike.
        text = rtf_to_text(re.sub(r"(?<!\\)\\(?:par|cell)(?![a-z])", r"\\par\\par", rtf), errors="replace")
    except (LookupError, ValueError) as error:
        raise InputError(f"{file} is not a whole RTF file ({quoted(error)}). Save it again.") from error
    whole = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")  # RTF writes an emoji as two halves
    return _document(file, iter(whole.split("\n\n")))


def _parsed(archive: ZipFile, name: str, file: File) -> Any:
    from lxml import etree

    try:
        return etree.fromstring(archive.read(name), etree.XMLParser(resolve_entities=False))
    except (KeyError, SyntaxError) as error:
        raise InputError(f"{file} is damaged or locked. Save it again, without a password.") from error


def _document(file: File, paragraphs: Iterator[str]) -> Document:
    return Document(file.name, "\n\n".join(filter(None, map(str.strip, paragraphs))))


def _paragraphs(root: Any, unseen: set[str], *, text_tag: str | None) -> Iterator[str]:
    """A note or a text box inside a paragraph follows it, so that it cannot part a name."""
    from lxml import etree

    open_paragraphs: list[list[str]] = [[]]
    inner: list[str] = []
    walk = etree.iterwalk(root, events=("start", "end"))
    for event, element in walk:
        tag = element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""
        if event == "end":
            if tag in ("p", "h"):
                text = "".join(open_paragraphs.pop())
                if len(open_paragraphs) > 1:
                    inner.append(text)
                else:
                    yield from (text, *inner)
                    inner.clear()
            if element.tail and not text_tag:
                open_paragraphs[-1].append(element.tail)
        elif tag in unseen or not tag:  # or an entity, which stays unresolved
            walk.skip_subtree()
        else:
            if tag in ("p", "h"):
                open_paragraphs.append([])
            open_paragraphs[-1].append(_SPACING.get(tag, "") + (element.text or "" if text_tag in (None, tag) else ""))
