"""Rubbing out parts of strokes."""

from array import array
from collections.abc import Iterator
from math import sqrt

from PySide6.QtCore import QPointF, QRectF

from gui.draw.content import Stroke, Strokes, reaching

# Leftovers smaller than this share of the eraser's radius go too, or they would be read as decimal points.
CRUMB = 0.6


def erase(strokes: Strokes, centre: QPointF, radius: float) -> Strokes:
    """The strokes without what lies in the circle. Those that it misses stay the same objects."""
    corner = QPointF(radius, radius)
    near = set(reaching(strokes, QRectF(centre - corner, centre + corner)))
    x, y = centre.x(), centre.y()
    kept: list[Stroke] = []
    for stroke in strokes:
        if stroke not in near or (pieces := list(_outside(stroke.xy, x, y, radius))) == [stroke.xy]:
            kept.append(stroke)
        else:
            for piece in map(Stroke, pieces):
                left, top, right, bottom = piece.bounds
                if max(right - left, bottom - top) > CRUMB * radius:
                    kept.append(piece)
    return tuple(kept)


def _outside(xy: "array[float]", cx: float, cy: float, radius: float) -> Iterator["array[float]"]:
    """The runs of a line that lie outside a circle, cut where they cross it."""
    x, y = xy[:2]
    run = xy[:2] if (x - cx) ** 2 + (y - cy) ** 2 > radius**2 else array("d")
    for next_x, next_y in zip(xy[2::2], xy[3::2], strict=True):
        dx, dy = next_x - x, next_y - y
        # The segment, from t = 0 to 1, is inside the circle where a·t² + 2b·t + c < 0.
        a, b, c = dx * dx + dy * dy, dx * (x - cx) + dy * (y - cy), (x - cx) ** 2 + (y - cy) ** 2 - radius**2
        leaves = 0.0
        if (gap := b * b - a * c) > 0:
            enters, leaves = (-b - sqrt(gap)) / a, (-b + sqrt(gap)) / a
            if enters >= 1 or leaves <= 0:
                leaves = 0
            elif run:
                yield run + array("d", (x + enters * dx, y + enters * dy))
                run = array("d")
        if 0 < leaves < 1:
            run.extend((x + leaves * dx, y + leaves * dy))
        if run or (a and leaves == 0):
            run.extend((next_x, next_y))
        x, y = next_x, next_y
    if run:
        yield run
