"""The sample sheet: some digits of each label, and how many there are."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QDialog, QHBoxLayout, QVBoxLayout, QWidget

from gui.images import glyph_image
from gui.labels import LABELS
from gui.painting import LEFT, Painted, fill, tile, write
from gui.strip import TaskStrip
from gui.tasks import Task
from gui.theme import Colours, faded, font
from gui.widgets import Card, button
from model.data.data_set import DataSet
from model.progress import Progress

if TYPE_CHECKING:
    from numpy import ndarray

    from model.glyphs.digits import Digits

SAMPLES = 16
# In pixels: a row's height, and the room for its label and count.
ROW, MARGIN = 38, 150


class SampleSheet(QDialog):
    """Shows the loading too. Closing it cancels that."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.task = Task(self)
        self.strip = TaskStrip(self.task, "Loading")
        self.rows = _Rows()
        card = Card()
        card.column.addWidget(self.rows)
        bottom = QHBoxLayout()
        bottom.addWidget(self.strip, 1)
        bottom.addWidget(button("Close", self.close))
        column = QVBoxLayout(self)
        column.addWidget(card)
        column.addLayout(bottom)
        self.finished.connect(self.task.cancel)

    def load(
        self, source: Callable[[Progress], DataSet], use: Callable[[DataSet], None] | None = None
    ) -> None:
        def work(progress: Progress) -> tuple[DataSet, list[tuple[int, ndarray]]]:
            data = source(progress)
            *samples, others = (_sample(data.digits, label) for label in range(len(LABELS)))
            return data, [*samples, others] if others[0] else samples

        def done(result: tuple[DataSet, list[tuple[int, ndarray]]]) -> None:
            data, samples = result
            self.rows.show_samples(samples)
            test = f", and {len(data.test.digits):,} more to test on" if data.test else ""
            self.strip.rest(f"{data.digits}{test}. They should be upright, and each in the row of its label.")
            if use:
                use(data)

        self.rows.show_samples([])
        self.task.start(work, done)


def _sample(digits: Digits, label: int) -> tuple[int, ndarray]:
    """How many have the label, and some glyphs from all through them."""
    (rows,) = (digits.labels == label).nonzero()
    return len(rows), digits.glyphs[rows[:: max(len(rows) // SAMPLES, 1)][:SAMPLES]]


class _Rows(Painted):
    def __init__(self) -> None:
        super().__init__("Samples and count of each label")
        self.setMinimumSize(MARGIN + SAMPLES * ROW, len(LABELS) * ROW)
        self.samples: list[tuple[int, ndarray]] = []

    def show_samples(self, samples: list[tuple[int, ndarray]]) -> None:
        self.samples = samples
        self.setAccessibleDescription(
            ", ".join(f"{LABELS[label]}: {row[0]}" for label, row in enumerate(samples))
        )
        self.update()

    def paint(self, painter: QPainter, look: Colours, dirty: QRectF) -> None:
        most = max((count for count, _ in self.samples), default=1)
        for label, (count, glyphs) in enumerate(self.samples):
            top = label * ROW
            painter.setFont(font(18, bold=True))
            write(painter, QRectF(4, top, 24, ROW), LABELS[label], look.text, LEFT)
            fill(
                painter,
                QRectF(30, top + 8, (MARGIN - 44) * count / most, ROW - 16),
                faded(look.accent, 0.25),
                3,
            )
            painter.setFont(font(13))
            write(
                painter,
                QRectF(36, top, MARGIN, ROW),
                f"{count:,}",
                look.text if count else look.warning,
                LEFT,
            )
            for place, glyph in enumerate(glyphs):
                tile(painter, QRectF(MARGIN + place * ROW, top + 1, ROW - 3, ROW - 3), glyph_image(glyph))
