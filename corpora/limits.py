"""The sizes past which input is refused before it can exhaust time or memory."""

from pathlib import Path

from corpora.errors import InputError

DOCUMENT_CHARACTERS = 20_000_000
LINE_CHARACTERS = 100_000_000  # a document with its escapes and labels
NESTING = 100
MARKUP_NESTING = 2_000  # old pages leave hundreds of tags open
WHOLE_FILE_BYTES = 500_000_000  # JSON, feeds and workbooks, which are parsed in one piece
WORKBOOK_CELLS = 50_000_000
UNPACKED_BYTES = 250_000_000
UNPACKED_RATIO = 100


def too_long(place: object) -> InputError:
    return InputError(
        f"{place} is longer than the limit of {DOCUMENT_CHARACTERS:,} characters for one document. "
        "Split it into several documents."
    )


def too_deep(place: object, limit: int = NESTING) -> InputError:
    return InputError(f"{place} is nested deeper than the limit of {limit:,} levels. Save it in a flatter form.")


def check_whole_file(path: Path, size: int) -> None:
    if size > WHOLE_FILE_BYTES:
        raise InputError(
            f"{path} holds more than the limit of {WHOLE_FILE_BYTES // 10**6} MB for its format. "
            "Split it, or save it as JSON Lines or CSV, which may be of any size."
        )


def check_unpacked(path: Path, size: int) -> None:
    if size > max(UNPACKED_BYTES, UNPACKED_RATIO * path.stat().st_size):
        raise InputError(
            f"{path} unpacks past the limit of {UNPACKED_BYTES // 10**6} MB or {UNPACKED_RATIO} times its own size, "
            "whichever is more. If it is real text, unpack it and give it as JSON Lines or CSV."
        )
