"""Remakes what `describe` has learned: `python -m pipeline.describe.training WHAT PATH...`.

`pronouns` prints the weights for finding a pronoun's name, from labelled chains such as LitBank's.
`genders` prints those of given names and of pronouns as cues, from output folders. Each kind of cue labels the other.
`names` rewrites the census's odds from nomquamgender's name_data.json, and from a gzipped table of US births with the
columns first_name, sex, count and year_of_birth.
"""

import csv
import gzip
import json
import sys
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, groupby
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from corpora.document import Document
from corpora.readers import read_documents
from entitydb.database import load
from entitydb.database.texts import FILE_NAME, Texts
from entitydb.names.census import CENSUS, SEX_WEIGHTS, sex_features
from entitydb.names.language import Language, language
from entitydb.names.parts import Name
from entitydb.names.text import normalise
from entitydb.names.words import fold
from entitydb.table import Link
from pipeline.describe import gender
from pipeline.describe.evidence import LIKELY, read_speech
from pipeline.describe.passage import Span, place
from pipeline.describe.pronouns import WEIGHTS, Pronoun, find_pronouns
from pipeline.describe.quotations import Speech

Heard = tuple[Pronoun, float, Language]
_LABEL, _MOST_DISSENT = 4.5, 0.15  # the weight from which cues serve as a label, and the share that may be against it
_MOST_CUES = 5  # of one person, lest a few famous people decide the weights
_SIGNS = {"woman": 1, "f": 1, "man": -1, "m": -1}
_FEWEST_SOURCES, _FEWEST_BEARERS, _LAST_BIRTHS = 8, 100, 2000
_LONGEST_NAME = 4  # words. Longer spans hold a whole clause about the person.


def labelled_pronouns(documents: Iterable[Document]) -> Iterator[tuple[Speech, Pronoun, list[bool]]]:
    """Each pronoun, with whether each of its candidates is the same person."""
    for document in documents:
        text, view = document.text, normalise(document.text)
        spans = [span for span in document.mentions or () if span.type == "PER"]
        chains = {view.position(span.start): span.entity for span in spans if span.level == "PRO"}
        named = [(span, text[span.start : span.end]) for span in spans if span.level == "NAM"]
        names = [(span, words) for span, words in named if len(words.split()) <= _LONGEST_NAME]
        if not names:
            continue
        speech = read_speech(place(text, [Span(span.start, span.end, words) for span, words in names]))
        entities = [names[placed.mention_id][0].entity for placed in speech.passage.names]
        for pronoun in find_pronouns(speech):
            if pronoun.start in chains:
                yield speech, pronoun, [entities[at] == chains[pronoun.start] for at in pronoun.candidates]


def fit_weights(corpora: Iterable[Iterable[Document]]) -> dict[str, float]:
    """Maximises the probability of any right candidate, or of none. Each corpus weighs the same."""
    examples = [[(pronoun, right) for _, pronoun, right in labelled_pronouns(documents)] for documents in corpora]
    pronouns, rights = zip(*chain(*examples), strict=True)
    share = np.concatenate([np.full(len(each), len(pronouns) / len(examples) / len(each)) for each in examples])
    owner = np.repeat(np.arange(len(pronouns)), list(map(len, rights)))
    x, y = np.array([row for pronoun in pronouns for row in pronoun.features], float), np.array([*chain(*rights)])
    nobody = np.bincount(owner, y) == 0

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        odds = np.exp(x @ weights)
        every, right = 1 + np.bincount(owner, odds), nobody + np.bincount(owner, odds * y)
        slope = share[owner] * odds * (1 / every[owner] - y / right[owner])
        return share @ np.log(every / right) + weights @ weights / 2, x.T @ slope + weights

    return dict(zip(WEIGHTS, minimize(loss, np.zeros(len(WEIGHTS)), jac=True).x.round(2).tolist(), strict=True))


def people(links: Iterable[Link], texts: Mapping[str, str]) -> Iterator[tuple[Name, Language, list[Heard], list[int]]]:
    """Each row's commonest full name and its language, its pronouns, and the sign of each of its titles."""
    names: dict[int | None, Counter[tuple[Name, Language]]] = defaultdict(Counter)
    heard: dict[int | None, list[Heard]] = defaultdict(list)
    titles: dict[int | None, list[int]] = defaultdict(list)
    for doc_id, group in groupby(links, lambda link: link.mention.doc_id):
        own = [link for link in group if link.mention.origin == "text" and not link.mention.repeated]
        for link in own:
            if len((name := link.mention.name).words) > 1:
                names[link.entity_id][name._replace(titles=(), sex=""), language(link.mention.language)] += 1
            titles[link.entity_id] += [_SIGNS[name.sex]] if name.sex else []
        if own:
            speech = read_speech(
                place(texts[doc_id], [Span(*link.mention[1:4], link.mention.language) for link in own])
            )
            for pronoun in find_pronouns(speech):
                at, probability = pronoun.referent(speech)
                if probability >= LIKELY:
                    row = own[speech.passage.names[at].mention_id].entity_id
                    heard[row].append((pronoun, probability, speech.passage.words.language))
    return ((*each.most_common(1)[0][0], heard[row], titles[row]) for row, each in names.items() if row is not None)


