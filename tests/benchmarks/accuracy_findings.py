"""Roles, gender, rosters and the coverage of intervals.

`accuracy_findings.py [FOLDER]` keeps its runs in FOLDER, and takes up those that are there.
"""

import csv
import importlib
import json
import random
import shutil
import sys
import tempfile
from collections import Counter, defaultdict
from itertools import chain, cycle
from pathlib import Path

from scipy.special import expit

from corpora.readers import read_documents
from entitydb import fit
from entitydb.database import opened, save
from entitydb.database.people import SURE
from entitydb.database.shares import read_names, shares
from entitydb.mention import Mention
from entitydb.names.language import language
from entitydb.names.parts import split_name
from entitydb.roster.matching import fitted_weights
from entitydb.table import Entity, Link, Table
from pipeline.describe.evidence import describe
from pipeline.describe.gender import name_cues
from pipeline.roster_training import fit_names, fit_rows, labelled_corpora, priors
from tests.benchmarks.harness import entitydb, print_table, shared, timed

YEARS = {"news2012": 2012, "congress2008": 2008}
LABELLED = ("vangogh.en", "livingstone.en", "frus_neasia.en", "dwie.en", "nerel.ru", "schnitzler_diary.de")
# Faker's locales, for given names from beyond Europe and the Americas.
REGIONS = {
    "Africa": "en_KE ha_NG ig_NG yo_NG sw tw_GH zu_ZA",
    "North Africa, West and Central Asia": "fr_DZ tr_TR az_AZ uz_UZ",
    "South and Southeast Asia": "en_IN id_ID vi_VN",
    "East Asia": "ja_JP zh_TW",
}


def run(folder, source, *options, cache=None):
    if not (folder / "entities.sqlite").exists():
        if cache:
            shutil.copytree(cache / ".entitydb-cache", folder / ".entitydb-cache", dirs_exist_ok=True)
        timed(entitydb("run", source, "--out", folder, *options))
    return folder


def query(folder, sql):
    with opened(folder) as database:
        return database.execute(sql).fetchall()


def members():
    with shared("gold", "names_congress.csv").open(encoding="utf-8") as file:
        return [row | {"born": int(row["birthday"][:4] or 0)} for row in csv.DictReader(file) if "legis" in row["list"]]


def ends(name):
    words = split_name(name).words
    return (words[0].key, words[-1].key) if len(words) > 1 else None


def living(year):
    """The members who were 25 to 90 in one year, by their given name and surname alone."""
    found = defaultdict(dict)
    for row in members():
        for name in (row["name"], f"{row['nickname']} {row['family']}", row["wikipedia"].partition(" (")[0]):
            if 25 <= year - row["born"] <= 90 and ends(name):
                found[ends(name)][row["bioguide"]] = row
    return {key: next(iter(rows.values())) for key, rows in found.items() if len(rows) == 1}


def congress_genders(corpus, folder):
    known, answers = living(YEARS[corpus]), {}
    for name, gender in query(folder, "SELECT name, gender FROM entities ORDER BY mentions"):
        if member := known.get(ends(name)):
            answers[member["bioguide"]] = {"F": "woman", "M": "man"}[member["gender"]], gender
    return scored(f"Members of Congress in {corpus}", answers.values())


def scored(label, answers):
    """From pairs of the true gender and ours: how many there are, how many we answer, and how many of those rightly."""
    for gender in ("woman", "man"):
        own = [answer for truth, answer in answers if truth == gender]
        given = list(filter(None, own))
        yield label, gender, len(own), len(given) / len(own), given.count(gender) / len(given)


def given_names_alone(region):
    answers = []
    for locale in REGIONS[region].split():
        lists = vars(importlib.import_module(f"faker.providers.person.{locale}").Provider)
        surnames = cycle(lists.get("last_romanized_names") or lists.get("last_names") or ["Vennick"])
        for sex, gender in (("female", "woman"), ("male", "man")):
            for name in lists.get(f"first_romanized_names_{sex}") or lists[f"first_names_{sex}"]:
                cues = name_cues(split_name(f"{name} {next(surnames)}"), language("en"))
                answers.append((gender, next((cue.gender for cue in cues if expit(cue.weight) >= SURE), None)))
    return scored(f"Given names alone: {region}", answers)


