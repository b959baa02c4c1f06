"""The annotated copies that `read --annotate` saves."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from model.document.annotation import save_annotated
from model.errors import InputError
from model.glyphs.documents import DOCUMENT_SUFFIXES, page_count, place_of
from model.glyphs.pictures import memory_for
from model.reading.files import Failure, Result


class Copies:
    def __init__(self, folder: Path, sources: list[str]) -> None:
        """Makes the folder."""
        if folder.suffix.lower() in DOCUMENT_SUFFIXES or folder.is_file():
            raise InputError(
                f"{folder}: --annotate takes the folder to save annotated pictures in, not a file"
            )
        folder.mkdir(parents=True, exist_ok=True)
        self._folder, self._names, uses = folder, dict[str, str](), Counter[str]()
        for source in dict.fromkeys(sources):
            stem = Path(source).stem
            uses[stem.casefold()] += 1
            use = uses[stem.casefold()]
            self._names[source] = f"{stem}-read{f'-{use}' if use > 1 else ''}"

    def paths(self) -> Iterator[Path]:
        for source in self._names:
            # A file that can't be opened is reported in its turn.
            with suppress(InputError):
                pages = page_count(Path(source))
                yield from (self._path(source, page, pages) for page in range(1, pages + 1))

    def save(self, result: Result | Failure) -> Result | Failure:
        """Where that fails, the page has failed."""
        if isinstance(result, Result) and result.picture:
            source, page, pages = result.source, result.page, result.pages
            try:
                with memory_for(place_of(Path(source), page, pages)):
                    save_annotated(self._path(source, page, pages), result.picture, result.reading)
            except InputError as error:
                return Failure(source, str(error), page if pages > 1 else None)
        return result

    def _path(self, source: str, page: int, pages: int) -> Path:
        return self._folder / f"{self._names[source]}{f'-p{page}' * (pages > 1)}.png"
