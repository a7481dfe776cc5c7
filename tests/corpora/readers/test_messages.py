import json

import pytest

from corpora.document import Document
from corpora.readers.messages import with_quotes
from corpora.readers.participants import addressees, participants

HEADERS = {
    "Outlook": " -----Original Message-----\nFrom: \tTavish Pellory [mailto:tp@example.org]\nSent:\tMonday, May 7, 2001"
    "\nTo:\tVennick, Orla; Halvorne,\nCorin\nSubject:\tRE: The ferry",
    "Notes": "---------- Forwarded by Orla Vennick/HQ/Port on 05/07/2001 \n08:54 AM ----------\n\n\n"
    "\tTavish Pellory@PORT\n\t05/07/2001 04:23 PM\n\t\t \n"
    "\t\t To: Orla Vennick/HQ/Port@PORT, Corin \nHalvorne/HQ/Port@PORT\n\t\t cc: \n\n"
    "Subject: The ferry",
    "Notes, from outside": '"Tavish Pellory" <tp@example.org> on 05/07/2001 09:28:18 AM\n'
    "Please respond to tp@example.org\nTo: orla@example.org\ncc:\n\nSubject: The ferry",
    "on one line": "\tTavish Pellory 05/07/2001 10:50 AM \t To: Orla Vennick/HQ@PORT  cc:   Subject: The ferry",
    "Gmail": "---------- Forwarded message ---------\nFrom: Tavish Pellory <tp@example.org>\nDate: Mon, 7 May 2001"
    "\nSubject: Fwd: The ferry\nTo: <orla@example.org>",
    "German": "Von: Tavish Pellory\nGesendet: Montag, 7. Mai 2001\nAn: Orla Vennick\nBetreff: AW: The ferry",
}


def parts(text):
    """The words that the writer wrote, and those that are quoted."""
    document = with_quotes(Document("a", text))
    assert len(document.text) == len(text)
    own = list(document.text)
    for start, end in document.quoted:
        own[start:end] = " " * (end - start)
    return "".join(own).split(), " ".join(document.text[start:end] for start, end in document.quoted).split()


@pytest.mark.parametrize("program", HEADERS)
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_of_a_quoted_header_only_the_sender_and_the_subject_stay(program, line_end):
    text = f"Agreed.\n\nOrla\n\n{HEADERS[program]}\n\nIt sails.\n".replace("\n", line_end)
    assert parts(text) == (["Agreed.", "Orla"], ["Tavish", "Pellory", "The", "ferry", "It", "sails."])


def test_answers_between_quoted_lines_are_the_writers():
    own, quoted = parts(
        "On 7 May 2001, Tavish\nPellory wrote:\n> Ask Corin\n> Halvorne.\nNo.\n> When?\nSoon.\n-- \nOrla\n"
    )
    assert own == ["No.", "Soon."]
    assert quoted[-6:] == ["Ask", "Corin", "Halvorne.", "When?", "--", "Orla"]


def test_prose_with_colons_is_left_alone():
    text = "Where: the pier\nWhen: noon\n\nOn Monday Hal wrote: no.\nA: Ask Corin Halvorne.\nData: none"
    assert parts(text)[1] == []
    assert "Corin Halvorne" in with_quotes(Document("a", text)).text


@pytest.mark.parametrize(
    ("listed", "expected"),
    [
        ('"Vennick, Orla" <O@example.org>, t@example.org', [("Vennick, Orla", "o@example.org"), ("", "t@example.org")]),
        (
            "Vennick, Orla J. </O=PORT/CN=OV>, Pellory, Tavish </O=PORT>",
            [("Vennick, Orla J.", ""), ("Pellory, Tavish", "")],
        ),
        ("Orla Vennick/HQ/Port@PORT, Tavish Pellory, Jr.", [("Orla Vennick", ""), ("Tavish Pellory, Jr.", "")]),
        ("o at example.org (Orla Vennick)", [("Orla Vennick", "o@example.org")]),
        (
            "=?utf-8?q?Dub=C3=A9rault=2C?= =?iso-8859-1?q?_Ren=E9e?= <r@example.org>",
            [("Dubérault, Renée", "r@example.org")],
        ),
        ("ovennick <ovennick@example.org>", [("", "ovennick@example.org")]),
        ("undisclosed-recipients:;", []),
    ],
)
def test_lists_of_addressees(listed, expected):
    assert [one[1:] for one in addressees("recipient", listed)] == expected


def test_names_that_a_dump_moved_aside_return_to_their_addresses():
    header = {"to": "tavish.pellory@example.org, desk@example.org, orla.vennick@example.org"}
    assert [one.name for one in participants(header | {"x-to": "Orla J Vennick, Tavish Pellory"})] == [
        "Tavish Pellory",
        "",
        "Orla J Vennick",
    ]


@pytest.mark.parametrize(
    "sender", ["Orla Vennick via Ferries <list@example.org>", "Orla Vennick <noreply@example.org>"]
)
def test_an_address_that_many_write_from_identifies_nobody(sender):
    assert participants({"from": sender}) == (("sender", "Orla Vennick", ""),)


SAVED = (
    "From:\tOrla Vennick\r\nSent:\tMonday, May 7, 2001 8:23 AM\r\nTo:\tHal Tom\r\nSubject:\tFerry\r\n\r\nAsk Corin.\r\n"
)


@pytest.mark.parametrize("name", ["a.txt", "17.", "a.jsonl"])
def test_a_message_as_text_keeps_its_offsets(write, read, name):
    write(f"in/{name}", json.dumps({"message": SAVED}) if name == "a.jsonl" else SAVED)
    (document,) = read(write("in/.hidden", "").parent)
    assert (document.text.split(), document.text.index("Corin")) == (["Ask", "Corin."], SAVED.index("Corin"))
    assert (document.date, document.title) == ("2001-05-07", "Ferry")
    assert [one[:2] for one in document.participants] == [("sender", "Orla Vennick"), ("recipient", "Hal Tom")]
