"""Which names of a corpus are those of a roster's people, by two conditional logits in which a stranger scores 0.

The first judges each name alone, and says whom the fit should start with. The second judges each name of each fitted
row, with the row and the documents as evidence. `pipeline.roster_training` fits both.
"""

import csv
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from math import exp, log, log1p
from pathlib import Path
from statistics import median, mode
from typing import NamedTuple

from entitydb.mention import Mention
from entitydb.names.language import language
from entitydb.names.parts import Name, Title
from entitydb.roster.index import Index, Listed, Values
from entitydb.roster.priors import YEAR, learn_priors, traits_of
from entitydb.roster.regrouping import Match, regrouped
from entitydb.table import Table

WEIGHTS = Path(__file__).with_name("weights.csv")
_OFTEN = 3  # documents, from which a name is of the prominent kind
_KNOWN_FROM = 0.7  # the probability of a name alone
_MOST_ODDS, _AS_GOOD, _MOST_RIVALS = 12, 3, 12
_ADULT, _LONGEST_LIFE = 20, 90


class Choice(NamedTuple):
    """The places of one name's uses in one row, and the features of each person whom they could mean."""

    places: list[int]
    options: dict[int, Values]


@cache
def fitted_weights() -> dict[str, float]:
    with WEIGHTS.open(encoding="utf-8", newline="") as file:
        return {row["feature"]: float(row["weight"]) for row in csv.DictReader(file)}


