"""The rival, and one scale for how near it, the neighbours and the limit are."""

from __future__ import annotations

from math import isfinite
from typing import TYPE_CHECKING

from PySide6.QtCore import QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPen, QResizeEvent
from PySide6.QtWidgets import QMenu, QPushButton, QSizePolicy

from gui.images import glyph_image
from gui.labels import LABELS, distance_text, winner_of
from gui.painting import CENTRE, LEFT, RIGHT, Painted, fill, outline, tile, write
from gui.theme import Colours, colours, faded, font
from gui.widgets import explain

if TYPE_CHECKING:
    from model.method.verdict import Neighbour, Verdict

LINE = 15
PICTURE = 60
BUTTON = 26
# The scale runs to this many times the furthest thing on it, which is mostly the limit, so it stands still.
BEYOND = 1.1


class RivalRow(Painted):
    clicked = Signal()

    def __init__(self, questions: QMenu) -> None:
        super().__init__("The rival")
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self.rival: Neighbour | None = None
        self._chosen = False
        # In no layout, or each new rival would have the whole window laid out again.
        self.question = QPushButton("Why not…", self)
        self.question.setMenu(questions)
        self.question.setProperty("role", "question")
        self.question.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        explain(self.question, "Ask about another digit. This teaches nothing.")

    def show_rival(self, rival: Neighbour | None, chosen: bool) -> None:
        self.rival, self._chosen = rival, chosen
        self.question.setText(f"Why not {rival.label}?" if rival else "Why not…")
        self.setAccessibleDescription(", ".join(self._lines()))
        self.update()

    def sizeHint(self) -> QSize:
        return QSize(PICTURE, max(PICTURE + 8, round(BUTTON + 2 * LINE * colours().text_size) + 6))

    def resizeEvent(self, event: QResizeEvent) -> None:
        left = PICTURE + 12
        self.question.setGeometry(left, 3, min(self.width() - left, round(116 * colours().text_size)), BUTTON)

    def paint(self, painter: QPainter, look: Colours, dirty: QRectF) -> None:
        if self._chosen:
            fill(painter, QRectF(self.rect()), faded(look.accent, 0.16), 8)
        square = QRectF(4, (self.height() - PICTURE) // 2, PICTURE, PICTURE)
        tile(painter, square, glyph_image(self.rival.glyph) if self.rival else None)
        if self.rival:
            outline(painter, square, look.warning, 1.5)
        painter.setFont(font(11))
        line = QRectF(square.right() + 10, BUTTON + 3, 0, LINE * look.text_size)
        for place, text in enumerate(self._lines()):
            write(painter, line.translated(0, place * line.height()), text, look.muted, LEFT)

    def tip_at(self, point: QPointF) -> str:
        return (
            "The rival is the nearest example of another digit. It has no vote unless it is among the k "
            "nearest. Click to compare it with yours."
        )

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and self.rival:
            self.clicked.emit()

    def _lines(self) -> list[str]:
        if self.rival is None:
            return []
        vote = f"has {self.rival.share:.0%} of the vote" if self.rival.share else "has no vote"
        return [f"Rival, {vote}", f"distance {distance_text(self.rival.distance)}"]


class DistanceScale(Painted):
    def __init__(self) -> None:
        super().__init__("Distances of the neighbours, the rival and the limit")
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        explain(
            self,
            "How far from your digit each neighbour (a dot) and the rival (a ring) are. The nearer the ring "
            "is to the dots, the narrower the win. If even the nearest is past the limit, it is no digit.",
        )
        self._verdict: Verdict | None = None
        self._rival: Neighbour | None = None

    def show_distances(self, verdict: Verdict | None, rival: Neighbour | None) -> None:
        self._verdict, self._rival = verdict, rival
        self.update()

    def sizeHint(self) -> QSize:
        return QSize(PICTURE, round(2 * LINE * colours().text_size) + 14)

    def paint(self, painter: QPainter, look: Colours, dirty: QRectF) -> None:
        paint_scale(painter, look, QRectF(self.rect()), self._verdict, self._rival)


def paint_scale(
    painter: QPainter, look: Colours, area: QRectF, verdict: Verdict | None, rival: Neighbour | None
) -> None:
    line, middle = LINE * look.text_size, round(area.center().y())
    axis = QRectF(area.left() + 6, middle - 2, area.width() - 12, 4)
    fill(painter, axis, look.line if verdict else look.tile, 2)
    if verdict is None:
        return
    # With one training example there is no usual distance, and so no limit.
    furthest = [verdict.limit, verdict.neighbours[-1].distance, rival.distance if rival else 0]
    end = BEYOND * max(filter(isfinite, furthest)) or 1

    def x_of(distance: float) -> float:
        return axis.left() + axis.width() * distance / end

    def caption(text: str, x: float, top: float, colour: str, align: float) -> None:
        width = painter.fontMetrics().horizontalAdvance(text)
        left = min(max(x - align * width, area.left()), area.right() - width)
        write(painter, QRectF(left, top, width, line), text, colour, LEFT)

    above, below, winner = middle - 7 - line, middle + 7, winner_of(verdict)
    painter.setFont(font(11))
    if isfinite(verdict.limit):
        fill(painter, QRectF(x_of(verdict.limit) - 1, middle - 7, 2, 14), look.muted, 1)
        caption(f"limit {distance_text(verdict.limit)}", x_of(verdict.limit), below, look.muted, CENTRE)
    if verdict.limit > end / 2:
        caption("distance 0", area.left(), below, look.muted, LEFT)
    for each in verdict.neighbours:
        colour = faded(look.accent if each.label == winner else look.warning, 0.7)
        fill(painter, QRectF(x_of(each.distance) - 3.5, middle - 3.5, 7, 7), colour, 3.5)
    painter.setFont(font(12, bold=True))
    nearest = next(each.distance for each in verdict.neighbours if each.label == winner)
    # The two labels lean apart, so that both can be read in a narrow win.
    lean = RIGHT if rival is None or nearest <= rival.distance else LEFT
    caption(LABELS[winner], x_of(nearest), above, look.accent, lean)
    if rival:
        caption(str(rival.label), x_of(rival.distance), above, look.warning, 1 - lean)
        painter.setPen(QPen(QColor(look.warning), 2))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawEllipse(QPointF(x_of(rival.distance), middle), 5.5, 5.5)
