"""The language of each document. One that has too few words to tell leans on its corpus."""

import re
import shutil
import uuid
from collections import Counter, deque
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from functools import cache
from itertools import chain
from typing import Any, NamedTuple

from corpora.document import Document
from corpora.errors import InputError, quoted
from corpora.options import Map

_WINDOW, _SAMPLE = 800, 200  # characters
_LEAST_BYTES = 25
_LONGEST_WORD = 30  # anything longer is a script that is written without spaces
_SURE = 0.9
_OPENING_DOCUMENTS, _OPENING_CHARACTERS = 500, 500_000
_TWICE_ENCODED = re.compile(r"[Â-ô][^\x00-\x7f]")
_NOT_PROSE = re.compile(r"<[^<>]*>|&#?\w+;|(?<!\S)[!-~]*[@/_=\d][!-~]*|#\w+")
_TABLES = ("nb_ptc", "nb_pc", "nb_classes", "tk_nextmove", "tk_row", "tk_output")


class _Guess(NamedTuple):
    """A guess that is `sure` has nothing else."""

    sure: str | None
    sample: str = ""
    probabilities: Mapping[str, float] = {}


def with_languages(documents: Iterable[Document], *, language: str | None, cached_map: Map = map) -> Iterator[Document]:
    if language is not None:
        if not re.fullmatch("[a-zA-Z]{2}", language):
            raise InputError(f"There is no language {quoted(language)}. Give --language a code such as en or de.")
        yield from (document._replace(language=language.lower()) for document in documents)
        return
    guesses = _guesses(documents, cached_map)
    opening = _opening(guesses)
    counts = Counter(guess.sure for _, guess in opening if guess.sure)
    # Texts that are each too short may still tell their language together.
    doubtful = [guess.sample for _, guess in opening if not guess.sure]
    if pooled := _likeliest(" ".join(doubtful), least=0.5):
        counts[pooled] += len(doubtful)
    for document, guess in chain(opening, guesses):
        if guess.sure:
            counts[guess.sure] += 1
        usual = max(counts, key=lambda code: counts[code] * guess.probabilities.get(code, 1e-30), default=None)
        yield document._replace(language=guess.sure or usual)
    _identifier.cache_clear()


def _guesses(documents: Iterable[Document], cached_map: Map) -> Iterator[tuple[Document, _Guess]]:
    """The map is given whole texts, so that it reads only a few long ones ahead."""
    waiting: deque[Document] = deque()

    def texts() -> Iterator[str]:
        for document in documents:
            waiting.append(document)
            yield document.text

    return ((waiting.popleft(), guess) for guess in cached_map(_guess, texts()))


def _opening(guesses: Iterator[tuple[Document, _Guess]]) -> list[tuple[Document, _Guess]]:
    opening: list[tuple[Document, _Guess]] = []
    size = 0
    while len(opening) < _OPENING_DOCUMENTS and size < _OPENING_CHARACTERS and (pair := next(guesses, None)):
        opening.append(pair)
        size += len(pair[0].text)
    return opening


def _guess(text: str) -> _Guess:
    sample = _sample(text)
    code, probability = _identifier().classify(sample) if _is_enough(sample) else (None, 0)
    return _Guess(code) if probability >= _SURE else _Guess(None, sample, _probabilities(sample))


def _likeliest(text: str, *, least: float) -> str | None:
    return next((code for code, probability in _probabilities(text).items() if probability >= least), None)


def _sample(text: str) -> str:
    """Words from the middle, without the capitalised ones: a name says nothing of the language around it."""
    start = max(0, (len(text) - _WINDOW) // 2)
    window = text[start : start + _WINDOW]
    if _TWICE_ENCODED.search(window):
        from ftfy import fix_encoding

        window = fix_encoding(window)
    window = _NOT_PROSE.sub(" ", window.lower() if window.isupper() else window)
    words = (word for word in window.split() if not word[0].isupper() or len(word) > _LONGEST_WORD)
    return " ".join(words)[:_SAMPLE]


def _is_enough(text: str) -> bool:
    return len(re.sub(r"\W+", "", text[:_SAMPLE]).encode()) >= _LEAST_BYTES


def _probabilities(text: str) -> dict[str, float]:
    return dict(_identifier().rank(text)) if _is_enough(text) else {}


@cache
def _identifier() -> Any:
    """Unpacking the model takes longer than reading a small corpus, so its tables are kept in the user's cache."""
    import numpy as np
    import py3langid
    from platformdirs import user_cache_path
    from py3langid.langid import MODEL_DIR, MODEL_FILE, LanguageIdentifier
    from py3langid.modelio import load_model

    folder = user_cache_path("entitydb") / f"languages-{py3langid.__version__}"
    try:
        tables = [np.asarray(np.load(folder / f"{name}.npy", mmap_mode="r")) for name in _TABLES]
    except (OSError, ValueError, EOFError):
        weights, priors, codes, *automaton = load_model(MODEL_DIR / MODEL_FILE)
        kept = [len(code) == 2 for code in codes]
        tables = list(map(np.ascontiguousarray, (weights[:, kept], priors[kept], np.array(codes)[kept], *automaton)))
        shutil.rmtree(folder, ignore_errors=True)
        with suppress(OSError):
            (draft := folder.with_name(uuid.uuid4().hex)).mkdir(parents=True)
            for name, table in zip(_TABLES, tables, strict=True):
                np.save(draft / name, table)
            draft.rename(folder)
        shutil.rmtree(draft, ignore_errors=True)
    weights, priors, codes, moves, rows, outputs = tables
    return LanguageIdentifier(weights, priors, codes.tolist(), moves.data, outputs.data, True, tk_row=rows.data)
