"""A row of buttons, such as that above the canvas."""

from PySide6.QtCore import QEvent, QSize, Qt
from PySide6.QtGui import QAction, QShowEvent
from PySide6.QtWidgets import QToolButton, QWidget

from gui.icons import SIZE, icon
from gui.widgets import row


class Toolbar(QWidget):
    """A button for each action, with the icon that its object name names. None leaves a stretching gap."""

    def __init__(self, *actions: QAction | None, wordless: bool = False) -> None:
        super().__init__()
        self.buttons = {each.objectName(): self._button(each, wordless) for each in actions if each}
        self.setLayout(
            row(*(self.buttons[each.objectName()] if each else None for each in actions), spacing=2)
        )

    def showEvent(self, event: QShowEvent) -> None:
        self._draw_icons()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange and self.isVisible():
            self._draw_icons()

    def _draw_icons(self) -> None:
        for name, button in self.buttons.items():
            button.defaultAction().setIcon(icon(name, self.devicePixelRatioF()))

    @staticmethod
    def _button(action: QAction, wordless: bool) -> QToolButton:
        button = QToolButton()
        action.setIconVisibleInMenu(False)
        button.setDefaultAction(action)
        button.setAccessibleName(action.iconText())
        button.setProperty("role", "flat")
        button.setIconSize(QSize(SIZE, SIZE))
        if not wordless and action.priority() != QAction.Priority.LowPriority:
            button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        return button
