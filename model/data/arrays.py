"""What the readers of tables and arrays share: their limits, their labels, and faults in a row."""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import numpy as np

from model.errors import InputError
from model.glyphs.digits import CLASSES

MAX_ROWS = 1_000_000
# Of a digit's picture. Tables with fewer columns hold other things, such as a pen's coordinates.
MIN_SIDE, MAX_SIDE = 5, 512
SQUARE = f"a square from {MIN_SIDE}×{MIN_SIDE} to {MAX_SIDE}×{MAX_SIDE}, such as 64, 256 or 784 pixels"

# Pixels worked on at a time, so that floats are never all in memory.
BATCH = 1 << 20


class RowError(Exception):
    """A fault in one row of an array. Its reader knows the file, and what that row is called there."""

    def __init__(self, row: int | np.integer, cause: str) -> None:
        super().__init__(cause)
        self.row = int(row)


@contextmanager
def rows_named(place: Callable[[int], str]) -> Iterator[None]:
    try:
        yield
    except RowError as error:
        raise InputError(f"{place(error.row)}: {error}") from None


def check_count(name: object, count: int) -> None:
    if count > MAX_ROWS:
        raise InputError(f"{name}: there are more digits than the limit of {MAX_ROWS:,}")


def is_square(pixels: int) -> bool:
    return MIN_SIDE**2 <= pixels <= MAX_SIDE**2 and math.isqrt(pixels) ** 2 == pixels


def batches_of(pictures: np.ndarray) -> list[slice]:
    size = BATCH // pictures[0].size
    return [slice(start, start + size) for start in range(0, len(pictures), size)]


def are_labels(values: np.ndarray) -> np.ndarray:
    return np.isin(values, np.arange(CLASSES))


def to_labels(values: np.ndarray) -> np.ndarray:
    """(n,) numbers → (n,) uint8."""
    if len(wrong := np.flatnonzero(~are_labels(values))):
        raise RowError(wrong[0], f"the label is {values[wrong[0]]:g}, but must be a digit from 0 to 9")
    return values.astype(np.uint8)
