"""Tiny corpora with their names in [brackets]."""

import re

from entitydb import Mention, fit

# The words of two unrelated stories.
SEA, LAW = (" ".join(topic + a + b for a in "abcdef" for b in "uvwxyz") for topic in ("sea", "law"))


def marked(*documents):
    """The mentions and the (doc_id, text) pairs. Documents are numbered from 0."""
    mentions, texts = [], []
    for number, document in enumerate(documents):
        for at, found in enumerate(re.finditer(r"\[([^]]+)]", document)):
            start = found.start() - 2 * at
            mentions.append(Mention(str(number), start, start + len(found[1]), found[1]))
        texts.append((str(number), re.sub(r"[][]", "", document)))
    return mentions, texts


def fitted(*documents, **options):
    mentions, texts = marked(*documents)
    return fit(mentions, texts=texts, **options)


def names_of(table):
    """The printed name of each mention's person."""
    names = {entity.entity_id: entity.name for entity in table.entities}
    return [names.get(link.entity_id) for link in table.links]


def ids_of(table):
    return [link.entity_id for link in table.links]
