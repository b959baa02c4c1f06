"""The Evaluate page: how well the model reads digits that it has never seen, and which it gets wrong."""

from collections.abc import Iterable, Sequence
from dataclasses import astuple, dataclass
from pathlib import Path

import numpy as np
from PySide6.QtWidgets import QGridLayout, QScrollArea, QSizePolicy, QWidget

from gui.images import glyph_image
from gui.lab.data_menu import HOLD_OUT_HINT, data_button, lacks_test_data, name_of, test_digits
from gui.lab.figure_menu import model_caption, training_source
from gui.lab.figures import Chart
from gui.lab.heat_map import HeatMap
from gui.lab.page import Page
from gui.lab.scores import Scores
from gui.lab.stepper import Case, Stepper
from gui.session import Session
from gui.tasks import Queue
from gui.tiles import TileList
from gui.widgets import Card, ask_where_to_save, button, counted, label, row
from model.data.data_set import DataSet, Places
from model.data.source import MNIST
from model.glyphs.digits import CLASSES, Origin
from model.lab.evaluate import NO_INK, Evaluation, FileScore, evaluate, misread_table
from model.progress import Progress
from model.recognizer import Recognizer
from model.storage.output import check_outputs, write_csv

# In a lower window the cards scroll, since the matrix could not be read.
LEAST_HEIGHT = 460


@dataclass(frozen=True, eq=False)
class _Outcome:
    recognizer: Recognizer
    result: Evaluation
    places: Places
    """Of the digits that were scored."""
    files: list[FileScore]


