"""A table that is small enough to count by hand, with its documents. The people are invented."""

import re

from corpora.document import Document
from entitydb.mention import Mention
from entitydb.table import Entity, Link, PossibleMatch, Table

# A mention is written [text|entity_id], with |probability|runner-up where it is doubtful.
MARKED = [
    ("a", "2008-01-05", "Herald", "[Orla Vennick|1] met [Corin Halvorne|2]. [Vennick|1] said that [she|1] won."),
    ("b", "2008-01-20", "Post", "Nobody is named here."),
    ("c", "2008-02-03", "Post", "😀 [Sen. Vennick|1] thanked [Orla\nVennick|1]'s friend [Zoë Brønnak|4]."),
    ("d", "2008-03-09", "Herald", "[Ilse Halvorne|3] and [Corin Halvorne|2] saw [Orla Vennick|1]."),
    ("e", "2008-05-30", "Post", "[Halvorne|2|0.55|3] left. Later [Halvorne|2|0.55|3] met [Tuesday|]."),
    ("f", None, None, "[Ilse Varnelle|5] wrote."),
]
ENTITIES = [
    Entity(2, "Corin Halvorne", {"given": "Corin", "surname": "Halvorne"}),
    Entity(1, "Orla Vennick", {"given": "Orla", "surname": "Vennick", "title": "Sen."}),
    Entity(3, "Ilse Halvorne", {"given": "Ilse", "surname": "Halvorne"}),
    Entity(4, "Zoë Brønnak", {"given": "Zoë", "surname": "Brønnak"}),
    Entity(5, "Ilse Varnelle", {"given": "Ilse", "surname": "Varnelle"}),
]


def small_table(marked=MARKED, entities=ENTITIES):
    """The table and its documents."""
    documents, links = [], []
    for doc_id, date, source, markup in marked:
        text = ""
        for plain, label in re.findall(r"([^\[]*)(?:\[(.*?)\])?", markup, re.DOTALL):
            text += plain
            if label:
                name, entity_id, probability, runner_up = [*label.split("|"), "", ""][:4]
                epoch = date and int(date >= "2008-03")
                level = "PRO" if name == "she" else "NAM"
                mention = Mention(doc_id, len(text), len(text) + len(name), name, date, epoch, level=level)
                links.append(Link(mention, _id(entity_id), float(probability or 1), _id(runner_up)))
                text += name
        documents.append(Document(doc_id, text, date, source))
    matches = [PossibleMatch(3, 5, 0.25)] if entities is ENTITIES else []
    diagnostics = {"converged": True, "trace": [[-9.0, -4.0, -4.5], [-8.0, -4.2, -4.1]]}
    return Table(("given", "surname", "title"), list(entities), links, 7, matches, diagnostics), documents


def _id(text):
    return int(text) if text else None
