"""Fitting XLM-R to the labelled names, and then the first layers of MiniLM to what XLM-R answers."""

import json
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

import numpy as np
import torch
from safetensors.numpy import save_file
from torch.nn import functional
from torch.utils.data import DataLoader, IterableDataset, get_worker_info
from tqdm import tqdm
from transformers import AutoModelForTokenClassification

from pipeline.extract.taggers.training.examples import IMPERSONAL, LABELS, UNKNOWN, Examples, Word, read_corpus
from pipeline.models.bert_graph import WEIGHT_PEAK, to_int8
from pipeline.models.bert_model import MINILM, HubModel, download
from pipeline.models.vocabulary import SHAPES, SentencePieces, Vocabulary, shapes

DEVICE = "cuda" if torch.cuda.is_available() else "cpu"
_TEACHER = HubModel("FacebookAI/xlm-roberta-base", "e73636d4f797dec63c3081bb6ed5c7b0bb3f2089", ())
_TEACHER_SHARE, _TEACHER_RATE, _TEACHER_BATCH = 0.06, 4e-5, 8192  # of the pieces; Adam's step; pieces
_STUDENT_LAYERS, _STUDENT_RATE, _STUDENT_BATCH = 6, 5e-4, 32768
_LABEL_WEIGHT, _STATE_WEIGHT = 0.5, 2.0  # against imitation
_FEWEST_STEPS = 2000  # a short run takes smaller batches
_LONGEST = 128  # word pieces
_PADDING, _LATER_PIECE = 1, -1
_TAUGHT_LAYER, _TEMPERATURE = 9, 2.0
_KNOWN = {known: number for number, known in enumerate((*LABELS, UNKNOWN, IMPERSONAL))}
# Which labels agree with each thing that may be known of a word.
_AGREES = [
    [known in (label, UNKNOWN) or (known == IMPERSONAL and "PER" not in label) for label in LABELS] for known in _KNOWN
]


class Batch(NamedTuple):
    """A row for each example, between the marks that the teacher expects. `known` is set on words' first pieces."""

    pieces: torch.Tensor
    shapes: torch.Tensor
    known: torch.Tensor


class Answers(NamedTuple):
    """A row for each piece of a batch, but for the marks around the examples."""

    logits: torch.Tensor
    states: torch.Tensor


