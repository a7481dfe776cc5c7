"""What a folder of results holds, in a form that does not depend on how it was written."""

from entitydb.database import opened

NOT_RESULTS = {"run.json", "decisions.csv", "texts.sqlite", "entities.sqlite", "entities.sqlite-journal"}


def results(out):
    """Each file's bytes, and the database's rows. Its history, of how ids came and went, is left out."""
    found = {path.name: path.read_bytes() for path in out.glob("[!.]*.*") if path.name not in NOT_RESULTS}
    with opened(out) as database:
        return found | {"rows": sorted(line for line in database.iterdump() if "VALUES('history'" not in line)}
