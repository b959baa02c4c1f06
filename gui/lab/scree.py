"""The scree and cumulative-variance plot, with a cut to drag."""

from itertools import pairwise

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QPainter

from gui.lab.plot import Plot
from gui.painting import round_pen
from gui.theme import colours, faded

# The plot opens on this many components, past which the curves are flat. Zooming out shows the rest.
FIRST_VIEW = 200


class Scree(Plot):
    cut_moved = Signal(int)

    def __init__(self) -> None:
        super().__init__(
            "Variance of each component",
            left="Line: total so far (%)",
            right="Bars: each one (%)",
            bottom="Components",
        )
        self._shares, self._count = np.ones(1), 1
        self.box.setMouseEnabled(y=False)
        self.box.setYRange(0, 104)
        self.cut = pg.InfiniteLine(1, movable=True, label="", labelOpts={"position": 0.45})
        self.cut.addMarker("<|>", 0.6, 10)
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
        self.axes["right"].setScale(shares[0] or 1)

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
        kept = place.mapRect(QRectF(0, 0, self._count, 104))
        painter.fillRect(kept, faded(look.accent, 0.08))
        painter.setPen(round_pen(look.line, 1))
        for level in range(20, 101, 20):
            y = round(place.map(QPointF(0, level)).y()) + 0.5
            painter.drawLine(QLineF(area.left(), y, area.right(), y))
        left, right = self.box.viewRange()[0]
        for index in range(max(int(left) - 1, 0), min(int(right) + 1, len(shares))):
            bar = QRectF(index + 0.6, 0, 0.8, 100 * shares[index] / (shares[0] or 1))
            painter.fillRect(place.mapRect(bar), look.accent if index < self._count else look.muted)
        totals = np.concatenate([[0], 100 * shares.cumsum()])
        painter.setPen(round_pen(look.warning, 2))
        # As separate segments: Qt is slow to stroke one long, wide, smooth line.
        points = [place.map(QPointF(x, y)) for x, y in enumerate(totals[: int(right) + 2].tolist())]
        painter.drawLines([QLineF(*ends) for ends in pairwise(points)])
        painter.setBrush(QColor(look.card))
        painter.drawEllipse(place.map(QPointF(self._count, totals[self._count])), 4, 4)

    def _restyle(self) -> None:
        super()._restyle()
        self.cut.setPen(colours().text, width=2)
        self.cut.setHoverPen(colours().accent, width=3)
        self.cut.label.setColor(colours().text)
