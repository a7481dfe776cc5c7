"""RSS and Atom feeds, and WordPress exports, which are RSS."""

import io
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from corpora import limits
from corpora.errors import InputError, NoDocumentsError, some
from corpora.options import Note
from corpora.readers.decoding import open_bytes, open_text, unpacked_size
from corpora.readers.formats.markup import fragment_text
from corpora.readers.record import Record

_DECLARED_ENCODING = re.compile(rb"""\s*<\?xml[^>]*encoding=["'](?!utf|iso-8859-1["']|us-ascii)([\w-]+)""", re.I)
_REFERENCE = re.compile(r"&#(?:x([0-9a-f]{4,})|([0-9]{5,}));?", re.I)
_CLOSED = re.compile(r"</(?:rss|feed|rdf:RDF)\s*>")
# What WordPress stores beside posts and pages. Other types are a site's own kinds of article.
_NOT_WRITING = re.compile(
    r"attachment|nav_menu_item|revision|custom_css|customize_changeset|oembed_cache|(wp|acf)[_-].*"
)


def read_feed(path: Path, encoding: str | None, note: Note) -> Iterator[Record]:
    feed = _parse(path, encoding)
    left_out: Counter[str] = Counter()
    for number, entry in enumerate(feed.entries, 1):
        if _NOT_WRITING.fullmatch(kind := entry.get("wp_post_type", "")):
            left_out[kind] += 1
        elif (status := entry.get("wp_status")) in ("trash", "auto-draft"):
            left_out[status] += 1
        else:
            record = Record({}, path, "item", number)
            yield record._replace(fields=_fields(entry, feed.feed, record.place))
    if left_out:
        note(f"Left out {left_out.total():,} WordPress items of {path} that are not posts: {some(list(left_out))}.")


def _parse(path: Path, encoding: str | None) -> Any:
    import feedparser

    limits.check_whole_file(path, unpacked_size(path))
    with open_bytes(path) as file:
        declared = _DECLARED_ENCODING.match(file.read(200))
    with open_text(path, encoding or (declared[1].decode() if declared else None)) as text:
        xml = _REFERENCE.sub(_valid_reference, text.read().lstrip())
    _check_limits(xml, path)
    # Given a string, the parser would treat it as an address or a file name.
    feed = feedparser.parse(
        io.BytesIO(xml.encode(errors="replace")),
        response_headers={"content-type": "application/xml; charset=utf-8"},
        sanitize_html=False,
        resolve_relative_uris=False,
    )
    if not feed.get("version"):
        raise NoDocumentsError(f"{path} is not an RSS or Atom feed or a WordPress export. Convert it to CSV or JSON.")
    if feed.bozo and not _CLOSED.search(xml[-2000:]):
        raise InputError(f"{path} is cut short, so items may be missing. Download or export it again.")
    return feed


def _valid_reference(reference: re.Match[str]) -> str:
    """Some feeds write an emoji as two halves, on which the parser fails."""
    code = int(reference[1], 16) if reference[1] else int(reference[2][:20])
    return "&#xFFFD;" if 0xD800 <= code <= 0xDFFF or code > 0x10FFFF else reference[0]


def _check_limits(xml: str, path: Path) -> None:
    from lxml import etree

    if re.search(r"<!ENTITY\s", xml.partition("<![CDATA[")[0]):
        raise InputError(f"{path} defines XML entities, which can unpack without limit. Export it without them.")
    parser = etree.XMLParser(encoding="utf-8", recover=True, huge_tree=True, resolve_entities=False)
    with suppress(etree.XMLSyntaxError):  # other faults are for the feed parser to judge
        etree.fromstring(xml.encode(errors="replace"), parser)
    if any("depth" in error.message for error in parser.error_log):
        raise limits.too_deep(path, limits.MARKUP_NESTING)


def _fields(entry: Any, channel: Any, place: str) -> dict[str, Any]:
    title = _plain(entry.get("title_detail"), place)
    bodies = [_plain(body, place) for body in (*entry.get("content", ()), entry.get("summary_detail"))]
    dates = (entry[name] for name in ("wp_post_date", "published", "updated") if name in entry)
    return {
        "id": entry.get("id") or entry.get("link"),
        "text": max(bodies, key=len) or title,
        "date": next(filter(None, dates), None),
        "source": entry.get("source", {}).get("title") or _plain(channel.get("title_detail"), place),
        "title": title,
        "author": entry.get("author"),
        "link": entry.get("link"),
    }


def _plain(detail: Any, place: str) -> str:
    if not detail:
        return ""
    if len(detail["value"]) > limits.DOCUMENT_CHARACTERS:
        raise limits.too_long(place)
    return str(detail["value"]) if detail["type"] == "text/plain" else fragment_text(detail["value"], place)
