"""Glyphs → the numbers that PCA sees."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from model.glyphs.frame import SIDE
from model.method.directions import LENGTH, stroke_directions
from model.parallel import map_rows
from model.progress import Progress, silent


@dataclass(frozen=True, eq=False)
class Extractor:
    _extract: Callable[[np.ndarray, Progress], np.ndarray]
    straightens: bool = False
    """Whether it first removes slant and size, so that only a straightened picture can be rebuilt."""
    network: bytes = b""
    """Its ONNX file, if it has learned from the real training digits: all but those `held_back`."""

    def __call__(self, glyphs: np.ndarray, progress: Progress = silent) -> np.ndarray:
        """(n, 28, 28) glyphs → (n, d) whole numbers."""
        return self._extract(glyphs, progress)


pixels = Extractor(lambda glyphs, progress: glyphs.reshape(len(glyphs), SIDE * SIDE))
directions = Extractor(stroke_directions, straightens=True)


def learned(file: bytes) -> Extractor:
    """The features of the network in this ONNX file."""
    from model.method.network import Network  # Only its users wait for ONNX Runtime.

    network = Network(file)

    def batch(glyphs: np.ndarray) -> np.ndarray:
        return np.rint(LENGTH * network(glyphs)).astype(np.int16)

    return Extractor(lambda glyphs, progress: map_rows(batch, glyphs, 64, progress), network=file)
