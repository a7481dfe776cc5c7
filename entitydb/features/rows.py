"""Reads each settled row's fields and printed name off the names in it."""

import re
from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Mapping
from typing import NamedTuple

from entitydb.features.groups import BARE, FULL, LETTERS, TITLED, WITH_INITIALS, kind_of
from entitydb.features.lexicon import Lexicon
from entitydb.names.census import commonness
from entitydb.names.columns import Columns
from entitydb.names.language import Language
from entitydb.names.parts import Name, Word, generation_of
from entitydb.names.words import fold, is_latin

# What is this much rarer than the row's commonest title, or than its printed name, is taken for a stray.
_STRAY_SHARE = 0.08
_MOST_TITLES = 3
_WORD_START = re.compile(r"(?:^|(?<=[\s-])|(?<=^.['’])|(?<=^mc))\w")
_INITIALS = re.compile(r"(\w\.)+|[IVX]+\.")  # or a ruler's number, in a language that puts it first
# Writers drop accents far more often than they add them. But where many names inflect, a last one may be a case.
_ACCENTED_SHARE, _INFLECTED_SHARE = 0.1, 0.15


class Row(NamedTuple):
    """`polite_name` has a title, for where another row has the same name."""

    name: str
    polite_name: str
    fields: dict[str, str]


class Describer(NamedTuple):
    """`layouts` has the part that each word of a prototype's name is."""

    columns: Columns
    layouts: Mapping[tuple[str, ...], tuple[str, ...]]
    lexicon: Lexicon

    def describe(self, names: Counter[Name], known: Language) -> Row:
        uses: dict[tuple[str, ...], int] = defaultdict(int)
        for name, count in names.items():
            uses[name.key] += count
        chosen = self._fullest(names, uses)
        printed = self._printed_words(names, chosen, known)
        titles, suffixes = _titles(names), _suffixes(names, uses[chosen.key], known)
        cells = [
            (part, " ".join(printed[word.key] for word in words)) for part, words in self._cells(chosen, names, known)
        ]
        fields = defaultdict(list)
        for part, text in (*cells, *(("title", title) for title in titles), *(("suffix", text) for text in suffixes)):
            fields[self.columns.heading_for(part, text)].append(text)
        filled = {heading: "; ".join(found) for heading, found in fields.items()}

        generation = [
            text for text in suffixes if chosen.generation and generation_of(text, known) == chosen.generation
        ]
        shown = " ".join([chosen.written([printed[word.key] for word in chosen.words]), *generation[:1]])
        alike = (name for name, _ in names.most_common() if name.key == chosen.key)
        titled = next((name for name in alike if name.title.sex or name.title.kin), None)
        if titled and (len(chosen.words) == 1 or chosen.spouse):
            polite = f"{best_spelling({titled.titles[-1]: 1})} {shown}"
            # Without its title, the name of a wife or an uncle reads as somebody else's.
            is_usual = 2 * names[titled] > names.total() and (titled.title.spouse or titled.title.kin)
            return Row(polite if chosen.spouse or is_usual else shown, polite, filled)
        return Row(shown, shown, filled)

    def _fullest(self, names: Counter[Name], uses: Mapping[tuple[str, ...], int]) -> Name:
        """The commonest name that spells out two words of the bearer's own, in its dictionary form."""
        if len(uses) == 1:
            return max(names, key=names.__getitem__)
        words: dict[str, int] = defaultdict(int)
        for key, count in uses.items():
            for word in set(key[:-1]):
                words[word] += count
        inflected = self.lexicon.inflection.inflected_among(words)

        def merit(name: Name) -> tuple[int, bool, int, int]:
            kind = kind_of(name)
            if kind == WITH_INITIALS and len(name.words) == 2 and uses[name.key] < _STRAY_SHARE * names.total():
                kind = LETTERS
            return (
                -(BARE if kind == TITLED else kind),
                not name.spouse,
                -len(inflected.intersection(name.key)),
                uses[name.key],
            )

        return max(names, key=merit)

    def _printed_words(self, names: Counter[Name], chosen: Name, known: Language) -> dict[str, str]:
        """Capitals stay where they may be an acronym: a short word of an organisation, or all of a person's name."""
        texts = _tally((word.key, word.text, count) for name, count in names.items() for word in name.words)
        for word in chosen.words:  # all in one script
            if len(found := texts[word.key]) > 1:
                texts[word.key] = {
                    text: count for text, count in found.items() if is_latin(text) == is_latin(word.text)
                }
        inflects = self.lexicon.inflected_share > _INFLECTED_SHARE
        longest_acronym = 5 if not self.lexicon.person else 3 if len(texts) == 1 else 0
        return {
            key: best_spelling(
                found, particles=known.particles, capitals_allowed=len(key) <= longest_acronym, inflects=inflects
            )
            for key, found in texts.items()
        }

    def _cells(self, chosen: Name, names: Counter[Name], known: Language) -> Iterable[tuple[str, list[Word]]]:
        """The words of the printed name, and the middle names that it leaves out or shortens."""
        cells = self._parts(chosen, names, known)
        ends = chosen.words[0].key, chosen.words[-1].key
        if len(chosen.words) > 1 and all(word.is_initial for word in cells["middle"]):
            longer = (name for name, _ in names.most_common() if len(name.words) > 2)
            middles = [
                middle
                for name in longer
                if (name.words[0].key, name.words[-1].key) == ends
                and (middle := self._parts(name, names, known)["middle"])
            ]
            cells["middle"] = min(middles, key=lambda words: words[0].is_initial, default=[])
        return [(part, words) for part, words in cells.items() if words]

    def _parts(self, name: Name, names: Counter[Name], known: Language) -> dict[str, list[Word]]:
        cells: dict[str, list[Word]] = {"given": [], "middle": [], "surname": []}
        for word, part in zip(name.words, self.layouts.get(name.key) or self._layout(name, names, known), strict=True):
            cells[part].append(word)
        return cells if not name.spouse else {"given": [], "middle": [], "surname": cells["surname"]}

    def _layout(self, name: Name, names: Counter[Name], known: Language) -> list[str]:
        first, *others = name.words
        if not others:
            is_given = self.lexicon.person and known.is_given_name(first.key) and (not name.titles or name.title.given)
            return ["given" if is_given else "surname"]
        if (
            self.lexicon.person
            and not name.order
            and (self.columns.surname_first or _opens_with_surname(name, names, known))
        ):
            return ["surname", *["given"] * len(others)]
        surnames = 1
        if (
            self.lexicon.person
            and len(others) > 1
            and not others[-2].is_initial
            and not known.is_given_name(others[-2].key)
        ):
            surnames = known.surnames
        return ["given", *["middle"] * (len(others) - surnames), *["surname"] * surnames]


