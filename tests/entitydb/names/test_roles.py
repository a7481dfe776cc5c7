import pytest

from entitydb.mention import Mention
from entitydb.names.roles import role_words


@pytest.mark.parametrize(
    ("text", "language", "words"),
    [
        ("They met the Tarn sheriff [Orla Vennick] today.", "en", "tarn sheriff"),
        ("It was [Sen. Vennick], 54, a pilot from Tarn, who spoke.", "en", "senator pilot tarn"),
        ("“No,” said [Mr. Vennick]. Pilots left.", "en", ""),
        ("Es kam die Pilotin [Orla Vennick].", "de", "pilotin"),
    ],
)
def test_only_the_words_right_beside_a_name_describe_it(text, language, words):
    before, name, after = text.replace("]", "[").split("[")
    mention = Mention("d", len(before), len(before + name), name, language=language)
    assert role_words(mention, before + name + after) == set(words.split())
