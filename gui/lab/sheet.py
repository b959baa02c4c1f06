"""Captioned pictures in a grid, as a panel of a figure."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QImage, QPainter

from gui.lab.figures import Painting
from gui.painting import CENTRE, LEFT, outline, tile
from gui.theme import colours, font

LARGEST, GAP = 150, 10


@dataclass(frozen=True)
class Tile:
    image: QImage | Callable[[], QImage]
    """One that takes time is made only when it is painted, off the GUI thread."""
    lines: Sequence[str]
    marked: bool = False


@dataclass(frozen=True)
class Sheet:
    tiles: Sequence[Tile]
    heading: str = ""

    def portray(self, area: QRectF, sharpness: float) -> Painting:
        look, count = colours(), len(self.tiles)
        line = 15 * look.text_size
        top, below = 1.8 * line * bool(self.heading), line * max(len(each.lines) for each in self.tiles) + GAP

        def side_for(columns: int) -> float:
            across, down = (area.width() + GAP) / columns, (area.height() - top + GAP) / -(-count // columns)
            return min(across - GAP, down - below, LARGEST)

        columns = max(range(count, 0, -1), key=side_for)
        side = int(side_for(columns))
        # Without a heading to hang from, the tiles are centred.
        left = (area.width() + GAP - columns * (side + GAP)) / 2 * (not self.heading)
        top = top or (area.height() + GAP - -(-count // columns) * (side + below)) / 2
        fonts = font(13, bold=True), font(11)

        def paint(painter: QPainter) -> None:
            painter.translate(area.topLeft())
            painter.setFont(fonts[0])
            _letter(painter, QRectF(0, 0, area.width(), line), self.heading, look.text, LEFT)
            painter.setFont(fonts[1])
            for number, each in enumerate(self.tiles):
                row, column = divmod(number, columns)
                square = QRectF(left + column * (side + GAP), top + row * (side + below), side, side)
                image = each.image() if callable(each.image) else each.image
                # A viewer would blur so small a picture.
                tile(painter, square, image.scaled(image.size() * 8))
                if each.marked:
                    outline(painter, square, look.warning, 2, dashed=True)
                for place, text in enumerate(each.lines):
                    room = QRectF(square.left(), square.bottom() + 2 + place * line, side, line)
                    _letter(painter, room, text, look.muted if place else look.text)

        return paint


def _letter(painter: QPainter, rect: QRectF, text: str, colour: str, align: float = CENTRE) -> None:
    """As `write`, but for any thread: it shares no cache with the screen."""
    metrics = painter.fontMetrics()
    x = rect.left() + align * (rect.width() - metrics.horizontalAdvance(text))
    painter.setPen(colour)
    painter.drawText(QPointF(x, round(rect.center().y() + (metrics.ascent() - metrics.descent()) / 2)), text)
