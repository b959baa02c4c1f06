"""What every lab page has: an explanation, controls, a result that is never stale, progress and export."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QContextMenuEvent, QShowEvent
from PySide6.QtWidgets import (
    QHBoxLayout,
    QPushButton,
    QSizePolicy,
    QSpinBox,
    QStackedLayout,
    QVBoxLayout,
    QWidget,
)

from gui.lab.figure_menu import FigureMenu
from gui.lab.figures import Chart
from gui.session import Session
from gui.strip import TaskStrip
from gui.tasks import Queue, Task
from gui.widgets import Card, OneLine, ask_where_to_save, button, explain, label, row
from model.glyphs.digits import Digits
from model.method.space import Space
from model.progress import Progress
from model.storage.output import write_csv

WAITING = "This page fills in when the model is ready."


class Page(QWidget):
    """A subclass fills `controls` and `body`, and says what its result depends on in `inputs`."""

    def __init__(self, session: Session, title: str, explanation: str, doing: str) -> None:
        super().__init__()
        self.session, self._title = session, title
        self.setAccessibleName(title)
        self.task = Task(self)
        self.strip = TaskStrip(self.task, doing, right=True, retry=self.retry)
        self.controls = QHBoxLayout()
        self.controls.setSpacing(6)
        self.body = QWidget(autoFillBackground=True)
        self.notice = label(WAITING, "muted", wrap=True)
        self.notice.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._empty = Card()
        self._empty.column.addWidget(self.notice)
        self.figures = FigureMenu(self, session, self.charts_on_offer)
        figure = QPushButton("Figure")
        figure.setMenu(self.figures)
        figure.setProperty("role", "menu")
        explain(figure, "Save or copy a chart for a slide, with a caption of the data and settings.")
        self._exports = [
            figure,
            button("Export CSV", lambda: self._ask("csv", self.export_csv), tip="Save the page's numbers."),
        ]
        self._saving = Queue(self)
        self._saving.failed.connect(session.warn)
        self._inputs: object = None
        self._due = True
        self._lay_out(explanation)
        self._show_result(self._empty, False)
        for signal in (
            *(session.settings_changed, session.recognizer_changed, session.taught_changed),
            *(session.training_data_changed, session.test_data_changed),
            *(session.training.started, session.fitting.started, session.training.failed),
        ):
            signal.connect(self.sync)

    def _lay_out(self, explanation: str) -> None:
        line = OneLine(role="")
        line.setText(explanation)
        header = row(line, *self._exports, spacing=6)
        header.setStretch(0, 1)
        bar = QHBoxLayout()
        bar.addLayout(self.controls)
        bar.addWidget(self.strip, 1)
        self._stack = QStackedLayout()
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.addLayout(header)
        column.addLayout(bar)
        column.addLayout(self._stack, 1)
        # Only now, or the first would be shown without a parent: as a window, which takes the keyboard.
        self._stack.addWidget(self._empty)
        self._stack.addWidget(self.body)

    def inputs(self) -> object:
        """All that the result depends on. When it changes, the result is dropped."""
        raise NotImplementedError

    def refresh(self) -> None:
        """The page is visible and has no result for its inputs: make one, or offer to."""
        raise NotImplementedError

    def retry(self) -> None:
        """A page whose controls are not among its `inputs` must read them again here."""
        self.task.retry()

    def table(self) -> Iterable[Sequence[object]]:
        """The result, header first. It is read on another thread."""
        raise NotImplementedError

    def charts(self) -> Sequence[Chart]:
        """The result, as figures."""
        raise NotImplementedError

    def charts_on_offer(self) -> Sequence[Chart]:
        return self.charts() if self._exports[0].isEnabled() else ()

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        self.figures.popup(event.globalPos())

    @property
    def space(self) -> Space | None:
        """The session's, unless another is on its way."""
        return None if self.session.training.running else self.session.space

    @property
    def taught(self) -> Digits | None:
        """The taught digits that belong with the space, if there are any."""
        return (self.session.taught or None) if self.session.uses_taught else None

    @property
    def has_result(self) -> bool:
        return self._stack.currentWidget() is self.body

    def sync(self) -> None:
        if (inputs := self.inputs()) != self._inputs:
            self._inputs, self._due = inputs, True
            self.task.cancel()
            self.strip.rest("")
            self.strip.reset()
            self.say(WAITING)
        if self._due and self.isVisible():
            self._due = False
            self.refresh()

    def showEvent(self, event: QShowEvent) -> None:
        self.sync()

    def say(self, text: str) -> None:
        """Show a sentence in place of a result."""
        self.notice.setText(text)
        self._show_result(self._empty, False)

    def present(self, caption: str = "", *, exportable: bool = True) -> None:
        """Show the body, with a few words on what it was made from."""
        self.strip.rest(caption)
        self._show_result(self.body, exportable)

    def _show_result(self, face: QWidget, exportable: bool) -> None:
        self._stack.setCurrentWidget(face)
        for export in self._exports:
            export.setEnabled(exportable)

    def add_control(self, name: str, *widgets: QWidget) -> None:
        caption = label(name, "muted")
        caption.setBuddy(widgets[0])
        for widget in caption, *widgets:
            self.controls.addWidget(widget)
        self.controls.addSpacing(8)

    def _ask(self, suffix: str, export: Callable[[Path], None]) -> None:
        name = f"{self._title.lower()}.{suffix}"
        path = ask_where_to_save(self, f"Export {self._title}", name, f"*.{suffix}")
        if path and self.has_result:
            export(path)
        elif path:
            self.session.warn("Nothing was saved, because the model changed in the meantime.")

    def export_csv(self, path: Path) -> None:
        rows = self.table()
        self._save(path, lambda: write_csv(path, rows))

    def _save(self, path: Path, write: Callable[[], None]) -> None:
        def work(progress: Progress) -> None:
            write()

        self._saving.start(work, lambda _: self.session.tell(f"Saved {path.name}"))


class _SpinBox(QSpinBox):
    """As wide as its largest value, at any size of text."""

    widest = ""

    def sizeHint(self) -> QSize:
        return QSize(self.fontMetrics().horizontalAdvance(self.widest) + 36, super().sizeHint().height())

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()


def spin(name: str, low: int, high: int, value: int, prefix: str = "", *, digits: int = 6) -> QSpinBox:
    """It has room for at most so many `digits`."""
    box = _SpinBox(minimum=low, maximum=high, value=value, prefix=prefix)
    box.widest = prefix + str(high)[:digits]
    box.setKeyboardTracking(False)
    box.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
    box.setAccessibleName(name)
    explain(box, name)
    return box
