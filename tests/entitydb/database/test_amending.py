"""Whatever the decisions, changing only what they touch gives what writing everything afresh gives."""

import os
import random
import shutil
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace

import pytest

from corpora.document import Document
from entitydb.corrections import correct
from entitydb.corrections.applying import Corrector
from entitydb.corrections.reverting import uncorrected
from entitydb.database import load, opened, save
from entitydb.database.amending import amend, commit, transaction
from entitydb.database.people import Evidence
from entitydb.database.saving import complete, save_documents
from entitydb.errors import EntityDBError
from entitydb.mention import Mention
from entitydb.roster.index import Listed
from entitydb.roster.matching import with_roster
from entitydb.table import Entity, Link, PossibleMatch, Table
from pipeline.app.decisions import Decision
from pipeline.app.report import Report, write_report
from pipeline.publish.files import write_exports
from pipeline.publish.splicing import Splicer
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


@pytest.mark.parametrize("seed", [0, 1, 2, 18])
def test_ids_pass_through_many_decisions_as_they_do_from_run_to_run(tmp_path, seed):
    rng = random.Random(seed)
    table, documents, _ = fitted, *_ = invented(rng)
    fitted.entities[4:6] = [each._replace(name=NAMES[4]) for each in fitted.entities[4:6]]
    texts, path = {document.id: document.text for document in documents}, tmp_path / "table.sqlite"
    save(fitted, path, documents=documents)
    corrector, lines = Corrector(fitted, texts), []
    for step in range(40):
        if lines and rng.random() < 0.35:
            undone = rng.choice(lines).decision
            lines = [line for line in lines if line.decision != undone]
        else:
            with opened(path) as database, suppress(EntityDBError):
                made = Decision(database, texts, lines).lines(request(rng, table))
                lines += [line._replace(decision=str(step)) for line in made]
        corrected = corrector.correct(lines, previous=table)
        assert corrected == correct(fitted, lines, previous=table, texts=texts)
        with transaction(path) as database:
            amend(database, corrected.table, earlier=table, texts=texts)
            database.commit()
        table = corrected.table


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
    folder, corrector = afresh(table, "first"), Corrector(fitted, texts)
    corrector.prepare([], previous=table)
    with opened(folder) as database:
        splicer, report = Splicer(database, folder), Report(database)
        report.write(database, folder / "report.html", run={})
    for step in range(11):
        if step % 5 == 4:
            undone = rng.choice(lines).decision
            lines = [line for line in lines if line.decision != undone]
        else:
            with opened(folder) as database:
                made = Decision(database, texts, lines).lines(request(rng, table))
            lines += [line._replace(decision=str(step)) for line in made]
        earlier, corrected = table, corrector.correct(lines, previous=table)
        assert corrected == correct(fitted, lines, previous=earlier, texts=texts)
        table = with_pronouns(corrected.table)
        (scratch := tmp_path / str(step)).mkdir()
        with transaction(folder / "entities.sqlite") as database, ThreadPoolExecutor(1) as pool:
            changes = amend(database, table, earlier=earlier, texts=texts)
            for copy in splicer.write(database, changes, scratch, pool):
                copy.result()
            report.write(database, scratch / "report.html", changes, run={})
            database.commit()
        for path in folder.glob("*.csv"):
            path.unlink()
        shutil.copytree(scratch, folder, dirs_exist_ok=True)
        assert results(folder) == results(afresh(table, f"afresh {step}"))
        assert uncorrected(load(folder)) == replace(fitted, parameters=load(folder).parameters)


def test_a_change_always_makes_the_file_newer(tmp_path):
    save(Table((), [], [], 1), path := tmp_path / "table.sqlite")
    os.utime(path, (before := time.time() + 60, before))
    with transaction(path) as database:
        database.execute("DELETE FROM metadata")
        commit(database, path)
    assert path.stat().st_mtime > before
