"""A short round that asks for each digit a few times. The history keeps its place, so Undo steps back."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame, QProgressBar, QVBoxLayout, QWidget

from gui.draw.content import next_to_no_ink
from gui.draw.history import History, Round, Scene
from gui.labels import LABELS, winner_of
from gui.session import Session
from gui.tasks import Task
from gui.teach.teacher import Edit, Teacher, count_of
from gui.widgets import action, button, label, row
from model.progress import Progress

if TYPE_CHECKING:
    from model.glyphs.strokes import Drawing
    from model.recognizer import Recognizer

# Two of each about halve a writer's errors; more than three try their patience.
DIGITS = list(range(10)) * 3
TOO_LITTLE = "That is too little ink for a digit, so it was not taught."


class GuidedRound(QFrame):
    asked = Signal(str)
    ended = Signal(str, bool)
    """With what to tell the user, and whether that is a problem."""
    entered = Signal()
    """Enter was pressed, perhaps just before the pen lifts from the last stroke."""

    def __init__(self, session: Session, history: History, teacher: Teacher) -> None:
        super().__init__()
        self.setProperty("role", "banner")
        self.setAccessibleName("Guided round")
        self._session, self._history, self._teacher = session, history, teacher
        self.checking = Task(self)
        self.checking.failed.connect(session.warn)
        self._shown: Round | None = None
        self._stopping = False
        self.prompt, self._count = label(role="title"), label(role="muted")
        self._bar = QProgressBar(textVisible=False, maximum=len(DIGITS))
        self._bar.setAccessibleName("Progress of the round")
        self.next = button("Next", self._check, "primary", "Teach this drawing and go on (Enter)")
        self.skip = button("Skip", self._advance)
        action(self, "Next", self._enter, "Return", "Enter")
        across = row(
            self.prompt, self._bar, self._count, self.next, self.skip, button("Stop", self.stop), spacing=10
        )
        self.objection = label(role="warning", wrap=True)
        self.redraw = button("Draw Again", partial(history.push, ()))
        self.keep = button("Keep It", self._keep, tip="It is how you write this digit.")
        self._question = QWidget()
        self._question.setLayout(question := row(self.objection, self.redraw, self.keep, spacing=10))
        question.setStretch(0, 1)
        column = QVBoxLayout(self)
        column.setContentsMargins(12, 6, 6, 6)
        column.addLayout(across)
        column.addWidget(self._question)
        self.hide()
        history.scene_changed.connect(self._show)

    def start(self) -> None:
        self._history.go_to(Scene((), ()))

    def stop(self) -> None:
        content, so_far = self._history.scene
        # A lesson that was entered just before is not lost.
        self._stopping = self.checking.running
        if so_far is not None and not self._stopping:
            self._history.go_to(Scene(content))
            self._teacher.when_stored(partial(self._report, so_far))

    def _enter(self) -> None:
        self.entered.emit()
        self.next.click()

    def _check(self) -> None:
        strokes, so_far = self._history.scene
        if so_far is None or not isinstance(strokes, tuple):
            return
        work = partial(
            _objection, self._session.recognizer, [each.points for each in strokes], DIGITS[len(so_far)]
        )
        self._stopping = False
        self.checking.start(work, self._checked)

    def _checked(self, objection: str) -> None:
        if objection:
            self.objection.setText(objection)
            self.keep.setVisible(objection != TOO_LITTLE)
            self._question.show()
        else:
            self._keep()
        if self._stopping:
            self.stop()

    def _keep(self) -> None:
        strokes, so_far = self._history.scene
        if so_far is not None and isinstance(strokes, tuple):
            self._advance(self._teacher.teach([stroke.points for stroke in strokes], DIGITS[len(so_far)]))

    def _advance(self, lesson: Edit | None = None) -> None:
        if (so_far := self._history.scene.round) is None:
            return
        so_far = (*so_far, lesson)
        over = len(so_far) == len(DIGITS)
        self._history.go_to(Scene((), None if over else so_far), lesson)
        if over:
            self._teacher.when_stored(partial(self._report, so_far))

    def _report(self, whole: Round) -> None:
        if self._history.scene.round is None:
            lessons = [lesson for lesson in whole if lesson]
            stored = sum(lesson.stored for lesson in lessons)
            problem = next((lesson.problem for lesson in lessons if lesson.problem), "")
            self.ended.emit(
                f"The round is over. You taught {count_of(stored)}. {problem}".strip(), bool(problem)
            )

    def _show(self) -> None:
        content, so_far = self._history.scene
        self.checking.cancel()
        self._question.hide()
        self.next.setEnabled(isinstance(content, tuple) and bool(content))
        if so_far == self._shown:
            return
        self._shown = so_far
        self.setVisible(so_far is not None)
        if so_far is None:
            self.asked.emit("")
            return
        place = len(so_far)
        self.prompt.setText(f"Write your {DIGITS[place]}")
        self._count.setText(f"{place + 1} of {len(DIGITS)}")
        self._bar.setValue(place)
        self.asked.emit(f"Write your {DIGITS[place]}, then press Enter")


def _objection(recognizer: Recognizer | None, drawing: Drawing, digit: int, progress: Progress) -> str:
    """Why the drawing may not be fit to teach as that digit, or "" if it is."""
    from model.glyphs.strokes import rasterise

    if next_to_no_ink(drawing):
        return TOO_LITTLE
    if recognizer is None:
        return ""
    (verdict,) = recognizer.explain(rasterise([drawing]))
    if not verdict.contradicts(digit):
        return ""
    return f"Its neighbours say “{LABELS[winner_of(verdict)]}”. Is it really your {digit}?"
