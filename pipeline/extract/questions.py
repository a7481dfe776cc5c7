"""The short texts that are put to the tagger about candidates, and what its answers say of each."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from pipeline.extract.candidates import Candidates

# The language of the model that is to answer, which is empty where one serves all, and the text.
Question = tuple[str, str]
Answers = Mapping[Question, Sequence[Sequence]]

NARROW, WIDE, WIDEST = 20, 50, 100  # characters on each side, and fewer beside a long name, which is its own context
OUTSIDE, PERSON, BODY, PLACE, OTHER = range(5)
UNKNOWN = 0.3  # the chance of a person where nothing is known
_LABELS = {"O": OUTSIDE, "PER": PERSON, "ORG": BODY, "LOC": PLACE}
_LONGEST = 400  # characters of neighbouring windows that are asked as one
_UNSTATED = 0.93, 0.05  # the chance of a person where a tagger gives only a label: PER, and any other
_EARLIER = 0.3  # the weight of an earlier answer about the same row
_SPACES = str.maketrans("\n\t", "  ")
_BREAK = re.compile(r"""[.?!。](?:(?<=[^\W\d]{4}.)"?\s|(?<=。))|\n\s*\n""")
_SENTENCE = re.compile(r"\S(?:.{0,600}(?<=\S)(?!\S)|\S{0,600})", re.DOTALL)


class Window(NamedTuple):
    """A question about the rows from `first` up to `stop`, whose text begins at `offset`."""

    question: Question
    offset: int
    first: int
    stop: int


class Tagged:
    """The tagger's latest answer for each row.

    `reach` is that of the window, or 0 for a row that it has not seen. Rows of one entity share a `tag` above 0.
    `guess` and `continues` are the screen's, or UNKNOWN.
    """

    def __init__(self, guess: np.ndarray, continues: np.ndarray) -> None:
        self.guess, self.continues, rows = guess, continues, len(guess)
        self.reach, self.label = np.zeros(rows, np.int8), np.zeros(rows, np.int8)
        self.personal, self.tag = np.zeros(rows, np.float32), np.zeros(rows, np.int32)

    def record(self, candidates: Candidates, windows: list[Window], answers: Answers, *, reach: int) -> None:
        if not windows:
            return
        rows = np.concatenate([np.arange(window.first, window.stop) for window in windows])
        owner = np.repeat(np.arange(len(windows)), [window.stop - window.first for window in windows])
        tags = [(number, *tag) for number, window in enumerate(windows) for tag in answers[window.question]]
        # A last tag that lies beyond every row spares the search a special case.
        numbers, starts, ends, labels, chances = zip(*tags, (len(windows), 0, 0, "O", 0.0), strict=True)
        label = np.array([_LABELS.get(name, OTHER) for name in labels])
        stated = np.array(chances, dtype=float)
        personal = np.where(np.isnan(stated), np.where(label == PERSON, *_UNSTATED), stated)
        offset, apart = np.array([window.offset for window in windows])[owner], np.array(numbers) << 32
        at = np.searchsorted(apart + ends, (owner << 32) + candidates.rows.start[rows] - offset, side="right")
        inside = (apart + starts)[at] < (owner << 32) + candidates.rows.end[rows] - offset
        earlier = _EARLIER * (self.reach[rows] > 0)
        self.personal[rows] = earlier * self.personal[rows] + (1 - earlier) * personal[at] * inside
        self.reach[rows], self.label[rows] = reach, label[at] * inside
        self.tag[rows] = (self.tag.max() + 1 + at) * (self.label[rows] != OUTSIDE)


def first_of_each(group: np.ndarray, digest: np.ndarray, quota: np.ndarray | int) -> np.ndarray:
    """The places of the first `quota` members of each group.

    Documents take turns in the order of their digests, so that new documents displace few earlier choices.
    """
    order = np.lexsort((digest, group))
    turn = np.empty(len(order), np.int64)
    turn[order] = np.arange(len(order)) - np.searchsorted(group[order], group[order])
    return np.flatnonzero(turn < quota)


def with_neighbours(candidates: Candidates, chosen: np.ndarray, *, most: int) -> np.ndarray:
    """A mask of rows, with the nearest of those that could be in the same names."""
    chosen, joined = chosen.copy(), candidates.joint[1:] > 0
    for _ in range(most):
        onward, backward = chosen[:-1] & joined, chosen[1:] & joined
        chosen[1:] |= onward
        chosen[:-1] |= backward
    return chosen


def windows_in(text: str, candidates: Candidates, rows: np.ndarray, *, reach: int, model: str) -> Iterator[Window]:
    """Questions about some rows of a document. Those that stand close together share one."""
    starts, ends = candidates.rows.start[rows].tolist(), candidates.rows.end[rows].tolist()
    first = 0
    for at, end in enumerate(ends):
        if at + 1 == len(ends) or starts[at + 1] - end > reach or ends[at + 1] - starts[first] > _LONGEST:
            start, end = starts[first], min(end, starts[first] + _LONGEST)
            left, right = _widened(text, start, end, max(reach - (end - start) // 2, reach // 2))
            yield Window((model, one_line(text[left:right])), left, rows[first], rows[at] + 1)
            first = at + 1


def _widened(text: str, start: int, end: int, reach: int) -> tuple[int, int]:
    """The span with the whole words within reach of it, in its sentence."""
    left, right = max(0, start - reach), end + reach
    if left and (space := text.find(" ", left - 1, start)) >= 0:
        left = space + 1
    if right < len(text) and (space := text.rfind(" ", end, right + 1)) >= 0:
        right = space
    for stop in _BREAK.finditer(text, left, start):
        left = stop.end()
    return left, stop_after.start() + 1 if (stop_after := _BREAK.search(text, end, right)) else right


def one_line(text: str) -> str:
    return text if text.isprintable() else text.translate(_SPACES)


def sentences(text: str) -> Iterator[tuple[int, int]]:
    """The spans of the sentences. One of more than 600 characters is cut."""
    stops = [stop.end() for stop in _BREAK.finditer(text)]
    for first, last in zip([0, *stops], [*stops, len(text)], strict=True):
        yield from (piece.span() for piece in _SENTENCE.finditer(text, first, last))
