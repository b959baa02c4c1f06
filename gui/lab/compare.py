"""The Compare page: PCA + KNN beside three Keras models."""

from collections.abc import Iterable, Sequence

from PySide6.QtWidgets import QHBoxLayout, QVBoxLayout

from gui.lab.bars import Bars, NamedBars
from gui.lab.data_menu import data_button, name_of, test_digits
from gui.lab.figure_menu import training_source
from gui.lab.figures import Chart
from gui.lab.lines import Line, Lines
from gui.lab.page import Page, spin
from gui.session import Session
from gui.widgets import Card, button, label
from model.keras_process import KERAS_ABSENT, has_keras
from model.lab.compare import MAX_EPOCHS, Comparison, compare, duration
from model.progress import Progress


class ComparePage(Page):
    def __init__(self, session: Session) -> None:
        explanation = "Each preset and three Keras models take the same test. Shorter bars are better."
        super().__init__(session, "Compare", explanation, "Comparing")
        self.result: Comparison | None = None
        self.epochs = spin(
            "Cut each Keras model short after this many epochs; 0 for no limit", 0, MAX_EPOCHS, 0
        )
        self.epochs.setSpecialValueText("none")
        self.epochs.setEnabled(has_keras())
        self.run = button("Run", self._run, "primary")
        self.add_control("Training data", data_button(session, "train"))
        self.add_control("Test data", data_button(session, "test"))
        self.add_control("Limit on epochs", self.epochs)
        self.controls.addWidget(self.run)
        self.errors = NamedBars("Error", "%", 100, "{:.2%}".format)
        self.training = Bars("Training time", "s", 1, duration)
        self.reading = Bars("Time for one digit", "ms", 1000, duration)
        self.learning = Lines("Keras models as they learn", "Error", "Epochs")
        self._summary = label(role="muted", wrap=True)
        row = QHBoxLayout()
        row.setSpacing(16)
        for bars, share in (self.errors, 5), (self.training, 2), (self.reading, 2):
            row.addWidget(bars, share)
        card = Card()
        card.column.addWidget(self._summary)
        card.column.addLayout(row, 3)
        card.column.addWidget(self.learning, 2)
        column = QVBoxLayout(self.body)
        column.setContentsMargins(0, 0, 0, 0)
        column.addWidget(card)

    def inputs(self) -> object:
        session = self.session
        return session.training_data, session.test_data, session.taught, session.settings

    def refresh(self) -> None:
        waiting = (
            "The Keras models train until they stop improving: on all of MNIST, for five to ten minutes. "
            "The results are then kept."
        )
        self.say(f"Choose Run to train and test each model.\n{waiting if has_keras() else KERAS_ABSENT}")

    def retry(self) -> None:
        self._run()

    def table(self) -> Iterable[Sequence[object]]:
        assert self.result
        return self.result.table()

    def charts(self) -> list[Chart]:
        assert self.result
        source = training_source(self.session)
        data = f"Training data{source}. " * bool(source)
        summary = (
            f"{data}Test data: {name_of(self.session.test_data, 'test')}. {' '.join(self.result.summary())}"
        )
        rows = [f"{s.model}: {s.description}, on {s.trained_on}." for s in self.result.models if s.epochs]
        unfinished = [f"{name}: unfinished." for name in list(self.result.learning)[len(rows) :]]
        learning = " ".join([f"{data}Error on a held-out tenth of the training digits.", *rows, *unfinished])
        return [
            Chart("Models compared", [self.errors, self.training, self.reading], summary, (3, 1, 1), 1000),
            *[Chart("Keras models as they learn", [self.learning], learning)] * bool(self.result.learning),
        ]

    def _run(self) -> None:
        session, epochs = self.session, self.epochs.value() or MAX_EPOCHS
        own, data, taught, settings = (
            session.training_data,
            session.test_data,
            session.taught,
            session.settings,
        )

        def work(progress: Progress) -> Comparison:
            def so_far(part: Comparison) -> None:
                self.task.post(lambda: self._show(part))

            return compare(
                own.digits if own else None, test_digits(data), taught, settings, epochs, progress, so_far
            )

        self.say("Each model appears here as it finishes.")
        self.task.start(work, self._show)

    def _show(self, result: Comparison) -> None:
        self.result, models = result, result.models
        self.errors.models = models
        self.errors.fill([score.error_rate for score in models])
        self.training.fill([score.training_seconds for score in models])
        self.reading.fill([score.seconds_per_digit for score in models])
        self.learning.setVisible(bool(result.learning))
        curves = enumerate(result.learning.items())
        self.learning.fill(
            [
                Line(f"{name}, held out", style, range(1, len(errors) + 1), errors)
                for style, (name, errors) in curves
            ],
            log_y=True,
        )
        self._summary.setText(" ".join([*result.summary(), result.note]))
        self.present()
