import re

from corpora.document import Document, Participant
from entitydb.mention import Mention
from pipeline.headers import Searched


def mentions(*documents):
    searched = Searched(lambda: documents, participants=True)
    found = [
        Mention(each.id, *match.span(), match[0], each.date)
        for each in searched.documents()
        for match in re.finditer("Vennick", each.text)
    ]
    return len(found), list(searched.in_documents(found))


def test_a_headlines_names_index_the_headline_unless_the_text_opens_with_it():
    _, found = mentions(
        Document("a", "So Vennick left.", title="Mayor Vennick quits"),
        Document("b", "<h1>Vennick  wins</h1> She did.", title="Vennick wins"),
    )
    assert [(each.doc_id, each.origin, each.start) for each in found] == [
        ("a", "title", 6),
        ("a", "text", 3),
        ("b", "text", 4),
    ]


def test_an_exact_copy_is_searched_once_and_keeps_its_own_date():
    searches, found = mentions(
        Document("a", "Vennick left.", "2020-01-01"), Document("b", "Vennick left.", "2020-02-02")
    )
    assert (searches, [(each.doc_id, each.date) for each in found]) == (1, [("a", "2020-01-01"), ("b", "2020-02-02")])


def test_participants_are_named_by_their_name_or_their_address():
    participants = (
        Participant("byline", "Orla Vennick and Tavish Pellory"),
        Participant("sender", "", "ilse.m.halvorne@example.org"),
        Participant("recipient", "", "ih77@example.org"),
        Participant("recipient", "", "cq@example.org"),
    )
    later = Document("b", "Hi.", participants=(Participant("sender", "Corin Quill", "cq@example.org"),))
    _, found = mentions(Document("a", "Hello.", participants=participants), later)
    assert [(each.origin, each.text, each.handle) for each in found] == [
        ("byline", "Orla Vennick", ""),
        ("byline", "Tavish Pellory", ""),
        ("sender", "Ilse M Halvorne", "ilse.m.halvorne@example.org"),
        ("recipient", "", "ih77@example.org"),
        ("recipient", "Corin Quill", "cq@example.org"),
        ("sender", "Corin Quill", "cq@example.org"),
    ]
