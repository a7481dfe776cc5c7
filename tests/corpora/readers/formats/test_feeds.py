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
    assert any("Left out 1 WordPress" in note and "attachment" in note for note in notes)


@pytest.mark.parametrize("title", ["Wall & sea", "Wall &#55357;&#xDE00;"])
def test_a_feed_that_is_not_quite_xml_is_read(write, read, title):
    assert read(write("a.xml", (RSS % "utf-8").replace("Wall", title)))[0].text == EXPECTED[0].text


@pytest.mark.parametrize(("xml", "cause"), [(WORDPRESS[:-90], "cut short"), ("<people/>", "not an RSS")])
def test_what_is_not_a_whole_feed_is_refused(write, read, xml, cause):
    with pytest.raises(InputError, match=cause):
        read(write("a.xml", xml))
