"""The nearest training digits: the ones that voted, and under them the rival."""

from __future__ import annotations

from math import ceil
from typing import TYPE_CHECKING

from PySide6.QtCore import QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter
from PySide6.QtWidgets import QMenu, QScrollArea

from gui.draw.neighbour_cell import SMALLEST, cell_form, cell_size, origin_of
from gui.draw.rival import DistanceScale, RivalRow
from gui.labels import LABELS, winner_of
from gui.painting import Painted, outline
from gui.theme import Colours, colours, font
from gui.widgets import Card, explain
from model.presets import Preset

if TYPE_CHECKING:
    from model.method.verdict import Neighbour, Verdict

COLUMNS = 2
# A picture's side. Past this, its pixels are only coarser.
LARGEST = 112
RIVAL = -1
"""In place of a neighbour's rank."""

_STEPS = {Qt.Key.Key_Up.value: -1, Qt.Key.Key_Down.value: 1}


class NeighbourList(Painted):
    chosen = Signal()

    def __init__(self) -> None:
        super().__init__("Nearest digits, nearest first")
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.rank: int | None = None
        """Of the one that was chosen, from 0."""
        self._verdict: Verdict | None = None
        self._compared: Neighbour | None = None
        self._count = 1
        self._instead = ""

    def show_verdict(self, verdict: Verdict | None, k: int, instead: str) -> None:
        """Without a verdict it shows k empty places, or the words `instead`."""
        self._verdict, self._instead = verdict, instead
        self._count = len(verdict.neighbours) if verdict else k
        self.setMinimumHeight(0 if instead else self.rows * cell_size(SMALLEST, colours()).height())
        self.setAccessibleDescription(
            " ".join(LABELS[each.label] for each in verdict.neighbours) if verdict else instead
        )
        if self.rank is not None and (verdict is None or self.rank >= self._count):
            self.choose(None)
        self.update()

    def highlight(self, compared: Neighbour | None) -> None:
        if compared is not self._compared:
            self._compared = compared
            self.update()

    def choose(self, rank: int | None) -> None:
        self.rank = rank if self._verdict else None
        self.chosen.emit()

    def toggle(self, rank: int | None) -> None:
        self.choose(None if rank == self.rank else rank)

    def cell(self, rank: int) -> QRectF:
        lowest, highest = (cell_size(side, colours()).height() for side in (SMALLEST, LARGEST))
        width, height = self.width() // COLUMNS, min(max(self.height() // self.rows, lowest), highest)
        return QRectF(rank % COLUMNS * width, rank // COLUMNS * height, width, height)

    def paint(self, painter: QPainter, look: Colours, dirty: QRectF) -> None:
        if self._instead:
            painter.setFont(font(14))
            painter.setPen(look.text)
            painter.drawText(self.rect().adjusted(0, 16, 0, 0), Qt.TextFlag.TextWordWrap, self._instead)
            return
        verdict, size = self._verdict, self.cell(0).size().toSize()
        form = cell_form(size.width(), size.height(), self.devicePixelRatioF(), look)
        first, end = int(dirty.top() // size.height()), ceil(dirty.bottom() / size.height())
        painter.setFont(font(11))
        for rank in range(first * COLUMNS, min(end * COLUMNS, self._count)):
            painter.resetTransform()
            painter.translate(self.cell(rank).topLeft())
            if verdict is None:
                form.paint_empty(painter)
            else:
                neighbour = verdict.neighbours[rank]
                dissents = neighbour.label != winner_of(verdict)
                form.paint(painter, neighbour, dissents, neighbour.same_example(self._compared))
        painter.resetTransform()
        if self.hasFocus() and self.rank != RIVAL:
            outline(painter, self.cell(self.rank or 0).adjusted(0.5, 0.5, -0.5, -0.5), look.accent, 1)

    def tip_at(self, point: QPointF) -> str:
        if self._verdict is None or (rank := self._rank_at(point)) is None:
            return ""
        neighbour = self._verdict.neighbours[rank]
        return (
            f"{origin_of(neighbour)} It casts {neighbour.share:.1%} of the vote, for "
            f"“{LABELS[neighbour.label]}”. Click to compare it with yours."
        )

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self.toggle(self._rank_at(event.position()))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if step := _STEPS.get(event.key()):
            ranks = [*range(self._count), RIVAL]
            self.choose(0 if self.rank is None else ranks[(self.rank + step) % len(ranks)])
        elif event.key() in (Qt.Key.Key_Space, Qt.Key.Key_Return):
            self.choose(0 if self.rank is None else None)
        else:
            super().keyPressEvent(event)

    @property
    def rows(self) -> int:
        return ceil(self._count / COLUMNS)

    def _rank_at(self, point: QPointF) -> int | None:
        return next((rank for rank in range(self._count) if self.cell(rank).contains(point)), None)


class NeighboursPanel(Card):
    def __init__(self, questions: QMenu) -> None:
        super().__init__("Nearest digits", "Their vote names your digit.")
        self.setObjectName("neighbours")
        self.list, self.scale, self.rival = NeighbourList(), DistanceScale(), RivalRow(questions)
        self._scroll = QScrollArea(widgetResizable=True)
        self._scroll.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._scroll.setWidget(self.list)
        self.column.addWidget(self._scroll, 1)
        self.column.addWidget(self.scale)
        self.column.addWidget(self.rival)
        self.column.addStretch()
        self.list.chosen.connect(self._reveal)
        self.rival.clicked.connect(lambda: self.list.toggle(RIVAL))

    def show_verdict(self, verdict: Verdict | None, k: int, instead: str) -> None:
        self.list.show_verdict(verdict, k, instead)
        self.rival.question.setVisible(verdict is not None)
        # In a tall window too, the scale and the rival stay right under the neighbours.
        self._scroll.setMaximumHeight(max(self.list.rows, 3) * cell_size(LARGEST, colours()).height())

    def minimumSizeHint(self) -> QSize:
        usual, margins = super().minimumSizeHint(), self.column.contentsMargins()
        width = COLUMNS * cell_size(SMALLEST, colours()).width() + margins.left() + margins.right()
        return QSize(width + 2 * self.frameWidth(), usual.height())

    def describe(self, preset: Preset, vote: str) -> None:
        explain(
            self,
            "KNN, or k nearest neighbours, finds the k training examples whose scores are closest to yours "
            f"and lets them vote. {vote} "
            + "Examples that are no digits vote for “?”. " * preset.non_digits
            + "One that votes against the winner has a dashed frame and a filled label.",
        )

    def _reveal(self) -> None:
        if (rank := self.list.rank) is not None and rank != RIVAL:
            self._scroll.ensureVisible(0, round(self.list.cell(rank).center().y()), 0, SMALLEST)
