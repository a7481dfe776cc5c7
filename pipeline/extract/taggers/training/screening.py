"""Remake the screen's weights from the tagger's labelled files. It takes a few minutes on one core."""

import argparse
import re
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

import numpy as np
import torch
from safetensors.numpy import save_file
from tqdm import trange

from entitydb.names.language import language
from entitydb.names.spans import Joint
from pipeline.extract.candidates import Candidates
from pipeline.extract.screen import LAYERS, SIDES, WEIGHTS, Spellings, log_odds, read
from pipeline.extract.taggers.training.examples import UNKNOWN, Examples, Word, read_corpus

_UNITS, _WIDTH = 96, 32
_RATE, _DECAY, _DROPOUT, _EPOCHS, _BATCH = 6e-3, 0.1, 0.1, 2, 1024
_PASSAGES = 200  # examples in one text
_LINE, _WRAPPED_ONE_IN = re.compile(r"(.{40}\S*) "), 5
_MARKS = {"B-PER": "B", "I-PER": "I", UNKNOWN: "?"}


def _written(examples: list[list[Word]]) -> tuple[str, str]:
    """The examples as one text, and a letter for the label of each of its characters."""
    text: list[str] = []
    marks: list[str] = []
    for words in examples:
        # A window that opens in lower case must not look like a paragraph whose writer uses no capitals.
        for at, word in enumerate(words):
            space = "" if word.joined else " " if at or word.text.islower() else "\n\n"
            mark = _MARKS.get(word.label, "O")
            text += space, word.text
            marks += " " * len(space), mark + mark.replace("B", "I") * (len(word.text) - 1)
    return "".join(text), "".join(marks)


def _texts(examples: Examples, count: int) -> Iterator[tuple[str, str]]:
    stream = islice(examples.stream(0), count)
    while chosen := list(islice(stream, _PASSAGES)):
        small = ["".join(word.text for word in words).islower() for words in chosen]
        for case in (False, True):
            text, marks = _written([words for words, own in zip(chosen, small, strict=True) if own == case])
            yield _LINE.sub(r"\1\n", text) if len(text) % _WRAPPED_ONE_IN == 0 else text, marks


def _initial(inputs: int) -> dict[str, torch.Tensor]:
    shapes = {"spelling": (inputs, _UNITS), "sides": (_UNITS, len(SIDES) * _WIDTH), "output": (_WIDTH, 2)}
    shapes |= {f"{side} {layer}": (_WIDTH, _WIDTH) for side in ("own", "left", "right") for layer in range(LAYERS)}
    weights = {name: torch.randn(shape) / shape[0] ** 0.5 / 2 for name, shape in shapes.items()}
    weights |= {"spelling bias": torch.zeros(_UNITS), "output bias": torch.zeros(2)}
    weights |= {name: torch.zeros(len(Joint), _WIDTH) for name in ("joint", "next joint")}
    return {name: weight.requires_grad_() for name, weight in weights.items()}


def train_screen(labelled: Sequence[Path], *, out: Path, examples: int) -> None:
    torch.manual_seed(0)
    texts, marks = zip(
        *_texts(Examples([read_corpus(path, labelled=True) for path in labelled]), examples), strict=True
    )
    candidates = Candidates((text, language("und")) for text in texts)
    rows = candidates.rows
    labels = np.array([marks[at][start] for at, start in zip(rows.document.tolist(), rows.start.tolist(), strict=True)])
    truth = torch.tensor(np.c_[(labels == "B") | (labels == "I"), (labels == "I") & (candidates.joint > 0)]).float()
    known, joints = torch.tensor(labels != "?")[:, None].float(), torch.tensor(candidates.joint).long()
    sides, spellings = np.array([getattr(rows, side) for side in SIDES]), Spellings(candidates.strings)

    weights, random = _initial(spellings[:1].shape[1]), np.random.default_rng(0)
    firsts = np.concatenate([random.permutation(np.arange(0, len(labels), _BATCH)) for _ in range(_EPOCHS)])
    optimiser = torch.optim.AdamW(weights.values(), _RATE, weight_decay=_DECAY, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, _RATE, len(firsts), pct_start=0.1)
    for step in trange(len(firsts), mininterval=10):
        batch = slice(firsts[step], firsts[step] + _BATCH)
        strings, places = np.unique(sides[:, batch], return_inverse=True)
        inputs = torch.from_numpy(spellings[strings] * (random.random(len(weights["spelling"])) > _DROPOUT))
        said = read(weights, inputs / (1 - _DROPOUT)).reshape(len(strings), len(SIDES), -1)
        states = sum(said[torch.from_numpy(place), at] for at, place in enumerate(places.reshape(len(SIDES), -1)))
        odds = log_odds(weights, states, joints[batch])
        torch.nn.functional.binary_cross_entropy_with_logits(odds, truth[batch], known[batch]).backward()
        optimiser.step()
        schedule.step()
        optimiser.zero_grad()
    save_file({name: weight.detach().half().numpy() for name, weight in weights.items()}, out)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("labelled", nargs="+", type=Path, help="files named CORPUS.LANGUAGE.jsonl[.gz]")
    parser.add_argument("--out", type=Path, default=WEIGHTS, help="where to write the weights")
    parser.add_argument("--examples", type=int, default=360_000, help="how many passages to draw")
    train_screen(**vars(parser.parse_args()))
