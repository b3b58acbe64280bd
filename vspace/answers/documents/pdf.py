"""A PDF with text. This module finds what each page shows, and `pdf_layout` orders it."""

import ctypes
import math
import unicodedata
from collections.abc import Iterator
from contextlib import closing
from itertools import pairwise
from typing import Any

import pypdfium2
import pypdfium2.raw as pdfium

from vspace.answers.documents.pdf_layout import text_of_pages
from vspace.answers.documents.pdf_phrases import Box, Letter, Page, in_doubt
from vspace.answers.documents.plain import PICTURE, Style
from vspace.errors import InputError

MAX_PAGES = 200
MAX_LETTERS = 300_000
MAX_MARKS = 20_000
"""Letters on one page, and also lines and pictures on one page."""

_THIN = 2.5
"""A shape that is thinner, in points, is a line."""
_BULLET = 6.5
_PAGE_NUMBER_DIGITS = 3
_HARMLESS_NOTES = {
    pdfium.FPDF_ANNOT_LINK,
    pdfium.FPDF_ANNOT_POPUP,
    pdfium.FPDF_ANNOT_HIGHLIGHT,
    pdfium.FPDF_ANNOT_UNDERLINE,
    pdfium.FPDF_ANNOT_TEXT,
}
# The codes of signs in TeX's fonts, for files that do not say what their signs mean.
_TEX_SIGNS = {
    "CMSY": dict(zip("hifg;\0\x14\x15^_![2", "⟨⟩{}∅-≤≥∧∨→∪∈", strict=True)),
    "CMMI": dict(zip(";:\x1e=", ",.φ/", strict=True)),
    "CMEX": dict(zip("\0\1\2\3\x08\t\n\x0b\x10\x11DEhino", "()[]{}⟨⟩()⟨⟩[]{}", strict=True)),
}
# A very tall brace is built from parts. Its middle part stands for it.
_BRACE_PARTS = dict.fromkeys("⎧⎩⎪⎫⎭\uf8f1\uf8f3\uf8f4\uf8fc\uf8fe", "")
_BRACE_PARTS |= {"⎨": "{", "\uf8f2": "{", "⎬": "}", "\uf8fd": "}"}
_LIGATURES = dict(zip("\x1b\x1c\x1d\x1e\x1f", ("ff", "fi", "fl", "ffi", "ffl"), strict=True))

Point = tuple[float, float]


def read(data: bytes) -> str:
    with closing(pypdfium2.PdfDocument(data)) as document:
        if len(document) > MAX_PAGES:
            raise InputError(f"it is past the limit of {MAX_PAGES} pages for a PDF.")
        pages: list[Page] = []
        for number, page in enumerate(document, 1):
            with closing(page):
                pages.append(_PageReader(page, number).read())
            if sum(len(read.letters) + len(read.lines) for read in pages) > MAX_LETTERS:
                raise InputError(f"it is past the limit of {MAX_LETTERS:,} letters for a PDF.")
    text = text_of_pages(pages)
    return text + PICTURE + "\n" if any(page.has_picture for page in pages) else text


