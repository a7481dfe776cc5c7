"""The default model's joint probability, written for the eye, and tiny corpora to test it on."""

from collections import Counter, defaultdict
from itertools import product
from math import exp, factorial, gamma, log, prod
from string import ascii_lowercase

import numpy as np

from entitydb.evidence.constraints import Constraints
from entitydb.evidence.encoding import encode
from entitydb.evidence.groups import Use
from entitydb.evidence.rates import WordRates
from entitydb.evidence.surroundings import read_surroundings
from entitydb.mention import Mention
from entitydb.model.default.corpus import FIRST_SHORT_FORM, FULL, LEAN_UNIT, NONE, OFFERS, Form
from entitydb.model.default.model import new_model
from entitydb.model.default.parameters import Constants, starting_parameters
from entitydb.names.parts import split_name

SEA, LAW = (" ".join(topic + a + b for a in ascii_lowercase for b in ascii_lowercase) for topic in ("sea", "law"))
CORPORA = {
    "relatives": [
        (["Orla Vennick", "Vennick", "Sen. Vennick"], ""),
        (["Corin Vennick"], ""),
        (["Vennick", "Orla"], ""),
        (["Sen. Vennick"], ""),
    ],
    "noise": [
        (["William R. Ostwick", "Ostwick"], ""),
        (["Bill Ostwick"], ""),
        (["W. Ostwick", "WRO"], ""),
        (["William Ostwik"], ""),
        (["Bill Ostwick Jr."], ""),
    ],
    "namesakes": [
        (["John Smith", "Smith"], SEA),
        (["John Smith"], SEA),
        (["Dr. John Smith", "Smith"], LAW),
        (["Smith"], LAW),
        (["John Smith"], LAW),
    ],
}


def tiny(name):
    """The evidence, and a model with names so common that many partitions have weight."""
    mentions, texts = [], []
    for number, (names, words) in enumerate(CORPORA[name]):
        text = ""
        for found in names:
            mentions.append(Mention(str(number), len(text), len(text) + len(found), found, epoch=number % 2))
            text += found + (" said she would. " if number == 2 else " came. ")
        texts.append((str(number), text + words))
    uses = [Use(mention, split_name(mention.text)) for mention in mentions]
    rates = WordRates([use.name for use in uses], person=True, surname_first=False)
    evidence = encode(uses, read_surroundings(mentions, texts), rates, Constraints())
    values = evidence.lexicon.values
    values["rate"] = np.maximum(values["rate"], 0.05) * [1, 0.5, 1.5]
    evidence.lexicon.aliases["log_inherited"] /= 5
    parameters = starting_parameters(Constants(urn_concentration=(0.8, 0.9, 0.5, 2.0, 0.3), generation=0.3))
    parameters["row_concentration"] = 4
    return evidence, new_model(evidence.lexicon, parameters)


def partitions(size):
    """Each way to put groups in rows, as every group's first companion."""
    if size == 0:
        yield ()
        return
    for rows in partitions(size - 1):
        yield from ((*rows, row) for row in {*rows, size - 1})


def items(lists, owner):
    return lists.items[lists.starts[owner] : lists.starts[owner + 1]]


def rising(start, steps):
    return gamma(start + steps) / gamma(start)


def log_joint(corpus, model, rows):
    p = model.parameters[0]
    members = defaultdict(list)
    for group, row in zip(corpus.groups, rows, strict=True):
        members[row].append(group)
    visits = {(row, group["document"]) for group, row in zip(corpus.groups, rows, strict=True)}
    weight = prod(factorial(count) * p["another_visitor"] ** count for count in Counter(d for _, d in visits).values())
    weight *= prod(p["row_concentration"] + k * p["row_discount"] for k in range(len(members)))
    weight /= rising(p["row_concentration"], len(visits))
    for groups in members.values():
        weight *= row_visits(corpus, p, groups) * row_traits(corpus, p, groups) * row_name(model.lexicon, p, groups)
    for group, row in enumerate(rows):
        weight *= prod(exp(tie["log_weight"] / 2) for tie in items(corpus.ties, group) if rows[tie["group"]] == row)
    return log(weight) if weight else -np.inf


