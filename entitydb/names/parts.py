"""Takes a written name apart: the closed-class words around it, and the open words that the model explains."""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

from entitydb.names.census import is_given_name
from entitydb.names.words import GENERATIONS, LEGAL_FORMS, PARTICLES, SUFFIXES, TITLES, fold

_POSSESSIVE = re.compile(r"(?<=\w\w)['’][sS]$|(?<=\w\.)['’]s$")
_NICKNAME = re.compile(r"""\s(?:["“‘'`(]+)([^"“”()]+?)(?:["”’')]+)(?=\s)""")
_TOKEN = re.compile(r"[^\s.]+\.?")
_EDGES = "\"'“”‘’`()[]{}<>*_#@:;!?,-–—"
_HYPHEN = re.compile("[-‐‑–]")
_LINKING_WORDS = frozenset({"of", "the", "y", "for", "and"})
_MOST_WORDS = 12
_DESCRIPTIVE_AFFIXES = frozenset({"elect", "designate", "then", "ex", "former"})


class Word(NamedTuple):
    """One open word, with any particles before it. An initial's `key` ends in a full stop.

    `pieces` are the keys that can stand for it alone: the halves of a hyphenated word, or it without its particles.
    """

    text: str
    key: str
    pieces: tuple[str, ...] = ()

    @property
    def is_initial(self) -> bool:
        return self.key.endswith(".")


class Name(NamedTuple):
    words: tuple[Word, ...]
    titles: tuple[str, ...] = ()
    suffixes: tuple[str, ...] = ()
    nickname: str = ""

    @property
    def generation(self) -> str:
        return next((key for key in map(fold, self.suffixes) if key in GENERATIONS), "")

    @property
    def key(self) -> tuple[str, ...]:
        """What two spellings of one alias share: the words' keys, then the generation."""
        return (*(word.key for word in self.words), self.generation)


@lru_cache(maxsize=1 << 19)
def split_name(text: str, *, person: bool = True) -> Name:
    """The parts of a name. Text with no letter or digit has no words."""
    text = " ".join(unicodedata.normalize("NFC", text).split())
    if person and text.startswith(("#", "@")):
        text = re.sub(r"(?<=[a-z]{2})(?=[A-Z])", " ", text)
    return _split_person(_POSSESSIVE.sub("", text)) if person else _split_other(text)


def _split_other(text: str) -> Name:
    tokens = _tokens(text.replace(",", " "))
    if len(tokens) > 1 and fold(tokens[0]) == "the":
        del tokens[0]
    suffixes = _take_suffixes(tokens, LEGAL_FORMS)
    return Name(_words(tokens, glued=_LINKING_WORDS), suffixes=suffixes)


def _split_person(text: str) -> Name:
    nickname = _NICKNAME.search(text)
    tokens, suffixes = _without_commas(_NICKNAME.sub("", text))
    suffixes = _take_suffixes(tokens, SUFFIXES) + suffixes
    titles = _take_titles(tokens)
    tokens = _spell_out_initials(_without_description(tokens))
    return Name(_words(tokens, glued=PARTICLES | _LINKING_WORDS), titles, suffixes, nickname[1] if nickname else "")


def _tokens(text: str) -> list[str]:
    return [token for found in _TOKEN.findall(text) if fold(token := found.strip(_EDGES))]


def _without_commas(text: str) -> tuple[list[str], tuple[str, ...]]:
    """The tokens of "Halvorne, Corin, Jr." or "Corin Halvorne, the mayor" in speaking order, and the suffixes."""
    first, *others = [part.strip() for part in text.split(",") if fold(part)] or [""]
    suffixes = tuple(part for part in others if fold(part) in SUFFIXES)
    parts = [_tokens(first), *(_tokens(part) for part in others if part not in suffixes)]
    inverted = len(parts) == 2 and sum(fold(token) not in PARTICLES for token in parts[0]) == 1
    if inverted and not _is_title(parts[0][0]) and parts[1][0].islower() == parts[0][-1].islower():
        return parts[1] + parts[0], suffixes
    role_first = len(parts) > 1 and is_given_name(fold(parts[1][0])) and (len(parts[0]) > 3 or _is_title(parts[0][-1]))
    return parts[role_first], suffixes


