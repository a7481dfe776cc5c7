"""A document's text with its names placed in it, and the words by which its language describes people."""

import re
from collections.abc import Iterable
from functools import cache, lru_cache
from itertools import groupby, product
from operator import itemgetter
from typing import NamedTuple

from entitydb.names.language import Language
from entitydb.names.language import language as language_of
from entitydb.names.parts import Name, split_name, without_clitic
from entitydb.names.text import normalise
from entitydb.names.words import CAPITAL, SMALL, fold
from pipeline.track import lexicon

VAGUE, PREDICATE = 0.1, 0.3  # the weights of a role such as "critic", and of one after "is", which is often an opinion
_SEXES = ("male", "female", "other")
_SHORTEST_PART = 4  # letters, of each part of a compound


class Span(NamedTuple):
    """All that counts here of a mention. The rest changes with the corpus, and would make a rerun read it again."""

    start: int
    end: int
    text: str
    language: str = ""
    origin: str = "text"


class Placed(NamedTuple):
    """A name in the normalised text. Its own words begin at `core`, after any title."""

    mention_id: int
    start: int
    core: int
    end: int
    name: Name


class Role(NamedTuple):
    """`noun` is the dictionary form of the phrase's head, and `word` that head as written, in lower case."""

    phrase: str
    noun: str
    word: str
    organisation: str
    weight: float = 1.0


class Described(NamedTuple):
    """A name's roles, and the stretch of text that it fills together with them."""

    roles: list[Role]
    start: int
    end: int


class Vocabulary:
    """The `describing` table of a language's file, with what the rest of the file adds to it."""

    def __init__(self, language: Language) -> None:
        def listed(key: str) -> frozenset[str]:
            return frozenset(word.replace("_", " ") for word in language.words("describing", key))

        self.language, self.has_wordnet = language, language.code == lexicon.ENGLISH.code
        self.roles, self.vague, self.grammar = listed("roles"), listed("vague"), listed("grammar")
        self.complements, self.complement_endings = listed("complements"), tuple(listed("complement_endings"))
        self.genitives = tuple(language.keys("describing", "genitive_endings"))
        self.relations = listed("relations") | {word for sex in _SEXES for _, word in language.forms("kin", sex)}
        lists = [*product(("titles", "kin"), _SEXES), *product(["describing"], ("roles", "vague", "female"))]
        self.lemmas = {form: word for path in lists for form, word in language.forms(*path)}
        self._spelled = {fold(word): word for word in self.lemmas.values()}
        given = (pair for sex in _SEXES for pair in language.forms("given_names", sex))
        self.given_lemmas = {fold(form): fold(word) for form, word in given}
        self.modifiers = (
            listed("modifiers") | language.words("titles", "modifiers") | language.words("titles", "deputy")
        )
        self.times = listed("times")
        self.modifiers |= self.times
        self.anybody = listed("anybody")
        self._not_roles = listed("not_roles") | self.anybody | language.keys("describing", "courtesy")
        self._insults = {lexicon.look_up(word).parent for word in listed("insults")}
        self.modifier_endings = tuple(listed("modifier_endings"))
        self.relatives, self.participles = listed("relatives"), listed("participles")
        self.prepositions = listed("prepositions") or language.words("of")
        self.determiners = language.articles | listed("possessives")
        self.speech_verbs = language.words("speech_verbs") | listed("speech_verbs")
        self.verb_endings = {"m": tuple(listed("male_verbs")), "f": tuple(listed("female_verbs"))}
        self.speech_adverbs = listed("speech_adverbs")
        self.subject_pronouns, self.object_pronouns = listed("subject_pronouns"), listed("object_pronouns")
        self.other_gender = re.compile(rf"\b{_any(_cased(listed('other_gender')))}(?!\w)")
        self.stated_gender = re.compile(
            rf" ?[,(] ?(?:{_any(self.relatives)}(?: \w+){{1,4}} )?{self.other_gender.pattern}"
        )
        self.sexes = language.kin | dict.fromkeys(listed("male"), "m") | dict.fromkeys(listed("female"), "f")
        self.closed = language.function_words | self.prepositions | self.relatives | self.speech_verbs
        self.outside_phrases = self.closed - self.determiners
        self.calendar = language.words("calendar")
        pronouns = _cased(word for word, sex in language.pronouns.items() if sex)
        self.pronoun, self.speech_verb = (_finder(each, language) for each in (pronouns, self.speech_verbs))
        copula = _any(listed("copulas"))
        self.link = re.compile(rf"(?P<comma> ?,)? (?:(?P<copula>(?:{_any(self.relatives)} )?{copula}) )?(?=\w)")
        of = _any(sorted(language.words("of") & self.prepositions, key=len)[:1])
        self.origin = re.compile(rf" {of}(?: {CAPITAL}{SMALL}+){{1,2}}(?![\w'-]| {CAPITAL})")
        self.noun = lru_cache(maxsize=1 << 16)(self._noun if self.has_wordnet else self._listed_noun)
        self.is_person = lru_cache(maxsize=1 << 16)(self._is_person)

    def is_modifier(self, word: str) -> bool:
        lower = word.lower()
        return lower in self.modifiers or lower.endswith(self.modifier_endings) or bool(self.noun(word))

    def is_place(self, word: str) -> bool:
        """Whether WordNet knows the word as the name of a place or a body."""
        return bool(lexicon.look_up(word).names)

    def is_abbreviation(self, word: str) -> bool:
        """Whether the full stop at the end of a word belongs to it, as in "Sen.", "U.S." and "W."."""
        return len(word) == 2 or "." in word[:-1] or fold(word) in self.language.abbreviations

    def ends_sentence(self, word: str) -> bool:
        word = word.rstrip("\"')")
        return word.endswith(("?", "!", "。")) or (word.endswith(".") and not self.is_abbreviation(word))

    def _is_person(self, token: str) -> bool:
        """Whether a word with its punctuation describes a person, if only as "the man"."""
        word = without_clitic(token.strip(".,;:!?\"'()"), self.language)
        return word.islower() and (word in self.anybody or bool(self.noun(word)))

    def _noun(self, word: str) -> str:
        """The dictionary form of a word for a role, or nothing for any other word."""
        lower = word.lower()
        if lower in self.roles or lower in self.vague:
            return lower
        if not lower.removesuffix(".").replace("-", "").isalpha() or (
            word[-1] == "." and not self.is_abbreviation(word)
        ):
            return ""
        title = self.language.titles.get(fold(word))
        if lower in self.language.kin or (title and title.kin):
            return lower if lower not in self._not_roles else ""
        if title:
            return "" if title.word in self._not_roles or title.plural else title.word
        if "-" in lower:
            pieces = [piece for piece in lower.split("-") if piece and piece not in self.modifiers]
            return self._noun(pieces[-1]) if pieces else ""
        entry = lexicon.look_up(lower)
        is_role = (
            entry.first_type == "PER" and not entry.names and self._insults.isdisjoint((entry.sense, entry.parent))
        )
        return lower if is_role and lower not in self._not_roles and lower not in self.closed else ""

    def _listed_noun(self, word: str) -> str:
        """The same, where the language's file lists every such noun. A compound goes by its last part."""
        lower = word.lower()
        title = self.language.titles.get(fold(word))
        if (
            not word[:1].isalpha()
            or fold(word) in self._not_roles
            or (title and (title.word in self._not_roles or title.plural))
        ):
            return ""
        if lower in self.lemmas:
            return self.lemmas[lower]
        if title:
            is_spelled_out = "cases" not in self.grammar and fold(word) not in self.language.abbreviations
            return lower if is_spelled_out else self._spelled.get(title.word, title.word)
        cuts = [found.end() for found in re.finditer("-", lower)]
        cuts += range(_SHORTEST_PART - 1, len(lower) - _SHORTEST_PART + 1) if "compounds" in self.grammar else ()
        cut = next((at for at in cuts if lower[at:] in self.lemmas and fold(lower[at:]) not in self._not_roles), 0)
        if cut:
            return lower[:cut] + self.lemmas[lower[cut:]]
        return lower if "-" in lower and self.noun(lower.partition("-")[0]) else ""


