"""Answers questions about the chosen mark, off the GUI thread and only after the answer itself is shown."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from gui.draw.deciding_ink import DecidingInk
from gui.labels import winner_of
from gui.tasks import Task
from model.progress import Progress

if TYPE_CHECKING:
    from numpy import ndarray

    from model.document.reading import Mark
    from model.method.verdict import Neighbour, Verdict
    from model.recognizer import Recognizer

# A score can be moved this many of its standard deviations from the mean. Hardly a digit lies further out.
REACH = 4


class Explainer(QObject):
    """Read the attributes freely, and change them through the methods.

    During a drag, work that has begun is finished and shown before the latest is taken up. If each move
    cancelled it, nothing would be shown until the hand rests.
    """

    verdict_changed = Signal()
    rival_changed = Signal()
    ink_changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.mark: Mark | None = None
        self.recognizer: Recognizer | None = None
        self.verdict: Verdict | None = None
        """The mark's own, or that of the scores to which it was moved."""
        self.asked: int | None = None
        """The digit that the rival must be, if not just the nearest other one."""
        self.rival: Neighbour | None = None
        self.ink: DecidingInk | None = None
        self.task, self.weighing = Task(self), Task(self)
        self._moved_to: ndarray | None = None
        self._wants_ink = False

    @property
    def own(self) -> Verdict | None:
        """The mark's verdict, if it is read as a digit."""
        return self.mark.verdict if self.mark and self.mark.voted else None

    @property
    def moved(self) -> bool:
        return self._moved_to is not None

    def show_mark(self, mark: Mark | None, recognizer: Recognizer | None) -> None:
        before = self.own, self.recognizer
        if recognizer is not self.recognizer:
            self.rival = None
        self.mark, self.recognizer = mark, recognizer
        if self.own is None or (self.own, recognizer) != before:
            self.move_back()

    def ask_about(self, digit: int | None) -> None:
        self.asked = digit
        self._start()

    def want_ink(self, wanted: bool) -> None:
        self._wants_ink = wanted
        self._weigh_ink()

    def reach(self, component: int) -> float:
        """How far from 0 the component's score can be moved."""
        assert self.recognizer and self.own
        deviation = float(self.recognizer.space.pca.variances[component]) ** 0.5
        return max(REACH * deviation, abs(float(self.own.scores[component])))

    def move_score(self, component: int, score: float) -> None:
        if self.own:
            scores = (self.own.scores if self._moved_to is None else self._moved_to).copy()
            scores[component] = min(max(score, -self.reach(component)), self.reach(component))
            self.move_to(scores)

    def move_to(self, scores: ndarray) -> None:
        if self.own is None or (scores == self.own.scores).all():
            self.move_back()
            return
        self._moved_to = scores
        if not self.task.running:
            self._start()

    def move_back(self) -> None:
        self._moved_to, self.verdict = None, self.own
        # The last rival stands in for the millisecond until the next is found, so that it doesn't blink.
        if self.verdict is None or (self.rival and self.rival.label == winner_of(self.verdict)):
            self.rival = None
        self._start()
        self.verdict_changed.emit()

    def _start(self) -> None:
        recognizer, own, scores, asked = self.recognizer, self.own, self._moved_to, self.asked
        if recognizer is None or own is None:
            self.task.cancel()
            self._weigh_ink()
            return

        def work(progress: Progress) -> tuple[Verdict, Neighbour | None]:
            verdict = own
            if scores is not None:
                (verdict,) = recognizer.explain_scores(scores[None], recognizer.space.rebuild(scores)[None])
            return verdict, recognizer.rival(verdict, _rival_digit(verdict, asked))

        self.task.start(work, lambda found: self._found(scores, *found))

    def _found(self, scores: ndarray | None, verdict: Verdict, rival: Neighbour | None) -> None:
        before, self.verdict, self.rival = self.verdict, verdict, rival
        (self.rival_changed if verdict is before else self.verdict_changed).emit()
        self._weigh_ink()
        if scores is not self._moved_to:
            self._start()

    def _weigh_ink(self) -> None:
        recognizer, mark, rival = self.recognizer, self.mark, self.rival
        self._show_ink(self.ink)
        # Moved scores belong to no ink.
        if not (self._wants_ink and recognizer and mark and rival) or self.moved:
            self.weighing.cancel()
            self._show_ink(None)
        elif not self.weighing.running:
            self.weighing.start(
                lambda progress: DecidingInk.of(recognizer, mark, rival.label), partial(self._weighed, rival)
            )

    def _weighed(self, rival: Neighbour, ink: DecidingInk) -> None:
        self._show_ink(ink)
        if rival is not self.rival:
            self._weigh_ink()

    def _show_ink(self, ink: DecidingInk | None) -> None:
        """That of a moment ago may stand in, as long as it parts the same two labels."""
        labels = (winner_of(self.own), self.rival.label) if self.own and self.rival else None
        if ink and (ink.answer, ink.rival) != labels:
            ink = None
        if ink is not self.ink:
            self.ink = ink
            self.ink_changed.emit()


def _rival_digit(verdict: Verdict, asked: int | None) -> int | None:
    if asked not in (None, winner_of(verdict)):
        return asked
    # Where the non-digits won, what they won against is the best guess at a digit.
    return verdict.label if verdict.outvoted else None