class _PageReader:
    def __init__(self, page: Any, number: int) -> None:
        self._page, self._number = page, number
        self._text = page.get_textpage()
        self._count = self._text.count_chars()
        if max(self._count, pdfium.FPDFPage_CountObjects(page)) > MAX_MARKS:
            raise InputError(f"page {number} is past the limit of {MAX_MARKS:,} letters or lines.")
        # The page is turned until its text is upright, and y grows downwards.
        angles = [pdfium.FPDFText_GetCharAngle(self._text, i) for i in range(0, self._count, 20)]
        quarters = [round(angle / (math.pi / 2)) % 4 for angle in angles] or [0]
        self._cos, self._sin = ((1, 0), (0, -1), (-1, 0), (0, 1))[max(range(4), key=quarters.count)]
        self._lines: list[Box] = []
        self._has_picture = False
        self._count_turned = 0

    def read(self) -> Page:
        letters = list(self._letters())
        self._has_picture = self._count_turned > _PAGE_NUMBER_DIGITS
        self._read_notes()
        self._read_shapes([letter for letter in letters if letter.text != " "])
        box = self._box(*self._page.get_bbox())
        return Page(self._number, box, letters, self._lines, self._has_picture)

    def _point(self, x: float, y: float) -> Point:
        return x * self._cos + y * self._sin, x * self._sin - y * self._cos

    def _box(self, left: float, bottom: float, right: float, top: float) -> Box:
        (x1, y1), (x2, y2) = self._point(left, bottom), self._point(right, top)
        return Box(min(x1, x2), min(y1, y2), max(x1, x2), max(y1, y2))

    def _letters(self) -> Iterator[Letter]:
        page, rect, matrix = self._text.raw, pdfium.FS_RECTF(), pdfium.FS_MATRIX()
        x, y = ctypes.c_double(), ctypes.c_double()
        for i in range(self._count):
            text = chr(pdfium.FPDFText_GetUnicode(page, i))
            if text in " \r\n" and pdfium.FPDFText_IsGenerated(page, i):
                continue
            pdfium.FPDFText_GetMatrix(page, i, matrix)
            along, across = self._point(matrix.a, matrix.b)
            if abs(across) > along / 10:  # Such as a watermark, or a label in a chart.
                self._count_turned += 1
                continue
            size = abs(pdfium.FPDFText_GetFontSize(page, i)) * math.hypot(matrix.c, matrix.d)
            pdfium.FPDFText_GetLooseCharBox(page, i, rect)
            pdfium.FPDFText_GetCharOrigin(page, i, x, y)
            box = self._box(rect.left, rect.bottom, rect.right, rect.top)
            base = self._point(x.value, y.value)[1]
            if size < 2:  # A font of bitmaps has no true size.
                size = max(box.bottom - box.top, 10)
            if not text.isalnum() or pdfium.FPDFText_HasUnicodeMapError(page, i):
                text = self._meaning(i, text)
                ink = self._box(*self._text.get_charbox(i))
                if ink.bottom > base + size / 2:  # A tall bracket hangs from its origin.
                    base = (ink.top + ink.bottom) / 2 + size / 4
            if text:
                yield Letter(text, box.left, box.right, base, size)

    def _meaning(self, index: int, text: str) -> str:
        if pdfium.FPDFText_IsHyphen(self._text, index):
            return "-"
        if pdfium.FPDFText_HasUnicodeMapError(self._text, index):
            name = ctypes.create_string_buffer(128)
            pdfium.FPDFText_GetFontInfo(self._text, index, name, len(name), None)
            font = name.value.decode("latin-1").rpartition("+")[2].rstrip("0123456789")
            if font == "LINE":  # LaTeX's \cancel draws its stroke with this font.
                raise in_doubt(self._number, "may have text that is crossed out")
            if font in _TEX_SIGNS:
                return _TEX_SIGNS[font].get(text, "\ufffd")
            # TeX's bitmap fonts have no name, and keep their letters at the usual codes.
            return _LIGATURES.get(text, text) if not font and text < "\x7f" else "\ufffd"
        if text in _BRACE_PARTS:
            return _BRACE_PARTS[text]
        if "\uf020" <= text <= "\uf0ff":
            return Style(font="symbol").shown(text)
        if text.isspace():
            return " "
        return "\ufffd" if unicodedata.category(text) == "Cc" else text

    def _read_notes(self) -> None:
        """What was added to the finished PDF is not in its text."""
        for i in range(pdfium.FPDFPage_GetAnnotCount(self._page)):
            note = pdfium.FPDFPage_GetAnnot(self._page, i)
            kind, corners = pdfium.FPDFAnnot_GetSubtype(note), pdfium.FS_QUADPOINTSF()
            count = pdfium.FPDFAnnot_CountAttachmentPoints(note)
            is_strike = kind == pdfium.FPDF_ANNOT_STRIKEOUT and count > 0
            for j in range(count if is_strike else 0):
                pdfium.FPDFAnnot_GetAttachmentPoints(note, j, corners)
                xs, ys = ([getattr(corners, f"{a}{n}") for n in "1234"] for a in "xy")
                box = self._box(min(xs), min(ys), max(xs), max(ys))
                self._lines.append(Box(box.left, box.middle, box.right, box.middle))
            pdfium.FPDFPage_CloseAnnot(note)
            if not is_strike and kind not in _HARMLESS_NOTES:
                raise in_doubt(self._number, "has notes, drawings or form fields added to it")

    def _read_shapes(self, letters: list[Letter]) -> None:
        written: list[Box] = []
        budget = MAX_MARKS * 100  # Each shape is held against the text, which takes time.
        for thing, matrix in _things(self._page, pypdfium2.PdfMatrix()):
            box = self._box(*matrix.on_rect(*thing.get_bounds()))
            if thing.type == pdfium.FPDF_PAGEOBJ_TEXT:
                mode = pdfium.FPDFTextObj_GetTextRenderMode(thing)
                if mode == pdfium.FPDF_TEXTRENDERMODE_INVISIBLE:  # A scanner's guess at the words.
                    raise in_doubt(self._number, "is a photo or a scan")
                written.append(box)
                continue
            if min(box.right - box.left, box.bottom - box.top) <= _THIN:
                self._lines.append(box)
                continue
            if (budget := budget - len(letters)) < 0:
                raise in_doubt(self._number, "is mostly a drawing")
            if _is_solid(thing) and any(box.holds(text.centre, text.middle) for text in written):
                raise in_doubt(self._number, "has text that is covered")
            if thing.type == pdfium.FPDF_PAGEOBJ_PATH:
                self._read_path(thing, thing.get_matrix().multiply(matrix), box, letters)
            else:
                self._has_picture = True

    def _read_path(self, path: Any, matrix: Any, box: Box, letters: list[Letter]) -> None:
        inside = [letter for letter in letters if box.holds(letter.centre, letter.middle)]
        is_stroked = _draw_mode(path)[1]
        for (start, _), (end, kind) in pairwise(self._segments(path, matrix)):
            (x1, x2), (y1, y2) = sorted((start[0], end[0])), sorted((start[1], end[1]))
            if kind == pdfium.FPDF_SEGMENT_MOVETO:
                continue
            if min(x2 - x1, y2 - y1) < 0.5:
                if is_stroked or not inside:
                    self._lines.append(Box(x1, y1, x2, y2))
            elif any(_crosses(start, end, letter) for letter in inside):
                raise in_doubt(self._number, "may have text that is crossed out")
            elif not inside and max(box.right - box.left, box.bottom - box.top) > _BULLET:
                self._has_picture = True  # A shape with text in it is only a frame.

    def _segments(self, path: Any, matrix: Any) -> Iterator[tuple[Point, int]]:
        x, y = ctypes.c_float(), ctypes.c_float()
        for i in range(min(pdfium.FPDFPath_CountSegments(path), MAX_MARKS)):
            segment = pdfium.FPDFPath_GetPathSegment(path, i)
            pdfium.FPDFPathSegment_GetPoint(segment, x, y)
            point = self._point(*matrix.on_point(x.value, y.value))
            yield point, pdfium.FPDFPathSegment_GetType(segment)


