"""Joins the chains of tracked documents to the table, so that it counts descriptions and pronouns too."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace

from corpora.document import Span
from entitydb.names.parts import without_clitic
from entitydb.table import Link, Table
from pipeline.track.lexicon import ENGLISH, PRONOUNS
from pipeline.track.mentions import kind_of, reading_order
from pipeline.track.tracked import Antecedents, Tracked

# A chain's pronouns are right or wrong together. Past 0.7, five in six are right in documents held out from the fit.
_LIKELY = {"NOM": 0.6, "PRO": 0.7}
_RELATION = re.compile(r"\b(?:of|to|for|with|from|by|like|against|and|or)\s+$")

Belief = dict[int | None, float]  # the probability of each row


def join_chains(table: Table, documents: Iterable[Tracked], *, entity_type: str = "PER") -> Table:
    """The table with NOM and PRO links after its own. No name changes its row, so a chain never merges two rows."""
    names = defaultdict(list)
    for link in table.links:
        names[link.mention.doc_id].append(link)
    joined = [link for each in documents for link in _join(each, names[each.document.id], entity_type)]
    return replace(table, links=table.links + joined)


def _join(tracked: Tracked, names: list[Link], entity_type: str) -> Iterator[Link]:
    """Only a likely link is kept."""
    document, text = tracked.document, tracked.document.text
    spans = [without_possessive(span, text) for span in sorted(document.mentions or (), key=reading_order)]
    of_type = {span for span in spans if kind_of(span.type) == kind_of(entity_type)}
    named = _named(sorted(of_type, key=_extent), names, text)
    for span, belief in zip(spans, _beliefs(spans, tracked.antecedents, named), strict=True):
        row = max(belief, key=belief.__getitem__, default=None)
        words = text[span.start : span.end]
        is_group = entity_type == "PER" and PRONOUNS.get(words.lower()) in ("we", "they")
        if span in named or is_group:
            continue
        if row is not None and span.level in _LIKELY and belief[row] > _LIKELY[span.level]:
            mention = names[0].mention._replace(start=span.start, end=span.end, text=words, pruned="", level=span.level)
            yield Link(mention, row, min(belief[row], 1.0))


def _beliefs(spans: list[Span], antecedents: list[Antecedents], named: dict[Span, Link]) -> list[Belief]:
    """p(row | mention) = Σ p(name | mention) p(row | name). A name that the table lacks follows the one before it."""
    beliefs: list[Belief] = [defaultdict(float) for _ in spans]
    for number in sorted(range(len(spans)), key=lambda at: spans[at] not in named and spans[at].level != "NAM"):
        if link := named.get(spans[number]):
            beliefs[number][link.entity_id] = link.probability
            continue
        for name, probability in antecedents[number]:
            for row, share in list(beliefs[name].items()):
                beliefs[number][row] += probability * share
    return beliefs


def without_possessive(span: Span, text: str) -> Span:
    words = without_clitic(text[span.start : span.end].replace("’", "'"), ENGLISH).rstrip("' ")
    return span._replace(end=span.start + len(words)) if words else span


def _extent(span: Span) -> tuple[int, int]:
    return span.start, span.end


def _named(spans: list[Span], names: list[Link], text: str) -> dict[Span, Link]:
    """Pair each of the table's names with the shortest span that is about it.

    "Senator Ruiz" and "candidate Ruiz" are about Ruiz, and "Ruiz's wife" and "a friend of Ruiz" are not.
    """
    named: dict[Span, Link] = {}
    longest = max((span.end - span.start for span in spans), default=0)
    for link in names:
        _, start, end, *_ = link.mention
        near = spans[bisect_left(spans, (start - longest, 0), key=_extent) : bisect_left(spans, (end, 0), key=_extent)]
        about = [span for span in near if span.end == end or (span.level == "NAM" and span.end > start)]
        if about := [span for span in about if not _RELATION.search(text, span.start, start)]:
            named.setdefault(min(about, key=lambda span: (span.end != end, span.end - span.start)), link)
    return named
