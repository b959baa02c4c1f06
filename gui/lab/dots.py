"""What lies on the map, as values that paint themselves: on the screen, or on another thread for a figure."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QImage, QPainter, QTransform

from gui.lab.plot import around
from gui.theme import Colours
from model.glyphs.frame import SIDE
from model.lab.map import scatter

# In pixels: a dot's largest radius, and a thumbnail's smallest and largest side.
DOT, THUMBNAILS = 4, (16, 36)
# Dots become thumbnails once no more than this many are in view. They grow to cover this share of it.
FEW, COVER = 300, 0.3
# Qt holds the GIL while it paints or encodes a picture, so a figure's dots go in strips of this many rows.
STRIP = 96


@dataclass(frozen=True, eq=False)
class Dots:
    points: np.ndarray
    """(2, n)"""
    labels: np.ndarray
    glyphs: np.ndarray
    rows: np.ndarray
    """(n,) each point's place among the `glyphs`."""

    def offsets(self, place: QTransform, origin: QPointF, scale: float = 1) -> tuple[np.ndarray, np.ndarray]:
        """Every point's x and y from `origin`, in pixels times `scale`."""
        return (
            self.points[0] * (place.m11() * scale) + (place.dx() - origin.x()) * scale,
            self.points[1] * (place.m22() * scale) + (place.dy() - origin.y()) * scale,
        )


@dataclass(frozen=True, eq=False)
class Shading:
    """Decision regions."""

    winners: np.ndarray
    """(rows, columns) labels, from the top left."""
    extent: QRectF
    """In the data's units."""


@dataclass(frozen=True)
class View:
    """The map as it is at one moment. Equal ones look the same."""

    place: QTransform
    area: QRectF
    sharpness: float
    look: Colours
    shown: tuple[bool, ...]
    """For each label."""

    def paint_regions(self, painter: QPainter, shading: Shading) -> None:
        image = self._coloured(shading.winners + 1, 70)
        painter.drawImage(self.place.mapRect(shading.extent), image)

    def paint_layers(self, painter: QPainter, layers: tuple[Dots, ...]) -> None:
        """A second layer is a highlight, under which the first fades."""
        for number, dots in enumerate(layers):
            self._paint_dots(painter, dots, faint=number + 1 < len(layers), framed=number > 0)

    def _paint_dots(self, painter: QPainter, dots: Dots, *, faint: bool, framed: bool) -> None:
        """As thumbnails if few are in view."""
        area, scale = self.area, self.sharpness
        x, y = dots.offsets(self.place, area.topLeft(), scale)
        if not all(self.shown):
            np.putmask(x, (~np.array(self.shown)).take(dots.labels), -1)
        width, height = max(int(area.width() * scale), 1), max(int(area.height() * scale), 1)
        seen = np.flatnonzero((x >= 0) & (x < width) & (y >= 0) & (y < height))
        opacity = 50 if faint else 255
        if len(seen) > FEW:
            pixels = scatter(x[seen], y[seen], dots.labels[seen] + 1, width, height, round(DOT * scale))
            for top in range(0, height, STRIP):
                strip = self._coloured(pixels[top : top + STRIP], opacity)
                target = QRectF(area.left(), area.top() + top / scale, width / scale, strip.height() / scale)
                painter.drawImage(target, strip)
            return
        side = int(np.clip((COVER * area.width() * area.height() / max(len(seen), 1)) ** 0.5, *THUMBNAILS))
        inks = np.array([QColor(colour).rgb() & 0xFFFFFF for colour in self.look.labels], np.uint32)
        alphas = dots.glyphs[dots.rows[seen]].astype(np.uint32) * opacity // 255
        pictures = alphas << 24 | inks[dots.labels[seen], None, None]
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        painter.setPen(self.look.text)
        painter.setBrush(QColor(self.look.card))
        for picture, across, down in zip(pictures, x[seen].tolist(), y[seen].tolist(), strict=True):
            square = QRectF(around(area.topLeft() + QPointF(across, down) / scale, side / 2).toRect())
            if framed:
                painter.drawRect(square.adjusted(-0.5, -0.5, 0.5, 0.5))
            painter.drawImage(square, QImage(picture.data, SIDE, SIDE, QImage.Format.Format_ARGB32))

    def _coloured(self, pixels: np.ndarray, opacity: int) -> QImage:
        """From (height, width) uint8: 0 is clear, and the rest are labels plus 1."""
        data, (height, width) = pixels.tobytes(), pixels.shape
        image = QImage(data, width, height, width, QImage.Format.Format_Indexed8)
        image.setColorTable(
            [0, *(QColor(each).rgb() & 0xFFFFFF | opacity << 24 for each in self.look.labels)]
        )
        return image.convertToFormat(QImage.Format.Format_ARGB32_Premultiplied)
