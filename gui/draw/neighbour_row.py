"""One row of the nearest digits."""

from __future__ import annotations

from functools import lru_cache
from typing import TYPE_CHECKING

from PySide6.QtCore import QRectF, QSize
from PySide6.QtGui import QColor, QImage, QPainter, QPixmap

from gui.images import glyph_image
from gui.labels import LABELS, distance_text
from gui.painting import LEFT, RIGHT, fill, outline, painting_on, tile, write
from gui.theme import Colours, faded, font

if TYPE_CHECKING:
    from numpy import ndarray

    from model.method.verdict import Neighbour

# Most neighbours stay from one pen move to the next.
IMAGES_KEPT = 500


def origin_of(neighbour: Neighbour) -> str:
    origin = str(neighbour.origin)
    return {"mnist": "MNIST", "file": "Your data"}.get(origin, origin.title())


class RowForm:
    """Every row changes with every pen move, so all but its figures is painted once and kept."""

    def __init__(self, width: int, height: int, pixel_ratio: float, look: Colours) -> None:
        self._size, self._pixel_ratio, self._look = QSize(width, height), pixel_ratio, look
        self._square = QRectF(4, 4, height - 8, height - 8)
        self._glyph = self._square.adjusted(2, 2, -2, -2)
        self._upper = QRectF(height + 38, height // 2 - 17, width - height - 44, 17)
        self._lower = self._upper.translated(0, 17)
        # Where there is no room for the bar, it has no height.
        self._bar = QRectF(
            self._lower.right() - 36,
            self._lower.top() + 7,
            36,
            4 * (self._lower.width() > 124 * look.text_size),
        )
        self._blanks: dict[object, QPixmap] = {}
        self._images: dict[bytes, QImage] = {}

    def paint(self, painter: QPainter, neighbour: Neighbour, dissents: bool, chosen: bool) -> None:
        look, kind = self._look, (neighbour.label, neighbour.origin, dissents, chosen)
        if kind not in self._blanks:
            self._blanks[kind] = self._blank(neighbour.label, origin_of(neighbour), dissents, chosen)
        painter.drawPixmap(0, 0, self._blanks[kind])
        painter.drawImage(self._glyph, self._image(neighbour.glyph))
        write(painter, self._upper, f"{neighbour.share:.0%}", look.text, RIGHT)
        write(painter, self._lower, f"distance {distance_text(neighbour.distance)}", look.muted, LEFT)
        share = self._bar.adjusted(0, 0, round(35 * (neighbour.share - 1)), 0)
        painter.fillRect(share.toRect(), QColor(look.warning if dissents else look.accent))

    def paint_empty(self, painter: QPainter) -> None:
        tile(painter, self._square, None)
        fill(painter, QRectF(self._square.right() + 12, self._lower.top() - 4, 96, 8), self._look.tile, 4)

    def _image(self, glyph: ndarray) -> QImage:
        if (key := glyph.tobytes()) not in self._images:
            if len(self._images) == IMAGES_KEPT:
                self._images.clear()
            self._images[key] = glyph_image(glyph)
        return self._images[key]

    def _blank(self, label: int, origin: str, dissents: bool, chosen: bool) -> QPixmap:
        look, name = self._look, QRectF(self._square.right() + 8, self._lower.top() - 14, 26, 28)
        with painting_on(self._size, self._pixel_ratio) as (pixmap, painter):
            if chosen:
                fill(
                    painter,
                    QRectF(0, 0, self._size.width(), self._size.height()),
                    faded(look.accent, 0.16),
                    8,
                )
            tile(painter, self._square, None)
            if dissents:
                outline(painter, self._square, look.warning, 2, dashed=True)
                fill(painter, name, look.warning, 6)
            fill(painter, self._bar, look.line, 1)
            painter.setFont(font(20, bold=True))
            write(painter, name, LABELS[label], look.card if dissents else look.text)
            painter.setFont(font(12))
            write(painter, self._upper, origin, look.text, LEFT)
        return pixmap


row_form = lru_cache(maxsize=1)(RowForm)
