import io
import tarfile

import pytest

from corpora import limits
from corpora.errors import InputError

FILES = {"courier/2008-01-02.txt": b"One", "more.csv": b"text\nTwo\n", "__MACOSX/._more.csv": b"x"}


def tarred(members, *, packing=""):
    with tarfile.open(fileobj=(content := io.BytesIO()), mode=f"w:{packing}") as archive:
        for name, member in members.items():
            entry = tarfile.TarInfo(name)
            if isinstance(member, bytes):
                entry.size = len(member)
            else:
                entry.type, entry.linkname = tarfile.SYMTYPE, str(member)
            archive.addfile(entry, io.BytesIO(member) if entry.size else None)
    return content.getvalue()


@pytest.mark.parametrize("name", ["a.zip", "a.tar", "a.tar.gz", "a.tar.bz2", "a.tar.xz"])
@pytest.mark.parametrize("in_memory", [0, 99])
def test_an_archive_reads_as_its_folder(write, read, zipped, tmp_path, monkeypatch, name, in_memory):
    monkeypatch.setattr("corpora.readers.formats.archives._IN_MEMORY_BYTES", in_memory)
    for member, content in FILES.items():
        write(f"in/{member}", content)
    archive = zipped(FILES) if name == "a.zip" else tarred(FILES, packing=name[6:])
    assert read(write(name, archive)) == read(tmp_path / "in")


def test_members_reach_nothing_outside(write, read, tmp_path):
    archive = tarred({"../out.txt": b"One", "link.txt": write("secret", "Secret")})
    assert [one[:2] for one in read(write("in/a.tar", archive).parent)] == [("a.tar/../out.txt", "One")]
    assert not list(tmp_path.rglob("out.txt"))


def test_a_locked_or_damaged_member_is_named(write, read, notes, zipped):
    archive = bytearray(zipped({"damaged.txt": "One", "good.txt": "Two", "locked.txt": "Three"}))
    archive[archive.rindex(b"PK\1\2") + 8] |= 1
    archive[archive.index(b"PK\1\2") + 16] ^= 1
    assert [document.text for document in read(write("a.zip", bytes(archive)))] == ["Two"]
    unread = [note for note in notes if note.startswith("Could not read")]
    assert ["damaged.txt" in unread[0], "password" in unread[1] and "locked.txt" in unread[1]] == [True, True]


@pytest.mark.parametrize("size", [600, 1024])
def test_a_tar_that_is_cut_short_says_so(write, read, size):
    with pytest.raises(InputError, match="not a whole tar"):
        read(write("a.tar", tarred(FILES)[:size]))


def test_archives_inside_an_archive_share_its_limit(write, read, notes, zipped, monkeypatch):
    monkeypatch.setattr(limits, "UNPACKED_BYTES", 150_000)
    inner = zipped({"a.txt": "Hal left. " * 10_000})
    assert len(read(write("a.zip", zipped({"1.zip": inner, "2.zip": inner})))) == 1
    assert any("2.zip unpacks past" in note for note in notes)


def test_archives_nest_only_so_deep(write, read, zipped):
    content = zipped({"a.txt": "Hal"})
    for _ in range(limits.ARCHIVE_NESTING):
        content = zipped({"a.zip": content})
    with pytest.raises(InputError, match="nested deeper"):
        read(write("a.zip", content))
