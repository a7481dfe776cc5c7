"""Letters, and the spelling under which words are compared."""

import unicodedata
from collections.abc import Callable
from functools import lru_cache

from anyascii import anyascii


def _class_of(belongs: Callable[[str], bool]) -> str:
    """Python's patterns have no Unicode properties. The scripts with case or combining marks all lie this low."""
    return "[" + "".join(filter(belongs, map(chr, range(0x2000)))) + "]"


CAPITAL, SMALL = _class_of(str.isupper), _class_of(str.islower)
MARK = _class_of(lambda character: unicodedata.category(character).startswith("M"))


@lru_cache(maxsize=1 << 18)
def fold(word: str) -> str:
    """The word in Latin letters, without case, accents or punctuation.

    Ideographs stay, since many different names sound alike.
    """
    if word.isascii():
        return "".join(filter(str.isalnum, word.lower()))
    letters = (letter for letter in unicodedata.normalize("NFKC", word) if letter.isalnum() or _is_mark(letter))
    return "".join(letter if _is_ideograph(letter) else romanised(letter) for letter in letters)


def romanised(word: str) -> str:
    return "".join(filter(str.isalnum, anyascii(word.lower()))).lower()


def _is_mark(character: str) -> bool:
    return unicodedata.category(character).startswith("M")


def _is_ideograph(letter: str) -> bool:
    return not letter.isascii() and "IDEOGRAPH" in unicodedata.name(letter, "")


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


MALE_TITLES = _words("mr mister sir lord king prince duke father fr brother uncle monsieur herr senor sheikh pope")
FEMALE_TITLES = _words(
    "mrs ms miss madam madame dame lady queen princess duchess baroness countess mother sister aunt frau senora"
    " congresswoman chairwoman councilwoman assemblywoman"
)
TITLES = (
    MALE_TITLES
    | FEMALE_TITLES
    | _words(
        "dr doctor prof professor rev reverend pastor rabbi imam bishop archbishop cardinal monsignor ayatollah mullah"
        " president pres vice elect premier prime minister chancellor secretary sec ambassador amb emperor baron"
        " senator sen representative rep congressman speaker leader majority minority whip chairman chair"
        " governor gov mayor councilman assemblyman alderman commissioner administrator director comptroller"
        " judge justice chief attorney sheriff officer detective det inspector deputy hon honorable honourable"
        " general gen admiral adm colonel col major maj captain capt commander cmdr lieutenant lt brigadier brig"
        " sergeant sgt corporal cpl pfc pvt spc specialist corporal private lcpl ssgt ssg sfc msgt ltc airman"
        " coach prophet saint"
    )
)
# Titles that say who somebody is. A "Chairman" or a "Dr." may be a senator on another day.
OFFICES = _words(
    "president senator representative governor mayor secretary minister ambassador justice judge reverend"
    " general admiral colonel captain lieutenant sergeant"
) | {"vice president"}
GIVEN_NAME_TITLES = _words(
    "sir dame lady miss king queen prince princess emperor pope saint sheikh father fr mother brother sister uncle aunt"
    " pastor judge dr coach"
)
GENERATIONS = _words("jr sr ii iii iv")
SUFFIXES = GENERATIONS | _words("md phd esq mba dds qc obe mbe")
LEGAL_FORMS = _words("inc corp corporation co company ltd limited plc llc llp ag sa nv bv spa gmbh ab fc")
_SPELLED_OUT = dict(
    pair.split("=")
    for pair in _words(
        "mr=mister dr=doctor prof=professor rev=reverend pres=president sec=secretary amb=ambassador sen=senator"
        " rep=representative congressman=representative congresswoman=representative gov=governor gen=general"
        " adm=admiral col=colonel maj=major capt=captain lt=lieutenant sgt=sergeant fr=father det=detective"
    )
)
PARTICLES = _words("al el bin ibn de del della der den di da das dos du la le van von ter ten st")


def plain_title(title: str) -> str:
    """The title folded and spelled out, so that "Sen." and "SENATOR" compare equal."""
    return _SPELLED_OUT.get(fold(title), fold(title))
