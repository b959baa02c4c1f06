"""The nearest training digits: the ones that voted."""

from __future__ import annotations

from math import ceil
from typing import TYPE_CHECKING

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter
from PySide6.QtWidgets import QScrollArea

from gui.draw.assessment import no_vote
from gui.draw.neighbour_row import origin_of, row_form
from gui.labels import LABELS, winner_of
from gui.painting import Painted, outline
from gui.theme import Colours, colours, font
from gui.widgets import Card, explain
from model.presets import Preset

if TYPE_CHECKING:
    from model.method.verdict import Verdict
    from model.reading.reading import Mark

ROW_HEIGHTS = 42, 116
TEXT_WIDTH = 172


class NeighbourList(Painted):
    chosen = Signal(object)
    """With the neighbour's rank from 0, or None."""

    def __init__(self) -> None:
        super().__init__("Nearest digits, nearest first")
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.rank: int | None = None
        self._verdict: Verdict | None = None
        self._count = 1
        self._instead = ""

    def show_mark(self, mark: Mark | None, k: int) -> None:
        self._verdict = verdict = mark.verdict if mark and mark.voted else None
        self._instead = no_vote(mark.kind) if mark and not mark.voted else ""
        self._count = len(verdict.neighbours) if verdict else k
        self.setMinimumHeight(0 if self._instead else self._count * ROW_HEIGHTS[0])
        self.setAccessibleDescription(
            " ".join(LABELS[each.label] for each in verdict.neighbours) if verdict else self._instead
        )
        if self.rank is not None and (verdict is None or self.rank >= self._count):
            self.choose(None)
        self.update()

    def choose(self, rank: int | None) -> None:
        self.rank = rank if self._verdict else None
        self.chosen.emit(self.rank)
        self.update()

    def row(self, rank: int) -> QRectF:
        beside_text = self.width() - round(TEXT_WIDTH * colours().text_size)
        height = max(min(self.height() // self._count, beside_text, ROW_HEIGHTS[1]), ROW_HEIGHTS[0])
        return QRectF(0, rank * height, self.width(), height)

    def paint(self, painter: QPainter, look: Colours, dirty: QRectF) -> None:
        if self._instead:
            painter.setFont(font(14))
            painter.setPen(look.text)
            painter.drawText(self.rect().adjusted(0, 16, 0, 0), Qt.TextFlag.TextWordWrap, self._instead)
            return
        verdict, height = self._verdict, int(self.row(0).height())
        form = row_form(self.width(), height, self.devicePixelRatioF(), look)
        painter.setFont(font(12))
        for rank in range(int(dirty.top() // height), min(ceil(dirty.bottom() / height), self._count)):
            painter.resetTransform()
            painter.translate(0, rank * height)
            if verdict is None:
                form.paint_empty(painter)
            else:
                neighbour = verdict.neighbours[rank]
                form.paint(painter, neighbour, neighbour.label != winner_of(verdict), rank == self.rank)
        painter.resetTransform()
        if self.hasFocus():
            outline(painter, self.row(self.rank or 0).adjusted(0.5, 0.5, -0.5, -0.5), look.accent, 1)

    def tip_at(self, point: QPointF) -> str:
        if self._verdict is None or (rank := self._rank_at(point)) is None:
            return ""
        neighbour = self._verdict.neighbours[rank]
        return (
            f"{origin_of(neighbour)}, example {neighbour.index:,}. It casts {neighbour.share:.1%} of the "
            f"vote, for “{LABELS[neighbour.label]}”. Click to compare it with yours."
        )

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            rank = self._rank_at(event.position())
            self.choose(None if rank == self.rank else rank)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if step := {Qt.Key.Key_Up.value: -1, Qt.Key.Key_Down.value: 1}.get(event.key()):
            self.choose(0 if self.rank is None else (self.rank + step) % self._count)
        elif event.key() in (Qt.Key.Key_Space, Qt.Key.Key_Return):
            self.choose(0 if self.rank is None else None)
        else:
            super().keyPressEvent(event)

    def _rank_at(self, point: QPointF) -> int | None:
        return next((rank for rank in range(self._count) if self.row(rank).contains(point)), None)


class NeighboursPanel(Card):
    def __init__(self) -> None:
        super().__init__("Nearest digits", "The training examples most like your digit. Their vote names it.")
        self.setObjectName("neighbours")
        self.list = NeighbourList()
        self._scroll = QScrollArea(widgetResizable=True)
        self._scroll.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._scroll.setWidget(self.list)
        self.column.addWidget(self._scroll, 1)
        self.list.chosen.connect(self._reveal)

    def describe(self, preset: Preset, vote: str) -> None:
        explain(
            self,
            "KNN, or k nearest neighbours, finds the k training examples whose scores are closest to yours "
            f"and lets them vote. {vote} "
            + "Examples that are no digits vote for “?”. " * preset.non_digits
            + "One that votes against the winner has a dashed frame and a filled label.",
        )

    def _reveal(self, rank: int | None) -> None:
        if rank is not None:
            self._scroll.ensureVisible(0, round(self.list.row(rank).center().y()), 0, ROW_HEIGHTS[0])
