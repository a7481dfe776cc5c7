"""Remakes what `describe` has learned.

`python -m pipeline.describe.training pronouns FILE...` prints the weights for labelled chains, such as LitBank's.
`python -m pipeline.describe.training names name_data.json births.csv.gz` rewrites the census's odds from the
nomquamgender package's data, and from US births with the columns first_name, sex, count and year_of_birth.
"""

import csv
import gzip
import json
import sys
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path

import numpy as np
from scipy.optimize import minimize

from corpora.document import Document
from corpora.readers import read_documents
from entitydb.mention import Mention
from entitydb.names.census import CENSUS
from entitydb.names.text import normalise
from entitydb.names.words import fold
from pipeline.describe.passage import place
from pipeline.describe.pronouns import WEIGHTS, Pronoun, find_pronouns
from pipeline.describe.quotations import Speech
from pipeline.describe.roles import describe_names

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
        passage = place(
            text, [(at, Mention("", span.start, span.end, words)) for at, (span, words) in enumerate(names)]
        )
        speech = Speech(passage, describe_names(passage))
        entities = [names[placed.mention_id][0].entity for placed in passage.names]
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
    lines = [header, *([word, *counts.get(word, ("", "")), us.get(word), world.get(word)] for word in words)]
    CENSUS.write_text("".join(",".join(str(cell or "") for cell in line) + "\n" for line in lines), encoding="utf-8")


def _tenths(women: float, men: float) -> int:
    return round(10 * np.clip(np.log(women / men), -6, 6))


if __name__ == "__main__":
    if sys.argv[1] == "names":
        write_census(*map(Path, sys.argv[2:]))
    else:
        print(json.dumps(fit_weights(read_documents(Path(path)) for path in sys.argv[2:]), indent=4))
