"""A list of mentions that another tool found."""

from collections.abc import Iterator
from pathlib import Path

from corpora.errors import InputError
from corpora.options import AUTOMATIC, ReadOptions
from corpora.readers.dates import DateColumn
from corpora.readers.lists import named_cells
from corpora.readers.offsets import read_offsets
from corpora.readers.record import Record

MentionRow = tuple[str, int, int, str, str | None]

_COLUMNS = ("doc_id", "start", "end", "text")


def read_mentions(path: Path, *, options: ReadOptions = AUTOMATIC) -> list[MentionRow]:
    """Rows of `doc_id, start, end, text, date`."""
    dates = DateColumn(lambda: (cells[-1] for _, cells in _rows(path, options)), order=options.date_order)
    shared: dict[str, str] = {}  # a million mentions hold far fewer distinct strings
    mentions = []
    for record, (doc_id, start, end, text, date) in _rows(path, options):
        doc_id, name = doc_id.strip(), text.strip()
        if not doc_id or not name:
            raise InputError(f"{record.place} has no {'text' if doc_id else 'doc_id'}. Fill it in, or remove the row.")
        first, last = read_offsets(start, end, record)
        if len(text) != last - first:  # the spaces are padding, not part of the span
            text = name
        doc_id, text = shared.setdefault(doc_id, doc_id), shared.setdefault(text, text)
        mentions.append((doc_id, first, last, text, dates.read(date, record)))
    if not mentions and not path.stat().st_size:
        raise InputError(f"{path} is empty. Give it the header {','.join(_COLUMNS)} and a row for each mention.")
    return mentions


def _rows(path: Path, options: ReadOptions) -> Iterator[tuple[Record, list[str]]]:
    """Leaves out the pronouns and descriptions that a tracked run lists beside the names."""
    required, optional = ((*_COLUMNS, options.date_column), ()) if options.date_column else (_COLUMNS, ("date",))
    for record, (*cells, date, level) in named_cells(path, required, (*optional, "level"), encoding=options.encoding):
        if level.strip().upper() not in ("NOM", "PRO"):
            yield record, [*cells, "" if options.date_column == "" else date]
