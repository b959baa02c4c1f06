"""What Pillow does not tell of a TIFF file: where its pages lie, and what is wrong with one.

Pillow reaches a page only through all before it, and stops at the first that it can't make out.
"""

import io
import os
import struct
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import BinaryIO, Literal

from PIL import ExifTags, Image, TiffImagePlugin

from model.glyphs import fax

SIGNATURES = b"II*\0", b"MM\0*", b"II+\0", b"MM\0+"
# Of the bits of NewSubfileType, those for a thumbnail and for a transparency mask.
_NO_PAGE = 0b101
# The older tag SubfileType has this value for a thumbnail.
_REDUCED = 2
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
            # Tags come in order, and these two have the lowest numbers.
            for tag, kind, _, field in layout.entry.iter_unpack(file.read(2 * layout.entry.size)):
                (value,) = struct.unpack_from(layout.order + ("H" if kind == 3 else "I"), field)
                if tag == ExifTags.Base.NewSubfileType and value & _NO_PAGE:
                    is_page[offset] = False
                if tag == ExifTags.Base.SubfileType and value == _REDUCED:
                    is_page[offset] = False
            file.seek(end)
    return tuple(filter(is_page.get, is_page)) or (next(iter(is_page), 0),)


def why_unreadable(file: BinaryIO) -> str:
    """Of a page that Pillow does not open: its tags may be whole, and of a kind that Pillow lacks."""
    header_size = 2 * _Layout(file).pointer.size
    file.seek(0)
    with suppress(KeyError, TypeError, ValueError, OSError, struct.error):
        tags = TiffImagePlugin.ImageFileDirectory_v2(file.read(header_size))
        file.seek(tags.next)
        tags.load(file)
        if tags.keys() & {ExifTags.Base.StripByteCounts, ExifTags.Base.TileByteCounts}:
            compression = tags.get(ExifTags.Base.Compression, 1)
            channels = tags.get(ExifTags.Base.SamplesPerPixel, 1)
            bits = tags.get(ExifTags.Base.BitsPerSample, (1,))[0]
            kind = f"{channels} channel{'s' * (channels > 1)} of {bits} bits"
            if compression not in TiffImagePlugin.COMPRESSION_INFO:
                kind = f"compression number {compression}"
            return f"a TIFF with {kind} can't be read: save it as PNG"
    return "the picture is damaged, or cut short"


def share_lost(file: BinaryIO, tags: TiffImagePlugin.ImageFileDirectory_v2, stored: Image.Image) -> float:
    """Of a fax page, which is given as it is `stored`: not turned."""
    offsets, sizes = tags.get(ExifTags.Base.StripOffsets, ()), tags.get(ExifTags.Base.StripByteCounts, ())
    rows = tags.get(ExifTags.Base.RowsPerStrip, stored.height)
    order: Literal["big", "little"] = "little" if tags.get(ExifTags.Base.FillOrder) == 2 else "big"
    lost = 0.0
    for top, offset, size in zip(range(0, stored.height, rows), offsets, sizes, strict=False):
        strip = stored.crop((0, top, stored.width, min(top + rows, stored.height)))
        file.seek(offset)
        lost += strip.height * fax.share_lost(strip, file.read(size or -1), order)
    return lost / stored.height
