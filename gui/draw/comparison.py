"""A neighbour or the rival, enlarged beside the drawing, with what makes up its distance."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QVBoxLayout, QWidget

from gui.draw.explainer import Explainer
from gui.draw.figure import Figure
from gui.draw.gaps import GapChart, squared_gaps
from gui.draw.neighbour_cell import origin_of
from gui.images import signed_image
from gui.labels import LABELS
from gui.widgets import button, label, row, slider
from model.presets import FeatureKind

if TYPE_CHECKING:
    from model.method.verdict import Neighbour

STEPS = 50


class Comparison(QWidget):
    def __init__(self, explainer: Explainer, close: Callable[[], object]) -> None:
        super().__init__()
        self.setAccessibleName("Your digit beside a training example")
        self._explainer = explainer
        self._example: Neighbour | None = None
        self.yours = Figure(
            "Yours", "Your digit, as the model got it; or rebuilt, once its scores are moved."
        )
        self.theirs = Figure("Theirs", "The training example that you chose.")
        self.difference = Figure(
            "Difference",
            "Orange ink is only yours, and blue only theirs. The distance measures as much of this picture "
            "as the components keep.",
            partial(signed_image, peak=255),
        )
        self.facts = label(role="muted", wrap=True)
        self.gaps = GapChart()
        self.walk = slider("Walk there", 0, STEPS, "Move all your scores toward theirs. Esc goes back.")
        self.walk.valueChanged.connect(self._walk)
        column = QVBoxLayout(self)
        column.setContentsMargins(10, 4, 4, 0)
        column.addLayout(row(self.yours, self.theirs, self.difference), 3)
        column.addWidget(self.facts)
        column.addWidget(self.gaps, 2)
        column.addLayout(row(label("Walk there"), self.walk, button("Close", close)))

    def compare(self, example: Neighbour | None) -> None:
        explainer, self._example = self._explainer, example
        if example is None:
            return
        verdict, own, recognizer = explainer.verdict, explainer.own, explainer.recognizer
        assert verdict and own and recognizer
        self.yours.show_pixels(verdict.glyph)
        self.yours.set_caption("Rebuilt" if explainer.moved else "Yours")
        self.theirs.show_pixels(example.glyph)
        # Other features don't compare ink with ink, so that picture would suggest a step that isn't taken.
        self.difference.setVisible(recognizer.space.preset.features is FeatureKind.PIXELS)
        self.difference.show_pixels(verdict.glyph.astype(float) - example.glyph)
        self.facts.setText(f"Labelled {LABELS[example.label]}. {origin_of(example)}")
        self.gaps.show_squares(squared_gaps(verdict.scores, example.scores))
        way = example.scores - own.scores
        if not self.walk.isSliderDown():
            with QSignalBlocker(self.walk):
                self.walk.setValue(round(STEPS * ((verdict.scores - own.scores) @ way) / (way @ way or 1)))

    def _walk(self, steps: int) -> None:
        if (own := self._explainer.own) and self._example:
            self._explainer.move_to(own.scores + (self._example.scores - own.scores) * (steps / STEPS))
