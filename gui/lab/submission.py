"""The dialog that writes a Kaggle submission."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QFileDialog, QGridLayout, QLineEdit, QWidget

from gui.lab.data_menu import FILES
from gui.session import Session
from gui.strip import TaskStrip
from gui.tasks import Task
from gui.widgets import ask_where_to_save, button, label
from model.errors import InputError
from model.progress import Progress


class SubmissionDialog(QDialog):
    """Does what `eigendigit predict` does, with the window's settings. Closing it cancels."""

    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent)
        self.setWindowTitle("Kaggle Submission")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setMinimumWidth(640)
        self._session = session
        self.task = Task(self)
        self.strip = TaskStrip(self.task, "Predicting", retry=self._start)
        self._output = Path()
        self.test = QLineEdit(placeholderText="test.csv")
        self.train = QLineEdit(placeholderText="train.csv; without it, the preset’s own digits")
        self.train.setText(session.training_data.spec if session.training_data else "")
        self.write = button("Write Submission…", self._ask_output, "primary")
        self.write.setEnabled(False)
        self.test.textChanged.connect(lambda text: self.write.setEnabled(bool(text)))
        grid = QGridLayout(self)
        purpose = "For Kaggle’s Digit Recognizer: labels every digit, with the window’s current settings."
        grid.addWidget(label(purpose, "muted", wrap=True), 0, 0, 1, 3)
        for row, (name, field) in enumerate((("Digits to label", self.test), ("Train on", self.train)), 1):
            field.setAccessibleName(name)
            grid.addWidget(label(name), row, 0)
            grid.addWidget(field, row, 1)
            grid.addWidget(button("Choose…", partial(self._ask_input, field)), row, 2)
        grid.addWidget(self.strip, 3, 0, 1, 3)
        grid.setRowStretch(3, 1)
        grid.addWidget(self.write, 4, 1, 1, 2, Qt.AlignmentFlag.AlignRight)
        self.finished.connect(self.task.cancel)

    def _ask_input(self, field: QLineEdit) -> None:
        if path := QFileDialog.getOpenFileName(self, field.accessibleName(), field.text(), FILES)[0]:
            field.setText(path)

    def _ask_output(self) -> None:
        usual = str(Path(self.test.text()).parent / "submission.csv")
        if path := ask_where_to_save(self, "Write Submission", usual, "*.csv"):
            self._output = path
            self._start()

    def _start(self) -> None:
        test, own, settings = self.test.text(), self.train.text() or None, self._session.settings
        taught, output = self._session.taught, self._output

        def work(progress: Progress) -> str:
            from model.glyphs.digits import Digits
            from model.lab.submission import SeenInTraining, write_submission
            from model.recognizer import Recognizer
            from model.training import train

            def make(progress: Progress, digits: Digits | None) -> Recognizer:
                return Recognizer(train(settings.preset, digits, progress).with_taught(taught), settings)

            try:
                recognizer, count = write_submission(test, own, make, output, progress)
            except SeenInTraining as error:
                raise InputError(f"{error}. Choose it under “Train on”, and retry.") from error
            return f"Wrote {count:,} labels to {output.name}, trained on {recognizer.space.digits}."

        self.task.start(work, self.strip.rest)
