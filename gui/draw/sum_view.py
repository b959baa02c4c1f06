"""The digit being built: the mean, plus score × eigen-image, one component at a time."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt, QTimer, Signal
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QGridLayout, QVBoxLayout, QWidget

from gui.draw.explainer import Explainer
from gui.draw.figure import Figure
from gui.images import signed_image
from gui.labels import score_text
from gui.widgets import button, label, row, slider

# The score's slider has this many steps on each side of 0.
STEPS = 100
# Play shows the first component for this many milliseconds, and hurries over the later ones, which add less.
FIRST_PAUSE = 1000
# Every term is coloured on one scale, whose ends are this much ink, so that a small score looks small.
FULL_INK = 128


class SumView(QWidget):
    stepped = Signal()

    def __init__(self, explainer: Explainer, close: Callable[[], object]) -> None:
        super().__init__()
        self.setAccessibleName("The sum of the eigen-images")
        self._explainer = explainer
        self.before = Figure("Mean", "The mean, plus the components before this one.")
        self.term = Figure(
            "Score × eigen-image",
            "This eigen-image times your score. Orange adds ink, and blue takes it away.",
            partial(signed_image, peak=FULL_INK),
        )
        self.after = Figure("Sum", "The sum so far.")
        self.whole = Figure("All", "Your digit, rebuilt from all the components in use.")
        self.count = slider("Component", 1, 1, "Add the components one at a time.")
        self.score = slider(
            "Its score", -STEPS, STEPS, "The rebuilt digit, the neighbours and the answer follow."
        )
        self.play = button("Play", self.toggle_play, tip="Build the digit from the mean.")
        self.back = button("Reset", explainer.move_back, tip="Go back to your own scores (Esc).")
        self._playing = QTimer(self)
        self._lay_out(button("Close", close))
        self._playing.timeout.connect(self._advance)
        self.count.valueChanged.connect(self.stepped)
        self.count.sliderPressed.connect(self._stop)
        self.score.valueChanged.connect(self._move)

    @property
    def component(self) -> int:
        """The last that is added, from 0."""
        return self.count.value() - 1

    def go_to(self, component: int) -> None:
        self._stop()
        self.count.setMaximum(max(self.count.maximum(), component + 1))
        self.count.setValue(component + 1)

    def toggle_play(self) -> None:
        if self._playing.isActive():
            self._stop()
        else:
            self.go_to(0)
            self.play.setText("Stop")
            self._playing.start(FIRST_PAUSE)

    def show_sum(self) -> None:
        explainer = self._explainer
        assert explainer.verdict and explainer.recognizer
        scores, space = explainer.verdict.scores, explainer.recognizer.space
        with QSignalBlocker(self.count):
            self.count.setMaximum(len(scores))
        last, score = self.component, float(scores[self.component])
        self.before.show_pixels(space.rebuild(scores[:last]))
        self.before.set_caption(f"Mean + {last}" if last else "Mean")
        self.term.show_pixels(score * space.eigenimages[last])
        self.term.set_caption(f"{score_text(score).lstrip('+')} × PC {last + 1}")
        self.after.show_pixels(space.rebuild(scores[: last + 1]))
        self.after.set_caption(f"Mean + {last + 1}")
        self.whole.show_pixels(space.rebuild(scores))
        self.whole.set_caption(f"Mean + all {len(scores)}")
        self.back.setEnabled(explainer.moved)
        if not self.score.isSliderDown():
            with QSignalBlocker(self.score):
                self.score.setValue(round(STEPS * score / (explainer.reach(last) or 1)))

    def hideEvent(self, event: QHideEvent) -> None:
        self._stop()

    def _move(self, steps: int) -> None:
        self._stop()
        self._explainer.move_score(self.component, self._explainer.reach(self.component) * steps / STEPS)

    def _advance(self) -> None:
        self.count.setValue(self.count.value() + 1)
        self._playing.setInterval(round(FIRST_PAUSE / self.count.value() ** 0.75))
        if self.count.value() == self.count.maximum():
            self._stop()

    def _stop(self) -> None:
        self._playing.stop()
        self.play.setText("Play")

    def _lay_out(self, close: QWidget) -> None:
        controls = QGridLayout()
        controls.setVerticalSpacing(4)
        for place, (control, beside) in enumerate(((self.count, self.play), (self.score, self.back))):
            for across, widget in enumerate((label(control.accessibleName()), control, beside)):
                controls.addWidget(widget, place, across)
        foot = row(self.whole)
        foot.addWidget(close, 0, Qt.AlignmentFlag.AlignBottom)
        foot.setStretch(0, 1)
        terms = row(self.before, label("+", "title"), self.term, label("=", "title"), self.after, spacing=2)
        for place in 0, 2, 4:
            terms.setStretch(place, 1)
        column = QVBoxLayout(self)
        column.setContentsMargins(10, 0, 4, 0)
        column.addLayout(terms, 2)
        column.addLayout(controls)
        column.addLayout(foot, 3)
