"""A file's square pictures, of any size → glyphs."""

import math

import numpy as np

from model.data.arrays import BATCH
from model.data.greys import Ranges, to_greys
from model.data.paper import remove_paper
from model.glyphs.frame import BOX, SIDE, centre
from model.parallel import map_rows

# A row or column is part of a digit's box if it has this share of the strongest ink. Less lets in specks.
INKED = 0.25


def to_glyphs(pixels: np.ndarray, ranges: list[Ranges]) -> np.ndarray:
    """All that `to_bytes` gave for a file → (n, 28, 28), light on black. It changes `pixels`."""
    side = math.isqrt(pixels.shape[1])
    glyphs = pixels.reshape(-1, side, side)
    to_greys(glyphs, ranges)
    remove_paper(glyphs)
    if side != SIDE:
        glyphs = map_rows(_reframe, glyphs, BATCH // (side * max(side, SIDE)) // 4 + 1)
    return glyphs


def _reframe(pictures: np.ndarray) -> np.ndarray:
    """Frame (n, side, side) as MNIST does: the ink's longer side fits the box, and its mass is centred."""
    _, side, _ = pictures.shape
    ink = pictures.astype(np.float32)

    cover = np.stack([ink.max(2), ink.max(1)])
    cover /= np.maximum(cover.max(2, keepdims=True), 1)
    first, last = (cover > INKED).argmax(2), side - 1 - (cover[..., ::-1] > INKED).argmax(2)
    # In a coarse picture, a faint first or last row is one that the ink only partly covers.
    start = first + 1 - np.take_along_axis(cover, first[..., None], 2)[..., 0]
    end = last + np.take_along_axis(cover, last[..., None], 2)[..., 0]
    step = np.maximum((end - start).max(0), 1)[:, None] / BOX

    places = (start + end - 1)[..., None] / 2 + (np.arange(SIDE) - (SIDE - 1) / 2) * step
    offsets = (places[..., None] - np.arange(side)) / np.maximum(step, 1)[..., None]
    down, across = _cubic(np.abs(offsets, dtype=np.float32))
    glyphs = (down @ ink @ across.swapaxes(1, 2)).clip(0)
    glyphs *= 255 / np.maximum(glyphs.max((1, 2), keepdims=True), 1)
    return centre(glyphs.round().astype(np.uint8))


def _cubic(x: np.ndarray) -> np.ndarray:
    """The Catmull-Rom kernel. With a linear one, the shipped model misreads 3.0% of 8×8 digits, not 1.8%."""
    return np.where(x < 1, (1.5 * x - 2.5) * x * x + 1, ((2.5 - 0.5 * x) * x - 4) * x + 2) * (x < 2)