class Passage(NamedTuple):
    """`names` are in reading order."""

    text: str
    names: list[Placed]
    words: Vocabulary

    def bounds(self, at: int) -> tuple[int, int]:
        """Where the name before this one ends, and where the one after it starts."""
        following = self.names[at + 1].start if at + 1 < len(self.names) else len(self.text)
        return self.names[at - 1].end if at else 0, following


@cache
def vocabulary(code: str) -> Vocabulary:
    return Vocabulary(language_of(code))


def place(text: str, spans: list[Span]) -> Passage:
    """`spans` are those of one document. A name's id is its place among them."""
    view, code = normalise(text), spans[0].language
    names: list[Placed] = []
    for _, mention_id, span in sorted((span.start, at, span) for at, span in enumerate(spans) if span.origin == "text"):
        start, end = view.position(span.start), view.position(span.end)
        core, length, name = _own_words(view.text[start:end], code)
        if name.words and not (names and start < names[-1].end):
            names.append(Placed(mention_id, start, start + core, start + length, name))
    return Passage(view.text, names, vocabulary(code))


@lru_cache(maxsize=1 << 16)
def _own_words(text: str, code: str) -> tuple[int, int, Name]:
    """Where a name's own words start, where it ends without a possessive, and its parse."""
    name = split_name(text, language=code)
    after_title = text.find(name.titles[-1]) + len(name.titles[-1]) if name.titles else 0
    starts = [text.find(word.text.split()[0].rstrip("."), after_title) for word in name.words]
    core = min((start for start in starts if start >= 0), default=0)
    return core, len(without_clitic(text, language_of(code))), name


def _cased(words: Iterable[str]) -> list[str]:
    return [form for word in words for form in (word, word.capitalize())]


def _finder(words: Iterable[str], language: Language) -> re.Pattern[str]:
    """Each branch opens with its letter and only then looks back, which the matcher does several times as fast."""
    before, after = (r"(?<!\w.)", r"\b") if language.spaces else ("", "")
    initials = groupby(sorted(words), itemgetter(0))
    branches = [re.escape(letter) + before + _any(word[1:] for word in own) for letter, own in initials]
    return re.compile(f"(?:{'|'.join(branches) or '(?!)'}){after}")


def _any(words: Iterable[str]) -> str:
    longest_first = sorted(set(words), key=lambda word: (-len(word), word))
    return f"(?:{'|'.join(map(re.escape, longest_first)) if longest_first else '(?!)'})"
