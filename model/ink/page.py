"""What reading needs to know of a drawing or a picture."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, cast

import numpy as np

from model.ink.lines import Line, find_lines
from model.ink.pieces import SAMPLES, Piece, joined
from model.ink.strokes import Drawing, rasterise
from model.verdict import Verdict

if TYPE_CHECKING:
    from PIL.Image import Image

Box = tuple[float, float, float, float]
"""x, y, width, height: in the drawing's units, or in the picture's pixels."""
Judge = Callable[[Sequence[Piece]], list[Verdict]]


class Page(ABC):
    pieces: list[Piece]

    @staticmethod
    @abstractmethod
    def glyphs(pieces: Sequence[Piece]) -> np.ndarray:
        """(n, 28, 28), a glyph for each."""

    @abstractmethod
    def box(self, piece: Piece) -> Box: ...

    @abstractmethod
    def ink(self, piece: Piece) -> "Drawing | Image":
        """The piece alone, in the page's own medium."""

    def lines(self, judge: Judge) -> list[Line]:
        return find_lines(self.pieces)


class DrawnPage(Page):
    """A piece's parts are the bytes of its strokes, so that a stroke is known again in the next drawing."""

    def __init__(self, drawing: Drawing) -> None:
        strokes = dict.fromkeys(np.asarray(stroke, float).tobytes() for stroke in drawing if len(stroke))
        self.pieces = _clumps([_piece(stroke) for stroke in strokes])

    @staticmethod
    def glyphs(pieces: Sequence[Piece]) -> np.ndarray:
        return rasterise([_strokes(piece) for piece in pieces])

    def box(self, piece: Piece) -> Box:
        return piece.left, piece.top, piece.width, piece.height

    def ink(self, piece: Piece) -> Drawing:
        return _strokes(piece)


def _clumps(strokes: list[Piece]) -> list[Piece]:
    """Join strokes that meet and stand over one another, as neighbouring digits never do."""
    clumps: list[Piece] = []
    for stroke in strokes:
        for clump in clumps[::-1]:
            size, narrower = max(clump.size, stroke.size), min(clump.width, stroke.width)
            if clump.overlap(stroke) > max(0.7 * narrower, 0.2 * size) and clump.within(stroke, 0.05 * size):
                clumps.remove(clump)
                stroke = joined([clump, stroke])
        clumps.append(stroke)
    return clumps


def _strokes(piece: Piece) -> Drawing:
    return [np.frombuffer(cast(bytes, part)).reshape(-1, 2) for part in piece.parts]


@lru_cache(256)
def _piece(stroke: bytes) -> Piece:
    points = np.frombuffer(stroke).reshape(-1, 2)
    places = points.view(complex)[:, 0]
    along = np.append(0, np.abs(np.diff(places)).cumsum())
    even = np.interp(np.linspace(0, along[-1], SAMPLES // 2), along, places)
    return Piece((stroke,), even.view(float).reshape(-1, 2), *points.min(0).tolist(), *points.max(0).tolist())
