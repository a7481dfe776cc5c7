"""Roles in the languages whose files list the nouns for them. There the noun leads: "ministre de la Culture".

No verb is known, so a phrase runs on only over the words that the file vouches for.
"""

import re
from typing import NamedTuple

from entitydb.names.census import is_given_worldwide
from entitydb.names.words import fold
from pipeline.describe.passage import PREDICATE, VAGUE, Described, Passage, Role, Vocabulary

_REACH = 120  # characters on each side of a name
_MOST_WORDS, _LONGEST_UNSPACED = 12, 5
_TOKEN = re.compile(r"(?:\w\.){2,}|\w{1,5}'(?=\w)|\w(?:[\w&/]|-(?=\w))*(?:\.(?= ))?|\n\s*\n|\S")
_CLOSERS = frozenset([*",.;:()—–-!?", ""])


class Token(NamedTuple):
    word: str
    start: int
    end: int


def describe_names(passage: Passage) -> list[Described]:
    """One answer for each name of the passage."""
    before = [_before(passage, at) for at in range(len(passage.names))]
    described = []
    for at, (placed, (role, start)) in enumerate(zip(passage.names, before, strict=True)):
        limit = before[at + 1][1] if at + 1 < len(before) and before[at + 1][0] else len(passage.text)
        after, end = _after(passage, at, limit)
        described.append(Described([each for each in (role, after) if each], min(start, placed.start), end))
    return described


def _before(passage: Passage, at: int) -> tuple[Role | None, int]:
    """The role in "le maire de Tarn Orla Vennick" or "el alcalde de Tarn, Orla Vennick,", and where it starts."""
    text, names, words = passage
    placed = names[at]
    if not words.language.spaces:
        return _unspaced(passage, at)
    tokens = _tokens(text, max(0, placed.core - _REACH), placed.core, words)[-_MOST_WORDS:]
    while tokens and fold(tokens[-1].word) in words.language.titles and not words.noun(tokens[-1].word):
        tokens.pop()
    if has_comma := bool(tokens) and tokens[-1].word == ",":
        tokens.pop()
        if len(placed.name.words) < 2 or text[placed.end : placed.end + 2].strip()[:1] not in _CLOSERS:
            return None, placed.start
    heads = [head for head, token in enumerate(tokens) if words.noun(token.word)]
    # After a comma the name is the whole phrase's, and otherwise the nearest noun's that agrees with it.
    for head in heads if has_comma else heads[::-1]:
        if _phrase_end(tokens, head, words) == len(tokens) and _agrees(tokens, head, passage, at):
            first = _first_modifier(tokens, head, words)
            follows_name = at and text[names[at - 1].end : tokens[first].start].strip(" \n") == ","
            if has_comma and follows_name:
                break
            return _role(tokens[first:], head - first, passage), tokens[first].start
    return None, placed.start


def _unspaced(passage: Passage, at: int) -> tuple[Role | None, int]:
    text, placed, words = passage.text, passage.names[at], passage.words
    before = [text[max(0, placed.core - length) : placed.core] for length in range(_LONGEST_UNSPACED, 1, -1)]
    for word in (*before, *placed.name.titles[-1:]):
        if word.isalpha() and (noun := words.noun(word)):
            return Role(word, noun, word, ""), placed.core - len(word) * (word in before)
    return None, placed.start


def _agrees(tokens: list[Token], head: int, passage: Passage, at: int) -> bool:
    """False where the noun or the name is the other's genitive, or where the noun has a name of its own."""
    _, names, words = passage
    name, word, noun = names[at].name, tokens[head].word.lower(), words.noun(tokens[head].word)
    is_relation = noun.rpartition("-")[2] in words.relations
    if at and names[at - 1].core > tokens[head].start and not is_relation:
        return False
    if "cases" not in words.grammar:
        return not (is_relation and name.words[-1].key.endswith(words.genitives))
    given = name.words[0]
    is_nominative = len(name.words) > 1 and (
        words.given_lemmas[given.key] == given.key if given.key in words.given_lemmas else is_given_worldwide(given.key)
    )
    if word != noun and not word.endswith("."):
        return not (is_nominative or is_relation) and (len(name.words) > 1 or fold(word) in words.language.titles)
    return is_nominative or not is_relation


