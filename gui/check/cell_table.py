"""The result as cells, to move among and type into as in a spreadsheet."""

from collections import Counter

from PySide6.QtCore import QEvent, QItemSelectionModel, QModelIndex, QPersistentModelIndex, Qt, Signal
from PySide6.QtGui import QFocusEvent, QFontMetrics, QKeyEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QApplication, QFrame, QLineEdit, QTableView, QWidget

from gui.check.cells import PADDING, TYPE_SIZE, CellModel, CellPainter
from gui.theme import colours, font
from model.checking.stack import StackPage
from model.checking.transcript import Entry, Place

ROW_HEIGHT = 28
# A column is as wide as its text needs, within these bounds, and spare room is shared out up to the third.
NARROWEST, WIDEST, ROOMY = 28, 200, 72
LONGEST_TEXT = 1000

_Key, _Modifier = Qt.Key, Qt.KeyboardModifier
_ENTER = _Key.Key_Return, _Key.Key_Enter
_ERASE = _Key.Key_Delete, _Key.Key_Backspace
_UP_DOWN, _SIDEWAYS = (_Key.Key_Up, _Key.Key_Down), (_Key.Key_Left, _Key.Key_Right)


class CellEditor(QLineEdit):
    """Not one of the table's own editors, which would be thrown away whenever the page is read anew."""

    left = Signal()
    abandoned = Signal()
    passed_on = Signal(QKeyEvent)

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, maxLength=LONGEST_TEXT)
        self.setAccessibleName("Correction")
        self.setProperty("role", "cell")
        self.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.setAcceptDrops(False)
        self.overtyping = False
        """Whether it was opened by typing. Left and Right then leave the cell."""
        self.hide()

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent):
            if event.type() == QEvent.Type.ShortcutOverride and event.key() in (*_ENTER, _Key.Key_Escape):
                event.accept()
                return True
            if event.type() == QEvent.Type.KeyPress and event.key() in (_Key.Key_Tab, _Key.Key_Backtab):
                arrow = _Key.Key_Right if event.key() == _Key.Key_Tab else _Key.Key_Left
                self.passed_on.emit(QKeyEvent(QEvent.Type.KeyPress, arrow, _Modifier.NoModifier))
                return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == _Key.Key_Escape:
            self.abandoned.emit()
        elif event.key() in (*_ENTER, *_UP_DOWN, *(_SIDEWAYS if self.overtyping else ())):
            self.passed_on.emit(event)
        else:
            super().keyPressEvent(event)
        event.accept()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        if event.reason() not in (Qt.FocusReason.PopupFocusReason, Qt.FocusReason.ActiveWindowFocusReason):
            self.left.emit()


