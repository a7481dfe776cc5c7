"""Mending the names of a phrase by what the whole corpus knows, and finding those that the tagger missed."""

from collections.abc import Iterable, Iterator

from entitydb.names.words import PARTICLES, TITLES
from pipeline.extract.boundaries import completed, names_a_place
from pipeline.extract.evidence import Evidence, core
from pipeline.extract.phrase import Name, Phrase
from pipeline.extract.word_classes import FUNCTION_WORDS, given_names

_LONGEST_NAME = 5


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
    return sorted([*names, *_known_words(phrase, taken, evidence)])


def _count(phrase: Phrase, name: Name, evidence: Evidence) -> int:
    return evidence.full.get(core(phrase, name), 0)


def _fame(phrase: Phrase, name: Name, evidence: Evidence) -> int:
    """How often the corpus has this as a full name or a surname."""
    words = core(phrase, name)
    return evidence.full.get(words, 0) if len(words) != 1 else evidence.surnames.get(words[0], 0)


def _parted(phrase: Phrase, name: Name, evidence: Evidence) -> list[Name]:
    """Two people who are known apart make no third when a hyphen or a line end joins them."""
    own = _count(phrase, name, evidence)
    for index in range(name.first + 1, name.stop):
        left, right = Name(name.first, index), Name(index, name.stop)
        gap = phrase.gaps[index]
        # The joined name itself lends its last word to the surnames.
        known_apart = _fame(phrase, left, evidence) and _fame(phrase, right, evidence) > own * (index + 1 == name.stop)
        if known_apart and phrase.words[index - 1] not in PARTICLES:
            is_pair = gap == "-" and name.stop - name.first == 2 and not _is_double_barrel(phrase, name, evidence)
            is_list = (
                (gap != "-" or index - name.first > 1 < name.stop - index)
                and own < _fame(phrase, left, evidence)
                and _ends_name(phrase, left, right, evidence)
            )
            if is_pair or is_list:
                return [left, *_parted(phrase, right, evidence)]
    return [name]


def _is_double_barrel(phrase: Phrase, name: Name, evidence: Evidence) -> bool:
    return phrase.before(name.first) in TITLES or core(phrase, name) in evidence.within_longer


def _ends_name(phrase: Phrase, left: Name, right: Name, evidence: Evidence) -> bool:
    last = phrase.words[left.stop - 1]
    plain_surname = evidence.surnames[last] > 3 * evidence.forenames[last] and last not in given_names()
    return plain_surname and (phrase.gaps[right.first] not in (" ", "\u00a0") or right.stop - right.first > 1)


def _trimmed(phrase: Phrase, name: Name, evidence: Evidence) -> Name:
    """Drop the ordinary words that a headline or a lost space has stuck to a better known name."""
    own = _count(phrase, name, evidence)
    for first in range(name.first, name.stop):
        for stop in range(name.stop, first, -1):
            inner = Name(first, stop)
            glued = first == name.first and stop - first > 1 and stop < name.stop and not phrase.gaps[stop]
            needed = 0 if glued else 2 * own + (stop == name.stop) * own
            if inner != name and _fame(phrase, inner, evidence) > needed:
                before, after = range(name.first, first), range(stop, name.stop)
                if _are_stray(phrase, before, after, inner, evidence, own):
                    return inner
    return name


def _are_stray(phrase: Phrase, before: range, after: range, inner: Name, evidence: Evidence, own: int) -> bool:
    words = phrase.words
    if after and inner.stop - inner.first == 1 and phrase.gaps[inner.stop]:
        word = words[inner.first]
        if word in given_names() or evidence.forenames[word] > own:
            return False
    return all(
        (
            phrase.gaps[index + (index in before)] == ""
            and (evidence.support(words[index]) <= own or evidence.is_ordinary(words[index]))
        )
        or (
            len(words[index]) > 1
            and evidence.is_ordinary(words[index])
            and evidence.support(words[index]) <= own
            and words[index] not in given_names()
            and words[index] not in PARTICLES
        )
        for index in (*before, *after)
    )


def known_full_names(phrase: Phrase, evidence: Evidence) -> Iterator[Name]:
    words = phrase.words
    for first in range(len(words) - 1):
        if (
            tuple(words[first : first + 2]) not in evidence.full
            and tuple(words[first : first + 2]) not in evidence.within_longer
        ):
            continue
        stop, longest = first + 1, None
        while phrase.joined[stop] and stop - first < _LONGEST_NAME:
            stop += 1
            if tuple(words[first:stop]) in evidence.full:
                longest = Name(first, stop)
        if longest and not names_a_place(phrase, longest) and _parted(phrase, longest, evidence) == [longest]:
            name = completed(phrase, longest)
            if _trimmed(phrase, longest, evidence) == longest and _is_plain(phrase, name):
                yield name


def _is_plain(phrase: Phrase, name: Name) -> bool:
    return all(phrase.gaps[index] for index in range(name.first + 1, name.stop))


def _known_words(phrase: Phrase, taken: set[int], evidence: Evidence) -> Iterator[Name]:
    """Words of known names that stand among ordinary words, as in "Vennick Campaign"."""
    for index, word in enumerate(phrase.words):
        if index in taken or word in FUNCTION_WORDS:
            continue
        if evidence.support(word) or (word,) in evidence.yes:
            name = Name(index, index + 1)
            neighbours = [
                other
                for other, joint in ((index - 1, index), (index + 1, index + 1))
                if phrase.joined[joint] and phrase.gaps[joint] not in ("-", "") and other not in taken
            ]
            if all(_is_no_name(phrase.words[other], evidence) for other in neighbours) and not names_a_place(
                phrase, name
            ):
                yield name


def _is_no_name(word: str, evidence: Evidence) -> bool:
    return word in TITLES or word in FUNCTION_WORDS or (evidence.is_common(word) and word not in given_names())
