"""`entitydb open`: the workbench's local server."""

import asyncio
import gc
import json
import secrets
import socket
import sqlite3
import sys
import threading
import time
import webbrowser
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import uvicorn
from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, PlainTextResponse, Response
from starlette.routing import Route

from entitydb.database import browsing, opened, schema
from entitydb.digests import file_version
from entitydb.errors import EntityDBError
from pipeline.app import decisions
from pipeline.app.answers import Answers
from pipeline.app.page import encodable, encode, page
from pipeline.app.refresher import Refresh, Refresher
from pipeline.corrections_file import DECISIONS, read_decisions

HOST = "127.0.0.1"
_HEADERS = {
    "Cache-Control": "no-store",
    "Referrer-Policy": "same-origin",  # a link to a document's url must not carry the token away
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
}
_HEAD_START = 1.5  # seconds that the first page has to itself


def serve(
    folder: Path, *, port: int = 0, browser: bool = True, refresh: Refresh, shelf: Callable[[], Path | None]
) -> None:
    """`refresh` brings the results up to date with the decisions, and says what changed. See `Answers` for `shelf`."""
    try:
        listener = socket.create_server((HOST, port))
    except (OSError, OverflowError) as error:
        raise EntityDBError(f"Cannot listen on port {port}: {error}. Give another --port, or 0 for any.") from error
    token, host = secrets.token_urlsafe(16), f"{HOST}:{listener.getsockname()[1]}"
    gc.set_threshold(100_000)  # or a large answer's small objects are searched for garbage many times
    sys.setswitchinterval(0.0005)  # or each row of an answer waits 5 ms for a thread that is preparing another
    app = _application(workbench := Workbench(folder, refresh, shelf), host, token)
    (config := uvicorn.Config(app, log_level="warning", lifespan="off", ws="none")).load()
    print(f"http://{host}/{token}/\nThe workbench is open at that address. Press Ctrl-C to close it.", flush=True)
    if browser:
        threading.Thread(target=webbrowser.open, args=[f"http://{host}/{token}/"], daemon=True).start()
    with suppress(KeyboardInterrupt):
        uvicorn.Server(config).run([listener])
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
            answer = await asyncio.to_thread(workbench.answer, request.path_params["topic"], await request.body())
        except EntityDBError as error:
            return JSONResponse({"error": str(error)}, 409, _HEADERS)
        except (LookupError, TypeError, ValueError, OverflowError):
            return JSONResponse({"error": "There is no such thing in this table."}, 404, _HEADERS)
        return Response(answer, headers=_HEADERS, media_type="application/json")

    return Starlette(routes=[Route("/{token}/", respond), Route("/{token}/{topic}", respond, methods=["POST"])])


class Workbench:
    """A decision is on disk before it is acknowledged. One thread then has all that have gathered applied."""

    def __init__(self, folder: Path, refresh: Refresh, shelf: Callable[[], Path | None]) -> None:
        self._folder, self._refresher = folder, Refresher(refresh)
        self._answers = Answers(folder, shelf, self._is_behind)
        self._wanted, self._unprepared, self._counting = threading.Event(), threading.Event(), threading.Lock()
        self._asked, self._seen = 1, self._decisions_version()
        self._outcome: dict[str, Any] = {"applied": 0, "changes": [], "error": None}
        for work in (self._keep_up_to_date, self._keep_prepared):
            threading.Thread(target=work, daemon=True).start()

    def finish(self) -> None:
        """Wait until the files have the decisions that were made here."""
        if self._is_behind():
            print("Writing the last decision to the results. Ctrl-C leaves that to the next `open` or run.", flush=True)
            self._catch_up()

    def answer(self, topic: str, body: bytes) -> bytes:
        request = json.loads(body or "{}")
        match topic:
            case "status":
                if self._decisions_version() != self._seen:  # by hand, or by another workbench
                    self._ask_to_apply()
                outcome = self._outcome  # before the version, which is then never older than it
                return encode(encodable(outcome) | {"asked": self._asked, "version": self._answers.version()})
            case "decide":
                with opened(self._folder) as database:
                    key = decisions.record(
                        self._folder, database, self._answers.texts, self._with_documents(database, request)
                    )
                return encode({"id": key, "turn": self._ask_to_apply()})
            case "undo":
                decisions.undo(self._folder, request["id"])
                return encode({"turn": self._ask_to_apply()})
            case "apply":
                return encode({"turn": self._ask_to_apply()})
            case "decisions":
                return encode(self._decisions())
            case "review":
                return self._review()
            case "several":
                return b"[%s]" % b",".join(self._answers.get(*each) for each in request)
        return self._answers.get(topic, request)

    def _is_behind(self) -> bool:
        return self._asked > max(self._outcome["applied"], 1)

    def _catch_up(self) -> None:
        while self._is_behind():
            time.sleep(0.05)

    def _review(self) -> bytes:
        """The search for questions gives way to a decision, and then starts over."""
        while True:
            was_behind, turn = self._is_behind(), self._asked
            try:
                return self._answers.get("review", {})
            except (EntityDBError, LookupError):
                if not was_behind and turn == self._asked:
                    raise
                self._catch_up()

    def _with_documents(self, database: sqlite3.Connection, request: dict[str, Any]) -> dict[str, Any]:
        """A name to add that comes with no document is added wherever it is written."""
        if request["action"] != "add" or request.get("documents"):
            return request
        numbers = self._answers.search('"' + request["text"].replace('"', " ") + '"')
        return request | {"documents": [each["id"] for each in browsing.describe_documents(database, numbers)]}

    def _decisions(self) -> dict[str, Any]:
        with opened(self._folder) as database:
            idle = schema.read_metadata(database, "history").get("idle", {})
        others = len(self._answers.json("run.json").get("corrections", ()))
        return {"decisions": decisions.list_decisions(read_decisions(self._folder), idle), "others": others}

    def _decisions_version(self) -> object:
        return (self._folder / DECISIONS).is_file() and file_version(self._folder / DECISIONS)

    def _ask_to_apply(self) -> int:
        with self._counting:
            self._asked, self._seen = self._asked + 1, self._decisions_version()
            self._wanted.set()
            return self._asked

    def _keep_up_to_date(self) -> None:
        self._wanted.wait(_HEAD_START)
        self._unprepared.set()
        while True:
            self._wanted.clear()
            turn = self._asked
            if self._apply(turn) and not self._wanted.is_set():
                self._apply(turn)  # with nothing to apply, it gets ready for the next
            self._wanted.wait()

    def _apply(self, turn: int) -> bool:
        """A decision that is saved during an earlier one's turn may be applied with it, and shares its changes."""
        changes, error = self._refresher.refresh()
        self._outcome = {
            "applied": turn,
            "changes": self._outcome["changes"] if changes is None else changes,
            "error": error,
        }
        self._unprepared.set()
        return changes is not None and not error

    def _keep_prepared(self) -> None:
        """Answers what is slow before it is asked."""
        while self._unprepared.wait():
            self._unprepared.clear()
            with suppress(EntityDBError, LookupError, OSError):  # the page is told when it asks
                for _ in () if self._is_behind() else self._answers.prepare():
                    if self._is_behind():
                        break
