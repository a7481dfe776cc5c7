"""The closed classes of words that say where a name begins and ends. All are folded, and none names a person."""

from functools import cache

from entitydb.names.words import PARTICLES


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


FUNCTION_WORDS = _words(
    "a an the this that these those some any all both each every many most more no not other another such one two i we"
    " you he she it they me us him them my our your his her its their there here who what when where which why how"
    " and but or nor so yet if as because although though while unless until since whether however also then now"
    " in on at by for from of to with without about after against among before between during into over under like"
    " is are was were be been has have had does did can could would should just even still only yes well"
)
DETERMINERS = _words("the a an this its their our your")
# After "the Halvornes", one of these shows a plural subject. A noun would show one person, as in "the Soros plan".
COMMON_VERBS = _words(
    "are do may might must will say said go went come came leave left get got make made take took give gave know knew"
    " think thought see saw tell told want need live own keep kept met sat sold bought built brought spent sent paid"
    " won lost ran held found began became felt stood spoke wrote drove flew grew chose like love seem never"
)
# A full stop after one of these does not end a sentence.
SHORT_TITLES = _words(
    "mr mrs ms dr prof rev fr pres sec amb sen rep gov gen adm col maj capt cmdr lt brig sgt cpl pfc pvt spc det hon"
)
PLURAL_TITLES = _words("sens reps govs drs messrs senators representatives governors presidents justices")
ABBREVIATIONS = SHORT_TITLES | _words("st sens reps govs drs messrs")
# The word after one of these is a name, whatever the tagger says.
SURE_TITLES = _words("mr mrs ms dr prof sen rep gov")
SURNAME_TITLES = _words("baron bishop cardinal duke king lord major pope prince sheikh")
LEADING_PARTICLES = PARTICLES - _words("ten ter den st")
DOTTED_PAIRS = _words("us un uk dc ps am pm ny nj nc")  # written as initials are
PREFIXES = _words("anti pro pre post ex non then")
# What a hyphen adds to a name to make an adjective.
ADJECTIVE_ENDINGS = _words("like era style esque ish type elect led run and to care friendly bashing")
# A place or a body that is named after a person is not that person.
INSTITUTIONS = _words(
    "academy act airport amendment arena associates association avenue award bank bay boulevard bridge building center"
    " centre church city clinic co college company corp corporation county creek drive elementary forum foundation"
    " fund group hall highway hospital hotel inc institute institution island lake library llc ltd museum park plaza"
    " prize river road school square stadium street theater theatre township university valley"
)
# What follows one of these is a place or a storm.
NAMING_WORDS = _words("hurricane storm typhoon cyclone fort ft lake mount mt camp port cape uss san santa")
CALENDAR = _words(
    "monday tuesday wednesday thursday friday saturday sunday january february july september october november december"
)
DEITIES = _words("god allah")


@cache
def given_names() -> frozenset[str]:
    """English given names and their short forms."""
    from nicknames import NickNamer

    names = NickNamer()
    return frozenset(names.nickname_lookup) | frozenset(names.canonical_lookup)
