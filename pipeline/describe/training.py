"""Remakes what `describe` has learned.

`python -m pipeline.describe.training pronouns FILE...` prints the weights for labelled chains, such as LitBank's.
`python -m pipeline.describe.training names name_data.json` rewrites the given names from the nomquamgender package's.
"""

import json
import sys
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path

import numpy as np
from scipy.optimize import minimize

from corpora.document import Document
from corpora.readers import read_documents
from entitydb.mention import Mention
from entitydb.names.census import GIVEN_NAMES
from entitydb.names.text import normalise
from pipeline.describe.passage import place
from pipeline.describe.pronouns import WEIGHTS, Pronoun, find_pronouns
from pipeline.describe.quotations import Speech
from pipeline.describe.roles import describe_names

_FEWEST_SOURCES, _FEWEST_BEARERS, _MOST_DOUBT = 8, 100, 0.1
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


def write_given_names(source: Path) -> None:
    """Keeps the names that many sources agree on, grouped by the women among a hundred bearers."""
    groups: dict[int, list[str]] = {}
    for name, (sources, bearers, female, *_) in sorted(json.loads(source.read_text(encoding="utf-8")).items()):
        is_attested = sources >= _FEWEST_SOURCES and bearers >= _FEWEST_BEARERS and name.isalpha() and len(name) > 2
        if is_attested and min(female, 1 - female) <= _MOST_DOUBT:
            groups.setdefault(min(max(round(100 * female), 1), 99), []).append(name)
    lines = (f"{women}\t{' '.join(names)}\n" for women, names in sorted(groups.items()))
    GIVEN_NAMES.write_text("".join(lines), encoding="utf-8")


if __name__ == "__main__":
    if sys.argv[1] == "names":
        write_given_names(Path(sys.argv[2]))
    else:
        print(json.dumps(fit_weights(read_documents(Path(path)) for path in sys.argv[2:]), indent=4))
