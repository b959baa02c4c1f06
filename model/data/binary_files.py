"""Digits in binary arrays: `.npz` files and IDX pairs."""

import math
import re
import struct
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO

import numpy as np

from model.data.arrays import BATCH, SQUARE, RowError, check_count, is_square, rows_named, to_labels
from model.data.framing import to_glyphs
from model.data.greys import to_bytes
from model.data.mnist import Part
from model.data.packed import Packed, Stream, check_unpacked, members_of
from model.errors import InputError
from model.glyphs.digits import CLASSES
from model.progress import Cancelled, Progress
from model.storage.cache import Arrays

_IDX_TYPES = {8: "u1", 9: "i1", 11: ">i2", 12: ">i4", 13: ">f4", 14: ">f8"}
_LABEL_SHAPES = {(), (1,), (CLASSES,)}

# What people call their arrays, with or without a part's name on either side. `savez` numbers unnamed ones.
_IMAGES, _LABELS = "x|data|images?|imgs?|pixels|features|arr0", "y|labels?|targets?|class(es)?|arr1"


@dataclass(frozen=True)
class _Array:
    """An array of which only the header has been read."""

    name: str
    file: Stream
    shape: tuple[int, ...]
    dtype: np.dtype
    by_columns: bool = False

    def __post_init__(self) -> None:
        if not self.shape or not self.shape[0]:
            raise InputError(f"{self.name}: there are no digits in it")
        check_count(self.name, self.shape[0])
        check_unpacked(self.name, math.prod(self.shape) * self.dtype.itemsize)

    def batches(self) -> Iterator[np.ndarray]:
        """The rows, flattened. An array that is stored by columns, as pandas makes them, is read whole."""
        count, *row = self.shape
        width = math.prod(row)
        batch = BATCH // width
        size = count if self.by_columns else batch
        for start in range(0, count, size):
            shape = min(size, count - start), *row
            data = self.file.read(wanted := math.prod(shape) * self.dtype.itemsize)
            if len(data) < wanted:
                raise InputError(f"{self.name}: it is cut off before the {count:,} digits that it promises")
            rows = np.frombuffer(data, self.dtype).reshape(shape, order="F" if self.by_columns else "C")
            yield from (rows[i : i + batch].reshape(-1, width) for i in range(0, len(rows), batch))
        # Reaching the end is also what has a compressed file's checksum checked.
        if self.file.read(1):
            raise InputError(f"{self.name}: it goes on after the {count:,} digits that it promises")


def npz_arrays(path: Path, part: Part | None) -> tuple[str | None, str | None]:
    """The members with that part's images and labels; without a part, those that are named for none."""
    members = {re.sub(r"\.npy$|[\W_]", "", member.lower()): member for member in members_of(path)}
    word = f"({part}(ing)?)" if part else ""

    def named(kind: str) -> str | None:
        return next(
            (members[name] for name in members if re.fullmatch(f"({kind}){word}|{word}({kind})", name)), None
        )

    return named(_IMAGES), named(_LABELS)


def read_npz(path: Path, part: Part | None, labelled: bool, progress: Progress) -> Arrays:
    """The "glyphs" and "labels" of that part, or of a file without parts; for no part, of any."""
    parts: list[Part | None] = [part, None] if part else ["train", None, "test"]
    pairs = [npz_arrays(path, one) for one in parts]
    images, labels = next((pair for pair in pairs if pair[0]), pairs[0])
    if not images or (labelled and not labels):
        held = ", ".join(repr(member.removesuffix(".npy")) for member in members_of(path)[:6]) or "nothing"
        wanted = "y" if images else "x"
        raise InputError(f"{path}: there is no {wanted}_{parts[0]} array, nor {wanted}; it holds {held:.200}")
    try:
        with zipfile.ZipFile(path) as archive:

            def array(member: str) -> _Array:
                return _npy(f"{path}, {member.removesuffix('.npy'):.80}", archive.open(member))

            glyphs = _glyphs(array(images), progress)
            return {
                "glyphs": glyphs,
                "labels": _labels(array(labels) if labels and labelled else None, len(glyphs)),
            }
    except (InputError, Cancelled, MemoryError):
        raise
    # Damage surfaces as nearly any error, from the zip's structure, its compression or the arrays' headers.
    except Exception as error:
        raise InputError(f"{path}: this is not a whole .npz file: it is cut off or damaged") from error


