"""What an English text calls a person beside their name: in a title, an appositive or a predicate."""

import re
from collections.abc import Iterator
from itertools import pairwise, takewhile

from entitydb.names.parts import without_clitic
from entitydb.names.words import CAPITAL, fold
from pipeline.describe.passage import PREDICATE, VAGUE, Described, Passage, Placed, Role, Vocabulary

_REACH = 160  # characters on each side of a name
_NEARBY = 5000  # characters in which a word is looked up
_MOST_MODIFIERS, _MOST_WORDS = 6, 16
_LONGEST_ACRONYM = 5
_TOKEN = re.compile(r"(?:\w\.){2,}|\w(?:[\w'&/]|-(?!-))*\.?|\S|\n")
# "(D-Ore.)", ", R-Utah" and an age stand between a name and what is said of it.
_ASIDE = re.compile(
    rf" ?\((?P<bracketed>{CAPITAL}{{1,3}} ?[-–] ?{CAPITAL}[\w. ]{{1,18}})\)"
    rf"|, (?P<bare>{CAPITAL}-{CAPITAL}[\w.]*(?: {CAPITAL}\w+(?= ?,))?)| ?, \d\d(?=,)"
)
_INITIAL = re.compile(rf"{CAPITAL}\.")
_OPENERS = "\"'("
_CLOSERS = frozenset(',.;:()\n—–-!?"')


def describe_names(passage: Passage) -> list[Described]:
    """One answer for each name of the passage."""
    before = [_before(passage, at) for at in range(len(passage.names))]
    taken = {start for role, start in before if role}
    described = []
    for at, (placed, (role, start)) in enumerate(zip(passage.names, before, strict=True)):
        aside, body, end = _aside(passage, placed)
        if role and aside and not role.organisation:
            role = role._replace(phrase=f"{role.phrase} {aside}", organisation=body)
        after, end = _after(passage, start, end, taken, passage.names[at + 1 : at + 3])
        described.append(Described([each for each in (role, after) if each], start, end))
    return described


def _before(passage: Passage, at: int) -> tuple[Role | None, int]:
    """The role in "Oslo mayor Orla Vennick" or in "the mayor, Orla Vennick,", and where it starts."""
    text, placed, words = passage.text, passage.names[at], passage.words
    line = text[max(0, placed.core - _REACH) : placed.core].rpartition("\n")[2]
    tokens = line.rsplit(None, _MOST_WORDS)[-_MOST_WORDS:]
    if not tokens or not line.endswith(" "):  # as in "Sen.Vennick"
        titles = [title for title in placed.name.titles if words.noun(title)]
        return _role(titles[-1:], 0, words) if titles else None, placed.start
    has_comma = tokens[-1].endswith(",")
    tokens[-1] = tokens[-1].removesuffix(",")
    head = _head_before(tokens, words)
    if head is None:
        return None, placed.start
    first = _first_modifier(tokens, head, passage, at)
    noun = tokens[head].lstrip(_OPENERS)
    # "As mayor Vennick did little" has no title, and "unlike the mayor, Vennick" no appositive.
    is_introduced = len(placed.name.words) > 1 or noun in words.language.kin
    if has_comma:
        is_bounded = (first and tokens[first - 1].lower() in words.determiners) or _has_possessive(
            tokens[first:], words
        )
        fits = (
            is_bounded and is_introduced and text[placed.end : placed.end + 1] in ",.(" and not _is_listed(passage, at)
        )
    else:
        fits = is_introduced or (not noun.islower() and (first < head or _is_plain(noun, words)))
    if not fits:
        return None, placed.start
    start = placed.core - len(line) + line.rindex(tokens[first], 0, len(line) - len(" ".join(tokens[first + 1 :])) - 1)
    return _role([tokens[first].lstrip(_OPENERS), *tokens[first + 1 :]], head - first, words), min(start, placed.start)


