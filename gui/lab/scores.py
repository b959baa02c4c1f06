"""Evaluate's figures: the accuracy beside the one before it, and a score for each digit or file."""

from collections.abc import Sequence
from dataclasses import dataclass

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, QSize, Qt, Signal
from PySide6.QtWidgets import QHeaderView, QTableView

from gui.theme import font
from gui.widgets import Card, drop_down, label, tooltip
from model.glyphs.stroke_file import SUFFIX
from model.lab.evaluate import Evaluation, FileScore

_BY_DIGIT = {
    "Digit": "The true label.",
    "Count": "How many test digits have it.",
    "Precision": "When the model gives this answer, how often it is right.",
    "Recall": "Of the digits with this label, how many the model reads right.",
}
_BY_FILE = {
    "File": "Choose one to list its misread digits.",
    "Misread": "How many of its digits were read wrongly, of those that were scored.",
    "Accuracy": "The share that was read right.",
}

_Index = QModelIndex | QPersistentModelIndex


@dataclass(frozen=True)
class _Score:
    test: object
    model: tuple[str, ...]
    accuracy: float


class Scores(Card):
    file_chosen = Signal(int)

    def __init__(self) -> None:
        super().__init__("Accuracy")
        self.accuracy = label()
        self.accuracy.setFont(font(36, bold=True))
        self.before, self.summary = label(wrap=True), label(role="muted", wrap=True)
        self.grouping = drop_down("Scores", ["For each file", "For each digit"])
        self._rows = _Rows(self)
        self.table = _view(self._rows)
        self._now: _Score | None = None
        self._earlier: _Score | None = None
        self._result: Evaluation | None = None
        self._files: list[FileScore] = []
        for widget in self.accuracy, self.before, self.summary, self.grouping:
            self.column.addWidget(widget)
        self.column.addWidget(self.table, 1)
        self.grouping.currentIndexChanged.connect(self._tabulate)
        self.table.selectionModel().selectionChanged.connect(self._choose)

    @property
    def by_file(self) -> bool:
        return bool(self._files) and self.grouping.currentIndex() == 0

    def show_result(
        self, result: Evaluation, files: list[FileScore], test: object, model: tuple[str, ...]
    ) -> None:
        """Scores on equal `test`s can be compared. `model` has words for each setting."""
        self._result, self._files = result, files
        self.accuracy.setText(_percent(result.accuracy))
        self.summary.setText(
            f"{result.errors:,} of {result.count:,} misread."
            + (f" {result.ties:,} of those had a tied vote." if result.ties else "")
            + (f" {result.blank:,} of those had no ink." if result.blank else "")
            + (f" {result.seen:,} more were left out, being in the training data." if result.seen else "")
        )
        self._compare(_Score(test, model, result.accuracy or 0))
        self.grouping.setVisible(bool(files))
        self._tabulate()

    def _compare(self, new: _Score) -> None:
        if self._now != new:
            self._earlier = self._now if self._now and self._now.test == new.test else None
        self._now, earlier = new, self._earlier
        self.before.setVisible(earlier is not None)
        if earlier:
            changed = ", ".join(words for words in earlier.model if words not in new.model)
            change = f"{100 * (new.accuracy - earlier.accuracy):+.2f}".replace("-", "−")
            self.before.setText(
                f"{change} points. Before{changed and f', with {changed}'}: {_percent(earlier.accuracy)}."
            )

    def _tabulate(self) -> None:
        assert self._result
        if self.by_file:
            rows = [
                [
                    each.file.removesuffix(SUFFIX),
                    f"{each.errors:,} of {each.count:,}",
                    _percent(each.accuracy),
                ]
                for each in self._files
            ]
        else:
            scores = zip(self._result.totals, self._result.precision, self._result.recall, strict=True)
            rows = [
                [str(digit), f"{count:,}", *map(_percent, shares)]
                for digit, (count, *shares) in enumerate(scores)
            ]
        self._rows.fill(_BY_FILE if self.by_file else _BY_DIGIT, rows)
        # Ten digits share the height, where files are of any number.
        heights = self.table.verticalHeader()
        heights.setSectionResizeMode(
            QHeaderView.ResizeMode.Fixed if self.by_file else QHeaderView.ResizeMode.Stretch
        )
        for row in range(len(rows)) if self.by_file else ():
            heights.resizeSection(row, heights.defaultSectionSize())

    def _choose(self) -> None:
        if self.by_file and (chosen := self.table.selectionModel().selectedRows()):
            self.file_chosen.emit(chosen[0].row())


class _Rows(QAbstractTableModel):
    """A folder may hold thousands of files, of which only those in view are painted."""

    def __init__(self, parent: Card) -> None:
        super().__init__(parent)
        self._columns = _BY_DIGIT
        self.rows: Sequence[Sequence[str]] = ()

    def fill(self, columns: dict[str, str], rows: Sequence[Sequence[str]]) -> None:
        self.beginResetModel()
        self._columns, self.rows = columns, rows
        self.endResetModel()

    def rowCount(self, parent: _Index | None = None) -> int:
        return len(self.rows)

    def columnCount(self, parent: _Index | None = None) -> int:
        return len(self._columns)

    def data(self, index: _Index, role: int = Qt.ItemDataRole.DisplayRole) -> object:
        text, is_name = (
            self.rows[index.row()][index.column()],
            self._columns is _BY_FILE and not index.column(),
        )
        if role == Qt.ItemDataRole.TextAlignmentRole:
            return None if is_name else Qt.AlignmentFlag.AlignCenter
        if role == Qt.ItemDataRole.ToolTipRole and is_name:
            return tooltip(text)
        return text if role == Qt.ItemDataRole.DisplayRole else None

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole
    ) -> object:
        if orientation is not Qt.Orientation.Horizontal:
            return None
        name, meaning = list(self._columns.items())[section]
        return (
            tooltip(meaning)
            if role == Qt.ItemDataRole.ToolTipRole
            else name
            if role == Qt.ItemDataRole.DisplayRole
            else None
        )


def _percent(share: float | None) -> str:
    return "–" if share is None else f"{share:.2%}"


class _Table(QTableView):
    def minimumSizeHint(self) -> QSize:
        """Room for a digit's row, at any size of text."""
        width = self.fontMetrics().horizontalAdvance(" ".join(_BY_DIGIT)) + 100
        return QSize(width, super().minimumSizeHint().height())


def _view(rows: _Rows) -> QTableView:
    table = _Table(showGrid=False, wordWrap=False)
    table.setAlternatingRowColors(True)
    table.setTabKeyNavigation(False)
    table.setModel(rows)
    table.setAccessibleName("The score of each digit or file")
    table.setFrameShape(QTableView.Shape.NoFrame)
    table.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
    table.setSelectionMode(QTableView.SelectionMode.SingleSelection)
    table.setTextElideMode(Qt.TextElideMode.ElideMiddle)
    table.verticalHeader().hide()
    widths = table.horizontalHeader()
    widths.setHighlightSections(False)
    widths.setResizeContentsPrecision(0)
    widths.setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
    widths.setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
    return table
