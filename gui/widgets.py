"""Small standard widgets, in the application's look."""

import re
from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction, QKeySequence, QPainter, QPaintEvent, QResizeEvent, QShowEvent
from PySide6.QtWidgets import (
    QComboBox,
    QFileDialog,
    QFrame,
    QHBoxLayout,
    QLabel,
    QPushButton,
    QSlider,
    QStyledItemDelegate,
    QVBoxLayout,
    QWidget,
)

REDO_KEYS = QKeySequence.StandardKey.Redo, "Ctrl+Shift+Z", "Ctrl+Y"
STROKE_FILES = "*.jsonl *.json *.ndjson"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def label(text: str = "", role: str = "", *, wrap: bool = False) -> QLabel:
    """A label whose text is never taken for markup. Its `role` is title, muted or warning."""
    result = QLabel(text)
    result.setTextFormat(Qt.TextFormat.PlainText)
    result.setProperty("role", role)
    result.setWordWrap(wrap)
    return result


def button(text: str, clicked: Callable[[], object], role: str = "", tip: str = "") -> QPushButton:
    """Its `role` is primary or flat."""
    result = QPushButton(text)
    result.setProperty("role", role)
    result.setAutoDefault(False)
    result.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    result.clicked.connect(lambda: clicked())
    explain(result, tip)
    return result


def drop_down(name: str, entries: Sequence[str]) -> QComboBox:
    result = QComboBox(maxVisibleItems=len(entries))
    result.setAccessibleName(name)
    result.addItems(entries)
    # The usual one takes no padding from the style sheet.
    result.setItemDelegate(QStyledItemDelegate(result))
    return result


def slider(name: str, low: int, high: int, tip: str = "") -> QSlider:
    result = QSlider(Qt.Orientation.Horizontal)
    result.setRange(low, high)
    result.setAccessibleName(name)
    explain(result, tip)
    return result


def action(
    owner: QWidget, text: str, triggered: Callable[[], object], *keys: str | QKeySequence.StandardKey
) -> QAction:
    result = bare_action(owner, text, *keys)
    on_trigger(result, triggered)
    return result


def on_trigger(source: QAction, work: Callable[[], object]) -> None:
    # Qt would pass on whether the action is checked.
    source.triggered.connect(lambda: work())


def bare_action(owner: QWidget, text: str, *keys: str | QKeySequence.StandardKey, tip: str = "") -> QAction:
    """An action that does nothing yet. Its shortcuts work while its owner is on screen."""
    result = QAction(text, owner)
    own = [QKeySequence.keyBindings(key) if not isinstance(key, str) else [QKeySequence(key)] for key in keys]
    # A shortcut that is listed twice counts as ambiguous, and then does nothing.
    result.setShortcuts(list({key.toString(): key for each in own for key in each}.values()))
    shortcut = result.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
    result.setToolTip(tooltip((tip or result.iconText()) + (shortcut and f" ({shortcut})")))
    owner.addAction(result)
    return result


def row(*items: QWidget | None, spacing: int = 8) -> QHBoxLayout:
    """Widgets side by side, with stretching space for each None."""
    result = QHBoxLayout()
    result.setSpacing(spacing)
    result.setContentsMargins(0, 0, 0, 0)
    for item in items:
        if item is None:
            result.addStretch()
        else:
            result.addWidget(item)
    return result


def ask_where_to_save(parent: QWidget, title: str, name: str, *kinds: str) -> Path | None:
    """A file name with the suffix of one of the kinds, unless the user backs out."""
    chosen, kind = QFileDialog.getSaveFileName(parent, title, name, ";;".join(kinds))
    suffixes = re.findall(r"\*(\.\w+)", " ".join([kind, *kinds]))
    if chosen and not chosen.lower().endswith(tuple(suffixes)):
        chosen += suffixes[0]
        # The dialog has not asked whether to replace this other file.
        if Path(chosen).exists():
            return ask_where_to_save(parent, title, chosen, *kinds)
    return Path(chosen) if chosen else None


def explain(widget: QWidget, text: str) -> None:
    """Give a widget a tooltip of plain text, which wraps, and the same description for screen readers."""
    widget.setToolTip(tooltip(text))
    widget.setAccessibleDescription(text)


def tooltip(text: str) -> str:
    escaped = text.replace("&", "&amp;").replace("<", "&lt;").replace("\n", "<br>")
    return text and f"<p>{escaped}</p>"


class Card(QFrame):
    """A rounded panel. Add its contents to `column`."""

    def __init__(self, title: str = "", subtitle: str = "") -> None:
        super().__init__()
        self.setProperty("role", "card")
        self.setAccessibleName(title)
        self.column = QVBoxLayout(self)
        self.column.setContentsMargins(14, 12, 14, 12)
        self.column.setSpacing(4)
        self.subtitle = label(subtitle, "muted", wrap=True)
        if title:
            self.column.addWidget(label(title, "title"))
        # Even if empty: left without a parent, it could be collected while Qt lists its widgets, and crash.
        self.column.addWidget(self.subtitle)
        if not subtitle:
            self.subtitle.hide()


class WrappedLabel(QLabel):
    """Asks for the height of all its lines. A window does not grow for a label that merely wraps."""

    def __init__(self, role: str) -> None:
        super().__init__(wordWrap=True)
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setProperty("role", role)

    def setText(self, text: str) -> None:
        super().setText(text)
        self._make_room()

    def showEvent(self, event: QShowEvent) -> None:
        self._make_room()

    def resizeEvent(self, event: QResizeEvent) -> None:
        if event.size().width() != event.oldSize().width():
            self._make_room()

    def _make_room(self) -> None:
        # The height for a width is never below the minimum, so that goes first.
        self.setMinimumHeight(0)
        if self.isVisible():
            self.setMinimumHeight(max(self.heightForWidth(self.width()), 0))


class OneLine(QLabel):
    """A label that gives way: what doesn't fit is cut short, and is whole in its tooltip."""

    def __init__(self, role: str = "muted", *, right: bool = False) -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setProperty("role", role)
        if right:
            self.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)

    def setText(self, text: str) -> None:
        super().setText(text)
        self.setToolTip(tooltip(text))

    def minimumSizeHint(self) -> QSize:
        return QSize(40, self.fontMetrics().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        text = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, self.width())
        with QPainter(self) as painter:
            painter.drawText(self.rect(), self.alignment(), text)
