"""What the tracker knows of English beyond the grammar of names: WordNet's triggers, pronouns and verbs of speech."""

from functools import cache
from typing import NamedTuple

from entitydb.names.language import Title, language
from entitydb.names.words import fold
from pipeline.track.options import SHIPPED_WEIGHTS

ENGLISH = language("en")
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
_SEXED_NOUNS = _classes(
    m="man boy gentleman guy fellow lad master squire earl monk businessman spokesman",
    f="woman girl gal lass mistress maid bride actress hostess landlady governess nun ma'am businesswoman spokeswoman",
)
SPEECH_VERBS = frozenset(
    _classes(
        speech="say ask reply answer cry exclaim add continue tell whisper shout remark observe murmur repeat return"
        " call think write explain declare note respond insist mutter begin inquire demand argue state announce"
        " interrupt"
    )
)
SELF_INTRODUCTIONS = frozenset(["i am", "i 'm", "name is", "name 's", "it 's", "this is", "call me"])
_NO_ENTRY = Entry()


@cache
def _entries() -> dict[str, Entry]:
    rows = (line.split("\t") for line in LEXICON.read_text(encoding="utf-8").splitlines())
    return {word: Entry(*fields) for word, *fields in rows}


def look_up(lemma: str) -> Entry:
    return _entries().get(lemma.lower(), _NO_ENTRY)


def pronoun_for(word: str) -> str:
    """The pronoun that a title or a noun in lower case calls for, if any."""
    sex = _SEXED_NOUNS.get(word) or ENGLISH.kin.get(word) or ENGLISH.titles.get(fold(word), Title()).sex
    return {"m": "he", "f": "she"}.get(sex, "")


@cache
def formal_names() -> dict[str, set[str]]:
    """Each name in the table of nicknames, with the formal names that it can stand for."""
    names = {name: {name} for name in ENGLISH.nicknames}
    for name, nicknames in ENGLISH.nicknames.items():
        for nickname in nicknames:
            names.setdefault(nickname, {nickname}).add(name)
    return names
