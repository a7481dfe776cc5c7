"""Which of the names just before it a pronoun such as "she" stands for, if any.

The odds are a conditional logit that `pipeline.describe.training` fits. It is blind to gender, so that its answer can
be evidence of gender.
"""

import math
import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cache, partial
from operator import mul
from typing import NamedTuple

from entitydb.names.words import CAPITAL
from pipeline.describe.quotations import NOBODY, Speech

_CANDIDATES, _REACH = 3, 600  # names, and characters
_SENTENCE_END = re.compile(rf"[.?!](?<!\W\w\.)[\"')]*\s+(?=[\"'(]*(?:{CAPITAL}|$))|。|\n\n")
# In the order of the features of the name, and then of the pair.
WEIGHTS = {
    "opens sentence": 0.61,
    "opens clause": 0.09,
    "first of sentence": 0.55,
    "after preposition": -0.45,
    "after determiner": -1.5,
    "joined": -0.89,
    "possessive": 0.06,
    "before punctuation": -0.58,
    "speaks": -0.19,
    "bias": 1.1,
    "names between": -0.37,
    "same sentence": 0.56,
    "sentences between": -0.46,
    "people between": -0.4,
    "other sex between": -1.01,
    "object in the sentence": -1.19,
    "subject in the sentence": -0.58,
    "other quotation": -0.95,
    "quoted after speaker": -2.4,
    "both speak": 0.55,
    "other speaker between": -0.45,
}


class Pronoun(NamedTuple):
    """`features` has a row for each of the `candidates`, which are places among the names.

    `counts` has the number of the text's other pronouns that are of this sex, and of all its others.
    """

    start: int
    sex: str
    counts: tuple[int, int]
    candidates: list[int]
    features: list[tuple[float, ...]]

    def referent(self, speech: Speech) -> tuple[int, float]:
        """The likeliest name, with the probability of it and of the candidates that end in the same word."""
        odds = [math.exp(sum(map(mul, WEIGHTS.values(), row))) for row in self.features]
        surnames = [speech.passage.names[at].name.words[-1].key for at in self.candidates]
        totals: dict[str, float] = defaultdict(float)
        for surname, each in zip(surnames, odds, strict=True):
            totals[surname] += each
        total, _, at = max(zip(map(totals.__getitem__, surnames), odds, self.candidates, strict=True))
        return at, total / (1 + sum(odds))


def find_pronouns(speech: Speech) -> Iterator[Pronoun]:
    """Of each sex, the first pronoun after a name, since the next tell little more, and those that "said" something."""
    text, names, words = speech.passage
    ends = [placed.end for placed in names]
    speakers = {name for name, _, _ in speech.subjects}
    tags = {start for name, start, _ in speech.subjects if name == NOBODY}
    of_name = cache(partial(_name_features, speech, speakers))
    last = {"m": -1, "f": -1}
    pronouns = [(found.start(), found[0].lower()) for found in words.pronoun.finditer(text)]
    sexes = Counter(words.language.pronouns[word] for _, word in pronouns)
    for start, word in pronouns:
        sex, following = words.language.pronouns[word], bisect_left(ends, start)
        is_first, last[sex] = following and last[sex] < ends[following - 1], start
        if not is_first and start not in tags:
            continue
        pronoun = Pronoun(start, sex, (sexes[sex] - 1, len(pronouns) - 1), [], [])
        quotation = speech.quotation_at(start)
        limit, sentences, people = start, 0, 0
        for at in range(following - 1, max(-1, following - 1 - _CANDIDATES), -1):
            if start - ends[at] > _REACH:
                break
            own = speech.quotation_at(ends[at] - 1)
            between = text[min(speech.described[at].end, limit) : limit]
            narrated = between if quotation != NOBODY else " ".join(between.split('"')[own != NOBODY :: 2])
            sentences += len(_SENTENCE_END.findall(narrated))
            people += sum(map(words.is_person, narrated.split()))
            limit = speech.described[at].start
            pair = (
                1,
                len(pronoun.candidates),
                not sentences,
                math.log1p(sentences),
                min(people, 2),
                last["f" if sex == "m" else "m"] > ends[at],
                not sentences and word in words.object_pronouns,
                not sentences and word in words.subject_pronouns,
                quotation != own,
                quotation != NOBODY and at in speakers,
                start in tags and at in speakers,
                start in tags and not speakers.isdisjoint(pronoun.candidates),
            )
            pronoun.candidates.append(at)
            pronoun.features.append(of_name(at) + pair)
        if pronoun.candidates:
            yield pronoun


def _name_features(speech: Speech, speakers: set[int], at: int) -> tuple[float, ...]:
    text, names, words = speech.passage
    start, end = speech.described[at].start, names[at].end
    lead = text[max(0, start - 20) : start]
    before, after = "".join(lead.split()[-1:]), "".join(text[end : end + 20].split()[:1])
    conjunctions = words.language.conjunctions
    return (
        not before or words.ends_sentence(before) or lead.rstrip('" ').endswith("\n"),
        before.endswith((",", ',"')) or (before.lower() in words.closed and before not in words.prepositions),
        not at or bool(_SENTENCE_END.search(text, names[at - 1].end, start)),
        before.lower() in words.prepositions,
        before.lower() in words.determiners,
        before in conjunctions or after in conjunctions,
        after.startswith("'"),
        not after[:1].isalnum() and speech.described[at].end == end,
        at in speakers,
    )
