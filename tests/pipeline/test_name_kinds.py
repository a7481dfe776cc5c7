"""Hard kinds of name, from raw text to the printed name of each mention's person."""

import unicodedata

import pytest

from corpora.document import Document
from entitydb import fit
from pipeline.extract.extraction import extract
from tests.entitydb.marked import names_of

ORLA, TAVISH = "Orla Vennick", "Tavish Pellory"
KINDS = {
    "Orla Vennick's plan failed, and Orla Vennick quit.": [ORLA] * 2,
    "Orla Vennick’s plan failed, and Orla Vennick quit.": [ORLA] * 2,
    "Mr. Halvorne left, but Mrs. Halvorne stayed.": ["Mr. Halvorne", "Mrs. Halvorne"],
    "Dr. Pellory met Dr. Tavish Bishop Jr. Later Mr. Bishop left.": ["Pellory", *["Tavish Bishop Jr."] * 2],
    "Corin Halvorne Jr. spoke. Then Corin Halvorne, Jr. thanked Corin Halvorne Sr. for it.": [
        *["Corin Halvorne Jr."] * 2,
        "Corin Halvorne Sr.",
    ],
    "J.R. Ostwick spoke, and then J. R. Ostwick left.": ["J. R. Ostwick"] * 2,
    "Ilse de Varnelle spoke. Later de Varnelle left.": ["Ilse de Varnelle"] * 2,
    "Samir al-Dareth spoke. Later Samir Al Dareth left.": ["Samir al-Dareth"] * 2,
    "Anne-Lise Vennick-Pellory won.": ["Anne-Lise Vennick-Pellory"],
    "Orla Vennick chose Tavish Pellory, and the Vennick-Pellory ticket won.": [ORLA, TAVISH] * 2,
    "ORLA VENNICK WINS RUNOFF\n\nOn Monday, Orla Vennick won.": [ORLA] * 2,
    f"Zoe Bronnak met the press. {unicodedata.normalize('NFD', 'Zoë Brønnak')} said little.": ["Zoë Brønnak"] * 2,
    "Ilse and Corin Halvorne came, and the Halvornes stayed.": ["Ilse", "Corin Halvorne"],
    "Edmund “Ned” Ostwick resigned. Ned Ostwick left.": ["Edmund Ostwick"] * 2,
    "D'Vora O'Kellin spoke. Then D’Vora O’Kellin left.": ["D'Vora O'Kellin"] * 2,
    "Luo Wenqiao spoke. Mr. Luo left.": ["Luo Wenqiao"] * 2,
    "Orla Vennick won. #OrlaVennick @ovennick": [ORLA],
    "Party Whip Orla Vennick objected.": [ORLA],
    "Tavish Pellory came. Mr. Pellory sat. Tavish spoke.": [TAVISH] * 3,
    "Orla\nVennick spoke, and then Orla\u00a0Vennick left.": [ORLA] * 2,
    "Ilse Varnelle won in 2008. Ilse Ostwick won in 2010.": ["Ilse Varnelle", "Ilse Ostwick"],
}
SURNAMES = {
    "Dr. Pellory met Dr. Tavish Bishop Jr. Later Mr. Bishop left.": {"Pellory", "Bishop"},
    "Ilse de Varnelle spoke. Later de Varnelle left.": {"de Varnelle"},
    "Luo Wenqiao spoke. Mr. Luo left.": {"Luo"},
}


def table_of(text):
    return fit(extract([Document("a", text)]), texts=[("a", text)])


@pytest.mark.parametrize("text", KINDS)
def test_each_mention_finds_its_person(text):
    table = table_of(text)
    assert names_of(table) == KINDS[text]
    assert len(table.entities) == len(set(KINDS[text]))


@pytest.mark.parametrize("text", SURNAMES)
def test_surnames_land_in_their_column(text):
    assert {entity.fields.get("surname") for entity in table_of(text).entities} == SURNAMES[text]
