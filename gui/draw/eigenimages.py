"""The mean digit and the top principal components, with the drawing's score on each."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QBrush, QColor, QKeyEvent, QLinearGradient, QMouseEvent, QPainter, QPixmap, QRegion
from PySide6.QtWidgets import QApplication

from gui.draw.gaps import squared_gaps, sum_in_words
from gui.images import glyph_image, signed_image
from gui.labels import score_text
from gui.painting import LEFT, RIGHT, Painted, fill, outline, painting_on, tile, write
from gui.theme import Colours, colours, faded, font
from gui.widgets import Card, explain
from model.presets import FeatureKind, Preset

if TYPE_CHECKING:
    from numpy import ndarray

    from model.recognizer import Recognizer

GAP = 10
# Pictures shrink to this height, if that makes room for another row.
SMALLEST = 80
# Under each picture: a line for its number and variance, and one for each of `_headings`.
LINE = 16
# A score of this many standard deviations of the first component fills its bar.
FULL_SCORE = 1.5
# A drag of this many pixels moves a score by its own standard deviation.
DRAG = 40


class _Grip(NamedTuple):
    cell: int
    x: float
    score: float


class EigenGrid(Painted):
    opened = Signal(object)
    """With the component that was clicked, from 0, or None for the mean."""
    dragged = Signal(int, float)
    """With a component, and the score that it should have."""

    def __init__(self) -> None:
        super().__init__("The mean and the top components")
        self.setMinimumSize(160, 130)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.scores: ndarray | None = None
        self.theirs: ndarray | None = None
        self.cells: list[QRectF] = []
        """The pictures: the mean's, then the components'."""
        self._recognizer: Recognizer | None = None
        self._component: int | None = None
        self._grip: _Grip | None = None
        self._dragging = False
        self._changing = QRegion()
        # The pictures change with the model and not with the pen, so they are painted once.
        self._backdrop = QPixmap()
        self._painted_for: object = None

    def show_scores(
        self, recognizer: Recognizer | None, scores: ndarray | None, theirs: ndarray | None
    ) -> None:
        if recognizer is not self._recognizer or (theirs is None) != (self.theirs is None):
            self._painted_for = None
            self.update()
        elif scores is not self.scores or theirs is not self.theirs:
            self.update(self._changing)
        self._recognizer, self.scores, self.theirs = recognizer, scores, theirs

    def highlight(self, component: int | None) -> None:
        if component != self._component:
            self._component = component
            self.update()

    def paint(self, painter: QPainter, look: Colours, dirty: QRectF) -> None:
        if (conditions := (look, self.size(), self.devicePixelRatioF())) != self._painted_for:
            self._painted_for = conditions
            self._lay_out()
            self._paint_backdrop(look)
        painter.drawPixmap(0, 0, self._backdrop)
        framed = self.hasFocus() - 1 if self._component is None else self._component + 1
        if 0 <= framed < len(self.cells):
            outline(painter, self.cells[framed].adjusted(1, 1, -1, -1), look.accent, 2)
        if self.scores is None:
            return
        painter.setFont(font(11))
        self._paint_scores(painter, look, self.scores, 1)
        if self.theirs is not None:
            self._paint_scores(painter, look, self.theirs, 2)
            self._paint_squares(painter, look, squared_gaps(self.scores, self.theirs))

    def tip_at(self, point: QPointF) -> str:
        if (number := self._cell_at(point)) is None or self._recognizer is None:
            return ""
        if number == 0:
            return "The average of the training digits. Click to see yours built from it."
        return (
            f"Component {number} accounts for {self._recognizer.space.pca.shares[number - 1]:.1%} of how the "
            "training digits differ. The bar is your digit's score. A positive score adds ink where the "
            "picture is orange and takes it from where it is blue; a negative one does the opposite. "
            "Click to see it added, or drag sideways to change the score."
        )

    def mousePressEvent(self, event: QMouseEvent) -> None:
        cell = self._cell_at(event.position())
        if event.button() == Qt.MouseButton.LeftButton and cell is not None:
            score = float(self.scores[cell - 1]) if cell and self.scores is not None else 0
            self._grip, self._dragging = _Grip(cell, event.position().x(), score), False

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        grip = self._grip
        if grip and self._recognizer and self.scores is not None and 0 < grip.cell <= len(self.scores):
            moved = event.position().x() - grip.x
            self._dragging |= abs(moved) >= QApplication.startDragDistance()
            if self._dragging:
                deviation = float(self._recognizer.space.pca.variances[grip.cell - 1]) ** 0.5
                self.dragged.emit(grip.cell - 1, grip.score + deviation * moved / DRAG)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        grip, self._grip = self._grip, None
        if grip and not self._dragging:
            self.opened.emit(grip.cell - 1 if grip.cell else None)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if step := {Qt.Key.Key_Left.value: -1, Qt.Key.Key_Right.value: 1}.get(event.key()):
            self.opened.emit(0 if self._component is None else max(self._component + step, 0))
        elif event.key() in (Qt.Key.Key_Space, Qt.Key.Key_Return):
            self.opened.emit(None)
        else:
            super().keyPressEvent(event)

    @property
    def _headings(self) -> list[str]:
        """Of the lines of figures. They stand under the mean, which has no score."""
        return ["your score"] if self.theirs is None else ["yours", "theirs", "gap²"]

    def _cell_at(self, point: QPointF) -> int | None:
        below = (1 + len(self._headings)) * LINE
        return next(
            (n for n, cell in enumerate(self.cells) if cell.adjusted(0, 0, 0, below).contains(point)), None
        )

    def _line(self, cell: QRectF, number: int) -> QRectF:
        return QRectF(cell.left(), cell.bottom() + 2 + number * LINE, cell.width(), LINE - 2)

    def _bar(self, line: QRectF) -> QRectF:
        return QRectF(line.adjusted(0, 4, -36 * colours().text_size, -4).toRect())

    def _paint_scores(self, painter: QPainter, look: Colours, scores: ndarray, number: int) -> None:
        assert self._recognizer
        full = FULL_SCORE * float(self._recognizer.space.pca.variances[0]) ** 0.5 or 1
        negative, positive = QColor(look.diverging[1]), QColor(look.diverging[-2])
        for cell, score in zip(self.cells[1:], scores.tolist(), strict=False):
            line = self._line(cell, number)
            bar = self._bar(line).toRect()
            half = bar.width() // 2
            reach = round(min(abs(score) / full, 1) * half)
            start, colour = (0, positive) if score > 0 else (-reach, negative)
            painter.fillRect(bar.x() + half + start, bar.y(), reach, bar.height(), colour)
            write(painter, line, score_text(score), look.text, RIGHT)

    def _paint_squares(self, painter: QPainter, look: Colours, squares: ndarray) -> None:
        for cell, square in zip(self.cells[1:], squares.tolist(), strict=False):
            line = self._line(cell, 3)
            fill(painter, line, faded(look.accent, 0.45 * square / (squares.max() or 1)), 3)
            write(painter, line, f"{square:,.0f}", look.text, RIGHT)
        for place, text in enumerate(sum_in_words(squares, len(self.cells) - 1)):
            line = QRectF(0, self.height() - (2 - place) * LINE, self.width(), LINE)
            write(painter, line, text, look.text, RIGHT)

    def _lay_out(self) -> None:
        columns = max(min(int(self.width() / colours().text_size) // 74, 3), self.width() // 110, 2)
        side = (self.width() + GAP) // columns - GAP
        # At the foot is the legend, or the two lines of a sum.
        room = self.height() - (LINE + 4 if self.theirs is None else 2 * LINE)
        below = (1 + len(self._headings)) * LINE + GAP
        rows = max(round(room / (side + below)), room // (SMALLEST + below), 1)
        pitch, across = room // rows, (self.width() - side) // (columns - 1)
        count = min(rows * columns, self._recognizer.components + 1) if self._recognizer else rows * columns
        # A low picture keeps the width of its lines of text.
        height = max(min(side, pitch - below), LINE)
        self.cells = [QRectF(n % columns * across, n // columns * pitch, side, height) for n in range(count)]
        self._changing = QRegion(0, room, self.width(), 0 if self.theirs is None else 2 * LINE)
        for cell in self.cells[::columns]:
            top = round(self._line(cell, 1).top())
            self._changing += QRegion(0, top, self.width(), len(self._headings) * LINE)

    def _paint_backdrop(self, look: Colours) -> None:
        with painting_on(self.size(), self.devicePixelRatioF()) as (self._backdrop, painter):
            painter.setFont(font(11))
            if self._recognizer is None:
                for cell in self.cells:
                    tile(painter, cell, None)
                return
            space, (mean, *cells) = self._recognizer.space, self.cells
            tile(painter, mean, glyph_image(space.mean_image.clip(0, 255).astype("uint8")))
            for number, heading in enumerate(["Mean", *self._headings]):
                write(painter, self._line(mean, number), heading, look.muted, RIGHT if number else LEFT)
            for component, cell in enumerate(cells):
                tile(painter, cell, signed_image(space.eigenimages[component]))
                write(painter, self._line(cell, 0), f"PC {component + 1}", look.muted, LEFT)
                write(painter, self._line(cell, 0), f"{space.pca.shares[component]:.1%}", look.muted, RIGHT)
                for number in (1,) if self.theirs is None else (1, 2):
                    fill(painter, self._bar(self._line(cell, number)), look.tile, 2)
            if self.theirs is None:
                self._paint_legend(painter, look)

    def _paint_legend(self, painter: QPainter, look: Colours) -> None:
        line = QRectF(0, self.height() - LINE, self.width(), LINE)
        bar = line.adjusted(56 * look.text_size, 5, -56 * look.text_size, -5)
        gradient = QLinearGradient(bar.topLeft(), bar.topRight())
        for stop, colour in enumerate(look.diverging):
            gradient.setColorAt(stop / (len(look.diverging) - 1), QColor(colour))
        fill(painter, bar, QBrush(gradient), 3)
        write(painter, line, "less ink", look.muted, LEFT)
        write(painter, line, "more ink", look.muted, RIGHT)


class EigenimagesPanel(Card):
    def __init__(self) -> None:
        super().__init__("Eigen-images", " ")
        self.setObjectName("eigenimages")
        self.grid = EigenGrid()
        self.column.addSpacing(4)
        self.column.addWidget(self.grid, 1)

    def describe(self, preset: Preset) -> None:
        regressed = ", pictured by regression" * (preset.features is not FeatureKind.PIXELS)
        self.subtitle.setText(f"The main ways that digits differ{regressed}. Click or drag one.")
        explain(
            self,
            "PCA, or principal component analysis, finds the patterns along which the training digits’ "
            f"{preset.features.value} differ most. Your digit becomes a short list of scores, one for each "
            f"pattern, and “nearest” is measured on those. {preset.words.eigenimages}",
        )