def _after(passage: Passage, at: int, limit: int) -> tuple[Role | None, int]:
    """The role in "Vennick, maire de Tarn," or "Vennick est maire", unless it reaches `limit`, the next name's role."""
    text, names, words = passage
    end = names[at].end
    opening = words.link.match(text[end : end + _REACH].replace("\n", " "))
    if not opening or not (opening["comma"] or opening["copula"]):
        return None, end
    tokens = _tokens(text, end + opening.end(), end + _REACH, words)
    first = int(tokens[0].word.lower() in words.determiners)
    head = next((n for n in range(first, len(tokens)) if not _is_modifier(tokens[n].word, words)), 0)
    if not words.noun(tokens[head].word) or tokens[head].start >= limit:
        return None, end
    stop = _phrase_end(tokens, head, words)
    is_closed = "".join(token.word for token in tokens[stop : stop + 1]).strip() in _CLOSERS
    has_name = at + 1 < len(names) and names[at + 1].start <= tokens[head].end + 1
    if has_name or not (is_closed or (stop > head + 1 and not first and not opening["copula"])):
        return None, end
    role = _role(tokens[first:stop], head - first, passage)
    if opening["comma"]:
        return role, tokens[stop - 1].end if is_closed else end
    return role._replace(weight=role.weight * PREDICATE), end


def _tokens(text: str, start: int, end: int, words: Vocabulary) -> list[Token]:
    tokens: list[Token] = []
    for found in _TOKEN.finditer(text, start, end):
        word = found[0]
        if len(word) > 1 and word[-1] == "." and not words.is_abbreviation(word):
            tokens += Token(word[:-1], found.start(), found.end() - 1), Token(".", found.end() - 1, found.end())
        else:
            tokens.append(Token(word, *found.span()))
    return tokens


def _phrase_end(tokens: list[Token], head: int, words: Vocabulary) -> int:
    """The place after the last word that completes the noun at `head`."""
    language, stop, link = words.language, head + 1, ""
    for at in range(head + 1, min(len(tokens), head + _MOST_WORDS)):
        word = tokens[at].word
        if word in words.prepositions and link in ("", "and"):
            link = "of"
        elif word in language.conjunctions and not link:
            link = "and"
        elif (word in language.articles and link == "of") or (word == '"' and stop > head + 1 and not link):
            stop += word == '"' and any(token.word == '"' for token in tokens[head:at])
        elif word[0].isalpha() and word.lower() not in words.closed and (link == "of" or _completes(word, link, words)):
            stop, link = at + 1, ""
        elif not (word == '"' and at == head + 1):
            break
    return stop


def _completes(word: str, link: str, words: Vocabulary) -> bool:
    if word[0].isupper():
        return words.language.capitals != "nouns" or bool(link) or word.isupper()
    is_complement = word in words.complements or word.endswith(words.complement_endings)
    return is_complement or (bool(words.noun(word)) and (link == "and" or "cases" in words.grammar))


def _is_modifier(word: str, words: Vocabulary) -> bool:
    lower = word.lower()
    is_adjective = lower.endswith(words.modifier_endings) and lower not in words.closed and not words.noun(word)
    return lower in words.modifiers or is_adjective


def _first_modifier(tokens: list[Token], head: int, words: Vocabulary) -> int:
    first = head
    while first and head - first < 3 and _is_modifier(tokens[first - 1].word, words):
        first -= 1
    return first


def _role(tokens: list[Token], head: int, passage: Passage) -> Role:
    """A declined or shortened noun is put in its dictionary form, without the adjectives that agreed with it."""
    text, _, words = passage
    word, noun, end = tokens[head].word.lower(), words.noun(tokens[head].word), tokens[-1].end
    if word != noun:
        shown = noun.title() if words.language.capitals == "nouns" else noun
        phrase = shown + text[tokens[head].end : end]
    else:
        phrase = text[tokens[0].start : end]
    body = next((text[token.start : end] for token in tokens[head + 1 :] if token.word[0].isupper()), "")
    is_vague = noun in words.vague or (noun in words.language.kin and not body)
    return Role(" ".join(phrase.split()), noun, word, " ".join(body.split()).strip('"'), VAGUE if is_vague else 1.0)
