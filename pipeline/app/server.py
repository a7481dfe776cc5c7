"""`entitydb open`: the workbench's local server."""

import gc
import json
import secrets
import socket
import sqlite3
import sys
import threading
import time
import webbrowser
from contextlib import closing, suppress
from functools import lru_cache
from pathlib import Path
from typing import Any

import uvicorn
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, PlainTextResponse, Response
from starlette.routing import Route

from entitydb.database import browsing, findings, opened, schema, texts
from entitydb.database.loading import connect
from entitydb.database.review import review
from entitydb.database.shares import read_names
from entitydb.digests import file_version
from entitydb.errors import EntityDBError
from pipeline.app import decisions
from pipeline.app.page import describe_run, encodable, encode, page
from pipeline.app.refresher import Refresh, Refresher
from pipeline.corrections_file import DECISIONS, read_decisions

HOST = "127.0.0.1"
_HEADERS = {
    "Cache-Control": "no-store",
    "Referrer-Policy": "same-origin",  # a link to a document's url must not carry the token away
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
}
_PREPARED = ("corpus", "aliases", "run", "review")
_MANY = 10_000  # mentions, from which a person's page is also prepared


def serve(folder: Path, *, port: int = 0, browser: bool = True, refresh: Refresh) -> None:
    """`refresh` brings the folder's results up to date with its decisions, and says what changed."""
    with opened(folder):
        pass
    try:
        listener = socket.create_server((HOST, port))
    except (OSError, OverflowError) as error:
        raise EntityDBError(f"Cannot listen on port {port}: {error}. Give another --port, or 0 for any.") from error
    token, host = secrets.token_urlsafe(16), f"{HOST}:{listener.getsockname()[1]}"
    print(f"http://{host}/{token}/\nThe workbench is open at that address. Press Ctrl-C to close it.", flush=True)
    gc.set_threshold(100_000)  # or a large answer's small objects are searched for garbage many times
    sys.setswitchinterval(0.0005)  # or each row of an answer waits 5 ms for a thread that is preparing another
    app = _application(workbench := Workbench(folder, refresh), host, token)
    if browser:
        threading.Thread(target=webbrowser.open, args=[f"http://{host}/{token}/"], daemon=True).start()
    with suppress(KeyboardInterrupt):
        uvicorn.Server(uvicorn.Config(app, log_level="warning", lifespan="off", ws="none")).run([listener])
    with suppress(KeyboardInterrupt):
        workbench.finish()


def _application(workbench: "Workbench", host: str, token: str) -> Starlette:
    html = "".join(page("workbench"))

    async def respond(request: Request) -> Response:
        hosts = {host, host.removesuffix(":80")}
        origin = request.headers.get("origin", f"http://{host}").removeprefix("http://")
        has_token = secrets.compare_digest(request.path_params["token"].encode(), token.encode())
        if not (has_token and {request.headers.get("host"), origin} <= hosts):
            return PlainTextResponse("Open the whole address that `entitydb open` printed.", 403, _HEADERS)
        if request.method != "POST":
            return HTMLResponse(html, headers=_HEADERS)
        try:
            answer = await run_in_threadpool(workbench.answer, request.path_params["topic"], await request.body())
        except EntityDBError as error:
            return JSONResponse({"error": str(error)}, 409, _HEADERS)
        except (LookupError, TypeError, ValueError, OverflowError):
            return JSONResponse({"error": "There is no such thing in this table."}, 404, _HEADERS)
        return Response(answer, headers=_HEADERS, media_type="application/json")

    return Starlette(routes=[Route("/{token}/", respond), Route("/{token}/{topic}", respond, methods=["POST"])])


