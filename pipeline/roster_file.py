"""Reads the user's own list of people."""

import re
from pathlib import Path

from corpora.readers.columns import column_named
from corpora.readers.lists import list_cell, named_cells
from entitydb.errors import EntityDBError
from entitydb.roster.index import Listed

_OWN = ("name", "id", "aliases", "gender")
_UNNAMED = re.compile(r"column \d+")  # as the reader heads what follows a stray separator
_GENDERS = {
    **dict.fromkeys(("woman", "female", "f", "w"), "woman"),
    **dict.fromkeys(("man", "male", "m"), "man"),
    **dict.fromkeys(("other", "nonbinary", "non-binary", "x"), "other"),
    **dict.fromkeys(("", "unknown", "na", "n/a", "?"), ""),
}


def read_roster(path: Path) -> list[Listed]:
    """Somebody with no `id` takes their name for one."""
    people: dict[str, tuple[int, Listed]] = {}
    for record, cells in named_cells(path, _OWN[:1], _OWN[1:], encoding=None):
        name, roster_id, aliases, gender = map(_plain, cells)
        place, roster_id = f"{path}, line {record.number}", roster_id or name
        own = {column_named(column, tuple(record.fields)) for column in _OWN}
        columns = {key: _plain(list_cell(cell)) for key, cell in record.fields.items() if key and key not in own}
        columns = {key: cell for key, cell in columns.items() if cell or not _UNNAMED.fullmatch(key)}
        if not name:
            raise EntityDBError(f"{place} has no name. Fill it in, or delete the line.")
        if gender.lower() not in _GENDERS:
            raise EntityDBError(f"{place}: the gender is {gender!r}. Write woman, man or other, or leave it empty.")
        others = tuple(filter(None, map(str.strip, aliases.split(";"))))
        person = Listed(roster_id, name, others, _GENDERS[gender.lower()], columns)
        line, earlier = people.setdefault(roster_id, (record.number, person))
        if earlier != person:
            raise EntityDBError(
                f"{place} lists {roster_id!r} again, after line {line}. "
                "Keep one line for each person, and give namesakes different values in a column named id."
            )
    if not people:
        raise EntityDBError(f"{path} lists nobody. Give a header with the column name, and a line for each person.")
    headings = dict.fromkeys((key for _, person in people.values() for key in person.columns), "")
    return [person._replace(columns=headings | dict(person.columns)) for _, person in people.values()]


def _plain(cell: str) -> str:
    """Odd spaces would make two groups of one party."""
    return " ".join(cell.replace("\0", "").split())
