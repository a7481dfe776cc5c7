"""Ties from a titled short name to the full names that are, or never are, given that title.

A row's title urn learns from its short names too, so by itself it would let "President Halvorne" settle
in the row of a more famous Senator Halvorne.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from math import log

import numpy as np

from entitydb.evidence.discourse import Tie
from entitydb.evidence.groups import Grouping
from entitydb.model.default.corpus import Guide
from entitydb.names.words import OFFICES

_HELD, _MOST_HELD, _NEVER_HELD = 1.5, 3.0, -2.5
# A name needs this many titled uses before the lack of a title says anything.
_TITLED_USES = 5
_RIVALS = 6


def office_ties(grouping: Grouping, guide: Guide, within_documents: list[Tie]) -> Iterator[Tie]:
    groups, full_aliases = grouping.groups, grouping.full_aliases
    offices = [number for number, title in enumerate(grouping.titles) if title in OFFICES]
    titled = np.flatnonzero(np.isin(groups["title"], offices)).tolist()
    alias_of, title_of = groups["alias"].tolist(), groups["title"].tolist()
    held: dict[int, Counter[int]] = defaultdict(Counter)
    shorts = defaultdict(list)
    for group in titled:
        if alias_of[group] < full_aliases:
            held[alias_of[group]][title_of[group]] += 1
        else:
            shorts[alias_of[group], title_of[group]].append(group)
    seen_beside = {(alias_of[group], title_of[other]) for group, other, _ in within_documents}
    introduced = {other for group, other, _ in within_documents if alias_of[group] < full_aliases}

    for (alias, title), members in shorts.items():
        kin = guide.kin.items[guide.kin.starts[alias] : guide.kin.starts[alias + 1]].tolist()
        for full in [other for other in kin if other in held][:_RIVALS]:
            first_use = guide.uses.items[guide.uses.starts[full]]
            if count := held[full][title]:
                weight = min(_HELD + log(count) / 2, _MOST_HELD)
                yield from ((first_use, group, weight / (2 if group in introduced else 1)) for group in members)
            elif held[full].total() >= _TITLED_USES and (full, title) not in seen_beside:
                yield from ((first_use, group, _NEVER_HELD) for group in members)
