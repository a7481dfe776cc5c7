"""What the texts say around the names."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from entitydb.features.topics import Terms, weighted_terms
from entitydb.mention import Mention
from entitydb.model.default.model import constant
from entitydb.names.language import language
from entitydb.names.parts import Name
from entitydb.names.roles import role_words

_CUE_REACH = 60


class Surroundings(NamedTuple):
    """For each mention, the pronoun after it, up to +1 for "she" and -1 for "he", and whether it signs its document.

    `joined` has the pairs of mentions that are "stated" to be one person, are "listed" together, or of which the second
    is "bracketed". `terms` has each document's weighted words.
    """

    pronouns: np.ndarray
    signs: np.ndarray
    joined: dict[str, list[tuple[int, int]]]
    terms: dict[str, Terms]

    def pairs(self, joint: str) -> np.ndarray:
        return np.array(self.joined[joint], np.int64).reshape(-1, 2)


def read_surroundings(
    mentions: Sequence[Mention], names: Sequence[Name], texts: Iterable[tuple[str, str]]
) -> Surroundings:
    """Streams the texts. A surname with each word of its role is a term, which helps to part namesakes."""
    by_document = defaultdict(list)
    for at, mention in enumerate(mentions):
        if mention.origin == "text":
            by_document[mention.doc_id].append(at)
    signs = np.array([mention.origin not in ("text", "title") for mention in mentions], bool)
    found = Surroundings(np.zeros(len(mentions)), signs, defaultdict(list), {})
    for doc_id, text in texts:
        if not (spans := sorted((mentions[at].start, mentions[at].end, at) for at in by_document.pop(doc_id, ()))):
            continue
        gaps = [text[end:start] for (_, end, _), (start, _, _) in pairwise([(0, 0, 0), *spans, (len(text), 0, 0)])]
        _read_gaps([at for _, _, at in spans], gaps, mentions[spans[0][2]].language, found)
        full = (at for *_, at in spans if len(names[at].words) > 1)
        roles = {f"{names[at].words[-1].key} {word}" for at in full for word in role_words(mentions[at], text)}
        found.terms[doc_id] = weighted_terms(text, np.array(spans)[:, :2].copy(), sorted(roles))
    return found


def _read_gaps(mentions: list[int], gaps: list[str], code: str, found: Surroundings) -> None:
    """`gaps` has the text before each mention, and that after the last."""
    pronoun_pattern, subjects, joint_pattern = _patterns(code)
    reach, close = int(constant("reach of pronouns")), constant("reach of close pronouns")
    for place, (at, before, after) in enumerate(zip(mentions, gaps, gaps[1:], strict=False)):
        if pronoun := pronoun_pattern.search(after[:reach].lower()):
            is_sure = pronoun.start() < close and (not subjects or pronoun[0] in subjects)
            found.pronouns[at] = (1 if pronoun["f"] else -1) / (1 if is_sure else 2)
        is_last = place == len(mentions) - 1
        ends_text = is_last and not any(map(str.isalnum, after))
        if ends_text or (before.rstrip(" -–—")[-1:] == "\n" and after.lstrip(" \r")[:1] == "\n"):
            found.signs[at] = True
        if not is_last and len(after) < _CUE_REACH and (joint := joint_pattern.fullmatch(after)):
            found.joined[str(joint.lastgroup)].append((at, mentions[place + 1]))


@cache
def _patterns(code: str) -> tuple[re.Pattern[str], frozenset[str], re.Pattern[str]]:
    """A pronoun in lower case, those that are subjects, and all that stands between two joined names."""
    known = language(code)

    def any_of(phrases: Iterable[str]) -> str:
        return "|".join(r"\s+".join(map(re.escape, phrase.split())) for phrase in sorted(phrases)) or "(?!)"

    female, male = (any_of(word for word, its in known.pronouns.items() if its == sex) for sex in "fm")
    edge = r"\b" if known.spaces else ""
    joints = {
        "stated": rf"(?!.*\n\s*\n)[^\w.:;!?]*(?:\w+\s+){{0,3}}(?:{any_of(known.alias_cues)})[^\w.,;!?]*",
        "listed": rf"[,;，、]\s*|,?\s*(?:[&/]|{any_of(known.conjunctions)})\s*",
        "bracketed": r"\s*[(（]",
    }
    joint = re.compile("|".join(f"(?P<{name}>{pattern})" for name, pattern in joints.items()), re.IGNORECASE)
    return re.compile(rf"{edge}(?:(?P<f>{female})|{male}){edge}"), known.words("pronouns", "subject"), joint
