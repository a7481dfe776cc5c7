import re
from collections import Counter

import pytest

from corpora import named
from corpora.errors import InputError
from corpora.named import NAMES, named_corpus
from corpora.readers import read_gold, read_prototypes

CMU = '"","documents","docname","rating","day","blog"\n"1","Nadia won.","a1","Liberal",60,"at"\n'


@pytest.fixture(autouse=True)
def downloads(tmp_path, monkeypatch, write):
    asked = []

    def fetch(download, folder):
        asked.append(download)
        return write(folder / download.file_name, CMU)

    monkeypatch.setenv("ENTITYDB_DATA", str(tmp_path / "corpora"))
    monkeypatch.setattr(named, "fetch", fetch)
    return asked


def test_an_unknown_name_lists_the_known_ones():
    assert NAMES == ("blogs2008", "congress2008", "news2012", "sample")
    with pytest.raises(InputError, match="blogs2008, congress2008, news2012, sample"):
        named_corpus("../sample")


def test_the_sample_is_dated_and_says_it_is_invented(read):
    corpus = named_corpus("sample")
    documents = read(corpus.input)
    assert len(documents) == 50
    assert len({document.date[:7] for document in documents}) == 12
    assert "invented" in corpus.notes[0]


def test_the_samples_lists_match_its_text(read):
    corpus = named_corpus("sample")
    words = Counter(re.findall(r"\w+", " ".join(document.text for document in read(corpus.input))))
    for person in read_gold(corpus.gold_list).people:
        assert all(words[token.rstrip(".")] for token in person.tokens), person
        assert all(words[word.rstrip(".")] >= 4 for word in person.name.split()), person
    assert all(words[cell.rstrip(".")] for row in read_prototypes(corpus.prototypes)[1] for cell in row if cell)


def test_stand_in_posts_are_scored_on_the_labels_beside_them(write, downloads):
    posts = write("corpora/blogs2008/posts.jsonl", '{"text": "x"}')
    write("corpora/blogs2008/gold_list.csv", "name,tokens")
    assert named_corpus("blogs2008").labelled is None
    labels = write("gold/blogs2008.jsonl.gz", "")
    corpus = named_corpus("blogs2008")
    assert (corpus.input, corpus.labelled, downloads) == (posts, labels, [])
    assert len(read_gold(corpus.gold_list).people) == 100
    assert len(read_prototypes(corpus.prototypes)[1]) == 5


def test_missing_blogs_are_downloaded_once_and_the_gold_lists_origin_is_noted(write, read, downloads):
    write("gold/blogs2008.jsonl.gz", "")
    corpus = named_corpus("blogs2008")
    assert named_corpus("blogs2008") == corpus
    assert [download.git_blob_sha1 for download in downloads] == ["e01c59ebef0a301c07d55ea0a27f984dc3a60886"]
    assert corpus.labelled is None
    assert "gold list was made from 884 stand-in posts" in corpus.notes[0]
    assert read(corpus.input)[0][:4] == ("a1", "Nadia won.", "2008-02-29", "at")


def test_a_corpus_of_several_files_is_its_folder(write):
    write("corpora/news2012/a.txt", "x")
    folder = write("corpora/news2012/b.txt", "y").parent
    assert named_corpus("news2012").input == folder


def test_a_corpus_with_no_download_says_where_it_goes(tmp_path):
    with pytest.raises(InputError, match="ENTITYDB_DATA") as raised:
        named_corpus("news2012")
    assert str(tmp_path / "corpora" / "news2012") in str(raised.value)
