"""Keeps the reading up with the content and the recognizer, off the GUI thread. Pages bring their own."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QPointF, QTimer, Signal

from gui.draw.content import Content, Sample, Strokes, is_stack
from gui.session import Session
from gui.tasks import Task
from model.progress import Progress

if TYPE_CHECKING:
    from model.document.reading import Mark, Number, Reading
    from model.recognizer import Recognizer

# Ink keeps its last reading for this many milliseconds, so that the panels don't blink with each pen move.
GRACE = 300


class Reader(QObject):
    changed = Signal()

    def __init__(self, session: Session, parent: QObject) -> None:
        super().__init__(parent)
        self.content: Content = ()
        self.reading: Reading | None = None
        self.recognizer: Recognizer | None = None
        """The one that gave `reading`."""
        self.chosen: int | None = None
        self.task = Task(self)
        self._session = session
        self._read: Content = ()
        self._focus: QPointF | None = None
        self._waiting: list[Callable[[], object]] = []
        self._overdue = QTimer(self, singleShot=True, interval=GRACE)
        self._overdue.timeout.connect(self._withdraw)
        session.recognizer_changed.connect(self._start)
        self.task.failed.connect(session.warn)
        self.task.failed.connect(self._forget)
        self.task.cancelled.connect(self._forget)

    @property
    def marks(self) -> tuple[Mark, ...]:
        return self.reading.marks if self.reading else ()

    @property
    def number(self) -> Number | None:
        """The one that the chosen mark is part of."""
        if self.reading is None or self.chosen is None:
            return None
        return next(number for number in self.reading.numbers if self.marks[self.chosen] in number.marks)

    def read(self, content: Content) -> None:
        if content is self.content:
            return
        same_drawing = all(isinstance(each, tuple) and each for each in (content, self.content))
        self.content = content
        self._waiting.clear()
        if not (same_drawing or (isinstance(content, Sample) and content.retouched)):
            self._focus = None
            self._forget()
        self._start()

    def present(self, reading: Reading | None, recognizer: Recognizer | None, chosen: int | None) -> None:
        """Show the reading of a page."""
        self.reading, self.recognizer = reading, recognizer
        self._publish(chosen)

    def follow(self, strokes: Content, pen: QPointF) -> None:
        """Read a stroke as it grows. A reading under way may finish, or a fast pen would never get one."""
        if self.task.running and strokes and type(strokes) is type(self.content):
            self.content = strokes
            self._waiting.clear()
        else:
            self.read(strokes)
        self._focus = pen

    def choose(self, number: int) -> None:
        if number < len(self.marks):
            x, y, width, height = self.marks[number].box
            self._focus = QPointF(x + width / 2, y + height / 2)
            self._publish(number)

    def when_read(self, act: Callable[[], object]) -> None:
        """Act on the reading of what is shown now, which may be a moment behind the pen."""
        if self.task.running and isinstance(self.content, tuple) and self._read is not self.content:
            self._waiting.append(act)
        else:
            act()

    def in_turn(self, act: Callable[[], object]) -> None:
        """Act after whatever waits for the reading, so that Undo can't overtake a lesson."""
        if self._waiting:
            self._waiting.append(act)
        else:
            act()

    def _start(self) -> None:
        content, recognizer = self.content, self._session.recognizer
        if recognizer is None or content == () or is_stack(content):
            self.task.cancel()
        else:
            work = partial(_read, recognizer, content)
            self.task.start(work, partial(self._done, recognizer, content))
        if self.task.running and not self._overdue.isActive():
            self._overdue.start()

    def _done(self, recognizer: Recognizer, content: Content, reading: Reading) -> None:
        self._overdue.stop()
        self.recognizer, self._read, self.reading = recognizer, content, reading
        self._publish(min(range(len(self.marks)), key=self._distance, default=None))
        if content is not self.content:
            self._start()
        while self._waiting and not self.task.running:
            self._waiting.pop(0)()

    def _forget(self) -> None:
        self._waiting.clear()
        self._withdraw()

    def _withdraw(self) -> None:
        self._overdue.stop()
        self.reading, self._read = None, ()
        self._publish(None)

    def _publish(self, chosen: int | None) -> None:
        self.chosen = chosen
        self._session.set_mark(None if chosen is None else self.marks[chosen])
        self.changed.emit()

    def _distance(self, number: int) -> tuple[float, float]:
        """From the pen, or from the mark last chosen: to a mark's box, then to its middle."""
        if self._focus is None:
            # Start at a mark that has neighbours to show.
            return not self.marks[number].voted, 0
        x, y, width, height = self.marks[number].box
        across, down = abs(self._focus.x() - x - width / 2), abs(self._focus.y() - y - height / 2)
        return max(across - width / 2, down - height / 2, 0), across + down


def _read(recognizer: Recognizer, content: Strokes | Sample, progress: Progress) -> Reading:
    from model.document.reading import Mark, Reading
    from model.glyphs.frame import SIDE
    from model.reading.read import read_drawing

    if isinstance(content, Sample):
        if not content.glyph.any():
            return Reading()
        (verdict,) = recognizer.explain(content.glyph[None])
        # A ready glyph is its own ink, which teaching stores as it is.
        return Reading.of_one(Mark((0, 0, SIDE, SIDE), verdict, content.glyph))
    return read_drawing(recognizer, [stroke.points for stroke in content])
