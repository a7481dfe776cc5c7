"""Which of a table's columns hold a document's text, date, id and other parts: by their names, or by the producer."""

import re
import tomllib
from collections.abc import Mapping, Sequence
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any, NamedTuple

from corpora.options import ReadOptions
from corpora.readers.records import as_text

_WRAPPER = re.compile(r"^(?:meta|metadata|_source|fields|data|tweet)\.")
_SURE_TEXTS = 4  # how many of the names for a text need no look at the cells
_BLURBS = ("abstract", "description", "summary")


class Producer(NamedTuple):
    """A program whose exports we know. `columns` maps each role to a record's own names, best first."""

    name: str
    columns: dict[str, list[str]]
    rules: list[tuple[list[str], re.Pattern[str], str]]

    def choose(self, fields: Mapping[str, Any]) -> dict[str, str]:
        return {
            role: next((name for name in names if not name or fields[name]), names[0])
            for role, names in self.columns.items()
        }

    def reason_to_skip(self, fields: Mapping[str, Any], *, needs_text: bool) -> str | None:
        for names, allowed, reason in self.rules:
            value = " ".join(as_text(fields[name]) for name in names).strip()
            if value and not allowed.fullmatch(value):
                return reason.format(value[:40])
        return "with no text" if needs_text and "text" not in self.columns else None


@cache
def layout(name: str) -> dict[str, Any]:
    return tomllib.loads(files("corpora.readers").joinpath(f"layouts/{name}.toml").read_text(encoding="utf-8"))


@lru_cache(maxsize=4096)
def plain_name(name: str) -> str:
    """A column's name without its case and punctuation: `publishedAt` and `Published_at` are `published at`."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", _WRAPPER.sub("", name))
    return " ".join(re.findall(r"[^\W_]+", spaced.casefold()))


@lru_cache(maxsize=4096)
def roles_of(name: str) -> dict[str, int]:
    """The roles for which this is a usual name, each with the name's rank."""
    plain = plain_name(name)
    ranks = {
        role: next((rank for rank, pattern in enumerate(patterns) if pattern.fullmatch(plain)), None)
        for role, patterns in _usual_names().items()
    }
    return {} if "unwanted" in (found := {role: rank for role, rank in ranks.items() if rank is not None}) else found


def is_document_column(name: str, options: ReadOptions) -> bool:
    chosen = {plain_name(column) for column in chosen_columns(options).values()}
    return plain_name(name) in chosen or not roles_of(name).keys().isdisjoint(("text", "date", "id", "source", "title"))


def chosen_columns(options: ReadOptions) -> dict[str, str]:
    chosen = {
        "text": options.text_column,
        "date": options.date_column,
        "id": options.id_column,
        "source": options.source_column,
    }
    return {role: name for role, name in chosen.items() if name is not None}


def find_columns(names: Sequence[str], chosen: Mapping[str, str], *, sizes: Mapping[str, int] = {}) -> dict[str, str]:
    """The column of each role that has one. `sizes` tells how much text the columns hold in the first rows."""
    found = {role: match for role, name in chosen.items() if name and (match := column_named(name, names))}
    for role in ("text", "date", "id", "title", "url", "order", "series", "source"):
        ranks = {name: roles_of(name)[role] for name in names if role in roles_of(name) and name not in found.values()}
        if ranks and role not in chosen:
            best_first = sorted(ranks, key=ranks.__getitem__)
            found[role] = _likeliest_text(best_first, sizes) if role == "text" else best_first[0]
    return found


def column_named(wanted: str, names: Sequence[str]) -> str | None:
    alike = (name for name in names if plain_name(name).replace(" ", "") == plain_name(wanted).replace(" ", ""))
    return wanted if wanted in names else next(alike, None)


@lru_cache(maxsize=256)
def find_producer(names: tuple[str, ...]) -> Producer | None:
    own = {plain_name(name): name for name in names}

    def present(wanted: Sequence[str]) -> list[str]:
        return [own.get(plain_name(name), "") for name in wanted if not name or plain_name(name) in own]

    for name, producer in layout("producers")["producer"].items():
        if any(len(present(sign)) == len(sign) for sign in producer["signs"]):
            columns = {role: found for role, wanted in producer["columns"].items() if (found := present(wanted))}
            rules = [
                (present(rule["in"]), re.compile(rule["keep"]), rule["else"]) for rule in producer.get("rules", ())
            ]
            return Producer(name, columns, rules)
    return None


def _likeliest_text(names: list[str], sizes: Mapping[str, int]) -> str:
    """`article` may hold a number and `speech_text` the words, or the other way round."""
    if roles_of(names[0])["text"] < _SURE_TEXTS and sizes.get(names[0], 1):
        return names[0]
    return max(names, key=lambda name: sizes.get(name, 0) / (3 if plain_name(name) in _BLURBS else 1))


@cache
def _usual_names() -> dict[str, list[re.Pattern[str]]]:
    return {
        role: [
            re.compile(name.replace(" ", " ?").replace(" ?*", " .+").replace("* ?", ".+ "))
            for name in re.split(r",\s+", names.strip())
        ]
        for role, names in layout("columns").items()
    }
