"""What stands beside the picture: the chosen number enlarged, the count of those left, and the cells."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QVBoxLayout, QWidget

from gui.check.actions import CheckActions
from gui.check.cell_table import CellTable
from gui.check.checker import Checker
from gui.check.close_up import CloseUp
from gui.widgets import OneLine, button, counted, label, row
from model.checking.stack import Stack, StackPage


class ResultSide(QWidget):
    def __init__(self, checker: Checker, do: CheckActions) -> None:
        super().__init__()
        self._checker, self._do = checker, do
        self.close_up, self.left, self.hint = CloseUp(), label(role="title"), OneLine("hint")
        self.left.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.left.setAccessibleDescription("How many are doubtful, on all pages")
        self.table = CellTable()
        onward = QVBoxLayout()
        onward.addWidget(self.left, 1)
        tip = "Go to the next doubtful number, on any page"
        onward.addWidget(button(f"Next ({_keys(do.next_doubt)})", do.next_doubt.trigger, tip=tip))
        above = row(self.close_up)
        above.setStretch(0, 1)
        above.addLayout(onward)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 6, 0, 0)
        column.setSpacing(4)
        column.addLayout(above)
        column.addWidget(self.hint)
        column.addWidget(self.table, 1)

    def show_page(self, page: StackPage) -> None:
        self.close_up.show_entry(self._checker.picture, page.turned, self._checker.entry)
        instead = "No numbers were found. Drag a box around one to add it."
        if page.transcript is None:
            instead = "" if page.problem else "Not read yet"
        self.table.show_page(page, self._checker.place, instead)

    def count(self, stack: Stack) -> None:
        if numbers := stack.left(words=False):
            self.left.setText(f"{numbers:,} left")
        elif stack.waiting:
            self.left.clear()
        else:
            words = stack.left(words=True)
            self.left.setText(f"{counted(words, 'word')} left" if words else "None left")

    def advise(self, boxing: bool, teaching: bool) -> None:
        do = self._do
        if boxing:
            advice = "Drag a box; or arrows, Shift and Enter"
        elif teaching and self._checker.entry:
            advice = "Click a cell to correct it"
        elif do.repeat.isEnabled():
            pages = counted(len(self._checker.same_words()) + 1, "page")
            advice = f"Type the word. {_keys(do.repeat)} fills it in on {pages}"
        elif do.teach.isEnabled():
            advice = f"{_keys(do.teach)} teaches this correction"
        else:
            advice = "Type to correct, Enter to accept" if self._checker.entry else ""
        self.hint.setText(advice)


def _keys(action: QAction) -> str:
    return action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
