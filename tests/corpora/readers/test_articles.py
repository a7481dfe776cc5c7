import pytest

from tests.drawn_pdf import pdf

BODY = "Orla Vennick opened the bridge.\n\nVENNICK: It was overdue.\n\nUPDATE: It is shut.\nSubject: rust."
NEXIS = """
                   {n} of 2 DOCUMENTS

                   The Eastmere Courier

                March 2{n}, 2008 Friday
                        Edition 1;
                          Coast

Bridge opens
at last

BYLINE: Ilse Marrowby

SECTION: Local

LENGTH: 9 words

DATELINE: EASTMERE

{body}

LOAD-DATE: April 1, 2008

            Copyright 2008 Eastmere Press
"""
GERMAN_NEXIS = (
    NEXIS.replace("{n} of 2 DOCUMENTS", "Dokument {n} von 2")
    .replace("March 2{n}, 2008 Friday", "Freitag 2{n}. März 2008")
    .replace("BYLINE", "AUTOR")
    .replace("SECTION", "RUBRIK")
    .replace("LENGTH", "LÄNGE")
    .replace("LOAD-DATE: April 1, 2008", "UPDATE: 1. April 2008\n\nSPRACHE: GERMAN")
)
NEXIS_UNI = """
Bridge opens at last
The Eastmere Courier
March 2{n}, 2008 Friday
Final Edition

Copyright 2008 Eastmere Press
Section:\xa0Local
Length:\xa09 words
Byline:\xa0Ilse Marrowby
Body

{body}

Classification

Person:\xa0EDMUND OSTWICK (79%)

End of Document
"""
FACTIVA = """
Local
Bridge opens at last
By Ilse Marrowby
1,009 words
2{n} March 2008
10:15
The Eastmere Courier
EASTCO
English
(c) 2008 Eastmere Press

{body}

Document EASTCO0020080325e43p0000{n}
"""
FACTIVA_INDEXED = """
SE\tLocal
HD\tBridge opens at last
BY\tIlse Marrowby
WC\t9 words
PD\t2{n} March 2008
SN\tThe Eastmere Courier
CY\t(c) 2008 Eastmere Press
LP\t{body}
NS\tgcat : Edmund Ostwick
AN\tDocument EASTCO0020080325e43p0000{n}
"""
PROQUEST = """
____________________________________________________________

Bridge opens at last

Author: Ilse Marrowby

Publication info: The Eastmere Courier ; Eastmere 2{n} Mar 2008: 3.

https://example.org/docview/{n}

Abstract: A bridge opens.

Links: none

Full text: {body}

Subject: Bridges

People: Ostwick, Edmund

Title: Bridge opens at last

Publication title: The Eastmere Courier

Publication date: Mar 2{n}, 2008

Section: Local

ProQuest document ID: {n}

Database: Newsstream
"""
LAYOUTS = [NEXIS, GERMAN_NEXIS, NEXIS_UNI, FACTIVA, FACTIVA_INDEXED, PROQUEST]


def download(layout):
    cover = "Request of Edmund Ostwick\nSearch Terms: bridge and tunnel and ferry and pier, in any of the papers\n"
    return cover + "".join(layout.format(n=number, body=BODY) for number in (1, 2))


@pytest.mark.parametrize("layout", LAYOUTS, ids=range(len(LAYOUTS)))
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_a_download_is_cut_into_its_articles(write, read_whole, layout, line_end):
    articles = read_whole(write("a.txt", download(layout).replace("\n", line_end)))
    assert [article[:5] for article in articles] == [
        (
            f"a.txt#{n}",
            BODY.replace("\n", line_end) if "\n" in line_end else BODY,
            f"2008-03-2{n}",
            "The Eastmere Courier",
            "Bridge opens at last",
        )
        for n in (1, 2)
    ]
    assert {(article.participants, article.columns["section"]) for article in articles} == {
        ((("byline", "Ilse Marrowby", ""),), "Local")
    }


def test_factivas_page_tells_a_headline_by_its_tag(write, read):
    lines = FACTIVA.format(n=1, body="Hal left.").strip().split("\n")
    html = "<div>Local</div><div id='hd'>Two Words</div><div class='author'>Hal Tom</div><div>From Our Own Man</div>"
    html += "".join(f"<p>{line}</p>" for line in lines[3:] if line).replace("<p>Hal", "<p class='articleParagraph'>Hal")
    (article,) = read(write("a.html", f"<div id='article-1'><div class='article enArticle'>{html}</div></div>"))
    assert (article.title, article.participants[0].name, article.text) == ("Two Words", "Hal Tom", "Hal left.")


def test_an_article_in_a_pdf_keeps_its_page_number(write, read):
    pages = [NEXIS_UNI.format(n=n, body="Hal left.").replace("\xa0", " ").split("\n") for n in (1, 2)]
    drawn = [[(72, 72 + 14 * at, line) for at, line in enumerate(page)] for page in pages]
    assert [(one.text, one.pages) for one in read(write("a.pdf", pdf(*drawn)))] == [
        ("Hal left.", (0,)),
        ("Hal left.", (0, 0)),
    ]


def test_a_text_that_only_speaks_of_downloads_stays_whole(write, read):
    text = "We used ProQuest.\n____________________________\nLength: 9\nEnd of Document\n"
    assert [document.text for document in read(write("a.txt", text))] == [text]


@pytest.mark.parametrize("heading", ["CHAPTER {}.", "Chapter {}: The Bridge", "Kapitel {}", "{}"])
def test_a_long_book_is_cut_at_its_chapters(write, read_whole, heading):
    headings = [heading.format(number) for number in ("I", "II", "III", "IV")]
    prose = "\n\nChapter and verse were given by Hal, as in\nchapter I\nof the book. " * 200
    book = "Contents\n\n" + "\n\n".join(headings) + "\n\nPreface" + prose + "".join(f"\n\n{h}{prose}" for h in headings)
    chapters = read_whole(write("book.txt", book))
    assert [(one.id, one.order) for one in chapters] == [(f"book.txt#{n}", n) for n in range(5)]
    assert "".join(chapter.text for chapter in chapters) == book
    assert book[int(chapters[2].columns["offset in file"]) :].startswith(headings[1])


def test_a_short_text_keeps_its_chapters_and_its_name_gives_its_order(write, read):
    (document,) = read(write("episode_12.txt", "".join(f"Chapter {n}\n\n{'Hal left. ' * 99}\n\n" for n in (1, 2, 3))))
    assert document.order == 12
