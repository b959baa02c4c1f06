"""A page's blocks as one sheet of cells, for Qt's table: what each holds, and how it looks."""

from collections.abc import Sequence

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem

from gui.painting import CENTRE, LEFT, fill, outline, write
from gui.theme import colours, faded, font
from model.checking.transcript import Block, Entry, Place, entries_of

TYPE_SIZE = 14
PADDING = 8
# The side of the corner that marks a doubtful cell for those who can't tell by its colour.
FLAG = 8

_Index = QModelIndex | QPersistentModelIndex
_Role = Qt.ItemDataRole
_CELL, _GAP = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable, Qt.ItemFlag.NoItemFlags


class CellModel(QAbstractTableModel):
    """The blocks stand one under another. If there are several, each has a row for its caption."""

    def __init__(self) -> None:
        super().__init__()
        self.blocks: Sequence[Block] = ()
        self.captions: dict[int, str] = {}
        self.cells: dict[tuple[int, int], tuple[Place, Entry]] = {}
        self._tops: list[int] = []
        self._rows = self._columns = 0

    def show_blocks(self, blocks: Sequence[Block]) -> None:
        """As long as their shape is the same, the selection stays."""
        reshaped = _shape(blocks) != _shape(self.blocks)
        if reshaped:
            self.beginResetModel()
        self.blocks, self.captions, self._tops, self._rows = blocks, {}, [], 0
        tables = sum(block.table for block in blocks)
        captioned = sum(bool(block.rows) for block in blocks) > 1
        for number, block in enumerate(blocks, 1):
            if captioned and block.rows:
                name = f"Table {number}" if tables > 1 else "Table"
                self.captions[self._rows] = name if block.table else "Elsewhere on the page"
                self._rows += 1
            self._tops.append(self._rows)
            self._rows += len(block.rows)
        self.cells = {self.cell_of(place): (place, entry) for place, entry in entries_of(blocks)}
        self._columns = max((column + 1 for _, column in self.cells), default=0)
        if reshaped:
            self.endResetModel()
        elif self.cells:
            self.dataChanged.emit(self.index(0, 0), self.index(self._rows - 1, self._columns - 1))

    def cell_of(self, place: Place) -> tuple[int, int]:
        return self._tops[place.block] + place.row, place.column

    def at(self, index: _Index) -> tuple[Place, Entry] | None:
        return self.cells.get((index.row(), index.column()))

    def rowCount(self, parent: _Index | None = None) -> int:
        return self._rows

    def columnCount(self, parent: _Index | None = None) -> int:
        return self._columns

    def flags(self, index: _Index) -> Qt.ItemFlag:
        return _CELL if self.at(index) else _GAP

    def data(self, index: _Index, role: int = _Role.DisplayRole) -> str | None:
        if role not in (_Role.DisplayRole, _Role.AccessibleTextRole):
            return None
        if (cell := self.at(index)) is None:
            return self.captions.get(index.row()) if index.column() == 0 else None
        entry = cell[1]
        state = ", doubtful" if entry.doubtful else ", checked" if entry.corrections else ""
        return entry.text if role == _Role.DisplayRole else (entry.text or "Empty") + state


class CellPainter(QStyledItemDelegate):
    def __init__(self, cells: CellModel) -> None:
        super().__init__(cells)
        self._cells = cells
        self.chosen: Place | None = None

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: _Index) -> None:
        look, room = colours(), QRectF(option.rect)
        # Over the style's own sign of a selection.
        painter.fillRect(room, QColor(look.card))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if (cell := self._cells.at(index)) is None:
            if caption := self._cells.data(index):
                painter.setFont(font(12, bold=True))
                write(painter, room.adjusted(2, 4, 0, 0), caption, look.muted, LEFT)
            return
        place, entry = cell
        room.adjust(1, 1, -1, -1)
        warned = entry.doubtful and not entry.word
        fill(painter, room, faded(look.labels[1], 0.24) if warned else look.tile, 4)
        if option.state & QStyle.StateFlag.State_Selected and place != self.chosen:
            fill(painter, room, faded(look.accent, 0.2), 4)
        if warned:
            corner = room.topRight() + QPointF(-2, 2)
            painter.setBrush(QColor(look.warning))
            painter.drawPolygon([corner, corner - QPointF(FLAG - 2, 0), corner + QPointF(0, FLAG - 2)])
        if place == self.chosen:
            outline(painter, room.adjusted(0.5, 0.5, -0.5, -0.5), look.accent, 2)
        checked = bool(entry.corrections) and not entry.doubtful
        painter.setFont(font(TYPE_SIZE, bold=checked and not entry.word))
        room.adjust(PADDING / 2, 0, -PADDING / 2, 0)
        text = painter.fontMetrics().elidedText(entry.text, Qt.TextElideMode.ElideRight, int(room.width()))
        colour = look.accent if checked else look.muted if entry.word else look.text
        write(painter, room, text, colour, CENTRE)


def _shape(blocks: Sequence[Block]) -> list[tuple[bool, list[int]]]:
    return [(block.table, list(map(len, block.rows))) for block in blocks]
