"""Which of a table's columns hold the text, date, id, source and title."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache

from corpora.errors import InputError, quoted, some
from corpora.options import ReadOptions

# Best first. `*` stands for any further words.
_USUAL_NAMES = {
    "text": "text, full text, body, content, * text, * body, * content, contents, transcript, article, document, "
    "documents, story, speech, post, message, tweet, comment, selftext, texte, texto, inhalt, sentence, paragraph, "
    "abstract, description, summary",
    "date": "date, published, publication date, pub date, publish date, published date, date published, "
    "published at, published on, published time, publish time, datetime, timestamp, created, created at, "
    "created on, created utc, date created, created date, posted, posted at, posted on, * date, date *, "
    "timestamp *, published *, datum, fecha, day, time, updated, month, year",
    "id": "id, doc id, document id, article id, story id, post id, tweet id, text id, speech id, message id, "
    "docname, doc no, uuid, guid, identifier, id oid",
    "source": "source, source name, publication, publication name, publisher, outlet, newspaper, blog, site, "
    "site name, website, domain, channel, feed, subreddit, quelle, author, speaker",
    "title": "title, headline, heading, subject, * title",
}
_PATTERNS = {
    role: [
        re.compile(name.replace(" ", " ?").replace(" ?*", " .+").replace("* ?", ".+ ")) for name in names.split(", ")
    ]
    for role, names in _USUAL_NAMES.items()
}
_WRAPPER = re.compile(r"^(?:meta|metadata|_source|fields|data)\.")


@lru_cache(maxsize=4096)
def plain_name(name: str) -> str:
    """A column's name without its case and punctuation: `publishedAt` and `Published_at` are `published at`."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", _WRAPPER.sub("", name))
    return " ".join(re.findall(r"[^\W_]+", spaced.casefold()))


def is_document_column(name: str, options: ReadOptions) -> bool:
    plain = plain_name(name)
    chosen = {plain_name(column) for column in chosen_columns(options).values()}
    return plain in chosen or any(pattern.fullmatch(plain) for role in _PATTERNS.values() for pattern in role)


def chosen_columns(options: ReadOptions) -> dict[str, str]:
    chosen = {
        "text": options.text_column,
        "date": options.date_column,
        "id": options.id_column,
        "source": options.source_column,
    }
    return {role: name for role, name in chosen.items() if name is not None}


def find_columns(names: Sequence[str], chosen: Mapping[str, str]) -> dict[str, str]:
    """The column of each role that has one. A column that the user chose is never replaced by a usual one."""
    found = {role: match for role, name in chosen.items() if name and (match := column_named(name, names))}
    for role, patterns in _PATTERNS.items():
        free = [name for name in names if name not in found.values()]
        usual = (name for pattern in patterns for name in free if pattern.fullmatch(plain_name(name)))
        if role not in chosen and (match := next(usual, None)):
            found[role] = match
    return found


def column_named(wanted: str, names: Sequence[str]) -> str | None:
    alike = (name for name in names if plain_name(name).replace(" ", "") == plain_name(wanted).replace(" ", ""))
    return wanted if wanted in names else next(alike, None)


def no_such_column(place: object, role: str, wanted: str, names: Sequence[str]) -> InputError:
    return InputError(f"{place} has no column {quoted(wanted)}. Give --{role}-column one of {some(names, most=30)}.")
