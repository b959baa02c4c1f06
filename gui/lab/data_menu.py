"""Choosing training or test data. The window builds these menus as it starts, so they import no NumPy."""

from __future__ import annotations

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QMenu, QPushButton, QWidget

from gui.session import Session
from gui.tasks import Task
from gui.widgets import STROKE_FILES, explain
from model.data.data_set import DataSet
from model.progress import Progress

if TYPE_CHECKING:
    from gui.lab.sample_sheet import SampleSheet
    from model.data.mnist import Part
    from model.glyphs.digits import Digits

TAUGHT = "My taught digits"
"""Stands for them as test data. It is no path, since those from the file dialog are absolute."""

_TABLES = "*.csv *.tsv *.txt *.gz *.zip *.train *.test *.tra *.tes"
FILES = f"Digits ({_TABLES} *.npz {STROKE_FILES} *ubyte *.idx);;All files (*)"

HOLD_OUT = 0.1, 0.2, 0.3, 0.5
HOLD_OUT_HINT = "This is MNIST’s test set. To test on your own digits, choose Hold Out under Test data."

_USUAL = {"train": "The preset’s own", "test": "MNIST’s test set"}


def test_digits(data: DataSet | None) -> Digits:
    from model.data.mnist import load_mnist

    return data.digits if data else load_mnist("test")


def chosen(session: Session, part: Part) -> DataSet | None:
    return session.training_data if part == "train" else session.test_data


def lacks_test_data(session: Session) -> bool:
    """Whether the user's own digits are being tested on MNIST's, which may be quite unlike them."""
    from model.data.source import KERAS_MNIST, MNIST

    own = session.training_data
    return session.test_data is None and own is not None and own.spec not in (MNIST, KERAS_MNIST)


def name_of(data: DataSet | None, part: Part) -> str:
    return data.name if data else _USUAL[part]


class DataMenu(QMenu):
    def __init__(self, parent: QWidget, session: Session, part: Part) -> None:
        super().__init__("T&raining Data" if part == "train" else "T&est Data", parent)
        self._parent, self._session, self._part = parent, session, part
        self._use = session.set_training_data if part == "train" else self._test_on
        self.changed = session.training_data_changed if part == "train" else session.test_data_changed
        self.sheet: SampleSheet | None = None
        self.addAction(_USUAL[part], lambda: self._use(None))
        if part == "train":
            self.addAction("MNIST alone", lambda: self.load("mnist"))
        else:
            taught = self.addAction(TAUGHT, self._use_taught)
            self.aboutToShow.connect(lambda: taught.setEnabled(bool(session.taught)))
            self.hold_outs = self.addMenu("&Hold Out of the Training Data")
            for share in HOLD_OUT:
                self.hold_outs.addAction(f"{share:.0%}", partial(self.hold_out, share))
            self.aboutToShow.connect(lambda: self.hold_outs.setEnabled(session.training_data is not None))
            self._splitting = Task(self)
            self._splitting.failed.connect(session.warn)
            for change in session.training_data_changed, session.test_data_changed:
                change.connect(self._splitting.cancel)
        self.addAction("MNIST through Keras (downloads it)", lambda: self.load("keras:mnist"))
        self.addAction("A &File: CSV, .zip, IDX, .npz or Strokes…", self._ask_file)
        self.addAction("A Folder of &Pictures or Stroke Files…", self._ask_folder)
        self.addSeparator()
        self.addAction("Show &Sample Sheet", self.show_sheet)
        self.changed.connect(self._close_sheet)

    def load(self, spec: str) -> None:
        """Load DATA in the background and, unless that fails, use it and show what it holds."""
        partner = mended = self._partner()

        def work(progress: Progress) -> DataSet:
            from model.data.source import load_data, load_with_test
            from model.data.upright import together

            nonlocal mended
            training = self._part == "train"
            data = load_with_test(spec, progress) if training else load_data(spec, "test", progress)
            if partner and not data.test:
                data, mended = together(data, partner)
            return data

        def use(data: DataSet) -> None:
            # This change is the sheet's own, so it stays open.
            sheet, self.sheet = self.sheet, None
            if mended is not partner and partner is self._partner():
                session = self._session
                (session.set_test_data if self._part == "train" else session.set_training_data)(mended)
            self._use(data)
            self.sheet = sheet

        self._open_sheet(Path(spec).name).load(work, use)

    def hold_out(self, share: float) -> None:
        """Test on this share of the training data, and train on the rest."""
        if data := self._session.training_data:
            whole = data.whole or data
            self._splitting.start(lambda progress: whole.hold_out(share), self._session.set_training_data)

    def show_sheet(self) -> None:
        session, part, data = self._session, self._part, chosen(self._session, self._part)
        preset, taught = session.settings.preset, session.taught

        def work(progress: Progress) -> DataSet:
            from model.training import train

            if data or part == "test":
                return data or DataSet("", test_digits(None))
            return DataSet("", train(preset, None, progress).with_taught(taught).digits)

        self._open_sheet(name_of(data, part)).load(work)

    def _partner(self) -> DataSet | None:
        """The other part, with which newly loaded data will be used."""
        own, test = self._session.training_data, self._session.test_data
        if self._part == "test":
            return own and (own.whole or own)
        return None if own and own.test is test else test

    def _open_sheet(self, name: str) -> SampleSheet:
        from gui.lab.sample_sheet import SampleSheet

        self.sheet = self.sheet or SampleSheet(self._parent.window())
        self.sheet.setWindowTitle(f"{self.title().replace('&', '')}: {name}")
        self.sheet.show()
        return self.sheet

    def _close_sheet(self) -> None:
        if self.sheet:
            self.sheet.close()

    def _test_on(self, data: DataSet | None) -> None:
        """Digits that were held out go back into the training data."""
        if (own := self._session.training_data) and own.whole:
            self._session.set_training_data(own.whole)
        self._session.set_test_data(data)

    def _use_taught(self) -> None:
        if self._session.taught:
            self._use(DataSet(TAUGHT, self._session.taught))

    def _ask_file(self) -> None:
        if path := QFileDialog.getOpenFileName(self._parent, "Choose Labelled Digits", "", FILES)[0]:
            self.load(path)

    def _ask_folder(self) -> None:
        if path := QFileDialog.getExistingDirectory(
            self._parent, "Choose a Folder of <label>/<picture>, or of Stroke Files"
        ):
            self.load(path)


def data_button(session: Session, part: Part) -> QPushButton:
    """Names the data in use, and opens its menu."""
    button = QPushButton()
    menu = DataMenu(button, session, part)
    button.setMenu(menu)
    button.setProperty("role", "menu")

    def rename() -> None:
        name = name_of(chosen(session, part), part)
        button.setText(
            button.fontMetrics().elidedText(name, Qt.TextElideMode.ElideMiddle, 170).replace("&", "&&")
        )
        explain(button, name)

    menu.changed.connect(rename)
    rename()
    return button
