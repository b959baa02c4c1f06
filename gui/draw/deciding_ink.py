"""The drawing, coloured by what its ink speaks for: the answer or the rival."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from PySide6.QtCore import QPointF, QRect, QRectF
from PySide6.QtGui import QImage, QPainter, QTransform

from gui.draw.ink import PEN
from gui.images import weights_image
from gui.labels import LABELS, winner_of
from gui.painting import LEFT, fill, write
from gui.theme import Colours, font

if TYPE_CHECKING:
    from numpy import ndarray

    from model.document.reading import Mark
    from model.recognizer import Recognizer

LEGEND = 24


@dataclass(frozen=True, eq=False)
class DecidingInk:
    weights: ndarray
    """(28, 28) from 1, for the answer, to −1, for the rival."""
    answer: int
    rival: int
    box: QRectF
    """The mark's, in the drawing's units."""
    square: QRectF
    """Where its glyph lies, in the same."""

    @classmethod
    def of(cls, recognizer: Recognizer, mark: Mark, rival: int) -> DecidingInk:
        from PIL import Image

        from model.glyphs import frame

        answer, box = winner_of(mark.verdict), QRectF(*mark.box)
        # A blank glyph has no ink to place, so any middle will do.
        left, top, right, bottom = Image.fromarray(mark.verdict.glyph).getbbox() or (0, 0, 0, 0)
        middle = QPointF(left + right, top + bottom) / 2
        pixel = max(box.width(), box.height(), 1) / (frame.BOX - frame.PEN)
        corner = box.center() - middle * pixel
        square = QRectF(corner.x(), corner.y(), frame.SIDE * pixel, frame.SIDE * pixel)
        return cls(recognizer.deciding_ink(mark.verdict, answer, rival), answer, rival, box, square)

    def paint(self, painter: QPainter, ink: QImage, view: QTransform, dirty: QRectF) -> None:
        """Paint the mark's part of the canvas's `ink` again, in colour."""
        area = (view.mapRect(self.box).adjusted(-PEN, -PEN, PEN, PEN) & dirty).toAlignedRect()
        if area.isEmpty():
            return
        ratio = ink.devicePixelRatio()
        pixels = QRect(area.topLeft() * ratio, area.size() * ratio)
        corner, coloured = QPointF(pixels.topLeft()) / ratio, ink.copy(pixels)
        with QPainter(coloured) as dye:
            dye.setCompositionMode(QPainter.CompositionMode.CompositionMode_SourceAtop)
            dye.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            dye.drawImage(view.mapRect(self.square).translated(-corner), weights_image(self.weights))
        painter.drawImage(corner, coloured)

    def paint_legend(self, painter: QPainter, look: Colours, room: QRectF) -> None:
        """Along the foot of the `room`."""
        painter.setFont(font(13))
        entries = {f"speaks for {LABELS[self.answer]}": look.accent, f"for {self.rival}": look.warning}
        widths = [painter.fontMetrics().horizontalAdvance(text) + 34 for text in entries]
        left, top = room.center().x() - sum(widths) / 2 + 6, room.bottom() - LEGEND
        for (text, colour), width in zip(entries.items(), widths, strict=True):
            fill(painter, QRectF(left, top + LEGEND / 2 - 4, 16, 8), colour, 4)
            write(painter, QRectF(left + 21, top, width, LEGEND), text, look.text, LEFT)
            left += width
