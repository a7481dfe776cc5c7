"""Applies the lines of format 2: edits of rows, in order. A row is known by some of its mentions, and by no id."""

from collections import Counter
from collections.abc import Mapping
from functools import cache
from typing import NamedTuple

from entitydb.corrections.draft import Draft
from entitydb.corrections.lines import Correction, NoMatchError, read_documents, read_places, split_mark
from entitydb.corrections.outcome import Outcome
from entitydb.corrections.places import best_match, context, is_in_phrase, occurrences, text_clues
from entitydb.mending import mend
from entitydb.mention import Mention


class Party(NamedTuple):
    """The row that a line means, and its mentions that bear the name.

    A later fit may have put them in somebody else's row, which is then not theirs `whole`.
    """

    row: int
    bearers: set[int]
    whole: bool


class Edits:
    def __init__(self, draft: Draft, texts: Mapping[str, str], outcome: Outcome) -> None:
        self._draft, self._texts, self._outcome = draft, texts, outcome
        self._view = cache(lambda doc_id: mend(texts.get(doc_id, "")))

    def apply(self, line: Correction) -> None:
        draft, outcome = self._draft, self._outcome
        with outcome.applying(line):
            match line.action:
                case "join":
                    self._join(line, self._party(line.name, line.name_at), self._party(line.other, line.other_at))
                case "separate":
                    one, other = self._party(line.name, line.name_at), self._party(line.other, line.other_at)
                    outcome.part(line, one.bearers, other.bearers)
                case "move":
                    outcome.move(line, self._selection(line), self._destination(line))
                case "remove":
                    outcome.move(line, self._selection(line), None)
                case "add":
                    span, row = self._span(line), self._destination(line)
                    outcome.move(line, {self._mention_over(line, *span)}, row)
                case "call":
                    outcome.rename(line, self._own_row(line.name, self._party(line.name, line.name_at)))
                case "keep" if line.text:
                    row = self._party(line.name, line.name_at).row
                    outcome.confirm(draft.members[row].intersection(draft.by_alias.get(line.text, ())))
                case "keep":
                    party = self._party(line.name, line.name_at)
                    draft.update(party.row, probability=1.0)
                    outcome.kept.add(party.row)
                    outcome.expect_together(line, party.bearers, party.bearers)
                case "gender":
                    outcome.values["genders"].append((self._party(line.name, line.name_at).row, line.other.lower()))
                case "roster":
                    if line.other and line.other not in draft.roster_ids():
                        raise NoMatchError(f"the roster has nobody with the id {line.other!r}")
                    outcome.values["roster_ids"].append((self._party(line.name, line.name_at).row, line.other))
                case "mixed":
                    outcome.mixed.add((self._party(line.name, line.name_at).row, line.text))

    def _party(self, text: str, cell: str) -> Party:
        """With `#here`, others have the name too, so it counts only in the documents of its places."""
        draft, (bare, mark), places = self._draft, split_mark(text), read_places(cell)
        if mark.startswith("new"):
            row = draft.survivor(self._outcome.strangers.get(f"{bare} #{mark}"))
            if row is None:
                raise NoMatchError(f"no earlier line gives {text!r} a mention")
            return Party(row, set(draft.members[row]), whole=True)
        found = [draft.at(place) for place in places]
        names = {draft.name(each[0]) for each in found if each} or {draft.parse(bare)}
        bearers = set().union(*map(draft.bearers, names))
        if mark:
            documents = {place.doc_id for place in places}
            bearers = {at for at in bearers if draft.mention(at).doc_id in documents}
        votes = Counter(row for each in found for row in draft.rows(each))
        if not votes and not mark:
            votes.update(draft.shown_as(bare)[:1] or draft.rows(bearers)[:1])
        if not votes:
            raise NoMatchError(f"nobody bears the name {bare!r}" + " in those documents" * bool(mark))
        row = max(votes, key=lambda row: (draft.entities[row].name == bare, votes[row], -row))
        whole = draft.entities[row].name == bare or any(draft.is_called(row, name) for name in names)
        return Party(row, bearers & draft.members[row] or set(draft.members[row]), whole)

    def _own_row(self, text: str, party: Party) -> int:
        if party.whole:
            return party.row
        self._draft.move(party.bearers, row := self._draft.new_row(split_mark(text)[0]))
        return row

    def _destination(self, line: Correction) -> int:
        if split_mark(line.name)[1].startswith("new"):
            return self._outcome.stranger(line.name)
        return self._own_row(line.name, self._party(line.name, line.name_at))

    def _join(self, line: Correction, one: Party, other: Party) -> None:
        draft = self._draft
        if one.row == other.row:
            self._outcome.confirm(other.bearers)
        else:
            row = self._own_row(line.name, one)
            if other.whole:
                draft.join(row, other.row)
            draft.move(other.bearers, row)
        self._outcome.expect_together(line, one.bearers, other.bearers)

    def _selection(self, line: Correction) -> set[int]:
        """One mention, or all that pass the line's tests: of row, spelling, document and phrase."""
        draft = self._draft
        if line.start is not None and line.doc_id:
            return {self._mention(line)}
        documents = read_documents(line)
        limits = [{at for doc_id in documents for at in draft.by_document.get(doc_id, ())}] if documents else []
        if line.text:
            limits.append(set(draft.by_alias.get(line.text, ())))
        if line.other:
            party = self._party(line.other, line.other_at)
            limits.append(draft.members[party.row] if party.whole or limits else party.bearers)
        found = set.intersection(*limits)
        if line.before or line.after:
            found = {at for at in found if self._is_in_phrase(draft.mention(at), line)}
        if not found:
            raise NoMatchError(
                f"no such mention reads {' '.join(filter(None, (line.before, line.text, line.after)))!r}"
            )
        return found

    def _is_in_phrase(self, mention: Mention, line: Correction) -> bool:
        view = self._view(mention.doc_id)
        span = view.position(mention.start), view.position(mention.end)
        return mention.origin == "text" and is_in_phrase(context(view.text, *span), line.before, line.after)

    def _mention(self, line: Correction) -> int:
        draft, origin = self._draft, line.origin or "text"
        here = [at for at in draft.by_document.get(line.doc_id, ()) if draft.mention(at).origin == origin]
        key = draft.parse(line.text).key
        alike = [at for at in here if not line.text or draft.name(at).key == key]
        if line.text and origin == "text" and (line.before or line.after) and line.doc_id in self._texts:
            start, end = self._span(line)
            alike = [at for at in alike if draft.mention(at).start < end and start < draft.mention(at).end]
        else:
            alike = [at for at in alike if draft.mention(at).start == line.start]
        if not alike:
            raise NoMatchError(f"document {line.doc_id!r} has no name {line.text!r} at that place")
        return alike[0]

    def _span(self, line: Correction) -> tuple[int, int]:
        """Where the line's words now stand in the document."""
        text = self._texts.get(line.doc_id, "")
        ends = dict(occurrences(text, line.text))
        if text.startswith(line.text, start := line.start or 0):
            ends[start] = start + len(line.text)
        candidates = ((offset, text_clues(*context(text, offset, end))) for offset, end in ends.items())
        least = 2 if line.before or line.after else 1
        offset = best_match(start, text_clues(line.before, line.after), candidates, least=least)
        if offset is None:
            raise NoMatchError(f"document {line.doc_id!r} no longer has {line.text!r} among the same words")
        return offset, ends[offset]

    def _mention_over(self, line: Correction, start: int, end: int) -> int:
        """The mention with this span. Any others that it overlaps become nobody."""
        draft = self._draft
        here = {at: draft.mention(at) for at in draft.by_document.get(line.doc_id, ())}
        under = {at for at, each in here.items() if each.origin == "text" and each.start < end and start < each.end}
        same = next((at for at in under if here[at][1:3] == (start, end)), None)
        draft.move(under - {same}, None)
        if same is not None:
            return same
        mention = Mention(line.doc_id, start, end, self._texts[line.doc_id][start:end], line.date or None)
        for like in list(here.values())[:1]:
            mention = mention._replace(date=like.date, epoch=like.epoch, language=like.language)
        return draft.add(mention)
