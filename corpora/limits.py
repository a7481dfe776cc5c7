"""The sizes past which input is refused before it can exhaust time or memory."""

from corpora.errors import InputError

DOCUMENT_CHARACTERS = 20_000_000
LINE_CHARACTERS = 100_000_000  # a document with its escapes and labels, or a text that holds many articles
NESTING = 100
MARKUP_NESTING = 2_000  # old pages leave hundreds of tags open
ARCHIVE_NESTING = 5
WHOLE_FILE_BYTES = 500_000_000  # what is parsed in one piece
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


def check_whole_file(place: object, size: int) -> None:
    if size > WHOLE_FILE_BYTES:
        raise InputError(
            f"{place} holds more than the limit of {WHOLE_FILE_BYTES // 10**6} MB for its format. "
            "Split it, or save it as JSON Lines or CSV, which may be of any size."
        )


def check_unpacked(place: object, size: int, *, packed: int) -> None:
    if size > max(UNPACKED_BYTES, UNPACKED_RATIO * packed):
        raise InputError(
            f"{place} unpacks past the limit of {UNPACKED_BYTES // 10**6} MB or {UNPACKED_RATIO} times its own size, "
            "whichever is more. If it is real text, unpack it first."
        )
