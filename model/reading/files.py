"""Reading many files, one after another, so that memory stays level and one bad file stops nothing."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from PIL.Image import Image

from model.errors import InputError
from model.glyphs.documents import DOCUMENT_SUFFIXES
from model.glyphs.pictures import memory_for, open_picture
from model.glyphs.stroke_file import STROKE_SUFFIXES, SUFFIX, read_batches
from model.progress import Progress, step
from model.reading.read import read_drawings, read_picture
from model.reading.reading import Reading
from model.recognizer import Recognizer
from model.storage.folders import files_in


@dataclass(frozen=True, eq=False)
class Result:
    """Of one picture, or of the drawing on one line of a stroke file."""

    source: str
    reading: Reading
    picture: Image | None = None
    line: int | None = None


@dataclass(frozen=True)
class Failure:
    source: str
    error: str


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
) -> Iterator[Result | Failure]:
    """`recognizer` is first called once there is ink to read, so a mistyped name waits for nothing."""
    for done, source in enumerate(sources):
        share = step(progress, done / len(sources), (done + 1) / len(sources), "Reading")
        share(0, "")
        if isinstance(source, Failure):
            yield source
            continue
        try:
            with memory_for(Path(source)):
                yield from _read(source, recognizer, share)
        except InputError as error:
            # Only the opening of a file knows its name.
            named = str(error).startswith(str(Path(source)))
            yield Failure(source, str(error) if named else f"{source}: {error}")


def _read(source: str, recognizer: Callable[[], Recognizer], progress: Progress) -> Iterator[Result]:
    path = Path(source)
    if path.suffix.lower() not in STROKE_SUFFIXES:
        picture = open_picture(path)
        yield Result(source, read_picture(recognizer(), picture, progress), picture)
        return
    for batch in read_batches(path, lambda line: (line.number, line.drawing()), progress):
        readings = read_drawings(recognizer(), (drawing for _, drawing in batch))
        for (number, _), reading in zip(batch, readings, strict=True):
            yield Result(source, reading, line=number)
