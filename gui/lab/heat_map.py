"""A grid of coloured, numbered cells, one of which is chosen by mouse or arrow keys."""

from collections.abc import Callable, Sequence

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QImage, QKeyEvent, QLinearGradient, QPainter

from gui.images import to_image
from gui.lab.plot import Plot, around
from gui.painting import LEFT, outline, write
from gui.theme import colours, font

Cell = tuple[int, int]
"""Row and column."""

# More ticks than this on an axis would overlap.
MAX_TICKS = 25

_STEPS: dict[int, Cell] = {
    Qt.Key.Key_Up: (-1, 0),
    Qt.Key.Key_Down: (1, 0),
    Qt.Key.Key_Left: (0, -1),
    Qt.Key.Key_Right: (0, 1),
}


class HeatMap(Plot):
    chosen = Signal(int, int)

    def __init__(self, name: str, describe: Callable[[int, int], str], **labels: str) -> None:
        super().__init__(name, **labels)
        self._describe = describe
        self._heat = np.full((1, 1), np.nan)
        self._text: Callable[[int, int], str] = lambda row, column: ""
        self.cell: Cell | None = None
        self.starred: Cell | None = None
        self.legend: Sequence[str] = ()
        """If `colouring` has a bar, its heading and then the values at even steps of heat, from 0 to 1."""
        self.colouring: tuple[str, ...] = ()
        """Colours for the heat from 0 to 1, in place of the theme's."""
        self.box.invertY()
        self.box.setMouseEnabled(False, False)
        self.hovered.connect(self._hover)
        self.clicked.connect(lambda point: self.choose(self._cell_at(point)))

    def name_cells(self, rows: Sequence[object], columns: Sequence[object]) -> None:
        """Start again, with empty cells."""
        for side, names in ("left", rows), ("bottom", columns):
            ticks = [(place + 0.5, str(name)) for place, name in enumerate(names)]
            self.axes[side].setTicks([ticks[:: -(-len(ticks) // MAX_TICKS)]])
        self.box.setRange(xRange=(0, len(columns)), yRange=(0, len(rows)))
        self.cell = self.starred = None
        self.fill(np.full((len(rows), len(columns)), np.nan), self._text)

    def fill(self, heat: np.ndarray, text: Callable[[int, int], str]) -> None:
        """`heat` runs from -1 (the warning's colour) through 0 to 1 (the accent's); NaN is an empty cell."""
        self._heat, self._text = heat, text
        self.redraw()

    def choose(self, cell: Cell | None) -> None:
        self.cell = cell
        self.setAccessibleDescription(self._describe(*cell) if cell else "")
        self.redraw()
        if cell:
            self.chosen.emit(*cell)

    def draw(self, painter: QPainter, area: QRectF) -> None:
        look, (rows, columns) = colours(), self._heat.shape
        width, height = area.width() / columns, area.height() / rows
        image = self._image()

        def frame(row: int, column: int) -> QRectF:
            corner = area.topLeft() + QPointF(column * width, row * height)
            return QRectF(corner.x() + 1, corner.y() + 1, width - 2, height - 2)

        painter.setFont(font(12 if width > 44 * look.text_size else 10))
        # A confusion matrix has its widest numbers on the diagonal.
        texts = (self._text(at, at) for at in np.flatnonzero(np.isfinite(self._heat.diagonal())).tolist())
        metrics = painter.fontMetrics()
        if width < max(map(metrics.horizontalAdvance, ["000", *texts])) + 2 or height < metrics.ascent() + 3:
            # Enlarged, or an SVG's viewer would blur one cell into the next.
            painter.drawImage(area, image.scaled(image.size() * max(600 // max(rows, columns), 1)))
        else:
            for row, column in np.ndindex(rows, columns):
                colour, cell = image.pixelColor(column, row), frame(row, column)
                painter.fillRect(cell.toRect(), colour)
                if np.isfinite(self._heat[row, column]):
                    write(painter, cell, self._text(row, column), _legible_on(colour))
        if self.starred:
            corner = frame(*self.starred).topLeft()
            outline(painter, frame(*self.starred), look.warning, 3)
            painter.setFont(font(10))
            ink = _legible_on(image.pixelColor(*self.starred[::-1]))
            write(painter, around(corner + QPointF(5, 5), 5), "★", ink)
        if self.cell and not self.portraying:
            outline(painter, frame(*self.cell), look.text, 3 if self.hasFocus() else 2)

    def _image(self) -> QImage:
        """A pixel for each cell."""
        look = colours()
        if self.colouring:
            # The lowest step is for the empty cells.
            scale, zero = (look.tile, *self.colouring), 255 / len(self.colouring)
            levels = np.nan_to_num(zero + self._heat * (255 - zero))
        else:
            scale, levels = (look.warning, look.tile, look.accent), np.nan_to_num(self._heat) * 127 + 128
        return to_image(levels.astype(np.uint8), scale)

    def draw_around(self, painter: QPainter, area: QRectF) -> None:
        if not self.legend:
            return
        look, (heading, *values) = colours(), self.legend
        bar = QRectF(area.right() + 14, area.top() + 30, 16, area.height() - 38)
        gradient = QLinearGradient(bar.bottomLeft(), bar.topLeft())
        for stop, colour in enumerate(self.colouring):
            gradient.setColorAt(stop / (len(self.colouring) - 1), QColor(colour))
        painter.setPen(look.line)
        painter.setBrush(gradient)
        painter.drawRect(bar)
        painter.setFont(font(11))
        write(painter, QRectF(bar.left(), area.top(), 0, 16), heading, look.muted, LEFT)
        for value, y in zip(values, np.linspace(bar.bottom(), bar.top(), len(values)).tolist(), strict=True):
            write(painter, QRectF(bar.right() + 5, y, 0, 0), value, look.muted, LEFT)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if step := _STEPS.get(event.key()):
            row, column = np.clip(np.add(self.cell or (0, 0), step), 0, np.array(self._heat.shape) - 1)
            self.choose((int(row), int(column)))
        else:
            event.ignore()

    def _cell_at(self, point: QPointF) -> Cell:
        rows, columns = self._heat.shape
        return min(int(point.y()), rows - 1), min(int(point.x()), columns - 1)

    def _hover(self, point: QPointF | None) -> None:
        self.setToolTip("" if point is None else self._describe(*self._cell_at(point)))


def _legible_on(colour: QColor) -> str:
    return "black" if 0.3 * colour.red() + 0.59 * colour.green() + 0.11 * colour.blue() > 135 else "white"
