"""The taught digits, to relabel, delete and export."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QComboBox, QDialog, QMenu, QPushButton, QVBoxLayout, QWidget

from gui.images import glyph_image
from gui.session import Session
from gui.teach.teacher import Teacher, count_of
from gui.tiles import TileList
from gui.widgets import Card, action, ask_where_to_save, button, label, row


class Gallery(QDialog):
    def __init__(self, session: Session, teacher: Teacher, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Taught digits")
        self.resize(740, 520)
        self._session, self._teacher = session, teacher
        self._ids: list[int] = []
        self.view = TileList("Taught digits, newest first", 60)
        self.view.setSelectionMode(TileList.SelectionMode.ExtendedSelection)
        # All at once, so that a change can keep the place that was scrolled to.
        self.view.setLayoutMode(TileList.LayoutMode.SinglePass)
        card = Card()
        card.column.addWidget(self.view)
        self.filter = QComboBox()
        self.filter.setAccessibleName("Show only one label")
        self.filter.addItems(["All labels", *(f"Only {digit}s" for digit in range(10))])
        self.summary, self.status = label(role="title"), label(role="muted", wrap=True)
        labels = QMenu(self)
        labels.addActions([action(self, f"As {n}", partial(self._relabel, n), str(n)) for n in range(10)])
        self.relabel = QPushButton("Relabel", autoDefault=False)
        self.relabel.setMenu(labels)
        self.relabel.setProperty("role", "menu")
        self.delete = button("Delete", self._delete)
        self.undo = button("Undo", teacher.undo)
        self.export = button(
            "Export…", self._export, tip="Write them all to a file that “eigendigit teach” imports"
        )
        action(self, "Delete", self._delete, "Del", "Backspace")
        action(self, "Undo", self.undo.click, QKeySequence.StandardKey.Undo)
        column = QVBoxLayout(self)
        column.addLayout(row(self.summary, None, self.filter))
        column.addWidget(card, 1)
        column.addWidget(self.status)
        column.addLayout(
            row(self.relabel, self.delete, self.undo, None, self.export, button("Close", self.close))
        )
        self.filter.currentIndexChanged.connect(self._refresh)
        self.view.selectionModel().selectionChanged.connect(self._enable)
        session.taught_changed.connect(self._refresh)
        teacher.writing.finished.connect(self._enable)
        session.notified.connect(self.status.setText)
        teacher.changed.connect(self.status.setText)
        self._refresh()
        self.view.setFocus()

    def open_up(self) -> None:
        """Show what is stored now: a command or another window may have changed it."""
        self._teacher.loading.finished.connect(self._appear, Qt.ConnectionType.SingleShotConnection)
        self._teacher.load()

    def _appear(self) -> None:
        self.status.setText(
            "Select digits, then type the right label or press Delete."
            if self._teacher.ids
            else "When an answer is wrong, click or type the right digit. What you teach appears here."
        )
        self.show()
        self.activateWindow()

    def _refresh(self) -> None:
        if (digits := self._session.taught) is not None:
            only = self.filter.currentIndex() - 1
            rows = ((digits.labels == only) | (only < 0)).nonzero()[0][::-1]
            self._ids = [self._teacher.ids[each] for each in rows.tolist()]
            scrolled = self.view.verticalScrollBar().value()
            current = min(self.view.currentIndex().row(), len(rows) - 1)
            captions = [f"as {each}" for each in digits.labels[rows].tolist()]
            self.view.fill(captions, lambda place: glyph_image(digits.glyphs[rows[place]]))
            self.view.setCurrentIndex(self.view.captions.index(current))
            self.view.doItemsLayout()
            self.view.verticalScrollBar().setValue(scrolled)
        self.summary.setText(f"{count_of(len(self._teacher.ids))} taught")
        self._enable()

    def _enable(self) -> None:
        for each in self.relabel, self.delete:
            each.setEnabled(self.view.selectionModel().hasSelection())
        self.undo.setEnabled(self._teacher.can_undo)
        self.export.setEnabled(bool(self._teacher.ids))

    def _selected(self) -> list[int]:
        return [self._ids[index.row()] for index in self.view.selectionModel().selectedIndexes()]

    def _relabel(self, digit: int) -> None:
        if ids := self._selected():
            self._teacher.relabel(ids, digit)

    def _delete(self) -> None:
        if ids := self._selected():
            self._teacher.delete(ids)

    def _export(self) -> None:
        if path := ask_where_to_save(
            self, "Export the taught digits", "taught.jsonl", "Stroke files (*.jsonl)"
        ):
            self._teacher.export(path)
