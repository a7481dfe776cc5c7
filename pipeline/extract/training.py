"""Fits the classifier across labelled corpora: `python -m pipeline.extract.training ../shared`.

Which questions get asked depends on the classifier, so the new one is fitted to what the present one meets. After a
large change, run it twice.
"""

import argparse
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from entitydb.names.parts import split_name
from entitydb.names.spans import Joint
from entitydb.names.words import fold
from pipeline.extract.choice import DEFAULT_TAGGER
from pipeline.extract.classifier import WEIGHTS, Classifier, Features, Weights, load_classifier
from pipeline.extract.corpus import Corpus
from pipeline.extract.extraction import ask
from pipeline.extract.features import joint_features, name_features
from pipeline.extract.judgement import Judgement
from pipeline.extract.people import PeopleSearch
from pipeline.extract.questions import PERSON, Question
from pipeline.extract.samples import COPY, CORPORA, MISTAKE, Sample, labelled_corpus, samples
from pipeline.extract.taggers import Tag

_PENALTY, _LEAST_VARIANCE = 2e-4, 0.001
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


def train(chosen: Iterable[Sample], answers: Answers) -> Classifier:
    return fitted([pair for sample in chosen for pair in met(sample, load_classifier(), answers)])


def fitted(pairs: Sequence[tuple[Examples, Examples]]) -> Classifier:
    return Classifier(*map(_regression, zip(*pairs, strict=True)))


def met(sample: Sample, classifier: Classifier, answers: Answers) -> Iterator[tuple[Examples, Examples]]:
    """The joints and the names of each judgement that a search makes."""
    heard: Answers = {}
    corpus = Corpus(lambda: sample.documents, tagger=DEFAULT_TAGGER)
    search = PeopleSearch(corpus, heard, screened=sample.screened, classifier=classifier)
    for number, questions in enumerate(search.rounds()):
        if not number:
            labels, mistakes = _row_labels(search)
        elif len(search.candidates) > _FEW_ROWS:
            yield _examples(_misled(search, mistakes), labels, sample.weight * _EARLY_ROUND)
        ask(DEFAULT_TAGGER, questions, answers)
        heard |= {
            question: answers[question] if sample.graded else _ungraded(answers[question]) for question in questions
        }
    if len(search.candidates):
        yield _examples(_misled(search, mistakes), labels, sample.weight)


def _ungraded(tags: list[Tag]) -> list[Tag]:
    return [tag._replace(personal=None) for tag in tags if tag.label != "O"]


def _misled(search: PeopleSearch, mistakes: np.ndarray) -> Judgement:
    rows = np.flatnonzero(mistakes * search.tagged.reach)
    search.tagged.label[rows], search.tagged.personal[rows], search.tagged.tag[rows] = PERSON, 0.95, mistakes[rows]
    return search.judge()


def _row_labels(search: PeopleSearch) -> tuple[np.ndarray, np.ndarray]:
    """Corpora differ on whether titles and descriptions lie inside a span, so the grammar picks out its words."""
    candidates, number = search.candidates, 0
    labels, mistakes = np.full(len(candidates), _UNLABELLED), np.zeros(len(candidates), int)
    titles, bounds = candidates.word.title, candidates.bounds(np.arange(len(candidates)))
    for at, text in enumerate(search.corpus.texts()):
        if text.document.mentions is None:
            continue
        low, high = bounds[at : at + 2]
        starts, ends = candidates.rows.start[low:high], candidates.rows.end[low:high]
        labels[low:high] = _UNLABELLED if text.document.id == COPY else _NO_NAME
        for span in text.document.mentions:
            start, end = text.view.position(span.start), text.view.position(span.end)
            if span.type == MISTAKE:
                mistakes[low:high][(starts < end) & (ends > start)] = 1 + start
            elif (span.type, span.level) == ("PER", "NAM"):
                number += 1
                keys = " ".join(split_name(text.view.text[start:end], language=text.language.code).key)
                for row in np.flatnonzero((starts < end) & (ends > start)):
                    in_name = fold(text.view.text[starts[row] : ends[row]]) in keys
                    labels[low + row] = number if in_name else _NO_NAME if titles[low + row] else _ASIDE
    return labels, mistakes


def _examples(judgement: Judgement, labels: np.ndarray, weight: float) -> tuple[Examples, Examples]:
    """A joint is labelled only beside a person's name. A corpus counts by the root of its number of names."""
    counts, names = judgement.counts, judgement.names
    weight /= np.sqrt(max(labels.max(), 4))
    right = judgement.joints
    sides = np.array([labels[right - 1], labels[right]])
    labelled = (sides.max(axis=0) > _NO_NAME) & (sides.min(axis=0) >= _NO_NAME)
    truth = sides[0] == sides[1]
    labelled &= truth | (counts.candidates.joint[right] != Joint.NICKNAME)  # some corpora cut a name there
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


def _regression(examples: Sequence[Examples]) -> Weights:
    """The weights with the least penalised cross-entropy. A feature's penalty grows with its variance."""
    inputs, truth, weights = (np.concatenate(arrays) for arrays in list(zip(*examples, strict=True))[1:])
    inputs, weights = inputs.astype(float), weights / weights.sum()
    penalties = _PENALTY * inputs.var(axis=0).clip(_LEAST_VARIANCE)

    def loss(point: np.ndarray) -> tuple[float, np.ndarray]:
        odds = inputs @ point
        entropy = weights @ (np.logaddexp(0, odds) - truth * odds)
        return entropy + penalties @ point**2 / 2, (weights * (expit(odds) - truth)) @ inputs + penalties * point

    def curvature(point: np.ndarray) -> np.ndarray:
        chances = expit(inputs @ point)
        return (inputs.T * (weights * chances * (1 - chances))) @ inputs + np.diag(penalties)

    best = minimize(loss, np.zeros(len(penalties)), jac=True, hess=curvature, method="trust-exact", tol=1e-6).x
    return dict(zip(examples[0].features, best.round(3).tolist(), strict=True))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path, help="the folder that holds gold/ and corpora/")
    folder = parser.parse_args().shared
    train(samples({name: labelled_corpus(folder, name) for name in CORPORA}), {}).save(WEIGHTS)
