"""Fits the default model's weights and constants: `python -m pipeline.tune FOLDER`, which holds `gold/`."""

import csv
import re
import sys
from collections import Counter, defaultdict
from collections.abc import Callable, Container, Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import coo_array, csr_array, vstack

from corpora.document import Document
from corpora.readers import read_documents
from entitydb.default_fit import names_of
from entitydb.features.calibration import calibration_features
from entitydb.features.groups import commonest, gather, numbered
from entitydb.features.links import Links
from entitydb.mention import Mention
from entitydb.model.default.model import CONSTANT, WEIGHTS, Candidates, fitted_weights, softmax, weigh
from entitydb.model.default.posterior import earliness, judge, sample_posterior
from entitydb.model.default.sampler import settle
from pipeline.epochs import bucket
from pipeline.evaluate.b_cubed import Answer, b_cubed
from pipeline.extract.choice import DEFAULT_TAGGER
from pipeline.extract.extraction import extract
from pipeline.prune import prune

Weights = dict[str, float]
UNLABELLED = -1
# A weight's prior is wide and about 0, unless the table gives a mean for what the labels hardly show.
_DEVIATION, _GIVEN_DEVIATION, _HELD = 1.5, 0.3, 1e-4
# A corpus counts for the square root of its size, and one of this many mentions counts in full.
_USUAL_SIZE = 2000
# Organisations, places and made namesakes have features of their own, and should hardly move the others.
_LESSER_SHARE = 0.3
_ALIAS_CREDIT = 0.6
# A choice that many mentions hang on counts for more, but not for as many choices.
_SIZE_POWER = 0.7
_STEP, _NOISE = 1.5, 0.0005
# Only johnsmith has many namesakes, so more are made. They would teach the probabilities a false rate.
_MADE_NAMESAKES = {"dwie.en": ("John", "Brown", 30), "aida": ("James", "Smith", 30), "ecbplus": ("Mary", "Jones", 12)}
# Corpora that have one set of ids for their people, and so show how a name is written in another language.
_MIXTURES = (
    "slavicner.cs+slavicner.pl+slavicner.ru",
    "eneide.it+hipe2020.de+hipe2020.en+hipe2020.fr+mhercl.en+nerel.ru+newseye.fi+newseye.fr",
)
_ABROAD = re.compile("transcription|abroad")


class Labelled(NamedTuple):
    """A corpus's names, and the number of each one's labelled person. Those of one `source` are left out together."""

    source: str
    documents: list[Document]
    mentions: list[Mention]
    people: np.ndarray
    entity_type: str = "PER"
    made: bool = False

    @property
    def texts(self) -> list[tuple[str, str]]:
        return [(document.id, document.text) for document in self.documents]

    def is_from(self, source: str) -> bool:
        return not set(self.source.split("+")).isdisjoint(source.split("+"))

    def links(self) -> Links:
        names = names_of(self.mentions, person=self.entity_type == "PER")
        return Links(gather(self.mentions, names, self.texts), names, person=self.entity_type == "PER")


class Choices(NamedTuple):
    """Options with their features. `choice` numbers the choice that each belongs to, which has a `weight`."""

    features: dict[str, tuple[np.ndarray, np.ndarray]]
    choice: np.ndarray
    right: np.ndarray
    weight: np.ndarray


def prepared(found: list[Mention]) -> list[Mention]:
    """As the Prune and Bucket stages leave them."""
    pruned = list(prune(lambda: found)[0])
    return list(bucket(lambda: pruned)[0])


def label(source: str, documents: list[Document], entity_type: str = "PER", tagger: str = "given") -> Labelled:
    found = extract(documents, tagger=tagger, entity_type=entity_type)
    mentions = prepared([mention for mention in found if mention.name.words])
    spans = {each.id: [span for span in each.mentions or () if span.type == entity_type] for each in documents}

    def person(mention: Mention) -> str | None:
        inside = (span for span in spans[mention.doc_id] if mention.start <= span.start and span.end <= mention.end)
        names = (span for span in inside if span.level == "NAM")
        longest = max(names, key=lambda span: span.end - span.start, default=None)
        return longest.entity if longest else None

    return Labelled(source, documents, mentions, numbered([None, *map(person, mentions)])[1:] - 1, entity_type)