class EvaluatePage(Page):
    def __init__(self, session: Session) -> None:
        explanation = (
            "The model reads labelled digits that it was not trained on. Its mistakes show what it confuses."
        )
        super().__init__(session, "Evaluate", explanation, "Evaluating")
        self._outcome: _Outcome | None = None
        self._listed = np.zeros(0, int)
        self._lists = Queue(self)
        self._lists.failed.connect(session.warn)
        self.add_control("Test data", data_button(session, "test"))
        self.scores = Scores()
        self.hint = label(HOLD_OUT_HINT, "warning", wrap=True)
        self.scores.column.insertWidget(self.scores.column.indexOf(self.scores.grouping), self.hint)
        self.matrix = HeatMap("Confusion matrix", self._describe, left="True label", bottom="Read as")
        # The cards would otherwise scroll to give it the size that it prefers.
        self.matrix.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        confusion = Card(
            "Confusion matrix", "Right answers lie on the diagonal. Choose a cell to see its digits."
        )
        confusion.column.addWidget(self.matrix, 1)
        self.gallery = TileList("Digits of the chosen cell", 56)
        self._examples = Card("Digits behind the numbers", " ")
        self._examples.column.addWidget(self.gallery, 1)
        self.all = button("Show All Misread", self._list_misread)
        self.export_list = button(
            "Export Misread…", self._ask_for_list, tip="Save a list of all the misread digits as CSV."
        )
        self._examples.column.addLayout(row(self.all, self.export_list))
        self.stepper = Stepper(session)
        cards = QWidget(minimumHeight=LEAST_HEIGHT)
        scroll = QScrollArea(widgetResizable=True)
        scroll.setWidget(cards)
        self.body.setLayout(row(scroll))
        grid = QGridLayout(cards)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(10)
        grid.addWidget(self.scores, 0, 0, 2, 1)
        grid.addWidget(confusion, 0, 1)
        grid.addWidget(self._examples, 0, 2)
        grid.addWidget(self.stepper, 1, 1, 1, 2)
        grid.setRowStretch(0, 1)
        for column, stretch in enumerate((7, 10, 8)):
            grid.setColumnStretch(column, stretch)
        self.matrix.chosen.connect(self._list_cell)
        self.scores.file_chosen.connect(self._list_file)
        self.gallery.selectionModel().currentChanged.connect(self._show_current)
        self.gallery.doubleClicked.connect(self.stepper.open_on_draw)
        self.stepper.stepped.connect(lambda step: self._go_to(self.gallery.currentIndex().row() + step))

    @property
    def result(self) -> Evaluation:
        assert self._outcome
        return self._outcome.result

    def inputs(self) -> object:
        return self._recognizer(), self.session.test_data

    def refresh(self) -> None:
        recognizer, data, space = self._recognizer(), self.session.test_data, self.space
        if recognizer is None or space is None:
            return

        def work(progress: Progress) -> _Outcome:
            test = data or DataSet(MNIST, test_digits(None))
            # Taught digits are a fair test only for the model without them.
            untaught = (test.digits.origins == Origin.TAUGHT).any()
            tested = Recognizer(space, recognizer.settings) if untaught else recognizer
            result = evaluate(tested, test.digits, progress)
            return _Outcome(tested, result, test.places[~result.left_out], result.by_file(test.places))

        self.say("The scores appear here.")
        self.task.start(work, self._show)

    def table(self) -> Iterable[Sequence[object]]:
        assert self._outcome
        if self.scores.by_file:
            return [["file", "count", "misread", "left out", "accuracy"], *map(astuple, self._outcome.files)]
        return self.result.table()

    def charts(self) -> list[Chart]:
        score = f"{self.scores.accuracy.text()} right on {name_of(self.session.test_data, 'test')}"
        caption = f"{score}: {self.scores.summary.text()} {model_caption(self.session)}"
        return [Chart("Confusion matrix", [self.matrix], caption)]

    def _recognizer(self) -> Recognizer | None:
        return self.session.recognizer if self.space and not self.session.fitting.running else None

    def _show(self, outcome: _Outcome) -> None:
        self._outcome, recognizer, result = outcome, outcome.recognizer, outcome.result
        if not result.count:
            self.say(
                "The model was trained on all these digits, so none is a fair test. "
                "Under Test data, choose other data, or Hold Out."
            )
            return
        test = self.session.test_data
        settings = (
            f"{recognizer.settings.preset} preset",
            counted(recognizer.components, "component"),
            f"k = {recognizer.k}",
            f"{recognizer.settings.voting} vote",
        )
        trained = f"{recognizer.space.digits}{training_source(self.session)}"
        self.scores.show_result(
            result, outcome.files, (str(test), len(result.left_out)), (*settings, trained)
        )
        self.hint.setVisible(lacks_test_data(self.session))
        counts = result.confusion
        right = counts * np.eye(CLASSES)
        wrong = counts - right
        # Each has its own scale, or the few mistakes would be too faint to see.
        heat = right / right.max(initial=1) - 0.8 * np.sqrt(wrong / wrong.max(initial=1))
        self.matrix.name_cells(range(CLASSES), range(CLASSES))
        self.matrix.fill(heat, lambda row, column: str(counts[row, column] or ""))
        self.export_list.setEnabled(result.errors > 0)
        self._list_misread()
        self.present(", ".join(settings))

    def _describe(self, truth: int, answer: int) -> str:
        count = self.result.confusion[truth, answer] if self._outcome else 0
        return f"{count:,} labelled {truth} and read as {answer}"

    def _list_misread(self) -> None:
        self.matrix.choose(None)
        self.scores.table.clearSelection()
        self._list(self.result.misread, f"{self.result.errors:,} misread")
        self.all.setEnabled(False)

    def _list_cell(self, truth: int, answer: int) -> None:
        self.scores.table.clearSelection()
        chosen = (self.result.digits.labels == truth) & (self.result.answers == answer)
        self._list(np.flatnonzero(chosen), self._describe(truth, answer))

    def _list_file(self, file: int) -> None:
        assert self._outcome
        self.matrix.choose(None)
        places, misread = self._outcome.places, self.result.misread
        rows = misread[places.files[misread] == file]
        self._list(rows, f"{len(rows):,} misread in {places.names[file]}")

    def _list(self, rows: np.ndarray, title: str) -> None:
        digits, self._listed = self.result.digits, rows
        names = [[f"{a} → {_answer(b)}" for b in range(NO_INK + 1)] for a in range(CLASSES)]
        texts = np.array(names, object)[digits.labels[rows], self.result.answers[rows]]
        texts[self.result.tied[rows]] += " tie"
        captions = texts.tolist()
        self.gallery.fill(captions, lambda place: glyph_image(digits.glyphs[rows[place]]))
        self._examples.subtitle.setText(title + " (true → read)" * bool(captions) + ".")
        self.all.setEnabled(True)
        if captions:
            self._go_to(0)
        else:
            self._show_current()

    def _go_to(self, place: int) -> None:
        self.gallery.setCurrentIndex(self.gallery.captions.index(place))

    def _show_current(self) -> None:
        assert self._outcome
        place, count, case = self.gallery.currentIndex().row(), len(self._listed), None
        if 0 <= place < count:
            index, places, digits = self._listed[place], self._outcome.places, self.result.digits
            tie = ", the lower digit of a tie" if self.result.tied[index] else ""
            words = (
                f"{place + 1:,} of {count:,}: read as {_answer(self.result.answers[index])}{tie}. "
                f"Number {places.numbers[index]:,} in {places.names[places.files[index]]}."
            )
            case = Case(digits.glyphs[index], int(digits.labels[index]), words)
        self.stepper.show_case(self._outcome.recognizer, case, first=place == 0, last=place == count - 1)

    def _ask_for_list(self) -> None:
        outcome = self._outcome
        assert outcome
        inputs = [Path(data.spec) for data in (self.session.training_data, self.session.test_data) if data]
        if path := ask_where_to_save(self, "Export Misread Digits", "misread.csv", "*.csv"):

            def work(progress: Progress) -> None:
                check_outputs([path], inputs)
                write_csv(path, misread_table(outcome.recognizer, outcome.result, outcome.places))

            self._lists.start(work, lambda _: self.session.tell(f"Saved {path.name}"))


def _answer(answer: int) -> str:
    return "no ink" if answer == NO_INK else str(answer)
