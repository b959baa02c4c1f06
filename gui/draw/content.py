"""What the Draw page can hold, and the history of what it held."""

from __future__ import annotations

from array import array
from collections import deque
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QPointF, QRectF, Signal
from PySide6.QtGui import QImage

if TYPE_CHECKING:
    from numpy import ndarray
    from PIL.Image import Image

UNDO_STEPS = 200
# A photo takes as much memory as days of strokes, so only the latest few can be brought back.
UNDO_PICTURES = 3
# Leafing through test digits must not push a drawing out of reach.
UNDO_SAMPLES = 20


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
class Picture:
    name: str
    image: Image
    previews: tuple[QImage, ...]
    """For the screen, each half the size of the one before."""


@dataclass(frozen=True, eq=False)
class Sample:
    """A ready glyph from a data set."""

    glyph: ndarray
    label: int | None


Content = Strokes | Picture | Sample


class History(QObject):
    """The current content, with bounded undo and redo."""

    changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.current: Content = ()
        self.past: deque[Content] = deque(maxlen=UNDO_STEPS)
        self.future: deque[Content] = deque()

    def push(self, content: Content) -> None:
        if content == self.current:
            return
        self.past.append(self.current)
        for kind, most in (Picture, UNDO_PICTURES), (Sample, UNDO_SAMPLES):
            for old in [each for each in self.past if isinstance(each, kind)][:-most]:
                self.past.remove(old)
        self.current = content
        self.future.clear()
        self.changed.emit()

    def undo(self) -> None:
        self._step(self.past, self.future)

    def redo(self) -> None:
        self._step(self.future, self.past)

    def back_to_drawing(self) -> None:
        self.push(next((each for each in reversed(self.past) if isinstance(each, tuple)), ()))

    def _step(self, source: deque[Content], target: deque[Content]) -> None:
        if source:
            target.append(self.current)
            self.current = source.pop()
            self.changed.emit()