def chain_genders(corpus, folder):
    """People of one short text each, whose true gender is that of the pronouns in their labelled chain."""
    documents, links, pronouns, rows = list(read_documents(shared("gold", f"{corpus}.jsonl.gz"))), [], {}, {}
    for each in documents:
        for span in (span for span in each.mentions if span.type == "PER"):
            row, text = rows.setdefault((each.id, span.entity), len(rows) + 1), each.text[span.start : span.end]
            if span.level == "NAM" and len(text.split()) <= 4:
                links.append(Link(Mention(each.id, span.start, span.end, text), row, 1.0))
            elif sex := language("en").pronouns.get(text.lower()):
                pronouns[row] = {"f": "woman", "m": "man"}[sex]
    table = Table((), [Entity(row, "", {}) for row in {link.entity_id for link in links}], links, len(rows) + 1)
    evidence = describe([link.mention for link in links], [(each.id, each.text) for each in documents])
    save(table, folder / f"{corpus}.sqlite", evidence=evidence)
    answers = query(folder / f"{corpus}.sqlite", "SELECT entity_id, gender FROM entities")
    return scored(corpus, [(pronouns[row], gender) for row, gender in answers if row in pronouns])


def labels(source):
    """The true person of each name, by its document and its end, since a title may move its start."""
    return {(each.id, span.end): span.entity for each in read_documents(source) for span in each.mentions or ()}


def b_cubed(ids, table):
    pairs = [(own, link.entity_id) for own, link in zip(ids, table.links, strict=True) if own]
    both, sizes = Counter(pairs), [Counter(side) for side in zip(*pairs, strict=True)]
    recall, precision = (sum(n * n / own[pair[at]] for pair, n in both.items()) for at, own in enumerate(sizes))
    return 2 * precision * recall / (precision + recall) / len(pairs)


def roster_ids(corpus, weights):
    matcher, table = corpus.fitted(weights)
    table = matcher.apply(table)
    rows = {
        table.links[own[0]].entity_id: corpus.roster[at].id for at, _, _, own in table.parameters["roster"]["named"]
    }
    return [rows.get(link.entity_id) for link in table.links], table


def vangogh():
    """With the shipped weights, and with weights that saw the labels of only the other half of the surnames."""
    corpus, *drawn = labelled_corpora(shared())
    fits, held_out = [each.fitted(fitted_weights()) for each in drawn], {}
    halves = [sum(mention.name.key[-2].encode()) % 2 if mention.name.words else 0 for mention in corpus.mentions]
    for half in (0, 1):
        seen = corpus._replace(ids=[own if its != half else None for own, its in zip(corpus.ids, halves, strict=True)])
        weights = priors() | fit_names([seen, *drawn], fitted_weights())
        found, _ = roster_ids(corpus, weights | fit_rows([seen, *drawn], [seen.fitted(weights), *fits]))
        held_out |= {at: own for at, own in enumerate(found) if halves[at] == half}
    shipped, table = roster_ids(corpus, fitted_weights())
    scores = b_cubed(corpus.ids, fit(corpus.mentions, texts=corpus.texts)), b_cubed(corpus.ids, table)
    for label, found, rest in (("Shipped", dict(enumerate(shipped)), scores), ("Half held out", held_out, ("", ""))):
        given = [own == corpus.ids[at] for at, own in found.items() if own]
        yield label, sum(given) / len(found), sum(given) / len(given), *rest


def congress_roster(corpus, folder):
    """Those born before 1880 are right only if famous, so they bound the names that the dead attract."""
    known, gone = living(YEARS[corpus]), {row["bioguide"] for row in members() if row["born"] < 1880}
    rows = query(folder, "SELECT name, roster_id, mentions FROM entities ORDER BY mentions")
    expected = {known[ends(name)]["bioguide"]: roster_id for name, roster_id, _ in rows if ends(name) in known}
    listed = [(roster_id in gone, mentions) for _, roster_id, mentions in rows if roster_id]
    share = sum(mentions for is_gone, mentions in listed if is_gone) / sum(mentions for _, mentions in listed)
    found = sum(member == roster_id for member, roster_id in expected.items()) / len(expected)
    return corpus, len(expected), found, len(listed), sum(is_gone for is_gone, _ in listed), share


