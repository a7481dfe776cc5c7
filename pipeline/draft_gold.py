"""`entitydb draft-gold`: the start of a gold list, for the user to correct (Eisenstein et al. 2011, section 6)."""

from collections import Counter
from itertools import islice
from pathlib import Path

from corpora.readers.lists import DRAFT_LINE
from entitydb.database import opened, profile
from entitydb.errors import EntityDBError
from pipeline.publish.spreadsheet import write_csv
from pipeline.terminal import printable


def draft_gold(folder: Path, out: Path, *, people: int = 100) -> str:
    """Write the most mentioned people with the words of their names, and return what the user does next."""
    if out.exists():
        raise EntityDBError(f"{out} exists, and may hold your edits. Name a new file, or remove that one.")
    with opened(folder) as database:
        rows = []
        for person in islice(profile.summaries(database), people):
            aliases = profile.aliases(database, person.entity_id)
            evidence = "; ".join(f"{alias} ({mentions})" for alias, mentions in aliases)
            rows.append((person.name, " ".join(_words(aliases)), person.mentions, evidence))
    if not rows:
        raise EntityDBError(f"The table in {folder} has no people to list. Run on text that names some.")
    write_csv(out, [[DRAFT_LINE], ["name", "tokens", "mentions", "aliases"], *rows])
    return printable(
        f"Wrote {len(rows):,} people to {out}. Merge rows that are one person, delete those that are nobody, and "
        "take out words that are someone else's. Then delete the first line, and pass the file to --gold."
    )


def _words(aliases: list[tuple[str, int]]) -> list[str]:
    """Each word once, in its commonest letter case, and the commonest word first."""
    counts: Counter[str] = Counter()
    for alias, mentions in aliases:
        counts.update(dict.fromkeys((word.strip(',"“”()') for word in alias.split()), mentions))
    spellings: dict[str, str] = {}
    for word, _ in counts.most_common():
        spellings.setdefault(word.casefold(), word)
    return [word for word in spellings.values() if word]
