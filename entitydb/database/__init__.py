"""A table as an SQLite file: the one format of `entities.sqlite` and of saved tables."""

from entitydb.database.loading import load, opened
from entitydb.database.saving import save

__all__ = ["load", "opened", "save"]
