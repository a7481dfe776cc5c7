"""Zip and tar archives. A member's name never becomes a path on disk, and links are not followed."""

import lzma
import shutil
import tarfile
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import IO

from corpora import limits
from corpora.errors import UNREAD, InputError, Notes, quoted
from corpora.readers.files import File, Unpacked, is_hidden

_IN_MEMORY_BYTES = 2**24
_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, OSError, NotImplementedError, UnicodeError)
_ENCRYPTED, _UTF8_NAME = 0x1, 0x800


def read_zip(file: File, notes: Notes) -> Iterator[File]:
    file = _counted(file)
    with open_zip(file, whole=False) as archive:
        _count(file, sum(member.file_size for member in archive.infolist()))
        for name, member in sorted(
            ((_name(member), member) for member in archive.infolist()), key=lambda pair: pair[0]
        ):
            if member.is_dir() or _is_hidden(name):
                continue
            if member.flag_bits & _ENCRYPTED:
                notes.name(f"{UNREAD} files that {file.name} keeps under a password. Unpack it first", name)
                continue
            try:
                with archive.open(member) as stream:
                    yield from _member(file, name, stream, member.file_size)
            except _ZIP_ERRORS:
                notes.name(f"{UNREAD} files that are damaged in {file.name}. Pack them again", name)


def read_tar(file: File) -> Iterator[File]:
    file = _counted(file)
    size = file.unpacked_size()
    try:
        with file.open() as packed, tarfile.open(fileobj=packed, mode="r|") as archive:
            while member := archive.next():
                archive.members.clear()  # type: ignore[attr-defined]  # or it remembers every one
                if member.isfile() and not _is_hidden(member.name) and (stream := archive.extractfile(member)):
                    _count(file, member.size)
                    yield from _member(file, member.name.removeprefix("./"), stream, member.size)
            if size < archive.offset + tarfile.BLOCKSIZE:
                raise tarfile.ReadError("it has no end")
    except tarfile.TarError as error:
        raise InputError(f"{file} is not a whole tar archive ({quoted(error)}). Copy or pack it again.") from error


@contextmanager
def open_zip(file: File, *, whole: bool = True) -> Iterator[zipfile.ZipFile]:
    """Also the container of Office's and OpenDocument's files, which are parsed `whole`."""
    with file.open() as stream:
        try:
            with zipfile.ZipFile(stream) as archive:
                size = sum(member.file_size for member in archive.infolist())
                file.check_unpacked(size)
                limits.check_whole_file(file, size * whole)
                yield archive
        except _ZIP_ERRORS as error:
            raise InputError(
                f"{file} is damaged, cut short or locked ({quoted(error)}). Save it again, without a password."
            ) from error


def _counted(file: File) -> File:
    return file if file.unpacked else replace(file, unpacked=Unpacked(file.size))


def _count(file: File, size: int) -> None:
    assert file.unpacked
    file.unpacked.size += size
    limits.check_unpacked(file, file.unpacked.size, packed=file.unpacked.packed)


def _member(file: File, name: str, stream: IO[bytes], size: int) -> Iterator[File]:
    """An archive that is the input stands for a folder. A large member lasts until the next is asked for."""
    name = name if file.is_input else f"{file.name}/{name}"
    if size <= _IN_MEMORY_BYTES:
        yield file.member(name, stream.read())
        return
    with tempfile.TemporaryDirectory(prefix="entitydb-") as folder:
        with (path := Path(folder, "member")).open("wb") as copy:
            shutil.copyfileobj(stream, copy)
        yield file.member(name, path)


def _name(member: zipfile.ZipInfo) -> str:
    """macOS writes names in UTF-8 without saying so."""
    name = member.filename.replace("\\", "/")
    try:
        return name if member.flag_bits & _UTF8_NAME else name.encode("cp437").decode()
    except UnicodeError:
        return name


def _is_hidden(name: str) -> bool:
    parts = [part for part in name.split("/") if part not in (".", "..")]
    return any(
        is_hidden(part) and after not in ("cur", "new") for part, after in zip(parts, [*parts[1:], ""], strict=False)
    )
