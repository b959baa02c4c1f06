"""Folders of pictures, or of stroke files."""

from pathlib import Path

import numpy as np

from model.data.inks import Ink, glyphs_of
from model.errors import InputError
from model.glyphs.digits import CLASSES
from model.glyphs.frame import BOX, CENTRE, SIDE
from model.glyphs.stroke_file import STROKE_SUFFIXES

_LABELS = set(map(str, range(CLASSES)))


def pictures_among(files: list[Path], folder: Path) -> list[Path]:
    # Under a label, a PDF holds digits, and is refused in its turn. Elsewhere it may be the data's manual.
    return [
        path
        for path in files
        if path.suffix.lower() not in STROKE_SUFFIXES
        and (path.suffix.lower() != ".pdf" or path.relative_to(folder).parts[0].isdigit())
    ]


def has_label(picture: Path, folder: Path) -> bool:
    return picture.relative_to(folder).parts[0] in _LABELS


def label_of(picture: Path, folder: Path) -> int:
    """The label of a picture in `folder`/<label>/."""
    if not has_label(picture, folder):
        raise InputError(
            f"{picture}: it has no label: each picture must be in a folder named 0 to 9 in {folder}"
        )
    return int(picture.relative_to(folder).parts[0])


def glyph_in(path: Path) -> np.ndarray:
    from model.glyphs.pictures import memory_for

    with memory_for(path):
        return glyphs_of([ink_in(path)])[0]


def ink_in(path: Path) -> Ink:
    """The picture; or its pixels, if it is a glyph already, as in copies of MNIST as PNG files."""
    from model.glyphs.pictures import open_picture

    picture = open_picture(path)
    if picture.size != (SIDE, SIDE) or picture.mode not in ("L", "RGB"):
        return picture
    glyph = np.asarray(picture.convert("L"))
    places = np.argwhere(glyph)
    if len(places) and BOX - 2 <= np.ptp(places, axis=0).max() + 1 <= BOX and glyph.max() > 200:
        mass = np.average(places, 0, glyph[glyph > 0])
        if np.abs(mass - CENTRE).max() <= 1:
            return glyph
    return picture
