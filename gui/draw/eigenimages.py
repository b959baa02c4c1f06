"""The mean digit and the top principal components, with the drawing's score on each."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtCore import QPointF, QRect, QRectF
from PySide6.QtGui import QBrush, QColor, QLinearGradient, QPainter, QPixmap, QRegion

from gui.images import glyph_image, signed_image
from gui.painting import LEFT, RIGHT, Painted, fill, painting_on, tile, write
from gui.theme import Colours, colours, font
from gui.widgets import Card, explain
from model.presets import Preset

if TYPE_CHECKING:
    from numpy import ndarray

    from model.recognizer import Recognizer

GAP = 10
# Under each picture: a line for its number and variance, and one for the score.
LINE = 16
LEGEND = 20
# A score of this many standard deviations of the first component fills its bar.
FULL_SCORE = 1.5


class EigenGrid(Painted):
    def __init__(self) -> None:
        super().__init__("The mean and the top components")
        self.setMinimumSize(160, 130)
        self.scores: ndarray | None = None
        self._recognizer: Recognizer | None = None
        self._cells: list[QRectF] = []
        self._score_lines: list[tuple[QRectF, QRect]] = []
        self._scores_region = QRegion()
        # The pictures change with the model and not with the pen, so they are painted once.
        self._backdrop = QPixmap()
        self._painted_for: object = None

    def show_scores(self, recognizer: Recognizer | None, scores: ndarray | None) -> None:
        self.scores = scores
        if recognizer is not self._recognizer:
            self._recognizer = recognizer
            self._painted_for = None
            self.update()
        self.update(self._scores_region)

    def paint(self, painter: QPainter, look: Colours, dirty: QRectF) -> None:
        if (conditions := (look, self.size(), self.devicePixelRatioF())) != self._painted_for:
            self._painted_for = conditions
            self._lay_out()
            self._paint_backdrop(look)
        painter.drawPixmap(0, 0, self._backdrop)
        if self.scores is None or self._recognizer is None:
            return
        full = FULL_SCORE * float(self._recognizer.space.pca.variances[0]) ** 0.5 or 1
        negative, positive = QColor(look.diverging[1]), QColor(look.diverging[-2])
        painter.setFont(font(11))
        for (line, bar), score in zip(self._score_lines, self.scores.tolist(), strict=False):
            half = bar.width() // 2
            reach = round(min(abs(score) / full, 1) * half)
            start, colour = (0, positive) if score > 0 else (-reach, negative)
            painter.fillRect(bar.x() + half + start, bar.y(), reach, bar.height(), colour)
            write(painter, line, f"{round(score):+}".replace("-", "−"), look.text, RIGHT)

    def tip_at(self, point: QPointF) -> str:
        number = next((number for number, cell in enumerate(self._cells) if cell.contains(point)), None)
        if number is None or self._recognizer is None:
            return ""
        if number == 0:
            return "The average of the training digits. Each digit is this, plus some of each component."
        return (
            f"Component {number} accounts for {self._recognizer.space.pca.shares[number - 1]:.1%} of how the "
            "training digits differ. The bar is your digit's score. A positive score adds ink where the "
            "picture is orange and takes it from where it is blue; a negative one does the opposite."
        )

    def _lay_out(self) -> None:
        columns = max(min(int(self.width() / colours().text_size) // 74, 3), self.width() // 110, 2)
        side = (self.width() + GAP) // columns - GAP
        room, below = self.height() - LEGEND, 2 * LINE + GAP
        rows = max(round(room / (side + below)), 1)
        side = min(side, room // rows - below)
        across = (self.width() - side) // (columns - 1)
        count = min(rows * columns, self._recognizer.components + 1) if self._recognizer else rows * columns
        self._cells = [
            QRectF(n % columns * across, n // columns * (room // rows), side, side) for n in range(count)
        ]
        lines = [QRectF(cell.left(), cell.bottom() + LINE + 1, side, LINE - 2) for cell in self._cells[1:]]
        self._score_lines = [
            (line, line.adjusted(0, 4, -36 * colours().text_size, -4).toRect()) for line in lines
        ]
        self._scores_region = QRegion()
        for line in lines:
            self._scores_region += QRegion(0, round(line.top()), self.width(), LINE)

    def _paint_backdrop(self, look: Colours) -> None:
        with painting_on(self.size(), self.devicePixelRatioF()) as (self._backdrop, painter):
            painter.setFont(font(11))
            if self._recognizer is None:
                for cell in self._cells:
                    tile(painter, cell, None)
                return
            space = self._recognizer.space
            for number, cell in enumerate(self._cells):
                caption = QRectF(cell.left(), cell.bottom() + 2, cell.width(), LINE)
                if number == 0:
                    tile(painter, cell, glyph_image(space.mean_image.clip(0, 255).astype("uint8")))
                    write(painter, caption, "Mean", look.muted, LEFT)
                    continue
                tile(painter, cell, signed_image(space.eigenimages[number - 1]))
                write(painter, caption, f"PC {number}", look.muted, LEFT)
                write(painter, caption, f"{space.pca.shares[number - 1]:.1%}", look.muted, RIGHT)
                fill(painter, QRectF(self._score_lines[number - 1][1]), look.tile, 2)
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
        super().__init__(
            "Eigen-images", "The main ways that digits differ, their share of the variance, and your score."
        )
        self.setObjectName("eigenimages")
        self.grid = EigenGrid()
        self.column.addSpacing(4)
        self.column.addWidget(self.grid, 1)

    def describe(self, preset: Preset) -> None:
        explain(
            self,
            "PCA, or principal component analysis, finds the patterns along which the training digits’ "
            f"{preset.features.value} differ most. Your digit becomes a short list of scores, one for each "
            f"pattern, and “nearest” is measured on those.\nThe pictures: {preset.words.eigenimages}",
        )
