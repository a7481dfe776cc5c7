"""Words in quotation marks, and the name that a verb of speech gives them to."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from entitydb.names.words import CAPITAL
from pipeline.describe.passage import Described, Passage

_MARK = re.compile(r"\"|''(?!')|[「」]|\n[^\S\n]*\n")
_SINGLY_QUOTED = re.compile(rf"(?<![\w',.])'({CAPITAL}(?:[^'\n]|\b'\b|\n(?!\s*\n)){{3,2000}}[,.?!])'(?!\w)")
_PAUSE = re.compile(r"[\s,，、—–-]*")
_FEWEST_WORDS = 3  # fewer are as often a term or a title as a person's words
_LONGEST_TITLE = 8  # words
_LONGEST_TAG = 200  # characters between a speaker and their words
_LONGEST_ROLE = 60  # characters before a speaker's name that no role explains
NOBODY = -1


class Quoted(NamedTuple):
    """The text between two marks. One that `is_open` ends with its paragraph."""

    start: int
    end: int
    is_open: bool = False


class Quotation(NamedTuple):
    """`speaker` indexes the passage's names. The pieces are what "she said" or a new paragraph interrupts."""

    speaker: int
    pieces: list[Quoted]


def find_quoted(text: str, *, spaces: bool) -> list[Quoted]:
    found: list[Quoted] = []
    start = None
    for mark in _MARK.finditer(text):
        before, after = text[mark.start() - 1 : mark.start()] or " ", text[mark.end() : mark.end() + 1] or " "
        if mark[0][0] == "\n":
            found += [] if start is None else [Quoted(start, mark.start(), is_open=True)]
            start = None
        elif spaces and before.isspace() and after.isalnum():
            start = mark.end()
        elif start is not None:
            found.append(Quoted(start, mark.start()))
            start = None
        elif not spaces or before.isspace() or not after.isspace():
            start = mark.end()
    return found or [Quoted(*single.span(1)) for single in _SINGLY_QUOTED.finditer(text)]


