"""What the link model knows of each mention, as columns over a whole document."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import count
from typing import Any

import numpy as np

from corpora.document import Span
from entitydb.names.parts import split_name
from entitydb.names.words import fold
from pipeline.track.lexicon import ENGLISH, PRONOUNS, SELF_INTRODUCTIONS, formal_names, look_up, pronoun_for
from pipeline.track.linking.quotes import find_quotes
from pipeline.track.mentions import TYPES, LabelledPassage, Located, kind_of, locate_mentions
from pipeline.track.passage import Passage

FORMS = ("name", "noun", "other pronoun", "i", "we", "you", "he", "she", "they", "it", "there")
NAME, NOUN = 0, 1
TRAITS = ("", "he", "she", "they", "it")  # the pronoun that a mention would take
KINDS = ("PER", "ORG", "LOC")
ROLES = (
    "nsubj",
    "nsubjpass",
    "dobj",
    "pobj",
    "poss",
    "appos",
    "attr",
    "conj",
    "compound",
    "dative",
    "npadvmod",
    "ROOT",
)
DETERMINERS = ("the", "a", "an", "this", "that", "these", "those", "no", "any", "some", "every", "my", "your", "our")
_POSSESSED, _BARE = len(DETERMINERS), len(DETERMINERS) + 1
_CORE_WORDS = 4
_EMPTY_WORDS = frozenset(["DT", "PRP$", "POS", "HYPH", ",", ".", "``", "''", "CC", "IN"])

Profiles = dict[str, np.ndarray]


def _index(options: tuple[str, ...], value: str | None) -> int:
    return options.index(value) if value in options else len(options)


def kind_number(span: Span) -> int:
    return _index(KINDS, kind_of(span.type or "PER"))


def profile_mentions(passages: Iterable[LabelledPassage]) -> Profiles:
    """One row for each span, in order. Strings become numbers, equal where the strings are, with 0 for none."""
    rows: list[dict[str, Any]] = []
    vectors, mean_state = [], np.zeros(1)
    totals = dict.fromkeys(("words", "sentences", "paragraphs", "windows", "turns"), 0)
    numbers: dict[str, int] = defaultdict(count(1).__next__, {"": 0})
    for passage, spans in passages:
        mentions = locate_mentions(passage, spans)
        speech = _speech(passage, mentions, first_row=len(rows), first_turn=totals["turns"])
        for mention, spoken in zip(mentions, speech, strict=True):
            place = _place(passage, mention, totals)
            rows.append(place | spoken | _grammar(passage, mention) | _wording(passage, mention, numbers))
        vectors.append(_vectors(passage, np.array([mention.head for mention in mentions], dtype=int)))
        mean_state = mean_state + passage.states.sum(axis=0, dtype=np.float32)
        totals["words"] += len(passage)
        totals["sentences"] += passage.sentences[-1]
        totals["paragraphs"] += passage.paragraphs[-1]
        totals["windows"] += passage.windows[-1]
        totals["turns"] = max([totals["turns"], *(spoken["turn"] for spoken in speech)])
    if not rows:
        return {}
    columns = {name: np.array([row[name] for row in rows]) for name in rows[0]}
    columns |= {name: np.concatenate([part[name] for part in vectors]) for name in vectors[0]}
    columns["hints"] = _hints(columns)
    return {**columns, "mean_state": mean_state / totals["words"], "strings": np.array(list(numbers), dtype=object)}


def _hints(columns: Profiles) -> np.ndarray:
    """A name's sex, from -1 to 1, by its given name and by the fuller names that end as it does; and its setting."""
    word, trait = columns["head_word"], columns["trait"]
    stated = (trait == TRAITS.index("she")) * 1.0 - (trait == TRAITS.index("he"))
    sexes = np.where(stated, stated, columns["given_sex"] * (columns["core_words"][:, 1] > 0)) * (
        columns["form"] == NAME
    )
    shared = (np.bincount(word, sexes) / (np.bincount(word, abs(sexes)) + 0.1))[word]
    return np.c_[columns["given_sex"], shared, columns["own_line"], columns["self_introduced"]].astype(np.float32)


