"""What the widgets that paint themselves have in common."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache, lru_cache
from typing import cast

from PySide6.QtCore import QEvent, QLineF, QPointF, QRectF, QSize, Qt
from PySide6.QtGui import (
    QBrush,
    QColor,
    QFont,
    QHelpEvent,
    QImage,
    QPainter,
    QPainterPath,
    QPaintEvent,
    QPen,
    QPixmap,
    QStaticText,
)
from PySide6.QtWidgets import QToolTip, QWidget

from gui.theme import Colours, colours
from gui.widgets import tooltip

# The share of the spare room that lies to the left of a line of text.
LEFT, CENTRE, RIGHT = 0.0, 0.5, 1.0


class Painted(QWidget):
    """A widget on a card. It paints its own background, so repainting it repaints nothing behind it."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)

    def paint(self, painter: QPainter, look: Colours, dirty: QRectF) -> None:
        raise NotImplementedError

    def tip_at(self, point: QPointF) -> str:
        """The tooltip for one part of the widget, if it has its own."""
        return ""

    def paintEvent(self, event: QPaintEvent) -> None:
        look = colours()
        with QPainter(self) as painter:
            painter.fillRect(event.rect(), QColor(look.card))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self.paint(painter, look, QRectF(event.rect()))

    def event(self, event: QEvent) -> bool:
        if type(event) is QHelpEvent and (tip := self.tip_at(QPointF(event.pos()))):
            QToolTip.showText(event.globalPos(), tooltip(tip), self)
            return True
        return super().event(event)


@contextmanager
def painting_on(size: QSize, pixel_ratio: float) -> Iterator[tuple[QPixmap, QPainter]]:
    """A new piece of card, to paint once and show many times."""
    pixmap = QPixmap(size * pixel_ratio)
    pixmap.setDevicePixelRatio(pixel_ratio)
    pixmap.fill(colours().card)
    with QPainter(pixmap) as painter:
        painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
        yield pixmap, painter


def fill(painter: QPainter, rect: QRectF, brush: QColor | QBrush | str, radius: float) -> None:
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(brush) if isinstance(brush, str) else brush)
    painter.drawRoundedRect(rect, radius, radius)


def outline(
    painter: QPainter, rect: QRectF, colour: QColor | str, width: float, *, dashed: bool = False
) -> None:
    painter.setPen(QPen(QColor(colour), width, Qt.PenStyle.DashLine if dashed else Qt.PenStyle.SolidLine))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawRoundedRect(rect, 6, 6)


def write(painter: QPainter, rect: QRectF, text: str, colour: str, align: float = CENTRE) -> None:
    """One line in the painter's font, halfway down `rect`."""
    line, width, height = _laid_out(text, painter.font())
    x, y, across, down = cast("tuple[float, ...]", rect.getRect())
    painter.setPen(_pen(colour))
    painter.drawStaticText(round(x + align * (across - width)), round(y + (down - height) / 2), line)


@cache
def _pen(colour: str) -> QPen:
    return QPen(QColor(colour))


@lru_cache(2048)
def _laid_out(text: str, font: QFont) -> tuple[QStaticText, float, float]:
    """Laying text out takes longer than painting it, and the same figures come up again and again."""
    line = QStaticText(text)
    line.setTextFormat(Qt.TextFormat.PlainText)
    line.prepare(font=font)
    return line, line.size().width(), line.size().height()


def tile(painter: QPainter, rect: QRectF, image: QImage | None) -> None:
    """A square image in the middle of a rounded rectangle; without one, the empty rectangle."""
    fill(painter, rect, colours().tile, 6)
    if image is not None:
        # Set in just enough to clear the corners.
        side = (rect.width() - rect.height()) // 2 + 2
        painter.drawImage(rect.adjusted(side, 2, -side, -2), image)


def round_pen(colour: QColor | str, width: float) -> QPen:
    return QPen(
        QColor(colour), width, Qt.PenStyle.SolidLine, Qt.PenCapStyle.RoundCap, Qt.PenJoinStyle.RoundJoin
    )


def curve(points: Sequence[QPointF], rounding: float) -> QPainterPath:
    """A line through the points whose corners begin to turn `rounding` before them, or halfway there."""

    def towards(corner: QPointF, other: QPointF) -> QPointF:
        line = QLineF(corner, other)
        return line.pointAt(min(0.5, rounding / (line.length() or 1)))

    path = QPainterPath(points[0])
    for before, corner, after in zip(points, points[1:], points[2:], strict=False):
        path.lineTo(towards(corner, before))
        path.quadTo(corner, towards(corner, after))
    # A path of no length would not be painted, not even as a dot.
    path.lineTo(points[-1] + QPointF(0.01, 0))
    return path
