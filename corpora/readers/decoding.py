"""A file's characters, unpacked and decoded, with line ends left as they are."""

import gzip
import io
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from corpora import limits
from corpora.errors import InputError, quoted

WINDOWS = "windows-1252"

_BLOCK = 2**20


def format_suffix(path: Path) -> str:
    return Path(path.name.lower().removesuffix(".gz")).suffix


@contextmanager
def open_bytes(path: Path) -> Iterator[Any]:
    try:
        with gzip.open(path) if _is_gzipped(path) else path.open("rb") as file:
            yield file
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise InputError(f"{path} is a damaged gzip file ({error}). Copy or pack it again.") from error
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Check the path and its permissions.") from error


def unpacked_size(path: Path) -> int:
    """Refuses a file that unpacks past the limit, before anything is parsed."""
    with open_bytes(path) as file:
        if not _is_gzipped(path):
            return path.stat().st_size
        while file.read(_BLOCK):
            limits.check_unpacked(path, file.tell())
        return int(file.tell())


@contextmanager
def open_text(path: Path, encoding: str | None) -> Iterator[IO[str]]:
    unpacked_size(path)
    encoding = encoding or find_encoding(path)
    with open_bytes(path) as file:
        try:
            text = io.TextIOWrapper(file, encoding=encoding, newline="")
        except LookupError as error:
            raise InputError(f"There is no encoding {quoted(encoding)}. Give --encoding one such as cp1251.") from error
        try:
            if text.read(1) != "\ufeff":
                text.seek(0)
            yield text
        except UnicodeError as error:
            raise _undecodable(path, encoding) from error


def read_lines(path: Path, encoding: str | None) -> Iterator[str]:
    with open_text(path, encoding) as file:
        while line := file.readline(limits.LINE_CHARACTERS):
            if len(line) == limits.LINE_CHARACTERS:
                raise limits.too_long(f"A line of {path}")
            yield line


def find_encoding(path: Path) -> str:
    """What a byte-order mark says, or else UTF-8 where that is valid, or else Windows-1252."""
    sample = _telling_block(path)
    if not sample:
        return "utf-8"
    # Detectors that weigh how text looks misread some valid UTF-8. This one goes by the order given.
    from bs4.dammit import UnicodeDammit

    encoding = UnicodeDammit(sample, user_encodings=["utf-8", WINDOWS]).original_encoding
    if encoding is None or not encoding.startswith(("utf-", WINDOWS)):
        raise _undecodable(path, "UTF-8, UTF-16 or Windows-1252")
    return encoding


def _is_gzipped(path: Path) -> bool:
    return path.suffix.lower() == ".gz"


def _telling_block(path: Path) -> bytes:
    """The first block that is not plain ASCII, extended to the end of a character."""
    with open_bytes(path) as file:
        while block := bytearray(file.read(_BLOCK)):
            if not block.isascii():
                while block[-1] >= 0x80 and len(block) < 2 * _BLOCK and (pair := file.read(2)):
                    block += pair
                return bytes(block)
    return b""


def _undecodable(path: Path, encoding: str) -> InputError:
    return InputError(f"{path} is not text in {encoding}. Name its encoding with --encoding, or save it as UTF-8.")
