"""A small picture with a caption."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QImage, QPainter, QResizeEvent

from gui.images import glyph_image
from gui.painting import Painted, tile, write
from gui.theme import Colours, font
from gui.widgets import explain

if TYPE_CHECKING:
    from numpy import ndarray

CAPTION = 22


class Figure(Painted):
    def __init__(self, caption: str, tip: str, colouring: Callable[[ndarray], QImage] = glyph_image) -> None:
        super().__init__(caption)
        explain(self, tip)
        self.caption = caption
        self.pixels: ndarray | None = None
        self._weights: ndarray | None = None
        self._colouring = colouring
        self._square = QRectF()
        self.setMinimumSize(56, 56 + CAPTION)

    def show_pixels(self, pixels: ndarray | None) -> None:
        self.pixels = pixels
        self.update(self._square.toRect())

    def colour_by(self, weights: ndarray | None) -> None:
        self._weights = weights
        self.update()

    def set_caption(self, caption: str) -> None:
        if caption != self.caption:
            self.caption = caption
            self.setAccessibleName(caption)
            self.update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        side = min(self.width(), self.height() - CAPTION)
        self._square = QRectF((self.width() - side) // 2, (self.height() - CAPTION - side) // 2, side, side)

    def paint(self, painter: QPainter, look: Colours, dirty: QRectF) -> None:
        square = self._square
        colouring = self._colouring if self._weights is None else partial(glyph_image, weights=self._weights)
        tile(painter, square, None if self.pixels is None else colouring(self.pixels))
        if dirty.bottom() > square.bottom():
            painter.setFont(font(11))
            caption = painter.fontMetrics().elidedText(
                self.caption, Qt.TextElideMode.ElideRight, self.width()
            )
            write(painter, QRectF(0, square.bottom(), self.width(), CAPTION), caption, look.muted)
