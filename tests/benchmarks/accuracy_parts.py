"""The default model without each of its parts, on the four scored corpora and on three that test its finer points."""

import random
from collections import Counter, defaultdict
from contextlib import ExitStack
from functools import cache
from unittest.mock import patch

import numpy as np

from entitydb.evidence import context, discourse, encoding, groups, noise, rates
from entitydb.model.default import sampler
from entitydb.names.census import UNLISTED
from entitydb.names.parts import split_name
from tests.benchmarks.accuracy_default import HEADER, SEEDS, all_runs, default_links, f1, line, load
from tests.benchmarks.harness import print_table

WITHIN_DOCUMENTS = ("litbank.train", "gum.train")


def within_documents(name):
    """These corpora label chains within a document, so rows are cut at each document's edge too."""
    data = load(name)
    labelled = [
        document._replace(
            mentions=[
                span._replace(entity=span.entity and f"{document.id} {span.entity}") for span in document.mentions
            ]
        )
        for document in data.labelled
    ]
    runs = [
        [link._replace(entity_id=f"{link.mention.doc_id} {link.entity_id}") for link in default_links(data, seed)]
        for seed in SEEDS
    ]
    return f1(data._replace(labelled=labelled), runs)


def ends(mention):
    """The given name, or None for a lone word, and the surname."""
    keys = [word.key for word in split_name(mention.text).words] or [""]
    return keys[0] if len(keys) > 1 else None, keys[-1]


@cache
def hidden_introductions():
    """news2012 with full names blanked out, and for each place where a bare surname is left, whose it was.

    Only surnames that several people bear are used, less the household names, which would be most of the test.
    """
    data, rng = load("news2012"), random.Random(0)
    by_surname, bearers = defaultdict(list), defaultdict(Counter)
    for mention in data.mentions:
        given, surname = ends(mention)
        by_surname[mention.doc_id, surname].append(mention)
        bearers[surname][given] += given is not None
    documents = Counter(surname for _, surname in by_surname)
    texts, hidden, answers = dict(data.texts), set(), {}
    for (doc_id, surname), mentions in by_surname.items():
        fulls = [mention for mention in mentions if ends(mention)[0]]
        known = {given for given, count in bearers[surname].items() if count >= 3}
        givens = {ends(mention)[0] for mention in fulls}
        is_shared = len(known) > 1 and documents[surname] < len(texts) / 4
        if is_shared and len(givens) == 1 and givens <= known and len(fulls) < len(mentions) and rng.random() < 1 / 3:
            answers[next(mention for mention in mentions if mention not in fulls)] = ends(fulls[0])
            hidden.update(fulls)
            for _, start, end, *_ in fulls:
                texts[doc_id] = texts[doc_id][:start] + " " * (end - start) + texts[doc_id][end:]
    return data._replace(mentions=[m for m in data.mentions if m not in hidden], texts=list(texts.items())), answers


def recovered():
    data, answers = hidden_introductions()
    links, names = default_links(data, 0), defaultdict(set)
    for link in links:
        names[link.entity_id].add(ends(link.mention))
    return (
        f"{np.mean([answers[link.mention] in names[link.entity_id] for link in links if link.mention in answers]):.3f}"
    )


def ablations():
    def nothing(*_):
        return None

    def each_name_apart(uses, pronouns):
        apart = [
            use._replace(mention=use.mention._replace(doc_id=f"{use.mention.doc_id} {use.name.key}")) for use in uses
        ]
        return groups.gather(apart, pronouns)

    no_likeness = patch.object(encoding, "likeness_ties", lambda *_: [])
    no_stories = patch.object(context, "_COMMON_NAME", 1.0)
    order = ("_SAME_ALIAS", "_INTRODUCED", "_SHORT_COMES_FIRST", "_NEAREST", "_FIRST_INTRODUCED")
    return {
        "Nothing": [],
        "Burstiness and context": [patch.object(encoding, "gather", each_name_apart), no_likeness, no_stories],
        "Order within a document": [patch.multiple(discourse, **dict.fromkeys(order, 0.0))],
        "Stories": [no_stories],
        "Alike documents": [no_likeness],
        "Pronouns": [patch.object(groups, "_PRONOUN_LEAN", 0.0)],
        "Titles": [patch.multiple(groups, _title=lambda _: "", _sex_of_titles=lambda _: 0)],
        "Epochs": [patch.object(groups, "_epoch", lambda _: groups.NONE)],
        "Noise": [patch.object(noise.Variation, "_add", nothing)],
        "Census rates": [patch.object(rates, "commonness", lambda _: UNLISTED)],
        "Learning": [patch.object(sampler, "learn", nothing)],
        "Block, swap and split-merge moves": [
            patch.multiple(sampler, move_blocks=nothing, swap_blocks=nothing, split_and_merge=nothing)
        ],
    }


def scores_without(part, patches):
    with ExitStack() as stack:
        for applied in patches:
            stack.enter_context(applied)
        return [*line(part, all_runs()), *map(within_documents, WITHIN_DOCUMENTS), recovered()]


if __name__ == "__main__":
    header = ["Without", *HEADER[1:], "LitBank", "GUM", f"news2012, {len(hidden_introductions()[1])} hidden names"]
    print_table("The default model without each part", header, [scores_without(*each) for each in ablations().items()])
