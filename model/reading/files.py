"""Reading many files, a few pages at a time, so that memory stays level and one bad page stops nothing."""

from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from PIL.Image import Image

from model.document.reading import Reading
from model.errors import InputError
from model.glyphs.documents import DOCUMENT_SUFFIXES, open_page, page_count, place_of
from model.glyphs.pictures import flaw_of, memory_for
from model.glyphs.stroke_file import STROKE_SUFFIXES, SUFFIX, read_batches
from model.progress import Progress, step
from model.reading.read import read_drawings, read_picture
from model.reading.readers import Readers
from model.recognizer import Recognizer
from model.storage.folders import files_in


@dataclass(frozen=True, eq=False)
class Result:
    """Of one picture or page, or of the drawing on one line of a stroke file."""

    source: str
    reading: Reading
    picture: Image | None = None
    line: int | None = None
    page: int = 1
    pages: int = 1
    """How many its file has."""

    @property
    def flaw(self) -> str:
        return flaw_of(self.picture) if self.picture else ""


@dataclass(frozen=True)
class Failure:
    source: str
    error: str
    page: int | None = None
    """Where only that one of several failed."""

    @classmethod
    def of_page(cls, source: str, error: InputError, page: int, pages: int) -> "Failure":
        # Only the opening of a file knows its name.
        named = str(error).startswith(str(Path(source)))
        message = str(error) if named else f"{place_of(source, page, pages)}: {error}"
        return cls(source, message, page if pages > 1 else None)


class _Page(NamedTuple):
    source: str
    number: int
    total: int
    picture: Image


def expand(names: Iterable[str]) -> Iterator[str | Failure]:
    """The files as named, with each folder replaced by the pictures, PDFs and stroke files in it."""
    for name in names:
        try:
            if not (name and Path(name).is_dir()):
                yield name
            elif files := files_in(Path(name), {*DOCUMENT_SUFFIXES, SUFFIX}):
                yield from map(str, files)
            else:
                yield Failure(name, f"{name}: there are no pictures, PDFs or stroke files in it")
        except (InputError, OSError) as error:
            yield Failure(name, str(error))


def read_files(
    sources: Sequence[str | Failure], recognizer: Callable[[], Recognizer], progress: Progress
) -> Generator[Result | Failure, None, None]:
    """`recognizer` is first called once there is ink to read, so a mistyped name waits for nothing."""
    progress(0, "Reading")
    with Readers[Result | Failure]() as readers:
        for done, source in enumerate(sources):
            share = step(progress, done / len(sources), (done + 1) / len(sources))
            if isinstance(source, str) and Path(source).suffix.lower() in STROKE_SUFFIXES:
                yield from readers.rest()
                yield from _read_strokes(source, recognizer, step(share, 0, 1, "Reading"))
                continue
            # Each page is opened here, while those before it are being read.
            for page in _pages(source) if isinstance(source, str) else [source]:
                if isinstance(page, Failure):
                    yield from readers.rest()
                    yield page
                    continue
                pixels = page.picture.width * page.picture.height
                yield from readers.room_for(pixels)
                stage = f"Reading page {page.number:,} of {page.total:,}" if page.total > 1 else "Reading"
                part = step(share, (page.number - 1) / page.total, page.number / page.total, stage)
                readers.start(partial(_read_page, recognizer(), page), pixels, part)
        yield from readers.rest()


def doubted_if_flawed(reading: Reading, picture: Image) -> Reading:
    """What is lacking may have been anywhere."""
    return replace(reading, unread=(*reading.unread, (0, 0, *picture.size))) if flaw_of(picture) else reading


def _pages(source: str) -> Iterator[_Page | Failure]:
    path = Path(source)
    try:
        count = page_count(path)
    except InputError as error:
        yield Failure(source, str(error))
        return
    for number in range(1, count + 1):
        try:
            yield _Page(source, number, count, open_page(path, number))
        except InputError as error:
            yield Failure.of_page(source, error, number, count)


def _read_page(recognizer: Recognizer, page: _Page, progress: Progress) -> Result | Failure:
    source, number, count, picture = page
    try:
        with memory_for(place_of(Path(source), number, count)):
            reading = read_picture(recognizer, picture, progress)
            return Result(source, doubted_if_flawed(reading, picture), picture, None, number, count)
    except InputError as error:
        return Failure.of_page(source, error, number, count)


def _read_strokes(
    source: str, recognizer: Callable[[], Recognizer], progress: Progress
) -> Iterator[Result | Failure]:
    try:
        with memory_for(path := Path(source)):
            for batch in read_batches(path, lambda line: (line.number, line.drawing()), progress):
                readings = read_drawings(recognizer(), (drawing for _, drawing in batch))
                for (number, _), reading in zip(batch, readings, strict=True):
                    yield Result(source, reading, line=number)
    except InputError as error:
        yield Failure.of_page(source, error, 1, 1)
