import pytest

from pipeline.extract.participants import people_named

ORLA, TAVISH = "Orla Vennick", "Tavish Pellory"


@pytest.mark.parametrize(
    ("text", "people"),
    [
        ("By Orla Vennick and Tavish Pellory, Political Editor", [ORLA, TAVISH]),
        ("Orla Vennick in Oslo, Tavish Pellory and agencies", [ORLA, TAVISH]),
        ("Mary Ostwick Political correspondent", ["Mary Ostwick"]),
        ("Corin Halvorne, Jr., Staff Writer", ["Corin Halvorne, Jr."]),
        ('"Vennick, Orla K" <ov@example.org>', ["Vennick, Orla K"]),
        ("Orla Vennick/HOU/Zortek@Zortek", [ORLA]),
        ("Mary Hall", ["Mary Hall"]),
        ("Mr. PELLORY", ["Mr. PELLORY"]),
        ("Zortek Announcements", []),
        ("Office of the Chairman", []),
        ("Zortek", []),
        ("orla.vennick@example.org", []),
        ("", []),
    ],
)
def test_the_people_of_a_byline_or_a_sender(text, people):
    assert [text[start:end] for start, end in people_named(text)] == people
