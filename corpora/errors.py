"""The errors that readers raise, and how they quote a user's text."""

from collections.abc import Sequence


class InputError(ValueError):
    """A user's file cannot be read. The message names the cause and the remedy."""

    def __init__(self, message: str) -> None:
        super().__init__(printable(message))


class NoDocumentsError(InputError):
    """A file holds something other than documents. In a folder, it is named and passed over."""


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
