"""The canvas's ink, kept as pixels, so that a pen move paints one segment and not the whole drawing."""

import time
from array import array
from collections import deque
from collections.abc import Iterator

from PySide6.QtCore import QPointF, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QImage, QPainter, QTransform

from gui.draw.content import Strokes, reaching
from gui.painting import curve, round_pen
from gui.theme import colours

PEN = 9
# Corners are rounded over this many pixels: enough to hide a mouse's steps, too few to change a shape.
ROUNDING = 10
# A long drawing is painted this many points at a time, for this many seconds a frame.
CHUNK = 16
BUDGET = 0.005


class InkLayer:
    def __init__(self, size: QSize, pixel_ratio: float, view: QTransform, strokes: Strokes) -> None:
        self.colour = colours().text
        self.image = QImage(size * pixel_ratio, QImage.Format.Format_ARGB32_Premultiplied)
        self.image.setDevicePixelRatio(pixel_ratio)
        self.image.fill(Qt.GlobalColor.transparent)
        self._view = view
        self._pen = round_pen(self.colour, max(PEN * view.m11(), 3))
        self._backlog: deque[Iterator[object]] = deque([self._chunks(strokes, None)])

    def repaint(self, area: QRect, strokes: Strokes) -> None:
        """The strokes have changed, but only within `area`."""
        self._backlog.append(self._chunks(strokes, area))

    def catch_up(self) -> bool:
        """Paint strokes for a part of a frame. Are they all painted?"""
        deadline = time.perf_counter() + BUDGET
        while self._backlog and all(time.perf_counter() < deadline for _ in self._backlog[0]):
            self._backlog.popleft()
        return not self._backlog

    def paint(self, xy: "array[float]", start: int, stop: int, clip: QRect | None = None) -> QRect:
        """Paint a line's points from `start` to before `stop`, and halfway to those on either side."""
        count = len(xy) // 2
        around = range(max(start - 1, 0), min(stop + 1, count))
        points = [self._view.map(QPointF(xy[2 * index], xy[2 * index + 1])) for index in around]
        if start > 0:
            points[0] = (points[0] + points[1]) / 2
        if stop < count:
            points[-1] = (points[-2] + points[-1]) / 2
        path = curve(points, ROUNDING)
        with QPainter(self.image) as painter:
            if clip is not None:
                painter.setClipRect(clip)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.strokePath(path, self._pen)
        return path.controlPointRect().adjusted(-PEN, -PEN, PEN, PEN).toAlignedRect()

    def paint_tip(self, painter: QPainter, xy: "array[float]") -> None:
        """The last half segment of a growing stroke, whose shape depends on where the pen goes next."""
        tip, before = (self._view.map(QPointF(*point)) for point in (xy[-2:], xy[-4:][:2]))
        painter.strokePath(curve([(before + tip) / 2, tip], 0), self._pen)

    def _chunks(self, strokes: Strokes, area: QRect | None) -> Iterator[object]:
        if area is not None:
            with QPainter(self.image) as painter:
                painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_Clear)
                painter.fillRect(area, Qt.GlobalColor.transparent)
            reach = self._view.inverted()[0].mapRect(QRectF(area.adjusted(-PEN, -PEN, PEN, PEN)))
            strokes = reaching(strokes, reach)
        for stroke in strokes:
            for start in range(0, len(stroke.xy) // 2, CHUNK):
                yield self.paint(stroke.xy, start, start + CHUNK, area)
