"""What a language knows about names, read from its file in `languages/`. `en.toml` explains the keys."""

import tomllib
from collections.abc import Iterator
from functools import cache, cached_property
from importlib.resources import files
from math import exp
from typing import Any, NamedTuple

from entitydb.names.census import commonness, female_log_odds, is_given_worldwide
from entitydb.names.words import fold

_FOLDER = files("entitydb.names") / "languages"
_SHARED, _DEFAULT = "common", "en"
_SEXES = {"male": "m", "female": "f", "other": ""}
_RAREST_GIVEN_NAME = 2e-5


class Title(NamedTuple):
    """`word` is the folded dictionary form, so that "Sen." and "SENATOR" compare equal, and `sex` is "f", "m" or "".

    An `office` says who somebody is. A `given` title may stand before a given name alone, and a `spouse` one before
    the husband's name.
    """

    word: str = ""
    sex: str = ""
    office: bool = False
    kin: bool = False
    given: bool = False
    spouse: bool = False
    plural: bool = False
    unmarried: bool = False


class Language:
    """Words that are parts of names are held folded. Those of running text, whose accents matter, are in lower case."""

    def __init__(self, code: str, data: dict[str, Any]) -> None:
        self.code, self._data = code, data
        self._lists: dict[tuple[str, ...], frozenset[str]] = {}
        self.name: str = data.get("name", code)
        self.capitals: str = data.get("capitals", "names")
        self.spaces: bool = data.get("spaces", True)
        self.unspaced: str = data["unspaced"]
        self.surname_first: bool = data.get("surname_first", False)
        self.titles_follow: bool = data.get("titles_follow", False)
        self.capitalised_titles: bool = data.get("capitalised_titles", False)
        self.surnames: int = data.get("surnames", 1)
        self.main_surname: str = data.get("main_surname", "last")
        self.alias_cues: tuple[str, ...] = tuple(data["alias_cues"])

        self.particles, self.connectors, self.of = map(self.keys, ("particles", "connectors", "of"))
        self.degrees, self.numerals, self.legal_forms = map(self.keys, ("degrees", "numerals", "legal_forms"))
        self.affixes = self.keys("affixes")
        self.deputy = self.keys("titles", "deputy")
        self.modifiers = self.keys("titles", "modifiers") | self.deputy
        self.generations = {key: kind for kind in data["generations"] for key in self.keys("generations", kind)}
        self.titles = self._titles()
        self.closed = {*self.titles, *self.generations, *self.degrees, *self.numerals, *self.particles, *self.of}
        self.closed |= self.connectors
        self.given_names = {fold(word): sex for word, sex in self._by_sex("given_names").items()}
        self.patronymics = {fold(ending): sex for ending, sex in self._by_sex("patronymics").items()}

        self.pronouns, self.kin = self._by_sex("pronouns"), self._by_sex("kin")
        self.function_words, self.articles = self.words("function_words"), self.words("articles")
        self.conjunctions, self.clitics = self.words("conjunctions"), self.words("clitics")
        self.family_names, self.foreign_letters = self.words("family_names"), self.words("foreign_letters")
        self.abbreviations = frozenset(fold(word) for word in _all_words(data) if word.endswith(".")) - {""}

    def __repr__(self) -> str:
        return f"language({self.code!r})"

    def words(self, *path: str) -> frozenset[str]:
        """Every form of the words of one of the file's lists, such as `words("titles", "office")`."""
        if path not in self._lists:
            self._lists[path] = frozenset(form for form, _ in self.forms(*path))
        return self._lists[path]

    def keys(self, *path: str) -> frozenset[str]:
        return frozenset(map(fold, self.words(*path)))

    def is_given_name(self, key: str) -> bool:
        """Whether a folded word is more often a given name than a surname."""
        word = commonness(key)
        return key in self.given_names or word.given > max(word.surname, _RAREST_GIVEN_NAME)

    def may_be_given_name(self, key: str) -> bool:
        """Whether a folded word is a given name anywhere, though it may more often be something else."""
        return is_given_worldwide(key) or self.is_given_name(key)

    def female_share(self, key: str) -> float:
        """The share of women among those who are given a name, or a half if it is unknown."""
        if key in self.given_names:
            return {"f": 0.99, "m": 0.01}.get(self.given_names[key], 0.5)
        return 1 / (1 + exp(-female_log_odds(key, american=self.code == _DEFAULT)))

    @cached_property
    def nicknames(self) -> dict[str, frozenset[str]]:
        """Each formal given name's familiar forms, all folded."""
        found = {fold(name): self.keys("nicknames", name) for name in self._data.get("nicknames", ())}
        if self._data.get("nickname_package"):
            from nicknames import NickNamer

            for name, familiar in NickNamer.default_lookup().items():
                found[name] = found.get(name, frozenset()) | (familiar - self.keys("not_nicknames", name))
        return found

    def forms(self, *path: str) -> Iterator[tuple[str, str]]:
        """Each form of each word of a list, with its dictionary form."""
        table = self._data.get(path[0], {}) if len(path) > 1 else self._data
        for entry in table.get(path[-1], "").split():
            stem, _, kind = entry.partition("+")
            endings = self._data["endings"][kind] if kind else [""]
            yield from ((stem + ending, stem + endings[0]) for ending in endings)

    def _by_sex(self, table: str) -> dict[str, str]:
        """A form that both sexes share has neither."""
        found: dict[str, str] = {}
        for heading, sex in _SEXES.items():
            for word in self.words(table, heading):
                found[word] = sex if found.get(word, sex) == sex else ""
        return found

    def _titles(self) -> dict[str, Title]:
        plain = {form: word for heading in (*_SEXES, "plural") for form, word in self.forms("titles", heading)}
        plain |= self._data["forms"]
        sexes, kin = self._by_sex("titles"), self._by_sex("kin")
        lists = {
            heading: self.keys("titles", heading) for heading in ("office", "given", "spouse", "plural", "unmarried")
        }

        def title(form: str, word: str) -> Title:
            key, sex = fold(word), sexes.get(form, sexes.get(word, ""))
            return Title(key, sex, kin=word in kin, **{heading: key in keys for heading, keys in lists.items()})

        return {fold(form): title(form, word) for form, word in plain.items()}


@cache
def language(code: str | None = "") -> Language:
    """The language with this ISO 639-1 code: English if none is given, and only `common.toml` if it has no file."""
    code = code or _DEFAULT
    return Language(code, _joined(_read(_SHARED), _read(code) if code in languages_with_files() else {}))


@cache
def languages_with_files() -> tuple[str, ...]:
    return tuple(sorted({file.name.removesuffix(".toml") for file in _FOLDER.iterdir()} - {_SHARED}))


def _read(name: str) -> dict[str, Any]:
    return tomllib.loads((_FOLDER / f"{name}.toml").read_text(encoding="utf-8"))


def _joined(shared: dict[str, Any], own: dict[str, Any]) -> dict[str, Any]:
    """Lists of words add up, and a language's own `forms` overrule the shared ones."""
    joined = shared | own
    for key in shared.keys() & own.keys():
        if isinstance(own[key], dict):
            joined[key] = shared[key] | own[key] if key == "forms" else _joined(shared[key], own[key])
        else:
            joined[key] = f"{shared[key]} {own[key]}" if isinstance(own[key], str) else shared[key] + own[key]
    return joined


def _all_words(data: dict[str, Any]) -> Iterator[str]:
    for key, value in data.items():
        yield key
        if isinstance(value, dict):
            yield from _all_words(value)
        elif isinstance(value, str):
            yield from value.split()
