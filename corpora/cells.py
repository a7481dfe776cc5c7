"""The leading apostrophe that keeps a spreadsheet from running a text cell."""

import re

# Text that already looks protected gets one more apostrophe, so that `restore` undoes `protect` exactly.
_RUNNABLE = re.compile(r"'*(?:[\t\r\n]|\s*[=+\-@＝＋－＠])")


def protect(text: str) -> str:
    return "'" + text if _RUNNABLE.match(text) else text


def restore(text: str) -> str:
    return text[1:] if text.startswith("'") and _RUNNABLE.match(text) else text
