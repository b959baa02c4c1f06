"""One neighbour, enlarged beside the drawing."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QGridLayout, QVBoxLayout, QWidget

from gui.draw.figure import Figure
from gui.draw.neighbour_row import origin_of
from gui.images import signed_image
from gui.labels import LABELS, distance_text
from gui.widgets import button, label

if TYPE_CHECKING:
    from model.method.verdict import Verdict


class Comparison(QWidget):
    def __init__(self, close: Callable[[], object]) -> None:
        super().__init__()
        self.setAccessibleName("Your digit beside a neighbour")
        self.yours = Figure("Yours", "Your digit, as the model got it.")
        self.theirs = Figure("Neighbour", "The training example that you chose.")
        self.difference = Figure("Difference", "Yours minus the neighbour.", partial(signed_image, peak=255))
        self.facts = label(wrap=True)
        notes = QVBoxLayout()
        notes.addStretch()
        notes.addWidget(self.facts)
        notes.addWidget(label("Orange: only yours\nBlue: only theirs", "muted"))
        notes.addWidget(button("Close", close))
        notes.addStretch()
        grid = QGridLayout(self)
        grid.setContentsMargins(10, 4, 4, 0)
        grid.addWidget(self.yours, 0, 0)
        grid.addWidget(self.theirs, 0, 1)
        grid.addWidget(self.difference, 1, 0)
        grid.addLayout(notes, 1, 1)
        for index in range(2):
            grid.setColumnStretch(index, 1)
            grid.setRowStretch(index, 1)

    def compare(self, verdict: Verdict, rank: int) -> None:
        neighbour = verdict.neighbours[rank]
        self.yours.show_pixels(verdict.glyph)
        self.theirs.caption = f"Neighbour {rank + 1}"
        self.theirs.show_pixels(neighbour.glyph)
        self.theirs.update()
        self.difference.show_pixels(verdict.glyph.astype(float) - neighbour.glyph)
        source = f"{origin_of(neighbour)} {neighbour.index:,}"
        self.facts.setText(
            f"{source}\nLabel {LABELS[neighbour.label]}, distance {distance_text(neighbour.distance)}"
        )
