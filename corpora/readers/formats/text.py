"""Plain text, Markdown and HTML files, with or without front matter."""

import re
import tomllib
from functools import cache
from typing import TYPE_CHECKING

from corpora import limits
from corpora.document import Document
from corpora.readers.files import File
from corpora.readers.formats.html import TEMPLATE_TAG, fragment_text, read_page
from corpora.readers.records import as_text

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

_FRONT_MATTER = re.compile(r"\s{0,9}(---|\+\+\+)[ \t]*\r?\n(.{0,100000}?)^(?:\1|\.\.\.)[ \t]*\r?$\n?", re.S | re.M)
_ESCAPED_UTF8 = re.compile(r"(?:\\x[C-F][0-9A-F](?:\\x[89AB][0-9A-F])+)+")  # as Jekyll's early importers wrote it
_FIELD = re.compile(r"^([\w-]+)[ \t]*[:=](.*)", re.M)


def read_text(file: File) -> Document:
    content = file.read_text()
    front = _FRONT_MATTER.match(content)
    fields = _front_matter(front[2], is_toml=front[1] == "+++", file=file) if front else {}
    # Front matter is blanked, not cut, so that offsets into a plain text still index its file.
    text = " " * front.end() + content[front.end() :] if front and fields else content
    if file.format == "text":
        breaks = [feed.end() for feed in re.finditer("\f", text)]
        return Document(file.name, text, columns=fields, pages=(0, *breaks) if breaks else ())
    if file.format == "markdown":
        text = _markdown_text(text.lstrip(), file)
    elif fields and not re.search(r"(?i)<body\b", text):
        text = fragment_text(text, file)
    else:
        text, tags = read_page(text, file)
        fields = tags | fields
    return Document(file.name, text, columns=fields)


def _front_matter(block: str, *, is_toml: bool, file: File) -> dict[str, str]:
    import yaml

    block = _ESCAPED_UTF8.sub(lambda run: bytes.fromhex(run[0].replace("\\x", "")).decode(errors="replace"), block)
    try:
        # The base loader leaves every value as it was written.
        fields = tomllib.loads(block) if is_toml else yaml.load(block, yaml.BaseLoader)
    except RecursionError:
        raise limits.too_deep(f"The front matter of {file}") from None
    except (yaml.YAMLError, ValueError):  # most often an unquoted colon in a title
        fields = {name: value.strip().strip("\"'") for name, value in _FIELD.findall(block)}
    if not isinstance(fields, dict) or all(" " in name for name in fields):  # prose between two rules
        return {}
    # What is nested is left out: by its aliases, YAML can make that of any size.
    return {name: as_text(value) for name, value in fields.items() if _is_flat(value)}


def _is_flat(value: object) -> bool:
    return not any(isinstance(item, list | dict) for item in (value if isinstance(value, list) else [value]))


def _markdown_text(markdown: str, file: File) -> str:
    if len(markdown) > limits.DOCUMENT_CHARACTERS:
        raise limits.too_long(file)
    parser = _markdown_parser()
    tokens = parser.parse(TEMPLATE_TAG.sub("", markdown))
    if any(token.level >= limits.NESTING for token in tokens):  # the parser drops whatever lies deeper
        raise limits.too_deep(file)
    return fragment_text(parser.renderer.render(tokens, parser.options, {}), file)


@cache
def _markdown_parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    # Blog exports indent their HTML, which would otherwise be read as code and keep its tags.
    parser = MarkdownIt("commonmark", {"maxNesting": limits.NESTING + 1})
    return parser.disable("code").enable(["table", "strikethrough"])
