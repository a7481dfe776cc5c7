import pytest

from entitydb.names.language import language
from entitydb.names.spans import Joint, inverts, joint, over_line_end, whole_names

ENGLISH = language("en")


@pytest.mark.parametrize(
    ("marked", "whole"),
    [
        ("Ask Party Whip [Orla Vennick’s] aide.", "Whip Orla Vennick"),
        ("Ask Prime Minister [Vennick].", "Prime Minister Vennick"),
        ("Ask Ohio-Sen.\r\n[Vennick] now.", "Sen.\r\nVennick"),
        ("They met President-elect [Vennick].", "President-elect Vennick"),
        ("They wrote to the President. [Vennick] replied.", "Vennick"),
        ("Ask Sens. [Vennick] and Pellory.", "Vennick"),
        ("The [Anti-Vennick] bloc won.", "Vennick"),
        ("It is a [Vennick-like] plan.", "Vennick"),
        ("Then Mr. al-[Dareth] left.", "Mr. al-Dareth"),
        ("Then bin [Tavesh] left.", "bin Tavesh"),
        ("A book de [Mary Halvorne].", "Mary Halvorne"),
        ("Then St. [Aubrey] left.", "St. Aubrey"),
        ("Then [Park Ji]-won left.", "Park Ji-won"),
        ("Then [Noam Ya]'alen left.", "Noam Ya'alen"),
        ("Then [Corin Halvorne], Jr. left.", "Corin Halvorne, Jr."),
        ("Then [Corin Halvorne] Snr left.", "Corin Halvorne Snr"),
        ("Then [Corin Halvorne] Senior left.", "Corin Halvorne Senior"),
        ("By [Corin Halvorne] Senior Writer", "Corin Halvorne"),
        ("By [Corin Halvorne], Senior partner", "Corin Halvorne"),
        ("Then King [Edric] XIV left.", "King Edric XIV"),
        ("Then King [Edric] V left.", "King Edric V"),
        ("So [Edric I] think so.", "Edric"),
        ("I told [Edric] I would.", "Edric"),
        ("Then [Edmund] (Ned) Ostwick left.", "Edmund (Ned) Ostwick"),
        ("Then Coun-\ncillor [Ost\u200bwick]¹ left.", "Coun-\ncillor Ost\u200bwick"),
    ],
)
def test_a_span_becomes_a_whole_name(marked, whole):
    text = marked.replace("[", "").replace("]", "")
    ((start, end),) = whole_names(text, [(marked.index("["), marked.index("]") - 1)], ENGLISH)
    assert text[start:end] == whole


def test_a_word_of_one_name_is_not_the_title_of_the_next():
    assert whole_names("Ask King Orla", [(4, 8), (9, 13)], ENGLISH) == [(4, 8), (9, 13)]


def test_what_may_stand_inside_a_name():
    inside = {" van der ": Joint.PARTICLE, " af ": Joint.SMALL_WORD, " \n": Joint.LINE}
    assert {between: joint(between, ENGLISH) for between in inside} == inside
    assert {joint(between, ENGLISH) for between in ("\t", "\n\n", ", ", " and ", " greets ", "     ")} == {Joint.NONE}


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        ("The vote went to Orla", "Vennick, who left.", True),
        ("To: Orla", "Subject: the vote", False),
        ("Present:\nOrla Vennick", "Tavish Pellory", False),
        ("Orla Vennick\tIlse de Varnelle", "Both left.", False),
    ],
)
def test_a_name_runs_over_a_line_end_only_in_prose(before, after, expected):
    assert bool(over_line_end(f"{before}\n{after}", len(before), len(before) + 1, Joint.LINE)) == expected


def test_a_surname_comes_first_only_in_a_field():
    text = "To: Vennick, Orla K.; de Varnelle, Ilse\nOstwick, E. (2004) says that in Brixham, Corin left."
    text += "\nPellory, R-Ohio, agreed.\n"
    commas = [at for at, sign in enumerate(text) if sign == "," and inverts(text, at, ENGLISH)]
    assert [text[at - 4 : at + 4] for at in commas] == ["nick, Or", "elle, Il", "wick, E."]