def _vectors(passage: Passage, heads: np.ndarray) -> Profiles:
    """The encoder's view of each head word. Its log attention to a word of its window is query · key - normaliser."""
    queries = passage.queries[heads].astype(np.float32) / np.float32(passage.queries.shape[2] ** 0.5)
    normalisers = np.zeros(queries.shape[:2], np.float32)
    for window in np.unique(passage.windows[heads]):
        inside, keys = passage.windows[heads] == window, passage.keys[passage.windows == window]
        scores = queries[inside].swapaxes(0, 1) @ keys.astype(np.float32).transpose(1, 2, 0)
        peaks = scores.max(axis=2, keepdims=True)
        normalisers[inside] = (peaks[..., 0] + np.log(np.exp(scores - peaks).sum(axis=2))).T
    vectors = {"state": passage.states[heads], "query": queries, "key": passage.keys[heads], "normaliser": normalisers}
    return {name: values.astype(np.float16) for name, values in vectors.items()}


def _place(passage: Passage, mention: Located, totals: dict[str, int]) -> dict[str, int]:
    head, offset = mention.head, totals["words"]
    governor = passage.parents[head]
    if passage.relations[head] == "pobj":
        governor = passage.parents[governor]
    return {
        "first": mention.first + offset,
        "head": head + offset,
        "last": mention.last + offset,
        "governor": governor + offset,
        "grand_governor": passage.parents[governor] + offset,
        "sentence": passage.sentences[head] + totals["sentences"],
        "paragraph": passage.paragraphs[head] + totals["paragraphs"],
        "window": passage.windows[head] + totals["windows"],
    }


def _speech(passage: Passage, mentions: list[Located], *, first_row: int, first_turn: int) -> list[dict[str, int]]:
    """Each mention's turn, 0 in narration, the row of that turn's speaker, and the turn that the mention speaks."""
    quotes = find_quotes(passage, mentions)
    quote_of = {word: quote for quote in quotes for word in range(quote.first, quote.last + 1)}
    speaks = {quote.speaker: quote.turn + first_turn for quote in reversed(quotes)}
    rows = []
    for index, mention in enumerate(mentions):
        row = {"turn": 0, "speaker": -1, "tagged": 0, "speaks": speaks.get(index, 0)}
        if quote := quote_of.get(mention.head):
            speaker = quote.speaker + first_row if quote.speaker >= 0 else -1
            row |= {"turn": quote.turn + first_turn, "speaker": speaker, "tagged": quote.is_tagged}
        rows.append(row)
    return rows


def _form(passage: Passage, mention: Located) -> str:
    pronoun = PRONOUNS.get(passage.lowered[mention.head])
    level = mention.span.level or ("PRO" if pronoun else "NAM" if passage.tags[mention.head][:3] == "NNP" else "NOM")
    if level == "NAM":
        return "name"
    return pronoun or ("other pronoun" if level == "PRO" else "noun")


def _trait(passage: Passage, mention: Located, form: str) -> str:
    if form in TRAITS:
        return form
    tag = passage.tags[mention.head]
    if form == "we" or tag in ("NNS", "NNPS", "CC"):
        return "they" if mention.span.type == "PER" else ""
    if mention.span.type != "PER" or form not in ("name", "noun"):
        return ""
    words = [mention.head, mention.first] if form == "name" else [mention.head]
    return next(filter(None, (pronoun_for(passage.lowered[word]) for word in words)), "")


def _is_denied(passage: Passage, mention: Located) -> bool:
    """As in "I am not a lawyer"."""
    before = passage.lowered[max(mention.first - 2, 0) : mention.first]
    return passage.relations[mention.head] == "attr" and ("not" in before or "n't" in before)


