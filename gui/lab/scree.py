"""The scree and cumulative-variance plot, with a cut to drag."""

from itertools import pairwise

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QPainter

from gui.lab.plot import Plot
from gui.painting import RIGHT, round_pen, write
from gui.theme import colours, faded, font

# The plot opens on this many components, past which the curves are flat. Zooming out shows the rest.
FIRST_VIEW = 200
# The bars and the line each have a band of the plot, with its scale beside it: its foot and its height.
BARS, LINE = (0, 38), (50, 50)


class Scree(Plot):
    cut_moved = Signal(int)

    def __init__(self) -> None:
        super().__init__("Variance of each component", left="Share of the variance", bottom="Components")
        self._shares, self._count = np.ones(1), 1
        self._tallest = 1.0
        """The share at the top of the bars' band."""
        self.box.setMouseEnabled(y=False)
        self.box.setYRange(-3, 104)
        self.cut = pg.InfiniteLine(1, movable=True, label="", labelOpts={"position": 0.3})
        # It is only there to be dragged, within the width of its pens.
        for set_pen in self.cut.setPen, self.cut.setHoverPen:
            set_pen((0, 0, 0, 0), width=3)
        self.cut.setCursor(Qt.CursorShape.SplitHCursor)
        self.cut.sigDragged.connect(lambda: self.cut_moved.emit(round(self.cut.value())))
        self.clicked.connect(
            lambda point: self.cut_moved.emit(min(max(round(point.x()), 1), len(self._shares)))
        )
        self.box.addItem(self.cut)

    def show_shares(self, shares: np.ndarray) -> None:
        self._shares = shares
        self.cut.setBounds((1, len(shares)))
        self.box.setLimits(xMin=0, xMax=len(shares) + 1, minXRange=min(10, len(shares)))
        self.box.setXRange(0, min(FIRST_VIEW, len(shares) + 1))
        self._tallest = next(
            top for top in (0.02, 0.04, 0.06, 0.1, 0.2, 0.3, 0.4, 0.6, 1) if shares[0] <= top + 1e-9
        )
        self.axes["left"].setTicks([self.ticks()])

    def ticks(self) -> list[tuple[float, str]]:
        return [
            (foot + part * height, f"{part * top:.0%}")
            for (foot, height), top in ((BARS, self._tallest), (LINE, 1))
            for part in (0, 0.5, 1)
        ]

    def bar_height(self, index: int) -> float:
        return BARS[1] * self._shares[index] / self._tallest

    def show_cut(self, count: int) -> None:
        self._count = count
        self.cut.setValue(count)
        self.cut.label.setFormat(f"  {count} keep {self._shares[:count].sum():.1%}  ")
        left, right = self.box.viewRange()[0]
        self.cut.label.setAnchor((0 if count < (left + right) / 2 else 1, 0.5))
        if not (self.cut.moving or left <= count <= right):
            self.box.setXRange(0, max(count * 1.2, FIRST_VIEW))
        self.redraw()

    def draw(self, painter: QPainter, area: QRectF) -> None:
        look, place, shares = colours(), self.to_pixels(), self._shares
        kept = place.mapRect(QRectF(0, -3, self._count, 107))
        painter.fillRect(kept, faded(look.accent, 0.08))
        painter.setPen(round_pen(look.line, 1))
        for level, _ in self.ticks():
            y = round(place.map(QPointF(0, level)).y()) + 0.5
            painter.drawLine(QLineF(area.left(), y, area.right(), y))
        left, right = self.box.viewRange()[0]
        for index in range(max(int(left) - 1, 0), min(int(right) + 1, len(shares))):
            bar = QRectF(index + 0.6, 0, 0.8, self.bar_height(index))
            painter.fillRect(place.mapRect(bar), look.accent if index < self._count else look.muted)
        totals = LINE[0] + LINE[1] * np.concatenate([[0], shares.cumsum()])
        painter.setPen(round_pen(look.warning, 2))
        # As separate segments: Qt is slow to stroke one long, wide, smooth line.
        points = [place.map(QPointF(x, y)) for x, y in enumerate(totals[: int(right) + 2].tolist())]
        painter.drawLines([QLineF(*ends) for ends in pairwise(points)])
        self._draw_cut(painter, area)
        painter.setPen(round_pen(look.warning, 2))
        painter.setBrush(QColor(look.card))
        painter.drawEllipse(place.map(QPointF(self._count, totals[self._count])), 4, 4)
        painter.setFont(font(12, bold=True))
        for name, level, colour in ("Each one", 28, look.accent), ("Total so far", 62, look.warning):
            write(
                painter, QRectF(area.right() - 6, place.map(QPointF(0, level)).y(), 0, 0), name, colour, RIGHT
            )

    def _draw_cut(self, painter: QPainter, area: QRectF) -> None:
        """Not by pyqtgraph, whose pens keep their width under scaling in a way that many SVG viewers lack."""
        look, grip = colours(), self.pixel(self._count, (sum(BARS) + LINE[0]) / 2)
        colour = look.accent if self.cut.mouseHovering and not self.portraying else look.text
        painter.setPen(round_pen(colour, 2))
        painter.drawLine(QLineF(grip.x(), area.top(), grip.x(), area.bottom()))
        if not self.portraying:
            painter.setBrush(QColor(colour))
            painter.drawPolygon([grip + QPointF(*by) for by in ((-6, 0), (0, 4), (6, 0), (0, -4))])

    def _restyle(self) -> None:
        super()._restyle()
        self.cut.label.setColor(colours().text)
        self.cut.label.setFont(font(12))
