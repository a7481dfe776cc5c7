"""The errors that readers raise, their notes, and how both quote a user's text."""

from collections.abc import Sequence

from corpora.options import Note, unheard

UNREAD = "Could not read"
"""How a note begins that a run repeats at its end."""


class InputError(ValueError):
    """A user's file cannot be read. The message names the cause and the remedy."""

    def __init__(self, message: str) -> None:
        super().__init__(printable(message))


class OptionError(InputError):
    """A file needs an option. It stops the run even in a folder, where a damaged file is named and passed over."""


class Notes:
    """Passes each line on once. A line that is about many names waits for `finish`, which lists them."""

    def __init__(self, note: Note = unheard) -> None:
        self._note = note
        self.said: dict[str, None] = {}
        self.names: dict[str, list[str]] = {}

    def say(self, line: str) -> None:
        if line not in self.said:
            self.said[line] = None
            self._note(printable(line))

    def name(self, line: str, *names: str) -> None:
        self.names.setdefault(line, []).extend(names)

    def finish(self) -> None:
        for line, names in self.names.items():
            self.say(f"{line}: {some(names)}.")


def printable(line: str) -> str:
    """A file's name may hold characters that would act on a terminal."""
    return "".join(character if character.isprintable() else ascii(character)[1:-1] for character in line)


def some(names: Sequence[str], *, most: int = 10) -> str:
    """Quote the first few of a user's names, so that they cannot flood a message."""
    shown = ", ".join(map(quoted, names[:most]))
    return shown if len(names) <= most else f"{shown} and {len(names) - most:,} more"


def quoted(value: object) -> str:
    text = str(value)
    return repr(text if len(text) <= 80 else text[:77] + "...")
