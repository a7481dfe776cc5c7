"""The documents' texts, in a file of their own, so that sharing the table does not give them away."""

import sqlite3
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing
from pathlib import Path

from entitydb.database.documents import DocumentLike
from entitydb.database.loading import connect

FILE_NAME = "texts.sqlite"
_SCHEMA = """
PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA user_version = 1;
CREATE TABLE texts (doc_id TEXT NOT NULL UNIQUE, text TEXT NOT NULL);
CREATE VIRTUAL TABLE search USING fts5 (text, content = texts, tokenize = 'unicode61 remove_diacritics 2');
"""


def save_texts(documents: Iterable[DocumentLike], path: Path) -> None:
    """The full-text index `search` has the rowids of `texts`."""
    with closing(sqlite3.connect(path)) as database, database:
        database.executescript(_SCHEMA)
        database.executemany("INSERT INTO texts VALUES (?, ?)", ((each.id, each.text) for each in documents))
        database.execute("INSERT INTO search (search) VALUES ('rebuild')")


def attach_files(path: Path, files: Iterable[Path]) -> None:
    """Keep these files of lines with the texts."""
    with closing(sqlite3.connect(path)) as database, database:
        database.execute("CREATE TABLE attached (name TEXT NOT NULL, line BLOB NOT NULL)")
        for file in files:
            with file.open("rb") as lines:
                database.executemany("INSERT INTO attached VALUES (?, ?)", ((file.name, line) for line in lines))


class Texts(Mapping[str, str]):
    """Each document's text by its id, read when it is asked for. A missing file holds none."""

    def __init__(self, path: Path) -> None:
        self.path = path

    def __getitem__(self, doc_id: str) -> str:
        for text in self._column("SELECT text FROM texts WHERE doc_id = ?", doc_id):
            return text
        raise KeyError(doc_id)

    def __iter__(self) -> Iterator[str]:
        return iter(self._column("SELECT doc_id FROM texts ORDER BY rowid"))

    def __len__(self) -> int:
        return sum(self._column("SELECT count(*) FROM texts"))

    def __bool__(self) -> bool:
        return self.path.is_file()

    def detach(self, names: Iterable[str], folder: Path) -> bool:
        """Write the attached files of these names, if there are any."""
        if found := bool(self._column("SELECT 1 FROM sqlite_master WHERE name = 'attached'")):
            for name in names:
                lines = self._column("SELECT line FROM attached WHERE name = ? ORDER BY rowid", name)
                (folder / name).write_bytes(b"".join(lines))
        return found

    def _column(self, query: str, *values: str) -> list:
        if not self.path.is_file():
            return []
        with closing(connect(self.path)) as database:
            return [value for (value,) in database.execute(query, values)]
