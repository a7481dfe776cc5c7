import numpy as np

from entitydb import characters
from entitydb.characters import Lookup, code_points, kinds_of


def test_each_character_has_its_kind():
    examples = {"SIGN": "\n_\ud83d😀", "SPACE": " ", "DIGIT": "7٣", "MARK": "\u0301", "SMALL": "aж", "CAPITAL": "AЖ"}
    for kind, text in (examples | {"CASELESS": "אب", "SYLLABLE": "か한", "IDEOGRAPH": "王𠀋"}).items():
        assert kinds_of(code_points(text)).tolist() == [getattr(characters, kind)] * len(text)


def test_a_lookup_grows_and_sees_each_number_once():
    seen = []
    lookup = Lookup(lambda number: seen.append(number) or number + 1, np.int32)
    for numbers in ([], [3, 0, 3], [3, 1000, 0]):
        assert lookup(np.array(numbers, int)).tolist() == [number + 1 for number in numbers]
    assert sorted(seen) == [0, 3, 1000]
