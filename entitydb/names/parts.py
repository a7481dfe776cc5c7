"""Takes a written name apart: the closed-class words around it, and the open words that the model explains."""

import re
import unicodedata
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from entitydb.names.census import commonness
from entitydb.names.language import Language, Title
from entitydb.names.language import language as language_of
from entitydb.names.text import normalise
from entitydb.names.words import CAPITAL, SMALL, fold, romanised

_NICKNAME = re.compile(r"""\s["'(]+([^"()]+?)["')]+(?=\s)""")
_TOKEN = re.compile(r"[^\s.·]+\.?")
_INNER_CAPITAL = re.compile(rf"(?<={SMALL}{{2}})(?={CAPITAL})")
_EDGES = "\"'()[]{}<>*_#@:;!?,-–—"
_HYPHEN = re.compile("[-–]")
_MOST_WORDS = 12
_LONGEST_PARTICLE = 3  # letters, of one that the language's file does not list


class Word(NamedTuple):
    """One open word, with any particles before it. An initial's `key` ends in a full stop.

    `pieces` are the keys that can stand for it alone: the halves of a hyphenated word, it without its particles, or
    its ideographs in Latin letters.
    """

    text: str
    key: str
    pieces: tuple[str, ...] = ()

    @property
    def is_initial(self) -> bool:
        return self.key.endswith(".")


class Name(NamedTuple):
    """`words` run from the given name to the surname, wherever the writing shows which is which.

    `order` is then "inverted", as for "Vennick, Orla", or "native" in a language that puts surnames first. That
    language's foreign names are "dotted".
    `titles` and `suffixes` are as written, and `title` is what the last title means.
    `sex` is "f", "m" or "", by a title or a patronymic. With `spouse`, the words are the husband's.
    """

    words: tuple[Word, ...]
    titles: tuple[str, ...] = ()
    suffixes: tuple[str, ...] = ()
    nickname: str = ""
    generation: str = ""
    title: Title = Title()
    sex: str = ""
    spouse: bool = False
    order: str = ""

    @property
    def key(self) -> tuple[str, ...]:
        """What two spellings of one alias share: the words' keys, then the generation."""
        return (*(word.key for word in self.words), self.generation)

    def written(self, texts: Sequence[str]) -> str:
        """Spellings of the words, put together as this name is printed."""
        if self.order == "native":
            return "".join(reversed(texts))
        return ("·" if self.order == "dotted" else " ").join(texts)


@lru_cache(maxsize=1 << 19)
def split_name(text: str, *, person: bool = True, language: str = "") -> Name:
    """The parts of a name in the language with this code. Text with no letter or digit has no words."""
    if person and text.count(" ") < 2 and all(plain := [_plain_word(token, language) for token in text.split(" ")]):
        return Name(tuple(filter(None, plain)))
    text = " ".join(unicodedata.normalize("NFC", normalise(text, footnotes=person).text).split())
    return (_split_person if person else _split_other)(text, language_of(language))


@lru_cache(maxsize=1 << 17)
def _plain_word(token: str, code: str) -> Word | None:
    """Most names are one or two capitalised words of no closed class, and need no parsing."""
    if len(token) < 2 or not (token.isalpha() and token.istitle() and unicodedata.is_normalized("NFC", token)):
        return None
    key = fold(token)
    return Word(token, key) if key.isascii() and key not in language_of(code).closed else None


def without_clitic(text: str, language: Language) -> str:
    """Normalised text without a possessive or the like at its end."""
    stem, apostrophe, ending = text.rpartition("'")
    return stem if len(stem) > 1 and apostrophe + ending.lower() in language.clitics else text


def generation_of(token: str, language: Language) -> str:
    """ "jr" for "Junior" and "vi" for "VI", but nothing for the name "Vi" or the initial "V."."""
    key = fold(token)
    if key in language.numerals:
        return key if token.isupper() and len(token.rstrip(".")) + (token[-1] != ".") > 1 else key * (key[:2] == "ii")
    return language.generations.get(key, "")


def is_title(token: str, language: Language) -> bool:
    """True also of a compound of titles, such as "President-elect"."""
    if fold(token) in language.titles:
        return True
    pieces = [key for key in map(fold, _HYPHEN.split(token)) if key not in language.modifiers | language.affixes]
    return "-" in token and bool(pieces) and all(key in language.titles for key in pieces)


