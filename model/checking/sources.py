"""Files → the pages of a stack, and a page → its picture and its reading. All of this is slow."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from PIL.Image import Image

from model.checking.amending import OVERLAP
from model.checking.stack import Framing, Stack, StackPage
from model.document.boxes import covered, holds, middle, to_pixels, to_shares
from model.document.reading import Box, Cell, Reading
from model.errors import InputError
from model.glyphs.documents import open_page, page_count, place_of
from model.glyphs.stroke_file import STROKE_SUFFIXES
from model.progress import Progress, step
from model.reading.files import Failure, doubted_if_flawed, expand
from model.reading.read import read_picture
from model.recognizer import Recognizer

# Each key that is pressed looks through them all.
MOST_PAGES = 2000


def open_stack(paths: Sequence[Path], progress: Progress) -> Stack:
    """A file that can't be opened is a page with a problem, unless there is nothing else."""
    pages: list[StackPage] = []
    for source in expand(map(str, paths)):
        progress(0, "")
        pages += _pages_of(source)
        if len(pages) > MOST_PAGES:
            raise InputError(f"The window opens up to {MOST_PAGES:,} pages. For more, use “eigendigit read”.")
    if all(page.problem for page in pages):
        raise InputError(pages[0].problem)
    if len(pages) == 1:
        pages[0].picture = picture_of(pages[0])
    return Stack(pages)


def picture_of(page: StackPage) -> Image:
    if page.picture is not None:
        return page.picture
    assert page.path is not None
    picture = open_page(page.path, page.number)
    if _stamp(page.path) != page.stamp:
        raise InputError(f"{page.path}: it has changed since it was opened; open it again")
    return picture


def read_framed(recognizer: Recognizer, picture: Image, framing: Framing, progress: Progress) -> Reading:
    turned, region = framing.turned, None
    if framing.region:
        if turned is None:
            turned = read_picture(recognizer, picture, step(progress, 0, 0.5)).turned
            progress = step(progress, 0.5, 1)
        region = to_pixels(framing.region, picture.size, turned)
    reading = read_picture(recognizer, picture, progress, turned=turned, region=region)
    for box in framing.added:
        found = read_picture(recognizer, picture, step(progress, 1, 1), turned=reading.turned, region=box)
        reading = _with_found(reading, box, found, picture)
    reading = doubted_if_flawed(reading, picture)
    return reading if framing.tables else replace(reading, tables=())


def _with_found(reading: Reading, box: Box, found: Reading, picture: Image) -> Reading:
    """What a closer look at a box found takes the place of what the whole page showed there."""
    if not found.numbers:
        return reading
    gone = {number for number in reading.numbers if covered(number.box, box) > OVERLAP}
    homeless = list(found.numbers)

    def filled(cell: Cell) -> Cell:
        own = [number for number in homeless if holds(cell.box, middle(number.box))]
        homeless[:] = [number for number in homeless if number not in own]
        numbers = [number for number in cell.numbers if number not in gone] + own
        if own:
            numbers.sort(key=lambda number: to_shares(number.box, picture.size, reading.turned))
        return replace(cell, numbers=tuple(numbers))

    lines = (tuple(number for number in line if number not in gone) for line in reading.lines)
    tables = tuple(tuple(tuple(map(filled, row)) for row in table) for table in reading.tables)
    return replace(reading, lines=(*filter(None, lines), found.numbers), tables=tables)


def _pages_of(source: str | Failure) -> Iterator[StackPage]:
    path = Path(source.source if isinstance(source, Failure) else source)
    try:
        if isinstance(source, Failure):
            raise InputError(source.error)
        if path.suffix.lower() in STROKE_SUFFIXES:
            raise InputError(f"{path}: it is a drawing, and no page; open it alone")
        count, stamp = page_count(path), _stamp(path)
    except InputError as error:
        yield StackPage(path.name, path, problem=str(error))
        return
    for number in range(1, count + 1):
        page = StackPage(place_of(path.name, number, count), path, number)
        page.stamp = stamp
        yield page


def _stamp(path: Path) -> tuple[int, int]:
    status = path.stat()
    return status.st_size, status.st_mtime_ns