def _is_office(passage: Passage, mention: Located) -> bool:
    """As in "running for president"."""
    _, first, head, _ = mention
    is_bare = passage.tags[head] in ("NN", "NNP") and set(passage.tags[first:head]) <= {"NN", "NNP", "HYPH"}
    return (
        is_bare and passage.lowered[head] in ENGLISH.titles and passage.lowered[first - 1 : first] in (["for"], ["as"])
    )


def _grammar(passage: Passage, mention: Located) -> dict[str, int]:
    span, first, head, last = mention
    form, opener = _form(passage, mention), passage.lowered[first]
    is_possessed = passage.tags[first] == "PRP$" or "POS" in passage.tags[first:head]
    before, after = passage.tags[first - 1 : first], passage.tags[last + 1 : last + 2]
    return {
        "form": FORMS.index(form),
        "type": _index(TYPES, span.type or "PER"),
        "kind": kind_number(span),
        "trait": TRAITS.index(_trait(passage, mention, form)),
        "role": _index(ROLES, passage.relations[head]),
        "determiner": DETERMINERS.index(opener) if opener in DETERMINERS else _POSSESSED if is_possessed else _BARE,
        "reflexive": passage.lowered[head].endswith(("self", "selves")),
        "possessive": passage.tags[head] == "PRP$" or "POS" in passage.tags[last : last + 2],
        "set_off": before in ([], [","], ["``"], ["UH"]) and after in ([","], ["."], [":"]),
        "refers": form != "noun" or not (_is_denied(passage, mention) or _is_office(passage, mention)),
        "own_line": np.diff(passage.blocks.searchsorted(passage.blocks[head] + np.arange(2)))[0] <= last - first + 3,
        "self_introduced": " ".join(passage.lowered[max(first - 2, 0) : first]) in SELF_INTRODUCTIONS,
        "in_main_clause": passage.relations[passage.parents[head]] == "ROOT",
    }


def _wording(passage: Passage, mention: Located, numbers: dict[str, int]) -> dict[str, Any]:
    """The core is the words up to the head, without determiners or titles: for a name, the name itself."""
    _, first, head, last = mention
    last -= passage.tags[last] == "POS" and last > first
    is_name = _form(passage, mention) == "name"
    end = last if is_name and last - head < _CORE_WORDS else head
    kept = [word for word in range(max(first, end - 8), end + 1) if passage.tags[word] not in _EMPTY_WORDS]
    words = [passage.words[word] for word in kept if not is_name or passage.words[word][0].isupper()]
    titles: Sequence[str] = ()
    if is_name and mention.span.type in ("PER", None):
        name = split_name(" ".join(words))
        words, titles = [word.text for word in name.words], name.titles
    core = list(map(fold, words[-_CORE_WORDS:]))
    entry = look_up(passage.lemmas[head])
    strings = {
        "text": " ".join(passage.lowered[first : min(last + 1, first + 20)]),
        "head_word": core[-1] if is_name and core else fold(passage.words[head]),
        "core": " ".join(core),
        "first_word": core[0] if core else "",
        "formal_name": min(formal_names().get(core[0], core[:1])) if core and is_name else "",
        "title": fold(titles[-1]) if titles else "",
        "initials": "".join(word[:1] for word in core) if is_name and len(core) > 1 else "",
        "sense": entry.sense,
        "hypernym": entry.parent,
        "verb": passage.lemmas[passage.parents[head]],
    }
    core_words = [numbers[word] for word in core] + [0] * (_CORE_WORDS - len(core))
    is_personal = is_name and core and mention.span.type in ("PER", None) and (len(core) > 1 or not titles)
    sex = 2 * ENGLISH.female_share(core[0]) - 1 if is_personal else 0.0
    return {name: numbers[value] for name, value in strings.items()} | {"core_words": core_words, "given_sex": sex}
