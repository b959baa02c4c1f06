"""What a distance is made of: for each component, the square of the gap between two scores."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QPainter

from gui.labels import distance_text
from gui.painting import LEFT, RIGHT, Painted, write
from gui.theme import Colours, font

if TYPE_CHECKING:
    from numpy import ndarray

LINE = 16


def squared_gaps(yours: ndarray, theirs: ndarray) -> ndarray:
    return (yours.astype(float) - theirs) ** 2


def sum_in_words(squares: ndarray, shown: int) -> list[str]:
    """Two lines, in which the first few squares, rounded as they are shown, and the rest add up exactly."""
    these, rest = int(squares[:shown].round().sum()), round(squares[shown:].sum())
    others = f" + {rest:,} more" * (len(squares) > shown)
    distance = distance_text(squares.sum() ** 0.5)
    return [f"{these:,} here{others}", f"= {these + rest:,}, root {distance}"]


class GapChart(Painted):
    def __init__(self) -> None:
        super().__init__("Each component’s part of the squared distance")
        self.setMinimumHeight(4 * LINE)
        self.squares: ndarray | None = None

    def show_squares(self, squares: ndarray) -> None:
        self.squares = squares
        self.update()

    def paint(self, painter: QPainter, look: Colours, dirty: QRectF) -> None:
        if self.squares is not None:
            paint_gaps(painter, look, QRectF(self.rect()), self.squares)

    def tip_at(self, point: QPointF) -> str:
        if self.squares is None:
            return ""
        component = min(int(point.x() / self.width() * len(self.squares)), len(self.squares) - 1)
        return (
            f"The two scores on component {component + 1} are {self.squares[component] ** 0.5:,.1f} apart, "
            f"which adds {self.squares[component]:,.0f} to the squared distance."
        )


def paint_gaps(painter: QPainter, look: Colours, area: QRectF, squares: ndarray) -> None:
    line, largest = LINE * look.text_size, int(squares.argmax())
    plot = area.adjusted(0, line + 2, 0, -line)
    step, unit = plot.width() / len(squares), plot.height() / (squares[largest] or 1)
    for component, square in enumerate(squares.tolist()):
        # Most of many hundreds are too low to see.
        if (height := square * unit) > 0.3:
            bar = QRectF(plot.left() + component * step, plot.bottom() - height, max(0.8 * step, 1), height)
            painter.fillRect(bar, QColor(look.accent if component == largest else look.faint))
    painter.fillRect(QRectF(plot.left(), plot.bottom(), plot.width(), 1), QColor(look.line))
    top, foot = (QRectF(area.left(), y, area.width(), line) for y in (area.top(), plot.bottom() + 1))
    painter.setFont(font(11))
    if squares[largest]:
        share = f"PC {largest + 1} is {squares[largest] / squares.sum():.0%} of the distance²"
        write(painter, top, share, look.text, LEFT)
    write(painter, foot, "PC 1", look.muted, LEFT)
    write(painter, foot, "gap²", look.muted)
    write(painter, foot, f"PC {len(squares)}", look.muted, RIGHT)
