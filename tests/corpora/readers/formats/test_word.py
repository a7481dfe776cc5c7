import pytest

from corpora.errors import InputError

WORD = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
OPEN = 'xmlns:text="urn:oasis:names:tc:opendocument:xmlns:text:1.0" xmlns:office="urn:office"'


def test_word_is_read_with_its_changes_accepted_and_without_its_header(tmp_path, read):
    import docx
    from docx.oxml import parse_xml

    file = docx.Document()
    file.sections[0].header.paragraphs[0].text = "Edmund Ostwick"
    paragraph = file.add_paragraph("Orla ")
    for xml in (
        "<w:del {}><w:r><w:delText>Marrowby</w:delText></w:r></w:del>",
        "<w:r {}><w:txbxContent><w:p><w:r><w:t>In a box</w:t></w:r></w:p></w:txbxContent></w:r>",
        "<w:ins {}><w:r><w:t>Ven</w:t></w:r></w:ins>",
        "<w:r {}><w:instrText>INCLUDETEXT secret.txt</w:instrText><w:t>nick</w:t><w:br/><w:t>won.</w:t></w:r>",
    ):
        paragraph._p.append(parse_xml(xml.format(WORD)))
    row = file.add_table(1, 2).rows[0]
    row.cells[0].text, row.cells[1].text = "Hal", "Tom"
    file.save(tmp_path / "2008-01-02.docx")
    assert read(tmp_path / "2008-01-02.docx")[0][1:3] == ("Orla Vennick\nwon.\n\nIn a box\n\nHal\n\nTom", "2008-01-02")


def test_opendocument_keeps_its_notes_apart(write, read, zipped):
    note = "<text:note><text:note-citation>1</text:note-citation><text:p>Says Hal.</text:p></text:note>"
    comment = "<office:annotation><text:p>Ask Edmund</text:p></office:annotation>"
    body = f"<text:h>Wall</text:h><text:p>Orla<text:s/><text:span>Vennick</text:span>{note}{comment} won.</text:p>"
    path = write("a.odt", zipped({"content.xml": f"<office:text {OPEN}>{body}</office:text>"}))
    assert read(path)[0].text == "Wall\n\nOrla Vennick won.\n\nSays Hal."


def test_an_entity_fetches_no_file(write, read, zipped):
    entity = f'<!DOCTYPE x [<!ENTITY e SYSTEM "{write("secret", "Secret").as_uri()}">]>'
    path = write("a.odt", zipped({"content.xml": f"{entity}<text:p {OPEN}>Hal &e; left</text:p>"}))
    assert read(path)[0].text.split() == ["Hal", "left"]


@pytest.mark.parametrize("name", ["a.rtf", "a.doc"])
def test_rtf(write, read, name):
    rtf = r"{\rtf1\ansi\ansicpg1250{\header Edmund Ostwick\par}\pard \'a3ucja {\b Wa\u322?\u281?siak}\par Hal\line Tom}"
    assert read(write(name, rtf))[0].text == "Łucja Wałęsiak\n\nHal\nTom"
    with pytest.raises(InputError, match="not a whole RTF"):
        read(write(name, rtf[:-5]))
