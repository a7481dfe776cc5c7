"""An endless stream of examples to train on: passages with their names swapped, cut to windows, and damaged."""

import gzip
import json
import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import accumulate
from pathlib import Path
from random import Random
from typing import NamedTuple

from pipeline.extract.taggers.transformer import TYPES
from pipeline.models.vocabulary import WORD

LABELS = ("O", *(f"{prefix}-{kind}" for kind in TYPES for prefix in "BI"))
# What is known of a word that has no label: nothing, or only that it is in no person's name.
UNKNOWN, IMPERSONAL = "?", "not PER"

_SENTENCE_END = re.compile(r"(?<=\w{4}[.?!])\s+|\n\s*\n")
_STRESSED = ("de", "en", "es", "fr", "nl", "pl", "pt", "ru", "zh")
# Most corpora leave titles out of a name, so the others are made to. A title is one of these, or is in lower case.
_TITLES = re.compile(
    r"(?:.*\b(?:MM?(?=\.)|Mmes?|Mlles?|Mgr|Me|Monsieur|Madame|Mrs?|Ms|Miss|Dr|Sir|Lord|Lady|President|Prince|Queen"
    r"|[Hh]ra|Herra|[a-zà-ÿ]{5,})\b[.,]?\s+)(?=(?:d'|(?:de|du|v[ao]n)\s)?[A-ZÀ-Þ])",
    re.DOTALL,
)
_TITLED_CORPORA = ("btc", "newseye", "openboek", "wnut17")
_MISREAD = dict(
    pair.split(":")
    for pair in "a:äoc b:h c:e d:b e:céo f:ſt h:bk i:lí1 k:t l:1I! m:nw n:uü o:0c r:tx s:fſ t:lr u:nü v:y B:V8 C:G "  # noqa: SIM905
    "E:FC G:C I:Jl M:N N:R O:0 R:K S:5 V:B .:, ,:.".split()
)


class Word(NamedTuple):
    text: str
    joined: bool  # to the word before it, without a space
    label: str


class Passage(NamedTuple):
    text: str
    names: list[tuple[int, int, str]]


class Corpus(NamedTuple):
    """`rest` is the label of the words outside its names."""

    language: str
    passages: list[Passage]
    rest: str


def read_corpus(path: Path, *, labelled: bool) -> Corpus:
    """JSON Lines of documents, named CORPUS.LANGUAGE.jsonl.gz. A file that names no language is English."""
    with gzip.open(path, "rt", encoding="utf-8") if path.suffix == ".gz" else path.open(encoding="utf-8") as file:
        documents = [json.loads(line) for line in file]
    corpus, language, *_ = path.name.split(".")
    passages: list[Passage] = []
    for document in documents:
        text, mentions = document["text"], document["mentions"] if labelled else []
        names = [(each["start"], each["end"], each["type"]) for each in mentions if each["type"] in TYPES]
        passages += sentences(text, sorted(_as_we_label(text, *name, corpus=corpus) for name in names))
    kinds = {kind for passage in passages for _, _, kind in passage.names}
    rest = "O" if "LOC" in kinds else IMPERSONAL if kinds else UNKNOWN
    return Corpus(language if len(language) == 2 and language != "gz" else "en", passages, rest)


def _as_we_label(text: str, start: int, end: int, kind: str, *, corpus: str) -> tuple[int, int, str]:
    if "@" in text[max(0, start - 1) : start + 1]:
        return start, end, UNKNOWN
    if kind != "PER" or corpus not in _TITLED_CORPORA:
        return start, end, kind
    # NewsEye also takes in a trade or an age, after a comma.
    end = start + len(re.sub(r"(?s)([A-ZÀ-Þ].*?),\s+[^A-ZÀ-Þ].*", r"\1", text[start:end]))
    title = _TITLES.match(text, start, end)
    return title.end() if title else start, end, kind


def sentences(text: str, names: list[tuple[int, int, str]]) -> Iterator[Passage]:
    starts, start = [name[0] for name in names], 0
    for end in [*(gap.end() for gap in _SENTENCE_END.finditer(text)), len(text)]:
        within = names[bisect_left(starts, start) : bisect_left(starts, end)]
        if all(name[1] <= end for name in within) and text[start:end].strip():
            yield Passage(text[start:end], [(first - start, last - start, kind) for first, last, kind in within])
            start = end


def _words(text: str, label: str, *, joined: bool = False) -> list[Word]:
    """The words of a stretch with one label. Only its first can begin a name."""
    words, end = [], 0 if joined else -1
    for word in WORD.finditer(text):
        words.append(Word(word[0], word.start() == end, label))
        end, label = word.end(), label.replace("B-", "I-")
    return words


