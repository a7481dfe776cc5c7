"""Small labelled corpora of invented people."""

import json
import random

PEOPLE = [("Orla", "Vennick"), ("Tavish", "Pellory"), ("Ingrid", "Maslow"), ("Desmond", "Okafor"), ("Yara", "Quill")]


def labelled(doc_id, parts, *, date=None):
    """A document whose names are the parts given as 1-tuples."""
    text, mentions = "", []
    for part in parts:
        if isinstance(part, tuple):
            span = {"start": len(text), "end": len(text) + len(part[0])}
            mentions.append(span | {"type": "PER", "level": "NAM", "entity": part[0].split()[-1]})
        text += part[0] if isinstance(part, tuple) else part
    return {"id": doc_id, "date": date, "source": "gazette", "text": text, "mentions": mentions}


def articles(count=20, *, people=PEOPLE, prefix="doc"):
    rng = random.Random(0)
    documents = []
    for number in range(count):
        (given, surname), other = people[number % len(people)], rng.choice(people)
        parts = [
            (f"{given} {surname}",),
            " met ",
            (" ".join(other),),
            f" at gate {number}. Then ",
            (surname,),
            " left.",
        ]
        documents.append(labelled(f"{prefix}{number}", parts, date=f"2020-{number % 12 + 1:02}-15"))
    return documents


def write(path, documents):
    path.write_text("".join(json.dumps(document) + "\n" for document in documents))
    return path


def write_mentions(path, documents):
    rows = [
        f"{document['id']},{span['start']},{span['end']},{document['text'][span['start'] : span['end']]}\n"
        for document in documents
        for span in document["mentions"]
    ]
    path.write_text("doc_id,start,end,text\n" + "".join(rows))
    return path
