"""The nearest training digits: the ones that voted."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter
from PySide6.QtWidgets import QScrollArea

from gui.images import glyph_image
from gui.painting import LEFT, RIGHT, Painted, fill, outline, tile, write
from gui.theme import Colours, faded, font
from gui.widgets import Card, explain

if TYPE_CHECKING:
    from model.verdict import Neighbour, Verdict

ROW_HEIGHTS = 42, 92


def origin_of(neighbour: Neighbour) -> str:
    return {"mnist": "MNIST", "file": "Your data"}.get(str(neighbour.origin), str(neighbour.origin).title())


def distance_of(neighbour: Neighbour) -> str:
    return f"{neighbour.distance:,.0f}" if neighbour.distance >= 10 else f"{neighbour.distance:.2f}"


class NeighbourList(Painted):
    chosen = Signal(object)
    """With the neighbour's rank from 0, or None."""

    def __init__(self) -> None:
        super().__init__("Nearest digits, nearest first")
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.rank: int | None = None
        self._verdict: Verdict | None = None
        self._count = 1

    def show_verdict(self, verdict: Verdict | None, k: int) -> None:
        self._verdict, self._count = verdict, len(verdict.neighbours) if verdict else k
        self.setMinimumHeight(self._count * ROW_HEIGHTS[0])
        self.setAccessibleDescription(
            " ".join(str(each.label) for each in verdict.neighbours) if verdict else ""
        )
        if self.rank is not None and (verdict is None or self.rank >= self._count):
            self.choose(None)
        self.update()

    def choose(self, rank: int | None) -> None:
        self.rank = rank if self._verdict else None
        self.chosen.emit(self.rank)
        self.update()

    def row(self, rank: int) -> QRectF:
        height = min(self.height() // self._count, ROW_HEIGHTS[1])
        return QRectF(0, rank * height, self.width(), height)

    def paint(self, painter: QPainter, look: Colours, dirty: QRectF) -> None:
        fonts = font(12), font(20, bold=True)
        for rank in range(self._count):
            row = self.row(rank)
            if not row.intersects(dirty):
                continue
            side = row.height() - 8
            square = QRectF(4, row.top() + 4, side, side)
            text = QRectF(
                square.right() + 42, row.center().y() // 1 - 17, row.width() - square.right() - 48, 17
            )
            if self._verdict is None:
                tile(painter, square, None)
                fill(painter, QRectF(square.right() + 12, text.top() + 13, 96, 8), look.tile, 4)
                continue
            neighbour = self._verdict.neighbours[rank]
            dissents = neighbour.label != self._verdict.label
            colour = look.warning if dissents else look.accent
            if rank == self.rank:
                fill(painter, row, faded(look.accent, 0.16), 8)
            tile(painter, square, glyph_image(neighbour.glyph))
            name = QRectF(square.right() + 8, row.center().y() // 1 - 14, 26, 28)
            if dissents:
                outline(painter, square, colour, 2, dashed=True)
                fill(painter, name, colour, 6)
            painter.setFont(fonts[1])
            write(painter, name, str(neighbour.label), look.card if dissents else look.text)
            painter.setFont(fonts[0])
            write(painter, text, origin_of(neighbour), look.text, LEFT)
            write(painter, text, f"{neighbour.share:.0%}", look.text, RIGHT)
            write(painter, text.translated(0, 17), f"distance {distance_of(neighbour)}", look.muted, LEFT)
            bar = QRectF(text.right() - 36, text.bottom() + 6, 36, 5)
            fill(painter, bar, look.line, 2.5)
            bar.setWidth(max(bar.width() * neighbour.share, 3))
            fill(painter, bar, colour, 2.5)
        if self.hasFocus():
            outline(painter, self.row(self.rank or 0).adjusted(0.5, 0.5, -0.5, -0.5), look.accent, 1)

    def tip_at(self, point: QPointF) -> str:
        if self._verdict is None or (rank := self._rank_at(point)) is None:
            return ""
        neighbour = self._verdict.neighbours[rank]
        return (
            f"{origin_of(neighbour)}, digit {neighbour.index:,}. It is labelled {neighbour.label}, and casts "
            f"{neighbour.share:.1%} of the vote. Click to compare it with yours."
        )

    def mousePressEvent(self, event: QMouseEvent) -> None:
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
        super().__init__("Nearest digits", "The training digits most like yours. Their vote is the answer.")
        self.setObjectName("neighbours")
        explain(
            self,
            "KNN, or k nearest neighbours, finds the k training digits that are closest to yours and "
            "lets them vote. One that votes against the answer has a dashed frame and a filled label.",
        )
        self.list = NeighbourList()
        self._scroll = QScrollArea(widgetResizable=True)
        self._scroll.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._scroll.setWidget(self.list)
        self.column.addWidget(self._scroll, 1)
        self.list.chosen.connect(self._reveal)

    def _reveal(self, rank: int | None) -> None:
        if rank is not None:
            self._scroll.ensureVisible(0, round(self.list.row(rank).center().y()), 0, ROW_HEIGHTS[0])
