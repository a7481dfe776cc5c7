"""Who wrote a message and to whom, from its header."""

import re
from collections.abc import Mapping
from email.errors import HeaderParseError
from email.header import decode_header
from functools import lru_cache

from corpora.document import Participant
from corpora.readers.files import decoded, storable

_ADDRESS = re.compile(r"\.?\b\w[\w.+'&=-]{0,63}@[\w-]+(?:\.[\w-]+)+")
_ADDRESSEE = re.compile(r"""(?:"(?:\\"|[^"]){0,200}"|<[^<>]*>|\([^()]*\)|\[[^\[\]]*\]|[^,;])+[,;]?""")
_SUFFIX = re.compile(r"(?i)[js]r\.?|i{2,3}|iv|ph\.? ?d\.?|m\.?d\.?|esq\.?")
# Exchange's wrapping of an outside address, and the name of a group.
_WRAPPING = re.compile(r'[<\[](?:mailto:)?IMCEA[^<>\]]*[>\]]|^[^:<"]*:(?= |$)')
# Many people write from these, and one address is taken for one person.
_SHARED_ADDRESS = re.compile(r"no-?reply|do-?not-?reply|^notifications?@|^mailer-daemon@")
_SHARED_NAME = re.compile(r" (?:via|&|and) ")
_ROLES = {"from": "sender", "to": "recipient", "cc": "recipient", "bcc": "recipient"}


def participants(header: Mapping[str, str]) -> tuple[Participant, ...]:
    """`header` has its labels in lower case. Some dumps have moved the names to X-From and X-To."""
    distinct: dict[tuple[str, str], Participant] = {}
    for label, role in _ROLES.items():
        listed, named = (addressees(role, header.get(name, "")) for name in (label, f"x-{label}"))
        for one in _with_names(listed, named):
            if _SHARED_NAME.search(one.name) or _SHARED_ADDRESS.search(one.address):
                one = Participant(role, one.name.partition(" via ")[0].strip("'"))
            if one.name or one.address:
                distinct.setdefault((role, one.address or one.name), one)
    return tuple(distinct.values())


def addressees(role: str, listed: str) -> list[Participant]:
    """`email.utils` would cut "Vennick, Orla" in two where it has no quotes, as Outlook and people write it."""
    pieces: list[str] = []
    for piece in map(str.strip, _ADDRESSEE.findall(" ".join(listed.split()))):
        if pieces and _continues(pieces[-1], piece):
            pieces[-1] += f" {piece}"
        else:
            pieces.append(piece)
    found = (_name_and_address(piece.rstrip(",; ")) for piece in pieces)
    return [Participant(role, name, address) for name, address in found if name or address]


def header_text(value: str) -> str:
    try:
        parts = decode_header(" ".join(value.split()))
    except HeaderParseError:
        parts = [(value, None)]
    return storable("".join(map(_part_text, parts)).strip())


def _part_text(part: tuple[bytes | str, str | None]) -> str:
    content, charset = part
    if isinstance(content, str):
        return content
    return decoded(content, charset) if charset else content.decode("raw-unicode-escape", "replace")


def _continues(before: str, piece: str) -> bool:
    """Whether the comma that ends `before` lies inside a name."""
    name = re.split(r"[<(\[,;]", piece)[0].strip()
    if (
        not name
        or not before.endswith(",")
        or len(before) > 99
        or re.search(r'[@<"/]', before)
        or re.search('[@"/]', name)
    ):
        return False
    is_surname_first = before.count(",") == 1 and (" " not in before or re.fullmatch(r"\S+(?: \w\.?)*", name))
    return bool(is_surname_first or _SUFFIX.fullmatch(name))


@lru_cache(maxsize=4096)
def _name_and_address(piece: str) -> tuple[str, str]:
    piece = _WRAPPING.sub("", re.sub(r"^(\S+) at (\S+) \(", r"\1@\2 (", piece))  # Mailman's archives hide the @
    address = found[0].lower() if (found := _ADDRESS.search(piece)) else ""
    comment = re.fullmatch(r"\S+@\S+ \((.+)\)", piece)
    name = header_text(comment[1] if comment else re.sub(r"<.*|\[[^\[\]]*\]|\([^()]*\)", " ", piece))
    name = re.split("[/@]", name)[0].replace('\\"', '"').strip("\"'\\ ")  # Lotus Notes adds the department
    is_login = name.lower() == address.partition("@")[0] and not (name.istitle() and name.isalpha())
    return "" if is_login else name, address


def _with_names(listed: list[Participant], named: list[Participant]) -> list[Participant]:
    """The two lists differ in their order and length, so a name must show in the address that it is given to."""
    if len(listed) == len(named) == 1:
        return [listed[0]._replace(name=named[0].name or listed[0].name)]
    owners: dict[str, set[str]] = {}
    for one in filter(lambda one: one.name, named):
        words = [word for word in re.findall(r"[\w'-]+", one.name.lower()) if not _SUFFIX.fullmatch(word)][:4]
        for key in (one.address, *(f"{given}.{surname}" for given in words for surname in words)):
            owners.setdefault(key, set()).add(one.name)
    found = []
    for one in listed:
        names = owners.get(one.address) or owners.get(re.sub(r"\.\w?\.", ".", one.address.partition("@")[0]), set())
        found.append(one._replace(name=min(names)) if one.address and not one.name and len(names) == 1 else one)
    return found or named
