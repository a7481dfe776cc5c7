"""A corpus of hundreds of invented people, and a stand-in for the model that makes known mistakes on it."""

import json
import re
from collections import Counter
from itertools import product

from entitydb.table import Entity, Link, PossibleMatch, Table

CROWD = [
    f"{given} {stem}{ending}"
    for given, stem, ending in product(
        ("Ada", "Bram", "Cleo", "Dag", "Edda"),
        ("Alder", "Birk", "Cray", "Dun", "Elm", "Fen", "Gor", "Hasel"),
        ("by", "combe", "ford", "gate", "holm", "ley", "mere", "stow"),
    )
]
HOSTILE = "=Zoë <img src=x onerror=alert(1)> Brønnak"
ADDRESS = "orla.vennick@example.org"
# Each short name's person, with the probability and the runner-up.
SHORT = {
    "Vennick": ("Orla Vennick", 1.0, None),
    "White": ("Ilse White", 1.0, None),
    "Halvorne": ("Corin Halvorne", 0.6, "Ilse Halvorne"),
}


def documents():
    """A hundred stories over ten months, in which Vennick is named twice each, and then some odd ones."""
    for number in range(100):
        crowd = ", ".join(f"[{name}]" for name in CROWD[number::100])
        text = f"[Orla Vennick] opened fair number {number} with {crowd}. Later [Vennick] left."
        yield f"d{number}", f"2008-{number // 10 + 1:02}-{number % 10 + 1:02}", ("Herald", "Post")[number % 2], text
    yield (
        "white",
        "2008-03-20",
        "Post",
        "😀 [Ilse White] toured the [White] House. The [White] House thanked [White] and Tavish Pellory.",
    )
    yield "corin", "2008-04-20", "Post", "[Corin Halvorne] met [Ilse Halvorne] at the café, where [Ilse Halvorne] sang."
    for number in range(3):
        yield f"bare{number}", f"2008-05-2{number}", "Post", f"[Halvorne] sang song {number} all night."
    yield "married", "2008-06-20", "Post", "[Orla Pellory] said that Tavish Pellory would come."
    yield (
        "</script>",
        "2008-11-05",
        "Post",
        f"[Zoë Brønnak] wrote <textarea> <!-- to {ADDRESS} on Monday.",
    )
    yield "undated", None, "Gazette", "[Orla Vennick] wrote to the editor."


def write_corpus(path):
    with path.open("w", encoding="utf-8") as file:
        for doc_id, date, source, marked in documents():
            spans = [
                (found.start() - 2 * at, len(found[1])) for at, found in enumerate(re.finditer(r"\[(.+?)]", marked))
            ]
            mentions = [
                {"start": start, "end": start + size, "type": "PER", "level": "NAM", "entity": None}
                for start, size in spans
            ]
            own = {
                "section": "Arts" if doc_id.endswith("7") else "News",
                "desk": "secret desk",
                "url": "javascript:alert(1)" if "<" in doc_id else f"https://example.org/{doc_id}",
            }
            record = {
                "id": doc_id,
                "date": date,
                "source": source,
                "text": re.sub(r"[][]", "", marked),
                "mentions": mentions,
            }
            print(json.dumps(record | own), file=file)
    return path


def fit(mentions, *_, **__):
    answers = [SHORT.get(mention.text, (mention.text, 1.0, None)) for mention in mentions]
    ids = {name: row for row, (name, _) in enumerate(Counter(name for name, *_ in answers).most_common(), 1)}
    entities = [
        Entity(row, HOSTILE if "Zoë" in name else name, dict(zip(("given", "surname"), name.split(), strict=False)))
        for name, row in ids.items()
    ]
    links = [
        Link(mention, ids[name], probability, ids.get(second), round(1 - probability, 3))
        for mention, (name, probability, second) in zip(mentions, answers, strict=True)
    ]
    matches = [PossibleMatch(ids["Orla Vennick"], ids["Orla Pellory"], 0.3)]
    return Table(("given", "surname"), entities, links, len(ids) + 1, matches, {"model": "default", "converged": True})
