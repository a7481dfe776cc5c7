"""The documents of a table, a feed or a JSON file: one for each record."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache, partial
from itertools import chain, islice
from urllib.parse import unquote

from corpora import limits
from corpora.document import Document, Span
from corpora.errors import InputError, Notes, OptionError, quoted, some
from corpora.readers.columns import Producer, chosen_columns, find_producer, is_document_column, plain_name, roles_of
from corpora.readers.dates import DateColumn, date_in_path, is_date
from corpora.readers.fields import Choice, candidates_of, choose_columns, filled, ordinal
from corpora.readers.files import File, storable
from corpora.readers.formats import read_table
from corpora.readers.messages import as_message, printed_header, with_quotes
from corpora.readers.records import TOP_ROWS, Record, as_text, read_offsets

_Produced = tuple[Record, Producer | None]


def table_documents(file: File, notes: Notes) -> Iterator[Document]:
    """Each table settles the order and the century of its own dates."""
    dates = DateColumn(
        lambda: (row.date or "" for _, row in _rows(file, Notes())), order=file.options.date_order, notes=notes
    )
    for record, document in _rows(file, notes):
        yield document._replace(date=dates.read(document.date or "", record))


def _rows(file: File, notes: Notes) -> Iterator[tuple[Record, Document]]:
    """Dates are still as written."""
    top, records = _with_top(_records(file, notes))
    chosen = chosen_columns(file.options)
    choose = _chooser([record for record, _ in top], chosen, notes)
    missing = {role for role, name in chosen.items() if name}
    prefix = "" if file.is_input else f"{file.name}#"
    folder_date = None if "date" in chosen else _folder_date(file.name)
    ids: set[str] = set()
    for number, (record, producer) in enumerate(records, 1):
        choice = choose(record, producer)
        _check_text_column(record, choice, chosen, place=record if number > 1 else file)
        missing -= choice.roles.keys()
        position = f"{prefix or 'row-'}{number}" if "id" in choice.roles else f"{prefix}{number}"
        document = _row_document(record, choice, position, is_export=producer is not None)
        if producer or file.format == "feed":  # these repeat an id with its post, or number each chat afresh
            document = document._replace(id=position) if document.id in ids else document
            ids.add(document.id)
        yield record, document if choice.dates or document.date else document._replace(date=folder_date)
    for role in sorted(missing) if top else ():
        names = some(list(dict.fromkeys(name for record, _ in top for name in record.fields)), most=30)
        raise OptionError(f"{file} has no column {quoted(chosen[role])}. Give --{role}-column one of {names}.")


def _records(file: File, notes: Notes) -> Iterator[_Produced]:
    """With the columns that a partitioned folder keeps in its names, and without what a producer does not publish."""
    folders = (unquote(name).replace("__HIVE_DEFAULT_PARTITION__", "") for name in file.name.split("/")[:-1])
    partitions = dict(name.split("=", 1) for name in folders if "=" in name)
    left_out: Counter[str] = Counter()
    for record in read_table(file, notes, is_column=partial(is_document_column, options=file.options)):
        producer = find_producer(tuple(record.fields))
        if producer and (reason := producer.reason_to_skip(record.fields, needs_text=not file.options.text_column)):
            left_out[reason] += 1
        else:
            yield record._replace(fields={**partitions, **record.fields}) if partitions else record, producer
    if left_out:
        counts = ", ".join(f"{reason} ({count:,})" for reason, count in left_out.most_common(20))
        notes.say(f"Left out {left_out.total():,} of the items of {file.name}: {counts}.")


def _with_top(records: Iterator[_Produced]) -> tuple[list[_Produced], Iterator[_Produced]]:
    """The first records, and all of them. A fault among the first is raised only when its turn comes."""
    top: list[_Produced] = []
    try:
        top.extend(islice(records, TOP_ROWS))
    except InputError as error:
        return top, chain(top, _raising(error))
    return top, chain(top, records)


def _raising(error: InputError) -> Iterator[_Produced]:
    yield from ()
    raise error


def _chooser(top: list[Record], chosen: dict[str, str], notes: Notes) -> Callable[[Record, Producer | None], Choice]:
    """The objects of one JSON file may differ in their names. The first records show what each column holds."""
    sizes: Counter[str] = Counter()
    for record in top:
        sizes.update({name: len(as_text(cell)) for name, cell in record.fields.items() if "text" in roles_of(name)})
    numbered = set(_numbered_columns(top, chosen.get("date")))

    @lru_cache(maxsize=256)
    def among(candidates: tuple[tuple[str, bool], ...], wanted: tuple[tuple[str, str], ...], export: str) -> Choice:
        choice = choose_columns(candidates, wanted, sizes=sizes, numbered=numbered)
        if "text" in choice.roles:
            notes.say(f"Read as an export of {export}." if export and not chosen else f"Columns: {choice}.")
        return choice

    def choose(record: Record, producer: Producer | None) -> Choice:
        wanted = producer.choose(record.fields) | chosen if producer else chosen
        return among(candidates_of(record.fields), tuple(wanted.items()), producer.name if producer else "")

    return choose


def _row_document(record: Record, choice: Choice, position: str, *, is_export: bool) -> Document:
    text = storable(_text(record.fields[choice.roles["text"]], record, is_export=is_export))
    if len(text) > limits.DOCUMENT_CHARACTERS:
        raise limits.too_long(record)
    spans = None if is_export else _spans(record, len(text))
    document = filled(Document(position, text, mentions=spans), record.fields, choice)
    if document.mentions is not None:
        return document._replace(columns={name: cell for name, cell in document.columns.items() if name != "mentions"})
    if printed_header(text)[0]:
        message = as_message(document._replace(columns={}))
        day = message.columns["date"]
        title = document.title or message.columns["title"] or None
        return message._replace(
            columns=document.columns, title=title, date=document.date or (day if is_date(day) else None)
        )
    return with_quotes(document) if any(one.role == "recipient" for one in document.participants) else document


def _numbered_columns(top: Sequence[Record], chosen: str | None) -> Iterator[str]:
    """Those that would be taken for the date, but count days, sessions or chapters."""
    for name in top[0].fields if top else ():
        if plain_name(name) in ("day", plain_name(chosen or "")):
            cells = [cell for record in top if (cell := as_text(record.fields.get(name)).strip())]
            if cells and all(ordinal(cell) is not None and not is_date(cell) for cell in cells):
                yield name


def _folder_date(name: str) -> str | None:
    """A date that is only part of a table's own name is likelier the day of its export."""
    folder, _, own = name.rpartition("/")
    return date_in_path(name if re.match(r"[\d_-]+\.", own) else folder)


