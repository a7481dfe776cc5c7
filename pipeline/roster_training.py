"""Fits the weights of a roster's matches: `python -m pipeline.roster_training FOLDER`, which holds `gold/`.

One corpus has a roster of its own. For each other, one is drawn from its labels, with strangers and absent people.
"""

import csv
import random
import sys
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import cycle
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csr_array

from corpora.readers import read_documents
from entitydb.fitting import fit
from entitydb.mention import Mention
from entitydb.roster.index import Listed
from entitydb.roster.matching import WEIGHTS, Choice, Matcher, fitted_weights
from entitydb.table import Table
from pipeline.extract.extraction import extract
from pipeline.roster_file import read_roster

DRAWN = (
    *("aida", "blogs2008", "wide/dwie.en", "wide/mhercl.en", "wide/livingstone.en", "wide/frus_africa.en"),
    *("wide/nerel.ru", "wide/slavicner.pl", "wide/newseye.fr"),
)
_LISTED = (0.3, 0.65, 0.95)  # the share of people who are listed, for each corpus in turn
_RELATIVES = 0.3  # and of those whose surname an absent person has
_DEVIATION, _SIZE_POWER = 1.0, 0.5  # of the weights' prior; a choice counts for more with more uses, but not for all
# These are log probabilities already. Their weights stay 1, since the labels hold few strangers with a listed name.
_FIXED = {"prior", "surname's rarity", "given name's rarity"}
_BASELINE = {"surname: same", "given name: same"}
_DRAWN_WORTH = 0.3  # of a choice under a drawn roster, whose names are more like the texts' than a real one's


class Labelled(NamedTuple):
    """`ids` has each mention's true id, which need not be listed, or None where it is not known."""

    mentions: list[Mention]
    ids: list[str | None]
    texts: list[tuple[str, str]]
    roster: list[Listed]
    worth: float = 1.0

    def fitted(self, weights: Mapping[str, float]) -> tuple[Matcher, Table]:
        matcher = Matcher(self.mentions, self.roster, weights)
        return matcher, fit(self.mentions, texts=self.texts, known=matcher.known())

    def answers(self, choices: Iterable[Choice]) -> Iterator[tuple[Choice, int | None, float]]:
        """Each choice with each of its true people, None being a stranger, and how much that counts."""
        places = {person.id: at for at, person in enumerate(self.roster)}
        for choice in choices:
            truths = Counter(places.get(own) for at in choice.places if (own := self.ids[at]))
            for person, count in truths.items() if choice.options else ():
                worth = self.worth * count * truths.total() ** (_SIZE_POWER - 1)
                yield choice, person if person in choice.options else None, worth


def labelled(path: Path, roster: Path | float) -> Labelled:
    """With the roster in a file, or with one that lists this share of the people."""
    documents = list(read_documents(path, note=lambda _: None))
    spans = {(each.id, span.end): span.entity for each in documents for span in each.mentions or ()}
    mentions = [mention for mention in extract(documents, tagger="given") if mention.origin == "text"]
    ids, texts = [spans.get((each.doc_id, each.end)) for each in mentions], [(each.id, each.text) for each in documents]
    if isinstance(roster, Path):
        return Labelled(mentions, ids, texts, read_roster(roster))
    return Labelled(mentions, ids, texts, _drawn(mentions, ids, roster), _DRAWN_WORTH)


def _drawn(mentions: Sequence[Mention], ids: Sequence[str | None], share: float) -> list[Listed]:
    """A person is listed under their commonest full name."""
    names: dict[str, Counter[tuple[str, ...]]] = defaultdict(Counter)
    for mention, own in zip(mentions, ids, strict=True):
        if own and len(words := mention.name.words) > 1 and not words[0].is_initial:
            names[own][tuple(word.text for word in words)] += 1
    draw, people = random.Random(0), {own: counts.most_common(1)[0][0] for own, counts in names.items()}
    given, borne = [words[0] for words in people.values()], {words for counts in names.values() for words in counts}
    absent = {(draw.choice(given), words[-1]) for words in people.values() if draw.random() < _RELATIVES} - borne
    roster = [Listed(own, " ".join(words)) for own, words in people.items() if draw.random() < share]
    return roster + [Listed(f"absent {at}", " ".join(words)) for at, words in enumerate(sorted(absent))]


def labelled_corpora(folder: Path) -> Iterator[Labelled]:
    gold = folder / "gold"
    yield labelled(gold / "wide" / "vangogh.en.jsonl.gz", gold / "wide" / "vangogh.roster.csv")
    yield from map(labelled, (gold / f"{name}.jsonl.gz" for name in DRAWN), cycle(_LISTED))


def priors() -> dict[str, float]:
    """The means that the table gives for what the labels hardly show. The rest are 0."""
    with WEIGHTS.open(encoding="utf-8", newline="") as file:
        return {row["feature"]: float(row["prior"]) for row in csv.DictReader(file) if row["prior"]}


def fit_weights(answers: Sequence[tuple[Choice, int | None, float]]) -> dict[str, float]:
    options = [(at, *option) for at, (choice, _, _) in enumerate(answers) for option in choice.options.items()]
    features = sorted(
        {feature for *_, values in options for feature, value in values.items() if value} - _FIXED - _BASELINE
    )
    x = csr_array(np.array([[values.get(feature, 0) for feature in features] for *_, values in options], float))
    offset = np.array([sum(values.get(feature, 0) for feature in sorted(_FIXED)) for *_, values in options])
    owner, right = np.array([(at, person == answers[at][1]) for at, person, _ in options]).T
    worth, means = np.array([each for *_, each in answers]), np.array([priors().get(each, 0) for each in features])

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        scores, apart = x @ weights + offset, (weights - means) / _DEVIATION
        total = 1 + np.bincount(owner, odds := np.exp(scores))
        value = worth @ np.log(total) - (worth[owner] * right) @ scores + apart @ apart / 2
        return value, x.T @ (worth[owner] * (odds / total[owner] - right)) + apart / _DEVIATION

    return dict(zip(features, minimize(loss, means, jac=True, method="L-BFGS-B").x.round(2).tolist(), strict=True))


def fit_names(corpora: Sequence[Labelled], weights: Mapping[str, float]) -> dict[str, float]:
    matchers = (Matcher(each.mentions, each.roster, weights) for each in corpora)
    return fit_weights(
        [row for each, m in zip(corpora, matchers, strict=True) for row in each.answers(m.name_choices())]
    )


def fit_rows(corpora: Sequence[Labelled], fits: Iterable[tuple[Matcher, Table]]) -> dict[str, float]:
    pairs = zip(corpora, fits, strict=True)
    return fit_weights([row for each, (matcher, table) in pairs for row in each.answers(matcher.row_choices(table))])


def write_weights(weights: Mapping[str, float]) -> None:
    given = priors()
    with WEIGHTS.open("w", encoding="utf-8", newline="") as file:
        rows = [(feature, weight, given.get(feature, "")) for feature, weight in sorted({**given, **weights}.items())]
        csv.writer(file, lineterminator="\n").writerows([("feature", "weight", "prior"), *rows])


if __name__ == "__main__":
    everything = list(labelled_corpora(Path(sys.argv[1])))
    of_names = priors() | fit_names(everything, fitted_weights())
    write_weights(of_names | fit_rows(everything, (each.fitted(of_names) for each in everything)))
