"""The forms that break other tools, through the default tagger."""

import unicodedata

import pytest

DECOMPOSED = unicodedata.normalize("NFD", "Zoë Brønnak")
FORMS = {
    "Orla Vennick's plan failed, and Orla Vennick quit.": ["Orla Vennick", "Orla Vennick"],
    "Orla Vennick’s plan failed, and Orla Vennick quit.": ["Orla Vennick", "Orla Vennick"],
    "Mr. Halvorne left, but Mrs. Halvorne stayed.": ["Mr. Halvorne", "Mrs. Halvorne"],
    "Dr. Pellory met Dr. Tavish Bishop Jr. Later Mr. Bishop left.": [
        "Dr. Pellory",
        "Dr. Tavish Bishop Jr.",
        "Mr. Bishop",
    ],
    "Corin Halvorne Jr. spoke. Then Corin Halvorne, Jr. thanked Corin Halvorne Sr. for it.": [
        "Corin Halvorne Jr.",
        "Corin Halvorne, Jr.",
        "Corin Halvorne Sr.",
    ],
    "J.R. Ostwick spoke, and then J. R. Ostwick left.": ["J.R. Ostwick", "J. R. Ostwick"],
    "Ilse de Varnelle spoke. Later de Varnelle left.": ["Ilse de Varnelle", "de Varnelle"],
    "Samir al-Dareth spoke. Samir Al Dareth left with Mr. al-Dareth.": [
        "Samir al-Dareth",
        "Samir Al Dareth",
        "Mr. al-Dareth",
    ],
    "Anne-Lise Vennick-Pellory won.": ["Anne-Lise Vennick-Pellory"],
    "Anne-Lise Vennick-Pellory won, and Vennick-Pellory smiled.": ["Anne-Lise Vennick-Pellory", "Vennick-Pellory"],
    "Orla Vennick chose Tavish Pellory, and the Vennick-Pellory ticket won.": [
        "Orla Vennick",
        "Tavish Pellory",
        "Vennick",
        "Pellory",
    ],
    "ORLA VENNICK WINS RUNOFF\n\nOn Monday, Orla Vennick won.": ["ORLA VENNICK", "Orla Vennick"],
    f"😀 Zoë Brønnak met the press. {DECOMPOSED} said that Zoe Bronnak was her name.": [
        "Zoë Brønnak",
        DECOMPOSED,
        "Zoe Bronnak",
    ],
    "Ilse and Corin Halvorne came, and the Halvornes stayed.": ["Ilse", "Corin Halvorne"],
    "The Halvornes live here, and they fear the Soros plan.": ["Soros"],
    "i met orla vennick and d'vora o'kellin at the party": ["orla vennick", "d'vora o'kellin"],
    "THE SENATE HEARD FROM MRS. ORLA VENNICK ON MONDAY.": ["MRS. ORLA VENNICK"],
    "We had dinner with the Halvornes.": [],
    "Edmund “Ned” Ostwick resigned. Ned Ostwick left.": ["Edmund “Ned” Ostwick", "Ned Ostwick"],
    "D'Vora O'Kellin spoke. Then D’Vora O’Kellin’s aide left.": ["D'Vora O'Kellin", "D’Vora O’Kellin"],
    "Luo Wenqiao spoke. Mr. Luo left.": ["Luo Wenqiao", "Mr. Luo"],
    "Orla Vennick won. #OrlaVennick @ovennick": ["Orla Vennick"],
    "Party Whip Orla Vennick objected.": ["Whip Orla Vennick"],
    "Tavish Pellory came. Mr. Pellory sat. Tavish spoke.": ["Tavish Pellory", "Mr. Pellory", "Tavish"],
    "The vote went to Orla\nVennick, who thanked Tavish\u00a0Pellory and Sen.\r\nCorin Halvorne.": [
        "Orla\nVennick",
        "Tavish\u00a0Pellory",
        "Sen.\r\nCorin Halvorne",
    ],
    "They met President-elect Orla Vennick and Park Ji-won.": ["President-elect Orla Vennick", "Park Ji-won"],
    "They wrote to the President. Vennick replied, said Orla Vennick.": ["Vennick", "Orla Vennick"],
    "Mr. President, I yield to Madam Speaker, thank God.": [],
    "Orla Vennick wrote from Orla.Vennick@example.org about https://example.org/Vennick today.": ["Orla Vennick"],
    "To: Vennick, Orla; Pellory, Tavish\nSent: Monday": ["Vennick, Orla", "Pellory, Tavish"],
    "The talks were led by VENNICK Orla, a diplomat.": ["VENNICK Orla"],
    "Orla Vennick Scraps Ferry Deal\n\nThe mayor spoke on Friday.": ["Orla Vennick"],
    "Ilse Judge rowed well. Judge said that she was tired.": ["Ilse Judge", "Judge"],
    "Edmund “Old Ned” Ostwick IV left.": ["Edmund “Old Ned” Ostwick IV"],
    "We read Ilse Roya i Varnelle, and Ilse af Ostwick.": ["Ilse Roya i Varnelle", "Ilse af Ostwick"],
    "Ilse Halvorne, née Ostwick, wrote it.": ["Ilse Halvorne", "Ostwick"],
    "We heard Or\u200bla Ven-\nnick2 and Ren&eacute;e Pellory.": ["Or\u200bla Ven-\nnick", "Ren&eacute;e Pellory"],
    "Orla Vennick opened the Vennick Memorial Library.": ["Orla Vennick"],
    "Orla Vennick won the caucus.Vennick s aides cheered Orla VennickThe end came.": [
        "Orla Vennick",
        "Vennick",
        "Orla Vennick",
    ],
}


@pytest.mark.parametrize(("text", "expected"), FORMS.items())
def test_form(names, text, expected):
    assert names(text) == expected


@pytest.mark.parametrize("text", ["", " \n", "\0", "Nobody is here.", "这里没有人。"])
def test_a_text_with_no_names(names, text):
    assert names(text) == []


def test_organisations_keep_their_small_words(names):
    text = "Orla Vennick left the Bank of England for Siemens's board."
    assert names(text, entity_type="ORG") == ["Bank of England", "Siemens"]
