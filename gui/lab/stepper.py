"""One test digit at a time, beside the neighbours that voted on it."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import Qt, Signal

from gui.images import glyph_image
from gui.labels import LABELS, distance_text
from gui.session import Session
from gui.tasks import Task
from gui.tiles import GlyphRow, TileList
from gui.widgets import Card, OneLine, button, explain, row
from model.method.verdict import Verdict
from model.recognizer import Recognizer

TILE, HEIGHT = 56, 100


@dataclass(frozen=True, eq=False)
class Case:
    glyph: np.ndarray
    label: int
    words: str
    """Which one it is, and how it was read."""


class Stepper(Card):
    stepped = Signal(int)
    """By −1 or 1."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.setAccessibleName("The chosen digit and its neighbours")
        self._session = session
        self._case: Case | None = None
        self.task = Task(self)
        self.task.failed.connect(session.warn)
        self.back = button("Back", lambda: self.stepped.emit(-1), tip="The digit before this one.")
        self.next = button("Next", lambda: self.stepped.emit(1), tip="The digit after this one.")
        self.words = OneLine(role="")
        self.open = button(
            "Open on Draw",
            self.open_on_draw,
            tip="There it may read “?”. Here each digit gets its best guess.",
        )
        self.digit = GlyphRow("The chosen test digit")
        self.digit.setFixedSize(96, HEIGHT)
        self.neighbours = TileList("Its neighbours, nearest first", TILE)
        self.neighbours.setWrapping(False)
        self.neighbours.setFixedHeight(HEIGHT)
        self.neighbours.setSelectionMode(TileList.SelectionMode.NoSelection)
        self.neighbours.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        explain(
            self.neighbours, "The training examples that voted, nearest first: label, and share of the vote."
        )
        self.column.addLayout(top := row(self.back, self.next, self.words, self.open))
        top.setStretch(2, 1)
        self.column.addLayout(row(self.digit, self.neighbours, spacing=16))

    def show_case(self, recognizer: Recognizer, case: Case | None, *, first: bool, last: bool) -> None:
        self._case = case
        self.task.cancel()
        for control, possible in (self.back, not first), (self.next, not last), (self.open, True):
            control.setEnabled(possible and case is not None)
        if case and case.glyph.any():
            self.task.start(
                lambda progress: recognizer.explain(case.glyph[None])[0],
                lambda verdict: self._fill(case, verdict),
            )
        else:
            self._fill(case, None)

    def open_on_draw(self) -> None:
        if self._case:
            self._session.show_glyph(self._case.glyph, self._case.label)

    def _fill(self, case: Case | None, verdict: Verdict | None) -> None:
        """All at once, so that a digit never stands beside another's neighbours."""
        neighbours = verdict.neighbours if verdict else ()
        nearest = (
            f" The nearest example is {distance_text(neighbours[0].distance)} away." if neighbours else ""
        )
        self.words.setText(case.words + nearest if case else "There are no digits to step through.")
        self.digit.fill({f"Labelled {case.label}": case.glyph} if case else {})
        self.neighbours.fill(
            [f"{LABELS[each.label]} · {each.share:.0%}" for each in neighbours],
            lambda place: glyph_image(neighbours[place].glyph),
        )
