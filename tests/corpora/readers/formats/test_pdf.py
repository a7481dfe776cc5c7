import io
import shutil

import pytest

from corpora.errors import InputError
from pipeline.parallel import Memo, Workers
from tests.drawn_pdf import pdf

LEFT = [f"left column, where line {n} runs on and on" for n in range(6)]
RIGHT = [f"right column, where line {n} runs on as well" for n in range(6)]


def lines(texts, *, x=72, y=100):
    return [(x, y + 12 * number, text) for number, text in enumerate(texts)]


def test_a_name_runs_on_over_lines_and_pages_without_their_heads(write, read_whole):
    bodies = [
        ["The bridge was opened on Monday by Orla", "Vennick, who then gave the floor to Tavish"],
        ["Pellory, and he spoke of the ferry."],
        ["So it ended."],
    ]
    pages = [
        [(72, 75, f"The Ostwick Papers, {n + 7}"), *lines(body, y=90), (300, 760, f"- {n} -")]
        for n, body in enumerate(bodies, 1)
    ]
    (document,) = read_whole(write("a.pdf", pdf(*pages)))
    assert document.text == " ".join(bodies[0] + bodies[1]) + "\n\nSo it ended."
    assert [document.text[start:].split()[0] for start in document.pages] == ["The", "Pellory,", "So"]
    assert document.columns == {"running heads": "The Ostwick Papers, #"}


def test_pages_read_in_parts_give_the_same_document(write, read_whole, tmp_path):
    path = write("a.pdf", pdf(*(lines(f"{line} at {'x' * page}" for line in LEFT) for page in range(1, 70))))
    memo = Memo(tmp_path / "memo", earlier=None, workers=Workers(1))
    (document,) = read_whole(path, cached_map=memo.map)
    assert [document] == read_whole(path)
    assert len(document.pages) == 69


def test_lists_and_paragraphs_keep_their_breaks(write, read):
    page = lines(["Orla Vennick", "Tavish Pellory", "", "Corin Halvorne"])
    assert read(write("a.pdf", pdf(page)))[0].text == "Orla Vennick\nTavish Pellory\n\nCorin Halvorne"


@pytest.mark.parametrize("across", [False, True])
def test_columns_are_read_one_after_the_other(write, read, across):
    columns = lines(LEFT, y=130) + lines(RIGHT, x=320, y=130)
    title = (200, 100, "A title that stands over both the columns")
    text = read(write("a.pdf", pdf([title, *(sorted(columns, key=lambda line: line[1]) if across else columns)])))[
        0
    ].text
    assert text.split() == " ".join([title[2], *LEFT, *RIGHT]).split()


@pytest.mark.parametrize(("y", "is_head"), [(40, True), (76, False)])
def test_on_a_single_page_a_head_shows_by_its_place(write, read, y, is_head):
    text = read(write("a.pdf", pdf([(72, y, "Edmund Ostwick"), *lines(LEFT), (300, 760, "Page 1 of 1")])))[0].text
    assert ("Ostwick" in text, "Page" in text) == (not is_head, False)


def test_narrow_margins_lose_no_text(write, read):
    pages = [lines(LEFT, y=40), lines(["Ostwick.", "", "", *RIGHT], y=40), lines([text[::-1] for text in LEFT], y=40)]
    assert "Ostwick" in read(write("a.pdf", pdf(*pages)))[0].text


def test_a_tagged_footer_is_left_out(write, read):
    page = "BT /F 10 Tf 72 90 Td (Hal) Tj ET /Artifact BMC BT /F 10 Tf 72 76 Td (Ostwick) Tj ET EMC"
    assert read(write("a.pdf", pdf(page)))[0].text == "Hal"


def test_a_locked_file_says_so(write, read):
    lock = f"/ID[<00><00>]/Encrypt<</Filter/Standard/V 1/R 2/P -1/O<{'1' * 64}>/U<{'2' * 64}>>>"
    with pytest.raises(InputError, match="locked by a password"):
        read(write("a.pdf", pdf(lines(["x"]), trailer=lock)))


@pytest.fixture
def scan(write):
    import pypdfium2

    page = pypdfium2.PdfDocument(pdf(lines(["The bridge was opened on Monday by Orla Vennick."])))[0]
    page.render(scale=3, grayscale=True).to_pil().save(content := io.BytesIO(), "PDF", resolution=216)
    return write("scan.pdf", content.getvalue())


@pytest.mark.skipif(not shutil.which("tesseract"), reason="needs Tesseract")
def test_a_scan_goes_through_tesseract(scan, read, notes):
    assert "Monday by Orla Vennick" in read(scan)[0].text
    assert any("Tesseract" in note and "scan.pdf" in note for note in notes)


def test_without_tesseract_a_scan_is_named_with_the_remedy(scan, read, monkeypatch):
    monkeypatch.setenv("PATH", "")
    with pytest.raises(InputError, match=r"scan\.pdf is a scan.*Install Tesseract"):
        read(scan)
