"""A box and a label on each digit, for the canvas and the picture view alike."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QPainter, QTransform

from gui.painting import Painted, fill, outline, write
from gui.theme import Colours, faded, font

if TYPE_CHECKING:
    from model.reading import Mark

TAG = 20
# Boxes narrower than this on screen get no label until they are zoomed in on, chosen or doubtful.
CROWDED = 9


class Frame(NamedTuple):
    box: QRectF
    tag: QRectF
    text: str
    doubtful: bool
    chosen: bool


class Surface(Painted):
    """Shows marks over its content. `view` maps the content's units to the widget's."""

    chosen = Signal(int)
    padding = 3.0

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMouseTracking(True)
        self.setMinimumSize(240, 160)
        self.view = QTransform()
        self.frames: list[Frame] = []
        self._marks: Sequence[Mark] = ()
        self._chosen = 0

    def show_marks(self, marks: Sequence[Mark], chosen: int) -> None:
        self._marks, self._chosen = marks, chosen
        before, self.frames = self.frames, [self._frame(number) for number in range(len(marks))]
        if len(before) + len(marks) > 60:
            self.update()
            return
        for these, those in (before, self.frames), (self.frames, before):
            for frame in these:
                if frame not in those:
                    self.update((frame.box | frame.tag).toAlignedRect().adjusted(-2, -2, 2, 2))

    def set_view(self, view: QTransform) -> None:
        self.view = view
        self.show_marks(self._marks, self._chosen)
        self.update()

    def tag_at(self, point: QPointF) -> int | None:
        return next((number for number, frame in enumerate(self.frames) if frame.tag.contains(point)), None)

    def box_at(self, point: QPointF) -> int | None:
        return next((number for number, frame in enumerate(self.frames) if frame.box.contains(point)), None)

    def paint_marks(self, painter: QPainter, look: Colours, dirty: QRectF) -> None:
        dirty = dirty.adjusted(-2, -2, 2, 2)
        painter.setFont(font(12, bold=True))
        for box, tag, text, doubtful, chosen in sorted(self.frames, key=lambda frame: frame.chosen):
            if not dirty.intersects(box | tag):
                continue
            colour = look.warning if doubtful else look.accent
            outline(painter, box, faded(colour, 0.9 if chosen or doubtful else 0.4), 1, dashed=doubtful)
            if chosen or doubtful or box.width() > CROWDED + 2 * self.padding:
                fill(painter, tag, colour if chosen else look.tile, 5)
                write(painter, tag, text, look.card if chosen else colour)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        step = {Qt.Key.Key_Left.value: -1, Qt.Key.Key_Right.value: 1}.get(event.key())
        if step and self._marks:
            self.chosen.emit((self._chosen + step) % len(self._marks))
        else:
            super().keyPressEvent(event)

    def _frame(self, number: int) -> Frame:
        mark, pad = self._marks[number], self.padding
        # On the middle of pixels, so that a thin line is sharp.
        box = QRectF(self.view.mapRect(QRectF(*mark.box)).toRect()).adjusted(
            0.5 - pad, 0.5 - pad, pad - 0.5, pad - 0.5
        )
        verdict = mark.verdict
        text = verdict.text + "?" * (verdict.accepted and verdict.doubtful)
        top = box.top() - TAG - 2.5
        top = max(top, 2) if box.bottom() > TAG else top
        tag = QRectF(box.left() - 0.5, top, TAG + 6 * (len(text) - 1), TAG)
        return Frame(box, tag, text, verdict.doubtful, number == self._chosen)
