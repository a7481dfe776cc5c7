"""What the workbench's page is told of a folder. Slow answers are made ahead, and stored for the next time."""

import json
import sqlite3
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, suppress
from functools import lru_cache
from pathlib import Path
from typing import Any
from uuid import uuid4
from zlib import crc32

from msgspec.json import decode

from entitydb.database import browsing, findings, opened, schema, texts
from entitydb.database.held import pack_names, read_names, unpack_names
from entitydb.database.loading import connect
from entitydb.database.overview import Overview, describe_column, leaders
from entitydb.database.review import review
from entitydb.digests import file_version
from pipeline.app import decisions
from pipeline.app.page import describe_run, encodable, encode

_PREPARED = ("columns", "leaders", "corpus", "aliases", "names", "review")
_MANY = 5_000  # mentions, from which a person's page is also prepared

Request = dict[str, Any]


class Answers:
    """The files are opened for each question, since a decision or a run may change them.

    `shelf` gives the folder for the stored answers of the database as it now is, if there is one. While `is_wanted`
    says that a writer wants the database, a long search for Review's questions fails, and so lets go of it.
    """

    def __init__(self, folder: Path, shelf: Callable[[], Path | None], is_wanted: Callable[[], bool] = bool) -> None:
        self._folder, self._shelf, self._is_wanted = folder, shelf, is_wanted
        self.texts = texts.Texts(folder / texts.FILE_NAME)
        self._cached, self._held = lru_cache(maxsize=256)(self._read), ""
        self._locks = {topic: threading.Lock() for topic in _PREPARED}

    def version(self) -> str:
        return str(file_version(self._folder / schema.FILE_NAME))

    def get(self, topic: str, request: Request, *, stored: bool = False) -> bytes:
        if (version := self.version()) != self._held:
            self._held = version
            self._cached.cache_clear()
        if topic == "run":  # run.json may be newer than the database
            return self._read(topic, "{}", version)
        with self._locks.get(topic) or threading.Lock():  # so that what is being prepared is not made twice
            answer = self._cached(topic, json.dumps(request), version)
        if stored and (shelf := self._shelf()) and version == self.version():
            store(shelf, {_file_name(topic, request): answer})
        if topic not in ("corpus", "leaders"):
            return answer
        name, columns = encodable(self.json("run.json").get("name", "")), decode(self.get("columns", {}))
        heading = {"name": name, "columns": columns, "searchable": bool(self.texts), "version": version}
        return b"[%s,%s]" % (answer, encode(heading))

    def prepare(self) -> Iterator[None]:
        """Make and store, one at each step, the answers that would keep a user waiting."""
        with opened(self._folder) as database:
            many = database.execute("SELECT entity_id FROM entities WHERE mentions > ?", [_MANY]).fetchall()
        pages = [(topic, {"person": row}) for (row,) in many for topic in ("uses", "findings")]
        general: list[tuple[str, Request]] = [(topic, {}) for topic in _PREPARED]
        for topic, request in (*general[:-1], *pages, general[-1]):  # Review is the slowest
            if not _stored(self._shelf(), _file_name(topic, request)):
                self.get(topic, request, stored=True)
            yield

    def search(self, query: str) -> list[int]:
        if not self.texts:
            return []
        with closing(connect(self.texts.path)) as index:
            return browsing.search_texts(index, query)

    def json(self, name: str) -> Any:
        path = self._folder / name
        return json.loads(path.read_bytes()) if path.is_file() else {}

    def _read(self, topic: str, question: str, _version: str) -> bytes:
        request = json.loads(question)
        if topic in (*_PREPARED, "uses", "findings") and (found := _stored(self._shelf(), _file_name(topic, request))):
            return found
        with opened(self._folder) as database:
            answer = self._query(database, topic, request)
        return answer if isinstance(answer, bytes) else encode(answer)

    def _names(self) -> Any:
        return unpack_names(self.get("names", {}))

    def _query(self, database: sqlite3.Connection, topic: str, request: Request) -> Any:
        match topic:
            case "corpus":
                return Overview().corpus(database)
            case "leaders":
                return leaders(decode(self.get("corpus", {}))[0])
            case "aliases":
                return Overview().aliases(database)
            case "names":
                return pack_names(read_names(database))
            case "spellings":
                return browsing.spellings(database, request["person"])
            case "columns":
                return list(browsing.user_columns(database))
            case "column":
                return describe_column(database, request["name"])
            case "uses":
                return browsing.uses(database, request["person"])
            case "passages":
                return browsing.passages(database, request["documents"], request["people"])
            case "document" if request.get("query"):
                with closing(connect(self.texts.path)) as index:
                    text, spans = browsing.hit_spans(index, request["id"], request["query"])
                return browsing.whole_document(database, request["id"], text, spans)
            case "document":
                return browsing.whole_document(database, request["id"], self.texts.get(request["id"]))
            case "search":
                return self.search(request["query"])
            case "hits":
                with closing(connect(self.texts.path)) as index:
                    headings = browsing.describe_documents(database, request["documents"])
                    return [
                        each | {"passages": browsing.hits(index, each["id"], request["query"])} for each in headings
                    ]
            case "findings":
                return findings.describe_person(database, request["person"])
            case "groupings":
                return findings.share_choices(database)
            case "shares":
                return findings.share_rows(database, request, self._names())
            case "members":
                return findings.members(database, request, self._names())
            case "scopes":
                return decisions.scopes(database, request)
            case "review":
                database.set_progress_handler(self._is_wanted, 100_000)
                return review(database)
            case "run":
                figure = self._folder / "figure2.png"
                record, metrics = self.json("run.json"), self.json("metrics.json") or None
                return describe_run(database, self._names(), record, metrics, figure if figure.is_file() else None)
        raise KeyError(topic)


def store(shelf: Path, answers: Mapping[str, bytes]) -> None:
    """Where they cannot be written, they are only made again."""
    with suppress(OSError):
        shelf.mkdir(parents=True, exist_ok=True)
        for name, answer in answers.items():
            with (draft := shelf / uuid4().hex).open("wb") as file:
                file.writelines([crc32(answer).to_bytes(4), answer])
            draft.replace(shelf / name)


def _stored(shelf: Path | None, name: str) -> bytes | None:
    """None for one that is missing or damaged."""
    if shelf:
        with suppress(OSError), (shelf / name).open("rb", buffering=0) as file:
            check, answer = file.read(4), file.read()
            return answer if check == crc32(answer).to_bytes(4) else None
    return None


def _file_name(topic: str, request: Request) -> str:
    return f"{topic}-{request['person']:d}" if request else topic
