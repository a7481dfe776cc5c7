"""Mending the names of a phrase by what the whole corpus knows, and finding those that the tagger missed."""

from collections.abc import Iterable, Iterator
from itertools import takewhile

from entitydb.names.words import GENERATIONS, PARTICLES, TITLES
from pipeline.extract.boundaries import completed, is_name, names_a_place
from pipeline.extract.evidence import Evidence, core
from pipeline.extract.phrase import Name, Phrase
from pipeline.extract.word_classes import FUNCTION_WORDS, given_names

_LONGEST_NAME = 5
_FAR_BETTER_KNOWN = 5


def reread(phrase: Phrase, tagged: Iterable[Name], evidence: Evidence) -> list[Name]:
    """The phrase's names in order. A name of one word may still be doubted where it occurs."""
    believed = [name for name in tagged if name.stop - name.first == 1 or evidence.share(core(phrase, name)) > 0.25]
    names = [_trimmed(phrase, part, evidence) for name in believed for part in _parted(phrase, name, evidence)]
    for known in known_full_names(phrase, evidence):
        if not any(name.first <= known.first and known.stop <= name.stop for name in names):
            touched = [name for name in names if name.first < known.stop and known.first < name.stop]
            if all(_count(phrase, name, evidence) <= _count(phrase, known, evidence) for name in touched):
                names = [name for name in names if name not in touched] + [known]
    taken = {index for name in [*names, *believed] for index in range(*name)}
    return sorted([*(name for name in names if is_name(phrase, name)), *_known_words(phrase, taken, evidence)])


def _count(phrase: Phrase, name: Name, evidence: Evidence) -> int:
    return evidence.full.get(core(phrase, name), 0)


def _fame(phrase: Phrase, name: Name, evidence: Evidence) -> int:
    """How often the corpus has this as a full name or a surname."""
    words = core(phrase, name)
    return evidence.full.get(words, 0) if len(words) != 1 else evidence.surnames.get(words[0], 0)


def _parted(phrase: Phrase, name: Name, evidence: Evidence) -> list[Name]:
    """Two people who are known apart make no third when they stand side by side."""
    own = _count(phrase, name, evidence)
    if _is_chain(phrase, name, evidence, own):
        return [Name(index, index + 1) for index in range(*name)]
    for index in range(name.first + 1, name.stop):
        left, right = Name(name.first, index), Name(index, name.stop)
        lent = own * (index + 1 == name.stop)  # the joined name makes its own last word a surname
        full_pair = phrase.gaps[index] == "-" and name.stop - index > 1 and phrase.words[index] not in evidence.surnames
        known_apart = _fame(phrase, left, evidence) and (full_pair or _fame(phrase, right, evidence) > lent)
        if known_apart and _may_part(phrase, left, right, evidence):
            return [left, *_parted(phrase, right, evidence)]
    return [name]


def _is_chain(phrase: Phrase, name: Name, evidence: Evidence, own: int) -> bool:
    """Whether hyphens join three or more known surnames, or two that are each far better known than the pair."""
    words = phrase.words[name.first : name.stop]
    if len(words) < 2 or phrase.before(name.first) in TITLES or set(phrase.gaps[name.first + 1 : name.stop]) != {"-"}:
        return False
    least = 1 if len(words) > 2 else _FAR_BETTER_KNOWN * max(own, 1)
    return all(evidence.surnames[word] - own * (at == len(words) - 1) >= least for at, word in enumerate(words))


def _may_part(phrase: Phrase, left: Name, right: Name, evidence: Evidence) -> bool:
    gap, last, whole = phrase.gaps[right.first], phrase.words[left.stop - 1], Name(left.first, right.stop)
    lengths = (left.stop - left.first, right.stop - right.first)
    if last in PARTICLES or not gap:
        return False
    if gap == "-" and min(lengths) == 1:  # a ticket or a bill, unless it is somebody's double surname
        somebody = phrase.before(left.first) in TITLES or core(phrase, whole) in evidence.within_longer
        return max(lengths) == 1 and not somebody
    only_a_surname = evidence.surnames[last] > 3 * evidence.forenames[last] and last not in given_names()
    better_known = _fame(phrase, left, evidence) > _count(phrase, whole, evidence)
    return only_a_surname and better_known and ("\n" in gap or lengths[1] > 1)


def _trimmed(phrase: Phrase, name: Name, evidence: Evidence) -> Name:
    """Drop the ordinary words that a headline or a sentence's first capital has stuck to a better known name."""
    own = _count(phrase, name, evidence)
    first, stop = name
    while first < stop - 1 and _is_stray(phrase.words[first], evidence, own):
        first += 1
    while first < stop - 1 and _is_stray(phrase.words[stop - 1], evidence, own):
        stop -= 1
    inner, word = Name(first, stop), phrase.words[first]
    if stop == first + 1 < name.stop and (word in given_names() or evidence.forenames[word] > own):
        return name  # a given name, and a surname such as Baker
    return inner if inner != name and _fame(phrase, inner, evidence) > 2 * own + own * (stop == name.stop) else name


def _is_stray(word: str, evidence: Evidence, own: int) -> bool:
    """`own` is the support that the word has from the name in question."""
    ordinary = len(word) > 1 and evidence.is_ordinary(word) and evidence.support(word) <= own
    return ordinary and word not in given_names() and word not in PARTICLES


def known_full_names(phrase: Phrase, evidence: Evidence) -> Iterator[Name]:
    """The longest known name that begins at each word."""
    words = tuple(phrase.words)
    for first in range(len(words) - 1):
        if words[first : first + 2] in evidence.full or words[first : first + 2] in evidence.within_longer:
            last = first + _LONGEST_NAME
            stops = takewhile(lambda stop: phrase.joined[stop - 1], range(first + 2, last + 1))
            for name in [Name(first, stop) for stop in stops if words[first:stop] in evidence.full][-1:]:
                whole = _parted(phrase, name, evidence) == [name] == [_trimmed(phrase, name, evidence)]
                if whole and not names_a_place(phrase, name):
                    yield completed(phrase, name)


def _known_words(phrase: Phrase, taken: set[int], evidence: Evidence) -> Iterator[Name]:
    """Words of known names that stand among ordinary words, as in "Vennick Campaign"."""
    for index, word in enumerate(phrase.words):
        if index in taken or len(word) < 2 or word in FUNCTION_WORDS or word in GENERATIONS or not word.isalpha():
            continue
        if evidence.support(word) or (word,) in evidence.yes:
            name = Name(index, index + 1)
            neighbours = [
                other
                for other, joint in ((index - 1, index), (index + 1, index + 1))
                if phrase.joined[joint] and phrase.gaps[joint] != "-" and other not in taken
            ]
            if all(_is_no_name(phrase.words[other], evidence) for other in neighbours) and not names_a_place(
                phrase, name
            ):
                yield name


def _is_no_name(word: str, evidence: Evidence) -> bool:
    return word in TITLES or word in FUNCTION_WORDS or (evidence.is_common(word) and word not in given_names())
