"""Tables written out by hand, so that a test does not depend on what the model would fit."""

from entitydb.corrections import Correction, correct
from entitydb.table import Entity
from tests.small_table import small_table


def written(names, *documents):
    """The table and its texts. Rows are numbered from 1, and documents from 0 unless given as (id, text)."""
    entities = [
        Entity(row, name, {"surname": name.split()[-1]} | ({"given": name.split()[0]} if " " in name else {}))
        for row, name in enumerate(names, 1)
    ]
    pairs = [each if isinstance(each, tuple) else (str(at), each) for at, each in enumerate(documents)]
    table, documents = small_table([(doc_id, None, None, text) for doc_id, text in pairs], entities)
    table.next_id = len(names) + 1
    return table, {document.id: document.text for document in documents}


def lines(*rows):
    made = [row if isinstance(row, Correction) else Correction(*row) for row in rows]
    return [line._replace(line=number) for number, line in enumerate(made, 2)]


def corrected(fitted, *rows, previous=None):
    table, texts = fitted
    return correct(table, lines(*rows), previous=previous, texts=texts)


def names_of(result):
    names = {entity.entity_id: entity.name for entity in result.table.entities}
    return [names.get(link.entity_id) for link in result.table.links]


def ids_of(result):
    return [link.entity_id for link in result.table.links]
