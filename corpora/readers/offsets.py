"""Character offsets, as spreadsheets write them."""

import re

from corpora.errors import InputError, quoted
from corpora.readers.record import Record, as_text

_GROUPED = re.compile(r"[1-9]\d{0,2}(?:[,.'\s]\d{3})+")


def whole_number(cell: object) -> int | None:
    """Reads 1200, 1200.0, 1.2E+03 and 1,200 alike. An offset has no fraction, so 1.200 is the same number."""
    text = as_text(cell).strip()
    if text.isdecimal() and len(text) < 10:
        return int(text)
    try:
        number = float(re.sub(r"\D", "", text) if _GROUPED.fullmatch(text) else text.replace(",", "."))
    except ValueError:
        return None
    return int(number) if number.is_integer() and 0 <= number < 2**31 else None


def read_offsets(start: object, end: object, record: Record) -> tuple[int, int]:
    first, last = whole_number(start), whole_number(end)
    if first is None or last is None or first >= last:
        raise InputError(
            f"{record.place}: a mention runs from {quoted(start)} to {quoted(end)}. "
            "Give start and end as whole numbers, with 0 <= start < end."
        )
    return first, last
