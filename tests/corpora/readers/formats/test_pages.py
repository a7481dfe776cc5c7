import pytest

from corpora.document import Document

FRONT_MATTER = {
    "YAML": "--- \ntitle: 'Wall: holds'\ndate: 2008-01-02 23:00:00 -0700\nsource: Courier\ntags:\n- sea\n---\n",
    "broken YAML": "---\r\ntitle: Wall: holds\r\ndate: Jan 2, 2008 10:06 am\r\nauthor: Courier\r\n---\r\n",
    "TOML": '+++\ntitle = "Wall: holds"\ndate = 2008-01-02\nsite = "Courier"\n+++\n',
}


@pytest.mark.parametrize("kind", FRONT_MATTER)
@pytest.mark.parametrize("name", ["a.md", "a.html"])
def test_front_matter(write, read, kind, name):
    path = write(name, FRONT_MATTER[kind] + "Hal left.\n\n<b>Zoë</b> won.")
    assert read(path) == [Document(name, "Hal left.\n\nZoë won.", "2008-01-02", "Courier", "Wall: holds")]


def test_offsets_into_plain_text_index_the_file(write, read):
    content = FRONT_MATTER["broken YAML"] + "Hal left.\r\n"
    (document,) = read(write("a.txt", content))
    assert (document.text.index("Hal"), document.text.lstrip()) == (content.index("Hal"), "Hal left.\r\n")


def test_an_old_jekyll_post(write, read):
    path = write("2008-01-02-a.md", '---\npublished: true\ntitle: "\\xE2\\x80\\x98No\\xE2\\x80\\x99"\n---\nx')
    assert read(path) == [Document(path.name, "x", "2008-01-02", None, "‘No’")]


@pytest.mark.parametrize("opening", ["Hal left.", "Hal said: I am leaving, and Zoë stays."])
def test_prose_between_rules_is_not_front_matter(write, read, opening):
    assert opening in read(write("a.md", f"---\n{opening}\n---\nZoë won."))[0].text


def test_markdown_loses_its_markup(write, read):
    markdown = (
        "# Wall\n[Nadia\nFerreiro](http://a.invalid/Hal) **won**{% cut %}.\n\n\t<p>O&apos;Hara</p>\n\n- Hal\n- Tom"
    )
    assert read(write("a.md", markdown))[0].text == "Wall\n\nNadia Ferreiro won.\n\nO'Hara\n\nHal\n\nTom"


def test_a_web_page(write, read):
    html = """<!doctype html><html><head><title>The  wall</title><style>p {}</style>
    <meta property="article:published_time" content="2008-01-02T10:00Z"><meta property="og:site_name" content="Courier">
    </head><body><nav>Home</nav><h1>Wall</h1><p>Na<i>dia</i>
    Ferreiro<!-- Hal --> won<script>var Tom</script>.<br>Zo&euml;<table><tr><td>Hal<td>Tom</table>
    <footer>Contact</footer></body></html><p>Late"""
    text = "Wall\n\nNadia Ferreiro won.\nZoë\n\nHal\n\nTom\n\nLate"
    assert read(write("a.html", html)) == [Document("a.html", text, "2008-01-02", "Courier", "The wall")]


@pytest.mark.parametrize("html", ["<font>" * 500 + "Hal left", "Hal\0 left", '<meta charset="koi8-r">Hal left'])
def test_untidy_html_keeps_its_text(write, read, html):
    assert read(write("a.html", html))[0].text.replace("\ufffd", "") == "Hal left"


@pytest.mark.parametrize("name", ["a.html", "a.md", "a.txt"])
def test_an_empty_page_is_an_empty_document(write, read, name):
    assert read(write(name, "")) == [Document(name, "")]


def test_pages_settle_the_order_of_their_dates_together(write, read):
    write("in/a.md", "---\nid: first\ndate: 01/02/2008\n---\nx")
    documents = read(write("in/b.md", "---\ndate: 13/02/2008\n---\nx").parent)
    assert [(document.id, document.date) for document in documents] == [("first", "2008-02-01"), ("b.md", "2008-02-13")]


@pytest.mark.parametrize(
    "tag", ['<script>{"datePublished": "2008-01-02T10:00Z"}</script>', '<time datetime="2008-01-02"></time>']
)
def test_other_places_for_a_pages_date(write, read, tag):
    assert read(write("a.html", tag + "Hal")) == [Document("a.html", "Hal", "2008-01-02")]
