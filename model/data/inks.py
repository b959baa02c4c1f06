"""A digit as it was made (strokes, a picture or a ready glyph): its glyph, and its form on a line of text."""

import base64
import io
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np

from model.glyphs.frame import SIDE
from model.glyphs.stroke_file import Line, fields_of
from model.glyphs.strokes import Drawing, rasterise

if TYPE_CHECKING:
    from PIL.Image import Image

Ink: TypeAlias = "Drawing | Image | np.ndarray"
"""An array is a ready (28, 28) uint8 glyph."""

KINDS = "strokes", "glyph", "picture"
"""The fields of a stroke file's line, one of which holds its ink."""

# TIFF keeps the other modes (CMYK, floats) without loss.
_PNG_MODES = {"1", "L", "LA", "P", "RGB", "RGBA", "I;16"}


def glyphs_of(inks: Sequence[Ink]) -> np.ndarray:
    """(n, 28, 28), a glyph for each."""
    glyphs = rasterise([ink if isinstance(ink, Sequence) else () for ink in inks])
    for row, ink in enumerate(inks):
        if isinstance(ink, np.ndarray):
            glyphs[row] = ink
        elif not isinstance(ink, Sequence):
            from model.reading.picture import glyph_of

            glyphs[row] = glyph_of(ink)
    return glyphs


def encode(ink: Ink) -> dict[str, Any]:
    """The field of a stroke file's line that holds this ink without loss."""
    if isinstance(ink, Sequence):
        return fields_of(ink)
    if isinstance(ink, np.ndarray):
        return {"glyph": base64.b64encode(ink.tobytes()).decode()}
    file = io.BytesIO()
    if ink.mode in _PNG_MODES:
        ink.save(file, "PNG")
    else:
        ink.save(file, "TIFF", compression="tiff_adobe_deflate")
    return {"picture": base64.b64encode(file.getvalue()).decode()}


def decode(line: Line) -> Ink:
    kind = next((kind for kind in KINDS if kind in line.fields), "strokes")
    if kind == "strokes":
        return line.drawing()
    try:
        data = base64.b64decode(line.fields[kind])
        if kind == "glyph":
            return np.frombuffer(data, np.uint8).reshape(SIDE, SIDE)
        from PIL import Image

        return Image.open(io.BytesIO(data), formats=["PNG", "TIFF"]).copy()
    except MemoryError:
        raise
    # Pillow's decoders raise errors of many kinds.
    except Exception as error:
        raise line.error(f'the "{kind}" is damaged') from error
