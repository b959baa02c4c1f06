"""Folders of pictures, or of stroke files."""

from pathlib import Path

import numpy as np

from model.data.arrays import check_count
from model.data.inks import Ink, glyphs_of
from model.errors import InputError
from model.glyphs.digits import CLASSES
from model.glyphs.frame import BOX, CENTRE, SIDE
from model.glyphs.stroke_file import STROKE_SUFFIXES
from model.storage.folders import files_in

_LABELS = set(map(str, range(CLASSES)))


def files_of_folder(folder: Path, labelled: bool) -> list[Path]:
    """Its pictures; or its stroke files, if it has no pictures that could be used."""
    from model.glyphs.documents import DOCUMENT_SUFFIXES

    # Under a label, a PDF holds digits, and is refused in its turn. Elsewhere it may be the data's manual.
    files = [
        path
        for path in files_in(folder, {*DOCUMENT_SUFFIXES, *STROKE_SUFFIXES})
        if path.suffix.lower() != ".pdf" or path.relative_to(folder).parts[0].isdigit()
    ]
    strokes = [path for path in files if path.suffix.lower() in STROKE_SUFFIXES]
    pictures = [path for path in files if path.suffix.lower() not in STROKE_SUFFIXES]
    if strokes and not any(not labelled or path.relative_to(folder).parts[0] in _LABELS for path in pictures):
        return strokes
    check_count(folder, len(pictures))
    return pictures


def label_of(picture: Path, folder: Path) -> int:
    """The label of a picture in `folder`/<label>/."""
    name = picture.relative_to(folder).parts[0]
    if name not in _LABELS:
        raise InputError(
            f"{picture}: it has no label: each picture must be in a folder named 0 to 9 in {folder}"
        )
    return int(name)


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
