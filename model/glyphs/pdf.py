"""The pages of a PDF, drawn as a viewer draws them."""

import io
import mmap
import os
import re
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import lru_cache
from math import hypot
from pathlib import Path

import pypdfium2 as pdfium
from PIL.Image import Image
from pypdfium2 import raw

from model.errors import InputError
from model.glyphs import pdf_pictures
from model.glyphs.pictures import WORKING_PIXELS

# At 200 dots an inch, 7-point print is still large enough for the finder. More only takes longer.
PIXELS_A_POINT = 200 / 72
# A small page may be a photo on a made-up size of paper, so it gets nearly as many pixels as US Letter.
FEWEST_PIXELS = 3_500_000
LONGEST_SIDE = 30_000
# In points: how far a tablet's tap is drawn to either side. About half a pen's width.
DOT = 1
_INVISIBLE = raw.FPDF_TEXTRENDERMODE_INVISIBLE

# No two threads may be inside PDFium at once, even for different files.
_pdfium = threading.Lock()


def count_pages(path: Path) -> int:
    """A file that is cut short has one more, which stands for all that is lost and fails to open."""
    with _opened(path) as document:
        return len(document) + _is_cut_short(path)


def draw_page(path: Path, page: int, place: str) -> Image:
    """The page, from 1, with `info` as `pictures.decode` gives it, in points. Errors name the `place`."""
    with _opened(path) as document:
        if page > len(document):
            raise InputError(f"{place}: the PDF is damaged: it is cut short, and all that followed is lost")
        try:
            unit = _user_unit(document, page) if _may_set_units(path, path.stat().st_mtime_ns) else 1
            _widen_dots(document, page)
            _start_forms(document)
            with closing(document[page - 1]) as sheet:
                flaw = pdf_pictures.flaw_of(sheet, place)
                bare, scale = not raw.FPDFPage_CountObjects(sheet), _pixels_a_unit(sheet)
                with closing(sheet.render(scale, rev_byteorder=True)) as bitmap:
                    picture = bitmap.to_pil()
        except (pdfium.PdfiumError, ValueError) as error:
            raise InputError(f"{place}: the page is damaged") from error
        repaired = not raw.FPDF_DocumentHasValidCrossReferenceTable(document)
    # What damage took from a file is simply absent.
    if (flaw or (repaired and bare)) and picture.getcolors(1):
        cause = flaw or "the PDF is damaged"
        raise InputError(f"{place}: {cause}, and nothing is left on this page")
    picture.info |= {"scale": unit / scale, "unit": "point", "flaw": flaw}
    return picture


@contextmanager
def _opened(path: Path) -> Iterator[pdfium.PdfDocument]:
    """Afresh for each page, since an open document keeps all that it has drawn."""
    with _pdfium:
        # PDFium's last error is that of an earlier file, unless this call itself fails.
        if not (handle := raw.FPDF_LoadDocument(os.fsencode(path) + b"\0", None)):
            if raw.FPDF_GetLastError() in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
                raise InputError(f"{path}: the PDF is locked: save a copy without its password")
            raise InputError(f"{path}: the PDF is damaged" + ": it is cut short" * _is_cut_short(path))
        with closing(pdfium.PdfDocument(handle)) as document:
            if not len(document):
                raise InputError(f"{path}: the PDF is damaged, or has no pages")
            if document.get_formtype() == raw.FORMTYPE_XFA_FULL:
                raise InputError(f"{path}: the PDF is an XFA form, which has no fixed pages: print it to PDF")
            yield document


def _start_forms(document: pdfium.PdfDocument) -> None:
    """Fields are drawn only in a form environment, and `init_forms` makes none where /AcroForm was lost."""
    config = raw.FPDF_FORMFILLINFO(version=2)
    document.formenv = pdfium.PdfFormEnv(raw.FPDFDOC_InitFormFillEnvironment(document, config), config)


def _widen_dots(document: pdfium.PdfDocument, page: int) -> None:
    """PDFium draws nothing for a tablet's tap, such as a decimal point. This must precede `_start_forms`."""
    with closing(document[page - 1]) as sheet:
        for index in range(raw.FPDFPage_GetAnnotCount(sheet)):
            ink = raw.FPDFPage_GetAnnot(sheet, index)
            for stroke in range(raw.FPDFAnnot_GetInkListCount(ink)):
                points = (raw.FS_POINTF * raw.FPDFAnnot_GetInkListPath(ink, stroke, None, 0))()
                raw.FPDFAnnot_GetInkListPath(ink, stroke, points, len(points))
                if points and all(hypot(p.x - points[0].x, p.y - points[0].y) < DOT for p in points):
                    x, y = points[0].x, points[0].y
                    raw.FPDFAnnot_AddInkStroke(ink, (raw.FS_POINTF * 2)((x - DOT, y), (x + DOT, y)), 2)
            raw.FPDFPage_CloseAnnot(ink)


def _is_cut_short(path: Path) -> bool:
    """Whether no trailer follows its last object. PDFium would quietly open an earlier version of it."""
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
        last_object = max(data.rfind(b" 0 obj"), 0)
        return all(data.find(word, last_object) < 0 for word in (b"trailer", b"startxref"))


@lru_cache(16)
def _may_set_units(path: Path, version: int) -> bool:
    """Spares most files `_user_unit`, whose copy of a page holds all the pictures that pages share."""
    with path.open("rb") as file:
        return any(b"/UserUnit" in line or b"/ObjStm" in line for line in file)


def _user_unit(document: pdfium.PdfDocument, page: int) -> float:
    """In points. PDFium has no call for it, but writes it in plain text when it saves a copy of the page."""
    with closing(pdfium.PdfDocument.new()) as copy:
        copy.import_pages(document, [page - 1])
        copy.save(saved := io.BytesIO())
    unit = re.search(rb"/UserUnit (\d*\.?\d+)", saved.getbuffer())
    return (float(unit[1]) or 1) if unit else 1


def _pixels_a_unit(sheet: pdfium.PdfPage) -> float:
    width, height = sheet.get_size()
    area = width * height
    pixels = min(max(area * PIXELS_A_POINT**2, FEWEST_PIXELS), WORKING_PIXELS)
    scale = min((pixels / area) ** 0.5, LONGEST_SIDE / max(width, height))
    # Enlarging a scan shows no more, unless something is written over it, or its mask holds the writing.
    scans, written = [], raw.FPDFPage_GetAnnotCount(sheet) > 0
    for thing in sheet.get_objects():
        if isinstance(thing, pdfium.PdfImage):
            scans.append(thing)
        elif thing.type == raw.FPDF_PAGEOBJ_TEXT:
            # Scanners lay invisible text over the page, to make it searchable.
            written |= raw.FPDFTextObj_GetTextRenderMode(thing) != _INVISIBLE
        else:
            written |= thing.type != raw.FPDF_PAGEOBJ_FORM
    finest = max(map(pdf_pictures.resolution, scans), default=scale)
    if written or finest > scale or any(map(pdf_pictures.is_masked, scans)):
        return scale
    # Sizes are rounded up, and a scan that came out one pixel larger would be blurred.
    return finest * (1 - 1e-6)
