"""Two stand-ins for `map`: one that uses every core, and one that also keeps its results for the next run."""

import errno
import hashlib
import multiprocessing
import os
import signal
import sqlite3
import threading
import time
import uuid
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from functools import partial
from operator import itemgetter
from pathlib import Path
from typing import Any, TypeVar, get_type_hints

from msgspec import msgpack

from entitydb.digests import file_digest
from entitydb.errors import EntityDBError
from pipeline.terminal import prepare_process

Item = TypeVar("Item")
Result = TypeVar("Result")

_SECONDS_ALONE = 0.3  # about what another process takes to start
_MOST_PROCESSES = 61  # Windows allows a pool no more
_QUEUED, _IN_HAND = 3, 8  # items for each process: sent to it, and not yet passed on
_SCHEMA = "PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; CREATE TABLE results (digest BLOB UNIQUE, result)"


class Workers:
    """This process and up to `count - 1` others, which start one by one while the work proves slow."""

    def __init__(self, count: int) -> None:
        self._others, self._spent = min(count - 1, _MOST_PROCESSES), 0.0
        self._pool: ProcessPoolExecutor | None = None
        self._greetings: list[Future] = []

    def map(self, function: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
        """In order, with a few items in hand. Each should be some 30 ms of work, and `function` must pickle."""
        pending: deque[Future[Result]] = deque()
        try:
            for item in items:
                pending.append(self._submit(function, item, sent=sum(not future.done() for future in pending)))
                while pending and (pending[0].done() or len(pending) > _IN_HAND * (len(self._greetings) + 1)):
                    yield pending.popleft().result()
            while pending:
                yield pending.popleft().result()
        except BrokenExecutor as error:  # the system ends a process when memory runs out
            raise MemoryError from error

    def _submit(self, function: Callable[[Item], Result], item: Item, *, sent: int) -> Future[Result]:
        if len(self._greetings) < min(self._others, self._spent // _SECONDS_ALONE):
            spawn = multiprocessing.get_context("spawn")
            self._pool = self._pool or ProcessPoolExecutor(self._others, spawn, prepare_worker)
            with starting_worker():
                self._greetings.append(self._pool.submit(callable, function))  # which imports it
        if self._pool and item and sent < _QUEUED * sum(greeting.done() for greeting in self._greetings):
            return self._pool.submit(function, item)
        started, future = time.perf_counter(), Future[Result]()
        try:
            future.set_result(function(item))
        except Exception as error:  # raised in its turn, so that the first of several is always the one reported
            future.set_exception(error)
        self._spent += time.perf_counter() - started
        return future

    def close(self, *, wait: bool = False) -> None:
        if self._pool:
            self._pool.shutdown(wait=wait, cancel_futures=True)
        self._pool, self._spent, self._greetings = None, 0.0, []


class Memo:
    """Writes every result of this run to `path`, so that the file holds no more than the run needed."""

    def __init__(self, path: Path, *, earlier: Path | None, workers: Workers) -> None:
        self.path, self._workers = path, workers
        with self._writing():
            self._database = sqlite3.connect(path, check_same_thread=False)
            self._database.executescript(_SCHEMA)
        self._earlier = sqlite3.connect(earlier, check_same_thread=False) if earlier else None
        if self._earlier:
            self._earlier.execute("BEGIN")  # or each look-up would lock the file anew

    def map(self, function: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
        """`function` depends only on its item and, if it is a `partial`, on the arguments of that.

        These and the result are plain values, named tuples or dataclasses. A path in an item stands for its content.
        A result is always rebuilt from its bytes by the function's return annotation, so a kept one is like a new one.
        """
        inner, *bound = (
            (function.func, function.args, function.keywords) if isinstance(function, partial) else [function]
        )
        decode = msgpack.Decoder(get_type_hints(inner)["return"]).decode
        call = msgpack.encode([inner.__module__, inner.__qualname__, bound], order="deterministic")
        salt = hashlib.sha256(call).digest()
        looked_up: deque[list[tuple[bytes, bytes | None]]] = deque()

        def missing() -> Iterator[list[Item]]:
            for batch in batches((_digested(item, salt) for item in items), itemgetter(2)):
                with self._writing():  # reading makes room by writing out other pages
                    looked_up.append(kept := [(digest, self._kept(digest)) for _, digest, _ in batch])
                yield [item for (item, *_), (_, result) in zip(batch, kept, strict=True) if result is None]

        for fresh in map(iter, self._workers.map(partial(_encoded, function), missing())):
            rows = [(digest, result or next(fresh)) for digest, result in looked_up.popleft()]
            with self._writing():
                self._database.executemany("INSERT OR IGNORE INTO results VALUES (?, ?)", rows)
            yield from (decode(result) for _, result in rows)

    def close(self) -> None:
        if self._earlier:
            self._earlier.close()
        with closing(self._database), self._writing():
            self._database.commit()

    @contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.OperationalError as error:
            raise OSError(errno.ENOSPC, str(error).capitalize(), str(self.path)) from error

    def _kept(self, digest: bytes) -> bytes | None:
        for database in filter(None, (self._earlier, self._database)):
            if row := database.execute("SELECT result FROM results WHERE digest = ?", [digest]).fetchone():
                return row[0]
        return None


def batches(items: Iterable[Item], weight: Callable[[Item], int], *, size: int = 2**16) -> Iterator[list[Item]]:
    """Lists that weigh about `size`, where no item counts as less than 256. The last may be empty."""
    batch, held = [], 0
    for item in items:
        batch.append(item)
        if (held := held + max(weight(item), 256)) >= size:
            yield batch
            batch, held = [], 0
    yield batch


def _digested(item: Item, salt: bytes) -> tuple[Item, bytes, int]:
    """The item, its digest and its size in bytes."""
    sizes = []

    def content(path: Path) -> str:
        try:
            sizes.append(path.stat().st_size)
            return file_digest(path)
        except (OSError, EntityDBError):  # so the function meets that itself
            return uuid.uuid4().hex

    encoded = msgpack.encode(item, enc_hook=content)
    return item, hashlib.sha256(salt + encoded).digest()[:16], len(encoded) + sum(sizes)


def _encoded(function: Callable[[Item], Any], items: list[Item]) -> list[bytes]:
    return [msgpack.encode(function(item)) for item in items]


@contextmanager
def starting_worker() -> Iterator[None]:
    """A process that starts in here inherits the ignoring of Ctrl-C, and so prints no traceback from its imports."""
    with ExitStack() as stack:
        if threading.current_thread() is threading.main_thread():
            stack.callback(signal.signal, signal.SIGINT, signal.signal(signal.SIGINT, signal.SIG_IGN))
        yield


def prepare_worker() -> None:
    """Ctrl-C is the main process's to handle, and a worker ends with that process, however it ends."""

    def follow_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=follow_parent, daemon=True).start()
    prepare_process()