def may_be_particle(token: str, language: Language) -> bool:
    """Whether a word inside a name could be a particle that the language's file does not list."""
    return (
        len(token) <= _LONGEST_PARTICLE and token.isalpha() and token.islower() and token not in language.function_words
    )


def _split_other(text: str, language: Language) -> Name:
    tokens = _tokens(text.replace(",", " "))
    if len(tokens) > 1 and tokens[0].lower() in language.articles and fold(tokens[0]) in language.of:
        del tokens[0]
    suffixes = _take_suffixes(tokens, language, person=False)
    return Name(_words(tokens, language, person=False), suffixes=suffixes)


def _split_person(text: str, language: Language) -> Name:
    text = without_clitic(_INNER_CAPITAL.sub(" ", text) if text.startswith(("#", "@")) else text, language)
    if not language.spaces:
        text = " ".join(filter(None, title_pattern(language).split(text)))
    nickname = _NICKNAME.search(text)
    tokens, suffixes, inverted = _without_commas(_NICKNAME.sub("", text), language)
    titles = _take_titles(tokens, language)
    tokens, order = _in_order(_without_description(tokens, language), language)
    words = _words(_spell_out_initials(tokens), language, person=True)
    title, sex = _meaning(titles, language)
    return Name(
        words,
        titles,
        suffixes,
        nickname[1] if nickname else "",
        next(filter(None, (generation_of(suffix, language) for suffix in suffixes)), ""),
        title,
        sex or next(filter(None, (_patronymic(word.text, language) for word in words[1:-1])), ""),
        title.spouse and len(words) > 1 and language.female_share(words[0].key) < 0.1,
        "inverted" if inverted else order or "dotted" * ("·" in text and not language.spaces),
    )


@cache
def title_pattern(language: Language) -> re.Pattern[str]:
    """Finds the titles in a script that has no spaces to part them from the name."""
    titles = sorted((key for key in language.titles if not key.isascii()), key=lambda key: (-len(key), key))
    return re.compile(f"({'|'.join(titles) or '(?!)'})")


def _tokens(text: str) -> list[str]:
    return [token for found in _TOKEN.findall(text) if fold(token := found.strip(_EDGES))]


def _without_commas(text: str, language: Language) -> tuple[list[str], tuple[str, ...], bool]:
    """The tokens of "Halvorne, Corin, Jr." or "Corin Halvorne, the mayor" in speaking order, and the suffixes."""
    parts: list[list[str]] = []
    suffixes: tuple[str, ...] = ()
    for tokens in filter(None, map(_tokens, text.split(","))):
        if parts and _is_suffix(tokens, language) and not (len(parts) == 1 == len(parts[0]) and len(tokens[0]) < 3):
            suffixes += (" ".join(tokens),)
        else:
            suffixes += _take_suffixes(tokens, language, person=True)
            parts.append(tokens)
    if len(parts) < 2:
        return parts[0] if parts else [], suffixes, False
    before, after = parts[:2]
    if len(parts) == 2 and _is_inverted(before, after, language):
        return after + before, suffixes, True
    is_role = len(before) > 3 or is_title(before[-1], language)
    return after if is_role and language.is_given_name(fold(after[0])) else before, suffixes, False


def _is_inverted(before: list[str], after: list[str], language: Language) -> bool:
    surnames = [token for token in before if not _is_particle(token, language)] or before
    if after[0].islower() != before[-1].islower() or len(surnames) > 2:
        return False
    spelled_out = sum(len(fold(token)) > 1 for token in after)
    if len(surnames) == 1:
        return not is_title(surnames[0], language) or spelled_out < 2 or commonness(fold(surnames[0])).surname > 0
    opens_name = language.is_given_name(fold(surnames[0])) or is_title(surnames[0], language)
    return not opens_name and not is_title(after[-1], language) and (spelled_out < 2 or _all_given(after, language))


def _all_given(tokens: list[str], language: Language) -> bool:
    return all(len(key) == 1 or language.is_given_name(key) for key in map(fold, tokens))


