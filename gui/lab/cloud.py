"""The map's plot: every training digit as a dot, with the drawing and its neighbours marked."""

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QImage, QKeyEvent, QPainter

from gui.images import glyph_image
from gui.lab.dots import Dots, Shading, View
from gui.lab.figures import Painting
from gui.lab.plot import Plot, around
from gui.labels import LABELS
from gui.painting import fill, round_pen, write
from gui.theme import colours, faded, font
from gui.tiles import paint_tile
from model.glyphs.digits import ANSWERS, Origin
from model.lab.map import DigitMap, Highlight
from model.method.verdict import Verdict

# How near the mouse must come to a dot, in pixels.
REACH = 12
CARD = QSize(80, 92)

_PANS: dict[int, tuple[int, int]] = {
    Qt.Key.Key_Left: (-1, 0),
    Qt.Key.Key_Right: (1, 0),
    Qt.Key.Key_Up: (0, 1),
    Qt.Key.Key_Down: (0, -1),
}
_ZOOMS: dict[int, float] = {Qt.Key.Key_Plus: 0.8, Qt.Key.Key_Equal: 0.8, Qt.Key.Key_Minus: 1.25}


class Cloud(Plot):
    opened = Signal(object, int)
    """The glyph that was clicked, and its label."""
    dots_changed = Signal()

    margins = 2, 8, CARD.width() + 10, 3

    def __init__(self) -> None:
        super().__init__("Map of the training digits", left=" ", bottom=" ")
        self.map: DigitMap | None = None
        self.highlight: Highlight | None = None
        self.shading: Shading | None = None
        self.shaded_k: int | None = None
        self.shown = (True,) * ANSWERS
        """For each label."""
        self.under_mouse: int | None = None
        """A point of the highlight if there is one, and else of the map."""
        self.marked = np.zeros((0, 2))
        """The places of the drawing, then of its neighbours."""
        self._verdict: Verdict | None = None
        self._layers: tuple[Dots, ...] = ()
        """The map's, then the highlight's."""
        self._picture = QImage()
        self._picture_of: object = None
        # Otherwise what looks nearest is not, and a boundary between two dots is not their bisector.
        self.box.setAspectLocked()
        self.hovered.connect(self._hover)
        self.clicked.connect(self._open)

    def show_map(self, plane: DigitMap) -> None:
        self.map = plane
        self.show_highlight(None)
        self.dots_changed.emit()

    def show_highlight(self, highlight: Highlight | None) -> None:
        assert self.map
        plane, self.highlight, self.under_mouse = self.map, highlight, None
        self._layers = (Dots(plane.points, plane.labels, plane.space.digits.glyphs, plane.rows),)
        if highlight:
            digits = highlight.digits
            self._layers += (Dots(highlight.points, digits.labels, digits.glyphs, np.arange(len(digits))),)
        self.redraw()

    def shade(self, shading: Shading | None, k: int | None) -> None:
        self.shading, self.shaded_k = shading, k
        self.redraw()

    def show_all(self) -> None:
        if self.map:
            low, high = self.map.points.min(1), self.map.points.max(1)
            spans = [
                (a - (b - a) / 40 - 0.01, b + (b - a) / 40 + 0.01)
                for a, b in zip(low.tolist(), high.tolist(), strict=True)
            ]
            size = np.ptp(spans, axis=1).max()
            # On one axis only: limits on both can overrule the locked aspect.
            self.box.setLimits(minXRange=size / 1000, maxXRange=size * 20)
            self.box.setRange(xRange=spans[0], yRange=spans[1])

    def show_label(self, label: int, shown: bool) -> None:
        self.shown = (*self.shown[:label], shown, *self.shown[label + 1 :])
        self.dots_changed.emit()
        self.redraw()

    def mark(self, verdict: Verdict | None) -> None:
        self._verdict, self.marked = verdict, np.zeros((0, 2))
        if verdict and self.map:
            self.marked = self.map.place(
                np.array([verdict.glyph, *(near.glyph for near in verdict.neighbours)])
            )
        self.redraw()

    def backdrop(self, area: QRectF, sharpness: float) -> Painting:
        view, shading, layers = self._view(area, sharpness), self.shading, self._layers

        def paint(painter: QPainter) -> None:
            painter.save()
            painter.setClipRect(area)
            if shading:
                view.paint_regions(painter, shading)
            view.paint_layers(painter, layers)
            painter.restore()

        return paint

    def draw(self, painter: QPainter, area: QRectF) -> None:
        if self.map is None:
            return
        look = colours()
        if not self.portraying:
            self._draw_backdrop(painter, self._view(area, self.devicePixelRatioF()))
        painter.setFont(font(14, bold=True))
        radius = 12 * look.text_size
        for label, centre in self.map.centres.items():
            if self.shown[label] and not self.highlight:
                painter.setPen(round_pen(look.labels[label], 2))
                painter.setBrush(faded(look.card, 0.9))
                painter.drawEllipse(self.pixel(*centre), radius, radius)
                write(painter, around(self.pixel(*centre), radius), LABELS[label], look.text)
        if self._verdict and len(self.marked):
            self._draw_marks(painter, self._verdict)
        if self.shading:
            painter.setFont(font(12, bold=True))
            text = f"Regions of KNN in these two dimensions only, k = {self.shaded_k}"
            metrics = painter.fontMetrics()
            pill = QRectF(
                area.left() + 6, area.top() + 6, metrics.horizontalAdvance(text) + 16, metrics.height() + 8
            )
            fill(painter, pill, faded(look.card, 0.9), 6)
            write(painter, pill, text, look.text)
        if self.under_mouse is not None and not self.portraying:
            dots, point = self._layers[-1], self.under_mouse
            row = dots.rows[point]
            caption = (
                f"{LABELS[dots.labels[point]]} · {Origin(self.map.space.digits.origins[row])}"
                if not self.highlight
                else self.highlight.caption(point)
            )
            _callout(painter, area, self.pixel(*dots.points[:, point]), dots.glyphs[row], caption)

    def draw_around(self, painter: QPainter, area: QRectF) -> None:
        """The drawing, where it hides no dot; and a figure's legend, which on the page is the boxes above."""
        if self._verdict and len(self.marked):
            card = QRectF(area.right() + 8, area.bottom() - CARD.height(), CARD.width(), CARD.height())
            _paint_card(painter, card, self._verdict.glyph, "◎ yours")
        if self.portraying and self.map:
            look, labels = colours(), [label for label in self.map.centres if self.shown[label]]
            painter.setFont(font(12))
            for row, label in enumerate(labels):
                spot = QPointF(area.right() + 12, area.top() + (10 + 20 * row) * look.text_size)
                fill(painter, around(spot, 5), look.labels[label], 5)
                write(painter, around(spot + QPointF(13, 0), 5), LABELS[label], look.text)

    def _view(self, area: QRectF, sharpness: float) -> View:
        return View(self.to_pixels(), area, sharpness, colours(), self.shown)

    def _draw_backdrop(self, painter: QPainter, view: View) -> None:
        if self.shading:
            view.paint_regions(painter, self.shading)
        if (view, self._layers) != self._picture_of:
            self._picture_of = view, self._layers
            size = (view.area.size() * view.sharpness).toSize().expandedTo(QSize(1, 1))
            self._picture = QImage(size, QImage.Format.Format_ARGB32_Premultiplied)
            self._picture.setDevicePixelRatio(view.sharpness)
            self._picture.fill(0)
            with QPainter(self._picture) as own:
                own.translate(-view.area.topLeft())
                view.paint_layers(own, self._layers)
        painter.drawImage(view.area.topLeft().toPoint(), self._picture)

    def _draw_marks(self, painter: QPainter, verdict: Verdict) -> None:
        look = colours()
        own, *others = (self.pixel(*place) for place in self.marked)
        painter.setPen(round_pen(look.text, 1.2))
        painter.drawLines([QLineF(own, other) for other in others])
        painter.setPen(round_pen(look.text, 2))
        for other, neighbour in zip(others, verdict.neighbours, strict=True):
            painter.setBrush(QColor(look.labels[neighbour.label]))
            painter.drawEllipse(other, 5, 5)
        painter.setBrush(Qt.BrushStyle.NoBrush)
        for radius in 5, 10:
            painter.drawEllipse(own, radius, radius)

    def _point_near(self, point: QPointF | None) -> int | None:
        if point is None or not self._layers:
            return None
        dots = self._layers[-1]
        x, y = dots.offsets(self.to_pixels(), self.pixel(point.x(), point.y()))
        squared = x * x + y * y
        near = np.flatnonzero(squared < REACH**2)
        near = near[np.array(self.shown)[dots.labels[near]]]
        return int(near[squared[near].argmin()]) if len(near) else None

    def _hover(self, point: QPointF | None) -> None:
        before, self.under_mouse = self.under_mouse, self._point_near(point)
        if self.under_mouse != before:
            self.redraw()

    def _open(self, point: QPointF) -> None:
        if (found := self._point_near(point)) is not None:
            dots = self._layers[-1]
            self.opened.emit(dots.glyphs[dots.rows[found]], int(dots.labels[found]))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if pan := _PANS.get(event.key()):
            self.box.translateBy(tuple(np.ptp(self.box.viewRange(), axis=1) * pan / 10))
        elif zoom := _ZOOMS.get(event.key()):
            self.box.scaleBy((zoom, zoom))
        else:
            event.ignore()


def _callout(painter: QPainter, area: QRectF, point: QPointF, glyph: np.ndarray, caption: str) -> None:
    """A ring on a point, and its picture on a card beside it, towards the middle of the plot."""
    if not area.contains(point):
        return
    look = colours()
    across, down = (70 if offset < 0 else -70 for offset in (point - area.center()).toTuple())
    centre = point + QPointF(across, down)
    painter.setPen(round_pen(look.text, 2))
    painter.setBrush(QColor(look.card))
    painter.drawLine(point, centre)
    painter.drawEllipse(point, 6, 6)
    card = QRectF(QPointF(), CARD)
    card.moveCenter(centre)
    _paint_card(painter, card, glyph, caption)


def _paint_card(painter: QPainter, card: QRectF, glyph: np.ndarray, caption: str) -> None:
    painter.setPen(round_pen(colours().text, 1))
    painter.setBrush(QColor(colours().card))
    painter.drawRoundedRect(card, 8, 8)
    paint_tile(painter, card.adjusted(2, 7, -2, -2).toRect(), glyph_image(glyph), caption)
