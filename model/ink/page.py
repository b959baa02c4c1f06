"""What reading needs to know of a drawing or a picture."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, cast

import numpy as np

from model.ink.grouping import WIDEST
from model.ink.lines import TALL, Line, find_lines
from model.ink.pieces import SAMPLES, Piece, joined, typical
from model.ink.strokes import Drawing, rasterise
from model.verdict import Verdict

if TYPE_CHECKING:
    from PIL.Image import Image

# Between pen moves, this many strokes keep what was worked out about them.
STROKES_KEPT = 256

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
        pieces = [_piece(stroke) for stroke in strokes]
        height = typical(piece.height for piece in pieces) if pieces else 0
        # Underlining would join all the digits that it touches.
        writing = [piece for piece in pieces if piece.width < WIDEST * height or piece.height > TALL * height]
        self.pieces = _clumps(writing or pieces)

    @staticmethod
    def glyphs(pieces: Sequence[Piece]) -> np.ndarray:
        return rasterise([_strokes(piece) for piece in pieces])

    def box(self, piece: Piece) -> Box:
        return piece.left, piece.top, piece.width, piece.height

    def ink(self, piece: Piece) -> Drawing:
        return _strokes(piece)


def _clumps(strokes: list[Piece]) -> list[Piece]:
    """Join strokes that meet and stand over one another, as neighbouring digits never do."""
    done: list[Piece] = []
    open_: list[Piece] = []
    for stroke in sorted(strokes, key=lambda stroke: stroke.left):
        done += [clump for clump in open_ if clump.right < stroke.left]
        open_ = [clump for clump in open_ if clump.right >= stroke.left]
        for clump in open_[::-1]:
            if both := _as_one(clump, stroke):
                open_.remove(clump)
                stroke = both
        open_.append(stroke)
    return done + open_


@lru_cache(STROKES_KEPT)
def _as_one(one: Piece, other: Piece) -> Piece | None:
    size, narrower = max(one.height, other.height), min(one.width, other.width)
    stacked = one.overlap(other) > max(0.7 * narrower, 0.2 * size)
    return joined([one, other]) if stacked and one.within(other, 0.05 * size) else None


def _strokes(piece: Piece) -> Drawing:
    return [np.frombuffer(cast(bytes, part)).reshape(-1, 2) for part in piece.parts]


@lru_cache(STROKES_KEPT)
def _piece(stroke: bytes) -> Piece:
    points = np.frombuffer(stroke).reshape(-1, 2)
    places = points.view(complex)[:, 0]
    along = np.append(0, np.abs(np.diff(places)).cumsum())
    even = np.interp(np.linspace(0, along[-1], SAMPLES // 2), along, places)
    return Piece((stroke,), even, [*points.min(0).tolist(), *points.max(0).tolist()])