def _take_suffixes(tokens: list[str], language: Language, *, person: bool) -> tuple[str, ...]:
    suffixes: list[str] = []
    while length := next((n for n in (1, 2, 3) if n < len(tokens) and _is_suffix(tokens[-n:], language, person)), 0):
        if person and len(tokens) == length + 1 and fold(tokens[0]) in language.titles and len(tokens[0]) < 5:
            break  # "Mr. Senior"
        suffixes.insert(0, "".join(tokens[-length:]))
        del tokens[-length:]
    return tuple(suffixes)


def _is_suffix(tokens: list[str], language: Language, person: bool = True) -> bool:
    if not all(token.endswith(".") for token in tokens[:-1]):
        return False
    if not person:
        return fold("".join(tokens)) in language.legal_forms
    return fold("".join(tokens)) in language.degrees or (len(tokens) == 1 and bool(generation_of(tokens[0], language)))


def _take_titles(tokens: list[str], language: Language) -> tuple[str, ...]:
    """Removes the titles and the role around them. The last word is always a name, as in "Mr. Bishop"."""
    if language.titles_follow and len(tokens) > 1 and is_title(tokens[-1], language):
        return (tokens.pop(), *_take_titles(tokens, language))[::-1]
    titles: list[str] = []
    end = 0
    for at, token in enumerate(tokens[:-1]):
        # A title of one letter, as French has, opens the name. Further on it is an initial.
        if is_title(token, language) and not (at and len(fold(token)) == 1):
            start = at - (at > end and fold(tokens[at - 1]) in language.modifiers)
            titles, end = (titles if start == end else []) + tokens[start : at + 1], at + 1
        elif fold(token) in language.modifiers and is_title(tokens[at + 1], language):
            continue
        elif language.is_given_name(fold(token)) and not any(_is_short_title(t, language) for t in tokens[at:-1]):
            break
    if titles and fold(tokens[end]) in language.of - language.particles:
        while end < len(tokens) and fold(tokens[end]) in language.of:
            end += 1
        if (end := end + 1) >= len(tokens):
            return ()
    del tokens[:end]
    return tuple(titles)


def _is_short_title(token: str, language: Language) -> bool:
    return token.endswith(".") and len(token) > 2 and is_title(token, language)


def _meaning(titles: tuple[str, ...], language: Language) -> tuple[Title, str]:
    """The last title is the telling one, but a vice president is no president. Any of them may give the sex."""
    keys = [key for text in titles for key in map(fold, [text] if fold(text) in language.titles else text.split("-"))]
    known = [language.titles[key] for key in keys if key in language.titles]
    if not known:
        return Title(), ""
    sexes = {title.sex for title in known} - {""}
    word = " ".join([*(key for key in keys if key in language.deputy), known[-1].word])
    return known[-1]._replace(word=word), sexes.pop() if len(sexes) == 1 else ""


def _without_description(tokens: list[str], language: Language) -> list[str]:
    """The last run of capitalised words, with the particles in it: "defensive tackle Jamal Ostwick" loses two."""
    capitalised = [at for at, token in enumerate(tokens) if not token.islower()]
    if not capitalised or (capitalised == [0] and language.is_given_name(fold(tokens[0]))):
        return tokens
    start = end = capitalised[-1]
    while start and _belongs_to_name(tokens, start - 1, language):
        start -= 1
    while start < end and fold(tokens[start]) in (language.of | language.connectors) - language.particles:
        if not tokens[start].islower() and len(fold(tokens[start])) == 1:
            break
        start += 1
    return tokens[start : end + 1]


def _belongs_to_name(tokens: list[str], at: int, language: Language) -> bool:
    key = fold(tokens[at])
    if not tokens[at].islower() or key in language.particles | language.of or language.is_given_name(key):
        return True
    inside = not all(map(str.islower, tokens[:at]))
    opens_name = at + 2 < len(tokens) and language.is_given_name(fold(tokens[at + 1]))
    return inside and (key in language.connectors or (may_be_particle(tokens[at], language) and not opens_name))


