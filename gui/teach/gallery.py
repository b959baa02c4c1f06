"""The taught digits, to relabel, delete and export."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import (
    QModelIndex,
    QPersistentModelIndex,
    QRectF,
    QSize,
    QStringListModel,
    Qt,
)
from PySide6.QtGui import QKeySequence, QPainter
from PySide6.QtWidgets import (
    QComboBox,
    QDialog,
    QListView,
    QMenu,
    QPushButton,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QVBoxLayout,
    QWidget,
)

from gui.images import glyph_image
from gui.painting import fill, outline, tile, write
from gui.session import Session
from gui.teach.teacher import Teacher, count_of
from gui.theme import colours, faded, font
from gui.widgets import action, ask_where_to_save, button, label, row

if TYPE_CHECKING:
    from numpy import ndarray

Index = QModelIndex | QPersistentModelIndex
CELL = QSize(68, 86)


class _Cells(QStyledItemDelegate):
    """Paints only the digits in view, so thousands cost no more than a screenful."""

    glyphs: ndarray

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return CELL

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        look, cell = colours(), QRectF(option.rect).adjusted(1, 1, -1, -1)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if option.state & QStyle.StateFlag.State_Selected:
            fill(painter, cell, faded(look.accent, 0.3), 6)
        if option.state & QStyle.StateFlag.State_HasFocus:
            outline(painter, cell, look.accent, 1)
        tile(painter, QRectF(cell.left() + 5, cell.top() + 5, 56, 56), glyph_image(self.glyphs[index.row()]))
        painter.setFont(font(13, bold=True))
        write(painter, cell.adjusted(0, 61, 0, 0), index.data(), look.text)


class Gallery(QDialog):
    def __init__(self, session: Session, teacher: Teacher, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Taught digits")
        self.resize(740, 520)
        self._session, self._teacher = session, teacher
        self._ids: list[int] = []
        self._labels, self._cells = QStringListModel(self), _Cells(self)
        self.view = QListView(isWrapping=True, uniformItemSizes=True)
        self.view.setAccessibleName("Taught digits, newest first")
        self.view.setProperty("role", "card")
        self.view.setFlow(QListView.Flow.LeftToRight)
        self.view.setResizeMode(QListView.ResizeMode.Adjust)
        self.view.setVerticalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        self.view.setSelectionMode(QListView.SelectionMode.ExtendedSelection)
        self.view.setEditTriggers(QListView.EditTrigger.NoEditTriggers)
        self.view.setModel(self._labels)
        self.view.setItemDelegate(self._cells)
        self.filter = QComboBox()
        self.filter.setAccessibleName("Show only one label")
        self.filter.addItems(["All labels", *(f"Only {digit}s" for digit in range(10))])
        self.summary, self.status = label(role="title"), label(role="muted", wrap=True)
        labels = QMenu(self)
        labels.addActions([action(self, f"As {n}", partial(self._relabel, n), str(n)) for n in range(10)])
        self.relabel = QPushButton("Relabel", autoDefault=False)
        self.relabel.setMenu(labels)
        self.delete = button("Delete", self._delete)
        self.undo = button("Undo", teacher.undo)
        self.export = button(
            "Export…", self._export, tip="Write them all to a file that “eigendigit teach” imports"
        )
        action(self, "Delete", self._delete, "Del", "Backspace")
        action(self, "Undo", self.undo.click, QKeySequence.StandardKey.Undo)
        column = QVBoxLayout(self)
        column.addLayout(row(self.summary, None, self.filter))
        column.addWidget(self.view, 1)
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
            self._cells.glyphs = digits.glyphs[rows]
            scrolled = self.view.verticalScrollBar().value()
            current = min(self.view.currentIndex().row(), len(rows) - 1)
            self._labels.setStringList(list(map(str, digits.labels[rows].tolist())))
            self.view.setCurrentIndex(self._labels.index(current))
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
