"""What the tagger's answers and the corpus's counts say about each joint between words, and about each name.

No feature names a word, so the classifier holds none. Most pool the answers over all that share a word or a context,
which is how a few questions settle many occurrences.
"""

from collections.abc import Iterator

import numpy as np

from entitydb.names.spans import Joint
from pipeline.extract.candidates import Candidates
from pipeline.extract.questions import BODY, PERSON, PLACE, WIDE, Tagged

Features = Iterator[tuple[str, np.ndarray]]

_UNKNOWN = 0.3  # the chance of a person where nothing is known
# Beyond these, more says nothing new, and would lead the classifier outside what it was fitted to.
MANY_USES, _ENOUGH_ANSWERS = 40, 6
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
_OF_EACH_WORD = (
    "letter",
    "function",
    "title",
    "particle",
    "given",
    "given_anywhere",
    "given_rate",
    "surname_rate",
    "lower_case_stem",
    "shouted",
    "small",
)


def numbered(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """A number from 0 for each distinct pair."""
    return np.unique(first.astype(np.int64) << 32 | second, return_inverse=True)[1]


def total(group: np.ndarray, values: np.ndarray | None = None) -> np.ndarray:
    """For each member, the sum of its group's values, or its group's size."""
    return np.bincount(group, values).astype(np.float32)[group]


def pooled(
    group: np.ndarray, values: np.ndarray, known: np.ndarray, *, prior: np.ndarray | float, strength: float = 0.05
) -> np.ndarray:
    """For each member, the mean of its group's known values, drawn toward a prior."""
    return (total(group, values * known) + strength * prior) / (total(group, known) + strength)


def log_odds(chance: np.ndarray) -> np.ndarray:
    return np.log((chance + 0.005) / (1.005 - chance))


class Counts:
    """The answers so far, pooled by word."""

    def __init__(self, candidates: Candidates, tagged: Tagged) -> None:
        self.candidates, self.tagged = candidates, tagged
        self.seen = tagged.reach > 0
        word = candidates.word
        self.by_stem = pooled(word.stem, tagged.personal, self.seen, prior=_UNKNOWN, strength=0.5)
        self.by_word = pooled(word.key, tagged.personal, self.seen, prior=self.by_stem)
        self.word_answers = total(word.key, self.seen)

    def of_words(self, side: str, rows: np.ndarray) -> Features:
        yield f"{side}: personal as a word", log_odds(self.by_word[rows])
        yield f"{side}: answers as a word", np.log1p(np.minimum(self.word_answers[rows], _ENOUGH_ANSWERS))
        yield f"{side}: ordinary", self.candidates.ordinary[rows]
        for field in _OF_EACH_WORD:
            yield f"{side}: {field}", getattr(self.candidates.word, field)[rows]


def joint_features(counts: Counts, right: np.ndarray) -> Features:
    """For the joints before the rows `right`."""
    candidates, tagged, left = counts.candidates, counts.tagged, right - 1
    key, kind = candidates.word.key, candidates.joint[right]
    pair = numbered(key[left], key[right])
    seen = counts.seen[left] & counts.seen[right]
    one_tag = (tagged.tag[left] == tagged.tag[right]) & (tagged.tag[left] > 0)
    answers = {
        "one person": one_tag & (tagged.label[left] == PERSON),
        "one name": one_tag,
        "left personal": tagged.personal[left],
        "right personal": tagged.personal[right],
    }
    priors = {"left personal": counts.by_word[left], "right personal": counts.by_word[right]}
    shares = {}
    for name, own in answers.items():
        shares[name] = pooled(pair, own, seen, prior=priors.get(name, _UNKNOWN))
        yield f"{name} as a pair", log_odds(shares[name])
        yield f"{name} here", log_odds(np.where(seen, own, shares[name]))
    lower, higher = np.sort([np.where(counts.seen, tagged.personal, counts.by_word)[rows] for rows in (left, right)], 0)
    spaced = (kind == Joint.SPACE) | (kind == Joint.LINE)
    yield "surely one person", spaced * shares["one person"] * (lower > 0.9)
    yield "only one side personal", (lower < 0.05) & (higher > 0.5) & ~candidates.word.letter[left]
    yield "capitals on one side", candidates.word.shouted[left] != candidates.word.shouted[right]
    yield "smallness of the corpus", np.full(len(right), np.log1p(1000 / len(key)) / 4)
    yield "answers as a pair", np.log1p(total(pair, seen))
    for member in Joint:
        yield f"joint {member.name.lower()}", kind == member
    yield from counts.of_words("left", left)
    yield from counts.of_words("right", right)
    yield "unspaced", candidates.word.unspaced[right]
    yield "left opens a sentence", candidates.opens[left]
    yield "right before a boundary", candidates.after.boundary[right]
    yield "right is an institution", candidates.word.institution[right]

    uses, together = total(pair), shares["one person"]
    yield "uses as a pair", np.log(uses)
    own = total(pair, together)
    leading, following = (np.bincount(key[rows], together, key.max(initial=0) + 1) for rows in (left, right))
    for side, rows in (("left", left), ("right", right)):
        yield f"{side}: used apart", np.log(total(key)[rows] / uses)
        yield f"{side}: leads other names", np.log1p(np.abs(leading[key[rows]] - own * (side == "left")))
        yield f"{side}: follows in other names", np.log1p(np.abs(following[key[rows]] - own * (side == "right")))
    apart = np.minimum(following[key[left]], following[key[right]] - own).clip(0)
    yield "a hyphen between two surnames", (kind == Joint.HYPHEN) * np.log1p(apart / uses)
    run = np.cumsum((candidates.joint == Joint.NONE) | np.roll(candidates.word.title, 1))
    yield "words before in the run", np.minimum(right - np.searchsorted(run, run[right]), 4)
    yield "words after in the run", np.minimum(np.searchsorted(run, run[right], side="right") - right, 4)
    by_row = np.zeros(len(key) + 1)
    by_row[right] = np.where(seen, answers["one person"], together)
    yield "left has a word before it", by_row[left]
    yield "right has a word after it", by_row[right + 1]
    yield "right may be a title", candidates.word.title[right] & (np.append(candidates.joint, 0)[right + 1] > 0)
    yield "left follows a title", candidates.word.title[left - 1] & (candidates.joint[left] > 0)
    yield "right is a function word and glued", candidates.word.function[right] & (kind == Joint.GLUED)
    yield "a capital follows", np.append(candidates.joint, 0)[right + 1] > 0


class Names:
    """The rows, cut into possible names: each runs from `first` to `last`. Those with the same words share a `form`."""

    def __init__(self, candidates: Candidates, joined: np.ndarray) -> None:
        self.first = np.flatnonzero(~joined)
        self.size = np.diff(self.first, append=len(joined))
        self.last = self.first + self.size - 1
        self.document = candidates.document[self.first]
        place = (np.arange(len(joined)) - np.repeat(self.first, self.size)).astype(np.uint64)
        mixed = (candidates.word.key.astype(np.uint64) << np.uint64(8) | place) * _MULTIPLIER
        self.form = np.unique(self.sum((mixed ^ mixed >> np.uint64(29)) * _MULTIPLIER), return_inverse=True)[1]
        self.form_in_document = numbered(self.document, self.form)

    def sum(self, values: np.ndarray) -> np.ndarray:
        return np.add.reduceat(values, self.first)

    def mean(self, values: np.ndarray) -> np.ndarray:
        return self.sum(values.astype(np.float32)) / self.size


def name_features(counts: Counts, names: Names) -> Features:
    tagged = counts.tagged
    seen, own = names.mean(counts.seen) == 1, names.mean(tagged.personal)
    by_form = pooled(names.form, own, seen, prior=names.mean(counts.by_word))
    by_document = pooled(names.form_in_document, own, seen, prior=by_form)
    belief = np.where(seen, own, by_document)
    yield "seen", seen
    yield "seen widely", tagged.reach[names.first] == WIDE
    yield "personal here", log_odds(belief)
    yield "personal in the document", log_odds(by_document)
    yield "personal as a form", log_odds(by_form)
    yield "personal as a stem", log_odds(counts.by_stem[names.last])
    yield "answers as a form", np.log1p(np.minimum(total(names.form, seen), _ENOUGH_ANSWERS))
    yield "uses", np.log(np.minimum(total(names.form), MANY_USES))
    yield "smallness of the corpus", np.full(len(seen), np.log1p(1000 / len(seen)) / 4)
    yield "uses in the document", np.log(total(names.form_in_document))
    tag = np.append(tagged.tag, 0)
    part = (tag[names.first] > 0) & (
        (tag[names.first - 1] == tag[names.first]) | (tag[names.last + 1] == tag[names.last])
    )
    for name, said in {
        "a body": tagged.label[names.last] == BODY,
        "a place": tagged.label[names.last] == PLACE,
        "part of a longer name": part & (tagged.label[names.last] != PERSON),
    }.items():
        yield f"{name} here", said
        yield f"{name} as a form", pooled(names.form, said, seen, prior=0.0)
    yield from _shape(counts, names)
    titled = _titled(counts.candidates, names)
    yield from _context(counts.candidates, names, belief, titled)
    yield from _support(counts.candidates, names, belief, titled)


def _shape(counts: Counts, names: Names) -> Features:
    word = counts.candidates.word
    yield from counts.of_words("first", names.first)
    yield from counts.of_words("last", names.last)
    yield "one word", names.size == 1
    yield "words", np.log(names.size)
    yield "letters", np.log(names.sum(word.length))
    yield "opens a sentence", counts.candidates.opens[names.first]
    for field in ("unspaced", "among_nouns", "calendar", "institution"):
        yield field, getattr(word, field)[names.last]


def _titled(candidates: Candidates, names: Names) -> np.ndarray:
    after_title = candidates.word.title[names.first - 1] & (candidates.joint[names.first] > 0)
    return after_title | candidates.before.cue[names.first]


def _context(candidates: Candidates, names: Names, belief: np.ndarray, titled: np.ndarray) -> Features:
    """Whether people stand in such a place, and in the places where this form stands elsewhere."""
    everywhere, uses = np.ones(len(belief), bool), total(names.form)
    usual = (belief.sum() + _UNKNOWN * 100) / (len(belief) + 100)
    places = {"titled": titled}
    for side, neighbour, rows in (("before", candidates.before, names.first), ("after", candidates.after, names.last)):
        # The form's own uses are left out, and a frequent form counts for less than its uses.
        key, weight = neighbour.key[rows], 1 / np.sqrt(uses)
        own = numbered(key, names.form)
        people, all_ = (total(key, values) - total(own, values) for values in (weight * belief, weight))
        chance = (np.abs(people) + 2 * usual) / (np.abs(all_) + 2)
        places[f"people stand {side} it"] = log_odds(chance) - log_odds(usual)
        places |= {f"{field} {side}": getattr(neighbour, field)[rows] for field in ("grammar", "thing")}
        yield f"capitals {side}", neighbour.shouted[rows]
    places["speaks"] = candidates.after.cue[names.last]
    for name, values in places.items():
        yield name, values
        yield f"{name}, as a form", pooled(names.form, values, everywhere, prior=0.0, strength=1.0)
    yield "before a generation", np.roll(candidates.word.generation & (candidates.joint > 0), -1)[names.last]
    yield "before a boundary", candidates.after.boundary[names.last]
    joints = np.append(candidates.joint, 0)
    for side, kind, shift in (("before", joints[names.first], 1), ("after", joints[names.last + 1], -1)):
        yield f"a capital {side}", (kind > 0) & (kind < Joint.PARTICLE)
        yield f"a hyphen {side}", kind == Joint.HYPHEN
        yield f"a person {side}", (kind > 0) * np.roll(belief, shift)


def _support(candidates: Candidates, names: Names, belief: np.ndarray, titled: np.ndarray) -> Features:
    """How often a name's last word ends or opens the other full names of people, and of things."""
    key, full = candidates.word.key, names.size > 1
    in_document = numbered(np.tile(names.document, 2), key[np.r_[names.first, names.last]]).reshape(2, -1)
    scopes = {
        "the corpus": (key[names.first], key[names.last], names.form),
        "the document": (*in_document, names.form_in_document),
    }
    for scope, (first, last, form) in scopes.items():
        size = max(first.max(), last.max()) + 1
        for name, values, word in (
            ("a surname", belief * full, last),
            ("a titled name", belief * titled, last),
            ("a given name", belief * full, first),
            ("the end of a thing", (1 - belief) * full, last),
            ("the start of a thing", (1 - belief) * full, first),
            ("a lone person", belief * ~full, last),
        ):
            others = np.bincount(word, values, size)[last] - total(form, values) * (word == last) * (
                name != "a titled name"
            )
            yield f"{name} in {scope}", (support := np.log1p(np.abs(others)))
            if (name, scope) == ("a surname", "the document"):
                bare = (
                    ~full
                    & ~candidates.before.grammar[names.first]
                    & (np.append(candidates.joint, 0)[names.last + 1] == 0)
                )
                yield "introduced", bare * np.minimum(support, 0.5)
                yield "introduced, though a title", bare * np.minimum(support, 0.5) * candidates.word.title[names.last]
            if scope == "the document" and "thing" not in name:
                yield f"{name} in its documents", total(names.form, support) / (total(names.form) + 1)
    shorter = candidates.word.shorter[names.last]
    inflected = np.log1p(np.bincount(key[names.last], belief * full, shorter.max() + 1)[shorter])
    yield "a surname with an ending", inflected
    yield "a surname with an ending and an article", np.minimum(inflected, 0.5) * candidates.before.grammar[names.first]
    yield "somebody's initials", np.log1p(_bearers_of_initials(candidates, names, belief))


def _bearers_of_initials(candidates: Candidates, names: Names, belief: np.ndarray) -> np.ndarray:
    """For three capitals, the uses of people's names of three words that they fit."""
    word, long = candidates.word, np.flatnonzero(names.size == 3)
    letters = word.opening[names.first]
    letters[long] = sum(word.opening[names.first[long] + at] >> 16 << 8 * (2 - at) for at in range(3))
    short = (names.sum(word.length) == 3) & (word.shouted | word.letter)[names.first]
    chosen = np.flatnonzero(short | (names.size == 3))
    bearers = np.zeros(len(belief))
    bearers[chosen] = total(np.unique(letters[chosen], return_inverse=True)[1], (belief * ~short)[chosen])
    return bearers * short
