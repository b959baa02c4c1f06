"""Reading a drawing or a picture: its text, and the verdict on each digit in it."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from model.ink.strokes import Drawing, rasterise
from model.progress import Progress, silent
from model.recognizer import Recognizer
from model.verdict import Verdict

if TYPE_CHECKING:
    from PIL.Image import Image

Box = tuple[float, float, float, float]
"""x, y, width, height: in the drawing's units, or in the pixels of the upright picture."""


@dataclass(frozen=True, eq=False)
class Mark:
    """One digit, or one thing that is not a digit."""

    box: Box
    verdict: Verdict
    ink: "Drawing | Image"
    """What to store when it is taught: its own strokes, or a picture of it alone. Either gives its glyph back."""


@dataclass(frozen=True, eq=False)
class Reading:
    text: str
    digits: tuple[Mark, ...]
    """One for each digit and `?` of the text, in its order."""


def read_drawing(recognizer: Recognizer, drawing: Drawing) -> Reading:
    if not len(drawing):
        return Reading("", ())
    points = np.concatenate(drawing)
    (verdict,) = recognizer.explain(rasterise([drawing]))
    x, y, width, height = (*points.min(0).tolist(), *np.ptp(points, axis=0).tolist())
    return Reading(verdict.text, (Mark((x, y, width, height), verdict, drawing),))


def read_picture(recognizer: Recognizer, picture: "Image", progress: Progress = silent) -> Reading:
    from model.ink.pictures import glyph_of

    (verdict,) = recognizer.explain(glyph_of(picture)[None])
    return Reading(verdict.text, (Mark((0, 0, *picture.size), verdict, picture),))
