"""A roster's people, and how well a written name fits each of them."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cache
from typing import NamedTuple

from entitydb.names.census import commonness
from entitydb.names.language import Language
from entitydb.names.parts import Name, Word, split_name
from entitydb.names.words import fold

# How likely a person is to be named in each way, beside being named by a surname or a name as it is listed.
_OTHER_GIVEN, _FAMILIAR, _HALF_SURNAME, _LONE_GIVEN, _OTHER_TITLE, _OTHER_SEX = 0.3, 0.3, 0.1, 0.02, 0.2, 0.01
_UNSTATED_GENERATION, _UNLISTED_GENERATION = 0.3, 0.1
_BARE = 0.2  # a woman by her surname alone, or "Uncle Corin" without the title
# The shares of people who bear a word that the census lacks, and a given initial.
_RARE_SURNAME, _RARE_GIVEN, _INITIAL = 2e-6, 1e-4, 0.06
_SEXES = {"woman": "f", "man": "m"}


class Listed(NamedTuple):
    """One person of a roster. `gender` is woman, man, other or empty, and `columns` holds the user's other cells."""

    id: str
    name: str
    aliases: tuple[str, ...] = ()
    gender: str = ""
    columns: Mapping[str, str] = {}


class Index:
    """Finds the people whom a name could mean."""

    def __init__(self, roster: Sequence[Listed], language: Language) -> None:
        self.language = language
        self._names = [[_parse(text, language) for text in (person.name, *person.aliases)] for person in roster]
        self._names = [[name for name in names if name.words] for names in self._names]
        self.sexes = [_SEXES.get(p.gender) or self._sex(names) for p, names in zip(roster, self._names, strict=True)]
        self._people: dict[tuple[str, str], set[int]] = defaultdict(set)
        for person, names in enumerate(self._names):
            given = [key for word in _given_words(names) for key in (word.key, *word.pieces)]
            letters = {"", *(key[0] for each in given for key in (each, *_familiar(language).get(each, ())))}
            for name in names:
                for key in (name.words[-1].key, *name.words[-1].pieces, *_second_surname(name, language)):
                    for letter in letters:
                        self._people[key, letter].add(person)
                self._people[name.words[0].key, ""].add(person)
        self.candidates = cache(self._candidates)

    def _candidates(self, name: Name) -> dict[int, float]:
        """For each person, how much likelier the name is from them than from somebody who is not listed."""
        if not name.words or name.spouse:
            return {}
        last, letter = name.words[-1], name.words[0].key[0] * (len(name.words) > 1)
        people = {person for key in (last.key, *last.pieces) for person in self._people.get((key, letter), ())}
        odds = {person: self._odds(name, person) for person in sorted(people)}
        if len(name.words) > 1 and name.words[0].key in self.language.particles:  # "Van" may be no given name
            surname = Word("", "".join(word.key for word in name.words))
            odds |= self.candidates(name._replace(words=(surname,)))
        return {person: value for person, value in odds.items() if value}

    def _odds(self, name: Name, person: int) -> float:
        names = self._names[person]
        is_other_sex = {name.sex, self.sexes[person]} == {"f", "m"}
        fit = max(
            self._fit(name, listed, _given_words([listed, *(n for n in names if len(n.words) == 1)]))
            for listed in names
        )
        generation = names[0].generation
        if name.generation != generation:
            fit *= (
                0
                if name.generation and generation
                else _UNLISTED_GENERATION
                if name.generation
                else 1
                if generation == "sr"
                else _UNSTATED_GENERATION
            )
        if len(name.words) == 1 and not name.titles:
            titled = any(alias.key == name.key and alias.titles for alias in names)
            is_surname = self.sexes[person] == "f" and name.words[0] not in _given_words(names)
            fit *= _BARE if titled or is_surname else 1
        word = commonness(name.words[-1].key)
        share = max(word.surname, word.given * (len(name.words) == 1), _RARE_SURNAME)
        return fit * (_OTHER_SEX if is_other_sex else 1) / (_INITIAL if name.words[-1].is_initial else share)

    def _fit(self, name: Name, listed: Name, given: list[Word]) -> float:
        """The chance of writing `listed` as `name`, over the share of people who have the given names written."""
        last, surname = name.words[-1], listed.words[-1]
        if len(listed.words) == 1:
            is_same = len(name.words) == 1 and last.key == surname.key
            return is_same * (1 if name.title.word == listed.title.word else _OTHER_TITLE)
        if last.key == surname.key or last.key in _second_surname(listed, self.language):
            fit = 1.0
        elif {last.key, *last.pieces} & {surname.key, *surname.pieces}:
            fit = _HALF_SURNAME
        else:
            is_given = len(name.words) == 1 and last.key == listed.words[0].key and not last.is_initial
            return _LONE_GIVEN * (is_given and (not name.titles or name.title.given))
        spare = list(given)
        for at, word in enumerate(name.words[:-1]):
            fits = [self._word_fit(word, other) * (_OTHER_GIVEN if n else 1) for n, other in enumerate(spare)]
            if any(fits):
                other = spare.pop(fits.index(max(fits)))
                fit *= max(fits) / max(_share(word), _share(other))
            elif at == 0 or any(other in listed.words for other in spare):
                return 0.0
        return fit

    def _word_fit(self, word: Word, other: Word) -> float:
        if word.key == other.key:
            return 1.0
        if word.is_initial or other.is_initial:
            return _FAMILIAR * (word.key[0] == other.key[0])
        short, long = sorted((word.key, other.key), key=len)
        is_familiar = word.key in _familiar(self.language).get(other.key, ()) or (
            (len(short) > 2 or word.text[-1] == ".") and long.startswith(short)
        )
        return _FAMILIAR * (is_familiar or word.key in other.pieces or other.key in word.pieces)

    def _sex(self, names: list[Name]) -> str:
        if not names or names[0].sex or len(names[0].words) == 1:
            return names[0].sex if names else ""
        shares = (self.language.female_share(word.key) for word in names[0].words[:-1])
        return next(("f" if share > 0.5 else "m" for share in shares if abs(share - 0.5) > 0.4), "")


def _given_words(names: list[Name]) -> list[Word]:
    """Those before a surname, and the aliases of one word, which stand in for them."""
    return [word for name in names for word in name.words[:-1] or name.words]


def _second_surname(name: Name, language: Language) -> list[str]:
    """The word before the last, in a language of two surnames or in a name such as "Orla Vennick de la Mar"."""
    if len(name.words) < 3:
        return []
    key = name.words[-2].key
    return [key] if language.surnames > 1 or (" " in name.words[-1].text and not language.is_given_name(key)) else []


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
