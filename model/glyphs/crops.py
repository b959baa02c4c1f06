"""A box in a picture → a glyph: its grey, with the paper as black and the ink as white."""

from collections.abc import Sequence
from statistics import median

import numpy as np
from PIL import Image

from model.glyphs.frame import BOX, SIDE, centre

# Kept around the box, in the glyph's pixels. More forgives a poor box, and lets in more of the neighbours.
MARGIN = 1.5
# Paper and ink are these quantiles of the crop's darkness.
PAPER, INK = 0.25, 0.97
# Of the way from paper to ink, this stretch becomes the glyph's greys. Starting later hides patterned paper,
# and faint strokes with it.
GREYS = 0.15, 0.85
# Light ink is rare, so a crop's lightness and half its picture's must add up to this.
LIGHTER = 0.35


def cut_out(grey: Image.Image, corners: Sequence[Sequence[float]]) -> np.ndarray:
    """(n, 28, 28) for boxes given by left, top, right and bottom. The ink may be dark or light."""
    crops = [_crop(grey, *box) for box in corners]
    lightness = np.array([_lightness(crop) for crop in crops])
    glyphs = np.zeros((len(crops), SIDE, SIDE), np.uint8)
    # A picture's ink is mostly of one kind, so the others have a say too.
    for glyph, crop, light in zip(
        glyphs, crops, lightness + median(lightness.tolist() or [0]) / 2, strict=True
    ):
        darkness = crop if light > LIGHTER else -crop
        shades = np.sort(darkness, None)
        paper, ink = shades[int(PAPER * len(shades))], shades[int(INK * len(shades))]
        cover = ((darkness - paper) / (ink - paper + 1) - GREYS[0]) / (GREYS[1] - GREYS[0])
        (height, width), (y, x) = crop.shape, (SIDE - np.array(crop.shape)) // 2
        glyph[y : y + height, x : x + width] = cover.clip(0, 1) * 255
    return centre(glyphs)


def _crop(grey: Image.Image, left: float, top: float, right: float, bottom: float) -> np.ndarray:
    """The box and its margin, as far as the picture goes, at the glyph's scale."""
    pixel = max(right - left, bottom - top, 1) / BOX
    margin = MARGIN * pixel
    left, top = min(max(left - margin, 0), grey.width - 1), min(max(top - margin, 0), grey.height - 1)
    right, bottom = (
        min(max(right + margin, left + 1), grey.width),
        min(max(bottom + margin, top + 1), grey.height),
    )
    size = [min(max(round(side / pixel), 1), SIDE) for side in (right - left, bottom - top)]
    return np.asarray(grey.resize(size, Image.Resampling.BICUBIC, (left, top, right, bottom)), np.float32)


def _lightness(crop: np.ndarray) -> float:
    """From −1 if all that differs from the crop's rim is darker, to 1 if it is all lighter."""
    shades, rim = np.sort(crop, None), np.sort(np.concatenate([crop[0], crop[-1], crop[:, 0], crop[:, -1]]))
    extreme = int((1 - INK) * len(shades))
    darkest, lightest = shades[extreme], shades[-1 - extreme]
    return float((darkest + lightest - 2 * rim[len(rim) // 2]) / (lightest - darkest + 1))


def around_ink(grey: Image.Image, corners: np.ndarray) -> np.ndarray:
    """A box that is a little off, moved to the edges of the ink in it."""
    margin = MARGIN * (corners[2:] - corners[:2]).max() / BOX * np.array([-1, -1, 1, 1])
    left, top, right, bottom = np.rint(corners + margin).clip(0, grey.size * 2).astype(int).tolist()
    if right <= left or bottom <= top:
        return corners
    crop = np.asarray(grey.crop((left, top, right, bottom)), np.int16)
    contrast = np.abs(crop - np.median(crop[[0, -1]]))
    ink = contrast >= contrast.max() * GREYS[0] * 2
    xs, ys = np.flatnonzero(ink.any(0)), np.flatnonzero(ink.any(1))
    found = np.array([left + xs[0], top + ys[0], left + xs[-1] + 1, top + ys[-1] + 1])
    # Ink that reaches the margin's edge is a neighbour's, or a rule.
    own = (found != [left, top, right, bottom]) & (np.abs(found - corners) <= np.abs(margin) + 1)
    return np.where(own, found, corners)
