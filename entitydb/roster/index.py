"""A roster's people, and the features of a written name standing for each of them."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache, partial
from math import log
from typing import NamedTuple

from rapidfuzz.distance import OSA

from entitydb.names.census import commonness, female_log_odds
from entitydb.names.inflection import SHORTEST_STEM, endings_of
from entitydb.names.language import Language
from entitydb.names.parts import Name, Word, split_name
from entitydb.names.words import fold

Values = dict[str, float]
# The shares of people who bear a word that the census lacks, and a given initial.
_RARE_SURNAME, _RARE_GIVEN, _INITIAL = 2e-6, 1e-4, 0.06
_SHORTEST_SLIP, _LONGEST_ENDING = 6, 3
_SURE_SEX, _SIGNS = 2.5, {"f": 1, "m": -1, "": 0}  # log odds
_RELATIVES = 0.1  # the share of strangers who are called as somebody listed is, beyond the census's chance
_SEXES = {"woman": "f", "man": "m"}


class Listed(NamedTuple):
    """One person of a roster. `gender` is woman, man, other or empty, and `columns` holds the user's other cells."""

    id: str
    name: str
    aliases: tuple[str, ...] = ()
    gender: str = ""
    columns: Mapping[str, str] = {}


class Index:
    """Finds the people whom a name could mean. `names` has each person's, parsed."""

    def __init__(self, roster: Sequence[Listed], language: Language) -> None:
        self.language, self._declines = language, language.code != "en"
        self.names = [[_parse(text, language) for text in (person.name, *person.aliases)] for person in roster]
        self.names = [[name for name in names if name.words] for names in self.names]
        self.sexes = [_SEXES.get(p.gender) or self._sex(names) for p, names in zip(roster, self.names, strict=True)]
        self._people: dict[tuple[str, str], set[int]] = defaultdict(set)
        for person, names in enumerate(self.names):
            given = [key for word in _given_words(names) for key in (word.key, *word.pieces)]
            letters = {"", *(key[0] for each in given for key in (each, *_familiar(language).get(each, ())))}
            for name in names:
                for key in (name.words[-1].key, *name.words[-1].pieces, *_inner_surnames(name, language)):
                    for letter in letters:
                        self._people[key, letter].add(person)
                self._people[name.words[0].key, ""].add(person)
        self._citations = _citations(roster, self.names)
        self._alike = defaultdict(list)
        for key in (key for key, letter in self._people if not letter):
            for form in self._shortened(key):
                self._alike[form].append(key)

    def options(self, name: Name) -> Iterator[tuple[int, Values]]:
        """Each person whom the name could mean, once for each listed name of theirs that it fits."""
        if not name.words or name.spouse:
            return
        last, letter = name.words[-1], name.words[0].key[0] * (len(name.words) > 1)
        keys = {last.key, *last.pieces}
        if (last.key, "") not in self._people:
            keys.update(key for form in self._shortened(last.key) for key in self._alike.get(form, ()))
        for person in sorted({person for key in keys for person in self._people.get((key, letter), ())}):
            names = self.names[person]
            for listed in names:
                values = self._fit(name, listed, _given_words([listed, *(n for n in names if len(n.words) == 1)]))
                if values is not None and (more := self._of_person(name, person)) is not None:
                    yield person, values | more
        if letter and name.words[0].key in self.language.particles:  # "Van" may be no given name
            yield from self.options(name._replace(words=(Word("", "".join(word.key for word in name.words)),)))

    def _shortened(self, key: str) -> set[str]:
        """Two words that differ by a slip or an ending have one of these in common."""
        slips = (key[:at] + key[at + 1 :] for at in range(1, len(key)) if len(key) >= _SHORTEST_SLIP)
        stems = (key[:end] for end in range(max(len(key) - _LONGEST_ENDING, SHORTEST_STEM), len(key)) if self._declines)
        return {key, *slips, *stems}

    def _of_person(self, name: Name, person: int) -> Values | None:
        names, sex, is_lone = self.names[person], self.sexes[person], len(name.words) == 1
        generation, last = names[0].generation, name.words[-1]
        if name.generation and generation and name.generation != generation:
            return None
        word, is_surname = commonness(last.key), is_lone and all(last.key != each.key for each in _given_words(names))
        share = _INITIAL if last.is_initial else max(word.surname, word.given * is_lone, _RARE_SURNAME)
        if not is_lone:  # a slip for a common name is no rare name
            share = max(share, commonness(names[0].words[-1].key).surname)
        elif name.key not in (alias.key for alias in names[1:]):
            share += _RELATIVES * len(self._people.get((last.key, ""), [person])) / len(self.names)
        is_bare = is_lone and not name.titles
        is_regnal = name.title.given and name.title.sex != "" and not (name.title.kin or name.title.unmarried)
        return {
            "lone": is_lone,
            "ruler's title before a surname": is_surname and is_regnal,
            "surname's rarity": -log(share),
            "named in others' cells": log(1 + self._citations[person]),
            "other sex": {name.sex, sex} == {"f", "m"},
            "woman's title for unknown sex": name.sex == "f" and not sex,
            "wife's title for double surname": name.title.spouse and "-" in names[0].words[-1].text,
            "bare surname for woman": is_bare and is_surname and sex == "f",
            "title of alias left out": is_bare and any(each.key == name.key and each.titles for each in names),
            "generation not listed": bool(name.generation) and not generation,
            "generation not written": not name.generation and generation not in ("", "sr"),
        }

    def _fit(self, name: Name, listed: Name, given: list[Word]) -> Values | None:
        last, is_lone = name.words[-1], len(name.words) == 1
        if len(listed.words) == 1:
            relation = self._relate(last, listed.words[0]) if is_lone else None
            if relation not in ("same", "slip", "ending"):
                return None
            title = "no" if not name.titles else "same" if name.title.word == listed.title.word else "other"
            return {f"listed alone, {title} title": 1, f"surname: {relation}": 1}
        values: Values = defaultdict(float, {"kin's title not listed": name.title.kin})
        if relation := self._relate_surname(last, listed):
            values[f"surname: {relation}"] = 1
            values["surname is another in the census"] = (
                relation in ("slip", "ending") and commonness(last.key).surname > 0
            )
        elif is_lone and last.key == listed.words[0].key and not last.is_initial:
            return {"lone given name": 1} if not name.titles or name.title.given else None
        else:
            return None
        spare = list(given)
        for at, word in enumerate(name.words[:-1]):
            related = [
                (each != "same", n, each) for n, other in enumerate(spare) if (each := self._relate(word, other))
            ]
            if related:
                _, place, relation = min(related)
                values[f"given name: {relation}"] += 1
                values["middle name out of place" if at else "given name: not the first"] += place > 0
                values["given name's rarity"] -= log(max(_share(word), _share(spare.pop(place))))
            elif at == 0 or any(other in listed.words for other in spare):
                return None
            else:
                values["middle name not listed"] += 1
        return values

    def _relate_surname(self, word: Word, listed: Name) -> str | None:
        surname = listed.words[-1]
        if word.key == surname.key:
            return "same"
        if word.key in _inner_surnames(listed, self.language):
            return "same" if self.language.surnames > 1 else "inner"
        if {word.key, *word.pieces} & {surname.key, *surname.pieces}:
            is_double = "-" in surname.text + word.text
            return "particle" if not is_double else "last half" if surname.key.endswith(word.key) else "first half"
        relation = self._relate(word, surname)
        return relation if relation in ("slip", "ending") else None

    def _relate(self, word: Word, other: Word) -> str | None:
        one, two = word.key, other.key
        if one == two:
            return "same"
        if word.is_initial or other.is_initial:
            return "initial" if one[0] == two[0] else None
        if self._declines and (endings := endings_of(one, two)) and len(endings[1]) < _LONGEST_ENDING:
            return "ending"
        if one in _familiar(self.language).get(two, ()) or one in other.pieces or two in word.pieces:
            return "familiar"
        short, long = sorted((one, two), key=len)
        if len(long) >= _SHORTEST_SLIP and OSA.distance(one, two) == 1:
            return "slip"
        return "clipped" if (len(short) > 2 or word.text[-1:] == ".") and long.startswith(short) else None

    def _sex(self, names: list[Name]) -> str:
        if not names or names[0].sex or len(names[0].words) == 1:
            return names[0].sex if names else ""
        keys, own = (word.key for word in names[0].words[:-1]), self.language.given_names
        odds_of = partial(
            female_log_odds, american=not self._declines and commonness(names[0].words[-1].key).surname > 0
        )
        odds = sum(_SURE_SEX * _SIGNS[own[key]] if key in own else odds_of(key) for key in keys)
        return "f" if odds >= _SURE_SEX else "m" if odds <= -_SURE_SEX else ""


