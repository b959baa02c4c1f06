"""A data set's digit on the canvas, where the pen and the eraser work on its 28×28 pixels."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtCore import QLineF, QRectF
from PySide6.QtGui import QPainter

from gui.draw.content import Sample
from gui.images import glyph_image, to_image
from gui.labels import LABELS
from gui.painting import curve, round_pen, tile, write
from gui.theme import Colours, font

if TYPE_CHECKING:
    from numpy import ndarray

CAPTION = 24
# In the glyph's pixels. Moves overlap, which widens the line to about that of MNIST's own pens.
PEN = 1.6


def square_for(sample: Sample, room: QRectF) -> QRectF:
    """Above two lines: its caption, and the legend of the deciding ink."""
    pixels, height = len(sample.glyph), room.height() - 2 * CAPTION
    side = max((min(room.width(), height) - 8) // pixels, 1) * pixels
    return QRectF((room.width() - side) // 2, (height - side) // 2, side, side)


def paint_sample(
    painter: QPainter, look: Colours, room: QRectF, sample: Sample, weights: ndarray | None
) -> None:
    square = square_for(sample, room)
    tile(painter, square, glyph_image(sample.glyph, weights))
    truth = "" if sample.label is None else f"{sample.label_words}: {LABELS[sample.label]}  ·  "
    painter.setFont(font(13))
    caption = QRectF(0, square.bottom() + 4, room.width(), CAPTION)
    write(painter, caption, f"{truth}Draw on it, or erase", look.muted)


def retouched(sample: Sample, room: QRectF, move: QLineF, eraser: float | None) -> Sample:
    """After a move of the pen, or of an `eraser` of that radius. It is the same one if no pixel changed."""
    import numpy as np

    square, image = square_for(sample, room), to_image(sample.glyph)
    pixel = square.width() / image.width()
    pen = round_pen("white", PEN * pixel) if eraser is None else round_pen("black", 2 * eraser)
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.scale(1 / pixel, 1 / pixel)
        painter.translate(-square.topLeft())
        painter.strokePath(curve([move.p1(), move.p2()], 0), pen)
    glyph = np.array(image.constBits()).reshape(sample.glyph.shape)
    return sample if np.array_equal(glyph, sample.glyph) else Sample(glyph, sample.label, retouched=True)
