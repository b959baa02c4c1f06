"""Under the canvas: the answer, the vote, and what the model saw."""

from __future__ import annotations

from functools import lru_cache, partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QFontMetrics, QPainter, QPaintEvent, QPixmap, QResizeEvent
from PySide6.QtWidgets import QHBoxLayout, QLabel, QSizePolicy, QToolButton, QVBoxLayout, QWidget

from gui.draw.assessment import Assessment
from gui.draw.figure import Figure
from gui.labels import LABELS, winner_of
from gui.painting import LEFT, Painted, fill, painting_on, write
from gui.theme import Colours, colours, font
from gui.widgets import Card, OneLine, explain, label, row, tooltip
from model.presets import Preset

if TYPE_CHECKING:
    from model.method.verdict import Verdict
    from model.recognizer import Recognizer

# The answer's type shrinks between these sizes, in pixels, to fit.
TYPE_SIZES = 14, 64
LINE = 18
BAR = 12
KEY = 16
# Room for "100" above a bar.
FIGURES = 22


class AnswerLabel(QLabel):
    """Its text is the reading and nothing else, however it has to be shrunk or cut to be shown."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setObjectName("answer")
        self.setAccessibleDescription("The answer")
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.part: str | None = None
        self.whole = False
        """Whether to show all of the text, even if a part is singled out."""

    def single_out(self, part: str | None) -> None:
        """Show only this part of a reading that stands whole elsewhere."""
        if part != self.part:
            self.part = part
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        text = self.text() if self.part is None or self.whole else self.part
        lines, (smallest, largest) = text.splitlines() or ["–"], TYPE_SIZES
        needed = QFontMetrics(font(largest, bold=True)).size(0, "\n".join(line[:40] for line in lines[:6]))
        scale = min((self.width() - 4) / needed.width(), self.height() / needed.height())
        with QPainter(self) as painter:
            painter.fillRect(event.rect(), QColor(colours().card))
            # In steps, so that Qt has few fonts to load and keep.
            painter.setFont(font(min(max(int(largest * scale) // 4 * 4, smallest), largest), bold=True))
            painter.setPen(colours().text if text else colours().line)
            metrics = painter.fontMetrics()
            last = max(self.height() // metrics.height(), 1) - 1
            if lines[last + 1 :]:
                lines[last:] = [f"{lines[last]} …"]
            cut = (metrics.elidedText(line, Qt.TextElideMode.ElideRight, self.width()) for line in lines)
            painter.drawText(self.rect(), Qt.AlignmentFlag.AlignVCenter, "\n".join(cut))


class AnswerRoom(QWidget):
    """Holds the label outside any layout, or each new answer would have the whole window laid out again."""

    def __init__(self) -> None:
        super().__init__()
        self.label = AnswerLabel(self)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.label.resize(event.size())


class Remarks(Painted):
    """Two short lines that change with every pen move, which would have a label redo the layout."""

    def __init__(self) -> None:
        super().__init__("Confidence")
        explain(self, "How often answers like this one are right. A close call names its runner-up.")
        self.setFixedHeight(2 * LINE)
        self.setMinimumWidth(140)
        self._said = Assessment([])

    @property
    def lines(self) -> list[str]:
        return self._said.lines

    def say(self, assessment: Assessment) -> None:
        if assessment != self._said:
            self._said = assessment
            self.setAccessibleName(". ".join(self.lines))
            self.update()

    def tip_at(self, point: QPointF) -> str:
        return self._said.in_full

    def paint(self, painter: QPainter, look: Colours, dirty: QRectF) -> None:
        painter.setFont(font(13, bold=True))
        colour = look.warning if self._said.doubtful else look.muted
        write(painter, QRectF(0, 0, self.width(), LINE), "".join(self.lines[:1]), colour, LEFT)
        painter.setFont(font(13))
        write(painter, QRectF(0, LINE, self.width(), LINE), "".join(self.lines[1:2]), look.muted, LEFT)


class Votes(Painted):
    def __init__(self) -> None:
        super().__init__("The vote for each digit")
        self.shares = [0.0] * len(LABELS)
        self._winner = 0

    def show_verdict(self, verdict: Verdict | None) -> None:
        shares = verdict.votes.round(3).tolist() if verdict else [0.0] * len(LABELS)
        if shares != self.shares:
            self.shares, self._winner = shares, winner_of(verdict) if verdict else 0
            self.update()

    def paint(self, painter: QPainter, look: Colours, dirty: QRectF) -> None:
        painter.setFont(font(11))
        step = self.width() / len(self.shares)
        empty = _empty_bar(self.height() - LINE + 2, self.devicePixelRatioF(), look)
        for place, share in enumerate(self.shares):
            bar = QRectF(round((place + 0.5) * step) - BAR / 2, LINE - 2, BAR, self.height() - LINE + 2)
            painter.drawPixmap(bar.topLeft(), empty)
            if share:
                left = min(max(bar.center().x() - FIGURES / 2, 0), self.width() - FIGURES)
                write(painter, QRectF(left, 0, FIGURES, LINE - 3), f"{share * 100:.0f}", look.muted)
                bar.setTop(bar.bottom() - max(share * bar.height(), 2))
                fill(painter, bar, look.accent if share == self.shares[self._winner] else look.warning, 4)


@lru_cache(1)
def _empty_bar(height: int, pixel_ratio: float, look: Colours) -> QPixmap:
    with painting_on(QSize(BAR, height), pixel_ratio) as (pixmap, painter):
        fill(painter, QRectF(0, 0, BAR, height), look.tile, 4)
    return pixmap


class AnswerPanel(Card):
    corrected = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Answer")
        self.setFixedHeight(146)
        room = AnswerRoom()
        self.answer, self.remarks, self.votes = room.label, Remarks(), Votes()
        self.glyph = Figure(
            "28 × 28", "The picture that the model got: your ink, scaled and centred as MNIST's is."
        )
        self.straightened = Figure(
            "Straightened", "With its slant removed and its size evened out: what the eigen-images rebuild."
        )
        self.rebuilt = Figure("Rebuilt", "")
        self.keys = [self._key(digit) for digit in range(10)]
        verdict = QVBoxLayout()
        verdict.setSpacing(0)
        verdict.addWidget(room, 1)
        verdict.addWidget(self.remarks)
        vote = QVBoxLayout()
        vote.setSpacing(1)
        vote.addWidget(self.votes, 1)
        no_digit = label(LABELS[-1], "muted")
        no_digit.setAlignment(Qt.AlignmentFlag.AlignCenter)
        no_digit.setMinimumWidth(KEY)
        under = row(*self.keys, no_digit, spacing=0)
        for place in range(len(LABELS)):
            under.setStretch(place, 1)
        vote.addLayout(under)
        self.hint = OneLine("hint")
        self.hint.setAlignment(Qt.AlignmentFlag.AlignCenter)
        vote.addWidget(self.hint)
        figures = row(self.glyph, self.straightened, self.rebuilt, spacing=6)
        for figure in self.glyph, self.straightened, self.rebuilt:
            figure.setMaximumWidth(100)
        across = QHBoxLayout()
        across.setSpacing(12)
        across.addLayout(verdict, 13)
        across.addLayout(vote, 20)
        across.addLayout(figures, 23)
        self.column.addLayout(across)

    def show_text(self, text: str, whole: bool) -> None:
        if (text, whole) != (self.answer.text(), self.answer.whole):
            self.answer.whole = whole
            self.answer.update()
            self.answer.setText(text)
            self.answer.setToolTip(tooltip(text[:2000]))

    def describe(self, preset: Preset, vote: str) -> None:
        others = " The bar over “?” is that of the examples that are no digits." * preset.non_digits
        explain(self.votes, f"Each digit’s share of the vote, in percent. {vote}{others}")
        explain(self.rebuilt, f"Your digit {preset.words.rebuilt} More components give a closer likeness.")

    def offer_teaching(self, offered: bool, hint: str) -> None:
        if hint != self.hint.text():
            self.hint.setText(hint)
        if self.keys[0].isEnabled() != offered:
            for key in self.keys:
                key.setEnabled(offered)

    def show_verdict(
        self, own: Verdict | None, verdict: Verdict | None, recognizer: Recognizer | None
    ) -> None:
        """The `verdict` is the drawing's `own`, unless the user has moved its scores."""
        self.votes.show_verdict(verdict)
        straightens = recognizer is not None and recognizer.space.extract.straightens
        self.straightened.setVisible(straightens)
        if own is None or verdict is None or recognizer is None:
            for figure in self.glyph, self.straightened, self.rebuilt:
                figure.show_pixels(None)
            return
        self.glyph.show_pixels(own.glyph)
        self.straightened.show_pixels(recognizer.space.straightened(own.glyph) if straightens else None)
        self.rebuilt.show_pixels(recognizer.space.rebuild(verdict.scores))

    def _key(self, digit: int) -> QToolButton:
        key = QToolButton()
        key.setText(str(digit))
        key.setProperty("role", "key")
        key.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        key.setMinimumWidth(KEY)
        key.setAccessibleName(f"Teach it as {digit}")
        explain(key, f"Teach the recognizer that this is a {digit} (or press {digit})".replace("a 8", "an 8"))
        key.clicked.connect(partial(self.corrected.emit, digit))
        return key
