"""What the Draw page can hold."""

from __future__ import annotations

from array import array
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, TypeAlias

from PySide6.QtCore import QPointF, QRectF

if TYPE_CHECKING:
    from numpy import ndarray
    from typing_extensions import TypeIs

    from model.checking.stack import Stack

# Strokes that span fewer pixels than this, all together, look like dots on the canvas.
LEAST_INK = 14


@dataclass(frozen=True, eq=False)
class Stroke:
    xy: array[float]
    """x, y, x, y…, in pixels from the middle of the canvas."""

    @cached_property
    def bounds(self) -> tuple[float, float, float, float]:
        """Left, top, right, bottom: plain numbers, as each call into Qt waits for a busy worker's GIL."""
        xs, ys = self.xy[::2], self.xy[1::2]
        return min(xs), min(ys), max(xs), max(ys)

    @cached_property
    def points(self) -> ndarray:
        """(n, 2), as the model takes them."""
        import numpy as np

        return np.array(self.xy).reshape(-1, 2)


Strokes = tuple[Stroke, ...]


def bounds_of(strokes: Strokes) -> QRectF:
    """A pixel wider all round, since Qt takes the rectangle of a dot for no rectangle."""
    lefts, tops, rights, bottoms = zip(*(stroke.bounds for stroke in strokes), strict=True)
    return QRectF(QPointF(min(lefts) - 1, min(tops) - 1), QPointF(max(rights) + 1, max(bottoms) + 1))


def next_to_no_ink(strokes: Iterable[ndarray]) -> bool:
    """Of strokes' (n, 2) points. Such a speck is blown up to a glyph that could pass for anything."""
    return sum((points.max(0) - points.min(0)).max() for points in strokes) < LEAST_INK


def reaching(strokes: Strokes, area: QRectF) -> Strokes:
    """The strokes whose bounds meet the area."""
    x, y, far_x, far_y = area.left(), area.top(), area.right(), area.bottom()
    return tuple(
        stroke
        for stroke in strokes
        for left, top, right, bottom in [stroke.bounds]
        if left <= far_x and x <= right and top <= far_y and y <= bottom
    )


@dataclass(frozen=True, eq=False)
class Sample:
    """A ready glyph from a data set."""

    glyph: ndarray
    label: int | None
    retouched: bool = False
    """Whether the user has drawn on it or erased some, after which the label may not be true."""

    @property
    def label_words(self) -> str:
        return "Was labelled" if self.retouched else "True label"


Content: TypeAlias = "Strokes | Stack | Sample"


def is_stack(content: Content) -> TypeIs[Stack]:
    """By what it is not, so that a launch need not import the class."""
    return not isinstance(content, tuple | Sample)
