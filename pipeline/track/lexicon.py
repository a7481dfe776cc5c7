"""Word lists: WordNet's triggers, given names, and the closed classes that mark gender and number."""

from functools import cache
from typing import NamedTuple

from nicknames import NickNamer

from entitydb.names.words import FEMALE_TITLES, MALE_TITLES
from pipeline.track.options import SHIPPED_WEIGHTS

LEXICON = SHIPPED_WEIGHTS / "wordnet.tsv"


class Entry(NamedTuple):
    """The type of a noun's commonest sense, the types of all its senses, and the type of what it is a name of.

    `sense` and `parent` identify its first sense of any of the five types, and that sense's hypernym.
    """

    first_type: str = ""
    all_types: str = ""
    names: str = ""
    sense: str = ""
    parent: str = ""


def _classes(**members: str) -> dict[str, str]:
    return {word: name for name, words in members.items() for word in words.split()}


PRONOUNS = _classes(
    i="i me my mine myself",
    we="we us our ours ourselves 's",
    you="you your yours yourself yourselves thou thee thy thine thyself ye yer yeh ya",
    he="he him his himself",
    she="she her hers herself",
    they="they them their theirs themselves 'em",
    it="it its itself",
    there="here there",
)
GENDERS = (
    _classes(
        he="man boy gentleman guy fellow lad son husband dad daddy papa grandfather nephew master squire widower"
        " boyfriend earl emperor monk businessman spokesman",
        she="woman girl gal lass daughter wife mom mum mamma mama grandmother niece mistress widow maid bride"
        " girlfriend actress hostess landlady governess empress nun ma'am mademoiselle businesswoman spokeswoman",
    )
    | dict.fromkeys(MALE_TITLES, "he")
    | dict.fromkeys(FEMALE_TITLES, "she")
)
SPEECH_VERBS = frozenset(
    _classes(
        speech="say ask reply answer cry exclaim add continue tell whisper shout remark observe murmur repeat return"
        " call think write explain declare note respond insist mutter begin inquire demand argue state announce"
        " interrupt"
    )
)
_NO_ENTRY = Entry()


@cache
def _entries() -> dict[str, Entry]:
    rows = (line.split("\t") for line in LEXICON.read_text(encoding="utf-8").splitlines())
    return {word: Entry(*fields) for word, *fields in rows}


def look_up(lemma: str) -> Entry:
    return _entries().get(lemma.lower(), _NO_ENTRY)


@cache
def given_names() -> dict[str, set[str]]:
    """Each given name or nickname, with the formal names that it can stand for."""
    formal = NickNamer().nickname_lookup
    names = {name: {name} for name in formal}
    for name, nicknames in formal.items():
        for nickname in nicknames:
            names.setdefault(nickname, {nickname}).add(name)
    return names
