"""The corpora on which the classifier is fitted: labelled ones, damaged copies of them, and invented examples."""

import random
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from corpora.document import Document, Span
from corpora.readers import read_documents
from entitydb.mending import View
from entitydb.names.census import commonness, listed_words
from entitydb.names.language import language

# Every name is labelled in these, and the default tagger has seen none of them.
CORPORA = (
    *("blogs2008", "uner_ewt.dev", "wide/dwie.en", "wide/mhercl.en", "wide/nerel.ru"),
    *(f"wide/hipe2020.{code}" for code in ("en", "de", "fr")),
    *(f"wide/uner_pud.{code}" for code in ("de", "pt", "zh")),
    *(f"wide/conll2002.{code}" for code in ("es", "nl")),
    *(f"wide/slavicner.{code}" for code in ("cs", "pl", "ru")),
)
COPY = "copy"  # the id of a document that only adds to the counts
MISTAKE = "mistaken for PER"  # the type of a span that the tagger is made to take for one person
_DAMAGED = ("blogs2008", "wide/conll2002.nl", "wide/nerel.ru")
_MOST_CHARACTERS, _MOST_DAMAGED = 300_000, 70_000  # of one corpus
_LONGEST_ALONE, _ALONE = 2500, 0.08  # characters and weight of a document that is a corpus by itself
_FILLINGS, _REPEATS = 6, (4, 12, 40)
_SLOT = re.compile(r"(\b(?:Ss|[GHSTWXZgtx]|(?<!')s)\b|\|)")
_EVERYDAY = ("price", "bank", "young", "house", "cook", "rice", "long", "church", "day", "power", "love", "case")


class Sample(NamedTuple):
    """`source` names the corpus that it was made from.

    Other taggers than the default have no screen, and without `graded` their probabilities are withheld too.
    """

    documents: list[Document]
    source: str = ""
    weight: float = 1.0
    screened: bool = True
    graded: bool = True


def labelled_corpus(shared: Path, name: str) -> list[Document]:
    """The labelled blog posts come among all the others, as they do in a run."""
    code = name.rpartition(".")[2] if "/" in name else "en"
    documents = [d._replace(language=code) for d in read_documents(shared / "gold" / f"{name}.jsonl.gz")]
    if name == "blogs2008":
        ids = {document.id for document in documents}
        posts = read_documents(shared / "corpora" / name / "posts.jsonl")
        documents += [post._replace(language=code) for post in posts if post.id not in ids]
    return documents


def edited(document: Document, pattern: str, change: Callable[[re.Match[str]], str]) -> Document:
    """The document with each match changed, and its labels moved along."""
    view = View(document.text).sub(re.compile(pattern), change)
    spans = document.mentions and [
        s._replace(start=view.position(s.start), end=view.position(s.end)) for s in document.mentions
    ]
    return document._replace(text=view.text, mentions=None if spans is None else tuple(spans))


DAMAGE: dict[str, Callable[[Document], Document]] = {
    "capitals": lambda document: edited(document, r"\w", lambda letter: letter[0].upper()),
    "lower case": lambda document: edited(document, r"\w", lambda letter: letter[0].lower()),
    "headlines": lambda document: edited(document, r"(?<= )\w(?=\w{3})", lambda letter: letter[0].upper()),
    "short lines": lambda document: edited(document, " ", lambda space: " " if space.start() % 7 else "\n"),
    "no line ends": lambda document: edited(document, r"[.?!]?\n+", lambda _: ""),
}


def samples(corpora: dict[str, list[Document]]) -> Iterator[Sample]:
    for name, documents in corpora.items():
        yield (
            Sample(documents, name, 10.0) if name == "blogs2008" else Sample(_first(documents, _MOST_CHARACTERS), name)
        )
    for name in _DAMAGED:
        documents = [document for document in corpora[name] if document.mentions is not None]
        for graded in (True, False):
            yield Sample(_first(documents, _MOST_CHARACTERS // 2), name, 0.4, screened=False, graded=graded)
        for kind, damage in DAMAGE.items():
            chosen = _first(random.Random(kind).sample(documents, len(documents)), _MOST_DAMAGED)
            # Headlines stand among ordinary text.
            mixed = [damage(d) if kind != "headlines" or at % 4 == 0 else d for at, d in enumerate(chosen)]
            yield Sample(mixed, name, 0.5)
    # In a small corpus the counts say little, and a few lines may be all that there is.
    rng = random.Random(0)
    for name, documents in corpora.items():
        short = [d for d in documents if d.mentions is not None and len(d.text) < _LONGEST_ALONE]
        yield from (Sample([document], name, _ALONE) for document in rng.sample(short, min(len(short), 6)))
    background = [d._replace(mentions=None) for d in _first(corpora["blogs2008"], _MOST_DAMAGED)]
    for default in (True, True, False):
        invented = [document for _ in range(_FILLINGS) for copies in _invented(rng) for document in copies]
        yield Sample(background + invented, screened=default, graded=default)
    for kind in ("", "", "", "capitals", "lower case"):
        for copies in _invented(rng):
            documents, default = [DAMAGE[kind](copy) if kind else copy for copy in copies], rng.random() < 0.75
            yield Sample(documents, weight=_ALONE, screened=default, graded=default)


def _invented(rng: random.Random) -> Iterator[list[Document]]:
    """Each line of `examples.txt`, with names drawn from the census or spliced from two of its surnames."""
    english = language("en")
    given = [word for word in listed_words() if english.is_given_name(word) and commonness(word).given > 5e-5]
    surnames = [word for word in listed_words() if commonness(word).surname and not commonness(word).given]
    titles = [word for word in sorted(english.words("titles", "other")) if word.isalpha() and len(word) < 11]

    def unlisted() -> str:
        return rng.choice(surnames)[:4] + rng.choice(surnames)[2:]

    lines = Path(__file__).with_name("examples.txt").read_text(encoding="utf-8").splitlines()
    for line in (line for line in lines if not line.startswith("#")):
        words = {slot: rng.choice([rng.choice(given), rng.choice(given), unlisted()]).title() for slot in "GH"}
        words |= {slot: rng.choice([rng.choice(surnames), unlisted()]).title() for slot in "ST"}
        words |= {"W": rng.choice(rng.choice([titles, titles, _EVERYDAY])).title(), "X": unlisted().title()}
        words |= {slot.lower(): word.upper() for slot, word in words.items()}
        words |= {"Z": "".join(words[slot][0] for slot in "GHS"), "Ss": words["S"] + "s", "|": "\n"}
        filled = "".join(words.get(piece, piece) if at % 2 else piece for at, piece in enumerate(_SLOT.split(line)))
        document, copies = _unmarked(filled.lstrip("* ")), rng.choice(_REPEATS) * line.startswith("*")
        mistakes = tuple(span for span in document.mentions or () if span.type == MISTAKE)
        yield [document, *[document._replace(id=COPY, mentions=mistakes)] * copies]


def _unmarked(marked: str) -> Document:
    view = View(marked).sub(re.compile(r"[][{}]"), "")
    spans = (
        Span(view.position(found.start()), view.position(found.end()), kind, "NAM")
        for kind, pattern in (("PER", r"\[.*?\]"), (MISTAKE, r"\{.*?\}"))
        for found in re.finditer(pattern, marked, re.DOTALL)
    )
    return Document(marked, view.text, mentions=tuple(spans), language="en")


def _first(documents: list[Document], characters: int) -> list[Document]:
    return documents[: 1 + np.searchsorted(np.cumsum([len(document.text) for document in documents]), characters)]