def _opens_with_surname(name: Name, names: Counter[Name], known: Language) -> bool:
    """Whether the first word is the one used alone, and is known as a surname or takes a surname's title."""
    first, last = ([each for each in names if each.key[:-1] == (name.words[end].key,)] for end in (0, -1))
    if kind_of(name) != FULL or known.is_given_name(name.words[0].key) or len(first) <= len(last):
        return False
    titled = any(each.titles and not each.title.given for each in first)
    return titled or commonness(name.words[0].key).surname > commonness(name.words[-1].key).surname


def _titles(names: Counter[Name]) -> list[str]:
    texts = _tally((name.title.word, " ".join(name.titles[-2:]), count) for name, count in names.items() if name.titles)
    ranked = sorted(texts.values(), key=lambda found: -sum(found.values()))[:_MOST_TITLES]
    return [best_spelling(found) for found in ranked if sum(found.values()) >= _STRAY_SHARE * sum(ranked[0].values())]


def _suffixes(names: Counter[Name], uses: int, known: Language) -> list[str]:
    texts = _tally((fold(text), text, count) for name, count in names.items() for text in name.suffixes)
    return [
        best_spelling(found, capitals_allowed=key not in known.generations)
        for key, found in texts.items()
        if sum(found.values()) >= _STRAY_SHARE * uses
    ]


def _tally(uses: Iterable[tuple[str, str, int]]) -> dict[str, dict[str, int]]:
    """For each key, the counts of its spellings."""
    texts: dict[str, dict[str, int]] = defaultdict(lambda: defaultdict(int))
    for key, text, count in uses:
        texts[key][text] += count
    return texts


def best_spelling(
    spellings: Mapping[str, int],
    *,
    particles: Container[str] = (),
    capitals_allowed: bool = False,
    inflects: bool = False,
) -> str:
    """Prefers normal case, then accents, then frequency. A word seen only in one case is put in normal case."""
    most = max(spellings.values())

    def merit(text: str) -> tuple[bool, bool, int]:
        accented = any(letter.isalpha() and not letter.isascii() for letter in (text[:-1] if inflects else text))
        return _in_normal_case(text), accented and spellings[text] >= _ACCENTED_SHARE * most, spellings[text]

    best = max(spellings, key=merit) if len(spellings) > 1 else next(iter(spellings))
    if _in_normal_case(best) or (capitals_allowed and best.isupper()):
        return best
    *before, last = best.lower().split(" ")
    return " ".join([*(word if word in particles else _capitalised(word) for word in before), _capitalised(last)])


def _in_normal_case(text: str) -> bool:
    return not text.islower() and (not text.removeprefix("Mc").isupper() or _INITIALS.fullmatch(text) is not None)


def _capitalised(word: str) -> str:
    return _WORD_START.sub(lambda letter: letter[0].upper(), word)
