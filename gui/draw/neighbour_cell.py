"""One of the nearest digits, in its panel."""

from __future__ import annotations

from functools import lru_cache
from typing import TYPE_CHECKING

from PySide6.QtCore import QRectF, QSize
from PySide6.QtGui import QImage, QPainter, QPixmap

from gui.images import glyph_image
from gui.labels import LABELS, distance_text
from gui.painting import LEFT, fill, outline, painting_on, tile, write
from gui.theme import Colours, faded, font

if TYPE_CHECKING:
    from numpy import ndarray

    from model.method.verdict import Neighbour

# Most neighbours stay from one pen move to the next.
IMAGES_KEPT = 500
# The room for text beside the picture and under it, at the usual size of text.
BESIDE, UNDER = 44, 15
PADDING = 3
# The panel grows, or scrolls, before its pictures get smaller than this.
SMALLEST = 58

# A word for each origin, and a sentence.
_ORIGINS = {
    "mnist": ("MNIST", "Number {:,} of MNIST’s digits."),
    "generated": ("Made up", "Drawn by a program, to add a shape that MNIST lacks."),
    "taught": ("Taught", "Number {:,} of the digits that you taught."),
    "file": ("Your file", "Number {:,} of your training data."),
}


def origin_of(neighbour: Neighbour) -> str:
    return _ORIGINS[str(neighbour.origin)][1].format(neighbour.index + 1)


def cell_size(side: int, look: Colours) -> QSize:
    """For a picture of that side."""
    text = QSize(BESIDE, UNDER) * look.text_size + QSize(5, 0)
    return text + QSize(side + 2 * PADDING, side + 2 * PADDING)


class CellForm:
    """Every cell changes with every pen move, so all but its figures is painted once and kept."""

    def __init__(self, width: int, height: int, pixel_ratio: float, look: Colours) -> None:
        self._size, self._pixel_ratio, self._look = QSize(width, height), pixel_ratio, look
        line = round(UNDER * look.text_size)
        room = self._size - cell_size(0, look)
        side = min(room.width(), room.height())
        self._square = square = QRectF(PADDING, PADDING, side, side)
        self._glyph = square.adjusted(2, 2, -2, -2)
        step = min(line, (side - 24) // 2)
        self._label = QRectF(square.right() + 5, square.center().y() - step - 12, 22, 24)
        self._share = QRectF(self._label.left(), self._label.bottom(), 0, step)
        self._origin = self._share.translated(0, step)
        self._distance = QRectF(PADDING, square.bottom() + 1, 0, line)
        self._blanks: dict[object, QPixmap] = {}
        self._images: dict[bytes, QImage] = {}

    def paint(self, painter: QPainter, neighbour: Neighbour, dissents: bool, chosen: bool) -> None:
        look, kind = self._look, (neighbour.label, neighbour.origin, dissents, chosen)
        if kind not in self._blanks:
            self._blanks[kind] = self._blank(neighbour, dissents, chosen)
        painter.drawPixmap(0, 0, self._blanks[kind])
        painter.drawImage(self._glyph, self._image(neighbour.glyph))
        write(painter, self._share, f"{neighbour.share:.0%}", look.text, LEFT)
        write(painter, self._distance, f"distance {distance_text(neighbour.distance)}", look.muted, LEFT)

    def paint_empty(self, painter: QPainter) -> None:
        tile(painter, self._square, None)

    def _image(self, glyph: ndarray) -> QImage:
        if (key := glyph.tobytes()) not in self._images:
            if len(self._images) == IMAGES_KEPT:
                self._images.clear()
            self._images[key] = glyph_image(glyph)
        return self._images[key]

    def _blank(self, neighbour: Neighbour, dissents: bool, chosen: bool) -> QPixmap:
        look, whole = self._look, QRectF(0, 0, self._size.width(), self._distance.bottom() + PADDING)
        with painting_on(self._size, self._pixel_ratio) as (pixmap, painter):
            if chosen:
                fill(painter, whole, faded(look.accent, 0.16), 8)
            tile(painter, self._square, None)
            painter.setFont(font(18, bold=True))
            if dissents:
                outline(painter, self._square, look.warning, 2, dashed=True)
                fill(painter, self._label, look.warning, 6)
                write(painter, self._label, LABELS[neighbour.label], look.card)
            else:
                write(painter, self._label, LABELS[neighbour.label], look.text, LEFT)
            painter.setFont(font(10))
            write(painter, self._origin, _ORIGINS[str(neighbour.origin)][0], look.muted, LEFT)
        return pixmap


cell_form = lru_cache(maxsize=1)(CellForm)
