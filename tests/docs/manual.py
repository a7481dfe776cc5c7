"""The manual's pages, and the examples in them."""

from pathlib import Path

from markdown_it import MarkdownIt

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]
REFERENCE = ROOT / "docs" / "reference.md"


def tokens(page):
    return MarkdownIt().enable("table").parse(page.read_text(encoding="utf-8"))


def inline(page, kind):
    return [child for token in tokens(page) for child in token.children or () if child.type == kind]


def blocks(page):
    """Each fenced block as its language, the rest of its opening line, and its text."""
    return [(*token.info.partition(" ")[::2], token.content) for token in tokens(page) if token.type == "fence"]


def tables(page):
    """Each table as rows of cells, the header first."""
    found, in_cell = [], False
    for token in tokens(page):
        if token.type == "table_open":
            found.append([])
        elif token.type == "tr_open":
            found[-1].append([])
        elif in_cell:
            found[-1][-1].append(token.content)
        in_cell = token.type in ("th_open", "td_open")
    return found
