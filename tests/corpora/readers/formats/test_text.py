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
    assert read(path)[0][:5] == (name, "Hal left.\n\nZoë won.", "2008-01-02", "Courier", "Wall: holds")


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


PROSE = "Orla Vennick opened the new bridge on Monday, and the crowd stood in the rain to hear her speak. "


@pytest.mark.parametrize(
    "body",
    [
        '<aside><time datetime="2024-06-30"></time></aside><main><time datetime="2011-03-14"></time>Hal</main>',
        '<article><time datetime="2011-03-14"></time>Hal</article><p><time datetime="2019-09-09"></time>',
        '<div id="comments"><time datetime="2019-09-09"></time></div><time datetime="2011-03-14"></time>Hal',
    ],
)
def test_a_sidebar_or_a_comment_does_not_date_a_page(write, read, body):
    assert read(write("a.html", f"<body>{body}"))[0].date == "2011-03-14"


def test_a_page_with_only_its_comments_dates_takes_its_names(write, read):
    html = '<body><main>Hal</main><section><time datetime="2019-09-09">Late</time></section>'
    assert read(write("2011-05-14-a.html", html))[0].date == "2011-05-14"


@pytest.mark.parametrize("saved_as", ["cp1250", "utf-8"])
def test_a_declared_charset_holds_unless_the_page_was_saved_again(write, read, saved_as):
    assert read(write("a.html", '<meta charset="windows-1250">Łucja Wałęsiak', saved_as))[0].text == "Łucja Wałęsiak"


def test_a_footnote_mark_is_no_part_of_a_name(write, read):
    html = "<p><span>E</span>d Ostwick<sup><a href='#n'>[1]</a></sup> came 2<sup>nd</sup>."
    assert read(write("a.html", html))[0].text == "Ed Ostwick came 2nd."


def test_the_article_is_found_among_a_sites_menus(write, read):
    menu = "".join(f'<li><a href="/{number}">More from Ilse Marrowby on page {number}</a>' for number in range(9))
    story = f'<p>{PROSE * 3}<p><a href="/t">Tavish Pellory</a><p>Later on, {PROSE * 2}'
    text = read(write("a.html", f"<body><div><ul>{menu}</ul></div><div>{story}</div><div><ul>{menu}</ul></div>"))[
        0
    ].text
    assert (text.count("Vennick"), text.count("Pellory"), text.count("Marrowby")) == (5, 1, 0)


def test_front_matter_gives_a_byline_and_further_columns(write, read_whole):
    (document,) = read_whole(write("a.md", "---\nauthor: Ilse Marrowby\ntags: [sea, wall]\ndate: soon\n---\nx"))
    assert document.participants == (("byline", "Ilse Marrowby", ""),)
    assert (document.date, document.columns) == (None, {"tags": "sea; wall", "date as written": "soon"})
