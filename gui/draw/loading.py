"""Files and pasted pictures → content for the Draw page. All of this runs on a worker."""

from array import array
from collections.abc import Sequence
from io import BytesIO
from itertools import islice
from pathlib import Path

import numpy as np
from PySide6.QtGui import QImage

from gui.draw.content import Content, Stroke, Strokes
from model.checking.stack import Stack, StackPage
from model.errors import InputError
from model.glyphs import stroke_file
from model.glyphs.strokes import Drawing
from model.progress import Progress

PASTED = "Pasted picture"
# A drawing may be in any unit. One whose size is outside this range, in pixels, is scaled into it.
DRAWING_SIZES = 200, 2000


def open_files(paths: Sequence[Path], progress: Progress) -> tuple[Content, str]:
    """A lone stroke file's first drawing, or else pages; and what the user should be told of it."""
    path = paths[0]
    if paths[1:] or path.suffix.lower() not in stroke_file.STROKE_SUFFIXES:
        from model.checking.sources import open_stack

        return open_stack(paths, progress), ""
    first, *more = islice(stroke_file.load_drawings(path), 2)
    if not first:
        raise InputError(f"{path}: the drawing has no strokes")
    remark = f"{path.name} holds several drawings. This is the first." if more else ""
    return strokes_of(_fitted(first)), remark


def open_pasted(pasted: QImage | bytes) -> tuple[Content, str]:
    """A picture from the clipboard, as pixels or as the bytes of a file."""
    from PIL import Image

    from model.glyphs.pictures import decode, opening

    page = StackPage(PASTED, None)
    with opening(PASTED):
        if isinstance(pasted, bytes):
            page.picture = decode(BytesIO(pasted), PASTED)
        else:
            rgba = pasted.convertToFormat(QImage.Format.Format_RGBA8888)
            pixels = np.asarray(rgba.constBits()).reshape(rgba.height(), rgba.width(), 4)
            page.picture = Image.fromarray(pixels.copy())
    return Stack([page]), ""


def strokes_of(drawing: Drawing) -> Strokes:
    """Of a drawing that is in the canvas's own units."""
    strokes = tuple(Stroke(array("d", stroke.tobytes())) for stroke in drawing)
    for stroke in strokes:
        stroke.bounds  # noqa: B018 (measured here, so that the GUI thread need not)
    return strokes


def _fitted(drawing: Drawing) -> Drawing:
    points = np.concatenate(drawing)
    middle, size = (points.min(0) + points.max(0)) / 2, np.ptp(points, axis=0).max()
    scale = size.clip(*DRAWING_SIZES) / size if size > 1e-300 else 1
    return [(stroke - middle) * scale for stroke in drawing]