class Matcher:
    """`odds` has, for each name and person, the log odds against a stranger, and `shares` their probabilities."""

    def __init__(
        self, mentions: Iterable[Mention], roster: Sequence[Listed], weights: Mapping[str, float] | None = None
    ) -> None:
        self._roster, self._weights, self._mentions = roster, weights or fitted_weights(), list(mentions)
        codes = Counter(mention.language for mention in self._mentions)
        self._index = Index(roster, language(max(codes, key=codes.__getitem__, default="")))
        self.places: dict[Name, list[int]] = defaultdict(list)
        for at, mention in enumerate(self._mentions):
            if mention.level == "NAM" and (name := mention.name).words:
                self.places[_without_office(name)].append(at)
        self._documents = {name: self._months(places) for name, places in self.places.items()}
        self._offices = {name: self._offices_of(places) for name, places in self.places.items()}
        fits = [{person: score for person, (score, _) in self._best(name).items()} for name in self.places]
        is_full = [len(name.words) > 1 for name in self.places]
        kinds, traits = list(map(self._kind, self.places)), traits_of(roster, self._index.sexes)
        self._priors, rates = learn_priors(fits, kinds, is_full, traits)
        self._rates = dict(zip(self.places, rates, strict=True))
        self.odds = {
            name: {person: score + self._priors[person] + rate for person, score in fit.items()}
            for name, fit, rate in zip(self.places, fits, rates, strict=True)
        }
        self.shares = {name: _shares(odds) for name, odds in self.odds.items()}
        self._names: dict[int, list[Name]] = defaultdict(list)
        for name, shares in self.shares.items():
            for person in (person for person, share in shares.items() if share >= _KNOWN_FROM):
                self._names[person].append(name)
        self._known = sorted(self._names)

    def known(self) -> list[tuple[str, ...]]:
        """Those whom some name probably means. The rest could only draw strangers' names.

        Each goes by a full name from the texts if they have one, since a listed middle name could draw strangers too.
        """
        found = []
        for at in self._known:
            places, person = self._usual_name(at), self._roster[at]
            name = self._mentions[places[0]].text if places else person.name
            found.append((name, *person.aliases))
        return found

    def apply(self, table: Table) -> Table:
        """The table with one row for each listed person who is named. `parameters["roster"]` says which is whose."""
        matches = []
        for places, options in self.row_choices(table):
            shares = _shares({person: self._score(values) for person, values in options.items()})
            matches += [Match(places, person, share) for person, share in shares.items() if share > 0.5]
        return regrouped(table, self._roster, matches, self._known_rows(table))

    def name_choices(self) -> Iterator[Choice]:
        for name, places in self.places.items():
            best, rate = self._best(name).items(), self._rates[name]
            yield Choice(places, {p: values | {"prior": self._priors[p] + rate} for p, (_, values) in best})

    def row_choices(self, table: Table) -> Iterator[Choice]:
        rows: dict[object, dict[Name, list[int]]] = defaultdict(lambda: defaultdict(list))
        for name, places in self.places.items():
            for at in places:
                rows[table.links[at].entity_id or name.key][name].append(at)
        sizes = [(len(self._documents[name]), sum(shares.values())) for name, shares in self.shares.items()]
        coverage = log((1 + sum(n * share for n, share in sizes)) / (1 + sum(n * (1 - share) for n, share in sizes)))
        holders = {person: row for row, person in self._known_rows(table).items()}
        owners: dict[object, int] = {row: person for person, row in holders.items()}
        for row, names in rows.items():
            months = {name: self._months(places) for name, places in names.items()}
            for name, places in names.items():
                options = self._in_row(name, months, owners.get(row))
                for person, values in options.items():
                    home = holders.get(person, row)
                    is_common = len(name.words) > 1 and self.odds[name].get(person, 0) < _MOST_ODDS
                    values["parted namesake"] = (
                        is_common and home != row and _ends(name) in map(_ends, rows.get(home, ()))
                    )
                    values |= self._in_corpus(name, places, person) | {"share of names that are listed": coverage}
                yield Choice(places, self._with_ages(options, places))

    def _known_rows(self, table: Table) -> dict[int, int]:
        """The person with whom the fit began each row. In a fit that took none, it is the row of their usual name."""
        rows = table.parameters.get("known") or (
            mode([table.links[at].entity_id for at in self._usual_name(person)] or [None]) for person in self._known
        )
        return {row: person for row, person in zip(rows, self._known, strict=True) if row}

    def _usual_name(self, person: int) -> list[int]:
        """The places of the most used of the full names that fit the person about as well as any."""
        odds = {name: self.odds[name][person] for name in self._names[person] if len(name.words) > 1}
        close = (self.places[name] for name, value in odds.items() if value > max(odds.values()) - _AS_GOOD)
        return max(close, key=len, default=[])

    def _best(self, name: Name) -> dict[int, tuple[float, Values]]:
        found: dict[int, tuple[float, Values]] = {}
        for person, values in self._index.options(name):
            if (score := self._score(values)) > found.get(person, (-1e9,))[0]:
                found[person] = score, values
        return found

    def _score(self, values: Values) -> float:
        return sum(self._weights.get(feature, 0) * value for feature, value in values.items() if value)

    def _months(self, places: list[int]) -> dict[str, str]:
        """Of each document that has any of these mentions."""
        return {self._mentions[at].doc_id: (self._mentions[at].date or "")[:7] for at in places}

    def _offices_of(self, places: list[int]) -> Counter[str]:
        return Counter(title.word for at in places if (title := self._mentions[at].name.title).office)

    def _kind(self, name: Name) -> tuple[bool, bool, str]:
        office = max(self._offices[name], key=self._offices[name].__getitem__, default="")
        return len(name.words) > 1, len(self._documents[name]) >= _OFTEN, office

    def _in_row(self, name: Name, row: dict[Name, dict[str, str]], owner: int | None) -> dict[int, Values]:
        """`row` has the documents of each of its names, and `owner` is the person that it began with."""
        odds, is_lone, documents = self.odds[name], len(name.words) == 1, row[name].keys()
        others = {other: len(own) ** 0.5 for other, own in row.items() if other.key != name.key}
        full = {other: len(documents & row[other].keys()) / len(documents) for other in others if len(other.words) > 1}
        people = {*sorted(odds, key=odds.__getitem__)[-_MOST_RIVALS:], *([] if owner is None else [owner])}
        people |= {person for other in others for person, share in self.shares[other].items() if share > 0.5}
        excess = is_lone * max(log(len(documents) / (1 + sum(len(row[other]) for other in full))), 0)
        options: dict[int, Values] = {}
        best = max(odds.values(), default=0)
        for person in sorted(people):
            shares = {other: self.shares[other].get(person, 0) for other in others}
            backing = sum(size * shares[other] for other, size in others.items())
            kind = "full" if not is_lone else "backed" if backing > 0.5 else "lone"
            values = {
                "": 1,
                " name's odds": min(max(best, -_MOST_ODDS), _MOST_ODDS) * (person in odds),
                " name fits another better": min(best - odds.get(person, best), _MOST_ODDS),
                " name does not fit": person not in odds,
                " name in the known row": person == owner,
                " name's backing": log1p(backing),
                " name's opponents": log1p(sum(others[other] * (1 - shares[other]) for other in full)),
                " name beside its opponents": min(
                    sum(beside * (1 - shares[other]) for other, beside in full.items()), 1
                ),
                " name outnumbers the full ones": excess,
            }
            shares_office = any(name.title.word in self._offices[other] for other in full if shares[other] < 0.5)
            options[person] = {"office of an opponent": shares_office}
            options[person] |= {f"row: {kind}{feature}": value for feature, value in values.items()}
        return options

    def _in_corpus(self, name: Name, places: list[int], person: int) -> Values:
        """How often another name of the person's stands in the same document, or in the same month."""
        months = self._months(places)
        others = [other for other in self._names.get(person, ()) if other.key != name.key]
        together = set().union(*(months.keys() & self._documents[other].keys() for other in others))
        offices = {office for other in others for office in self._offices[other]}
        seasons = {month for other in others for month in self._documents[other].values()} - {""}
        return {
            "office not the person's": name.title.office and bool(offices) and name.title.word not in offices,
            "named otherwise": log1p(sum(len(self._documents[other]) for other in others)),
            "named in the same documents": len(together) / len(months),
            "named in the same months": sum(month in seasons for month in months.values()) / len(months),
        }

    def _with_ages(self, options: dict[int, Values], places: list[int]) -> dict[int, Values]:
        """The first year in a person's cells may be that of their birth. It only chooses among the listed."""
        years = [int(date[:4]) for at in places if (date := self._mentions[at].date)]
        if len(options) < 2 or not years:
            return options
        firsts = {p: min(YEAR.findall(" ".join(self._roster[p].columns.values())), default="") for p in options}
        ages = {person: median(years) - int(year) for person, year in firsts.items() if year}
        eldest = max((age for age in ages.values() if _ADULT <= age <= _LONGEST_LIFE), default=0)
        for person, age in ages.items() if eldest else ():
            options[person] |= {"child": age < _ADULT, "younger": _ADULT <= age < eldest - _ADULT}
        return options


def with_roster(table: Table, roster: Sequence[Listed]) -> Table:
    """For a table that was fitted without the roster."""
    return Matcher((link.mention for link in table.links), roster).apply(table)


def _without_office(name: Name) -> Name:
    """A full name is one name under any title that tells no sex."""
    return name._replace(titles=(), title=Title()) if len(name.words) > 1 and name.titles else name


def _ends(name: Name) -> tuple[str, str]:
    return name.words[0].key, name.words[-1].key


def _shares(log_odds: dict[int, float]) -> dict[int, float]:
    """What is left over is the stranger's."""
    top = max([0, *log_odds.values()])
    odds = {person: exp(value - top) for person, value in log_odds.items()}
    total = exp(-top) + sum(odds.values())
    return {person: value / total for person, value in odds.items()}
