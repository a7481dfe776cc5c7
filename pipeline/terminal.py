"""What reaches the terminal: users' text made safe to print, and one message for each failure they can put right."""

import atexit
import errno
import gc
import re
import sys
from io import TextIOWrapper
from typing import Any

from corpora.errors import InputError
from entitydb.errors import EntityDBError


class Interrupted(Exception):
    """Ctrl-C, as a failure that Luigi can handle like any other."""


EXPECTED = (InputError, EntityDBError, OSError, MemoryError, Interrupted)

# Control characters drive the terminal, and the bidirectional ones reorder the rest of the line.
_CONTROL = re.compile("[\0-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")
_NO_ROOM = "Free some space, as with `entitydb cache clean DIR`, and run again: finished stages are kept."
_NO_ACCESS = "Change its permissions, close any program that has it open, or choose another place."
_REMEDIES = dict.fromkeys([errno.ENOSPC, errno.EDQUOT, errno.EFBIG], _NO_ROOM)
_REMEDIES |= dict.fromkeys([errno.EACCES, errno.EPERM, errno.EROFS], _NO_ACCESS)


def printable(text: str) -> str:
    """The text on one line, with each control character spelled out as an escape."""
    return _CONTROL.sub(lambda match: match[0].encode("unicode_escape").decode(), text)


def prepare_process() -> None:
    """For a process that a command of ours has to itself."""
    prepare_streams()
    gc.set_threshold(200_000, 50, 100)  # stages make millions of small objects, and hardly a cycle
    atexit.register(gc.freeze)  # spares the exit a last search through all of them


def prepare_streams(**options: Any) -> None:
    """Redirected output is UTF-8 on every system, and a name that a terminal cannot show ends no run."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, TextIOWrapper):
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="backslashreplace", **options)


def explain(error: BaseException) -> str:
    """The cause and the remedy."""
    if isinstance(error, MemoryError):
        return "There is not enough memory. Close other programs or lower --workers, and run again."
    if isinstance(error, OSError):
        place = f" ({error.filename})" if error.filename else ""
        return f"{error.strerror or error}{place}. {_REMEDIES.get(error.errno or 0, 'Check that, and run again.')}"
    return str(error)


def failure_line(error: BaseException) -> str:
    if isinstance(error, Interrupted | KeyboardInterrupt):
        return "\nInterrupted. Earlier results are whole, and the same command goes on from where this one stopped."
    return "Error: " + "\n".join(map(printable, explain(error).split("\n")))
