"""A corpus, and ten times as much text with other names and wording. An argument names a corpus other than news2012."""

import random
import re
import sys
import tempfile
from collections import Counter, defaultdict
from pathlib import Path

from entitydb.names.language import language
from entitydb.names.words import fold
from tests.benchmarks.harness import print_table
from tests.benchmarks.speed_extract import count_words, links, read_corpus, run, warm_up

COPIES = 10
ENGLISH = language("en")
WORD = re.compile(r"[A-Za-z]{3,}")


def new_names(words, rng):
    """Given names change places, and any other word of a name takes the ending of another."""
    given = [word for word in words if ENGLISH.is_given_name(word.lower())]
    others = [word for word in words if not ENGLISH.is_given_name(word.lower())]
    endings = (other[len(other) // 2 :].lower() for other in rng.sample(others, len(others)))
    spliced = {word: word[: len(word) // 2 + 1] + ending for word, ending in zip(others, endings, strict=True)}
    return spliced | dict(zip(given, rng.sample(given, len(given)), strict=True))


def new_wording(words, rng):
    """Words change places with others that are about as frequent and end alike, so that the grammar mostly holds."""
    alike = defaultdict(list)
    for word, count in words.items():
        if word.islower() and len(word) > 4 and word not in ENGLISH.function_words:
            alike[word[-2:], count.bit_length()].append(word)
    return {
        word: other
        for group in alike.values()
        for word, other in zip(group, rng.sample(group, len(group)), strict=True)
    }


def varied_copies(documents, names):
    words = Counter(word for document in documents for word in WORD.findall(document.text))
    name_words = sorted({word for name in names for word in WORD.findall(name) if word[0].isupper()})
    closed = ENGLISH.function_words.union(ENGLISH.titles, ENGLISH.generations, ENGLISH.numerals, ENGLISH.degrees)
    name_words = [word for word in name_words if fold(word) not in closed]
    yield from documents
    for copy in range(1, COPIES):
        rng = random.Random(copy)
        swaps = new_wording(words, rng) | new_names(name_words, rng)
        for document in documents:
            text = WORD.sub(lambda word, swaps=swaps: swaps.get(word[0], word[0]), document.text)
            yield document._replace(id=f"{document.id}/{copy}", text=text)


def main():
    (name,) = sys.argv[1:] or ["news2012"]
    documents = read_corpus(name)
    warm_up(documents)
    with tempfile.TemporaryDirectory() as small, tempfile.TemporaryDirectory() as large:
        once, extract_once = run(documents, Path(small))
        copies = list(varied_copies(documents, {link["text"] for link in links(Path(small))}))
        tenfold, extract_tenfold = run(copies, Path(large))
    rows = [
        [name, count_words(documents), extract_once, once.seconds, 1.0, once.peak_mb],
        [
            "Ten times",
            count_words(copies),
            extract_tenfold,
            tenfold.seconds,
            tenfold.seconds / once.seconds,
            tenfold.peak_mb,
        ],
    ]
    print_table("Scale", ["Corpus", "Words", "Extract (s)", "Whole run (s)", "Ratio", "Peak memory (MB)"], rows)


if __name__ == "__main__":
    main()
