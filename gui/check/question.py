"""A question with several answers, which does not hold up the event loop."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMessageBox, QWidget

Role = QMessageBox.ButtonRole
Deed = Callable[[], object]


def ask(parent: QWidget, question: str, more: str, *answers: tuple[str, Role, Deed]) -> None:
    """The first answer is the default, and Cancel is always one. It takes the place of any still open."""
    for earlier in parent.window().findChildren(QMessageBox, "question"):
        if earlier.isVisible():
            earlier.reject()
    box = QMessageBox(parent.window())
    box.setObjectName("question")
    box.setWindowTitle("Eigendigit")
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(question)
    box.setInformativeText(more)
    buttons = [box.addButton(text, role) for text, role, _ in answers]
    box.addButton(QMessageBox.StandardButton.Cancel)
    box.setDefaultButton(buttons[0])

    def answered() -> None:
        box.deleteLater()
        for button, (_, _, deed) in zip(buttons, answers, strict=True):
            if box.clickedButton() is button:
                deed()

    box.finished.connect(answered)
    box.open()
