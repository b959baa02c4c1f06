"""The pictures on a PDF's page: how fine they are, and whether they are whole."""

import io
import zlib
from math import hypot, prod

import pypdfium2 as pdfium
from PIL import Image, ImageOps
from pypdfium2 import raw

from model.errors import InputError
from model.glyphs import fax
from model.glyphs.pictures import MAX_PIXELS, decode, opening

# A lost picture that covers more of the page than this is the scan itself. A smaller one may be a logo.
LARGEST_LOGO = 0.25
# Bytes that are unpacked at a time. They may grow a thousandfold.
_PIECE = 1 << 14


def flaw_of(sheet: pdfium.PdfPage, place: str) -> str:
    """What may be missing, or "". PDFium leaves out what it can't decode, and that passes for bare paper."""
    lost_area, flaw = 0.0, ""
    for image in sheet.get_objects([raw.FPDF_PAGEOBJ_IMAGE]):
        if prod(image.get_px_size()) > MAX_PIXELS:
            limit = f"{MAX_PIXELS // 10**6} megapixels"
            raise InputError(f"{place}: a picture on it has more than the limit of {limit}")
        if lost := _share_lost(image):
            flaw = "a picture on the page is damaged"
        if lost > fax.MOST_LOST:
            lost_area += prod(_size_on_page(image))
    if lost_area > LARGEST_LOGO * prod(sheet.get_size()):
        raise InputError(f"{place}: {flaw}")
    return flaw


def resolution(image: pdfium.PdfImage) -> float:
    """In pixels a unit of the page, the finer way."""
    (columns, rows), (width, height) = image.get_px_size(), _size_on_page(image)
    return max(columns / (width or 1), rows / (height or 1))


def is_masked(image: pdfium.PdfImage) -> bool:
    """PDFium tells nothing of a mask, which may be far finer than the picture. It shows only when drawn."""
    if raw.FPDFPageObj_HasTransparency(image):
        return True
    matrix = image.get_matrix()
    columns, rows = image.get_px_size()
    image.set_matrix(pdfium.PdfMatrix().scale(max(columns, 64), max(rows, 64)))
    try:
        drawn = image.get_bitmap(render=True, scale_to_original=False)
        return bool(drawn.to_numpy()[..., 3].min() < 255)
    finally:
        image.set_matrix(matrix)


def _size_on_page(image: pdfium.PdfImage) -> tuple[float, float]:
    matrix, holder = image.get_matrix(), image.container
    while holder:
        matrix, holder = matrix.multiply(holder.get_matrix()), holder.container
    return hypot(matrix.a, matrix.b), hypot(matrix.c, matrix.d)


def _share_lost(image: pdfium.PdfImage) -> float:
    if not image.get_metadata().bits_per_pixel:
        return 1
    match image.get_filters(skip_simple=True) or image.get_filters()[:1]:
        case ["DCTDecode"]:
            return not _is_whole_jpeg(bytes(image.get_data(decode_simple=True)))
        case ["FlateDecode"]:
            return _share_not_unpacked(bytes(image.get_data()))
        case ["CCITTFaxDecode"]:
            # Its two colours may be any.
            greys = ImageOps.autocontrast(image.get_bitmap().to_pil().convert("L"))
            picture = greys.convert("1", dither=Image.Dither.NONE)
            return fax.share_lost(picture, bytes(image.get_data(decode_simple=True)))
    return 0


def _is_whole_jpeg(jpeg: bytes) -> bool:
    # Without its closing mark it may be cut short, at which Pillow raises an error.
    if not jpeg.rstrip().endswith(b"\xff\xd9"):
        try:
            with opening(""):
                decode(io.BytesIO(jpeg), "")
        except InputError:
            return False
    return True


def _share_not_unpacked(data: bytes) -> float:
    """A wrong or absent checksum only raises doubt, since some programs write whole pictures so."""
    unpacker = zlib.decompressobj()
    try:
        for start in range(0, len(data), _PIECE):
            unpacker.decompress(data[start : start + _PIECE])
    except zlib.error as error:
        return fax.MOST_LOST if "incorrect data check" in str(error) else 1
    return 0 if unpacker.eof else fax.MOST_LOST
