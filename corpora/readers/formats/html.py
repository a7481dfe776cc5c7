"""HTML: the text that its reader sees, with a blank line between blocks, and what a page says of itself."""

import re
import warnings
from typing import Any

from corpora import limits
from corpora.readers.columns import layout

TEMPLATE_TAG = re.compile(r"\{%[^{}]*%\}|\{\{[<%][^{}]*\}\}|\[/?(?:caption|gallery|embed|audio|video)\b[^][]*\](?!\()")

_UNSEEN = {"head", "title", "script", "style", "template", "noscript", "svg", "iframe", "select", "button"}
_BLOCK = re.compile(
    "p|div|h[1-6]|li|[uod]l|d[td]|t[rdh]|table|caption|blockquote|pre|hr|section|article|main|header|footer|aside|nav"
    "|figure|figcaption|address|center|details|summary|form"
)
_SPACES = re.compile("  +")
_FOOTNOTE_MARK = re.compile(r"[\d\s\[\](),*†‡–-]*")
_SURROUNDINGS = (
    "//nav | //aside[not(ancestor::article)] | /html/body/header | /html/body/footer | //body//*[@id='comments' or "
    "@id='sidebar' or contains(concat(' ', @class, ' '), ' comments ') or @class='sidebar']"
)
_MENU_LINKS = 5  # outside its paragraphs, which shows that a page is part of a site
_LINKED_DATA_DATE = re.compile(r'"datePublished"\s*:\s*"(\d{4}-\d\d-\d\d)')
_META_NAMES = {
    "article:published_time": "date",
    "datepublished": "date",
    "dc.date": "date",
    "dc.date.issued": "date",
    "dcterms.date": "date",
    "pubdate": "date",
    "date": "date",
    "og:site_name": "site",
    "og:title": "title",
    "og:url": "url",
    "author": "author",
}


def fragment_text(html: str, place: object) -> str:
    """Blogs mark paragraphs by a blank line as often as by a tag, so a fragment's blank lines are kept."""
    return visible_text(parse(re.sub(r"\n[ \t\r]*\n", "<br><br>", TEMPLATE_TAG.sub("", html)), place))


def read_page(html: str, place: object) -> tuple[str, dict[str, str]]:
    """A page's main text, and what its tags say. The date is never that of a sidebar or a comment."""
    page = parse(html, place)
    if _label_articles(page):
        return visible_text(page), {}
    fields: dict[str, str] = {}
    for meta in page.iter("meta"):
        name = (meta.get("property") or meta.get("name") or meta.get("itemprop") or "").lower()
        if name in _META_NAMES and meta.get("content"):
            fields.setdefault(_META_NAMES[name], meta.get("content"))
    fields.setdefault("title", max(page.xpath("normalize-space(//title)").split(" | "), key=len))  # not the site's name
    if linked_data := _LINKED_DATA_DATE.search(html):
        fields.setdefault("date", linked_data[1])
    for element in page.xpath(_SURROUNDINGS):
        element.clear(keep_tail=True)
    main = found[0] if len(found := page.xpath("//main")) == 1 else page
    article = found[0] if len(found := main.xpath(".//article")) == 1 else main
    times = "string(.//time/@datetime[substring(., 5, 1) = '-'])"
    if len(set(article.xpath(".//time/@datetime"))) == 1 or article is not page:
        fields.setdefault("date", article.xpath(times))
    text = visible_text(main)
    if main.xpath("count(.//a[@href][not(ancestor::p)])") >= _MENU_LINKS:
        text = _article_within(text, page)
    return text, {name: str(value) for name, value in fields.items() if value}


def parse(html: str, place: object) -> Any:
    from lxml import etree

    parser = etree.HTMLParser(encoding="utf-8", huge_tree=True, remove_comments=True, remove_pis=True)
    # The parser ignores whatever follows these closing tags, though browsers show it.
    page = etree.fromstring(re.sub(r"(?i)</(?:html|body)\s*>", "", html).encode(errors="replace") or b" ", parser)
    if parser.error_log.filter_from_fatals():
        raise limits.too_deep(place, limits.MARKUP_NESTING)
    return etree.Element("html") if page is None else page


def visible_text(root: Any, *, quote_mark: str = "") -> str:
    """`quote_mark` starts each line of a blockquote."""
    from lxml import etree

    pieces = []
    inside = {"pre": 0, "blockquote": 0}
    walk = etree.iterwalk(root, events=("start", "end"))
    for event, element in walk:
        opening = event == "start"
        if element.tag in inside:
            inside[element.tag] += 1 if opening else -1
        if (is_block := _BLOCK.fullmatch(element.tag)) or (element.tag == "br" and opening):
            pieces.append(("\n\n" if is_block else "\n") + (quote_mark if inside["blockquote"] else ""))
        if opening and (element.tag in _UNSEEN or _is_footnote_mark(element)):
            walk.skip_subtree()
        elif text := element.text if opening else element is not root and element.tail:
            pieces.append(text if inside["pre"] else text.replace("\n", " ").replace("\r", " "))
    lines = map(str.strip, _SPACES.sub(" ", "".join(pieces).replace("\t", " ")).split("\n"))
    bare_mark = quote_mark.strip()
    return re.sub(r"\n\n\n+", "\n\n", "\n".join([line if line != bare_mark else "" for line in lines])).strip()


def _is_footnote_mark(element: Any) -> bool:
    return element.tag == "sup" and bool(_FOOTNOTE_MARK.fullmatch("".join(element.itertext())))


def _label_articles(page: Any) -> bool:
    """A news archive's download is read whole. What only its tags tell is written in front of the text."""
    for export in layout("exports").values():
        if "html_sign" in export and page.xpath(export["html_sign"]):
            for label, path in export.get("html_labels", {}).items():
                for element in page.xpath(path):
                    element.text = f"{label} {(element.text or '').lstrip()}"
            return True
    return False


def _article_within(text: str, page: Any) -> str:
    """trafilatura finds where the article starts and ends. Its own text would lack names that are links."""
    from lxml import etree

    with warnings.catch_warnings(action="ignore"):  # about proxies, as it is imported
        from trafilatura import extract

    found = extract(etree.tostring(page, encoding="unicode", method="html"), fast=True, include_comments=False)
    letters = re.sub(r"\W", "", found or "")
    blocks = text.split("\n\n")
    is_kept = [len(own := re.sub(r"\W", "", block)) > 25 and own[:40] in letters for block in blocks]
    if not any(is_kept):
        return text
    return "\n\n".join(blocks[is_kept.index(True) : len(blocks) - is_kept[::-1].index(True)])
