"""What the canvas shows when it has no ink."""

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from gui.painting import curve, round_pen, write
from gui.theme import Colours, font

_THREE = (-24, -30), (-4, -44), (24, -36), (20, -10), (-8, -3), (28, 2), (28, 34), (-4, 44), (-28, 30)


def paint_invitation(painter: QPainter, look: Colours, room: QRectF, text: str) -> None:
    if text:
        painter.setFont(font(22, bold=True))
        write(painter, room, text, look.muted)
        return
    middle = room.center() - QPointF(0, 34)
    if room.height() > 240:
        painter.strokePath(curve([middle + QPointF(*point) for point in _THREE], 30), round_pen(look.line, 9))
    painter.setFont(font(17, bold=True))
    write(painter, room.translated(0, 44), "Draw a digit, a number or a sum", look.muted)
    painter.setFont(font(13))
    write(painter, room.translated(0, 70), "You can also drop pictures or PDFs of handwriting.", look.muted)