def with_namesakes(corpus: Labelled, given: str, surname: str, count: int) -> Labelled:
    """The documents of some people who recur, all of them now called by one name."""
    people = corpus.people.tolist()
    full = {(who, each.doc_id) for who, each in zip(people, corpus.mentions, strict=True) if len(each.name.words) > 1}
    ranked = [who for who, _ in Counter(who for who, _ in sorted(full) if who != UNLABELLED).most_common()]
    chosen = set(ranked[: 3 * count : 3])
    ids = {doc_id for who, doc_id in full if who in chosen}
    kept = [at for at, mention in enumerate(corpus.mentions) if mention.doc_id in ids]

    def renamed(mention: Mention) -> Mention:
        return mention._replace(text=" ".join([*mention.name.titles, *[given][: len(mention.name.words) - 1], surname]))

    mentions = [renamed(corpus.mentions[at]) if people[at] in chosen else corpus.mentions[at] for at in kept]
    documents = [each for each in corpus.documents if each.id in ids]
    return Labelled(corpus.source, documents, mentions, corpus.people[kept], made=True)


def labelled_corpora(folder: Path) -> Iterator[Labelled]:
    """Each corpus that has identities. Those of a novel hold within its own text alone."""

    def read(path: Path) -> list[Document]:
        return list(read_documents(path, note=lambda _: None))

    gold = folder / "gold"
    read_so_far: dict[str, list[Document]] = {}
    others = (gold / f"{name}.jsonl.gz" for name in ("blogs2008", "aida", "ecbplus", "johnsmith"))
    for path in (*sorted(gold.glob("wide/*.jsonl.gz")), *others):
        documents, source = read(path), path.name.removesuffix(".jsonl.gz")
        read_so_far[source] = documents
        if any(span.entity for document in documents for span in document.mentions or ()):
            yield (corpus := label(source, documents))
        if source in _MADE_NAMESAKES:
            yield with_namesakes(corpus, *_MADE_NAMESAKES[source])
        if source == "johnsmith":  # namesakes can have any name
            renamed = [each._replace(text=each.text.replace("Smith", "Skarn")) for each in documents]
            yield label(source, renamed)._replace(made=True)
        if source == "blogs2008":  # among all its posts, the famous are as famous as in a user's corpus
            by_id = {document.id: document for document in documents}
            posts = read(folder / "corpora" / source / "posts.jsonl")
            yield label(source, [by_id.get(post.id, post) for post in posts], tagger=DEFAULT_TAGGER)
        if source == "aida":
            yield from (label(source, documents, entity_type) for entity_type in ("ORG", "LOC"))
    for mixture in _MIXTURES:
        parts = ((source, each) for source in mixture.split("+") for each in read_so_far[source])
        yield label(mixture, [each._replace(id=f"{source} {each.id}") for source, each in parts])._replace(made=True)
    novels = (label("litbank", [document]) for document in read(gold / "litbank.train.jsonl.gz"))
    yield from (novel for novel in novels if novel.mentions)


def link_choices(links: Links, people: np.ndarray, scale: float) -> Choices:
    """A link is right if it leads to the node's own person, and a new row is right if no link does.

    An alias's person is the one whom it mostly means where nothing in the document says so.
    """
    group, size = links.corpus.group, len(links.node_traits)
    owners = np.r_[links.groups.alias[group], len(links.aliases.names) + group, links.node]
    reliance = np.r_[np.where(links.introduced[group], 0.01, 1), np.ones(len(group)), np.zeros(len(group))]
    reliance *= np.tile(np.where(people == UNLABELLED, 0.1, 1), 3)
    person = commonest(owners, np.tile(people, 3), size, reliance)
    weight = np.bincount(owners, reliance).clip(1) ** _SIZE_POWER

    sources, targets = (np.concatenate([each[end] for each in links.candidates]) for end in (0, 1))
    right = (person[sources] == person[targets]) & (sources != targets)
    right |= (sources == targets) & (np.bincount(sources, right)[sources] == 0)
    # An alias is right here by its label, but may not be in a fit. So a name in the same document is the safer link.
    is_local = (targets >= len(links.aliases.names)) & (sources != targets)
    credit = right * np.where(~is_local & (np.bincount(sources, right & is_local)[sources] > 0), _ALIAS_CREDIT, 1)
    rights = np.bincount(sources, credit)
    telling = (person != UNLABELLED) & (rights > 0) & (rights < np.bincount(sources))
    return _choices(links.candidates, credit, telling[sources], scale * weight)