def coverage(corpus, folder):
    """How often the interval for one of the 20 leading people holds their true share of the whole corpus's names."""
    source = shared("gold", "wide", f"{corpus}.jsonl.gz")
    truth, draw = labels(source), random.Random(0)
    names = query(
        run(folder, source, "--tagger", "given"), 'SELECT doc_id, "end", entity_id FROM mentions WHERE counted'
    )
    people, rows = Counter(), defaultdict(Counter)
    for doc_id, end, row in names:
        people[truth.get((doc_id, end))] += 1
        rows[row][truth.get((doc_id, end))] += 1
    leading = sorted((row for row in rows if row), key=lambda row: -rows[row].total())
    owners = [(row, person) for row in leading if (person := rows[row].most_common(1)[0][0])][:20]
    expected = {row: people[person] / len(names) for row, person in owners}
    with opened(folder) as database:
        counted = read_names(database)
        numbers = sorted(set(counted["document"].tolist()))
        for size, repeats in ((10, 50), (len(numbers) // 5, 50), (len(numbers), 1)):
            samples = (set(draw.sample(numbers, size)) for _ in range(repeats))
            found = [
                row
                for sample in samples
                for row in shares(database, ["name"], measures=["mentions"], numbers=sample, names=counted)
            ]
            held = [r["low"] <= expected[r["entity_id"]] <= r["high"] for r in found if r["entity_id"] in expected]
            yield sum(held) / len(held)


def speed(folder):
    stages = json.loads((folder / "run.json").read_text(encoding="utf-8"))["stages"]
    seconds = {name: stage.get("seconds", 0) for name, stage in stages.items()}
    return seconds["Describe"] / (sum(seconds.values()) - seconds["Describe"])


def main(root):
    texts = {corpus: shared("corpora", corpus, "posts.jsonl.gz") for corpus in YEARS}
    plain = {corpus: run(root / corpus, source) for corpus, source in texts.items()}
    leading = "SELECT avg(role IS NOT NULL) FROM (SELECT role FROM entities ORDER BY mentions DESC LIMIT 200)"
    print_table(
        "Roles and quotations",
        ["Corpus", "Of the 200 most named, with a role", "Quotations", "Time of Describe, against the other stages"],
        [
            (c, *query(f, leading)[0], *query(f, "SELECT count(*) FROM quotations")[0], speed(f))
            for c, f in plain.items()
        ],
    )
    genders = [
        *(congress_genders(corpus, folder) for corpus, folder in plain.items()),
        *(chain_genders(corpus, root) for corpus in ("gum.dev", "litbank.dev")),
        *map(given_names_alone, REGIONS),
    ]
    print_table("Gender, with no roster", ["People", "Gender", "Number", "Answered", "Right"], chain(*genders))
    header = ["Weights", "Names with the right id", "Of those with an id", "B-cubed without the roster", "With it"]
    print_table("Van Gogh's roster", header, vangogh())
    roster = ("--roster", shared("gold", "congress.roster.csv"))
    print_table(
        "The roster of Congress",
        [
            "Corpus",
            "Living members named",
            "With their id",
            "Rows with an id",
            "Born before 1880",
            "Their share of names",
        ],
        [
            congress_roster(corpus, run(root / f"{corpus}-roster", texts[corpus], *roster, cache=plain[corpus]))
            for corpus in YEARS
        ],
    )
    print_table(
        "Coverage of the 95% intervals",
        ["Corpus", "From 10 documents", "From a fifth", "From all"],
        [(corpus, *coverage(corpus, root / corpus)) for corpus in LABELLED],
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(sys.argv[1] if sys.argv[1:] else scratch))
