"""What the texts say around the names, and the vectors by which documents are compared."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from datetime import date
from functools import cache
from itertools import count, pairwise
from typing import NamedTuple

import numpy as np

from entitydb.mention import Mention
from entitydb.model.similarity import Documents
from entitydb.names.language import language

# A word's first letters stand for all its inflections.
_TERM = re.compile(r"\b\w{3,7}")
_PRONOUN_REACH, _CLOSE_PRONOUN, _CUE_REACH, _NEARBY_REACH = 160, 20, 60, 150
_NEARBY_WEIGHT, _CAPITALISED_WEIGHT = 4.0, 2.0
_FEWEST_TERMS, _TERMS_KEPT = 5, 150


class Surroundings(NamedTuple):
    """For each mention, the pronoun after it, up to +1 for "she" and -1 for "he", and whether it signs its document.

    `stated` has the pairs of mentions that the text calls one person, and `terms` each document's weighted words.
    `words` has the beginnings of all the words outside names.
    """

    pronouns: np.ndarray
    signs: np.ndarray
    stated: list[tuple[int, int]]
    terms: dict[str, tuple[np.ndarray, np.ndarray]]
    words: dict[str, int]

    def is_ordinary(self, word: str) -> bool:
        """Whether the texts also have the word in lower case."""
        return (
            word.lower() != word.upper() and (term := _TERM.match(word.lower())) is not None and term[0] in self.words
        )


def read_surroundings(mentions: Sequence[Mention], texts: Iterable[tuple[str, str]], first_term: int) -> Surroundings:
    """Streams the texts. Words near a name weigh more, as do capitalised ones, which name places and bodies."""
    by_document = defaultdict(list)
    for at, mention in enumerate(mentions):
        if mention.origin == "text":
            by_document[mention.doc_id].append(at)
    signs = np.array([mention.origin not in ("text", "title") for mention in mentions], bool)
    vocabulary: dict[str, int] = defaultdict(count().__next__)
    found = Surroundings(np.zeros(len(mentions)), signs, [], {}, vocabulary)
    for doc_id, text in texts:
        if not (spans := sorted((mentions[at].start, mentions[at].end, at) for at in by_document.pop(doc_id, ()))):
            continue
        gaps = [text[end:start] for (_, end, _), (start, _, _) in pairwise([(0, 0, 0), *spans, (len(text), 0, 0)])]
        _read_gaps([at for _, _, at in spans], gaps, mentions[spans[0][2]].language, found)
        counts = Counter(_TERM.findall(" ".join(gaps)))
        far = " ".join(gap[_NEARBY_REACH * (at > 0) : -_NEARBY_REACH if at < len(spans) else None]
                       for at, gap in enumerate(gaps))  # fmt: skip
        distant = Counter(_TERM.findall(far))
        weights = 1 + np.log(np.fromiter(counts.values(), np.float32, len(counts)))
        weights[[distant.get(term, 0) < uses for term, uses in counts.items()]] *= _NEARBY_WEIGHT
        found.terms[doc_id] = np.fromiter(map(vocabulary.__getitem__, counts), np.int32, len(counts)), weights
    capitalised = np.array([term[0].isupper() for term in vocabulary], bool)
    for terms, weights in found.terms.values():
        weights[capitalised[terms]] *= _CAPITALISED_WEIGHT
        terms += first_term
    return found


def _read_gaps(mentions: list[int], gaps: list[str], code: str, found: Surroundings) -> None:
    """`gaps` has the text before each mention, and that after the last."""
    pronoun_pattern, subjects, cue_pattern = _patterns(code)
    for place, (at, before, after) in enumerate(zip(mentions, gaps, gaps[1:], strict=False)):
        if pronoun := pronoun_pattern.search(after, 0, _PRONOUN_REACH):
            is_subject = not subjects or pronoun[0].lower() in subjects
            found.pronouns[at] = (1 if pronoun["f"] else -1) / (
                1 if pronoun.start() < _CLOSE_PRONOUN and is_subject else 2
            )
        is_last = place == len(mentions) - 1
        ends_text = is_last and not any(map(str.isalnum, after))
        found.signs[at] = ends_text or (before.rstrip(" -–—")[-1:] == "\n" and after.lstrip(" \r")[:1] == "\n")
        if not is_last and len(after) < _CUE_REACH and cue_pattern.fullmatch(after):
            found.stated.append((at, mentions[place + 1]))


@cache
def _patterns(code: str) -> tuple[re.Pattern[str], frozenset[str], re.Pattern[str]]:
    """A pronoun, those that are subjects, and all that stands between two names of one person."""
    known = language(code)

    def any_of(phrases: Iterable[str]) -> str:
        return "|".join(r"\s+".join(map(re.escape, phrase.split())) for phrase in sorted(phrases)) or "(?!)"

    female, male = (any_of(word for word, its in known.pronouns.items() if its == sex) for sex in "fm")
    edge = r"\b" if known.spaces else ""
    cue = rf"[^\w.;!?]*(?:\w+\s+){{0,3}}(?:{any_of(known.alias_cues)})[^\w.;!?]*"
    pronoun = re.compile(rf"{edge}(?:(?P<f>{female})|{male}){edge}", re.IGNORECASE)
    return pronoun, known.words("pronouns", "subject"), re.compile(cue, re.IGNORECASE)


def describe_documents(
    firsts: Sequence[Mention], names: Sequence[np.ndarray], terms: Mapping[str, tuple[np.ndarray, np.ndarray]]
) -> Documents:
    """`firsts` has a mention of each document, and `names` the words of the names in it, which are terms too."""
    nothing = np.zeros(0, np.int32), np.zeros(0, np.float32)
    parts = [
        part
        for mention, words in zip(firsts, names, strict=True)
        for part in (terms.get(mention.doc_id, nothing), (words, np.full(len(words), _NEARBY_WEIGHT, np.float32)))
    ]
    owners = np.repeat(np.arange(len(parts)) // 2, [len(part[0]) for part in parts])
    found, weights = (np.concatenate(column) for column in zip(*parts, strict=True))
    frequency = np.bincount(found)[found]
    weights = weights * np.log((len(firsts) + 1) / (frequency + 0.5), dtype=np.float32)
    weights /= np.sqrt(np.bincount(owners, np.square(weights)))[owners].astype(np.float32)
    kept = np.flatnonzero(frequency > 1)
    kept = kept[np.argsort(2 * owners[kept] - weights[kept], kind="stable")]
    kept = kept[np.arange(len(kept)) - np.searchsorted(owners[kept], owners[kept]) < _TERMS_KEPT]
    return Documents(
        np.searchsorted(owners[kept], np.arange(len(firsts) + 1)),
        found[kept].astype(np.int32),
        weights[kept],
        np.bincount(owners) >= _FEWEST_TERMS,
        np.array([_day(mention.date) for mention in firsts], float),
        np.array([mention.epoch for mention in firsts], float),
        np.zeros(found.max() + 1, np.float32),
    )


def _day(written: str | None) -> int | None:
    try:
        return date.fromisoformat(str(written)[:10]).toordinal()
    except ValueError:
        return None
