"""The text that a reader of HTML or Markdown sees, with a blank line between blocks."""

import re
from functools import cache
from typing import TYPE_CHECKING, Any

from corpora import limits

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

_UNSEEN = {"head", "title", "script", "style", "template", "noscript", "svg", "iframe", "select", "button"}
_BLOCK = re.compile(
    "p|div|h[1-6]|li|[uod]l|d[td]|t[rdh]|table|caption|blockquote|pre|hr|section|article|main|header|footer|aside|nav"
    "|figure|figcaption|address|center|details|summary|form"
)
_SURROUNDINGS = "//nav | //aside[not(ancestor::article)] | /html/body/header | /html/body/footer"
_TEMPLATE_TAG = re.compile(r"\{%[^{}]*%\}|\{\{[<%][^{}]*\}\}|\[/?(?:caption|gallery|embed|audio|video)\b[^][]*\](?!\()")
_LINKED_DATA_DATE = re.compile(r'"datePublished"\s*:\s*"(\d{4}-\d\d-\d\d)')
_META_NAMES = {
    "article:published_time": "date",
    "datepublished": "date",
    "dc.date": "date",
    "dcterms.date": "date",
    "pubdate": "date",
    "og:site_name": "site",
    "date": "date",
    "author": "author",
}


def markdown_text(markdown: str, place: object) -> str:
    parser = _markdown_parser()
    tokens = parser.parse(_TEMPLATE_TAG.sub("", markdown))
    if any(token.level >= limits.NESTING for token in tokens):  # the parser drops whatever lies deeper
        raise limits.too_deep(place)
    return fragment_text(parser.renderer.render(tokens, parser.options, {}), place)


def fragment_text(html: str, place: object) -> str:
    """Blogs mark paragraphs by a blank line as often as by a tag, so a fragment's blank lines are kept."""
    return _visible_text(_parse(re.sub(r"\n[ \t\r]*\n", "<br><br>", _TEMPLATE_TAG.sub("", html)), place))


def page_fields(html: str, place: object) -> dict[str, str]:
    """A whole page's text without the site's menus, and what its tags say of its title, date and source."""
    page = _parse(html, place)
    fields = {"title": " ".join(page.xpath("string(//title)").split())}
    for meta in page.iter("meta"):
        name = (meta.get("property") or meta.get("name") or meta.get("itemprop") or "").lower()
        if name in _META_NAMES and meta.get("content"):
            fields.setdefault(_META_NAMES[name], meta.get("content"))
    if linked_data := _LINKED_DATA_DATE.search(html):
        fields.setdefault("date", linked_data[1])
    fields.setdefault("date", page.xpath("string(//time/@datetime[substring(., 5, 1) = '-'])"))
    for element in page.xpath(_SURROUNDINGS):
        element.clear(keep_tail=True)
    main = page.xpath("//main")
    fields["text"] = _visible_text(main[0] if len(main) == 1 else page)
    return fields


@cache
def _markdown_parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    # Blog exports indent their HTML, which would otherwise be read as code and keep its tags.
    parser = MarkdownIt("commonmark", {"maxNesting": limits.NESTING + 1})
    return parser.disable("code").enable(["table", "strikethrough"])


def _parse(html: str, place: object) -> Any:
    from lxml import etree

    parser = etree.HTMLParser(encoding="utf-8", huge_tree=True, remove_comments=True, remove_pis=True)
    # The parser ignores whatever follows these closing tags, though browsers show it.
    page = etree.fromstring(re.sub(r"(?i)</(?:html|body)\s*>", "", html).encode(errors="replace") or b" ", parser)
    if parser.error_log.filter_from_fatals():
        raise limits.too_deep(place, limits.MARKUP_NESTING)
    return etree.Element("html") if page is None else page


def _visible_text(root: Any) -> str:
    from lxml import etree

    pieces = []
    preformatted = 0
    walk = etree.iterwalk(root, events=("start", "end"))
    for event, element in walk:
        opening = event == "start"
        if element.tag == "pre":
            preformatted += 1 if opening else -1
        if _BLOCK.fullmatch(element.tag):
            pieces.append("\n\n")
        elif element.tag == "br" and opening:
            pieces.append("\n")
        if opening and element.tag in _UNSEEN:
            walk.skip_subtree()
        elif text := element.text if opening else element is not root and element.tail:
            pieces.append(text if preformatted else re.sub(r"[\r\n]", " ", text))
    lines = (re.sub(r"[ \t]+", " ", line).strip() for line in "".join(pieces).split("\n"))
    return re.sub(r"\n{3,}", "\n\n", "\n".join(lines)).strip()
