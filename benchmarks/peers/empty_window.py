"""The least that PySide6 can show."""

from PySide6.QtWidgets import QApplication, QMainWindow

application = QApplication()
window = QMainWindow()
window.resize(1280, 720)
window.show()
application.exec()
