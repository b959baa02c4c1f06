"""The buttons' icons, drawn in the theme's colours."""

from functools import cache

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QIcon, QPainter, QPixmap

from gui.painting import curve, round_pen
from gui.theme import colours

SIZE = 20
# How far corners are rounded, and the lines: points on a grid of SIZE, with "|" where the pen lifts.
_SHAPES = {
    "pen": (1, "3,17 4,13 14,3 17,6 7,16 3,17 | 12,5 15,8"),
    "eraser": (1.5, "17,17 7,17 2.5,12.5 12,3 17.5,8.5 9,17 | 6.5,8.5 12,14"),
    "undo": (5, "7,4 3,8 | 3,8 7,12 | 3,8 17,8 17,16 9,16"),
    "redo": (5, "13,4 17,8 | 17,8 13,12 | 17,8 3,8 3,16 11,16"),
    "clear": (1.5, "3,6 17,6 | 5,6 6,17 14,17 15,6 | 8,6 8,3 12,3 12,6"),
    "open": (2, "10,4 17,4 17,16 3,16 3,4 10,4 | 3,14 8,9 14,16 | 13,8"),
    "random": (3, "10,3 17,3 17,17 3,17 3,3 10,3 | 7,7 | 13,7 | 10,10 | 7,13 | 13,13"),
    "previous_page": (0.5, "12.5,4.5 7,10 12.5,15.5"),
    "next_page": (0.5, "7.5,4.5 13,10 7.5,15.5"),
    "pages": (1.5, "10,4 17,4 17,16 3,16 3,4 10,4 | 3,8 17,8 | 3,12 17,12 | 8,4 8,16"),
    "turn_left": (6, "3.5,3 3.5,7.5 | 3.5,7.5 8,7.5 | 4,7 7,3.5 16.5,3.5 16.5,16.5 6.5,16.5 4,13"),
    "turn_right": (6, "16.5,3 16.5,7.5 | 16.5,7.5 12,7.5 | 16,7 13,3.5 3.5,3.5 3.5,16.5 13.5,16.5 16,13"),
    "box": (1, "6,2 6,14 18,14 | 2,6 14,6 14,18"),
    "zoom_in": (0, "4,10 16,10 | 10,4 10,16"),
    "zoom_out": (0, "4,10 16,10"),
    "fit": (1.5, "3,7 3,3 7,3 | 13,3 17,3 17,7 | 17,13 17,17 13,17 | 7,17 3,17 3,13"),
    "why": (5, "8.5,3 14,3 14,14 3,14 3,3 8.5,3 | 12.7,12.7 17,17"),
    "copy": (2, "12,7 17,7 17,17 7,17 7,7 12,7 | 4,13 3,13 3,3 13,3 13,4"),
}
_SHAPES["drawing"] = _SHAPES["pen"]


def icon(name: str, pixel_ratio: float) -> QIcon:
    result = QIcon(_drawn(name, pixel_ratio, colours().text))
    result.addPixmap(_drawn(name, pixel_ratio, colours().line), QIcon.Mode.Disabled)
    return result


@cache
def _drawn(name: str, pixel_ratio: float, colour: str) -> QPixmap:
    rounding, lines = _SHAPES[name]
    pixmap = QPixmap(round(SIZE * pixel_ratio), round(SIZE * pixel_ratio))
    pixmap.setDevicePixelRatio(pixel_ratio)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for line in lines.split("|"):
            points = [QPointF(*map(float, point.split(","))) for point in line.split()]
            painter.strokePath(curve(points, rounding), round_pen(colour, 1.5 if points[1:] else 2.2))
    return pixmap
