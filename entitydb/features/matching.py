"""How well one name fits another, as features of their words."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from itertools import product
from math import log

from rapidfuzz.distance import OSA

from entitydb.features.groups import is_acronym
from entitydb.features.lexicon import Lexicon, Values, joined
from entitydb.names.language import Language
from entitydb.names.parts import Name, Word
from entitydb.names.words import fold

Relate = Callable[[Word, Word], tuple[float, Values] | None]
_SAME: tuple[float, Values] = (1.0, {})
_VARIANTS = {"nickname", "respelling", "ending", "clipping", "slip"}
_LETTERS_FOR_EACH_SLIP, _FEW_PARTNERS = 6, 3


def match(name: Name, other: Name, lexicon: Lexicon, known: Language, *, abroad: bool) -> Values | None:
    """The features of `name` standing for `other`, which comes earlier, or None if it cannot.

    It is `abroad` if it belongs to another language or script.
    """
    words, others = name.words, other.words
    relate = lexicon.relate_abroad if abroad else lexicon.relate
    if len(words) > 1 and name.spouse != other.spouse:
        return None
    if len(words) > 1:
        values = _match_whole(words, others) or _match_full(words, others, relate, lexicon, known)
    else:
        values = (
            _match_lone(name, others, relate, lexicon, known)
            or _match_whole(words, others)
            or _match_letters(name, others, lexicon)
        )
    if values is not None and "native" in (name.order, other.order):  # a foreign text may keep either order
        values.pop("reordered", None)
    if values is not None and abroad and len(words) == 1:
        values["lone abroad"] = 1
    if values is not None and name.generation != other.generation:
        values["own generation" if name.generation else "no generation"] = 1
    return values


def is_far_fetched(words: Sequence[Word], others: Sequence[Word], lexicon: Lexicon) -> bool:
    """Whether two names of two words share only a variant, or a word that many bear, as most in a large corpus do."""
    if len(words) != 2 or len(others) != 2 or lexicon.is_label(words[0]) or lexicon.is_label(others[0]):
        return False
    for (word, rest), (other, other_rest) in product((words, words[::-1]), (others, others[::-1])):
        if word.key == other.key or word.key in other.pieces or other.key in word.pieces:
            is_rare = word.key != other.key or len(lexicon.partners.get(word.key, ())) <= _FEW_PARTNERS
            return not (is_rare or rest.is_initial or other_rest.is_initial or _are_alike(rest, other_rest, lexicon))
    (first, last), (other_first, other_last) = words, others
    return not (
        (_are_alike(last, other_last, lexicon) and _are_alike(first, other_first, lexicon))
        or (_are_alike(last, other_first, lexicon) and _are_alike(first, other_last, lexicon))
        or _match_whole(words, others)
    )


def _are_alike(word: Word, other: Word, lexicon: Lexicon) -> bool:
    return word.key == other.key or lexicon.relate(word, other) is not None


def _match_whole(words: Sequence[Word], others: Sequence[Word]) -> Values | None:
    """Names whose letters agree, though their spaces do not."""
    whole, whole_other = joined(words), joined(others)
    if len(words) > 1 and len(others) > 1 and (whole == others[-1].key or whole_other == words[-1].key):
        return {"full": 1}
    if len(words) == len(others):
        return None
    if whole == whole_other:
        return {"full" if len(words) > 1 else "lone for lone": 1}
    if (
        "." not in whole + whole_other
        and (edits := OSA.distance(whole, whole_other)) <= len(whole) // _LETTERS_FOR_EACH_SLIP
    ):
        return {"respaced": 1, "slip's edits": log(edits)}
    return None


def _match_lone(name: Name, others: Sequence[Word], relate: Relate, lexicon: Lexicon, known: Language) -> Values | None:
    word = name.words[0]
    values: Values = defaultdict(float)
    if word.is_initial or not (pairs := _align(name.words, others, relate, values)):
        return None
    meant, place = others[pairs[0]].key, _place(pairs[0], others, known) if len(others) > 1 else "lone"
    values["lone transcription"] = "transcription" in values
    sounds_same = "respelling abroad" in values or ("transcription" in values and not values["rough transcription"])
    if word.key != meant and not sounds_same:
        if _match_whole(name.words, others):
            return None
        values |= {"lone variant": 1, "lone ending": "ending" in values, "lone piece": "piece" in values}
        values["lone variant is a name"] = word.key in lexicon.partners and "ending" not in values
    values[f"lone for {place}"] = 1
    if place != "lone":
        values |= {"lone's bearers": lexicon.bearers(meant), "other type's lone": not lexicon.person}
    if place == "first":
        census = lexicon.census(meant)
        values["given name for first"] = log((census.given + 1e-5) / (census.surname + 1e-5)) / 5
    return values


def _match_full(
    words: Sequence[Word], others: Sequence[Word], relate: Relate, lexicon: Lexicon, known: Language
) -> Values | None:
    values: Values = defaultdict(float)
    pairs = _align(words, others, relate, values)
    bearers = [
        lexicon.bearers(words[at].key) for at in pairs if not words[at].is_initial | others[pairs[at]].is_initial
    ]
    if not bearers:
        return None
    values |= {"full": 1, "full's bearers": min(bearers), "one word shared": len(pairs) == 1}
    values["reordered"] = [pairs[at] for at in sorted(pairs)] != sorted(pairs.values())
    if values.keys() & {"slip", "clipping", "respelling"}:
        same = (words[at].key for at in pairs if words[at].key == others[pairs[at]].key)
        values["slip in a large family"] = log(
            max((len(lexicon.partners.get(key, ())) for key in same), default=1) or 1
        )
        values["respelling in a large family"] = values["slip in a large family"] * ("respelling" in values)
    if "transcription" in values:
        values["full transcription"] = len(bearers) > 1
        # If a word is only roughly the same, much rests on how rare the other is.
        theirs = (lexicon.bearers(others[place].key) for place in pairs.values())
        values["rough transcription's bearers"] = max(*bearers, *theirs) * (values["rough transcription"] > 0)
    if values.keys() & _VARIANTS:
        for word, other in ((words[at], others[place]) for at, place in pairs.items()):
            both, apart = lexicon.overlap(word.key, other.key)
            values["variant's shared partners"] += both
            values["variant's other partners"] += apart
    added = {_place(at, words, known): word for at, word in enumerate(words) if at not in pairs}
    dropped = {_place(at, others, known): word for at, word in enumerate(others) if at not in pairs.values()}
    for place in added.keys() | dropped.keys():
        change = "drops" if place not in added else "changes" if place in dropped else "adds"
        values[f"{change} {place}"] = 1
    values["first word is a label"] = any(
        lexicon.is_label(each["first"]) for each in (added, dropped) if "first" in each
    )
    values["other type's words differ"] = (not lexicon.person) * (len(added) + len(dropped))
    return values


def _align(words: Sequence[Word], others: Sequence[Word], relate: Relate, values: Values) -> dict[int, int]:
    """Pairs words off, the closest first and then the last, and adds their features to `values`."""
    found = [
        (-related[0], -at - place, at, place, related[1])
        for at, word in enumerate(words)
        for place, other in enumerate(others)
        if (related := _SAME if word.key == other.key else relate(word, other))
        # A surname is not another name's middle initial.
        and not (other.is_initial and at == len(words) - 1 and 0 < place < len(others) - 1)
        and not (word.is_initial and place == len(others) - 1 and 0 < at < len(words) - 1)
    ]
    pairs: dict[int, int] = {}
    for _, _, at, place, features in sorted(found):
        if at not in pairs and place not in pairs.values() and (len(words) > 1 or not others[place].is_initial):
            pairs[at] = place
            for feature, value in features.items():
                values[feature] += value
    return pairs


def _match_letters(name: Name, others: Sequence[Word], lexicon: Lexicon) -> Values | None:
    if not (is_acronym(name) if lexicon.person else name.words[0].text.isupper()):
        return None
    letters, initials = name.words[0].key.rstrip("."), acronym(others)
    if len(letters) == 1:
        return (
            {"letter for last" if letters == initials[-1] else "letter for first": 1} if letters in initials else None
        )
    if letters in (initials, initials[0] + initials[-1], acronym(others, particles=True)):
        return {"acronym's length": len(letters) - 2, "other type's acronym": not lexicon.person}
    if lexicon.person and letters[-1] == initials[-1] and (len(initials) == 1 or letters[0] == initials[0]):
        return {"part of acronym": 1}
    return None


def _place(at: int, words: Sequence[Word], known: Language) -> str:
    """Of two surnames, the one that is used alone counts as the last word."""
    last = len(words) - 1 - (len(words) > 2 and known.surnames > 1 and known.main_surname == "first")
    return "last" if at == last else "middle" if at else "first"


def acronym(words: Iterable[Word], *, particles: bool = False) -> str:
    """A word's particles give their own letters, or none."""
    return "".join(
        [fold(part)[:1] or word.key[0] for word in words for part in word.text.split()[0 if particles else -1 :]]
    )
