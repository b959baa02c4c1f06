"""A message that floats over the page, so that it neither blocks the window nor moves the canvas."""

from collections.abc import Callable

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QFrame, QWidget

from gui.widgets import button, label, row

SECONDS = 4
WIDEST = 560


class Notice(QFrame):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setProperty("role", "notice")
        self.setAccessibleName("Message")
        self.text = label(wrap=True)
        self._undo: Callable[[], object] | None = None
        self.undo = button("Undo", self._take_back)
        self.dismiss = button("Dismiss", self.hide)
        across = row(self.text, self.undo, self.dismiss, spacing=12)
        across.setContentsMargins(14, 6, 14, 6)
        self.setLayout(across)
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self.hide)
        self.hide()

    def say(self, message: str, problem: bool = False, undo: Callable[[], object] | None = None) -> None:
        """A problem stays until it is dismissed or replaced."""
        self.text.setText(message)
        self.text.setFixedWidth(min(self.text.fontMetrics().size(0, message).width() + 4, WIDEST))
        self._undo = undo
        self.undo.setVisible(undo is not None)
        self.dismiss.setVisible(problem)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents, not problem and undo is None)
        self._timer.start(SECONDS * 1000 + 30 * len(message))
        if problem:
            self._timer.stop()
        self.show()
        self.place()

    def place(self) -> None:
        parent = self.parentWidget()
        assert parent is not None
        self.adjustSize()
        # Beside the tabs, where it hides nothing.
        self.move(max(parent.width() - self.width() - 12, 0), 16)
        self.raise_()

    def _take_back(self) -> None:
        self.hide()
        if self._undo is not None:
            self._undo()
