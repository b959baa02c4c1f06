"""A box and a label on each mark, for the canvas and the picture view alike."""

from __future__ import annotations

from collections.abc import Sequence
from math import hypot
from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QPainter, QTransform

from gui.painting import Painted, fill, outline, write
from gui.theme import Colours, faded, font

if TYPE_CHECKING:
    from model.document.annotation import Note, Tag
    from model.document.reading import Reading

TAG = 20
# On a crowded page, labels shrink to this share of a digit's height, so as not to hide the line above.
TAG_SHARE = 0.6
SMALLEST_TAG = 10
NOTE = 24


class Frame(NamedTuple):
    box: QRectF
    tag: QRectF
    text: str
    doubtful: bool
    chosen: bool


def scale_of(view: QTransform) -> float:
    """Whichever way it turns."""
    return hypot(view.m11(), view.m12())


class Surface(Painted):
    """Shows marks over its content. `view` maps the content's units to the widget's."""

    chosen = Signal(int)
    padding = 2.0
    faintness = 0.7

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMouseTracking(True)
        self.setMinimumSize(200, 110)
        self.view = QTransform()
        self.frames: list[Frame] = []
        self.notes: list[Note] = []
        self._reading: Reading | None = None
        self._chosen: int | None = None
        # A pen move changes one mark, so the frames of the rest are kept.
        self._known: dict[object, Frame] = {}

    def show_reading(self, reading: Reading | None, chosen: int | None) -> None:
        self._reading, self._chosen = reading, chosen
        tags, notes = _annotations(reading)
        if notes != self.notes:
            self.notes = notes
            self.update()
        heights = sorted(tag.box[3] for tag in tags) or [0]
        size = min(
            max(round(TAG_SHARE * heights[len(heights) // 2] * scale_of(self.view)), SMALLEST_TAG), TAG
        )
        keys = [(tag, size, number == chosen) for number, tag in enumerate(tags)]
        before = self._known
        self.frames = [before.get(key) or self._frame(*key) for key in keys]
        self._known = dict(zip(keys, self.frames, strict=True))
        gone = [before[key] for key in before.keys() - self._known.keys()]
        new = [self._known[key] for key in self._known.keys() - before.keys()]
        if len(gone) + len(new) > 60:
            self.update()
        elif gone != new:
            for frame in gone + new:
                self.update((frame.box | frame.tag).toAlignedRect().adjusted(-2, -2, 2, 2))

    def set_view(self, view: QTransform) -> None:
        self.view, self._known = view, {}
        self.show_reading(self._reading, self._chosen)
        self.update()

    def tag_at(self, point: QPointF) -> int | None:
        return next((number for number, frame in enumerate(self.frames) if frame.tag.contains(point)), None)

    def box_at(self, point: QPointF) -> int | None:
        return next((number for number, frame in enumerate(self.frames) if frame.box.contains(point)), None)

    def paint_marks(
        self, painter: QPainter, look: Colours, dirty: QRectF, only: Sequence[int] | None = None
    ) -> None:
        dirty = dirty.adjusted(-3, -3, 3, 3)
        frames = self.frames if only is None else [self.frames[number] for number in only]
        for box, tag, text, doubtful, chosen in sorted(frames, key=lambda frame: frame.chosen):
            if not dirty.intersects(tag) and (box.contains(dirty) or not dirty.intersects(box)):
                continue
            colour = look.warning if doubtful else look.accent
            outline(
                painter, box, faded(colour, 1 if chosen or doubtful else self.faintness), 1, dashed=doubtful
            )
            fill(painter, tag, colour if chosen else faded(look.tile, 0.85), tag.height() / 4)
            painter.setFont(font(round(0.3 * tag.height()) + 6, bold=True))
            write(painter, tag, text, look.card if chosen else colour)
        painter.setFont(font(12, bold=True))
        for place, note in enumerate(self.notes, 1):
            metrics = painter.fontMetrics()
            text = metrics.elidedText(note.text, Qt.TextElideMode.ElideRight, self.width() - NOTE - 8)
            pill = QRectF(4, self.height() - place * (NOTE + 4), metrics.horizontalAdvance(text) + NOTE, NOTE)
            fill(painter, pill, look.warning, 6)
            write(painter, pill, text, look.card)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        step = {Qt.Key.Key_Left.value: -1, Qt.Key.Key_Right.value: 1}.get(event.key())
        if step and self.frames:
            self.chosen.emit(((self._chosen or 0) + step) % len(self.frames))
        else:
            super().keyPressEvent(event)

    def _frame(self, tag: Tag, size: int, chosen: bool) -> Frame:
        pad = self.padding
        # On the middle of pixels, so that a thin line is sharp.
        box = QRectF(self.view.mapRect(QRectF(*tag.box)).toRect()).adjusted(
            0.5 - pad, 0.5 - pad, pad - 0.5, pad - 0.5
        )
        size = TAG if chosen else size
        top = box.bottom() + 0.5 + size // 10 if tag.below else box.top() - 0.5 - size - size // 10
        top = max(top, 2) if box.bottom() > size else top
        place = QRectF(box.left() - 0.5, top, size + 6 * (len(tag.text) - 1), size)
        return Frame(box, place, tag.text, tag.doubtful, chosen)


def _annotations(reading: Reading | None) -> tuple[list[Tag], list[Note]]:
    if reading is None:
        return [], []
    # This needs NumPy, which whatever made the reading has loaded.
    from model.document.annotation import notes_on, tags_of

    # A page is shown the way up that it was read, so a turn needs no note over it.
    return tags_of(reading), [note for note in notes_on(reading) if note.doubtful]
