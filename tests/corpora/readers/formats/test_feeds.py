import pytest

from corpora.document import Document
from corpora.errors import InputError

RSS = """<?xml version="1.0" encoding="%s"?><rss version="2.0"><channel><title>Courier</title>
<item><guid isPermaLink="false">a</guid><title>Wall</title><pubDate>Wed, 02 Jan 2008 23:00:00 -0800</pubDate>
<description>&lt;p&gt;Zoë&amp;nbsp;won.&lt;/p&gt;&lt;p&gt;Hal left.&lt;/p&gt;</description></item></channel></rss>"""
ATOM = """<feed xmlns="http://www.w3.org/2005/Atom"><title>Courier</title><entry><id>a</id><title>Wall</title>
<updated>2008-01-02T23:00:00-08:00</updated><summary>Zoë</summary><content type="xhtml">
<div xmlns="http://www.w3.org/1999/xhtml"><p>Zoë&#160;won.</p><p>Hal left.</p></div></content></entry></feed>"""
WORDPRESS = """<rss version="2.0" xmlns:content="http://purl.org/rss/1.0/modules/content/"
xmlns:excerpt="http://wordpress.org/export/1.2/excerpt/" xmlns:wp="http://wordpress.org/export/1.2/">
<channel><title>Courier</title><wp:author><wp:author_login>x</wp:author_login></wp:author>
<item><title>Wall</title><guid isPermaLink="false">a</guid><pubDate>Thu, 03 Jan 2008 07:00:00 +0000</pubDate>
<description></description><content:encoded><![CDATA[[caption id="1"]<img src="x">[/caption]Zoë&nbsp;won.

Hal left.]]></content:encoded><excerpt:encoded><![CDATA[Zoë]]></excerpt:encoded>
<wp:post_date><![CDATA[2008-01-02 23:00:00]]></wp:post_date><wp:status>publish</wp:status>
<wp:post_type>post</wp:post_type>
<wp:comment><wp:comment_content>A reader's remark, longer than the post.</wp:comment_content></wp:comment></item>
<item><title>photo</title><guid>b</guid><wp:post_type>attachment</wp:post_type></item></channel></rss>"""
EXPECTED = [Document("a", "Zoë\xa0won.\n\nHal left.", "2008-01-02", "Courier", "Wall")]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "iso-8859-1", "macintosh"])
def test_rss(write, read, encoding):
    assert read(write("a.rss", RSS % encoding, encoding)) == EXPECTED


def test_atom(write, read):
    assert read(write("a.atom", ATOM)) == EXPECTED


def test_wordpress(write, read, notes):
    assert read(write("a.xml", WORDPRESS)) == EXPECTED
    assert any("Left out 1 of the items" in note and "attachment" in note for note in notes)


@pytest.mark.parametrize("title", ["Wall & sea", "Wall &#55357;&#xDE00;"])
def test_a_feed_that_is_not_quite_xml_is_read(write, read, title):
    assert read(write("a.xml", (RSS % "utf-8").replace("Wall", title)))[0].text == EXPECTED[0].text


@pytest.mark.parametrize(("xml", "cause"), [(WORDPRESS[:-90], "cut short"), ("<people/>", "not an RSS")])
def test_what_is_not_a_whole_feed_is_refused(write, read, xml, cause):
    with pytest.raises(InputError, match=cause):
        read(write("a.xml", xml))


def rss(*items):
    return (
        "<rss><channel><title>Courier</title>" + "".join(f"<item>{item}</item>" for item in items) + "</channel></rss>"
    )


@pytest.mark.parametrize("broken", ["<!-- b", "<script> b", "<![CDATA[ b", "<b>&nbsp;& \x0b", "</p></div>"])
def test_a_broken_item_swallows_no_other(write, read, broken):
    items = [f"<description>Hal {broken}</description><pubDate>2008-01-02</pubDate>", "<description>Zoë</description>"]
    first, *rest = read(write("a.rss", rss(*items, "<description><![CDATA[Tom]]></description>")))
    assert (first.text[:3], first.date, [document.text for document in rest]) == ("Hal", "2008-01-02", ["Zoë", "Tom"])


def test_an_item_that_is_never_closed_ends_at_the_next(write, read):
    xml = rss("<title>Hal</title>", "<title>Zoë</title>").replace("</item>", "", 1)
    assert [document.text for document in read(write("a.rss", xml))] == ["Hal", "Zoë"]


def test_an_item_may_speak_of_items(write, read):
    assert len(read(write("a.rss", rss("<description><![CDATA[a </item><item> b]]></description>")))) == 1


def test_a_photos_caption_is_not_the_text(write, read):
    item = "<description>Hal won.</description><media:description>Zoë outside the town hall.</media:description>"
    assert read(write("a.rss", rss(item)))[0].text == "Hal won."


@pytest.mark.parametrize(
    ("kind", "status", "password"),
    [
        *[("post", status, "") for status in ("draft", "private", "pending", "future", "trash")],
        *[(kind, "publish", "") for kind in ("feedback", "flamingo_inbound", "shop_order", "some_plugins_form")],
        ("post", "publish", "sesame"),
    ],
)
def test_what_wordpress_does_not_show_is_left_out(write, read, notes, kind, status, password):
    item = "<title>{}</title><wp:post_type>{}</wp:post_type><wp:status>{}</wp:status>"
    item += "<wp:post_password>{}</wp:post_password>"
    xml = rss(item.format("Public", "post", "publish", ""), item.format("Secret", kind, status, password))
    assert [document.text for document in read(write("a.xml", xml))] == ["Public"]
    assert "Left out 1 of" in notes[0]
    assert "sesame" not in notes[0]


def test_only_bloggers_published_posts_are_read(write, read):
    kind = "<category term='http://schemas.google.com/blogger/2008/kind#{}'/>".format
    draft = "<app:control xmlns:app='http://purl.org/atom/app#'><app:draft>yes</app:draft></app:control>"
    newer = "<blogger:type>POST</blogger:type><blogger:status>{}</blogger:status>".format
    marks = [kind("post"), kind("template"), kind("comment"), kind("post") + draft, newer("LIVE"), newer("DRAFT")]
    entries = "".join(f"<entry>{mark}<content>{number}</content></entry>" for number, mark in enumerate(marks))
    assert [document.text for document in read(write("a.xml", f"<feed>{entries}</feed>"))] == ["0", "4"]