def _in_order(tokens: list[str], language: Language) -> tuple[list[str], str]:
    """Moves a surname to the end where capitals, initials, a patronymic or the language show that it stands first."""
    if len(tokens) == 1 and language.surname_first and language.foreign_letters.isdisjoint(name := tokens[0]):
        length = next((n for n in (2, 1) if name[:n] in language.family_names and 0 < len(name) - n < 3), 0)
        return ([name[length:], name[:length]], "native") if length else (tokens, "")
    if len(tokens) < 2:
        return tokens, ""
    length = next((at for at, token in enumerate(tokens) if not _is_shouted(token)), 0)
    if not (length and _is_shouted_surname(tokens[:length], tokens[length:], language)):
        initials = all(len(fold(token)) == 1 for token in tokens[1:]) and len(fold(tokens[0])) > 1
        patronymic = _patronymic(tokens[-1], language) and not _patronymic(tokens[1], language)
        length = int(len(tokens) == 3 and bool(initials or patronymic) and not language.is_given_name(fold(tokens[0])))
    return tokens[length:] + tokens[:length], "inverted" * bool(length)


def _is_shouted(token: str) -> bool:
    return len(token) > 1 and token[-2:].isupper() and token[-1] != "."


def _is_shouted_surname(shouted: list[str], rest: list[str], language: Language) -> bool:
    """True of "LI Na" and "DE LUCA Orla", but not of "JRR Ostwick" or "OSLO Corin Ostwick"."""
    if any(token.islower() or _is_shouted(token) for token in rest) or len(fold(rest[0])) == 1:
        return False
    key, given = fold("".join(shouted)), _all_given(rest, language)
    if len(rest) > 1 and not given:
        return False
    if language.is_given_name(key) and not given:
        return False
    return len(key) > 3 or commonness(key).surname > 0 or (given and len(key) == 3)


def _patronymic(token: str, language: Language) -> str:
    """The sex that a patronymic shows, or nothing for another word."""
    key = fold(token)
    return next((sex for ending, sex in language.patronymics.items() if key[2:].endswith(ending)), "")


def _spell_out_initials(tokens: list[str]) -> list[str]:
    """Reads the "JR" of "JR Ostwick" as two initials."""
    if not tokens or tokens[-1].isupper():
        return tokens
    return [piece for token in tokens for piece in (token if len(token) == 2 and _is_capitals(token) else [token])]


def _is_capitals(token: str) -> bool:
    return token.isalpha() and token.isupper()


def _is_letter(token: str) -> bool:
    """Whether the token is one letter of a script with case, however many Latin letters it takes."""
    letter = token.rstrip(".")
    return len(letter) == 1 and letter.upper() != letter.lower()


def _is_particle(token: str, language: Language) -> bool:
    return fold(token) in language.particles and not (_is_letter(token) and token.isupper())


def _words(tokens: list[str], language: Language, *, person: bool) -> tuple[Word, ...]:
    if len(tokens) > 1 and all(_is_letter(token) or (len(token) == 1 and token.isdigit()) for token in tokens):
        tokens = ["".join(tokens)]
    glued = language.of | language.connectors | (language.particles if person else frozenset())
    cased = person and bool(tokens) and not tokens[-1].islower() and not tokens[0].islower()
    words: list[Word] = []
    particles: list[str] = []
    for at, token in enumerate(tokens):
        key = fold(token)
        # "Al" and "Van" are given names at the head of a name, and "Y." is an initial.
        is_name = (
            at == 0 and not token.islower() and language.is_given_name(key) and not tokens[1 % len(tokens)].islower()
        )
        is_name |= _is_letter(token) and (token.isupper() or (token.endswith(".") and tokens[-1].islower()))
        unlisted = cased and may_be_particle(token, language)
        if (key in glued or unlisted) and at < len(tokens) - 1 and not is_name:
            particles.append(token)
        else:
            words.append(_word(particles, token, language))
            particles = []
    del words[_MOST_WORDS - 1 : -1]
    return tuple(words)


def _word(particles: list[str], token: str, language: Language) -> Word:
    if not particles and _is_letter(token):
        return Word(token.rstrip(".") + ".", fold(token)[0] + ".")
    if len(token) > 4 and token.count(".") == 1:
        token = token.rstrip(".")
    text = " ".join([*particles, token])
    key = fold(text)
    if not key.isascii():
        return Word(text, key, (romanised(key),))
    elided, _, rest = token.partition("'")
    halves = [token, *_HYPHEN.split(token), rest if elided.islower() else ""]
    pieces = set(map(fold, halves)) - language.particles - {key}
    return Word(text, key, tuple(sorted(piece for piece in pieces if len(piece) > 2)))