def _text(cell: object, record: Record, *, is_export: bool) -> str:
    if not isinstance(cell, list):
        return as_text(cell)
    if all(isinstance(paragraph, str) for paragraph in cell):
        return "\n\n".join(cell)
    runs = [run.get("text") if isinstance(run, dict) else run for run in cell]  # as Telegram keeps links and styles
    if all(isinstance(run, str) for run in runs):
        return ("" if is_export else "\n\n").join(runs)  # type: ignore[arg-type]
    raise InputError(f"{record}: the text is a nested list. Give it as a string or a list of paragraphs.")


def _spans(record: Record, length: int) -> tuple[Span, ...] | None:
    """None where `mentions` is something else than labels, such as the accounts that a tweet names."""
    mentions = record.fields.get("mentions")
    if not isinstance(mentions, list) or not all(isinstance(mention, dict) for mention in mentions):
        return None
    if mentions and not any("start" in mention for mention in mentions):
        return None
    spans = []
    for mention in mentions:
        start, end = read_offsets(mention.get("start"), mention.get("end"), record)
        if end > length:
            raise InputError(
                f"{record}: a mention ends at {end}, but the text has {length} characters. "
                "Count offsets in characters, not bytes."
            )
        kind, level, entity = (storable(as_text(mention.get(name))) or None for name in ("type", "level", "entity"))
        spans.append(Span(start, end, kind and kind.upper(), level and level.upper(), entity))
    return tuple(spans)


def _check_text_column(record: Record, choice: Choice, chosen: dict[str, str], *, place: object) -> None:
    if "text" not in choice.roles:
        lacks = f"no column {chosen['text']!r}" if "text" in chosen else "no text column by a usual name"
        raise InputError(f"{place} has {lacks}. Give --text-column one of {some(list(record.fields), most=30)}.")
    if (
        place is record.file
        and "text" not in chosen
        and {"doc id", "start", "end"} <= set(map(plain_name, record.fields))
    ):
        raise InputError(
            f"{place} is a list of mentions. Give it to `entitydb fit`, or read it with --text-column text."
        )
