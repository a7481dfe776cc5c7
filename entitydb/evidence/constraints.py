"""What the user has settled, in the model's terms."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import combinations

from entitydb.evidence.groups import Use
from entitydb.evidence.readings import Reading, plain_reading
from entitydb.mention import Mention
from entitydb.names.columns import Columns
from entitydb.names.parts import Name, split_name
from entitydb.prototypes import Prototypes

Key = tuple[str, ...]


@dataclass
class Constraints:
    """Aliases are named by their keys, and mentions by their places among the uses.

    `readings` fixes how an alias is read, and `second_names` gives its row other names to answer to.
    No row holds a pair of aliases in `apart`, or of mentions in `separate`. Each list in `together` shares a row.
    """

    readings: dict[Key, Reading] = field(default_factory=dict)
    second_names: dict[Key, list[Reading]] = field(default_factory=dict)
    apart: list[tuple[Key, Key]] = field(default_factory=list)
    together: list[list[int]] = field(default_factory=list)
    separate: list[tuple[int, int]] = field(default_factory=list)

    def renumber(self, places: dict[int, int]) -> None:
        """Move the mentions to their new places, and forget those that have none."""
        self.together = [kept for members in self.together if (kept := [places[at] for at in members if at in places])]
        self.separate = [(places[one], places[other]) for one, other in self.separate if {one, other} <= places.keys()]


def prototype_uses(prototypes: Prototypes, columns: Columns, constraints: Constraints, *, person: bool) -> list[Use]:
    """Each prototype as a mention in a document of its own, read as the user laid it out and in a row of its own."""
    uses = []
    for number, (name, reading) in enumerate(_prototype_names(prototypes, columns, person=person)):
        constraints.readings[name.key] = reading
        uses.append(Use(Mention(f"\0prototype {number}", 0, 0, ""), name))
    constraints.apart += combinations(dict.fromkeys(use.name.key for use in uses), 2)
    return uses


def _prototype_names(prototypes: Prototypes, columns: Columns, *, person: bool) -> Iterator[tuple[Name, Reading]]:
    for row in prototypes.rows if prototypes.lend_names else ():
        given, middle, surname = (
            tuple(
                word for piece in _pieces(columns.text_of(row, part)) for word in split_name(piece, person=person).words
            )
            for part in ("given", "middle", "surname")
        )
        titles, suffixes = (tuple(columns.text_of(row, part).split()) for part in ("title", "suffix"))
        if words := given + middle + surname:
            yield Name(words, titles, suffixes), plain_reading(given, middle, surname)


def _pieces(cell: str) -> list[str]:
    """Initials are read one by one, or "H. W." alone would be taken for an acronym."""
    return cell.replace(".", ". ").split() if "." in cell else [cell]
