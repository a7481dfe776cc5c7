"""The closed classes of words in English names, and the spelling under which words are compared."""

import unicodedata
from functools import lru_cache

# Letters that Unicode does not decompose, and the apostrophes that it counts as letters.
_PLAIN = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "ð": "d", "ı": "i", "æ": "ae", "œ": "oe", "þ": "th", "ʼ": "", "ʻ": ""}
)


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


@lru_cache(maxsize=1 << 18)
def fold(word: str) -> str:
    """The word without case, accents or punctuation. The sets above hold folded words."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", word.casefold().translate(_PLAIN))))


def plain_title(title: str) -> str:
    """The title folded and spelled out, so that "Sen." and "SENATOR" compare equal."""
    return _SPELLED_OUT.get(fold(title), fold(title))