class Examples:
    """`lexicon` has words to put in others' places, for a teacher to judge: it passes on what it knows of them."""

    def __init__(self, corpora: Sequence[Corpus], *, lexicon: Sequence[str] = ()) -> None:
        self._corpora, self._random = corpora, Random()
        self._lexicon = [word for word in lexicon if len(word) > 2 and _script(word) in ("Latin", "Cyrillic")]
        sizes = [sum(len(passage.text) for passage in corpus.passages) for corpus in corpora]
        stress = [2.5 if corpus.language in _STRESSED else 1 for corpus in corpora]
        self._shares = list(accumulate(weight * size**0.5 for weight, size in zip(stress, sizes, strict=True)))
        self._names: dict[tuple[str, str], list[str]] = defaultdict(list)
        for corpus in corpora:
            for text, names in corpus.passages:
                for start, end, kind in names:
                    for group in (corpus.language, _script(text[start:end])):
                        self._names[group, kind].append(text[start:end])

    def stream(self, seed: int) -> Iterator[list[Word]]:
        self._random.seed(seed)
        while True:
            (corpus,) = self._random.choices(self._corpora, cum_weights=self._shares)
            first, swapping = self._random.randrange(len(corpus.passages)), self._chance(0.4)
            passages = corpus.passages[first : first + self._random.choice((1, 1, 1, 2, 3))]
            words = [word for passage in passages for word in self._labelled(passage, corpus, swapping=swapping)]
            if words and self._chance(0.6):
                words = self._window(words)
            if words and self._lexicon and self._chance(0.25):
                words = self._with_strangers(words)
            if words := self._damaged(words):
                yield [words[0]._replace(joined=False, label=words[0].label.replace("I-", "B-")), *words[1:]]

    def _chance(self, probability: float) -> bool:
        return self._random.random() < probability

    def _labelled(self, passage: Passage, corpus: Corpus, *, swapping: bool) -> list[Word]:
        text, words, done = passage.text, [], 0
        for start, end, kind in passage.names:
            if start >= done:
                name = self._other_name(text[start:end], kind, corpus.language) if swapping else text[start:end]
                words += _words(text[done:start], corpus.rest, joined=done > 0)
                label = f"B-{kind}" if kind in TYPES else kind
                words += _words(name, label, joined=bool(text[start - 1 : start].strip()))
                done = end
        return words + _words(text[done:], corpus.rest, joined=done > 0)

    def _other_name(self, name: str, kind: str, language: str) -> str:
        other = self._random.choice(self._names[self._random.choice((language, _script(name))), kind])
        first, *rest = other.split() or [name]
        if kind != "PER" or not rest:
            return other
        forms = (other, rest[-1], first, f"{first[0]}. {rest[-1]}")
        return self._random.choices(forms, (6, 2.5, 0.7, 0.8) if len(first) > 2 else (1, 1, 0, 0))[0]

    def _window(self, words: list[Word]) -> list[Word]:
        """A few words around a run of capitalised ones, as Extract asks about."""
        first = last = self._candidate(words)
        while first and words[first - 1].text[0].isupper():
            first -= 1
        while last + 1 < len(words) and words[last + 1].text[0].isupper():
            last += 1
        reach = self._random.choice((1, 2, 3, 4, 6, 10)) * (3 if _script(words[first].text) == "unspaced" else 1)
        before, after = (self._random.randint(reach // 2, reach + 1) for _ in range(2))
        return words[max(0, first - before) : last + 1 + after]

    def _candidate(self, words: list[Word]) -> int:
        likely = [number for number, word in enumerate(words) if word.text[0].isupper() or word.label[0] == "B"]
        return self._random.choice(likely or range(len(words)))

    def _with_strangers(self, words: list[Word]) -> list[Word]:
        words = [word._replace(label=UNKNOWN) for word in words]
        for number in (self._random.randrange(len(words)), self._candidate(words)):
            stranger, own = self._random.choice(self._lexicon), words[number].text
            if own.isalpha() and _script(stranger) == _script(own):
                words[number] = words[number]._replace(text=stranger.capitalize() if own[0].isupper() else stranger)
        return words

    def _damaged(self, words: list[Word]) -> list[Word]:
        if self._chance(0.15):
            rate = self._random.uniform(0.01, 0.07)
            words = [part for word in words for part in self._misread(word, rate)]
        if self._chance(0.05):
            words = [word._replace(joined=False) if _script(word.text) != "unspaced" else word for word in words]
        if self._chance(0.03):
            return [word._replace(text=word.text.upper()) if word.label[1:2] == "-" else word for word in words]
        if self._chance(0.18):
            recase = self._random.choice((str.upper, str.upper, str.lower, str.lower, _headline))
            return [word._replace(text=recase(word.text)) for word in words]
        return words

    def _misread(self, word: Word, rate: float) -> list[Word]:
        """A word as OCR may give it: with letters mistaken, or broken at the end of a line."""
        text = "".join(
            self._random.choice(_MISREAD.get(sign, sign)) if self._chance(rate) else sign for sign in word.text
        )
        if len(text) > 4 and self._chance(1.5 * rate):
            cut = self._random.randint(2, len(text) - 2)
            text = text[:cut] + self._random.choice(("- ", "¬ ", "-", " ")) + text[cut:]
        return _words(text, word.label, joined=word.joined)


def _headline(word: str) -> str:
    return word[0].upper() + word[1:] if len(word) > 3 else word


def _script(text: str) -> str:
    return "Latin" if text < "\u0370" else "Cyrillic" if text < "\u0530" else "other" if text < "\u3040" else "unspaced"
