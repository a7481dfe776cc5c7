"""Files that are one document each: plain text, Markdown and HTML, with or without front matter."""

import re
import tomllib
from pathlib import Path
from typing import Any

from corpora import limits
from corpora.readers.decoding import format_suffix, open_text
from corpora.readers.formats.markup import fragment_text, markdown_text, page_fields
from corpora.readers.record import Record

PLAIN = (".txt", ".text")
MARKDOWN = (".md", ".markdown", ".mdown", ".mkd", ".mdx")
HTML = (".html", ".htm", ".xhtml")
PAGE_SUFFIXES = (*PLAIN, *MARKDOWN, *HTML)

_FRONT_MATTER = re.compile(r"\s{0,9}(---|\+\+\+)[ \t]*\r?\n(.{0,100000}?)^(?:\1|\.\.\.)[ \t]*\r?$\n?", re.S | re.M)
_ESCAPED_UTF8 = re.compile(r"(?:\\x[C-F][0-9A-F](?:\\x[89AB][0-9A-F])+)+")  # as Jekyll's early importers wrote it
_FIELD = re.compile(r"^([\w-]+)[ \t]*[:=](.*)", re.M)


def read_page(path: Path, encoding: str | None) -> tuple[Record, str]:
    """A page's own fields, and the text or markup of its body."""
    with open_text(path, encoding) as file:
        content = file.read(limits.DOCUMENT_CHARACTERS + 1)
    if len(content) > limits.DOCUMENT_CHARACTERS:
        raise limits.too_long(path)
    front = _FRONT_MATTER.match(content)
    fields = _front_matter(front[2], is_toml=front[1] == "+++", path=path) if front else {}
    # Front matter is blanked, not cut, so that offsets into a plain text still index its file.
    body = " " * front.end() + content[front.end() :] if front and fields else content
    suffix = format_suffix(path)
    if suffix in MARKDOWN:
        body = markdown_text(body.lstrip(), path)
    elif suffix in HTML and fields and not re.search(r"(?i)<body\b", body):
        body = fragment_text(body, path)
    elif suffix in HTML:
        tags = page_fields(body, path)
        body = tags.pop("text")
        fields = {name: value for name, value in tags.items() if value} | fields
    return Record(fields, path), body


def _front_matter(block: str, *, is_toml: bool, path: Path) -> dict[str, Any]:
    import yaml

    block = _ESCAPED_UTF8.sub(lambda run: bytes.fromhex(run[0].replace("\\x", "")).decode(errors="replace"), block)
    try:
        # The base loader leaves every value as it was written.
        fields = tomllib.loads(block) if is_toml else yaml.load(block, yaml.BaseLoader)
    except RecursionError:
        raise limits.too_deep(f"The front matter of {path}") from None
    except (yaml.YAMLError, ValueError):  # most often an unquoted colon in a title
        fields = {name: value.strip().strip("\"'") for name, value in _FIELD.findall(block)}
    if not isinstance(fields, dict) or all(" " in name for name in fields):  # prose between two rules
        return {}
    return {name: value for name, value in fields.items() if not isinstance(value, list | dict)}
