"""The pages of a PDF, drawn as a viewer draws them."""

import io
import os
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from math import hypot
from pathlib import Path

import pypdfium2 as pdfium
from PIL.Image import Image
from pypdfium2 import raw

from model.errors import InputError
from model.glyphs.pictures import MAX_PIXELS, WORKING_PIXELS, decode

# At 200 dots an inch, 7-point print is still large enough for the finder. More only takes longer.
PIXELS_A_POINT = 200 / 72
# A small page may be a photo on a made-up size of paper, so it gets nearly as many pixels as US Letter.
FEWEST_PIXELS = 3_500_000
LONGEST_SIDE = 30_000
_INVISIBLE = raw.FPDF_TEXTRENDERMODE_INVISIBLE

# No two threads may be inside PDFium at once, even for different files.
_pdfium = threading.Lock()


def count_pages(path: Path) -> int:
    with _opened(path) as document:
        return len(document)


def draw_page(path: Path, page: int, place: str) -> Image:
    """The page, from 1, with the points to a pixel as its `info["scale"]`. Errors name the `place`."""
    with _opened(path) as document:
        try:
            with closing(document[page - 1]) as sheet:
                # What a cut took from a file is simply absent.
                if not (
                    raw.FPDFPage_CountObjects(sheet) or raw.FPDF_DocumentHasValidCrossReferenceTable(document)
                ):
                    raise InputError(f"{place}: the PDF is damaged, and nothing is left on this page")
                scale = _pixels_a_point(sheet, place)
                with closing(sheet.render(scale, rev_byteorder=True)) as bitmap:
                    picture = bitmap.to_pil()
        except (pdfium.PdfiumError, ValueError) as error:
            raise InputError(f"{place}: the page is damaged") from error
    picture.info |= {"scale": 1 / scale, "unit": "point"}
    return picture


@contextmanager
def _opened(path: Path) -> Iterator[pdfium.PdfDocument]:
    """Afresh for each page, since an open document keeps all that it has drawn."""
    with _pdfium:
        # PDFium's last error is that of an earlier file, unless this call itself fails.
        if not (handle := raw.FPDF_LoadDocument(os.fsencode(path) + b"\0", None)):
            locked = raw.FPDF_GetLastError() in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY)
            cause = "locked: save a copy without its password" if locked else "damaged"
            raise InputError(f"{path}: the PDF is {cause}")
        with closing(pdfium.PdfDocument(handle)) as document:
            if not len(document):
                raise InputError(f"{path}: the PDF is damaged, or has no pages")
            if (form := document.get_formtype()) == raw.FORMTYPE_XFA_FULL:
                raise InputError(f"{path}: the PDF is an XFA form, which has no fixed pages: print it to PDF")
            if form == raw.FORMTYPE_ACRO_FORM:
                document.init_forms()
            yield document


def _pixels_a_point(sheet: pdfium.PdfPage, place: str) -> float:
    width, height = sheet.get_size()
    area = width * height
    pixels = min(max(area * PIXELS_A_POINT**2, FEWEST_PIXELS), WORKING_PIXELS)
    scale = min((pixels / area) ** 0.5, LONGEST_SIDE / max(width, height))
    # Enlarging a scan shows no more, unless something is written over it.
    scans, written = [], raw.FPDFPage_GetAnnotCount(sheet) > 0
    for thing in sheet.get_objects():
        if isinstance(thing, pdfium.PdfImage):
            _check(thing, place)
            scans.append(_resolution(thing))
        elif thing.type == raw.FPDF_PAGEOBJ_TEXT:
            # Scanners lay invisible text over the page, to make it searchable.
            written |= raw.FPDFTextObj_GetTextRenderMode(thing) != _INVISIBLE
        else:
            written |= thing.type != raw.FPDF_PAGEOBJ_FORM
    # Sizes are rounded up, and a scan that came out one pixel larger would be blurred.
    return scale if written else min(scale, max(scans, default=scale) * (1 - 1e-6))


def _check(image: pdfium.PdfImage, place: str) -> None:
    """PDFium leaves out what it can't decode, and that would pass for bare paper."""
    width, height = image.get_px_size()
    if width * height > MAX_PIXELS:
        raise InputError(
            f"{place}: a picture on it has more than the limit of {MAX_PIXELS // 10**6} megapixels"
        )
    if not image.get_metadata().bits_per_pixel:
        raise InputError(f"{place}: a picture on the page is damaged")
    if image.get_filters(skip_simple=True) == ["DCTDecode"]:
        jpeg = bytes(image.get_data(decode_simple=True))
        # Without its closing mark it may be cut short, at which Pillow raises an error.
        if not jpeg.rstrip().endswith(b"\xff\xd9"):
            decode(io.BytesIO(jpeg), place)


def _resolution(image: pdfium.PdfImage) -> float:
    """In pixels a point, the finer way."""
    width, height = image.get_px_size()
    matrix, holder = image.get_matrix(), image.container
    while holder:
        matrix, holder = matrix.multiply(holder.get_matrix()), holder.container
    return max(width / (hypot(matrix.a, matrix.b) or 1), height / (hypot(matrix.c, matrix.d) or 1))
