"""Picture files → upright pictures → glyphs."""

from pathlib import Path

import numpy as np
from PIL import Image, ImageOps

from model.errors import InputError
from model.ink.glyphs import BOX, SIDE, centre

SUFFIXES = frozenset({".png", ".jpg", ".jpeg", ".bmp", ".gif", ".tif", ".tiff", ".webp"})


def open_picture(path: Path) -> Image.Image:
    """The picture, decoded and upright."""
    try:
        with Image.open(path) as picture:
            return ImageOps.exif_transpose(picture)
    except OSError as error:
        raise InputError(f"{path}: {error}") from error


def glyph_of(picture: Image.Image) -> np.ndarray:
    """All the picture's ink as one (28, 28) glyph; black if it has none."""
    ink = ImageOps.autocontrast(ImageOps.invert(picture.convert("L"))).point(
        lambda value: 255 * (value > 128)
    )
    glyph = np.zeros((SIDE, SIDE), np.uint8)
    if box := ink.getbbox():
        fitted = np.asarray(ImageOps.contain(ink.crop(box), (BOX, BOX)))
        glyph[4 : 4 + fitted.shape[0], 4 : 4 + fitted.shape[1]] = fitted
    return centre(glyph[None])[0]
