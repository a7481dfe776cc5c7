"""PDF: the lines on each page and where they stand, from PDFium or, for a scan, from Tesseract."""

import csv
import ctypes
import io
import math
import os
import re
import shutil
import subprocess
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from itertools import chain, groupby
from statistics import median
from typing import Any, NamedTuple

from corpora import limits
from corpora.document import Document
from corpora.errors import UNREAD, InputError, Notes, quoted
from corpora.options import Map
from corpora.readers.files import File
from corpora.readers.formats.typesetting import MARGIN, Line, running_text

_HYPHEN = re.compile("[\x02\ufffe]")  # PDFium's marks for one that ends a line
_ROW = re.compile(r"[^\s\x02\ufffe][^\r\n\x02\ufffe]*[\x02\ufffe]?")
_SPACE = re.compile(r"\s+")
_STAMP_CHARACTERS = 150  # a scan may carry a little real text, such as a serial number
_PARTS = 32  # each opens the file anew
_OCR_DPI, _OCR_PIXELS, _OCR_SECONDS = 300, 5_000, 300
_TESSERACT_CODES = (
    "ar:ara ca:cat cs:ces da:dan de:deu el:ell es:spa fi:fin fr:fra he:heb hu:hun it:ita ja:jpn ko:kor nl:nld no:nor "
    "pl:pol pt:por ro:ron ru:rus sk:slk sv:swe tr:tur uk:ukr zh:chi_sim"
)
_REMEDY = "Install Tesseract, the program that reads scans, and run again."


class _Page(NamedTuple):
    lines: list[Line]
    is_scan: bool
    is_recognised: bool


def read_pdf(file: File, notes: Notes, cached_map: Map = map) -> Document:
    """A map that uses more cores is given the pages in parts."""
    with _opened(file) as pdf:
        count = len(pdf)
    step = count + 1 if cached_map is map else count // _PARTS + 1
    parts = ((file, first, min(first + step, count)) for first in range(0, count, step))
    pages: list[list[Line]] = []
    unread, size, is_recognised = [], 0, False
    for number, page in enumerate(chain.from_iterable(cached_map(_read_pages, parts)), 1):
        pages.append(page.lines)
        size = _within_limit(size, page, file)
        unread += [str(number)] * (page.is_scan and not page.is_recognised)
        is_recognised |= page.is_recognised
    if unread and size < _STAMP_CHARACTERS * len(unread):
        raise InputError(f"{file} is a scan, with no text in it. {_REMEDY}")
    if unread:
        notes.name(f"{UNREAD} the scanned pages of {file.name}. {_REMEDY} Pages", *unread)
    if is_recognised:
        notes.name("Read by Tesseract, which misspells some names", file.name)
    text, starts, heads = running_text(pages)
    return Document(file.name, text, columns={"running heads": "; ".join(heads)}, pages=starts)


@contextmanager
def _opened(file: File) -> Iterator[Any]:
    import pypdfium2

    try:
        with pypdfium2.PdfDocument(file.read_bytes()) as pdf:
            yield pdf
    except pypdfium2.PdfiumError as error:
        if "password" in str(error).lower():
            raise InputError(f"{file} is locked by a password. Open it, and save a copy without one.") from error
        raise InputError(f"{file} is not a whole PDF file ({quoted(error)}). Copy or save it again.") from error


def _read_pages(part: tuple[File, int, int]) -> list[_Page]:
    file, first, last = part
    pages, size = [], 0
    with _opened(file) as pdf:
        for page in map(pdf.get_page, range(first, last)):
            lines = list(_TextPage(page).lines())
            recognised = _recognised(page, file) if (is_scan := _is_scan(page, lines)) else None
            page.close()
            pages.append(_Page(recognised or lines, is_scan, recognised is not None))
            size = _within_limit(size, pages[-1], file)
    return pages