class CellTable(QTableView):
    chosen = Signal(object)
    typed = Signal(object, object, str)
    """With the page and the entry, as they were when the typing began."""
    accepted = Signal(object, bool)
    """Enter was pressed: with the entry as it was before any typing, and whether Ctrl was held."""
    emptied = Signal(list)

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("What was read")
        self.setAccessibleDescription(
            "Type to correct the chosen cell. Enter accepts it, and F3 finds the next."
        )
        self._page: StackPage | None = None
        self._editing: tuple[StackPage, Entry] | None = None
        self._erased: Entry | None = None
        """The chosen entry as it was before it was emptied, which ended its doubt."""
        self._instead = ""
        self._following = False
        self.cells = CellModel()
        self.cells.setParent(self)
        self._painter = CellPainter(self.cells)
        self.setModel(self.cells)
        self.setItemDelegate(self._painter)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setShowGrid(False)
        self.setTabKeyNavigation(False)
        self.setSelectionMode(QTableView.SelectionMode.ContiguousSelection)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.setVerticalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        for header in self.horizontalHeader(), self.verticalHeader():
            header.hide()
            header.setMinimumSectionSize(1)
        self.verticalHeader().setDefaultSectionSize(ROW_HEIGHT)
        self.editor = CellEditor(self.viewport())
        self.editor.left.connect(self.finish_typing)
        self.editor.abandoned.connect(self._close_editor)
        self.editor.passed_on.connect(self.keyPressEvent)
        self.doubleClicked.connect(lambda: self.start_typing())

    @property
    def selected(self) -> list[Place]:
        return sorted(cell[0] for cell in map(self.cells.at, self.selectedIndexes()) if cell)

    def show_page(self, page: StackPage, place: Place | None, instead: str) -> None:
        """`instead` is said if there are no cells."""
        self._following, self._instead, self._painter.chosen = True, instead, place
        if page.blocks is not self.cells.blocks:
            self.cells.show_blocks(page.blocks)
            self.clearSpans()
            for row in self.cells.captions if self.cells.columnCount() > 1 else ():
                self.setSpan(row, 0, 1, self.cells.columnCount())
            self._size_columns()
        index = self.cells.index(*self.cells.cell_of(place)) if place else QModelIndex()
        if index != self.currentIndex() or page is not self._page:
            self.selectionModel().setCurrentIndex(index, QItemSelectionModel.SelectionFlag.ClearAndSelect)
            self.scrollTo(index)
            self._erased = None
        self._page, self._following = page, False
        self._place_editor()
        if not self.cells.cells:
            self.viewport().update()

    def start_typing(self, text: str | None = None) -> None:
        """With `text` in place of the cell's own."""
        if self._page is None or self._editing or not (cell := self.cells.at(self.currentIndex())):
            return
        self._editing = self._page, cell[1]
        self.scrollTo(self.currentIndex())
        self.editor.setFont(font(TYPE_SIZE))
        self.editor.setText(cell[1].text if text is None else text)
        self.editor.overtyping = text is not None
        self._place_editor()
        self.editor.show()
        self.editor.setFocus()

    def finish_typing(self) -> None:
        if editing := self._editing:
            (page, entry), text = editing, " ".join(self.editor.text().split())
            touched = self.editor.overtyping or text != entry.text
            self._close_editor()
            if touched:
                self.typed.emit(page, entry, text)

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ShortcutOverride:
            assert isinstance(event, QKeyEvent)
            if _types(event) or event.key() in (*_ENTER, *_ERASE):
                event.accept()
                return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        cell = self.cells.at(self.currentIndex())
        self.finish_typing()
        if event.key() in _ENTER:
            # A key that is held would accept numbers that nobody has seen.
            if cell and not event.isAutoRepeat():
                before, self._erased = self._erased or cell[1], None
                self.accepted.emit(before, bool(event.modifiers() & _Modifier.ControlModifier))
        elif event.key() in _ERASE:
            erased = self._erased or (cell[1] if cell else None)
            self.emptied.emit(self.selected)
            self._erased = erased
        elif event.key() == _Key.Key_F2:
            self.start_typing()
        elif _types(event):
            self.start_typing(event.text())
        else:
            super().keyPressEvent(event)

    def step_down(self) -> None:
        QApplication.sendEvent(self, QKeyEvent(QEvent.Type.KeyPress, _Key.Key_Down, _Modifier.NoModifier))

    def currentChanged(
        self, current: QModelIndex | QPersistentModelIndex, previous: QModelIndex | QPersistentModelIndex
    ) -> None:
        super().currentChanged(current, previous)
        self._erased = None
        if not self._following and (cell := self.cells.at(current)):
            self.chosen.emit(cell[0])

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._size_columns()
        self._place_editor()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self.cells.cells:
            with QPainter(self.viewport()) as painter:
                painter.setPen(colours().muted)
                room = self.viewport().rect().adjusted(PADDING, 0, -PADDING, 0)
                painter.drawText(room, Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap, self._instead)

    def _close_editor(self) -> None:
        self._editing = None
        if self.window().focusWidget() is self.editor:
            self.setFocus()
        self.editor.hide()

    def _place_editor(self) -> None:
        if self._editing:
            room = self.visualRect(self.currentIndex())
            spare = max(ROOMY - room.width(), 0) // 2
            room.adjust(-spare, 0, spare, 0)
            room.moveLeft(max(min(room.left(), self.viewport().width() - room.width()), 0))
            self.editor.setGeometry(room)

    def _size_columns(self) -> None:
        metrics, longest = QFontMetrics(font(TYPE_SIZE, bold=True)), Counter[int]()
        for (_, column), (_, entry) in self.cells.cells.items():
            longest[column] = max(longest[column], len(entry.text))
        digit = metrics.horizontalAdvance("0")
        widths = [min(max(digit * longest[n] + PADDING + 4, NARROWEST), WIDEST) for n in sorted(longest)]
        spare = max(self.viewport().width() - sum(widths), 0) // max(len(widths), 1)
        least = WIDEST // len(widths) if self.cells.captions else 0
        for column, width in enumerate(widths):
            self.setColumnWidth(column, max(width, least, min(width + spare, ROOMY)))


def _types(event: QKeyEvent) -> bool:
    """AltGr comes as Ctrl and Alt together, and types too."""
    held = event.modifiers() & (_Modifier.ControlModifier | _Modifier.AltModifier | _Modifier.MetaModifier)
    plain = held in (_Modifier.NoModifier, _Modifier.ControlModifier | _Modifier.AltModifier)
    return plain and bool(event.text().strip()) and event.text().isprintable()
