"""A file on disk, in an archive or attached to a message: its bytes, unpacked, and its characters."""

import bz2
import gzip
import io
import lzma
import os
import re
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import IO, Any

from corpora import limits
from corpora.errors import InputError, OptionError, quoted
from corpora.options import AUTOMATIC, ReadOptions

WINDOWS = "windows-1252"

_BLOCK = 2**20
_PACKINGS: dict[bytes, Any] = {b"\x1f\x8b\x08": gzip, b"1AY&SY": bz2, b"\xfd7zXZ\0": lzma}
_PACKED_ENDING = re.compile(r"\.(?:gz|bz2|xz)$")
_LONE_SURROGATE = re.compile("[\ud800-\udfff]")
_HIDDEN = (".", "~$", "__MACOSX")
# Charsets that senders declare without meaning them, and what they mean.
_DECLARED = {"iso-8859-1": WINDOWS, "us-ascii": WINDOWS, "gb2312": "gb18030", "ks_c_5601-1987": "cp949"}


@dataclass
class Unpacked:
    """What has come out of one file on disk, through all the archives inside it."""

    packed: int
    size: int = 0


@dataclass(frozen=True)
class File:
    """`name` is the path below the input, and `depth` counts the archives and messages around the file."""

    content: Path | bytes
    name: str
    options: ReadOptions = AUTOMATIC
    is_input: bool = False
    is_attached: bool = False
    format: str = ""
    depth: int = 0
    unpacked: Unpacked | None = field(default=None, compare=False)

    @classmethod
    def given(cls, path: Path, options: ReadOptions) -> "File":
        return cls(path, storable(path.name), options, is_input=True)

    def __str__(self) -> str:
        return str(self.content) if self.is_input else self.name

    @property
    def ending(self) -> str:
        return os.path.splitext(_PACKED_ENDING.sub("", self.name.lower()))[1]  # noqa: PTH122 (ten times as quick)

    @property
    def size(self) -> int:
        try:
            return len(self.content) if isinstance(self.content, bytes) else self.content.stat().st_size
        except OSError:  # opening it names the cause
            return 0

    def member(self, name: str, content: Path | bytes, *, format: str = "") -> "File":
        if self.depth >= limits.ARCHIVE_NESTING:
            raise limits.too_deep(self, limits.ARCHIVE_NESTING)
        return replace(self, content=content, name=storable(name), is_input=False, format=format, depth=self.depth + 1)

    def check_unpacked(self, size: int) -> None:
        limits.check_unpacked(self, size, packed=self.size)

    @contextmanager
    def open(self) -> Iterator[Any]:
        try:
            with io.BytesIO(self.content) if isinstance(self.content, bytes) else self.content.open("rb") as stream:
                start = stream.read(10)
                stream.seek(0)
                packing = next((module for mark, module in _PACKINGS.items() if mark in start), None)
                yield packing.open(stream) if packing else stream
        except (OSError, EOFError, zlib.error, lzma.LZMAError) as error:
            if cause := getattr(error, "strerror", None):
                raise InputError(f"{self} cannot be opened: {cause}. Check the path and its permissions.") from error
            raise InputError(f"{self} is damaged or cut short ({error}). Copy or pack it again.") from error

    def unpacked_size(self) -> int:
        """Refuses a file that unpacks past the limit, before anything is parsed."""
        with self.open() as stream:
            if isinstance(stream, io.BytesIO | io.BufferedReader):
                return self.size
            while stream.read(_BLOCK):
                self.check_unpacked(stream.tell())
            return int(stream.tell())

    def read_bytes(self) -> bytes:
        limits.check_whole_file(self, self.unpacked_size())
        with self.open() as stream:
            return bytes(stream.read())

    @contextmanager
    def open_text(self) -> Iterator[IO[str]]:
        """Line ends stay as they are, and a byte-order mark is passed over."""
        self.unpacked_size()
        encoding = self.encoding()
        with self.open() as stream:
            try:
                text = io.TextIOWrapper(stream, encoding=encoding, newline="")
            except LookupError as error:
                raise OptionError(f"There is no encoding {quoted(encoding)}. Give one such as cp1251.") from error
            try:
                if text.read(1) != "\ufeff":
                    text.seek(0)
                yield text
            except UnicodeError as error:
                raise self._undecodable(encoding) from error

    def read_text(self) -> str:
        with self.open_text() as stream:
            text = stream.read(limits.LINE_CHARACTERS)
        if len(text) == limits.LINE_CHARACTERS:
            raise limits.too_long(self)
        return text

    def lines(self) -> Iterator[str]:
        with self.open_text() as stream:
            while line := stream.readline(limits.LINE_CHARACTERS):
                if len(line) == limits.LINE_CHARACTERS:
                    raise limits.too_long(f"A line of {self}")
                yield line

    def encoding(self) -> str:
        """The option, a byte-order mark, UTF-8 where that is valid, what markup declares, or else Windows-1252."""
        if self.options.encoding:
            return self.options.encoding
        start, sample = self._telling_block()
        if not sample:
            return "utf-8"
        from bs4.dammit import EncodingDetector, UnicodeDammit

        is_markup = self.format in ("html", "feed")
        declared = EncodingDetector.find_declared_encoding(start.lstrip(), is_html=True) if is_markup else None
        tried = _in_order(None if (declared or "").startswith("utf") else declared)
        # Detectors that weigh how text looks misread some valid UTF-8. This one goes by the order given.
        encoding = UnicodeDammit(sample, user_encodings=tried).original_encoding
        if encoding is None or not (declared or encoding.startswith(("utf-", WINDOWS))):
            raise self._undecodable("UTF-8, UTF-16 or Windows-1252")
        return encoding

    def _telling_block(self) -> tuple[bytes, bytes]:
        """The first block, and the first that is not plain ASCII, extended to the end of a character."""
        with self.open() as stream:
            start = block = bytearray(stream.read(_BLOCK))
            while block and block.isascii():
                block = bytearray(stream.read(_BLOCK))
            while block and block[-1] >= 0x80 and len(block) < 2 * _BLOCK and (pair := stream.read(2)):
                block += pair
        return bytes(start), bytes(block)

    def _undecodable(self, encoding: str) -> InputError:
        return InputError(f"{self} is not text in {encoding}. Name its encoding with --encoding, or save it as UTF-8.")


