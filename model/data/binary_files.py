"""Digits in binary arrays: Keras-style `.npz` files and IDX pairs."""

import math
import re
import struct
import zipfile
from contextlib import suppress
from pathlib import Path

import numpy as np

from model.data.arrays import (
    MAX_UNPACKED,
    PIXELS,
    RowError,
    check_count,
    rows_named,
    to_bytes,
    to_glyphs,
    to_labels,
    unpacked,
)
from model.data.cache import Arrays
from model.data.digits import CLASSES
from model.data.mnist import Part
from model.errors import InputError
from model.ink.glyphs import SIDE

_IDX_TYPES = {8: "u1", 9: "i1", 11: ">i2", 12: ">i4", 13: ">f4", 14: ">f8"}
_IMAGE_SHAPES = {(PIXELS,), (SIDE, SIDE), (SIDE, SIDE, 1), (1, SIDE, SIDE)}
# Rows converted at a time, so that wide types are never copied whole.
BATCH = 4096


def read_npz(path: Path, part: Part | None, labelled: bool) -> Arrays:
    """The "glyphs" and "labels" of that part; without one, of the training pair or else the test pair."""
    try:
        with zipfile.ZipFile(path) as archive:
            members = {member.filename.lower().removesuffix(".npy"): member for member in archive.infolist()}
            part = part or ("train" if "x_train" in members else "test")

            def array(name: str) -> np.ndarray:
                if name not in members:
                    held = ", ".join(map(repr, list(members)[:6])) or "nothing"
                    raise InputError(f"{path}: there is no {name} array; it holds {held:.200}")
                return _npy(path, name, archive, members[name])

            images, labels = array(f"x_{part}"), array(f"y_{part}") if labelled else None
    except InputError:
        raise
    # Damage surfaces as nearly any error, from the zip's structure, its compression or the arrays' headers.
    except Exception as error:
        raise InputError(f"{path}: this is not a whole .npz file: it is cut off or damaged") from error
    return _digits(images, f"{path}, x_{part}", labels, f"{path}, y_{part}")


def _npy(path: Path, name: str, archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> np.ndarray:
    npy = np.lib.format
    with archive.open(member) as file:
        read_header = (
            npy.read_array_header_1_0 if npy.read_magic(file) == (1, 0) else npy.read_array_header_2_0
        )
        shape, _, dtype = read_header(file)
        if dtype.kind not in "biufUS":
            raise InputError(f"{path}, {name}: it holds {dtype} values, but must hold plain numbers")
        _check_size(path, shape, dtype)
        file.seek(0)
        return npy.read_array(file, allow_pickle=False)


def is_idx(start: bytes) -> bool:
    return len(start) >= 4 and start[:2] == b"\0\0" and start[2] in _IDX_TYPES and start[3] > 0


def idx_pair(path: Path) -> tuple[Path, Path | None]:
    """The images and the labels, found from either's name: "images" ↔ "labels", and "idx3" ↔ "idx1"."""

    def stem(file: Path) -> str:
        return re.sub(r"images?|labels?|idx\d|ubyte|gz$|[\W_]", "", file.name.lower())

    def twin(kind: str) -> Path | None:
        if re.search(kind, path.name.lower()):
            return path
        files = sorted(path.parent.iterdir(), key=lambda file: (file.suffix != path.suffix, file))
        return next((f for f in files if stem(f) == stem(path) and re.search(kind, f.name.lower())), None)

    return twin("image|idx3") or path, twin("label|idx1")


def read_idx(images: Path, labels: Path | None, labelled: bool) -> Arrays:
    pixels = _idx(images)
    if pixels.ndim == 1:
        raise InputError(
            f"{images}: these are IDX labels, and no images file of the same name is beside them"
        )
    if labelled and labels is None:
        raise InputError(
            f'{images}: no labels file is beside it, named alike with "labels" for "images"; '
            "or give both, as IMAGES,LABELS"
        )
    return _digits(pixels, str(images), _idx(labels) if labelled and labels else None, str(labels))


def _idx(path: Path) -> np.ndarray:
    with unpacked(path) as file:
        if not is_idx(start := file.read(4)) or start[3] > 4:
            raise InputError(f"{path}: this is not an IDX file of images or labels")
        if len(sizes := file.read(4 * start[3])) < 4 * start[3]:
            raise InputError(f"{path}: the file is cut off in its header")
        shape, dtype = struct.unpack(f">{start[3]}I", sizes), np.dtype(_IDX_TYPES[start[2]])
        size = _check_size(path, shape, dtype)
        data = bytearray()
        while len(data) <= size and (block := file.read(1 << 22)):
            data += block
    if len(data) != size:
        fault = "is cut off" if len(data) < size else "is too long"
        raise InputError(f"{path}: the file {fault} for the {shape[0]:,} digits that its header promises")
    return np.frombuffer(data, dtype).reshape(shape)


def _check_size(path: Path, shape: tuple[int, ...], dtype: np.dtype) -> int:
    """The bytes that such an array takes, if it is worth reading."""
    if not shape or not all(shape):
        raise InputError(f"{path}: there are no digits in it")
    check_count(path, shape[0])
    if (size := math.prod(shape) * dtype.itemsize) > MAX_UNPACKED:
        raise InputError(f"{path}: it unpacks to more than the limit of {MAX_UNPACKED / 1e9:g} GB")
    if shape[1:] not in {*_IMAGE_SHAPES, (), (1,), (CLASSES,)}:
        raise InputError(
            f"{path}: an array has the shape {shape}, but digits must be (n, 28, 28) or (n, 784); "
            "give other sizes as a folder of pictures"
        )
    return size


def _digits(images: np.ndarray, images_name: str, labels: np.ndarray | None, labels_name: str) -> Arrays:
    count = len(images)
    if images.shape[1:] not in _IMAGE_SHAPES or images.dtype.kind in "US":
        raise InputError(
            f"{images_name}: {images.dtype} of shape {images.shape} is not 28×28 pixels for each digit"
        )
    if labels is None:
        labels = np.zeros(count)
    if len(labels) != count:
        raise InputError(f"{labels_name}: there are {len(labels):,} labels for {count:,} images")
    with rows_named(lambda row: f"{labels_name}, index {row}"):
        labels = to_labels(_label_numbers(labels.reshape(count, -1)))

    pixels, peaks = np.empty((count, PIXELS), np.uint8), np.empty(count)
    for start in range(0, count, BATCH):
        rows = slice(start, start + BATCH)
        with rows_named(lambda row, start=start: f"{images_name}, index {start + row}"):  # type: ignore[misc]
            pixels[rows], peaks[rows] = to_bytes(images[rows].reshape(-1, PIXELS))
    with rows_named(lambda row: f"{images_name}, index {row}"):
        return {"glyphs": to_glyphs(pixels, peaks), "labels": labels}


def _label_numbers(labels: np.ndarray) -> np.ndarray:
    """(n, 1) numbers or their texts, or (n, 10) one-hot rows → (n,) numbers."""
    with suppress(ValueError):
        labels = labels.astype(float)
        if labels.shape[1] == 1:
            return labels[:, 0]
        if labels.shape[1] == CLASSES:
            one_hot = (labels == np.eye(CLASSES)[labels.argmax(1)]).all(1)
            if one_hot.all():
                return labels.argmax(1)
            raise RowError(one_hot.argmin(), "a one-hot label must be a single 1 among 0s")
    raise RowError(0, "the labels must be digits from 0 to 9, or one-hot rows of ten")