class Workbench:
    """A decision is on disk before it is acknowledged. One thread then applies all that have gathered.

    The files are opened for each request, since that thread or a run may replace them.
    """

    def __init__(self, folder: Path, refresh: Refresh) -> None:
        self._folder, self._refresher = folder, Refresher(refresh)
        self._texts = texts.Texts(folder / texts.FILE_NAME)
        self._cached = lru_cache(maxsize=256)(self._read)
        self._names = lru_cache(maxsize=1)(self._read_names)
        self._locks = {topic: threading.Lock() for topic in _PREPARED}
        self._wanted, self._unprepared, self._counting = threading.Event(), threading.Event(), threading.Lock()
        self._asked = 0
        self._outcome: dict[str, Any] = {"applied": 0, "changes": [], "error": None}
        self._ask_to_apply()
        self._unprepared.set()
        for work in (self._keep_up_to_date, self._keep_prepared):
            threading.Thread(target=work, daemon=True).start()

    def finish(self) -> None:
        """Wait until the files have the decisions that were made here."""
        if self._asked > max(self._outcome["applied"], 1):
            print("Writing the last decision to the results. Ctrl-C leaves that to the next `open` or run.", flush=True)
            while self._asked > self._outcome["applied"]:
                time.sleep(0.05)

    def answer(self, topic: str, body: bytes) -> bytes:
        request = json.loads(body or "{}")
        match topic:
            case "status":
                if self._decisions_version() != self._seen:  # by hand, or by another workbench
                    self._ask_to_apply()
                outcome = self._outcome  # before the version, which is then never older than it
                return encode(encodable(outcome) | {"asked": self._asked, "version": self._version()})
            case "decide":
                with opened(self._folder) as database:
                    key = decisions.record(self._folder, database, self._texts, self._with_documents(database, request))
                return encode({"id": key, "turn": self._ask_to_apply()})
            case "undo":
                decisions.undo(self._folder, request["id"])
                return encode({"turn": self._ask_to_apply()})
            case "apply":
                return encode({"turn": self._ask_to_apply()})
            case "decisions":
                return encode(self._decisions())
        with self._locks.get(topic) or threading.Lock():  # so that what is being prepared is not made twice
            return self._cached(topic, json.dumps(request), self._version())

    def _read(self, topic: str, question: str, version: str) -> bytes:
        with opened(self._folder) as database:
            return encode(self._query(database, topic, json.loads(question), version))

    def _query(self, database: sqlite3.Connection, topic: str, request: dict[str, Any], version: str) -> Any:
        match topic:
            case "corpus":
                known = {
                    "name": encodable(self._json("run.json").get("name", "")),
                    "searchable": self._texts.path.is_file(),
                }
                return browsing.describe_corpus(database) | known | {"version": version}
            case "aliases":
                return browsing.describe_aliases(database)
            case "column":
                return browsing.describe_column(database, request["name"])
            case "uses":
                return browsing.uses(database, request["person"])
            case "passages":
                return browsing.passages(database, request["documents"], request["people"])
            case "document" if request.get("query"):
                with closing(connect(self._texts.path)) as index:
                    text, spans = browsing.hit_spans(index, request["id"], request["query"])
                return browsing.whole_document(database, request["id"], text, spans)
            case "document":
                return browsing.whole_document(database, request["id"], self._texts.get(request["id"]))
            case "search":
                return self._search(request["query"])
            case "hits":
                with closing(connect(self._texts.path)) as index:
                    headings = browsing.describe_documents(database, request["documents"])
                    return [
                        each | {"passages": browsing.hits(index, each["id"], request["query"])} for each in headings
                    ]
            case "findings":
                return findings.describe_person(database, request["person"])
            case "groupings":
                return findings.share_choices(database)
            case "shares":
                return findings.share_rows(database, request, self._names(version))
            case "members":
                return findings.members(database, request, self._names(version))
            case "scopes":
                return decisions.scopes(database, request)
            case "review":
                return review(database)
            case "run":
                figure = self._folder / "figure2.png"
                record, metrics = self._json("run.json"), self._json("metrics.json") or None
                return describe_run(database, record, metrics, figure if figure.is_file() else None)
        raise KeyError(topic)

    def _read_names(self, version: str) -> Any:
        with opened(self._folder) as database:
            return read_names(database)

    def _search(self, query: str) -> list[int]:
        if not self._texts.path.is_file():
            return []
        with closing(connect(self._texts.path)) as index:
            return browsing.search_texts(index, query)

    def _with_documents(self, database: sqlite3.Connection, request: dict[str, Any]) -> dict[str, Any]:
        """A name to add that comes with no document is added wherever it is written."""
        if request["action"] != "add" or request.get("documents"):
            return request
        numbers = self._search('"' + request["text"].replace('"', " ") + '"')
        return request | {"documents": [each["id"] for each in browsing.describe_documents(database, numbers)]}

    def _decisions(self) -> dict[str, Any]:
        with opened(self._folder) as database:
            idle = schema.read_metadata(database, "history").get("idle", {})
        others = len(self._json("run.json").get("corrections", ()))
        return {"decisions": decisions.list_decisions(read_decisions(self._folder), idle), "others": others}

    def _json(self, name: str) -> Any:
        path = self._folder / name
        return json.loads(path.read_bytes()) if path.is_file() else {}

    def _version(self) -> str:
        return str(file_version(self._folder / schema.FILE_NAME))

    def _decisions_version(self) -> object:
        return (self._folder / DECISIONS).is_file() and file_version(self._folder / DECISIONS)

    def _ask_to_apply(self) -> int:
        with self._counting:
            self._asked, self._seen = self._asked + 1, self._decisions_version()
            self._wanted.set()
            return self._asked

    def _keep_up_to_date(self) -> None:
        with suppress(EntityDBError, OSError):  # the first page comes before all else
            self.answer("corpus", b"")
        while self._wanted.wait():
            self._wanted.clear()
            turn = self._asked
            if self._apply(turn) and not self._wanted.is_set():
                self._apply(turn)  # with nothing to apply, it gets ready for the next

    def _apply(self, turn: int) -> bool:
        """A decision that is saved during an earlier one's turn may be applied with it, and shares its changes."""
        changes, error = self._refresher.refresh()
        if is_new := changes is not None and not error:
            self._cached.cache_clear()
            self._unprepared.set()
        self._outcome = {
            "applied": turn,
            "changes": self._outcome["changes"] if changes is None else changes,
            "error": error,
        }
        return is_new

    def _keep_prepared(self) -> None:
        """Answers what is slow before it is asked."""
        while self._unprepared.wait():
            self._unprepared.clear()
            with suppress(EntityDBError, OSError):  # the page is told when it asks
                with opened(self._folder) as database:
                    many = database.execute("SELECT entity_id FROM entities WHERE mentions > ?", [_MANY]).fetchall()
                pages = [(topic, encode({"person": row})) for (row,) in many for topic in ("uses", "findings")]
                for topic, request in (("corpus", b""), ("aliases", b""), *pages, ("run", b""), ("review", b"")):
                    if not self._unprepared.is_set():
                        self.answer(topic, request)
                if many and not self._unprepared.is_set():
                    self._names(self._version())