def _citations(roster: Sequence[Listed], names: Sequence[list[Name]]) -> list[int]:
    """How many lines name each person in their cells, as in "son of Orla Vennick", which marks the central people."""
    pairs: Counter[tuple[str, str]] = Counter()
    for person in roster:
        cells = [list(map(fold, cell.split())) for cell in person.columns.values() if " " in cell]
        pairs.update({(one, other) for cell in cells for at, one in enumerate(cell) for other in cell[at + 1 : at + 4]})
    surnames = (fold(own[0].words[-1].text.split()[-1]) if own else "" for own in names)
    given = ({name.words[0].key for name in own} for own in names)
    return [sum(pairs[key, surname] for key in keys) for keys, surname in zip(given, surnames, strict=True)]


def _given_words(names: Iterable[Name]) -> list[Word]:
    """Those before a surname, and the aliases of one word, which stand in for them."""
    return [word for name in names for word in name.words[:-1] or name.words]


def _inner_surnames(name: Name, language: Language) -> list[str]:
    """The word before the last, in a language of two surnames or where it is not known as a given name."""
    if len(name.words) < 3 or (word := name.words[-2]).is_initial:
        return []
    return [word.key] if language.surnames > 1 or not language.may_be_given_name(word.key) else []


def _parse(text: str, language: Language) -> Name:
    """A cell holds nothing but the name, so a rank inside it is skipped, as in "Corin, baron de Vennick"."""
    name = split_name(text, language=language.code)
    if "," in text and name.order != "inverted":
        kept = [
            word for word in text.replace(",", " ").split() if not word.islower() or fold(word) in language.particles
        ]
        return split_name(" ".join(kept), language=language.code)
    return name


def _share(word: Word) -> float:
    return _INITIAL if word.is_initial else max(commonness(word.key).given, _RARE_GIVEN)


@cache
def _familiar(language: Language) -> dict[str, set[str]]:
    """The names that can stand for each given name, either way round."""
    related: dict[str, set[str]] = defaultdict(set)
    for formal, forms in language.nicknames.items():
        related[formal] |= forms
        for form in forms:
            related[form].add(formal)
    return dict(related)