def _within_limit(size: int, page: _Page, file: File) -> int:
    if (size := size + sum(len(line.text) for line in page.lines)) > limits.DOCUMENT_CHARACTERS:
        raise limits.too_long(file)
    return size


class _TextPage:
    """A page's text, and where its characters stand."""

    def __init__(self, page: Any) -> None:
        import pypdfium2.raw

        self._pdfium, self._box, self._upright = pypdfium2.raw, pypdfium2.raw.FS_RECTF(), _upright(page)
        self._page, self._height = page.get_textpage(), page.get_height() or 1
        self.text: str = self._page.get_text_range()
        self._is_aligned = len(self.text) == self._page.count_chars()

    def lines(self) -> Iterator[Line]:
        """In the order in which they are drawn. A wide gap parts a line, as it may lie between two columns."""
        for row in _ROW.finditer(self.text):
            start, end = row.start(), row.start() + len(row[0].rstrip())
            line = self._line(start, end)
            for space in _SPACE.finditer(self.text, start, end) if self._has_gap(start, end) else ():
                if self._place(space.end())[0] - self._place(space.start() - 1)[2] > line.height:
                    yield self._line(start, space.start())
                    line = self._line(start := space.end(), end)
            yield line

    def _line(self, start: int, end: int) -> Line:
        middle = start + len(self.text[start : (start + end) // 2 + 1].rstrip()) - 1  # the ends may be footnote marks
        top, bottom = self._extent(middle)
        is_artifact = not MARGIN < top < 1 - MARGIN and self._is_artifact(start)
        text = _HYPHEN.sub("-", self.text[start:end])
        return Line(text, self._place(start)[0], top, self._place(end - 1)[2], bottom, is_artifact)

    def _extent(self, at: int) -> tuple[float, float]:
        """By the baseline and the font's size, since some fonts' boxes only fit the ink. A bitmap font has no size."""
        _, top, _, bottom = self._place(at)
        x, y, matrix, index = ctypes.c_double(), ctypes.c_double(), self._pdfium.FS_MATRIX(), self._index(at)
        self._pdfium.FPDFText_GetCharOrigin(self._page.raw, index, x, y)
        self._pdfium.FPDFText_GetMatrix(self._page.raw, index, matrix)
        size = self._pdfium.FPDFText_GetFontSize(self._page.raw, index) * math.hypot(matrix.c, matrix.d) / self._height
        baseline = self._upright(self._pdfium.FS_RECTF(x.value, y.value, x.value, y.value))[1]
        return (baseline - 0.9 * size, baseline + 0.25 * size) if (bottom - top) / 2 < size < 0.2 else (top, bottom)

    def _has_gap(self, start: int, end: int) -> bool:
        """Most lines are drawn in one piece, which saves a look at each word."""
        first = self._index(start)
        return bool(self._pdfium.FPDFText_CountRects(self._page.raw, first, self._index(end - 1) - first + 1) > 1)

    def _is_artifact(self, at: int) -> bool:
        """A tagged PDF marks its own headers and footers."""
        drawn = self._pdfium.FPDFText_GetTextObject(self._page.raw, self._index(at))
        name, size = (ctypes.c_ushort * 16)(), ctypes.c_ulong()
        for number in range(self._pdfium.FPDFPageObj_CountMarks(drawn) if drawn else 0):
            mark = self._pdfium.FPDFPageObj_GetMark(drawn, number)
            self._pdfium.FPDFPageObjMark_GetName(mark, name, ctypes.sizeof(name), size)
            if bytes(name).startswith("Artifact".encode("utf-16-le")):
                return True
        return False

    def _place(self, at: int) -> list[float]:
        self._pdfium.FPDFText_GetLooseCharBox(self._page.raw, self._index(at), self._box)
        return self._upright(self._box)

    def _index(self, at: int) -> int:
        return at if self._is_aligned else int(self._pdfium.FPDFText_GetCharIndexFromTextIndex(self._page.raw, at))


def _upright(page: Any) -> Callable[[Any], list[float]]:
    """Turns a box into left, top, right and bottom as the page is shown, in heights of the page."""
    left, bottom, right, top = page.get_cropbox()
    height = page.get_height() or 1
    sides = {
        0: lambda box: (box.left - left, top - box.top, box.right - left, top - box.bottom),
        90: lambda box: (box.bottom - bottom, box.left - left, box.top - bottom, box.right - left),
        180: lambda box: (right - box.right, box.bottom - bottom, right - box.left, box.top - bottom),
        270: lambda box: (top - box.top, right - box.right, top - box.bottom, right - box.left),
    }[page.get_rotation()]
    return lambda box: [side / height for side in sides(box)]


def _is_scan(page: Any, lines: list[Line]) -> bool:
    import pypdfium2.raw as pdfium

    if sum(len(line.text) for line in lines) >= _STAMP_CHARACTERS:
        return False
    boxes = [picture.get_bounds() for picture in page.get_objects(filter=[pdfium.FPDF_PAGEOBJ_IMAGE])]
    covered = sum((right - left) * (top - bottom) for left, bottom, right, top in boxes)
    return bool(boxes) and (not lines or covered > page.get_width() * page.get_height() / 2)


def _recognised(page: Any, file: File) -> list[Line] | None:
    """None where Tesseract is not installed."""
    if not (tesseract := shutil.which("tesseract")):
        return None
    bitmap = page.render(scale=min(_OCR_DPI / 72, _OCR_PIXELS / max(page.get_size())), grayscale=True)
    picture = b"P5 %d %d 255\n" % (bitmap.stride, bitmap.height) + bytes(bitmap.buffer)
    languages = _languages(tesseract, file.options.language)
    table = _run([tesseract, "stdin", "stdout", "--dpi", str(_OCR_DPI), "-l", languages, "tsv"], picture, place=file)
    rows = csv.DictReader(io.StringIO(table), delimiter="\t", quoting=csv.QUOTE_NONE)
    paragraphs = groupby(rows, key=lambda row: (row["block_num"], row["par_num"]))
    return [line for _, paragraph in paragraphs for line in _evenly_spaced(paragraph, pixels=bitmap.height)]


def _evenly_spaced(paragraph: Iterator[dict[str, str]], *, pixels: int) -> Iterator[Line]:
    """Tesseract's boxes fit the ink, so they vary with the letters of each line as a font's do not."""
    inked = []
    for _, (line, *words) in groupby(paragraph, key=lambda row: row["line_num"]):
        left, top, width, height = (int(line[side]) / pixels for side in ("left", "top", "width", "height"))
        if text := " ".join(word["text"] or "" for word in words).strip():
            inked.append(Line(text, left, top, left + width, top + height))
    for number, one in enumerate(inked):
        top = inked[0].top + (inked[-1].top - inked[0].top) * number / max(1, len(inked) - 1)
        yield one._replace(top=top, bottom=top + 1.2 * median(other.height for other in inked))


@cache
def _languages(tesseract: str, language: str | None) -> str:
    """The user's language where Tesseract has it, or else the first few that are installed."""
    installed = [code for code in _run([tesseract, "--list-langs"], b"").splitlines()[1:] if code != "osd"]
    wanted = dict(pair.split(":") for pair in _TESSERACT_CODES.split()).get(language or "", "eng")
    return "+".join(installed) if wanted not in installed or (not language and len(installed) <= 3) else wanted


def _run(command: list[str], given: bytes, *, place: object = "a scan") -> str:
    try:
        environment = os.environ | {"OMP_THREAD_LIMIT": "1"}
        done = subprocess.run(
            command, input=given, capture_output=True, check=True, timeout=_OCR_SECONDS, env=environment
        )
    except (subprocess.SubprocessError, OSError) as error:
        raise InputError(f"Tesseract failed on {place}. Check that it runs, and has a language installed.") from error
    return done.stdout.decode(errors="replace")