def fit_names(rows: Iterable[tuple[Name, Language, list[Heard], list[int]]]) -> dict[str, float]:
    """A logistic regression on those whom titles and pronouns settle. Its bias is dropped, to favour neither sex."""
    examples = {}
    for name, tongue, heard, titles in rows:
        cues = [_SIGNS[cue.gender] * cue.weight for cue in (gender.pronoun_cue(*each) for each in heard)]
        cues += [_LABEL * sign for sign in titles]
        key, american = gender.given_name(name, tongue)
        if abs(sum(cues)) >= max(_LABEL, (1 - 2 * _MOST_DISSENT) * sum(map(abs, cues))):
            examples[name.key] = np.sign(sum(cues)) * np.array([*sex_features(key, american=american), 1])
    x = np.array(list(examples.values()))

    def loss(weights: np.ndarray) -> float:
        wrong_label = expit(weights[-1])
        return (
            weights[:-2] @ weights[:-2] / 2
            - np.log(wrong_label + (1 - 2 * wrong_label) * expit(x @ weights[:-1])).sum()
        )

    # The labels hold few people from the countries that the world's counts know least, so those weigh no more abroad.
    home, abroad = (list(SEX_WEIGHTS).index(feature) for feature in ("world", "world abroad"))
    limit = {"type": "ineq", "fun": lambda weights: weights[home] - weights[abroad]}
    found = minimize(loss, [*SEX_WEIGHTS.values(), 0, -5], constraints=limit).x[:-2]
    return dict(zip(SEX_WEIGHTS, found.round(2).tolist(), strict=True))


def fit_cues(rows: Iterable[tuple[Name, Language, list[Heard], list[int]]]) -> dict[str, float]:
    """Maximises the probability of the pronouns' sexes, for those whom their given name settles."""
    examples = [
        (each, _SIGNS[each[0].sex] == _SIGNS[cue.gender])
        for name, tongue, heard, _ in rows
        for cue in gender.name_cues(name, tongue)
        if cue.weight >= _LABEL
        for each in heard[:_MOST_CUES]
    ]
    agrees = np.array([agreement for _, agreement in examples])

    def loss(logs: np.ndarray) -> float:
        weights = dict(zip(gender.WEIGHTS, np.exp(logs).tolist(), strict=True))
        odds, share = np.array([gender.pronoun_terms(*each, weights) for each, _ in examples]).T
        return -np.log((agrees * odds + share) / (1 + odds)).sum()

    found = minimize(loss, np.log(list(gender.WEIGHTS.values())), method="L-BFGS-B").x
    return dict(zip(gender.WEIGHTS, np.exp(found).round(2).tolist(), strict=True))


def write_census(worldwide: Path, births: Path) -> None:
    """Renews the last two columns of the census. A name that few sources attest gets no odds."""
    with CENSUS.open(encoding="utf-8", newline="") as file:
        header, *rows = csv.reader(file)
    counts = {word: (given, surnames) for word, given, surnames, _, _ in rows if given or surnames}
    born: dict[str, Counter[str]] = defaultdict(Counter)
    with gzip.open(births, "rt", encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file):
            if int(row["year_of_birth"]) <= _LAST_BIRTHS:
                born[row["first_name"]][row["sex"]] += int(row["count"])
    us = {name: _tenths(n["f"] + 5, n["m"] + 5) for name, n in born.items() if n.total() >= _FEWEST_BEARERS}
    world = {
        fold(name): _tenths(5 * sources * female + 0.5, 5 * sources * (1 - female) + 0.5)
        for name, (sources, bearers, female, *_) in json.loads(worldwide.read_text(encoding="utf-8")).items()
        if sources >= _FEWEST_SOURCES and bearers >= _FEWEST_BEARERS and name.replace("-", "").isalpha()
    }
    words = sorted({*counts, *(name for odds in (us, world) for name in odds if len(name) > 1 and odds[name])})
    lines: list[list] = [
        header,
        *([word, *counts.get(word, ("", "")), us.get(word), world.get(word)] for word in words),
    ]
    CENSUS.write_text("".join(",".join(str(cell or "") for cell in line) + "\n" for line in lines), encoding="utf-8")


def _tenths(women: float, men: float) -> int:
    return round(10 * np.clip(np.log(women / men), -6, 6))


def main(what: str, *paths: Path) -> None:
    if what == "names":
        write_census(*paths)
    elif what == "genders":
        rows = [row for path in paths for row in people(load(path).links, Texts(path / FILE_NAME))]
        print(json.dumps([fit_names(rows), fit_cues(rows)], indent=4))
    else:
        print(json.dumps(fit_weights(map(read_documents, paths)), indent=4))


if __name__ == "__main__":
    main(sys.argv[1], *map(Path, sys.argv[2:]))
