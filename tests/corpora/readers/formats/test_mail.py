import gzip
from email.message import EmailMessage

import pytest

from corpora.errors import InputError
from tests.drawn_pdf import pdf

TEXT = "Ask Zoë Kestner.\nFrom here on, it is hers.\n"


def message(text=TEXT, **encoding):
    mail = EmailMessage()
    mail["From"], mail["To"] = "Renée Dub <renee@example.org>", "Hal Tom <hal@example.org>"
    mail["Subject"], mail["Date"], mail["Message-ID"] = "Café", "Mon, 07 May 2001 23:30:00 -0800", "<1@example.org>"
    mail.set_content(text, **encoding)
    return mail


@pytest.mark.parametrize("name", ["a.eml", "a.txt", "cur/17.M1.host", ".Sent/cur/17", "a.emlx"])
@pytest.mark.parametrize(("charset", "cte"), [("utf-8", "base64"), ("latin-1", "quoted-printable")])
def test_a_message_however_it_was_saved(write, read, tmp_path, name, charset, cte):
    content = bytes(message(charset=charset, cte=cte))
    write(f"in/{name}", b"%d\n%s<plist/>" % (len(content), content) if name == "a.emlx" else content)
    (document,) = read(tmp_path / "in")
    assert document[1:5] == (TEXT, "2001-05-07", None, "Café")
    assert document.participants == (
        ("sender", "Renée Dub", "renee@example.org"),
        ("recipient", "Hal Tom", "hal@example.org"),
    )


@pytest.mark.parametrize("name", ["a.mbox", "Inbox", "a.mbox.gz"])
@pytest.mark.parametrize(("escape", "line_end"), [(b"", b"\n"), (b">", b"\r\n"), (b">", b"\r")])
def test_a_mailbox_gives_every_message_even_a_copy(write, read, name, escape, line_end):
    content = b"From x Mon May  7 23:30:00 2001\n" + bytes(message(cte="8bit")).replace(
        b"\nFrom h", b"\n%sFrom h" % escape
    )
    content = content.replace(b"\n", line_end)
    documents = read(write(name, gzip.compress(content * 2) if name.endswith("gz") else content * 2))
    assert [document[:2] for document in documents] == [(f"{name}#1", TEXT), (f"{name}#2", TEXT)]


def test_a_wrong_or_missing_charset_loses_nothing(write, read):
    content = "From: Renée Dub <r@example.org>\nDate: soon\nContent-Type: text/plain; charset=unheard-of\n\nZoë"
    (document,) = read(write("a.eml", content, "cp1252"))
    assert (document.text, document.date, document.participants[0].name) == ("Zoë", None, "Renée Dub")


def test_of_two_versions_one_is_read_and_html_shows_its_quotes(write, read):
    mail = message("See HTML.")
    mail.add_alternative("<p>Hal agrees with the plan for the ferry.<blockquote>Ask Corin</blockquote>", subtype="html")
    (document,) = read(write("a.eml", bytes(mail)))
    assert document.text.startswith("Hal agrees")
    assert [document.text[start:end].strip() for start, end in document.quoted] == ["Ask Corin"]


def test_attachments_are_documents_with_their_messages_date(write, read_whole, notes, zipped):
    mail = message()
    files = {
        "../minutes.pdf": pdf([(72, 100, "Corin spoke.")]),
        "more.zip": zipped({"a.csv": "text\nIlse wrote."}),
        "dates.csv": b"date,text\n01/02/2008,x",
        "broken.docx": b"x",
        "song.mp3": b"x",
    }
    for name, content in files.items():
        mail.add_attachment(content, maintype="application", subtype="octet-stream", filename=name)
    mail.add_attachment(message("Tavish replied."))
    _, *attached = read_whole(write("a.eml", bytes(mail)))
    assert [(one.id, one.text.strip()) for one in attached] == [
        ("a.eml/minutes.pdf", "Corin spoke."),
        ("a.eml/more.zip/a.csv#1", "Ilse wrote."),
        ("a.eml/message.eml", "Tavish replied."),
    ]
    assert {(one.date, one.source, one.columns["attached to"]) for one in attached} == {("2001-05-07", None, "a.eml")}
    assert all(name in " ".join(notes) for name in ("dates.csv", "broken.docx", "song.mp3"))


def test_an_encrypted_message_is_named(write, read):
    with pytest.raises(InputError, match="encrypted"):
        read(write("a.eml", "From: a@example.org\nContent-Type: application/pkcs7-mime\n\nMIAG"))