def _is_plain(noun: str, words: Vocabulary) -> bool:
    """Whether a word with a capital is surely a role, as "Mayor" is and the surname "Potter" is not."""
    return fold(noun) in words.language.titles or noun.lower() in words.vague or noun.lower() in words.roles


def _head_before(tokens: list[str], words: Vocabulary) -> int | None:
    """The last word, or the title in "Secretary of State"."""
    last, language = len(tokens) - 1, words.language
    if last and _INITIAL.fullmatch(tokens[last - 1]):  # the middle name of "M. King Vennick"
        return None
    if words.noun(tokens[last].lstrip(_OPENERS)):
        return last
    if not tokens[last].isalpha() or fold(tokens[last]) in language.titles:
        return None
    for at in range(last - 1, max(0, last - _MOST_MODIFIERS), -1):
        if tokens[at] in words.prepositions and tokens[at] in language.of:
            is_title = fold(tokens[at - 1]) in language.titles and words.noun(tokens[at - 1])
            return at - 1 if is_title and (tokens[last].istitle() or tokens[last] in words.modifiers) else None
        if not tokens[at].isalpha() or (tokens[at].islower() and tokens[at] not in language.of):
            break
    return None


def _first_modifier(tokens: list[str], head: int, passage: Passage, at: int) -> int:
    (text, names, words), offset = passage, passage.names[at].core
    # Another name may be part of "Ostwick aide Vennick", but not of "met Ostwick Mayor Vennick said".
    if at and tokens[head][0].isupper() and text[names[at - 1].end : offset][:_REACH].split() == tokens[head:]:
        return head
    first = head
    while first and head - first < _MOST_MODIFIERS and tokens[first][0].isalnum():
        word = tokens[first - 1].lstrip(_OPENERS)
        if word in words.language.conjunctions and first > 1 and _joins(tokens[first - 2], tokens[first], words):
            first -= 2
            continue
        if not word or word.lower() in words.closed or word.lower() in words.calendar:
            break
        if not (word[-1].isalpha() or word.endswith("s'") or (word[-1] == "." and words.is_abbreviation(word))):
            break
        # A noun in lower case is no part of a title with a capital: "the law Mayor Vennick signed".
        is_before_title = word.islower() and tokens[first][0].isupper() and word not in words.language.modifiers
        if is_before_title and word not in words.times and not word.endswith(words.modifier_endings):
            break
        opens = first == 1 or word != tokens[first - 1] or not tokens[first - 2][-1].isalpha()
        nearby = text[max(0, offset - _NEARBY) : offset + _NEARBY] if opens else ""
        if not (words.is_modifier(word) or _has_possessive([word], words) or _is_proper(word, nearby, words)):
            break
        first -= 1
    # The "Staff" of "Chief of Staff General Vennick" ends the title before.
    is_domain = first > 1 and tokens[first - 1] in words.language.of and tokens[head][0].isupper()
    return head if is_domain and tokens[first - 2].istitle() and words.noun(tokens[first - 2]) else first


def _joins(left: str, right: str, words: Vocabulary) -> bool:
    """True of "Health and Human" and of "chairman and chief", but not of "Vennick and Mayor"."""
    if words.noun(left):
        return left.islower() or right.isupper()
    return left.istitle() and left.isalpha() and right.istitle() and left.lower() in words.modifiers


def _is_proper(word: str, text: str, words: Vocabulary) -> bool:
    """A word that may open a sentence, for which `text` is given, must have its capital inside one too."""
    if not (word[0].isupper() or word.partition("-")[2][:1].isupper()):
        return False
    if not text or not word.istitle() or not word.isalpha() or words.is_place(word):
        return fold(word) not in words.language.titles
    at = text.find(f" {word} ")
    while at > 0 and not text[at - 1].islower():
        at = text.find(f" {word} ", at + 1)
    return at > 0


def _has_possessive(tokens: list[str], words: Vocabulary) -> bool:
    return any(token.endswith("'") or without_clitic(token, words.language) != token for token in tokens)