class Speech:
    """The verbs of speech of a passage that lie outside its quotations, each with its subject."""

    def __init__(self, passage: Passage, described: Sequence[Described]) -> None:
        self.passage, self.described = passage, described
        self.quoted = find_quoted(passage.text, spaces=passage.words.language.spaces)
        self._starts = [quoted.start for quoted in self.quoted]
        self._cores = [placed.core for placed in passage.names]
        self.verbs = [verb.span() for verb in passage.words.speech_verb.finditer(passage.text)]
        self.verbs = [verb for verb in self.verbs if self.quotation_at(verb[0]) == NOBODY]
        self.subjects = [self._subject(*verb) for verb in self.verbs]

    def quotation_at(self, offset: int) -> int:
        at = bisect_right(self._starts, offset) - 1
        return at if at >= 0 and offset < self.quoted[at].end else NOBODY

    def quotations(self, referents: Mapping[int, int]) -> Iterator[Quotation]:
        """`referents` maps the offset of a pronoun to the name that it stands for."""
        turns: list[Quotation] = []
        for at, quoted in enumerate(self.quoted):
            verb = self._verb_after(at)
            if verb is None and self._is_title(quoted):
                continue
            if verb is None and turns and turns[-1].pieces[-1] == self.quoted[at - 1] and self._resumes(at):
                turns[-1].pieces.append(quoted)
            elif (verb := self._verb_before(at) if verb is None else verb) is not None:
                name, start, _ = self.subjects[verb]
                turns.append(Quotation(referents.get(start, NOBODY) if name == NOBODY else name, [quoted]))
        return (turn for turn in turns if turn.speaker != NOBODY and self._is_speech(turn.pieces))

    def _subject(self, start: int, end: int) -> tuple[int, int, int]:
        """The name, if the subject is one, and where the subject starts and ends. Any other is the word before."""
        text, names, words = self.passage
        following = bisect_left(self._cores, start)
        # The nearest name may lie inside the appositive of the one that speaks.
        for at in range(max(0, following - 3), following):
            between = text[self.described[at].end : start] if 0 <= start - self.described[at].end < 30 else "-"
            is_inside = at and self.described[at - 1].end > names[at].start and self.described[at - 1].end > start
            if set(between.replace(",", " ").replace("，", " ").split()) <= words.speech_adverbs and not is_inside:
                return (NOBODY if self._is_object(at) else at), self.described[at].start, start
        before = text[max(0, start - 30) : start].rstrip()
        if before.rpartition(" ")[2].lower() in words.speech_adverbs:
            before = before.rpartition(" ")[0]
        if before[-1:].isalnum():
            word = before.split()[-1].lstrip("\"',")
            return NOBODY, max(0, start - 30) + len(before) - len(word), start
        return self._inverted_subject(end, following)

    def _is_object(self, at: int) -> bool:
        """True of the name in "a spokesman for Vennick said". Where names decline, any noun may stand for "for"."""
        text, _, words = self.passage
        before = text[max(0, self.described[at].start - 40) : self.described[at].start].split()[-3:]
        before = before[:-1] if before and before[-1] in words.determiners else before
        word = "".join(before[-1:])
        is_noun = word.isalpha() and word.lower() not in words.closed and not self.described[at].roles
        return word in words.prepositions or ("cases" in words.grammar and is_noun)

    def _inverted_subject(self, verb_end: int, following: int) -> tuple[int, int, int]:
        """The subject of "said Vennick" and "said Ostwick's aide Vennick", but not of "said Vennick's aide"."""
        text, names, words = self.passage
        for at in range(following, min(following + 2, len(names))):
            start, end = self.described[at].start, names[at].end
            unexplained = text[verb_end:start].split() if start - verb_end < _LONGEST_ROLE else ["."]
            unexplained = [word for word in unexplained if word not in words.speech_adverbs]
            if any(word in words.outside_phrases or not word[-1].isalpha() for word in unexplained):
                break
            after = text[end : end + 20]
            word = after.split()[0] if after[:1].isspace() and after.strip() else ""
            if words.has_wordnet:
                is_subject = not after.startswith("'") and (not word[:1].isalpha() or word in words.closed)
            else:
                is_subject = words.determiners.issuperset(unexplained) and not (word[:1].isupper() or words.noun(word))
            if is_subject:
                return at, verb_end, self.described[at].end
        return NOBODY, verb_end + 1, verb_end + 1

    def _verb_after(self, at: int) -> int | None:
        """The verb of a tag that follows the words, as in `"Yes," Vennick said`."""
        (text, _, words), quoted = self.passage, self.quoted[at]
        verb = bisect_left(self.verbs, (quoted.end,))
        limit = self.quoted[at + 1].start if at + 1 < len(self.quoted) else len(text)
        if quoted.is_open or verb == len(self.verbs) or self.verbs[verb][0] > min(limit, quoted.end + _LONGEST_TAG):
            return None
        tag = text[quoted.end : min(self.verbs[verb][0], self.subjects[verb][1])].lstrip("\"'」")
        last = text[quoted.start : quoted.end].rstrip()[-1:]
        if "\n\n" in tag or not (last in ",?!，" or tag.lstrip()[:1] in (",", "，", "—", "–", "-")):
            return None
        rest = [word for word in _PAUSE.sub(" ", tag, count=1).split() if word not in words.speech_adverbs]
        is_direct = self.subjects[verb][0] == NOBODY or words.outside_phrases.isdisjoint(rest)
        return verb if is_direct and not any(map(words.ends_sentence, rest)) else None

    def _verb_before(self, at: int) -> int | None:
        """The last verb before the words in their own sentence, as in `Vennick told the court, "Yes."`"""
        (text, _, words), start = self.passage, self.quoted[at].start
        verb = bisect_left(self.verbs, (start,)) - 1
        if verb < 0 or start - (end := self.verbs[verb][1]) > _LONGEST_TAG:
            return None
        lead = text[end:start].rstrip("\"'「 \n")
        is_cut = any(map(words.ends_sentence, lead.split())) or ("\n\n" in text[end:start] and lead[-1:] != ":")
        others = bisect_left(self._cores, start) - bisect_left(self._cores, max(self.subjects[verb][2], end))
        return None if is_cut or (others > 0 and lead[-1:] not in ",:") else verb

    def _resumes(self, at: int) -> bool:
        """Whether only the speaker's own tag, or the break of a paragraph, parts two quoted pieces."""
        (text, _, words), previous, start = self.passage, self.quoted[at - 1], self.quoted[at].start
        gap = text[previous.end : start].strip("\"' 「」")
        if previous.is_open:
            return not gap.strip()
        has_tag = self._verb_after(at - 1) is not None
        verbs = bisect_left(self.verbs, (start,)) - bisect_left(self.verbs, (previous.end,))
        is_cut = any(map(words.ends_sentence, gap.split()[:-1])) or (not has_tag and text[previous.end - 1] in ".?!")
        return verbs == has_tag and "\n\n" not in gap and len(gap) < _LONGEST_TAG and not (is_cut and gap)

    def _is_title(self, quoted: Quoted) -> bool:
        """True of "Meet the Mayor"."""
        text, _, words = self.passage
        tokens = text[quoted.start : quoted.end].split()
        has_capitals = all(not token[0].islower() or token in words.closed for token in tokens)
        return words.language.spaces and len(tokens) <= _LONGEST_TITLE and has_capitals

    def _is_speech(self, pieces: list[Quoted]) -> bool:
        """A word or two are speech only as a sentence of their own."""
        words = " ".join(self.passage.text[piece.start : piece.end] for piece in pieces).split()
        if not self.passage.words.language.spaces:
            return sum(map(len, words)) > 2 * _FEWEST_WORDS
        is_sentence = bool(words) and words[0][0].isupper() and not words[-1][-1].isalnum()
        return len(words) >= _FEWEST_WORDS or (is_sentence and not words[-1][0].isupper())