def row_visits(corpus, p, groups):
    weight, introduced, bare = 1.0, 0, 0
    for document in {group["document"] for group in groups}:
        kinds = [corpus.traits[group["alias"]]["kind"] for group in groups if group["document"] == document]
        fulls = kinds.count(FULL)
        shorts = len(kinds) - fulls
        weight *= factorial(fulls) * factorial(shorts)
        if fulls:
            introduced += 1
            weight *= (1 - p["another_full"]) * p["another_full"] ** (fulls - 1)
            weight *= (1 - p["another_short"]) * p["another_short"] ** shorts
        else:
            bare += 1
            weight *= (1 - p["another_bare"]) * p["another_bare"] ** (shorts - 1)
    discount, repeat = p["row_discount"], p["bare_repeat"]
    if not introduced:
        return weight * p["never_introduced"] * prod(repeat * (k - discount) for k in range(1, bare))
    earned = p["bare_rate"] * (introduced - discount) ** p["bare_power"]
    return weight * rising(1 - discount, introduced - 1) * prod(earned + repeat * k for k in range(bare))


def row_traits(corpus, p, groups):
    drawn = [group[field] for group in groups for field in ("alias", "title", "story")]
    drawn += [epoch for _, epoch in {(group["document"], group["epoch"]) for group in groups}]
    urns = defaultdict(Counter)
    for trait in drawn:
        if trait != NONE:
            urns[corpus.traits[trait]["urn"], corpus.traits[trait]["kind"]][trait] += 1
    weight = 1.0
    for (_, kind), uses in urns.items():
        concentration, power = p["urn_concentration"][kind], p["urn_power"][kind]
        weight /= rising(concentration, uses.total()) ** power
        for trait, count in uses.items():
            weight *= concentration * exp(corpus.traits[trait]["log_share"]) * factorial(count - 1) ** power
    return weight


def row_name(lexicon, p, groups):
    aliases = {group["alias"] for group in groups}
    generations = {lexicon.aliases[alias]["generation"] for alias in aliases} - {0}
    if len(generations) > 1:
        return 0.0
    offered = [r["cells"] for alias in aliases for r in items(lexicon.readings, alias) if r["role"] == OFFERS]
    lean = sum(group["lean"] for group in groups) * LEAN_UNIT
    total = 0.0
    for (given, surname), middle in product({(c[0], c[2]) for c in offered}, {NONE, *(c[1] for c in offered)}):
        cells = given, middle, surname
        female = 0.5 if given == NONE else lexicon.values[given]["female"]
        weight = female * exp(lean / 2) + (1 - female) * exp(-lean / 2)
        weight *= prod(lexicon.values[cell]["rate"][column] for column, cell in enumerate(cells) if cell != NONE)
        total += weight * prod(sum(written(lexicon, p, r, cells) for r in items(lexicon.readings, a)) for a in aliases)
    fulls = [lexicon.aliases[a] for a in aliases if items(lexicon.readings, a)[0]["form"] < FIRST_SHORT_FORM]
    if fulls and all(alias["generation"] for alias in fulls):
        total *= exp(max(alias["log_inherited"] for alias in fulls))
    return total * p["generation"] ** len(generations)


def written(lexicon, p, reading, cells):
    values, shown = lexicon.values, reading["cells"]
    weight = p["form"][reading["form"]] * reading["weight"]
    if reading["form"] == Form.ACRONYM:
        bits = "".join(f"{values[c]['initials']:0{values[c]['initials_bits']}b}" for c in cells if c != NONE)
        return weight * (values[shown[2]]["spelling"] == int(bits, 2))
    for column, (word, cell) in enumerate(zip(shown, cells, strict=True)):
        if word in (NONE, cell):
            continue
        if values[word]["is_initials"]:
            weight *= p["initial"][column] * (cell != NONE and values[word]["spelling"] == values[cell]["initials"])
        else:
            variants = [variant for variant in items(lexicon.variants, word) if variant["meant"] == cell]
            alone = reading["form"] >= FIRST_SHORT_FORM
            weight *= sum(variant["weight"][column] * (variant["alone"] if alone else 1) for variant in variants)
    skips_middle = shown[1] == NONE != cells[1] and NONE not in (shown[0], shown[2])
    return weight * (p["middle_left_out"] if skips_middle else 1)
