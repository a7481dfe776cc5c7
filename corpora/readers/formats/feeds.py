"""RSS and Atom feeds, and the exports of WordPress and Blogger.

Each item is cut out and parsed by itself, so that a broken one cannot swallow those after it.
"""

import html
import re
from collections.abc import Iterator
from typing import Any

from corpora import limits
from corpora.errors import InputError
from corpora.readers.files import File
from corpora.readers.formats.html import fragment_text
from corpora.readers.records import Record

_BLOCK = 2**20
_MARK = re.compile(
    r"<!\[CDATA\[(?>(?:[^<\]]+|<(?!!\[CDATA\[)|\](?!\]>))*)(?:\]\]>|\Z)"
    r"|<(?P<end>/?)(?P<prefix>\w+:(?!item))?(?:(?P<item>item|entry)|rss|feed|RDF)(?:\s[^<>]*)?>"
)
_TITLE = re.compile(r"<((?:\w+:)?title)\b[^<>]*>(.{0,1000}?)</\1>", re.DOTALL)
_BODIES = ("content:encoded", "content", "description", "summary")
_DATES = ("wp:post_date", "pubDate", "published", "dc:date", "issued", "updated")
_STATES = ("wp:post_type", "wp:status", "wp:post_password", "blogger:type", "blogger:status", "app:draft")
_UNESCAPED = re.compile(rf"(<({'|'.join(_BODIES)}|title)(?:\s[^<>]*)?(?<!/)>)((?:(?!<\2[\s>]).)*?)(</\2>)", re.DOTALL)
_AMPERSAND = re.compile(r"(<!\[CDATA\[.*?(?:\]\]>|\Z))|&(?:#?\w+;)?", re.DOTALL)
_CONTROL = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f]")


def read_feed(file: File) -> Iterator[Record]:
    pieces = _pieces(file)
    head = next(pieces)
    if re.search(r"<!ENTITY\s", head):
        raise InputError(f"{file} defines XML entities, which can unpack without limit. Export it without them.")
    title = _TITLE.search(head)
    channel = _plain(_parse(f"<title>{title[2]}</title>", file), file) if title else ""
    for number, xml in enumerate(pieces, 1):
        place = Record({}, file, "item", number)
        yield place._replace(fields=_fields(_parse(xml, place), channel, place))


def _pieces(file: File) -> Iterator[str]:
    """What stands before the first item, and then each item. One that is never closed ends where the next begins."""
    marks = _marks(file)
    before, mark = next(marks, ("", None))
    if mark is None or mark["item"] or mark["end"]:
        raise InputError(f"{file} is not an RSS or Atom feed or a blog's export. Convert it to CSV or JSON.")
    is_head, last = True, mark
    for text, mark in marks:
        if is_head:
            is_head = False
            yield before + text
        elif last["item"] and not last["end"]:
            item = f"{last[0]}{text}</{last['prefix'] or ''}{last['item']}>"
            yield re.sub(f"(</?){last['prefix']}", r"\1", item) if last["prefix"] else item
        last = mark
    if last["item"] or not last["end"]:
        raise InputError(f"{file} is cut short, so items may be missing. Download or export it again.")


def _marks(file: File) -> Iterator[tuple[str, re.Match[str]]]:
    """Each tag that opens or closes the feed or an item, with the text before it."""
    text = ""
    with file.open_text() as stream:
        while more := stream.read(max(_BLOCK, len(text))):
            text, done = text + more, 0
            for mark in _MARK.finditer(text):
                if mark["end"] is not None:
                    yield text[done : mark.start()], mark
                    done = mark.end()
            if len(text := text[done:]) > limits.LINE_CHARACTERS:
                raise limits.too_long(f"An item of {file}")


def _parse(xml: str, place: object) -> Any:
    """Namespaces are declared outside the item, so its tags keep their customary prefixes."""
    from lxml import etree

    parser = etree.XMLParser(encoding="utf-8", recover=True, huge_tree=True, resolve_entities=False, no_network=True)
    item = etree.fromstring(xml.encode(errors="replace"), parser)
    if any("depth" in error.message for error in parser.error_log):
        raise limits.too_deep(place, limits.MARKUP_NESTING)
    if any(error.domain_name != "NAMESPACE" for error in parser.error_log) or len(parser.error_log) >= 100:
        xml = _UNESCAPED.sub(_escaped, _CONTROL.sub(" ", xml))
        xml = _AMPERSAND.sub(lambda mark: mark[1] or html.escape(html.unescape(mark[0])), xml)
        item = etree.fromstring(xml.encode(errors="replace"), parser)
    if item is None:
        raise InputError(f"{place} is not XML. Download or export it again.")
    return item


def _escaped(element: re.Match[str]) -> str:
    """Markup that should have been escaped, perhaps in a CDATA section that never ends."""
    content = element[3]
    if "<![CDATA[" in content:
        content = content.replace("<![CDATA[", "").replace("]]>", "").replace("&", "&amp;")
    return element[1] + content.replace("<", "&lt;") + element[4]


def _fields(item: Any, channel: str, place: Record) -> dict[str, Any]:
    children: dict[str, list[Any]] = {}
    for child in (*item.iterchildren("*"), *item.xpath("*[contains(name(), 'control')]/*")):
        children.setdefault(_name(child), []).append(child)

    def first(*names: str) -> str:
        return next((text for name in names for child in children.get(name, ()) if (text := _own_text(child))), "")

    title = _plain(children["title"][0], place) if "title" in children else ""
    bodies = [_plain(child, place) for name in _BODIES for child in children.get(name, ())]
    links = (link.get("href") for link in children.get("link", ()) if link.get("rel", "alternate") == "alternate")
    url = first("link") or next(links, "")
    terms = [category.get("term") or category.text or "" for category in children.get("category", ())]
    return {
        "id": first("guid", "id") or url,
        "text": max(bodies, key=len, default="") or title,
        "date": first(*_DATES),
        "source": first("source") or channel,
        "title": title,
        "url": url,
        "author": first("dc:creator", "author"),
        "categories": [term for term in terms if "/kind#" not in term],
        **dict(("blogger:kind", term.partition("/kind#")[2]) for term in terms if "/kind#" in term),  # noqa: C402
        **{name: first(name) for name in _STATES if name in children},
    }


def _name(element: Any) -> str:
    name = element.tag.rpartition("}")[2]
    return "app:draft" if name.endswith("draft") else f"{element.prefix}:{name}" if element.prefix else name


def _own_text(element: Any) -> str:
    """Atom gives an author its `name`, and a source its `title`."""
    inner = [child.text for child in element.iterchildren("*") if _name(child) in ("name", "title")]
    return ((inner[0] if inner else element.text) or "").strip()


def _plain(element: Any, place: object) -> str:
    from lxml import etree

    markup = etree.tostring(element, encoding="unicode", with_tail=False) if len(element) else element.text or ""
    if len(markup) > limits.DOCUMENT_CHARACTERS:
        raise limits.too_long(place)
    if element.get("type") in ("text", "text/plain") and not len(element):
        return markup.strip()
    return fragment_text(re.sub(r"(</?)title\b", r"\1span", markup), place)
