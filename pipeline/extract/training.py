"""Fits the classifier across labelled corpora: `python -m pipeline.extract.training ../shared`.

Which questions get asked depends on the classifier, so it is fitted several times over, each time to what the one
before it met. The first trusts the tagger and nothing else.
"""

import argparse
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize

from entitydb.names.parts import split_name
from entitydb.names.words import fold
from pipeline.extract.classifier import WEIGHTS, Classifier, Network
from pipeline.extract.corpus import Corpus
from pipeline.extract.extraction import ask
from pipeline.extract.features import Features, joint_features, name_features
from pipeline.extract.judgement import Judgement
from pipeline.extract.people import PeopleSearch
from pipeline.extract.questions import Question
from pipeline.extract.samples import CORPORA, Sample, labelled_corpus, samples
from pipeline.extract.taggers import Tag

_PASSES, _UNITS, _PENALTY = 2, 8, 4e-4
_TRUSTED = "one person here", "personal here"  # the tagger's own answer, toward which each network is drawn
_EARLY_ROUND = 0.15  # the weight of a judgement that only chooses questions
_FEW_ROWS = 500  # below which nearly everything is asked about
_EASY, _EASY_SHARE = 0.005, 0.1  # of what is this surely right, only a share is fitted to
_UNLABELLED, _ASIDE, _NO_NAME = -2, -1, 0  # a row's label, unless it is the number of its name

Answers = dict[Question, list[Tag]]


class Examples(NamedTuple):
    features: list[str]
    inputs: np.ndarray
    truth: np.ndarray
    weights: np.ndarray


def train(chosen: list[Sample], answers: dict[str, Answers]) -> Classifier:
    def trusting(feature: str) -> Network:
        return Network([feature], np.ones((1, 1)), np.zeros(1), np.ones(1))

    classifier = Classifier(*map(trusting, _TRUSTED))
    for _ in range(_PASSES):
        met = [pair for sample in chosen for pair in _met(sample, classifier, answers.setdefault(sample.tagger, {}))]
        classifier = Classifier(*map(_fitted, zip(*met, strict=True), _TRUSTED))
    return classifier


def _met(sample: Sample, classifier: Classifier, answers: Answers) -> Iterator[tuple[Examples, Examples]]:
    """The joints and the names of each judgement that a search makes."""
    heard: Answers = {}
    search = PeopleSearch(Corpus(lambda: sample.documents, tagger=sample.tagger), heard, classifier=classifier)
    for number, questions in enumerate(search.rounds()):
        if not number:
            labels = _row_labels(search)
        elif len(search.candidates) > _FEW_ROWS:
            yield _examples(search.judge(), labels, sample.weight * _EARLY_ROUND)
        ask(sample.tagger, questions, answers)
        heard |= {
            question: answers[question] if sample.graded else _ungraded(answers[question]) for question in questions
        }
    if len(search.candidates):
        yield _examples(search.judge(), labels, sample.weight)


def _ungraded(tags: list[Tag]) -> list[Tag]:
    return [tag._replace(personal=None) for tag in tags if tag.label != "O"]


def _row_labels(search: PeopleSearch) -> np.ndarray:
    """Corpora differ on whether titles and descriptions lie inside a span, so the grammar picks out its words."""
    candidates, number = search.candidates, 0
    labels = np.full(len(candidates), _UNLABELLED)
    for at, text in enumerate(search.corpus.texts()):
        if text.document.mentions is None:
            continue
        low, high = candidates.first_rows[at : at + 2]
        starts, ends = (places[low:high] - candidates.offsets[at] for places in (candidates.start, candidates.end))
        labels[low:high] = _NO_NAME
        for span in text.document.mentions:
            if (span.type, span.level) == ("PER", "NAM"):
                start, end, number = text.view.position(span.start), text.view.position(span.end), number + 1
                keys = " ".join(split_name(text.view.text[start:end], language=text.language.code).key)
                for row in np.flatnonzero((starts < end) & (ends > start)):
                    in_name = fold(text.view.text[starts[row] : ends[row]]) in keys
                    labels[low + row] = number if in_name else _NO_NAME if candidates.word.title[low + row] else _ASIDE
    return labels


def _examples(judgement: Judgement, labels: np.ndarray, weight: float) -> tuple[Examples, Examples]:
    """A joint is labelled only beside a person's name. A corpus counts by the root of its number of names."""
    counts, names = judgement.counts, judgement.names
    weight /= np.sqrt(max(labels.max(), 4))
    right = np.flatnonzero(counts.candidates.joint)
    sides = np.array([labels[right - 1], labels[right]])
    labelled = (sides.max(axis=0) > _NO_NAME) & (sides.min(axis=0) >= _NO_NAME)
    truth = sides[0] == sides[1]
    joints = _chosen(joint_features(counts, right), truth, labelled * weight, judgement.joined[right])
    truth = np.maximum.reduceat(labels, names.first) > _NO_NAME
    labelled = truth | (np.minimum.reduceat(labels, names.first) == _NO_NAME)
    return joints, _chosen(name_features(counts, names), truth, labelled * weight, judgement.personal)


def _chosen(features: Features, truth: np.ndarray, weights: np.ndarray, chances: np.ndarray) -> Examples:
    drawn = np.random.default_rng(0).random(len(truth)) < _EASY_SHARE
    weights = weights * np.where(np.abs(truth - chances) < _EASY, drawn / _EASY_SHARE, 1)
    kept = np.flatnonzero(weights)
    columns = {name: values[kept] for name, values in features}
    return Examples(list(columns), np.array(list(columns.values()), np.float32).T, truth[kept], weights[kept])


def _fitted(examples: Sequence[Examples], trusted: str) -> Network:
    """The weights with the least penalised cross-entropy, fitted to standardised features."""
    features = examples[0].features
    inputs, truth, weights = (np.concatenate(arrays) for arrays in list(zip(*examples, strict=True))[1:])
    mean, scale = inputs.mean(axis=0), np.maximum(inputs.std(axis=0), 0.25)
    inputs, weights = (inputs - mean) / scale, (weights / weights.sum()).astype(np.float32)

    prior = np.zeros((2 + len(features), 1 + _UNITS))
    prior[1, 0], prior[2 + features.index(trusted), 0] = 1, scale[features.index(trusted)]

    def network(flat: np.ndarray) -> Network:
        rows = flat.astype(np.float32).reshape(-1, 1 + _UNITS)
        return Network(features, rows[2:], rows[0], rows[1])

    def loss(flat: np.ndarray) -> tuple[float, np.ndarray]:
        units, chances = (current := network(flat)).forward(inputs)
        odds, errors = units @ current.outputs, (chances - truth) * weights
        slopes = np.outer(errors, current.outputs)
        slopes[:, 1:] *= units[:, 1:] > 0
        gradient = np.vstack([slopes.sum(axis=0), errors @ units, inputs.T @ slopes]).ravel()
        entropy = np.sum((np.logaddexp(0, odds) - truth * odds) * weights, dtype=float)
        away = flat - prior.ravel()
        return entropy + _PENALTY * away @ away / 2, gradient + _PENALTY * away

    start = prior.ravel() + np.random.default_rng(0).normal(0, 0.1, prior.size)
    best = network(minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": 200}).x)
    return best._replace(weights=best.weights / scale[:, None], biases=best.biases - mean / scale @ best.weights)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path, help="the folder that holds gold/ and corpora/")
    folder = parser.parse_args().shared
    train(list(samples({name: labelled_corpus(folder, name) for name in CORPORA})), {}).save(WEIGHTS)