def decoded(content: bytes, declared: str | None = None) -> str:
    """For the parts of a message, each of which declares its own charset."""
    if content.isascii() and not (declared or "").startswith(("iso-2022", "utf-7", "utf-16", "hz")):
        return content.decode()
    from bs4.dammit import UnicodeDammit

    tried = [declared] if declared and content.isascii() else _in_order(declared)
    return UnicodeDammit(content, user_encodings=tried).unicode_markup or ""


def storable(text: str) -> str:
    """Half an emoji, as in a cut-off tweet, cannot be written as UTF-8. Its stand-in keeps the offsets."""
    try:
        text.encode()
    except UnicodeEncodeError:
        return _LONE_SURROGATE.sub("\ufffd", text)
    return text


def is_hidden(name: str) -> bool:
    """Hidden files, Office's lock files, and what macOS adds to an archive."""
    return name.startswith(_HIDDEN)


def walk(folder: Path, *, exclude: Iterable[Path]) -> Iterator[Path]:
    """A folder's files, and any folder that cannot be listed. A link to what was already listed is passed over."""
    return _walk(folder, {path.resolve() for path in exclude})


def _walk(folder: Path, seen: set[Path]) -> Iterator[Path]:
    real = folder.resolve()
    seen.add(real)
    try:
        entries = sorted(os.scandir(folder), key=lambda entry: (entry.is_symlink(), entry.name))
    except OSError:
        yield folder
        return
    for entry in entries:
        path = folder / entry.name
        target = Path(os.path.realpath(path)) if entry.is_symlink() else real / entry.name
        # A Maildir keeps its own folders under hidden names, such as .Sent.
        if target in seen or (is_hidden(entry.name) and not os.path.isdir(path / "cur")):  # noqa: PTH112 (never raises)
            continue
        if entry.is_dir():
            yield from _walk(path, seen)
        elif entry.is_file() or not os.path.exists(path):  # noqa: PTH110 (never raises)
            seen.add(target)
            yield path


def _in_order(declared: str | None) -> list[str]:
    return ["utf-8", *([_DECLARED.get(declared, declared)] if declared else []), WINDOWS]