def _is_listed(passage: Passage, at: int) -> bool:
    """Whether another name follows, as in "the mayor, Orla Vennick, and Corin Ostwick"."""
    between = passage.text[passage.names[at].end : passage.bounds(at)[1]]
    return (
        len(between) < 8
        and between.startswith(",")
        and between.strip(", ") in {"", *passage.words.language.conjunctions}
    )


def _aside(passage: Passage, placed: Placed) -> tuple[str, str, int]:
    """The "of Utah" or "(R-Utah)" after a name, the place in it, and where it ends."""
    if found := _ASIDE.match(passage.text, placed.end):
        tag = found["bracketed"] or found["bare"] or ""
        return tag and f"({tag})", re.split("[-–]", tag)[-1].strip(), found.end()
    if found := passage.words.origin.match(passage.text, placed.end):
        return found[0].strip(), found[0].split(None, 1)[1], found.end()
    return "", "", placed.end


def _after(passage: Passage, start: int, end: int, taken: set[int], others: list[Placed]) -> tuple[Role | None, int]:
    """The role in "Vennick, the mayor of Oslo," or "Vennick is the mayor", and where an appositive ends."""
    text, words = passage.text, passage.words
    opening = words.link.match(text, end)
    if not opening or not (opening["comma"] or opening["copula"]) or opening.end() in taken:
        return None, end
    if (word := _TOKEN.match(text, opening.end())) and word[0] in words.outside_phrases:
        return None, end
    spans = list(_tokens(text, opening.end(), words))
    tokens = [token for token, _ in spans] + ["\n" if opening.end() + _REACH >= len(text) else ""]
    skipped = int(tokens[0].lower() in words.determiners)
    head, stop = _phrase(tokens, skipped, words)
    if head is None or (skipped and spans[0][1] + 1 in taken and stop > head + 1):
        return None, end
    if not skipped and _is_bare(tokens[:stop], words, is_predicate=bool(opening["copula"])):
        return None, end
    is_closed = tokens[stop] in _CLOSERS or tokens[stop] in words.relatives
    previous = text[max(0, start - 12) : start].split()[-1:]
    # "For Vennick, the mayor of Oslo has failed" is no appositive, and "Vennick is a mayor in all but name" no role.
    if not is_closed and (opening["copula"] or not skipped or "".join(previous).lower() in words.prepositions):
        return None, end
    if not is_closed and tokens[stop] not in words.participles | words.language.conjunctions and stop == head + 1:
        return None, end
    if any(other.core < spans[head][1] <= other.end for other in others):  # "Vennick, Oslo's Corin Potter"
        return None, end
    role = _role(tokens[skipped:stop], head - skipped, words)
    role = role._replace(weight=role.weight * PREDICATE) if opening["copula"] and not opening["comma"] else role
    return role, spans[stop - 1][1] if opening["comma"] and is_closed else end


def _is_bare(tokens: list[str], words: Vocabulary, *, is_predicate: bool) -> bool:
    """Whether words with no article are more likely the next name of a list, or an adjective, than a role."""
    language, word = words.language, tokens[0]
    if len(tokens) > 1:
        return tokens[-1].istitle() and not words.noun(word) and language.is_given_name(fold(word))
    title = language.titles.get(fold(word))
    if word.istitle():
        return not (title and (title.office or not title.sex)) and word.lower() not in words.vague | words.roles
    return is_predicate and not _is_plain(word, words)


def _tokens(text: str, start: int, words: Vocabulary) -> Iterator[tuple[str, int]]:
    """Words and punctuation, each with its end, up to the end of the sentence."""
    for found in _TOKEN.finditer(text, start, start + _REACH):
        token = found[0]
        if len(token) > 1 and token[-1] == "." and not words.is_abbreviation(token):
            yield from ((token[:-1], found.end() - 1), (".", found.end()))
            return
        yield token, found.end()