class Batches(IterableDataset):
    def __init__(self, examples: Examples, vocabulary: Vocabulary, *, size: int) -> None:
        self._examples, self._vocabulary, self._size = examples, vocabulary, size

    def __iter__(self) -> Iterator[Batch]:
        seed = worker.seed if (worker := get_worker_info()) else 0
        rows, random = map(self.row, self._examples.stream(seed)), Random(seed)
        while True:
            # Examples of like length go together, so that little is padding.
            batches: list[list[np.ndarray]] = [[]]
            for row in sorted((row for row in islice(rows, self._size // 3) if len(row) > 2), key=len):
                if len(batches[-1]) * len(row) >= self._size:
                    batches.append([])
                batches[-1].append(row)
            yield from map(padded, random.sample(batches, len(batches)))

    def row(self, words: list[Word]) -> np.ndarray:
        split = [(word, pieces) for word in words if (pieces := self._vocabulary.pieces(word.text))]
        columns = (
            [piece for _, pieces in split for piece in pieces],
            shapes((word.text, word.joined, pieces) for word, pieces in split),
            [known for word, pieces in split for known in [_KNOWN[word.label]] + [_LATER_PIECE] * (len(pieces) - 1)],
        )
        opening, closing = (
            (marks[0], 0, _LATER_PIECE) for marks in (self._vocabulary.opening, self._vocabulary.closing)
        )
        return np.array([opening, *islice(zip(*columns, strict=True), _LONGEST), closing])

    def loaded(self, *, steps: int, workers: int) -> Iterator[Batch]:
        for batch in islice(DataLoader(self, batch_size=None, num_workers=workers, pin_memory=DEVICE != "cpu"), steps):
            yield Batch(*(column.to(DEVICE, non_blocking=True) for column in batch))


def padded(rows: list[np.ndarray]) -> Batch:
    table = np.tile((_PADDING, 0, _LATER_PIECE), (len(rows), max(map(len, rows)), 1))
    for place, row in zip(table, rows, strict=True):
        place[: len(row)] = row
    return Batch(*(torch.tensor(table[..., column]) for column in range(3)))


def pretrained(folder: Path, **changes: Any) -> Any:
    """An encoder with new outputs, which takes words' shapes in place of segments.

    Its word embeddings are frozen, so that what it learns holds for the words and languages that it is never shown.
    """
    model = AutoModelForTokenClassification.from_pretrained(folder, id2label=dict(enumerate(LABELS)), **changes)
    embeddings = model.base_model.embeddings
    segment = embeddings.token_type_embeddings.weight.detach()[:1]
    embeddings.token_type_embeddings = torch.nn.Embedding.from_pretrained(segment.repeat(SHAPES, 1), freeze=False)
    embeddings.word_embeddings.requires_grad_(False)
    return model.to(DEVICE)


def teacher_answers(teacher: Any, batch: Batch) -> Answers:
    with torch.autocast(DEVICE, torch.bfloat16, enabled=DEVICE != "cpu"):
        result = teacher(batch.pieces, batch.pieces != _PADDING, batch.shapes, output_hidden_states=True)
    return Answers(result.logits[:, 1:-1].float(), result.hidden_states[: _TAUGHT_LAYER + 1][-1][:, 1:-1])


def student_answers(student: Any, batch: Batch) -> Answers:
    """The student sees no marks around an example: on a short window they would be a fifth of its work."""
    with torch.autocast(DEVICE, torch.bfloat16, enabled=DEVICE != "cpu"):
        result = student(batch.pieces[:, 1:-1], _inside(batch), batch.shapes[:, 1:-1], output_hidden_states=True)
    return Answers(result.logits.float(), result.hidden_states[-1])


def _inside(batch: Batch) -> torch.Tensor:
    return batch.pieces[:, 2:] != _PADDING


def _mean(losses: torch.Tensor, counted: torch.Tensor) -> torch.Tensor:
    return (losses * counted).sum() / counted.sum().clamp(min=1)


def label_loss(answers: Answers, batch: Batch) -> torch.Tensor:
    """Minus the log probability of the labels that agree with what is known of each word."""
    known = batch.known[:, 1:-1]
    agrees = torch.tensor(_AGREES).to(DEVICE, non_blocking=True)[known]
    return _mean(-answers.logits.log_softmax(-1).masked_fill(~agrees, -1e4).logsumexp(-1), known != _LATER_PIECE)


def imitation_loss(answers: Answers, taught: Answers, batch: Batch) -> torch.Tensor:
    own, wanted = ((each.logits / _TEMPERATURE).log_softmax(-1) for each in (answers, taught))
    divergence = functional.kl_div(own, wanted, reduction="none", log_target=True).sum(-1)
    return _TEMPERATURE**2 * _mean(divergence, batch.known[:, 1:-1] != _LATER_PIECE)


def state_loss(projected: torch.Tensor, taught: Answers, batch: Batch) -> torch.Tensor:
    """How far the student is from telling the teacher's states, which hold far more than its labels do."""
    wanted = taught.states.float()
    wanted = (wanted - wanted.mean((0, 1))) / wanted.std((0, 1))
    return _mean((projected - wanted).square().mean(-1), _inside(batch))


class Descent:
    """AdamW, with a rate that rises over the first twentieth of the steps and then falls to nothing."""

    def __init__(self, *modules: torch.nn.Module, rate: float, steps: int) -> None:
        self._parameters = [each for module in modules for each in module.train().parameters() if each.requires_grad]
        self._optimiser = torch.optim.AdamW(self._parameters, rate, betas=(0.9, 0.98), fused=True)
        self._schedule = torch.optim.lr_scheduler.LambdaLR(
            self._optimiser, lambda step: min(20 * (step + 1) / steps, 1 - step / steps)
        )

    def step(self, loss: torch.Tensor) -> None:
        loss.backward()
        torch.nn.utils.clip_grad_norm_(self._parameters, 1.0)
        self._optimiser.step()
        self._schedule.step()
        self._optimiser.zero_grad()


def save_student(student: Any, path: Path) -> None:
    """All but the word embeddings, with each layer's matrices rounded as the int8 graph will round them."""
    stored = {}
    for name, tensor in student.state_dict().items():
        name, array = name.removeprefix("bert."), tensor.float().cpu().numpy()
        if name.startswith("encoder.") and array.ndim == 2:
            stored[name], stored[f"{name}.scales"] = to_int8(array, peak=WEIGHT_PEAK)
        elif "word_embeddings" not in name:
            stored[name] = array[:_LONGEST] if "position" in name else array
    kept = ("id2label", "layer_norm_eps", "num_attention_heads", "num_hidden_layers")
    config = {name: getattr(student.config, name) for name in kept}
    config |= {"word_shapes": True, "first_position": 0, "max_position_embeddings": _LONGEST}
    save_file(stored, path, metadata={"config": json.dumps(config)})


def train(
    labelled: Sequence[Path],
    *,
    unlabelled: Sequence[Path],
    out: Path,
    pieces: float,
    teacher: Path | None,
    student: Path | None,
    workers: int,
) -> None:
    torch.manual_seed(0)
    torch.set_float32_matmul_precision("high")
    torch.backends.cuda.enable_cudnn_sdp(False)  # it would compile anew for each shape of batch
    teacher, student = teacher or download(_TEACHER), student or download(MINILM)
    vocabulary = SentencePieces(student / "sentencepiece.bpe.model", recase=True)  # the two share it

    def batches(examples: Examples, *, pieces: float, size: int) -> Any:
        size = max(_LONGEST, min(size, int(pieces / _FEWEST_STEPS)))
        steps = max(1, int(pieces / size))
        loaded = Batches(examples, vocabulary, size=size).loaded(steps=steps, workers=workers)
        return tqdm(loaded, total=steps, mininterval=10)

    corpora = [read_corpus(path, labelled=True) for path in labelled]
    fitted = _fit_teacher(teacher, batches(Examples(corpora), pieces=pieces * _TEACHER_SHARE, size=_TEACHER_BATCH))
    corpora += [read_corpus(path, labelled=False) for path in unlabelled]
    examples = Examples(corpora, lexicon=vocabulary.whole_words())
    lessons = batches(examples, pieces=pieces * (1 - _TEACHER_SHARE), size=_STUDENT_BATCH)
    save_student(_fit_student(student, fitted, lessons), out)


def _fit_teacher(folder: Path, batches: Any) -> Any:
    teacher = pretrained(folder)
    descent = Descent(teacher, rate=_TEACHER_RATE, steps=len(batches))
    for batch in batches:
        descent.step(label_loss(teacher_answers(teacher, batch), batch))
    return teacher.eval().requires_grad_(False)


def _fit_student(folder: Path, teacher: Any, batches: Any) -> Any:
    student = pretrained(
        folder, num_hidden_layers=_STUDENT_LAYERS, hidden_dropout_prob=0.0, attention_probs_dropout_prob=0.0
    )
    projection = torch.nn.Linear(student.config.hidden_size, teacher.config.hidden_size, device=DEVICE)
    descent = Descent(student, projection, rate=_STUDENT_RATE, steps=len(batches))
    for batch in batches:
        answers, taught = student_answers(student, batch), teacher_answers(teacher, batch)
        loss = imitation_loss(answers, taught, batch) + _LABEL_WEIGHT * label_loss(answers, batch)
        descent.step(loss + _STATE_WEIGHT * state_loss(projection(answers.states.float()), taught, batch))
    return student
