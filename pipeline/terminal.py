"""Users' text, made safe to print."""

import re

# Control characters drive the terminal, and the bidirectional ones reorder the rest of the line.
_CONTROL = re.compile("[\0-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


def printable(text: str) -> str:
    """The text on one line, with each control character spelled out as an escape."""
    return _CONTROL.sub(lambda match: match[0].encode("unicode_escape").decode(), text)
