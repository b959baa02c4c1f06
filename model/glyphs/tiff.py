"""Where the pages of a TIFF file lie.

Pillow reaches a page only through all before it, and stops at the first that it can't make out.
"""

import io
import os
import struct
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import BinaryIO

from PIL import ExifTags

SIGNATURES = b"II*\0", b"MM\0*", b"II+\0", b"MM\0+"
# Of the bits of NewSubfileType, those for a thumbnail and for a transparency mask.
_NO_PAGE = 0b101
# Far more than any document has, with their thumbnails. It bounds the work on a damaged file.
_MOST_DIRECTORIES = 100_000


class _Layout:
    """How the file writes its numbers. BigTIFF's are longer."""

    def __init__(self, file: BinaryIO | io.FileIO) -> None:
        file.seek(0)
        start = file.read(4)
        self.order = "<" if start.startswith(b"II") else ">"
        count, pointer, value = ("Q", "Q", "8s") if b"+" in start else ("H", "I", "4s")
        self.count, self.pointer = struct.Struct(self.order + count), struct.Struct(self.order + pointer)
        self.entry = struct.Struct(f"{self.order}HH{pointer}{value}")


class PageFile(io.FileIO):
    """The file, as if the page whose directory lies at `offset` were its first."""

    def __init__(self, path: Path, offset: int) -> None:
        self._head = b""
        super().__init__(path)
        pointer = _Layout(self).pointer
        self.seek(0)
        self._head = self.read(pointer.size) + pointer.pack(offset)
        self.seek(0)

    def read(self, size: int | None = -1) -> bytes:
        head = self._head[self.tell() :]
        data = super().read(size)
        return head[: len(data)] + data[len(head) :] if head else data


def page_offsets(path: Path) -> tuple[int, ...]:
    """Of each page's directory. Where the file is cut short, the last one fails to open."""
    status = path.stat()
    return _page_offsets(os.path.realpath(path), status.st_ino, status.st_size, status.st_mtime_ns)


@lru_cache(16)
def _page_offsets(path: str, *version: int) -> tuple[int, ...]:
    is_page: dict[int, bool] = {}
    with Path(path).open("rb") as file, suppress(struct.error, ValueError, OSError):
        layout = _Layout(file)

        def number(form: struct.Struct) -> int:
            return form.unpack(file.read(form.size))[0]

        file.seek(layout.pointer.size)
        while (offset := number(layout.pointer)) and offset not in is_page:
            is_page[offset] = True
            if len(is_page) > _MOST_DIRECTORIES:
                break
            file.seek(offset)
            end = offset + layout.count.size + number(layout.count) * layout.entry.size
            # Tags come in order, and this one has the lowest number.
            tag, kind, _, value = layout.entry.unpack(file.read(layout.entry.size))
            if tag == ExifTags.Base.NewSubfileType:
                (bits,) = struct.unpack_from(layout.order + ("H" if kind == 3 else "I"), value)
                is_page[offset] = not bits & _NO_PAGE
            file.seek(end)
    return tuple(filter(is_page.get, is_page)) or (next(iter(is_page), 0),)
