"""The language of each document. One that has too few words to tell leans on its corpus."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import chain
from typing import Any, NamedTuple

from corpora.document import Document
from corpora.errors import InputError, quoted

_WINDOW, _SAMPLE = 800, 200  # characters
_LEAST_BYTES = 25
_LONGEST_WORD = 30  # anything longer is a script that is written without spaces
_SURE = 0.9
_OPENING_DOCUMENTS, _OPENING_CHARACTERS = 500, 500_000
_TWICE_ENCODED = re.compile(r"[Â-ô][^\x00-\x7f]")
_NOT_PROSE = re.compile(r"<[^<>]*>|&#?\w+;|(?<!\S)[!-~]*[@/_=\d][!-~]*|#\w+")


class _Guess(NamedTuple):
    document: Document
    sample: str
    probabilities: dict[str, float]
    sure: str | None


def with_languages(documents: Iterable[Document], *, language: str | None) -> Iterator[Document]:
    if language is not None:
        if not re.fullmatch("[a-zA-Z]{2}", language):
            raise InputError(f"There is no language {quoted(language)}. Give --language a code such as en or de.")
        yield from (document._replace(language=language.lower()) for document in documents)
        return
    guesses = map(_guess, documents)
    opening = _opening(guesses)
    counts = Counter(guess.sure for guess in opening if guess.sure)
    # Texts that are each too short may still tell their language together.
    doubtful = [guess.sample for guess in opening if not guess.sure]
    if pooled := _likeliest(" ".join(doubtful), least=0.5):
        counts[pooled] += len(doubtful)
    for guess in chain(opening, guesses):
        if guess.sure:
            counts[guess.sure] += 1
        usual = max(counts, key=lambda code: counts[code] * guess.probabilities.get(code, 1e-30), default=None)
        yield guess.document._replace(language=guess.sure or usual)


def _opening(guesses: Iterator[_Guess]) -> list[_Guess]:
    opening: list[_Guess] = []
    size = 0
    while len(opening) < _OPENING_DOCUMENTS and size < _OPENING_CHARACTERS and (guess := next(guesses, None)):
        opening.append(guess)
        size += len(guess.document.text)
    return opening


def _guess(document: Document) -> _Guess:
    sample = _sample(document.text)
    probabilities = _probabilities(sample)
    code = next(iter(probabilities), None)
    return _Guess(document, sample, probabilities, code if code and probabilities[code] >= _SURE else None)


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


def _probabilities(text: str) -> dict[str, float]:
    """Best first."""
    letters = re.sub(r"\W+", "", text[:_SAMPLE])
    return dict(_identifier().rank(text)) if len(letters.encode()) >= _LEAST_BYTES else {}


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    identifier = LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
    identifier.set_languages([code for code in identifier.labels if len(code) == 2])
    return identifier
