"""Lines on pages, joined back into running text: in reading order, and without running heads or page numbers."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from statistics import median
from typing import NamedTuple

from corpora.readers.articles import is_heading

MARGIN = 0.12  # of the page's height, at its top and bottom
_PROSE_CHARACTERS = 20
_COLUMN_LINES = 4
_PAGE_NUMBER = re.compile(
    r"\W*(?:(?i:p|page|seite|página|pagina|strona|стр)\.? ?)?(?:\d{1,4}|[ivx]{1,5})(?: ?(?:/|[a-z]{2,3}) ?\d{1,4})?\W*"
)
_SENTENCE_END = re.compile(r"[.!?:。！？][\"'”’»)]?$")
_UNSPACED = re.compile("[\u3000-\u30ff\u4e00-\u9fff\uff00-\uffef]")


class Line(NamedTuple):
    """The box is measured from the top left, in heights of the page. `is_artifact` is the file's own word for it."""

    text: str
    left: float
    top: float
    right: float
    bottom: float
    is_artifact: bool = False

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def level(self) -> int:
        return round(self.bottom * 200)

    def is_level_with(self, other: "Line") -> bool:
        return abs(self.bottom - other.bottom) < max(self.height, other.height) / 2


def running_text(pages: Sequence[list[Line]]) -> tuple[str, tuple[int, ...], list[str]]:
    """The text, the offset at which each page starts, and the distinct running heads."""
    furniture = _furniture(pages)
    pieces: list[str] = []
    starts, size = [], 0
    last, last_room = None, 0.0
    for number, page in enumerate(pages):
        starts.append(size)
        lines = _joined(_in_order([line for line in page if (number, line) not in furniture]))
        leading = _leading(lines)
        for at, line in enumerate(lines):
            pieces.append((_between(last, line, leading if at else 0, room=last_room) if last else "") + line.text)
            size += len(pieces[-1])
            beside = lines[max(0, at - 8) : at + 9]
            last = line
            last_room = max((other.right for other in beside if other.left < line.right), default=0) - line.right
    heads = {re.sub(r"\d+", "#", line.text) for _, line in furniture if not _PAGE_NUMBER.fullmatch(line.text)}
    return "".join(pieces), tuple(starts), sorted(heads)


def _leading(lines: list[Line]) -> float:
    """The step from line to line within a paragraph, or 0 where there is no second line."""
    steps = sorted(below.bottom - above.bottom for above, below in pairwise(lines) if not above.is_level_with(below))
    steps = [step for step in steps if step > 0]
    return steps[len(steps) // 10] if steps else 0


def _between(last: Line, line: Line, leading: float, *, room: float) -> str:
    """A line that was wrapped runs on. One with `room` for the next word was ended on purpose."""
    if leading and line.bottom > last.bottom:
        is_new = line.bottom - last.bottom > min(1.25 * leading, 2.6 * line.height)
    else:  # a new column or page
        is_new = bool(_SENTENCE_END.search(last.text)) and not re.search(r"\b[A-Z][a-z]{0,2}\.$", last.text)
    if is_new or not 0.75 < line.height / (last.height or 1) < 1.33 or is_heading(line.text):
        return "\n\n"
    first_word = (line.right - line.left) * (len(line.text.split(" ", 1)[0]) + 2) / len(line.text)
    if _UNSPACED.match(line.text) and _UNSPACED.match(last.text[-1]):
        return "" if room < 2 * line.height else "\n"
    is_wrapped = room < 1.2 * first_word and len(last.text) >= _PROSE_CHARACTERS and not last.text.endswith("-")
    return " " if is_wrapped and not re.match(r"[A-Z][\w-]+: ", line.text) else "\n"


def _joined(parts: list[Line]) -> list[Line]:
    """The parts of one line, which justification or a table has set wide apart."""
    lines: list[Line] = []
    for part in parts:
        if lines and (last := lines[-1]).is_level_with(part) and part.left > last.left:
            gap = "\t" if part.left - last.right > 4 * part.height else " "
            lines[-1] = last._replace(text=last.text + gap + part.text, right=part.right)
        else:
            lines.append(part)
    return lines


def _in_order(lines: list[Line]) -> list[Line]:
    """Files draw one column after the other, as a rule. One that draws across its columns is sorted."""
    crossings = Counter(
        round(after.left * 200)
        for before, after in pairwise(lines)
        if before.right < after.left
        and abs(before.top - after.top) < before.height
        and min(len(before.text), len(after.text)) >= _PROSE_CHARACTERS
    )
    gutters = [(edge - 1) / 200 for edge, count in crossings.items() if count >= _COLUMN_LINES]
    if not gutters:
        return lines
    across = [line.top for line in lines if any(line.left < gutter < line.right for gutter in gutters)]

    def place(line: Line) -> tuple[int, int, float]:
        band = sum((top <= line.top) + (top < line.top) for top in across)
        return band, sum(gutter <= line.left for gutter in gutters), line.top

    return sorted(lines, key=place)


def _furniture(pages: Sequence[list[Line]]) -> set[tuple[int, Line]]:
    """Lines in the margins that stand apart, or that recur but for a number that keeps step with the pages."""
    marginal = [
        (number, line)
        for number, page in enumerate(pages)
        for line in page
        if (line.bottom < MARGIN or line.top > 1 - MARGIN) and not is_heading(line.text)
    ]
    found = {(number, line) for number, line in marginal if _stands_apart(line, pages[number])}
    recurring: dict[tuple[object, ...], list[tuple[int, Line]]] = defaultdict(list)
    for number, line in marginal:
        for key in _keys(line, number):
            recurring[key].append((number, line))
    for places in recurring.values():
        count, span = len({number for number, _ in places}), places[-1][0] - places[0][0] + 1
        if count >= max(2, min(3, len(pages) - 1), span / 3):
            found.update(places)
    # Where the margins are narrow, the text itself stands at that height on other pages.
    heads = Counter(level for _, level in {(number, line.level) for number, line in found})
    texts = Counter(level for _, level in {(number, line.level) for number, line in marginal})
    found = {(number, line) for number, line in found if 2 * heads[line.level] > texts[line.level]}
    found |= {(number, line) for number, line in marginal if line.is_artifact}
    # A head may be drawn in several parts, such as a title and a number.
    return found | {(number, line) for number, known in found for line in pages[number] if line.is_level_with(known)}


def _keys(line: Line, page: int) -> Iterator[tuple[object, ...]]:
    yield line.top < 0.5, line.text
    for digits in re.finditer(r"\d{1,9}", line.text):
        yield line.top < 0.5, line.text[: digits.start()], int(digits[0]) - page, line.text[digits.end() :]


def _stands_apart(line: Line, page: list[Line]) -> bool:
    """What shows on one page: a number at its edge, or a line there that is no heading and well clear of the text."""
    others = [other for other in page if not other.is_level_with(line)]
    if any((other.top < line.top) == (line.top < 0.5) for other in others):
        return False
    if _PAGE_NUMBER.fullmatch(line.text):
        return True
    gap = min((abs(other.top - line.top) for other in others), default=0)
    size = line.height / (median(other.height for other in others) or 1) if others else 0
    blank_line = 2.2 * min(_leading(others) or 1, 1.5 * line.height) if others[1:] else 2.5 * line.height
    is_outside = line.bottom < 0.085 or line.top > 0.915
    return is_outside and size < 1.05 and gap > (2 * line.height if size < 0.9 else blank_line)
