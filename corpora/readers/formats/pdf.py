"""PDF: the lines on each page and where they stand, from PDFium or, for a scan, from Tesseract."""

import csv
import io
import os
import re
import shutil
import subprocess
from functools import cache
from itertools import groupby
from typing import Any

from corpora import limits
from corpora.document import Document
from corpora.errors import UNREAD, InputError, Notes, quoted
from corpora.readers.files import File
from corpora.readers.formats.typesetting import MARGIN, Line, running_text

_WORD = re.compile(r"[^\s\x02\ufffe]+[\x02\ufffe]?")  # PDFium's mark for a hyphen that ends a line
_STAMP_CHARACTERS = 150  # a scan may carry a little real text, such as a serial number
_OCR_DPI, _OCR_PIXELS, _OCR_SECONDS = 300, 5_000, 300
_TESSERACT_CODES = (
    "ar:ara ca:cat cs:ces da:dan de:deu el:ell es:spa fi:fin fr:fra he:heb hu:hun it:ita ja:jpn ko:kor nl:nld no:nor "
    "pl:pol pt:por ro:ron ru:rus sk:slk sv:swe tr:tur uk:ukr zh:chi_sim"
)
_REMEDY = "Install Tesseract, the program that reads scans, and run again."


def read_pdf(file: File, notes: Notes) -> Document:
    import pypdfium2

    pages: list[list[Line]] = []
    unread, size = [], 0
    try:
        with pypdfium2.PdfDocument(file.read_bytes()) as pdf:
            for number, page in enumerate(pdf, 1):
                lines = _lines(page)
                if _is_scan(page, lines):
                    if (recognised := _recognised(page, file)) is None:
                        unread.append(str(number))
                    else:
                        lines = recognised or lines
                        notes.name("Read by Tesseract, which misspells some names", file.name)
                page.close()
                pages.append(lines)
                if (size := size + sum(len(line.text) for line in lines)) > limits.DOCUMENT_CHARACTERS:
                    raise limits.too_long(file)
    except pypdfium2.PdfiumError as error:
        if "password" in str(error).lower():
            raise InputError(f"{file} is locked by a password. Open it, and save a copy without one.") from error
        raise InputError(f"{file} is not a whole PDF file ({quoted(error)}). Copy or save it again.") from error
    if unread and size < _STAMP_CHARACTERS * len(unread):
        raise InputError(f"{file} is a scan, with no text in it. {_REMEDY}")
    if unread:
        notes.name(f"{UNREAD} the scanned pages of {file.name}. {_REMEDY} Pages", *unread)
    text, starts, heads = running_text(pages)
    return Document(file.name, text, columns={"running heads": "; ".join(heads)}, pages=starts)


def _lines(page: Any) -> list[Line]:
    """In the order in which they are drawn. A wide gap parts a line, as it may lie between two columns."""
    import pypdfium2.raw as pdfium

    text_page = page.get_textpage()
    text, handle, box = text_page.get_text_range(), text_page.raw, pdfium.FS_RECTF()
    is_aligned = len(text) == text_page.count_chars()
    upright = _upright(page)

    def place(at: int) -> tuple[float, float, float, float]:
        pdfium.FPDFText_GetLooseCharBox(handle, index(at), box)
        return upright(box)

    def index(at: int) -> int:
        return at if is_aligned else int(pdfium.FPDFText_GetCharIndexFromTextIndex(handle, at))

    lines = []
    for row in re.finditer(r"[^\s\x02\ufffe][^\r\n\x02\ufffe]*[\x02\ufffe]?", text):
        words = list(_WORD.finditer(text, *row.span()))
        starts = [place(word.start()) for word in words]
        first = 0
        for number, word in enumerate(words):
            left, top, _, bottom = starts[first]
            is_last = number + 1 == len(words)
            # Few letters are under a quarter of the line's height wide, so most words need no second look.
            if is_last or starts[number + 1][0] - starts[number][0] > (bottom - top) * (1 + len(word[0]) / 4):
                right = place(word.end() - 1)[2]
                if is_last or starts[number + 1][0] - right > bottom - top:
                    words_text = re.sub("[\x02\ufffe]", "-", text[words[first].start() : word.end()])
                    is_mark = not MARGIN < top < 1 - MARGIN and _is_artifact(handle, index(word.start()))
                    lines.append(Line(words_text, left, top, right, bottom, is_mark))
                    first = number + 1
    text_page.close()
    return lines


def _upright(page: Any) -> Any:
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


def _is_artifact(text_page: Any, index: int) -> bool:
    """A tagged PDF marks its own headers and footers."""
    import ctypes

    import pypdfium2.raw as pdfium

    drawn = pdfium.FPDFText_GetTextObject(text_page, index)
    name, size = (ctypes.c_ushort * 16)(), ctypes.c_ulong()
    for number in range(pdfium.FPDFPageObj_CountMarks(drawn) if drawn else 0):
        pdfium.FPDFPageObjMark_GetName(pdfium.FPDFPageObj_GetMark(drawn, number), name, ctypes.sizeof(name), size)
        if bytes(name).decode("utf-16-le").startswith("Artifact"):
            return True
    return False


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
    words = csv.DictReader(io.StringIO(table), delimiter="\t", quoting=csv.QUOTE_NONE)
    lines = []
    for _, rows in groupby(words, key=lambda row: (row["block_num"], row["par_num"], row["line_num"])):
        line, *found = rows
        left, top, width, height = (int(line[side]) / bitmap.height for side in ("left", "top", "width", "height"))
        if text := " ".join(word["text"] or "" for word in found).strip():
            # The box fits the ink, whereas a font's has room above and below.
            lines.append(Line(text, left, top - height / 6, left + width, top + height * 7 / 6))
    return lines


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
