import json

import pytest

from corpora.document import Participant

STORY = "Orla Vennick opened the new bridge on Monday."
DAY = "Tue Mar 13 10:00:00 +0000 2018"
PUBLIC = ["https://www.w3.org/ns/activitystreams#Public"]


@pytest.mark.parametrize(
    "row",
    [
        {"image_alt_text": "A photo by Edmund Ostwick of the bridge and the crowd on it", "article": STORY},
        {"button_text": "More", "teaser_text": "Read on", "story": STORY},
        {"article": "17", "article_body": STORY},
        {"body": "", "message": STORY},
        {"text": STORY, "content": f"<div>{STORY * 9}</div>"},
    ],
)
def test_the_column_that_holds_the_text_is_found(write, read, row):
    assert read(write("a.jsonl", json.dumps(row)))[0].text == STORY


def test_every_other_column_is_kept(write, read_whole):
    row = {"id": 1, "text": "x", "Section": "Local", "Link": "https://example.org/a", "n": 7.0, "tags": ["a", "b"]}
    (document,) = read_whole(write("a.jsonl", json.dumps(row | {"place": {"town": "Eastmere"}, "none": None})))
    assert document.columns == {
        "Section": "Local",
        "url": row["Link"],
        "n": "7",
        "tags": "a; b",
        "place.town": "Eastmere",
    }


def test_columns_of_people_give_participants(write, read):
    row = {"text": "x", "authors": [{"name": "By Ilse Marrowby"}, "Ren&eacute;e Dub"], "speaker": "ZoÃ« Kestner"}
    row |= {"From": "Vennick, Orla <ORLA@example.org>", "To": "tavish@example.org", "CC": "Corin Halvorne"}
    assert read(write("a.jsonl", json.dumps(row)))[0].participants == (
        Participant("sender", "Vennick, Orla", "orla@example.org"),
        Participant("recipient", "", "tavish@example.org"),
        Participant("recipient", "Corin Halvorne"),
        Participant("byline", "Ilse Marrowby"),
        Participant("byline", "Renée Dub"),
        Participant("speaker", "Zoë Kestner"),
    )


@pytest.mark.parametrize(
    ("table", "options", "orders"),
    [
        ("chapter,text\n9,x\nXIV,y\nChapter 15,z\nEpilogue,w\n", {}, [9, 14, 15, None]),
        ("season,episode,text\n1,9,x\n2,1,y\n", {}, [109, 201]),
        ("day,text\n1,x\n2,y\n", {}, [1, 2]),
        ("round,text\n1,x\n2,y\n", {"date_column": "round"}, [1, 2]),
    ],
)
def test_a_numbered_column_gives_the_order(write, read, table, options, orders):
    assert [(one.date, one.order) for one in read(write("a.csv", table), **options)] == [(None, n) for n in orders]


@pytest.mark.parametrize(
    ("name", "day"),
    [
        ("date=2020-03-01/part-0.csv", "2020-03-01"),
        ("date=2020-03-01%2000%3A00%3A00/part-0.csv", "2020-03-01"),
        ("year=2020/month=3/day=1/part-0.csv", "2020-03-01"),
        ("2020/03/01/posts.csv", "2020-03-01"),
        ("general/2020-03-01.csv", "2020-03-01"),
        ("export-2020-03-01.csv", None),
    ],
)
def test_a_folder_partitioned_by_date_keeps_its_dates(write, read, tmp_path, name, day):
    write(f"in/{name}", "text\nx\n")
    assert read(tmp_path / "in")[0].date == day


def toot(text, **audience):
    return {"type": "Create", "published": "2018-03-13", "object": {"type": "Note", "content": text}, **audience}


def rendered(text, **state):
    return {"date": "2018-03-13T09:00:00", "content": {"rendered": text}, "excerpt": {"rendered": "x"}, **state}


CHAT = [
    {"id": 1, "type": "service", "date": "2018-03-13", "text": ""},
    {"id": 2, "type": "message", "date": "2018-03-13", "text": ["Orla ", {"text": "Vennick"}, STORY[12:]]},
]
EXPORTS = {
    "stream.jsonl": [
        {"delete": {"status": {"id": 1}}},
        {"created_at": DAY, "text": "Orla V…", "truncated": True, "extended_tweet": {"full_text": STORY}},
    ],
    "retweet.jsonl": [{"created_at": DAY, "id_str": "1", "full_text": "RT…", "retweeted_status": {"full_text": STORY}}],
    "pages.jsonl": [{"data": [{"created_at": DAY, "text": "…", "note_tweet": {"text": STORY}}], "meta": {}}],
    "tweets.js": [{"tweet": {"id_str": "1", "created_at": DAY, "full_text": STORY}}],
    "reddit.jsonl": [{"link_flair_text": "Local", "selftext": STORY, "subreddit": "a", "created_utc": 1520935200}],
    "listing.json": {"data": {"children": [{"data": {"body": STORY, "subreddit": "a", "created_utc": 1520935200.0}}]}},
    "telegram.json": {"name": "Desk", "type": "public_channel", "messages": CHAT},
    "account.json": {
        "contacts": {"list": [{"first_name": "x"}]},
        "chats": {"list": [{"name": "a", "type": "private_group", "messages": CHAT}]},
    },
    "outbox.json": {
        "orderedItems": [
            {"type": "Announce", "published": "2018-03-13", "object": "https://example.org/1"},
            toot("Secret", to=["https://example.org/hal"], cc=[]),
            toot(STORY, to=["https://example.org/followers"], cc=PUBLIC),
        ]
    },
    "wordpress.json": [rendered("Secret", status="draft"), rendered(STORY, status="publish", type="post")],
    "facebook.json": {
        "participants": [{"name": "Hal"}],
        "messages": [
            {"sender_name": "Hal", "timestamp_ms": 1520935200000, "photos": []},
            {"sender_name": "Hal", "timestamp_ms": 1520935200000, "content": STORY},
        ],
    },
}


@pytest.mark.parametrize("name", EXPORTS)
def test_a_social_export_gives_its_whole_public_texts(write, read, name):
    export = EXPORTS[name]
    content = "\n".join(map(json.dumps, export)) if name.endswith(".jsonl") else json.dumps(export)
    path = write(name, "window.YTD.tweets.part0 = " * name.endswith(".js") + content)
    assert [(document.text, document.date) for document in read(path)] == [(STORY, "2018-03-13")]


def test_a_tweets_author_is_its_sender_and_its_source(write, read):
    tweet = {"created_at": DAY, "id_str": "1", "text": "x", "source": "An app"}
    line = json.dumps(tweet | {"user": {"name": "Ilse Marrowby", "screen_name": "Ilse"}})
    first, copy = read(write("a.jsonl", f"{line}\n{line}"))
    assert (first.source, first.participants) == ("Ilse", (Participant("sender", "Ilse Marrowby", "@ilse"),))
    assert (first.id, copy.id) == ("1", "row-2")