def _npy(name: str, file: IO[bytes]) -> _Array:
    npy = np.lib.format
    read_header = npy.read_array_header_1_0 if npy.read_magic(file) == (1, 0) else npy.read_array_header_2_0
    shape, by_columns, dtype = read_header(file)
    if dtype.kind not in "biufUS":
        raise InputError(f"{name}: it holds {dtype} values, but must hold plain numbers")
    return _Array(name, file, shape, dtype, by_columns)


def is_idx(start: bytes) -> bool:
    return len(start) >= 4 and start[:2] == b"\0\0" and start[2] in _IDX_TYPES and start[3] > 0


def idx_pair(path: Path) -> tuple[Path, Path | None]:
    """The images and the labels, found from either's name: "images" ↔ "labels", and "idx3" ↔ "idx1"."""

    def stem(file: Path) -> str:
        return re.sub(r"images?|labels?|idx\d|ubyte|gz$|[\W_]", "", file.name.lower())

    def twin(kind: str) -> Path | None:
        files = [path, *sorted(path.parent.iterdir(), key=lambda file: (file.suffix != path.suffix, file))]
        alike = (file for file in files if stem(file) == stem(path) and file.is_file())
        return next((file for file in alike if re.search(kind, file.name.lower())), None)

    return twin("image|idx3") or path, twin("label|idx1")


def read_idx(images: Path, labels: Path | None, labelled: bool, progress: Progress) -> Arrays:
    hint = 'name them alike but for "images" and "labels", or give both as IMAGES,LABELS'
    with Packed(images).open() as (file, _):
        if len((array := _idx(images, file)).shape) == 1:
            raise InputError(f"{images}: no images file is beside these labels; {hint}")
        glyphs = _glyphs(array, progress)
    if not labelled:
        return {"glyphs": glyphs, "labels": _labels(None, len(glyphs))}
    if labels is None:
        raise InputError(f"{images}: no labels file is beside these images; {hint}")
    with Packed(labels).open() as (file, _):
        return {"glyphs": glyphs, "labels": _labels(_idx(labels, file), len(glyphs))}


def _idx(path: Path, file: Stream) -> _Array:
    if not is_idx(start := file.read(4)) or start[3] > 4:
        raise InputError(f"{path}: this is not an IDX file of images or labels")
    if len(sizes := file.read(4 * start[3])) < 4 * start[3]:
        raise InputError(f"{path}: it is cut off in its header")
    return _Array(str(path), file, struct.unpack(f">{start[3]}I", sizes), np.dtype(_IDX_TYPES[start[2]]))


def _glyphs(images: _Array, progress: Progress) -> np.ndarray:
    sides = [side for side in images.shape[1:] if side != 1]
    if len(sides) > 2 or len(set(sides)) != 1 or not is_square(math.prod(sides)) or images.dtype.kind in "US":
        raise InputError(
            f"{images.name}: it holds {images.dtype} of shape {images.shape}, but a digit must be grey, and "
            f"{SQUARE}; give others as a folder of pictures"
        )
    pixels, ranges = np.empty((images.shape[0], math.prod(sides)), np.uint8), []
    start = 0
    with rows_named(lambda row: f"{images.name}, index {start + row}"):
        for rows in images.batches():
            pixels[start : start + len(rows)], some = to_bytes(rows)
            ranges.append(some)
            start += len(rows)
            progress(start / len(pixels), "")
    with rows_named(lambda row: f"{images.name}, index {row}"):
        return to_glyphs(pixels, ranges)


def _labels(labels: _Array | None, count: int) -> np.ndarray:
    """From numbers, their texts or one-hot rows; all 0 without an array."""
    if labels is None:
        return np.zeros(count, np.uint8)
    if labels.shape[0] != count:
        raise InputError(f"{labels.name}: there are {labels.shape[0]:,} labels for {count:,} images")
    with rows_named(lambda row: f"{labels.name}, index {row}"), suppress(ValueError):
        if labels.shape[1:] in _LABEL_SHAPES:
            values = np.concatenate([rows.astype(float) for rows in labels.batches()])
            if values.shape[1] == 1:
                return to_labels(values[:, 0])
            if not (one_hot := (values == np.eye(CLASSES)[values.argmax(1)]).all(1)).all():
                raise RowError(one_hot.argmin(), "a one-hot label must be a single 1 among 0s")
            return to_labels(values.argmax(1))
    raise InputError(f"{labels.name}: the labels must be digits from 0 to 9, or one-hot rows of ten")
