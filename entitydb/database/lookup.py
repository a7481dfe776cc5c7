"""Finding entities by any name that they go by."""

import sqlite3

from entitydb.database.listings import PROMINENT_FIRST
from entitydb.database.text import folded


def find_entities(database: sqlite3.Connection, name: str) -> list[int]:
    """The entities that are called `name`, then the others whose names hold all its words."""
    key = folded(name)
    if not key:
        return []
    aliased = database.execute(
        "SELECT entity_id FROM aliases WHERE folded = ? GROUP BY entity_id ORDER BY sum(mentions) DESC, entity_id",
        [key],
    ).fetchall()
    # Whoever is most often called so comes first: a stray row shown as "Obama" must not hide Barack Obama.
    return list(dict.fromkeys([entity_id for (entity_id,) in aliased] + _holding_words(database, key)))


def suggest_names(database: sqlite3.Connection, name: str, count: int) -> list[str]:
    """The shown names of the entities with a name or a word that is spelled most like `name`."""
    from rapidfuzz import fuzz, process

    owners: dict[str, int] = {}
    for entity_id, key in _all_names(database):
        for spelling in (key, *key.split()):
            owners.setdefault(spelling, entity_id)
    close = process.extract(folded(name), list(owners), scorer=fuzz.ratio, score_cutoff=70, limit=10 * count)
    query = "SELECT name FROM entities WHERE entity_id = ?"
    return list(dict.fromkeys(database.execute(query, [owners[match[0]]]).fetchone()[0] for match in close))[:count]


def _holding_words(database: sqlite3.Connection, key: str) -> list[int]:
    wanted = set(key.split())
    found: dict[int, set[str]] = {}
    for entity_id, name in _all_names(database):
        if shared := wanted.intersection(name.split()):
            found.setdefault(entity_id, set()).update(shared)
    return [entity_id for entity_id, words in found.items() if words == wanted]


def _all_names(database: sqlite3.Connection) -> list[tuple[int, str]]:
    """Every alias, then every shown name that is not one, folded."""
    aliases = database.execute(
        f"SELECT entity_id, aliases.folded FROM aliases JOIN entities USING (entity_id) ORDER BY {PROMINENT_FIRST}"
    )
    others = database.execute(f"""SELECT entity_id, name FROM entities
        WHERE NOT EXISTS (SELECT * FROM aliases WHERE entity_id = entities.entity_id AND alias = entities.name)
        ORDER BY {PROMINENT_FIRST}""")
    return [*aliases, *((entity_id, folded(name)) for entity_id, name in others)]
