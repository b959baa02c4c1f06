"""The list of a stack's pages, with what is left to do on each."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QSizePolicy, QStyledItemDelegate

from gui.widgets import tooltip
from model.checking.stack import Stack, StackPage


class PageList(QComboBox):
    def __init__(self) -> None:
        super().__init__(maxVisibleItems=16, minimumContentsLength=8)
        self.setAccessibleName("Page")
        # Or a correction typed after a click here would look for a page instead.
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        # The usual one takes no padding from the style sheet.
        self.setItemDelegate(QStyledItemDelegate(self))
        self._rows: dict[StackPage, int] = {}

    def show_pages(self, stack: Stack, changed: list[StackPage]) -> None:
        if list(self._rows) != stack.pages:
            self._rows = {page: row for row, page in enumerate(stack.pages)}
            self.clear()
            self.addItems(list(map(self._line, stack.pages)))
        else:
            for page in changed:
                self.setItemText(self._rows[page], self._line(page))
        self.show_current(stack.page)

    def show_current(self, page: StackPage) -> None:
        self.setCurrentIndex(self._rows[page])
        self.setToolTip(tooltip(f"{self.currentText()}\n{page.path or ''}".strip()))

    def showPopup(self) -> None:
        longest = max(map(self._line, self._rows), key=len, default="")
        self.view().setMinimumWidth(min(self.fontMetrics().horizontalAdvance(longest) + 48, 720))
        super().showPopup()

    def _line(self, page: StackPage) -> str:
        number = f"{self._rows[page] + 1}/{len(self._rows)}  " * (len(self._rows) > 1)
        return f"{number}{page.folder}{page.name}  ·  {_state_of(page)}"


def _state_of(page: StackPage) -> str:
    if page.problem:
        return "can’t be read"
    if page.transcript is None:
        return "not read yet"
    left = len(page.doubts[False])
    state = f"{left} to check" if left else "nothing doubtful" if page.entries else "no numbers"
    return state + f", turned {page.turned}°" * bool(page.turned)
