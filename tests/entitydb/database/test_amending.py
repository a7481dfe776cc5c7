"""Whatever the decisions, changing only what they touch gives what writing everything afresh gives."""

import random
import shutil
from dataclasses import replace

import pytest

from corpora.document import Document
from entitydb.corrections import correct
from entitydb.corrections.applying import Corrector
from entitydb.corrections.reverting import uncorrected
from entitydb.database import load, opened
from entitydb.database.amending import amend
from entitydb.database.people import Evidence
from entitydb.database.saving import complete, save_documents
from entitydb.mention import Mention
from entitydb.roster.index import Listed
from entitydb.roster.matching import with_roster
from entitydb.table import Entity, Link, PossibleMatch, Table
from pipeline.app.decisions import Decision
from pipeline.app.report import Report, write_report
from pipeline.publish.files import Exports, write_exports
from tests.pipeline.app.town import CROWD
from tests.published import results

NAMES = CROWD[::3]
ROSTER = [Listed(str(at), name, gender="other", columns={"party": "Green"}) for at, name in enumerate(NAMES[:8])]
CUES = [("role", "mayor", 1.0, "mayor"), ("quotation", 'It is "so", I say'), ("pronoun", "woman", 4.0)]


def invented(rng):
    """With mail, headlines, repeats, pages, and a document that names just over 100 people."""
    links, documents = [], []
    for number, rows in enumerate([range(1, 102), *(rng.choices(range(1, 13), k=20) for _ in range(30))]):
        doc_id, date, text = f"d{number}", f"2008-{number % 6 + 1:02}-01", "Tavish Pellory wrote to a@b.org. "
        origins = ["text"] * len(rows) if number == 0 else ["title", "sender", "recipient", *["text"] * 17]
        for row, origin in zip(rows, origins, strict=True):
            name = NAMES[row - 1].split()[-1] if number and rng.random() < 0.4 else NAMES[row - 1]
            mention = Mention(doc_id, len(text), len(text) + len(name), name, date, number % 2, origin=origin)
            doubt = rng.choice([(1.0, None, 0.0), (0.7, row % 12 + 1, 0.2)])
            links.append(Link(mention._replace(counted=not number or rng.random() < 0.9), row, *doubt))
            text += f"{name} spoke. "
        documents.append(Document(doc_id, text, date, f"Source {number % 3}", pages=(0, 100)))
    entities = [Entity(row, name, {"surname": name.split()[-1]}) for row, name in enumerate(NAMES[:101], 1)]
    matches = [PossibleMatch(row, row + 1, 0.3) for row in range(1, 12)]
    table = Table(("surname",), entities, links, 102, matches)
    in_text = [at for at, link in enumerate(links) if link.mention.origin == "text"]
    return table, documents, [Evidence(at, *rng.choice(CUES)) for at in in_text[::3]]


def with_pronouns(table):
    """As the tracker's, they come last and follow their names."""
    names = [link for link in table.links[::25] if link.entity_id and link.mention.origin == "text"]
    return replace(
        table, links=table.links + [Link(name.mention._replace(level="PRO"), name.entity_id, 0.8) for name in names]
    )


def request(rng, table):
    rows = [entity.entity_id for entity in table.entities]
    row, other = rng.sample(rng.choice([rows, rows[:10], rows[:10]]), 2)
    mention = rng.choice([link.mention for link in table.links if link.entity_id == row])
    selection = rng.choice([{}, {"alias": mention.text}, {"ids": [mention.doc_id]}]) | {"row": row}
    return rng.choice(
        [
            {"action": "join", "row": row, "other": other},
            {"action": "rename", "row": row, "name": f"=Name, {row}"},
            {"action": "gender", "row": row, "gender": "man"},
            {"action": "roster", "row": row, "roster_id": rng.choice(["", "2", "5"])},
            {"action": "keep", "row": row, "others": [other]},
            {"action": "add", "text": "wrote", "documents": [f"d{len(table.links) % 31}"], "to": row},
            *({"action": "move", "selection": selection, "to": to} for to in (other, None, "Orla Vennick")),
        ]
    )


@pytest.mark.parametrize("seed", range(2))
def test_amending_equals_publishing_afresh(tmp_path, seed):
    rng = random.Random(seed)
    fitted, documents, evidence = invented(rng)
    if seed:
        fitted = with_roster(fitted, ROSTER)
    texts, like = {document.id: document.text for document in documents}, tmp_path / "like"
    save_documents(like, (link.mention for link in fitted.links), documents, evidence=evidence)

    def afresh(table, name):
        (folder := tmp_path / name).mkdir()
        complete(table, folder / "entities.sqlite", like=like, texts=texts)
        write_exports(folder)
        write_report(folder, folder / "report.html", run={})
        return folder

    table, lines = with_pronouns(fitted), []
    folder = afresh(table, "first")
    corrector, exports, report = Corrector(fitted, texts), Exports(keep=True), Report()
    exports.write(folder, folder)
    report.write(folder, folder / "report.html", run={})
    for step in range(11):
        if step % 5 == 4:
            undone = rng.choice(lines).decision
            lines = [line for line in lines if line.decision != undone]
        else:
            with opened(folder) as database:
                made = Decision(database, texts, lines).lines(request(rng, table))
            lines += [line._replace(decision=str(step)) for line in made]
        earlier, table = table, corrector.correct(lines, previous=table).table
        assert table == correct(fitted, lines, previous=earlier, texts=texts).table
        table = with_pronouns(table)
        (tmp_path / str(step)).mkdir()
        path = shutil.copy(folder / "entities.sqlite", folder := tmp_path / str(step))
        changes = amend(path, table, earlier=earlier, texts=texts)
        exports.write(folder, folder, changes)
        report.write(folder, folder / "report.html", changes, run={})
        assert results(folder) == results(afresh(table, f"afresh {step}"))
        assert uncorrected(load(folder)) == replace(fitted, parameters=load(folder).parameters)
