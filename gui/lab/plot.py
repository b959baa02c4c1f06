"""A plot in the theme's colours: pyqtgraph's axes, zoom and pan, around painting of our own."""

from collections.abc import Callable
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPicture, QShowEvent, QTransform
from PySide6.QtWidgets import QGraphicsWidget

from gui.lab.figures import Painting
from gui.theme import Colours, colours, font

_CELLS = {"left": (0, 0), "bottom": (1, 1)}


class Plot(pg.GraphicsView):
    """A subclass paints in `draw`. Each keyword names an axis and gives its label."""

    hovered = Signal(object)
    """The point under the mouse, in the data's units, or None."""
    clicked = Signal(QPointF)

    margins = 2, 8, 14, 3
    """Left, top, right and bottom, around the axes, at the usual size of text."""
    _look: Colours | None = None

    def __init__(self, name: str, **labels: str) -> None:
        super().__init__(background=None)
        self.setAccessibleName(name)
        self.portraying = False
        """Whether `draw` is painting a figure, which shows nothing of the mouse or the keyboard."""
        # A PlotItem would do the same, but is slow to build, because of menus that are not wanted here.
        self.box = pg.ViewBox(enableMenu=False, defaultPadding=0)
        self.box.disableAutoRange()
        self.box.sigRangeChanged.connect(self.redraw)
        self._grid = pg.GraphicsLayout()
        self._grid.setSpacing(0)
        self._grid.addItem(self.box, 0, 1)
        self.axes = {side: pg.AxisItem(side, linkView=self.box, maxTickLength=4) for side in labels}
        for side, axis in self.axes.items():
            axis.enableAutoSIPrefix(False)
            axis.setLabel(labels[side])
            axis.setStyle(maxTickLevel=0, tickTextOffset=4)
            self._grid.addItem(axis, *_CELLS[side])
        self._layer = _Layer(self._draw)
        self._grid.geometryChanged.connect(lambda: self._layer.setGeometry(self._grid.geometry()))
        self.addItem(self._layer)
        self.setCentralItem(self._grid)
        self.scene().sigMouseClicked.connect(self._click)

    def draw(self, painter: QPainter, area: QRectF) -> None:
        """Paint in pixels, within `area`."""
        raise NotImplementedError

    def draw_around(self, painter: QPainter, area: QRectF) -> None:
        """Paint in the `margins`."""

    def backdrop(self, area: QRectF, sharpness: float) -> Painting:
        """What a figure has under `draw`: for a plot that is too slow to paint on the GUI thread."""
        return lambda painter: None

    def redraw(self, *_: object) -> None:
        self.viewport().update()

    def to_pixels(self) -> QTransform:
        """From the data's units."""
        self.box.updateMatrix()
        return self.box.childGroup.sceneTransform()

    def pixel(self, x: float, y: float) -> QPointF:
        return self.to_pixels().map(QPointF(x, y))

    @property
    def area(self) -> QRectF:
        return self.box.mapRectToScene(self.box.rect())

    def portray(self, area: QRectF, sharpness: float) -> Painting:
        usual, picture, whole = self._grid.geometry(), QPicture(), QRectF(QPointF(), area.size())
        self._take_look()
        self.portraying = True
        try:
            self._grid.setGeometry(whole)
            self.scene().prepareForPaint()
            backdrop = self.backdrop(self.area, sharpness)
            with QPainter(picture) as recorder:
                self.scene().render(recorder, whole, whole)
        finally:
            self.portraying = False
            self._grid.setGeometry(usual)

        def paint(painter: QPainter) -> None:
            painter.translate(area.topLeft())
            backdrop(painter)
            painter.drawPicture(0, 0, picture)

        return paint

    def _draw(self, painter: QPainter) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.save()
        painter.setClipRect(self.area, Qt.ClipOperation.IntersectClip)
        self.draw(painter, self.area)
        painter.restore()
        self.draw_around(painter, self.area)

    def _restyle(self) -> None:
        look = colours()
        self.setBackground(look.card)
        self._grid.setContentsMargins(*(margin * look.text_size for margin in self.margins))
        for side, axis in self.axes.items():
            axis.setPen(look.line)
            axis.setTextPen(look.muted)
            axis.setTickFont(font(11))
            axis.label.setFont(font(12))
            axis.setHeight(42 * look.text_size) if side == "bottom" else axis.setWidth(58 * look.text_size)

    def _take_look(self) -> None:
        if self._look is not colours():
            self._look = colours()
            self._restyle()

    def _follow_theme(self) -> None:
        """Restyling is slow, so a hidden plot leaves it until it is shown."""
        if self.isVisible():
            self._take_look()

    def showEvent(self, event: QShowEvent) -> None:
        self._follow_theme()
        super().showEvent(event)

    def changeEvent(self, event: QEvent) -> None:
        self._follow_theme()
        super().changeEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        self.hovered.emit(None if event.buttons() != Qt.MouseButton.NoButton else self._at(event.position()))

    def leaveEvent(self, event: QEvent) -> None:
        super().leaveEvent(event)
        self.hovered.emit(None)

    def _click(self, event: Any) -> None:
        if event.button() == Qt.MouseButton.LeftButton and (point := self._at(event.scenePos())) is not None:
            self.clicked.emit(point)

    def _at(self, position: QPointF) -> QPointF | None:
        inside = self.box.sceneBoundingRect().contains(position)
        return self.box.mapSceneToView(position) if inside else None


class _Layer(QGraphicsWidget):
    """Lies under the axes, and paints in the scene's own pixels."""

    def __init__(self, draw: Callable[[QPainter], None]) -> None:
        super().__init__()
        self._draw = draw
        self.setZValue(-1)

    def paint(self, painter: QPainter, *_: object) -> None:
        self._draw(painter)


def around(centre: QPointF, radius: float) -> QRectF:
    return QRectF(centre.x() - radius, centre.y() - radius, 2 * radius, 2 * radius)
