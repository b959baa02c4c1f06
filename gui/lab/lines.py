"""Curves of error, laid over each other, with a legend."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QPainter, QPolygonF

from gui.images import glyph_image
from gui.lab.plot import Plot, around
from gui.painting import LEFT, RIGHT, round_pen, tile, write
from gui.theme import colours, font

# More ticks than this would overlap.
MAX_TICKS = 20
EXAMPLE = 44


@dataclass(frozen=True)
class Line:
    name: str
    style: int
    """0, 1 or 2: a colour, and for those who can't tell colours apart, a shape."""
    xs: Sequence[int]
    errors: Sequence[float]
    dashed: bool = False


class Lines(Plot):
    chosen = Signal(int)
    """The x of the points nearest to a click."""

    margins = 2, 38, 34, 3

    def __init__(self, name: str, left: str, bottom: str) -> None:
        super().__init__(name, left=left, bottom=bottom)
        self.box.setMouseEnabled(False, False)
        self._left = left
        self.lines: Sequence[Line] = ()
        self.in_use: float | None = None
        """An x to mark."""
        self.examples: Sequence[np.ndarray] = ()
        """A glyph for each x, if any."""
        self._xs: list[int] = []
        self._levels: list[float] = []
        self._log_x = self._log_y = False
        self._hovered: int | None = None
        self.hovered.connect(self._hover)
        self.clicked.connect(lambda point: self.chosen.emit(self._nearest(point)))

    def fill(self, lines: Sequence[Line], *, log_x: bool = False, log_y: bool = False) -> None:
        self.lines, self._hovered = lines, None
        self._xs = sorted({x for line in lines for x in line.xs})
        errors = 100 * np.concatenate([line.errors for line in lines] or [[]])
        self._log_x, self._log_y = log_x, log_y and bool(errors.any())
        self._levels = _log_levels(errors) if self._log_y else _even_levels(errors.max(initial=0))
        names = [f"{level:g}%" for level in self._levels]
        if self._log_y and not errors.all():
            names[0] = "0%"
        self.axes["left"].setTicks([list(zip(map(self._y, self._levels), names, strict=True))])
        self.axes["left"].setLabel(self._left + ", log scale" * self._log_y)
        self.axes["bottom"].setTicks([[(self._x(x), f"{x:,}") for x in self._ticks()]])
        left, right = self._x(min(self._xs, default=1)), self._x(max(self._xs, default=1))
        low, high = self._y(self._levels[0]), self._y(self._levels[-1])
        side, rim = (right - left) / 25 or 1, (high - low) / 40
        room = (high - low) / 4 if self.examples else rim
        self.box.setRange(xRange=(left - side, right + side), yRange=(low - rim, high + room))
        self.setAccessibleDescription(
            "; ".join(f"{line.name}: {', '.join(map('{:.2%}'.format, line.errors))}" for line in lines)
        )
        self.redraw()

    def _ticks(self) -> list[int]:
        if self._log_x:
            # The last may fall just after a round number.
            return [x for x, after in pairwise(self._xs) if after > 1.4 * x] + self._xs[-1:]
        return self._xs[:: -(-len(self._xs) // MAX_TICKS) or 1]

    def _x(self, x: float) -> float:
        return float(np.log10(x)) if self._log_x else x

    def _y(self, percent: float) -> float:
        return float(np.log10(max(percent, self._levels[0]))) if self._log_y else percent

    def draw(self, painter: QPainter, area: QRectF) -> None:
        look, place = colours(), self.to_pixels()
        painter.setPen(round_pen(look.line, 1))
        for level in self._levels:
            y = round(place.map(QPointF(0, self._y(level))).y()) + 0.5
            painter.drawLine(QLineF(area.left(), y, area.right(), y))
        painter.setFont(font(11))
        if self.in_use is not None:
            x = place.map(QPointF(self._x(self.in_use), 0)).x()
            painter.setPen(round_pen(look.muted, 1))
            painter.drawLine(QLineF(x, area.top(), x, area.bottom()))
            write(painter, QRectF(x + 5, area.top() + 8, 0, 20), "in use", look.muted, LEFT)
        for x, glyph in zip(self._xs, self.examples, strict=False):
            centre = QPointF(place.map(QPointF(self._x(x), 0)).x(), area.top() + EXAMPLE / 2)
            tile(painter, around(centre, EXAMPLE / 2), glyph_image(glyph).scaled(EXAMPLE * 4, EXAMPLE * 4))
        for line in self.lines:
            pairs = zip(line.xs, line.errors, strict=True)
            points = [place.map(QPointF(self._x(x), self._y(100 * error))) for x, error in pairs]
            _stroke(painter, line, points, points)

    def draw_around(self, painter: QPainter, area: QRectF) -> None:
        """The legend, which also gives the values under the mouse."""
        look, hovered = colours(), None if self.portraying else self._hovered
        painter.setFont(font(12))
        room = "" if self.portraying else "  00.00%"
        widths = [46 + painter.fontMetrics().horizontalAdvance(line.name + room) for line in self.lines]
        rows, x = 1 if sum(widths) <= area.width() else 2, area.left()
        for number, line in enumerate(self.lines):
            row = number % rows
            y = area.top() - (20 + 16 * ((rows - 1) / 2 - row)) * look.text_size
            _stroke(painter, line, [QPointF(x, y), QPointF(x + 28, y)], [QPointF(x + 14, y)])
            value = f"  {line.errors[line.xs.index(hovered)]:.2%}" if hovered in line.xs else ""
            write(painter, QRectF(x + 34, y, 0, 0), line.name + value, look.text, LEFT)
            if row == rows - 1:
                x += max(widths[number - row : number + 1])
        if hovered is not None:
            x = self.pixel(self._x(hovered), 0).x()
            painter.setPen(round_pen(look.accent, 1))
            painter.drawLine(QLineF(x, area.top(), x, area.bottom()))
            write(painter, QRectF(x - 4, area.bottom() - 24, 0, 0), f"{hovered:,}", look.text, RIGHT)

    def _nearest(self, point: QPointF) -> int:
        return min(self._xs, default=1, key=lambda x: abs(self._x(x) - point.x()))

    def _hover(self, point: QPointF | None) -> None:
        before, self._hovered = (
            self._hovered,
            self._nearest(point) if point is not None and self._xs else None,
        )
        if self._hovered != before:
            self.redraw()


def _stroke(painter: QPainter, line: Line, path: list[QPointF], marks: list[QPointF]) -> None:
    look = colours()
    pen = round_pen(look.labels[line.style], 2)
    pen.setStyle(Qt.PenStyle.DashLine if line.dashed else Qt.PenStyle.SolidLine)
    painter.setPen(pen)
    painter.drawLines([QLineF(*ends) for ends in pairwise(path)])
    painter.setPen(round_pen(look.labels[line.style], 1.5))
    painter.setBrush(QColor(look.card if line.dashed else look.labels[line.style]))
    for point in marks[:: -(-len(marks) // 60)]:
        if line.style == 0:
            painter.drawEllipse(point, 3.5, 3.5)
        elif line.style == 1:
            painter.drawRect(around(point, 3))
        else:
            painter.drawPolygon(QPolygonF([point + QPointF(*by) for by in ((0, -4), (4, 3), (-4, 3))]))


def _even_levels(highest: float) -> list[float]:
    """Round percentages, from 0 to the first that is not below the `highest`."""
    step = next(step for step in (0.1, 0.2, 0.5, 1, 2, 5, 10, 20) if highest <= 8 * step)
    return [round(step * number, 1) for number in range(max(int(np.ceil(highest / step)), 1) + 1)]


def _log_levels(errors: np.ndarray) -> list[float]:
    """Round percentages around the errors. The first is below them all, so it can stand for 0."""
    levels = [round(times * 10.0**power, 6) for power in range(-5, 3) for times in (1, 2, 5)]
    low, high = np.searchsorted(levels, [errors[errors > 0].min(), errors.max()])
    return levels[low - 1 : high + 1]