def _choices(candidates: Sequence[Candidates], right: np.ndarray, kept: np.ndarray, weight: np.ndarray) -> Choices:
    found, start, place = defaultdict(list), 0, np.cumsum(kept) - 1
    for each in candidates:
        for name, values in each.features():
            shown = np.flatnonzero(values * kept[start : start + len(each.sources)])
            found[name].append((place[start + shown], values[shown].astype(float)))
        start += len(each.sources)
    features = {name: tuple(map(np.concatenate, zip(*parts, strict=True))) for name, parts in found.items()}
    nodes, choice = np.unique(np.concatenate([each.sources for each in candidates])[kept], return_inverse=True)
    return Choices(features, choice, right[kept], weight[nodes])  # type: ignore[arg-type]


def are_right(rows: np.ndarray, people: np.ndarray) -> np.ndarray:
    """Whether each mention's row and its person are each other's commonest partner."""
    known, size = people != UNLABELLED, max(rows.max(), people.max()) + 1
    person_of, row_of = (
        commonest(a[known], b[known], size, earliness(known.sum())) for a, b in ((rows, people), (people, rows))
    )
    return known & (person_of[rows] == people) & (row_of[people] == rows)


def calibration_choices(links: Links, people: np.ndarray, scale: float, weights: Weights) -> Choices:
    """Whether each link of the table is right, as a choice between an option with features and one without."""
    posterior = sample_posterior(weigh(links.candidates, links.node_traits, weights))
    shares = judge(posterior.rows, posterior.samples, links.node).right
    right, mentions = are_right(posterior.rows[links.node].astype(np.int64), people), np.arange(len(people))
    options = [
        Candidates(mentions, mentions, lambda: calibration_features(links, posterior.rows, shares)),
        Candidates(mentions, mentions, tuple),
    ]
    return _choices(options, np.r_[right, ~right], np.tile(people != UNLABELLED, 2), np.full(len(people), scale**2))


def maximise(examples: Sequence[Choices], means: Weights, start: Weights, *, held: Container[str] = ()) -> Weights:
    """The weights under which right options are likeliest, given a normal prior about `means`. `held` ones stay."""
    names = sorted({name for each in examples for name in each.features})
    offsets = np.cumsum([0, *(len(each.weight) for each in examples)])
    choice = np.concatenate([each.choice + offset for each, offset in zip(examples, offsets, strict=False)])
    order = np.argsort(choice, kind="stable")
    matrix = csr_array(vstack([_matrix(each, names) for each in examples]))[order]
    right, weight = (
        np.concatenate([each.right for each in examples])[order],
        np.concatenate([e.weight for e in examples]),
    )
    choice, mean = choice[order], np.array([means.get(name, 0.0) for name in names])
    starts = np.searchsorted(choice, np.arange(len(weight) + 1))
    deviation = np.select([[name in held for name in names], mean != 0], [_HELD, _GIVEN_DEVIATION], _DEVIATION)
    # Rare and common features differ greatly in curvature, which slows the search unless it is evened out.
    unit = 1 / np.sqrt(matrix.power(2).T @ weight[choice] / 20 + deviation**-2)

    def loss(scaled: np.ndarray) -> tuple[float, np.ndarray]:
        chances, excess = softmax(matrix @ (scaled * unit), starts) + 1e-12, (scaled * unit - mean) / deviation
        hits = np.bincount(choice, chances * right)
        slope = matrix.T @ (weight[choice] * chances * (1 - right / hits[choice])) + excess / deviation
        return excess @ excess / 2 - weight @ np.log(hits), slope * unit

    first = np.array([start.get(name, 0.0) for name in names]) / unit
    best = minimize(loss, first, jac=True, method="L-BFGS-B", options={"ftol": 1e-6, "maxcor": 30}).x * unit
    return dict(zip(names, best.tolist(), strict=True))


def _matrix(choices: Choices, names: list[str]) -> coo_array:
    columns = [choices.features.get(name, (np.zeros(0, np.int64), np.zeros(0))) for name in names]
    places, values = map(np.concatenate, zip(*columns, strict=True))
    column = np.repeat(np.arange(len(names)), [len(each[0]) for each in columns])
    return coo_array((values, (places, column)), shape=(len(choices.choice), len(names)))


