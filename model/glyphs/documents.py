"""Pictures, PDFs and TIFFs alike, as numbered pages. Threads may open them at the same time."""

from pathlib import Path

from PIL.Image import Image

from model.errors import InputError
from model.glyphs import tiff
from model.glyphs.pictures import SUFFIXES, decode, opening

DOCUMENT_SUFFIXES = SUFFIXES | {".pdf"}
"""Of every kind of file that `open_page` opens."""
MAX_PAGES = 5_000
# Viewers allow for this many bytes of something else before a PDF starts.
_PDF_LEAD = 1024


def page_count(path: Path) -> int:
    """A picture has one page, though it may still fail to open."""
    with opening(path):
        if (kind := _kind(path)) == "pdf":
            from model.glyphs.pdf import count_pages

            count = count_pages(path)
        else:
            count = len(tiff.page_offsets(path)) if kind == "tiff" else 1
    if count > MAX_PAGES:
        raise InputError(f"{path}: it has more than the limit of {MAX_PAGES:,} pages")
    return count


def open_page(path: Path, page: int) -> Image:
    """The page, from 1, upright. Its pixels times its `info["scale"]` are the file's, or a PDF's points."""
    count = page_count(path)
    if not 1 <= page <= count:
        raise InputError(f"{path}: there is no page {page}; its last is {count}")
    place = place_of(path, page, count)
    with opening(place):
        if (kind := _kind(path)) == "pdf":
            from model.glyphs.pdf import draw_page

            return draw_page(path, page, place)
        if kind == "tiff":
            with tiff.PageFile(path, tiff.page_offsets(path)[page - 1]) as view:
                return decode(view, place)
        with path.open("rb") as file:
            return decode(file, place)


def place_of(file: Path | str, page: int, count: int) -> str:
    """How messages name a page."""
    return f"{file}, page {page}" if count > 1 else str(file)


def _kind(path: Path) -> str:
    with path.open("rb") as file:
        start = file.read(_PDF_LEAD)
    if start.startswith(b"%PDF") or (path.suffix.lower() == ".pdf" and b"%PDF" in start):
        return "pdf"
    return "tiff" if start.startswith(tiff.SIGNATURES) else "picture"
