"""Joins the chains of tracked documents to the table, so that it counts descriptions and pronouns too."""

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace

from corpora.document import Document, Span
from entitydb.mention import Mention
from entitydb.table import Link, Table
from pipeline.track.labels import kind_of

# How often a mention of each level is joined to the right name on the development data: see accuracy_track.
RELIABILITY = {"NOM": 0.75, "PRO": 0.85}
_POSSESSIVE = re.compile(r"(?<=\w)\s?['’]s$|(?<=s)['’]$")
_RELATION = re.compile(r"\b(?:of|to|for|with|from|by|like|against|and|or)\s+$")
_PLURAL = frozenset(["we", "us", "our", "ours", "ourselves", "they", "them", "their", "theirs", "themselves"])


def join_chains(table: Table, documents: Iterable[Document], *, entity_type: str = "PER") -> Table:
    """The table with NOM and PRO links after its own. No name changes its row, so a chain never merges two rows."""
    names = defaultdict(list)
    for link in table.links:
        names[link.mention.doc_id].append(link)
    joined = [link for document in documents for link in _join(document, names[document.id], entity_type)]
    return replace(table, links=table.links + joined)


def _join(document: Document, names: list[Link], entity_type: str) -> Iterator[Link]:
    """A mention takes the row of the last name before it in its chain, or failing that of the first."""
    of_type = (span for span in document.mentions or () if kind_of(span.type) == kind_of(entity_type))
    spans = sorted((without_possessive(span, document.text) for span in of_type), key=_extent)
    named = _named(spans, names, document.text)
    chains = defaultdict(list)
    for span in spans:
        chains[span.entity].append(span)
    for chain in chains.values():
        links = [named[span] for span in chain if span in named]
        if not links or chain[0].entity is None:
            continue
        rows, name = Counter(link.entity_id for link in links), links[0]
        for span in chain:
            name = named.get(span, name)
            text = document.text[span.start : span.end]
            is_group = entity_type == "PER" and text.lower() in _PLURAL
            if span not in named and span.level in RELIABILITY and name.entity_id is not None and not is_group:
                where = document.id, span.start, span.end, text
                mention = Mention(*where, name.mention.date, name.mention.epoch, level=span.level)
                probability = name.probability * RELIABILITY[span.level] * rows[name.entity_id] / len(links)
                yield Link(mention, name.entity_id, probability)


def without_possessive(span: Span, text: str) -> Span:
    found = _POSSESSIVE.search(text, span.start, span.end)
    return span._replace(end=found.start()) if found else span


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
        near = spans[bisect_left(spans, (start - longest,), key=_extent) : bisect_left(spans, (end,), key=_extent)]
        about = [span for span in near if span.end == end or (span.level == "NAM" and span.end > start)]
        if about := [span for span in about if not _RELATION.search(text, span.start, start)]:
            named.setdefault(min(about, key=lambda span: (span.end != end, span.end - span.start)), link)
    return named
