"""What the model observes, as arrays. Nothing here changes while a chain runs."""

from enum import IntEnum
from typing import Any, NamedTuple

import numpy as np

# One element of a structured array, whose fields kernels read as attributes.
Record = Any

NONE = -1
GIVEN, MIDDLE, SURNAME = range(3)
# An alias of two or more words is full. These also number the urns that hold such aliases.
FULL, SHORT, TITLE, EPOCH, STORY = range(5)
# Sums of whole numbers do not drift, so evidence of sex is counted in hundredths of a nat.
LEAN_UNIT = 0.01


class Form(IntEnum):
    """The columns that an alias shows, in order. The short forms come last."""

    GIVEN_SURNAME = 0
    GIVEN_MIDDLE_SURNAME = 1
    SURNAME_GIVEN = 2
    GIVEN_LONG_SURNAME = 3
    LONG_GIVEN_SURNAME = 4
    JUNK_GIVEN_SURNAME = 5
    GIVEN_SURNAME_JUNK = 6
    MIDDLE_SURNAME = 7
    GIVEN_MIDDLE = 8
    LONG_SURNAME = 9
    LONG_GIVEN = 10
    SURNAME = 11
    GIVEN = 12
    MIDDLE = 13
    ACRONYM = 14


FIRST_SHORT_FORM = Form.SURNAME

# A reading can offer its values as the row's name, only refer to values that another offers,
# or be a second name that the user joined to the row.
OFFERS, REFERS, JOINED = range(3)

# `rate` is φ for each column. `initials` and `spelling` pack letters; `spelling` is 0 but for initials and acronyms.
VALUE = np.dtype(
    [
        ("rate", "f8", 3),
        ("female", "f8"),
        ("initials", "i8"),
        ("initials_bits", "i8"),
        ("spelling", "i8"),
        ("is_initials", "?"),
    ],
    align=True,
)
# `alone` scales the weight where the word is a whole alias, with no other word to vouch for it.
VARIANT = np.dtype([("meant", "i8"), ("weight", "f8", 3), ("alone", "f8")], align=True)
READING = np.dtype([("form", "i4"), ("role", "i4"), ("cells", "i4", 3), ("weight", "f8")], align=True)
# `log_inherited` is what a row saves when its name is a parent's or child's, and not a coincidence.
ALIAS = np.dtype([("hash", "u8"), ("log_inherited", "f8"), ("generation", "i4"), ("constrained", "?")], align=True)
# An alias, title, epoch or story. Aliases come first, so an alias's number is also its trait's.
TRAIT = np.dtype([("kind", "i4"), ("urn", "i4"), ("log_share", "f8")], align=True)
# All uses of one alias, under one title, in one document. `lean` is the log odds that its words are about a woman.
GROUP = np.dtype([(name, "i4") for name in ("document", "alias", "title", "story", "epoch", "lean")], align=True)
TIE = np.dtype([("group", "i8"), ("log_weight", "f8")], align=True)


class Lists(NamedTuple):
    """List i is `items[starts[i] : starts[i + 1]]`."""

    starts: np.ndarray
    items: np.ndarray


class Lexicon(NamedTuple):
    """`variants` lists what each value can stand for, and `apart` the pairs of aliases that no row may hold."""

    values: np.ndarray
    variants: Lists
    aliases: np.ndarray
    readings: Lists
    apart: np.ndarray


class Corpus(NamedTuple):
    """`ties` lists, for each group, the others whose sharing its row changes the probability. Ties are mutual."""

    groups: np.ndarray
    traits: np.ndarray
    ties: Lists


class Guide(NamedTuple):
    """Where moves look. It decides what is proposed, and has no part in any probability.

    `kin` lists for each alias those that could share its row, itself included, and `uses` its groups.
    A block is a list of groups whose members in one row are tried together. `swaps` are blocks that
    two rows may exchange.
    A group that is unlikely to move has a pace above 1, and is drawn once in that many sweeps.
    """

    kin: Lists
    uses: Lists
    blocks: Lists
    swaps: Lists
    paces: np.ndarray


def lists_from(owners: np.ndarray, items: np.ndarray, size: int) -> Lists:
    """`size` lists, with each item in its owner's, in the order given."""
    starts = np.zeros(size + 1, np.int64)
    np.cumsum(np.bincount(owners, minlength=size), out=starts[1:])
    return Lists(starts, items[np.argsort(owners, kind="stable")])