def _things(page: Any, matrix: Any, form: Any = None) -> Iterator[tuple[Any, Any]]:
    """What is drawn, in order, each with the matrix that takes it to the page."""
    for thing in page.get_objects(max_depth=1, form=form):
        if thing.type == pdfium.FPDF_PAGEOBJ_FORM:
            yield from _things(page, thing.get_matrix().multiply(matrix), thing)
        else:
            yield thing, matrix


def _draw_mode(path: Any) -> tuple[bool, bool]:
    """Whether the path is filled, and whether its outline is drawn."""
    fill, stroke = ctypes.c_int(), ctypes.c_int()
    pdfium.FPDFPath_GetDrawMode(path, fill, stroke)
    return bool(fill.value), bool(stroke.value)


def _is_solid(thing: Any) -> bool:
    """Whether it hides what is under it, as a photo or a plain filled rectangle does."""
    if pdfium.FPDFPageObj_HasTransparency(thing):
        return False
    if thing.type != pdfium.FPDF_PAGEOBJ_PATH:
        return True
    return _draw_mode(thing)[0] and pdfium.FPDFPath_CountSegments(thing) <= 5


def _crosses(start: Point, end: Point, letter: Letter) -> bool:
    (x1, y1), (x2, y2) = start, end
    if not min(x1, x2) <= letter.centre <= max(x1, x2):
        return False
    y = y1 + (y2 - y1) * (letter.centre - x1) / (x2 - x1)
    return abs(y - letter.middle) < letter.size / 3