def _take_suffixes(tokens: list[str], known: frozenset[str]) -> tuple[str, ...]:
    suffixes: list[str] = []
    while length := next((n for n in (1, 2, 3) if n < len(tokens) and _spells(tokens[-n:], known)), 0):
        suffixes.insert(0, "".join(tokens[-length:]))
        del tokens[-length:]
    return tuple(suffixes)


def _spells(tokens: list[str], known: frozenset[str]) -> bool:
    return all(token.endswith(".") for token in tokens[:-1]) and fold("".join(tokens)) in known


def _is_title(token: str) -> bool:
    pieces = {fold(piece) for piece in _HYPHEN.split(token)}
    return not pieces.isdisjoint(TITLES) and pieces <= TITLES | _DESCRIPTIVE_AFFIXES


def _take_titles(tokens: list[str]) -> tuple[str, ...]:
    """Removes the titles and the role around them. The last word is always a name, as in "Mr. Bishop"."""
    titles: list[str] = []
    end = 0
    for at, token in enumerate(tokens[:-1]):
        if _is_title(token):
            titles, end = [*titles, token] if at == end else [token], at + 1
        elif is_given_name(fold(token)) and not any(map(_is_abbreviated_title, tokens[at:-1])):
            break
    if titles and fold(tokens[end]) == "of":
        office = end + (3 if fold(tokens[min(end + 1, len(tokens) - 1)]) == "the" else 2)
        if office >= len(tokens):
            return ()
        end = office
    del tokens[:end]
    return tuple(titles)


def _is_abbreviated_title(token: str) -> bool:
    return token.endswith(".") and _is_title(token)


def _without_description(tokens: list[str]) -> list[str]:
    """The last run of capitalised words, with the particles in it: "defensive tackle Jamal Ostwick" loses two."""
    capitalised = [at for at, token in enumerate(tokens) if not token.islower()]
    if not capitalised or (capitalised == [0] and is_given_name(fold(tokens[0]))):
        return tokens
    start = end = capitalised[-1]
    while start and (not tokens[start - 1].islower() or _belongs_to_name(tokens[start - 1])):
        start -= 1
    while fold(tokens[start]) in _LINKING_WORDS and start < end:
        start += 1
    return tokens[start : end + 1]


def _belongs_to_name(lower_case_token: str) -> bool:
    key = fold(lower_case_token)
    return key in PARTICLES or key in _LINKING_WORDS or is_given_name(key)


def _spell_out_initials(tokens: list[str]) -> list[str]:
    """Reads the "JR" of "JR Ostwick" as two initials."""
    if not tokens or tokens[-1].isupper():
        return tokens
    return [piece for token in tokens for piece in (token if len(token) == 2 and _is_capitals(token) else [token])]


def _is_capitals(token: str) -> bool:
    return token.isalpha() and token.isupper()


def _words(tokens: list[str], *, glued: frozenset[str]) -> tuple[Word, ...]:
    if len(tokens) > 1 and all(len(fold(token)) == 1 and token.isascii() for token in tokens):
        tokens = ["".join(tokens)]
    words: list[Word] = []
    particles: list[str] = []
    for at, token in enumerate(tokens):
        key = fold(token)
        # "Al" and "Van" are given names at the head of a name, and "Y." is an initial.
        is_name = (at == 0 and not token.islower() and is_given_name(key)) or (len(key) == 1 and token.isupper())
        if key in glued and at < len(tokens) - 1 and not is_name:
            particles.append(token)
        else:
            words.append(_word(particles, token))
            particles = []
    del words[_MOST_WORDS - 1 : -1]
    return tuple(words)


def _word(particles: list[str], token: str) -> Word:
    if not particles and len(key := fold(token)) == 1 and key.isalpha() and token.upper() != token.lower():
        return Word(token.rstrip(".") + ".", key + ".")
    if len(token) > 4 and token.count(".") == 1:
        token = token.rstrip(".")
    text = " ".join([*particles, token])
    pieces = {fold(piece) for piece in (token, *_HYPHEN.split(token))} - PARTICLES - {fold(text)}
    return Word(text, fold(text), tuple(sorted(piece for piece in pieces if len(piece) > 2)))
