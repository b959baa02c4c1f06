"""Sliders that walk along components, and the picture that results."""

import numpy as np
from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QGridLayout, QSlider

from gui.tiles import GlyphRow
from gui.widgets import Card, button, label
from model.method.space import Space

SLIDERS = 4
# A slider's ends, in standard deviations, and its steps in one.
REACH, STEPS = 4, 20


class Walk(Card):
    def __init__(self) -> None:
        super().__init__("Walk along a component")
        self._space: Space | None = None
        self._origin = self._moves = np.zeros(0)
        self._first = 0
        self.picture = GlyphRow("The picture at these scores")
        self.sliders = [QSlider(Qt.Orientation.Horizontal) for _ in range(SLIDERS)]
        self._names = [label(role="muted") for _ in self.sliders]
        self._values = [label() for _ in self.sliders]
        grid = QGridLayout()
        grid.setVerticalSpacing(2)
        grid.addWidget(self.picture, 0, 0, SLIDERS + 1, 1)
        for row, slider in enumerate(self.sliders):
            slider.setRange(-REACH * STEPS, REACH * STEPS)
            slider.valueChanged.connect(lambda value, row=row: self._move(row, value))
            self._values[row].setMinimumWidth(72)
            for column, widget in enumerate((self._names[row], slider, self._values[row]), 1):
                grid.addWidget(widget, row, column)
        grid.addWidget(label("Click an eigen-image for others.", "muted"), SLIDERS, 1, 1, 2)
        grid.addWidget(button("Reset", self._reset), SLIDERS, 3)
        grid.setColumnMinimumWidth(0, 130)
        grid.setColumnStretch(2, 1)
        self.column.addLayout(grid, 1)

    def start_at(self, space: Space, scores: np.ndarray) -> None:
        """`scores` has one for every component."""
        self._space, self._origin, self._moves = space, scores, np.zeros(len(scores))
        self.offer(self._first)

    def offer(self, first: int) -> None:
        """Put the sliders on the components from `first`."""
        self._first = max(min(first, len(self._origin) - SLIDERS), 0)
        self._show()

    def _reset(self) -> None:
        self._moves.fill(0)
        self._show()

    def _move(self, row: int, value: int) -> None:
        self._moves[self._first + row] = value / STEPS
        self._show()

    def _show(self) -> None:
        assert self._space
        for row, slider in enumerate(self.sliders):
            component = self._first + row
            slider.setEnabled(component < len(self._moves))
            move = self._moves[component] if slider.isEnabled() else 0
            slider.setAccessibleName(f"Component {component + 1}")
            self._names[row].setText(slider.accessibleName())
            self._values[row].setText(f"{move:+.1f} SD")
            with QSignalBlocker(slider):
                slider.setValue(round(move * STEPS))
        scores = self._origin + self._moves * np.sqrt(self._space.pca.variances)
        self.picture.fill(
            {"moved" if self._moves.any() else "as rebuilt": self._space.rebuild(scores.astype(np.float32))}
        )
