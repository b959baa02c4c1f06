"""The Evaluate page: how well the model reads digits that it has never seen, and which it gets wrong."""

from collections.abc import Iterable, Sequence

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHBoxLayout, QHeaderView, QTableWidget, QTableWidgetItem

from gui.images import glyph_image
from gui.lab.data_menu import data_button, name_of, test_digits
from gui.lab.figure_menu import model_caption
from gui.lab.figures import Chart
from gui.lab.heat_map import HeatMap
from gui.lab.page import Page
from gui.session import Session
from gui.theme import font
from gui.tiles import TileList
from gui.widgets import Card, button, label, tooltip
from model.glyphs.digits import CLASSES, Origin
from model.lab.evaluate import NO_INK, Evaluation, evaluate
from model.progress import Progress
from model.recognizer import Recognizer

_COLUMNS = {
    "Digit": "The true label.",
    "Count": "How many test digits have it.",
    "Precision": "When the model gives this answer, how often it is right.",
    "Recall": "Of the digits with this label, how many the model reads right.",
}


class EvaluatePage(Page):
    def __init__(self, session: Session) -> None:
        explanation = (
            "The model reads labelled digits that it was not trained on. Its mistakes show what it confuses."
        )
        super().__init__(session, "Evaluate", explanation, "Evaluating")
        self.result: Evaluation | None = None
        self._listed = np.zeros(0, int)
        self.add_control("Test data", data_button(session, "test"))
        self.accuracy, self._summary = label(), label(role="muted", wrap=True)
        self.accuracy.setFont(font(36, bold=True))
        self.scores = _score_table()
        self.matrix = HeatMap("Confusion matrix", self._describe, left="True label", bottom="Read as")
        self.gallery = TileList("Digits of the chosen cell", 56)
        totals = Card("Accuracy")
        for widget in self.accuracy, self._summary, self.scores:
            totals.column.addWidget(widget)
        confusion = Card(
            "Confusion matrix", "Right answers lie on the diagonal. Choose a cell to see its digits."
        )
        confusion.column.addWidget(self.matrix, 1)
        self._examples = Card("Digits behind the numbers", " ")
        self._examples.column.addWidget(self.gallery, 1)
        self._all = button("Show all misread digits", self._list_misread)
        self._examples.column.addWidget(self._all)
        row = QHBoxLayout(self.body)
        row.setContentsMargins(0, 0, 0, 0)
        row.setSpacing(10)
        for card, stretch in (totals, 6), (confusion, 11), (self._examples, 8):
            row.addWidget(card, stretch)
        self.matrix.chosen.connect(self._list_cell)
        self.gallery.opened.connect(self._open)

    def inputs(self) -> object:
        return self._recognizer(), self.session.test_data

    def refresh(self) -> None:
        recognizer, data, space = self._recognizer(), self.session.test_data, self.space
        if recognizer is None or space is None:
            return

        def work(progress: Progress) -> Evaluation:
            digits = test_digits(data)
            # Taught digits are a fair test only for the model without them.
            untaught = (digits.origins == Origin.TAUGHT).any()
            return evaluate(
                Recognizer(space, recognizer.settings) if untaught else recognizer, digits, progress
            )

        settings = (
            f"{recognizer.settings.preset} preset, {recognizer.components} components, k = {recognizer.k}"
        )
        self.say("The scores appear here.")
        self.task.start(work, lambda result: self._show(result, settings))

    def table(self) -> Iterable[Sequence[object]]:
        assert self.result
        return self.result.table()

    def charts(self) -> list[Chart]:
        score = f"{self.accuracy.text()} right on {name_of(self.session.test_data, 'test')}"
        caption = f"{score}: {self._summary.text()} {model_caption(self.session)}"
        return [Chart("Confusion matrix", [self.matrix], caption)]

    def _recognizer(self) -> Recognizer | None:
        return self.session.recognizer if self.space and not self.session.fitting.running else None

    def _show(self, result: Evaluation, settings: str) -> None:
        self.result = result
        if not result.count:
            self.say("The model was trained on all these digits, so none is a fair test. Choose other data.")
            return
        self.accuracy.setText(_percent(result.accuracy))
        self._summary.setText(
            f"{result.errors:,} of {result.count:,} misread."
            + (f" {result.blank:,} of those had no ink." if result.blank else "")
            + (f" {result.seen:,} more were left out, being in the training data." if result.seen else "")
        )
        for digit, (count, *shares) in enumerate(
            zip(result.totals, result.precision, result.recall, strict=True)
        ):
            for column, text in enumerate((str(digit), f"{count:,}", *map(_percent, shares))):
                item = QTableWidgetItem(text)
                item.setTextAlignment(Qt.AlignmentFlag.AlignCenter)
                self.scores.setItem(digit, column, item)
        counts = result.confusion
        right = counts * np.eye(CLASSES)
        wrong = counts - right
        # Each has its own scale, or the few mistakes would be too faint to see.
        heat = right / right.max(initial=1) - 0.8 * np.sqrt(wrong / wrong.max(initial=1))
        self.matrix.name_cells(range(CLASSES), range(CLASSES))
        self.matrix.fill(heat, lambda row, column: str(counts[row, column] or ""))
        self._list_misread()
        self.present(settings)

    def _describe(self, truth: int, answer: int) -> str:
        count = self.result.confusion[truth, answer] if self.result else 0
        return f"{count:,} labelled {truth} and read as {answer}"

    def _list_misread(self) -> None:
        assert self.result
        self.matrix.choose(None)
        self._list(
            self.result.answers != self.result.digits.labels, f"{self.result.errors:,} misread (true → read)"
        )

    def _list_cell(self, truth: int, answer: int) -> None:
        assert self.result
        self._list(
            (self.result.digits.labels == truth) & (self.result.answers == answer),
            self._describe(truth, answer),
        )

    def _list(self, chosen: np.ndarray, title: str) -> None:
        assert self.result
        digits, self._listed = self.result.digits, np.flatnonzero(chosen)
        names = [
            [f"{a} → {'no ink' if b == NO_INK else b}" for b in range(NO_INK + 1)] for a in range(CLASSES)
        ]
        captions = np.array(names, object)[digits.labels[chosen], self.result.answers[chosen]].tolist()
        self.gallery.fill(captions, lambda row: glyph_image(digits.glyphs[self._listed[row]]))
        hint = " Click one to see its neighbours. Here each gets its best guess, even if Draw answers “?”."
        self._examples.subtitle.setText(f"{title}." + hint * bool(captions))
        self._all.setEnabled(self.matrix.cell is not None)

    def _open(self, row: int) -> None:
        assert self.result
        digits, index = self.result.digits, self._listed[row]
        self.session.show_glyph(digits.glyphs[index], int(digits.labels[index]))


def _percent(share: float | None) -> str:
    return "–" if share is None else f"{share:.2%}"


def _score_table() -> QTableWidget:
    table = QTableWidget(CLASSES, len(_COLUMNS))
    table.setAccessibleName("Precision and recall of each digit")
    table.setShowGrid(False)
    table.setAlternatingRowColors(True)
    table.setTabKeyNavigation(False)
    table.setFrameShape(QTableWidget.Shape.NoFrame)
    table.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
    for column, (name, meaning) in enumerate(_COLUMNS.items()):
        heading = QTableWidgetItem(name)
        heading.setToolTip(tooltip(meaning))
        table.setHorizontalHeaderItem(column, heading)
    table.verticalHeader().hide()
    for header in table.horizontalHeader(), table.verticalHeader():
        header.setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
    table.setMinimumWidth(270)
    # The percentages need more than an even share.
    for column in 2, 3:
        table.horizontalHeader().setSectionResizeMode(column, QHeaderView.ResizeMode.ResizeToContents)
    return table
