"""Mail: the messages of an mbox, and a message's text and attachments."""

import codecs
import io
import re
from collections.abc import Iterator
from email import message_from_bytes
from email.message import Message
from itertools import chain, count, pairwise
from mimetypes import guess_extension

from corpora import limits
from corpora.document import Document
from corpora.errors import InputError
from corpora.readers.files import File, decoded, storable
from corpora.readers.formats.html import parse, visible_text
from corpora.readers.messages import with_header, with_quotes
from corpora.readers.participants import header_text

_HEADER = re.compile(rb"[!-9;-~]+:")
_ESCAPED_FROM = re.compile(rb"(?<=[\r\n])>(>*From )")
_UTF16 = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
_LABELS = ("from", "to", "cc", "bcc", "x-from", "x-to", "x-cc", "x-bcc", "date", "subject", "message-id", "in-reply-to")
_SIGNATURES = ("application/pgp-signature", "application/pkcs7-signature", "application/x-pkcs7-signature")


def read_mailbox(file: File) -> Iterator[File]:
    """The standard `mailbox` needs a file on disk, and would start a message at any line that begins with "From "."""
    file.unpacked_size()
    numbers, place = count(1), f"A message of {file}"
    message = bytearray()
    with file.open() as stream:
        saved, passed = ("utf-16", "utf-8") if stream.read(2) in _UTF16 else ("latin-1", "latin-1")
        stream.seek(0)
        text = io.TextIOWrapper(stream, saved, "replace", newline="")  # a lone CR ends a line too, as on old Macs
        lines = (line.encode(passed) for line in iter(lambda: text.readline(limits.LINE_CHARACTERS), ""))
        for line, following in pairwise(chain(lines, [b"From ", b"end:"])):
            if line.startswith((b"From ", b"\xef\xbb\xbfFrom ")) and _HEADER.match(following):
                if message.strip():
                    content = _ESCAPED_FROM.sub(rb"\1", message) if b">From " in message else bytes(message)
                    yield file.member(f"{file.name}#{next(numbers)}", content, format="mail")
                message.clear()
            else:
                message += line
                limits.check_whole_file(place, len(message))


def read_message(file: File) -> tuple[Document, list[File]]:
    content = file.read_bytes()
    if file.ending == ".emlx":  # Apple's Mail puts the length first, and its own notes last
        length, _, content = content.partition(b"\n")
        content = content[: int(length)] if length.strip().isdigit() else content
    if content.startswith(_UTF16):
        content = decoded(content).encode()
    texts: list[str] = []
    attached: dict[str, bytes] = {}
    try:
        message = message_from_bytes(content.removeprefix(b"\xef\xbb\xbf").lstrip())
        _gather(message, texts, attached, file)
    except RecursionError:
        raise limits.too_deep(file) from None
    header: dict[str, str] = {}
    for label, value in message.raw_items():
        if label.lower() in _LABELS:
            text = storable(decoded(value.encode(errors="surrogateescape"), message.get_content_charset()))
            repeats = label.lower() in ("to", "cc", "bcc") and label.lower() in header
            header[label.lower()] = f"{header[label.lower()]}, {text}" if repeats else header.get(label.lower(), text)
    if not header:
        raise InputError(f"{file} is not a message, as it has no header. Save it again, or name it .txt.")
    document = with_quotes(with_header(Document(file.name, "\n\n".join(texts)), header))
    return document, [file.member(f"{file.name}/{name}", content) for name, content in attached.items()]


def _gather(part: Message, texts: list[str], attached: dict[str, bytes], file: File) -> None:
    kind = part.get_content_type()
    name = re.split(r"[/\\]", header_text(part.get_filename() or ""))[-1]
    if kind in ("multipart/encrypted", "application/pkcs7-mime", "application/x-pkcs7-mime"):
        raise InputError(f"{file} is encrypted. Save a decrypted copy from your mail program.")
    if kind == "multipart/alternative" and part.is_multipart():
        _gather_one(_inner(part), texts, attached, file)
    elif kind == "message/rfc822" and part.is_multipart():
        _attach(f"{name.removesuffix('.eml') or 'message'}.eml", _inner(part)[0].as_bytes(), attached)
    elif part.is_multipart():
        for inner in _inner(part) if kind.startswith("multipart") else ():
            _gather(inner, texts, attached, file)
    elif not isinstance(content := part.get_payload(decode=True), bytes) or kind in _SIGNATURES:
        return
    elif kind.startswith(("text/plain", "text/html", "multipart")) and not name:
        text = decoded(content, part.get_content_charset()).replace("\r\n", "\n").replace("\r", "\n")
        texts.append(visible_text(parse(text, file), quote_mark="> ") if kind == "text/html" else text)
    elif not (kind.startswith("image") and part["content-id"]):  # a logo in the text
        _attach(name if "." in name else (name or "attachment") + (guess_extension(kind) or ""), content, attached)


def _gather_one(alternatives: list[Message], texts: list[str], attached: dict[str, bytes], file: File) -> None:
    """The first that has the text, which is the plainest. It may only say that the message is in HTML."""
    found: list[str] = []
    for part in alternatives:
        own: list[str] = []
        if part.is_multipart() or sum(map(len, map(str.strip, found))) < 200:
            _gather(part, own, attached, file)
        if sum(map(len, own)) > 2 * sum(map(len, map(str.strip, found))):
            found = own
    texts += found


def _inner(part: Message) -> list[Message]:
    return [inner for inner in part.get_payload() if isinstance(inner, Message)]


def _attach(name: str, content: bytes, attached: dict[str, bytes]) -> None:
    attached[f"{len(attached) + 1}-{name}" if name in attached else name] = content