def tuner(corpora: Sequence[Labelled]) -> Callable[[str], Weights]:
    """Returns a function that fits the weights to all corpora but those of one source, or of none if given ""."""
    table = _read_table()
    means = {name: float(row["prior"]) for name, row in table.items() if row["prior"]}
    constants = {name: value for name, value in fitted_weights().items() if name.startswith(CONSTANT)}
    sizes: Counter[tuple[str, str]] = Counter()
    for corpus in corpora:
        sizes[corpus.source, corpus.entity_type] += int(np.sum(corpus.people != UNLABELLED)) * (not corpus.made)

    def scale(corpus: Labelled) -> float:
        share = 1 if corpus.entity_type == "PER" and not corpus.made else _LESSER_SHARE
        return share * (_USUAL_SIZE / max(sizes[corpus.source, corpus.entity_type], 500)) ** 0.5

    def fitted(examples: list[Choices], source: str, start: Weights) -> Weights:
        """A mixture repeats its parts, so it teaches only the features of names in two languages."""
        kept = [(each, corpus) for each, corpus in zip(examples, corpora, strict=True) if not corpus.is_from(source)]
        found = maximise([each for each, corpus in kept if corpus.source not in _MIXTURES], means, start)
        held = {name: weight for name, weight in found.items() if not _ABROAD.search(name)}
        abroad = [each for each, _ in kept if any(len(each.features[n][0]) for n in each.features if _ABROAD.search(n))]
        return maximise(abroad, means | held, start | held, held=held) | held if abroad else found

    data = [(corpus.links(), corpus.people, scale(corpus)) for corpus in corpora]
    linking = [link_choices(*each) for each in data]
    weights = fitted(linking, "", fitted_weights())
    linker = cache(lambda source: means | fitted(linking, source, weights) if source else means | weights)
    # Probabilities must hold on unseen text, so they are fitted to tables whose weights have not seen their corpus.
    judging = [
        calibration_choices(links, people, share * (not corpus.made), linker(corpus.source))
        for (links, people, share), corpus in zip(data, corpora, strict=True)
    ]
    return lambda source: constants | linker(source) | fitted(judging, source, fitted_weights())


def search_constants(corpora: Sequence[Labelled]) -> None:
    """Moves each constant of the model, in place, for as long as that raises the mean B-cubed by more than noise."""
    table = fitted_weights()

    def b3(corpus: Labelled) -> float:
        links = corpus.links()
        graph = weigh(links.candidates, links.node_traits, table)
        pairs = zip(corpus.people.tolist(), settle(graph)[links.node].tolist(), strict=True)
        found = b_cubed([Answer("", str(person), str(row)) for person, row in pairs if person != UNLABELLED])
        return found["f1"] if found else 0

    def tried(name: str, value: float) -> float:
        table[name] = value
        return float(np.mean([b3(corpus) for corpus in corpora]))

    best = float(np.mean([b3(corpus) for corpus in corpora]))
    for name in [name for name in table if name.startswith(CONSTANT)]:
        for step in (_STEP, 1 / _STEP):
            while (found := tried(name, (kept := table[name]) * step)) > best + _NOISE:
                best = found
            table[name] = kept
            print(f"{name} is {kept:.4g}. At {kept * step:.4g}, B-cubed changes by {found - best:+.4f}.", flush=True)


def _read_table() -> dict[str, dict[str, str]]:
    with WEIGHTS.open(encoding="utf-8", newline="") as file:
        return {row["feature"]: row for row in csv.DictReader(file)}


def save_weights(weights: Weights) -> None:
    priors = {name: row["prior"] for name, row in _read_table().items()}
    lines = [(name, f"{weight:.4g}", priors.get(name, "")) for name, weight in sorted(weights.items()) if weight]
    with WEIGHTS.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, lineterminator="\n").writerows([("feature", "weight", "prior"), *lines])


def main(folder: Path) -> None:
    corpora = list(labelled_corpora(folder))
    fitted_weights().update(tuner(corpora)(""))
    # Made namesakes would reward every split.
    search_constants(
        [each for each in corpora if each.entity_type == "PER" and not each.made and each.source != "litbank"]
    )
    save_weights(tuner(corpora)(""))


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]))
