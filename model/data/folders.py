"""Folders of pictures."""

import os
import re
from collections.abc import Collection
from pathlib import Path

import numpy as np

from model.data.digits import CLASSES
from model.data.inks import Ink
from model.errors import InputError
from model.ink.glyphs import BOX, CENTRE, SIDE


def files_in(folder: Path, suffixes: Collection[str]) -> list[Path]:
    """The files of these kinds at any depth, but the hidden ones, in counting order: 2 before 10."""

    def refuse(error: OSError) -> None:
        raise InputError(f"{error.filename}: {error.strerror}") from error

    def visible(names: list[str]) -> list[str]:
        return [name for name in names if not name.startswith((".", "__MACOSX"))]

    def natural(path: Path) -> list[str]:
        return [re.sub(r"\d+", lambda number: number[0].zfill(20), part.lower()) for part in path.parts]

    found, visited = [], set()
    for parent, folders, names in os.walk(folder, onerror=refuse, followlinks=True):
        # A link may lead back to a folder above it.
        if (real := os.path.realpath(parent)) in visited:
            folders.clear()
            continue
        visited.add(real)
        folders[:] = sorted(visible(folders))
        found += [path for name in visible(names) if (path := Path(parent, name)).suffix.lower() in suffixes]
    return sorted(sorted(found), key=natural)


def label_of(picture: Path, folder: Path) -> int:
    """The label of a picture in `folder`/<label>/."""
    name = picture.relative_to(folder).parts[0]
    if name not in map(str, range(CLASSES)):
        raise InputError(
            f"{picture}: it has no label: each picture must be in a folder named 0 to 9 in {folder}"
        )
    return int(name)


def ink_in(path: Path) -> Ink:
    """The picture; or its pixels, if it is a glyph already, as in copies of MNIST as PNG files."""
    from model.ink.pictures import open_picture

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
