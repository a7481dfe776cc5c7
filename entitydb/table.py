"""The result of a fit: one row per entity, and each mention's link to a row."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from entitydb.mention import Mention


class Entity(NamedTuple):
    """A row. `name` is what an editor would print, and `fields` maps each filled column to its value.

    `probability` is that of the row being a person at all, and not a firm, a place or a stray word.
    """

    entity_id: int
    name: str
    fields: dict[str, str]
    probability: float = 1.0


class Link(NamedTuple):
    """A mention's row, or None for nobody, with the probability of that answer and the next likeliest row."""

    mention: Mention
    entity_id: int | None
    probability: float
    runner_up: int | None = None
    runner_up_probability: float = 0.0


class PossibleMatch(NamedTuple):
    """Two rows, and the probability that they are one entity."""

    first: int
    second: int
    probability: float


@dataclass
class Table:
    """`links` keeps the order of the mentions given. No id below `next_id` may go to a new entity.

    `parameters` is what the model learned, which linking needs. `diagnostics` only reports on the fit.
    `history` is what later corrections and runs need to know of earlier ids. All three are plain JSON.
    """

    columns: tuple[str, ...]
    entities: list[Entity]
    links: list[Link]
    next_id: int
    possible_matches: list[PossibleMatch] = field(default_factory=list)
    diagnostics: dict[str, Any] = field(default_factory=dict)
    entity_type: str = "PER"
    parameters: dict[str, Any] = field(default_factory=dict)
    history: dict[str, Any] = field(default_factory=dict)
