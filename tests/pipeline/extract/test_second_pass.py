"""What the corpus adds to, and takes from, the answers of a scripted tagger."""

import pytest

KNOWN = [f"On day {day} the senator Orla Vennick led a campaign, and Vennick spoke." for day in range(6)]


def test_a_missed_full_name_is_found(script, names):
    script(PER=r"Orla Vennick(?! Wins)", ORG="Orla Vennick Wins Again")
    assert names(*KNOWN, "It said Orla Vennick Wins Again.") == ["Orla Vennick"]


def test_a_known_name_sheds_an_ending(script, names):
    script(PER="Ilse Roy(?!-)")
    assert names("So said Ilse Roy.", "It is an Ilse Roy-era law.") == ["Ilse Roy"]


def test_a_surname_among_common_words_is_found(script, names):
    script(ORG="Vennick Campaign|Vennick Zortek", PER="(?:Orla )?Vennick")
    assert names(*KNOWN, "Ask the Vennick Campaign, not the Vennick Zortek people.") == ["Vennick"]


def test_a_headline_word_is_trimmed(script, names):
    script(PER="(?:Orla )?Vennick(?: Led)?")
    assert names(*KNOWN, "It said Orla Vennick Led.") == ["Orla Vennick"]


def test_a_dateline_is_no_part_of_a_name(script, names):
    script(PER="BRIXHAM Orla Vennick")
    assert names("BRIXHAM Orla Vennick won.") == ["Orla Vennick"]


def test_affixes_are_no_part_of_a_name(script, names):
    script(PER="Anti-Vennick|Pellory-like")
    assert names("The Anti-Vennick bloc is Pellory-like.") == ["Vennick", "Pellory"]


def test_a_title_makes_a_name_that_the_tagger_missed(script, names):
    script(ORG="Nobody")
    text = "Mr. McVennick, Ms. PELLORY and Sen. Corin Halvorne use MS Word on Elm Dr. Then they rest."
    assert names(text) == ["Mr. McVennick", "Ms. PELLORY", "Sen. Corin Halvorne"]


def test_a_role_can_be_a_surname(script, names):
    script(PER="Mary Judge|Orla Vennick Chairman")
    assert names("So said Mary Judge and Orla Vennick Chairman.") == ["Mary Judge", "Orla Vennick"]


def test_a_headline_about_a_place_keeps_its_person(script, names):
    script(PER="Vennick|Pellory")
    assert names("See Vennick Opens Library, at the Pellory Public Library.") == ["Vennick"]


def test_a_list_broken_over_lines_holds_two_people(script, names):
    script(PER=r"Vennick Pellory|(?:Orla )?Vennick|Tavish Pellory")
    assert names(*KNOWN, "So said Tavish Pellory.", "We like: Vennick\nPellory") == ["Vennick", "Pellory"]


def test_words_that_have_lost_their_space_are_parted(script, names):
    script(PER=r"VennickPellory|Tavish Pellory|(?:Orla )?Vennick\w*|OakHollow")
    text = "We like VennickPellory, the BadOrla Vennick and OakHollow."
    assert names(*KNOWN, "So said Tavish Pellory.", text) == ["Vennick", "Pellory", "Orla Vennick", "OakHollow"]


def test_a_frequent_name_that_is_spoken_of_as_a_thing_is_nobody(script, names):
    script(PER="Zortek Mae|Corin Halvorne")
    corpus = [f"By Corin Halvorne. Losses {word} Zortek Mae grew." for word in ("at", "of", "for") * 4]
    assert names("Dr. Ostwick said so.", *corpus) == ["Corin Halvorne"]


def test_short_texts_with_no_pronouns_keep_their_people(script, names):
    script(PER="(?:Orla )?Vennick|Zanzi")
    posts = [f"We were at the {name} show on day {day}." for day in range(20) for name in ("Vennick", "Zanzi")]
    assert names("Go, Orla Vennick!", *posts) == ["Zanzi"]
    assert names("So Orla Vennick said.", *posts[:-1]) == ["Vennick"]


def test_a_word_is_a_person_only_beside_its_full_name(script, names):
    script(PER="Corin Ford", ORG="Ford")
    corpus = ["They drove a Ford.", "Shares in Ford fell.", "Corin Ford spoke, and then Ford left in a Ford."]
    assert names(*corpus) == ["Corin Ford", "Ford"]
    assert names(*reversed(corpus)) == []


def test_a_place_stays_a_place_beside_a_namesake(script, names):
    script(PER="Corin Brixham", LOC="Brixham")
    assert names("Corin Brixham lives in Brixham.") == ["Corin Brixham"]


def test_a_capital_that_opens_a_sentence_makes_no_person(script, names):
    script(PER="Will Ostwick")
    text = "Will Ostwick will run, and he will win, and we will see what will come. Will he? Will said so."
    assert names(text) == ["Will Ostwick", "Will"]


def test_initials_need_a_name_that_fits(script, names):
    script(PER="Orla K. Vennick")
    assert names("Orla K. Vennick won, and OKV thanked OKB at the OKV rally.") == ["Orla K. Vennick", "OKV"]


def test_the_short_name_of_a_firm_is_nobody(script, names):
    script(ORG="Zortek Capital", PER="Zortek")
    assert names(*[f"In {year} Zortek Capital grew." for year in range(20)], "He joined Zortek then.") == []


def test_an_ordinary_word_tagged_once_is_nobody(script, names):
    script(PER="Hope")
    assert names("We hope and hope for it.", "They sold us Hope again.") == []


@pytest.mark.parametrize("case", [str.lower, str.upper])
def test_caseless_text_keeps_what_the_tagger_finds(script, names, case):
    script(PER="(?i:corin halvorne)")
    text = "Then Mr. Corin Halvorne came. We saw Orla Vennick too."
    assert names(case(text), known=["Orla Vennick"]) == [case("Mr. Corin Halvorne"), case("Orla Vennick")]


def test_a_lower_case_line_in_cased_text_is_tagged(script, names):
    script(PER="corin halvorne")
    assert names("They met in Paris on Monday.\n\ni saw corin halvorne there.") == ["corin halvorne"]


def test_a_repeated_name_is_put_to_the_tagger_a_few_times(script, names):
    tagger = script(PER="Orla Vennick")
    assert names(*[f"On day {day} Orla Vennick spoke." for day in range(500)]) == ["Orla Vennick"]
    assert len(tagger.asked) <= 3


def test_a_chain_of_known_surnames_is_no_new_person(script, names):
    script(PER=r"Orla Vennick|Tavish Pellory|Corin Ostwick|Vennick-Pellory-Ostwick")
    corpus = "They heard Orla Vennick, then Tavish Pellory, then Corin Ostwick."
    assert names(corpus, "They read the Vennick-Pellory-Ostwick bill.") == ["Vennick", "Pellory", "Ostwick"]


def test_an_everyday_word_before_a_well_known_surname_is_no_given_name(script, names):
    script(PER="(?:Orla|Team|Rose) Vennick")
    corpus = [f"On day {day} Orla Vennick rose, and her team rose with the team." for day in range(10)]
    assert names(*corpus, "They joined Team Vennick, said Rose Vennick.") == ["Vennick", "Rose Vennick"]
