"""What the corpus and the grammar add to, and take from, a tagger's answers."""

import pytest

from corpora.document import Document
from pipeline.extract.extraction import extract

KNOWN = [f"On day {day} the senator Orla Vennick led a campaign, and Vennick said so." for day in range(6)]


def test_a_surname_that_the_tagger_missed_is_found_by_its_other_uses(script, names):
    script(PER=r"(?:Orla )?Vennick(?! left)")
    assert names(*KNOWN, "We heard Orla Vennick, and then Vennick left.") == ["Orla Vennick", "Vennick"]


def test_a_headline_word_is_trimmed(script, names):
    script(PER="(?:Orla )?Vennick(?: Led)?")
    assert names(*KNOWN, "It said Orla Vennick Led.") == ["Orla Vennick"]


def test_a_banner_is_no_part_of_a_name(script, names):
    script(PER="(?:WATCH )?(?:Orla )?Vennick")
    assert names(*KNOWN, "We watch and watch. See WATCH Vennick now.") == ["Vennick"]


def test_an_everyday_word_before_a_well_known_surname_is_no_given_name(script, names):
    script(PER="(?:Orla |Team |Rose )?Vennick")
    corpus = [f"On day {day} Orla Vennick rose, and her team rose with the team." for day in range(20)]
    assert names(*corpus, "They joined Team Vennick, said Rose Vennick.") == ["Vennick", "Rose Vennick"]


def test_a_stated_alias_is_a_person_wherever_its_document_repeats_it(names):
    text = "The singer Orla Vennick, also known as Zorvolt, sang on Friday. Zorvolt returns in May."
    assert names(text) == ["Orla Vennick", "Zorvolt", "Zorvolt"]


def test_affixes_are_no_part_of_a_name(script, names):
    script(PER="Anti-Vennick|(?:Orla )?Vennick(?:-like)?")
    assert names(*KNOWN, "The Anti-Vennick bloc is Vennick-like.") == ["Vennick", "Vennick"]


def test_a_list_broken_over_lines_holds_two_people(script, names):
    script(PER="Orla Vennick Tavish Pellory|Orla Vennick|Tavish Pellory")
    assert names("Present:\nOrla Vennick\nTavish Pellory") == ["Orla Vennick", "Tavish Pellory"]


def test_a_name_stops_before_the_next_header(names):
    assert names("From: Orla K. Vennick\nSubject: the vote") == ["Orla K. Vennick"]


def test_the_short_name_of_a_firm_is_nobody(names):
    corpus = [f"In {year} shares in Vennick Capital rose, and Vennick bought two banks." for year in range(1990, 2010)]
    assert names(*corpus, "He took a job at Vennick then.") == []


def test_a_list_of_inverted_names_is_read_whole(script, names):
    script(PER="Vennick|Pellory|Ostwick|Halvorne|Mary|John|Susan|Peter")
    people = ["Vennick, Mary", "Pellory, John", "Ostwick, Susan", "Halvorne, Peter", "Beach, Zolt"]
    assert names("".join(f"{place}\t{person}\t3:21\n" for place, person in enumerate(people))) == people


def test_a_greeting_and_a_town_are_no_inverted_names(names):
    assert names("Congratulations, Fred.\n\nDayton, Ohio\n\nThanks, Mary\n") == ["Fred", "Mary"]


def test_a_repeated_name_is_put_to_the_tagger_a_few_times(script, names):
    tagger = script(PER="Orla Vennick")
    assert names(*[f"On day {day} Orla Vennick spoke." for day in range(500)]) == ["Orla Vennick"]
    assert len(tagger.asked) < 60


def test_a_new_document_changes_few_questions(script, names):
    tagger = script(PER="(?:Orla )?Vennick")
    corpus = [f"On day {day} Orla Vennick spoke, and Vennick left for Brixham{'s' * day}." for day in range(40)]
    names(*corpus)
    before, tagger.asked = set(tagger.asked), []
    names("Later Orla Vennick wrote.", *corpus)
    assert len(set(tagger.asked) - before) <= 3 < len(before)


def test_a_known_name_is_found_where_the_tagger_is_unsure(names):
    text = "They thanked Summer Field for it."
    sure, unsure = (extract([Document("a", text)], known=known) for known in (["Summer Field", "Ms. Field"], []))
    assert [mention.text for mention in sure] == ["Summer Field"]
    assert all(mention.confidence < sure[0].confidence for mention in unsure)


@pytest.mark.parametrize(
    ("code", "text", "people"),
    [
        ("de", "Ohne Zweifel traf Frau Orla Vennick den Vorstand im Rathaus.", ["Frau Orla Vennick"]),
        ("fr", "Hier, le général Corin Halvorne a visité la ville de Lyon.", ["général Corin Halvorne"]),
        ("ru", "Вчера Ольга Петровна Венник приехала в Москву.", ["Ольга Петровна Венник"]),
        ("zh", "昨天，罗文桥先生在北京发表了讲话。", ["罗文桥先生"]),
        ("fi", "Eilen Orla Vennick puhui Helsingissä.", ["Orla Vennick"]),
    ],
)
def test_names_are_found_in_any_language(code, text, people):
    found = extract([Document("a", text, language=code)])
    assert [(mention.text, mention.language) for mention in found] == [(person, code) for person in people]
    assert all(0.5 < mention.confidence <= 1 for mention in found)


def test_an_office_is_nobody_unless_it_is_also_a_surname(script, names):
    script(PER="Speaker|Bishop|Orla Speaker")
    corpus = [f"Mr. Speaker, I rise on day {day} to thank Mr. Bishop, who said so." for day in range(30)]
    assert names(*corpus) == ["Mr. Bishop"]
    assert names(*corpus, "We met Orla Speaker, and Mrs. Speaker said so.") == ["Orla Speaker", "Mrs. Speaker"]


def test_a_given_name_that_qualifies_a_rank_is_nobody(script, names):
    script(PER="Lance(?: Pellory)?|(?:Orla )?Vennick")
    text = "We mourn Lance Corporal Orla Vennick. Lance Pellory served with Lance Cpl. Vennick."
    assert names(text) == ["Lance Corporal Orla Vennick", "Lance Pellory", "Lance Cpl. Vennick"]
