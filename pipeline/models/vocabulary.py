"""From a text to its words, and from a word to a model's pieces.

Words are split here, and each distinct one is put to the tokenizer once. That is quick, and gives offsets, which
tokenizers 1.0 does not.
"""

import json
import re
from collections.abc import Iterable
from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import Protocol

import numpy as np

# In these scripts a name is not set off by spaces, so each character counts as a word: kana, Han and Hangul.
_UNSPACED = "\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\uf900-\ufaff\U00020000-\U0003134f"
# Accents, vowel signs and joiners, which `\w` leaves out.
_MARKS = "\u00ad\u0300-\u036f\u0591-\u05bd\u0610-\u061a\u064b-\u065f\u0900-\u0963\u0966-\u0dff\u200c\u200d"
WORD = re.compile(rf"(?:[^\W_{_UNSPACED}]|[{_MARKS}]){{1,64}}|[^\s\ud800-\udfff]")
_SIGN = re.compile(rf"[\W_{_UNSPACED}]")
_PLAIN = str.maketrans("’‘“”„«»ſ", '\'\'"""""s', "\u00ad")
_REMEMBERED = 2**17  # distinct words

# A word's first piece has one of six shapes: three cases, with or without a space before it.
_LOWER, _CAPITALISED, _UPPER, _JOINED, _LATER_PIECE, SHAPES = 0, 1, 2, 3, 6, 7


class Vocabulary(Protocol):
    opening: list[int]
    closing: list[int]

    def pieces(self, word: str) -> list[int]: ...


def shapes(words: Iterable[tuple[str, bool, list[int]]]) -> list[int]:
    """The shape of each piece, from each word, whether it touches the word before it, and its pieces."""
    found = []
    for word, joined, pieces in words:
        case = _LOWER if not word[0].isupper() else _UPPER if word.isupper() else _CAPITALISED
        found += [case + _JOINED * joined] + [_LATER_PIECE] * (len(pieces) - 1)
    return found


class SentencePieces:
    """XLM-R's vocabulary. SentencePiece loads it in a fraction of the time and memory that tokenizers takes.

    With `recase`, a word that is no piece as written is read in a case in which it is one: OBAMA and obama as Obama.
    """

    def __init__(self, file: Path, *, recase: bool = False) -> None:
        from sentencepiece import SentencePieceProcessor

        self._model, self._recase = SentencePieceProcessor(model_proto=file.read_bytes()), recase
        self._space = self._model.piece_to_id("▁")
        self.opening, self.closing = [0], [2]
        self.pieces = lru_cache(_REMEMBERED)(self._pieces)

    def _pieces(self, word: str) -> list[int]:
        # XLM-R numbers the pieces from one higher, and gives the unknown piece 3.
        return [piece + 1 if piece else 3 for piece in self._split(word.translate(_PLAIN)) if piece != self._space]

    def whole_words(self) -> list[str]:
        pieces = map(self._model.id_to_piece, range(self._model.get_piece_size()))
        return [piece[1:] for piece in pieces if piece[0] == "▁" and piece[1:].isalpha()]

    def _split(self, word: str) -> list[int]:
        find = self._model.piece_to_id
        if piece := find(word if _SIGN.fullmatch(word) else f"▁{word}"):
            return [piece]
        if not self._recase:
            return self._model.encode(word)
        whole = [piece for spelling in (word.lower(), word.capitalize()) if (piece := find(f"▁{spelling}"))]
        # Pieces are numbered from the most frequent.
        return [min(whole)] if whole else self._model.encode(word.capitalize() if word.isupper() else word)


class TokenizerPieces:
    """The vocabulary of a folder's tokenizer.json, or else of its vocab.txt."""

    def __init__(self, folder: Path) -> None:
        from tokenizers import Tokenizer

        file = folder / "tokenizer.json"
        settings = json.loads(file.read_bytes()) if file.exists() else _word_piece_settings(folder)
        tokenizer = Tokenizer.from_str(json.dumps(settings | {"padding": None, "truncation": None}))
        self._tokenizer = tokenizer.compile() if hasattr(tokenizer, "compile") else tokenizer  # from 1.0 on
        marks = self._tokenizer.encode("").ids
        self.opening, self.closing = marks[:1], marks[1:]
        self.pieces = lru_cache(_REMEMBERED)(self._pieces)

    def _pieces(self, word: str) -> list[int]:
        return self._tokenizer.encode(f" {word}", add_special_tokens=False).ids

    def width(self, piece: int) -> int:
        """How many characters a WordPiece covers."""
        return len(str(self._tokenizer.id_to_token(piece)).removeprefix("##"))

    @cached_property
    def ranks(self) -> dict[str, int]:
        """BERT's vocabulary lists words from the most frequent."""
        return self._tokenizer.get_vocab()


def _word_piece_settings(folder: Path) -> dict:
    lines = (folder / "vocab.txt").read_text(encoding="utf-8").removesuffix("\n").split("\n")
    numbers = {piece: number for number, piece in enumerate(lines)}
    file = folder / "tokenizer_config.json"
    options = json.loads(file.read_bytes()) if file.exists() else {}
    return {
        "version": "1.0",
        "added_tokens": [],
        "normalizer": {
            "type": "BertNormalizer",
            "clean_text": True,
            "handle_chinese_chars": True,
            "strip_accents": options.get("strip_accents"),
            "lowercase": options.get("do_lower_case", "The" not in numbers),
        },
        "pre_tokenizer": {"type": "BertPreTokenizer"},
        "post_processor": {
            "type": "BertProcessing",
            "cls": ["[CLS]", numbers["[CLS]"]],
            "sep": ["[SEP]", numbers["[SEP]"]],
        },
        "model": {
            "type": "WordPiece",
            "vocab": numbers,
            "unk_token": "[UNK]",
            "continuing_subword_prefix": "##",
            "max_input_chars_per_word": 100,
        },
    }


class Embeddings:
    """The vector of each piece. Only the rows that are asked for are read from the disk."""

    def __init__(self, folder: Path) -> None:
        self._levels = np.asarray(np.load(folder / "embeddings.npy", mmap_mode="r"))
        self._scales = np.load(folder / "scales.npy")
        self.width: int = self._levels.shape[1]

    def __getitem__(self, pieces: np.ndarray) -> np.ndarray:
        return self._levels[pieces] * self._scales[pieces]


@cache
def open_vocabulary(folder: Path, *, recase: bool) -> Vocabulary:
    file = folder / "sentencepiece.bpe.model"
    if file.exists() and not (folder / "tokenizer.json").exists():
        return SentencePieces(file, recase=recase)
    return TokenizerPieces(folder)
