"""A bar for each model, labelled with its value."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QWheelEvent

from gui.lab.plot import Plot
from gui.painting import LEFT, fill, write
from gui.theme import colours, faded, font
from model.lab.compare import Score

# Room is kept for this many, so that rows stay in their places as results come in.
ROWS = 7
NAMES = 350


class Bars(Plot):
    def __init__(self, name: str, unit: str, scale: float, spell: Callable[[float], str]) -> None:
        """Values are plotted times `scale`, which gives the `unit`."""
        super().__init__(name, bottom=f"{name} ({unit})")
        self._scale, self._spell = scale, spell
        self.values: Sequence[float] = ()
        self.box.invertY()
        self.box.setMouseEnabled(y=False)

    def fill(self, values: Sequence[float]) -> None:
        self.values = values
        # The margin is for the longest bar's label.
        end = 1.6 * self._scale * max(values) or 1
        self.box.setLimits(xMin=0, xMax=end, minXRange=end / 1000)
        self.box.setRange(xRange=(0, end), yRange=(0, max(len(values), ROWS)))
        self.setAccessibleDescription(", ".join(map(self._spell, values)))
        self.redraw()

    def wheelEvent(self, event: QWheelEvent) -> None:
        super().wheelEvent(event)
        # A bar means nothing without its start.
        left, right = self.box.viewRange()[0]
        self.box.setXRange(0, right - left)

    def draw(self, painter: QPainter, area: QRectF) -> None:
        look, half = colours(), min(11, area.height() / ROWS / 2.5)
        for row, value in enumerate(self.values):
            best = value == min(self.values)
            end = self.pixel(value * self._scale, row + 0.5)
            bar = QRectF(QPointF(area.left(), end.y() - half), end + QPointF(2, half)).normalized()
            fill(painter, bar, look.accent if best else faded(look.accent, 0.4), 3)
            painter.setFont(font(13, bold=best))
            write(painter, QRectF(bar.right() + 6, end.y(), 0, 0), self._spell(value), look.text, LEFT)


class NamedBars(Bars):
    """With each row's model to its left."""

    margins = NAMES, 8, 14, 3
    models: Sequence[Score] = ()

    def draw_around(self, painter: QPainter, area: QRectF) -> None:
        look = colours()
        line = 15 * look.text_size
        for row, score in enumerate(self.models):
            middle = self.pixel(0, row + 0.5).y()
            name, about = QRectF(0, middle - line, 0, line), QRectF(0, middle, 0, line)
            roomy = area.height() / ROWS >= 2 * line
            painter.setFont(font(13, bold=True))
            text = score.model + " (cut short)" * score.cut_short
            colour = look.warning if score.cut_short else look.text
            write(painter, name if roomy else QRectF(0, middle, 0, 0), text, colour, LEFT)
            if roomy:
                painter.setFont(font(11))
                text = painter.fontMetrics().elidedText(
                    score.description, Qt.TextElideMode.ElideRight, int(area.left())
                )
                write(painter, about, text, look.muted, LEFT)
