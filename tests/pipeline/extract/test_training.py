from corpora.document import Document, Span
from pipeline.extract.classifier import load_classifier
from pipeline.extract.corpus import Corpus
from pipeline.extract.extraction import ask, mentions
from pipeline.extract.people import PeopleSearch
from pipeline.extract.samples import DAMAGE, Sample
from pipeline.extract.training import train


def story(number, person):
    text = f"On day {number} Mr. {person} Vennick spoke at Zortek Hall.\nThen Brixham fell."
    start = text.index(person)
    return Document(str(number), text, mentions=(Span(start, start + len(f"{person} Vennick"), "PER", "NAM"),))


def test_the_classifier_learns_to_overrule_the_tagger_and_is_saved_whole(script, tmp_path):
    script(PER="(?:Orla|Ilse|Corin) Vennick|Brixham")
    documents = [story(number, person) for number, person in enumerate(["Orla", "Ilse", "Corin"] * 4)]
    answers = {}
    trained = train([Sample(documents, screened=False)], answers)
    trained.save(tmp_path / "weights.json")
    loaded = load_classifier(tmp_path / "weights.json")
    assert loaded == trained
    assert list(map(list, trained)) == list(map(list, load_classifier())), "The features changed: fit them again."
    search = PeopleSearch(Corpus(lambda: documents, tagger="multilingual"), answers, screened=False, classifier=loaded)
    for questions in search.rounds():
        ask("multilingual", questions, answers)
    assert [mention.text for mention in mentions(search)] == [
        f"Mr. {name} Vennick" for name in ("Orla", "Ilse", "Corin") * 4
    ]


def test_labels_follow_their_names_through_damage():
    document = Document("a", "Straße.\n\nOrla Vennick left.", mentions=(Span(9, 21, "PER", "NAM"),))
    for damage in DAMAGE.values():
        damaged = damage(document)
        assert damaged.text != document.text
        assert damaged.text[slice(*damaged.mentions[0][:2])].title() == "Orla Vennick"