def _phrase(tokens: list[str], first: int, words: Vocabulary) -> tuple[int | None, int]:
    """The head of the noun phrase that starts at `first`, and the place after its last word."""

    def run(at: int) -> int:
        while tokens[at][:1].isalnum() and tokens[at] not in words.closed and tokens[at] not in words.participles:
            at += 1
        return at

    stop = run(first + (tokens[first] in words.participles))
    if (
        tokens[stop] in words.language.conjunctions
        and (more := run(stop + 1)) > stop + 1
        and words.noun(tokens[more - 1])
    ):
        head, stop = stop - 1 if stop > first and words.noun(tokens[stop - 1]) else more - 1, more
    else:
        head = stop - 1
    if head < first or head - first > _MOST_MODIFIERS or not words.noun(tokens[head]):
        return None, stop
    if first == 0 and head and not (tokens[0][0].isupper() or words.is_modifier(tokens[0])):
        return None, stop
    while True:
        joins = tokens[stop] in words.prepositions or (stop > head + 1 and _continues_name(tokens, stop, words))
        start = stop + 1 + (joins and tokens[stop + 1] in words.language.articles | words.language.conjunctions)
        if not joins or (more := run(start)) == start or more - first > _MOST_WORDS:
            return head, stop
        if (
            tokens[stop] in words.prepositions
            and stop > head + 1
            and not any(t[0].isupper() for t in tokens[start:more])
        ):
            return head, stop
        stop = more


def _continues_name(tokens: list[str], at: int, words: Vocabulary) -> bool:
    """Whether a comma or a conjunction lies inside a name such as "Committee on Ports, Roads, and Rail"."""
    conjunctions = words.language.conjunctions
    if not tokens[at - 1].istitle() or (tokens[at] != "," and tokens[at] not in conjunctions):
        return False
    rest = list(takewhile(lambda token: token == "," or token in conjunctions or token.istitle(), tokens[at:]))
    if any(map(words.noun, rest)) or any(words.language.is_given_name(fold(token)) for token in rest):
        return False
    return any(left in conjunctions and right.istitle() for left, right in pairwise(rest))


def _role(tokens: list[str], head: int, words: Vocabulary) -> Role:
    word, noun = tokens[head].lower(), words.noun(tokens[head])
    deputies = words.language.deputy.intersection("-".join(tokens[max(0, head - 1) : head + 1]).lower().split("-"))
    tokens = [token.capitalize() if token.isupper() and len(token) > _LONGEST_ACRONYM else token for token in tokens]
    if fold(word) in words.language.abbreviations:
        tokens[head] = noun.capitalize()
    if tokens[0].lower() in words.times:
        tokens[0] = tokens[0].lower()
    phrase = without_clitic(" ".join(tokens).replace(" ,", ","), words.language)
    body = _organisation(tokens[head + 1 :], words) or _organisation(tokens[:head], words)
    is_vague = noun in words.vague or (noun in words.language.kin and not body)
    return Role(phrase, " ".join([*sorted(deputies), noun]), word, body, VAGUE if is_vague else 1.0)


def _organisation(tokens: list[str], words: Vocabulary) -> str:
    """The stretch of proper words, which may as well name a place or a person."""

    def is_proper(word: str) -> bool:
        is_common = (
            words.noun(word) or word.lower().endswith(words.modifier_endings) or fold(word) in words.language.modifiers
        )
        return word[0].isupper() and not is_common

    proper = [at for at, token in enumerate(tokens) if is_proper(token)]
    if not proper:
        return ""
    first, last = proper[0], proper[-1]
    while first and tokens[first - 1].istitle():
        first -= 1
    while tokens[0].islower() and tokens[last + 1 :] and tokens[last + 1].istitle():
        last += 1
    return without_clitic(" ".join(tokens[first : last + 1]).replace(" ,", ","), words.language).removesuffix("'")
