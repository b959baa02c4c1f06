"""A plot in the theme's colours: pyqtgraph's axes, zoom and pan, around painting of our own."""

from collections.abc import Callable
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QShowEvent, QTransform

from gui.theme import Colours, colours, font

_CELLS = {"left": (0, 0), "right": (0, 2), "bottom": (1, 1)}


class Plot(pg.GraphicsView):
    """A subclass paints in `draw`. Each keyword names an axis and gives its label."""

    hovered = Signal(object)
    """The point under the mouse, in the data's units, or None."""
    clicked = Signal(QPointF)

    _look: Colours | None = None

    def __init__(self, name: str, **labels: str) -> None:
        super().__init__(background=None)
        self.setAccessibleName(name)
        # A PlotItem would do the same, but is slow to build, because of menus that are not wanted here.
        self.box = pg.ViewBox(enableMenu=False, defaultPadding=0)
        self.box.disableAutoRange()
        self.box.addItem(_Layer(self._draw), ignoreBounds=True)
        grid = pg.GraphicsLayout()
        grid.setContentsMargins(2, 8, 10, 0)
        grid.setSpacing(0)
        grid.addItem(self.box, 0, 1)
        self.axes = {side: pg.AxisItem(side, linkView=self.box, maxTickLength=4) for side in labels}
        for side, axis in self.axes.items():
            axis.enableAutoSIPrefix(False)
            axis.setLabel(labels[side])
            axis.setStyle(tickFont=font(11), maxTickLevel=0, tickTextOffset=4)
            axis.setHeight(42) if side == "bottom" else axis.setWidth(54)
            grid.addItem(axis, *_CELLS[side])
        self.setCentralItem(grid)
        self.scene().sigMouseClicked.connect(self._click)

    def draw(self, painter: QPainter, area: QRectF) -> None:
        """Paint in pixels, within `area`."""
        raise NotImplementedError

    def redraw(self) -> None:
        self.viewport().update()

    def to_pixels(self) -> QTransform:
        """From the data's units."""
        self.box.updateMatrix()
        return self.box.childGroup.deviceTransform(self.viewportTransform())

    def pixel(self, x: float, y: float) -> QPointF:
        return self.to_pixels().map(QPointF(x, y))

    def _draw(self, painter: QPainter) -> None:
        painter.resetTransform()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        self.draw(painter, self.box.mapRectToScene(self.box.rect()))

    def _restyle(self) -> None:
        self.setBackground(colours().card)
        for axis in self.axes.values():
            axis.setPen(colours().line)
            axis.setTextPen(colours().muted)

    def _follow_theme(self) -> None:
        """Restyling is slow, so a hidden plot leaves it until it is shown."""
        if self.isVisible() and self._look is not colours():
            self._look = colours()
            self._restyle()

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


class _Layer(pg.GraphicsObject):
    """Fills the view, whatever its range."""

    def __init__(self, draw: Callable[[QPainter], None]) -> None:
        super().__init__()
        self._draw = draw

    def boundingRect(self) -> QRectF:
        return self.viewRect() or QRectF()

    def viewTransformChanged(self) -> None:
        super().viewTransformChanged()
        self.prepareGeometryChange()

    def paint(self, painter: QPainter, *_: object) -> None:
        self._draw(painter)


def around(centre: QPointF, radius: float) -> QRectF:
    return QRectF(centre.x() - radius, centre.y() - radius, 2 * radius, 2 * radius)
