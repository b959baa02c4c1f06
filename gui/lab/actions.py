"""The lab's entries in the window's menus. Their dialogs are imported when they are chosen."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtGui import QCursor
from PySide6.QtWidgets import QMenu, QTabWidget, QWidget

from gui.lab.data_menu import TAUGHT, DataMenu
from gui.lab.figure_menu import FigureMenu
from gui.lab.pages import LabTab
from gui.session import DataSet, Session
from gui.widgets import ask_where_to_save

if TYPE_CHECKING:
    from gui.lab.figures import Chart


def add_lab_actions(
    window: QWidget,
    session: Session,
    tabs: QTabWidget,
    draw_charts: Callable[[], Sequence[Chart]],
    file_menu: QMenu,
    model_menu: QMenu,
) -> None:
    def charts() -> Sequence[Chart]:
        if isinstance(tab := tabs.currentWidget(), LabTab):
            return tab.page.charts_on_offer() if tab.page else ()
        return draw_charts()

    def submit() -> None:
        from gui.lab.submission import SubmissionDialog

        SubmissionDialog(window, session).show()

    def export() -> None:
        from gui.lab.export import ExportDialog

        if path := ask_where_to_save(window, "Export Model", "model.npz", "NumPy arrays (*.npz)"):
            ExportDialog(window, session, path).show()

    def follow_taught() -> None:
        if session.test_data and session.test_data.spec == TAUGHT:
            session.set_test_data(DataSet(TAUGHT, session.taught) if session.taught else None)

    file_menu.addMenu(figures := FigureMenu(window, session, charts))
    for panel in tabs.findChildren(QWidget):
        if panel.objectName() in ("neighbours", "eigenimages"):
            panel.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
            panel.customContextMenuRequested.connect(lambda: figures.popup(QCursor.pos()))
    exporting = file_menu.addAction("&Export Model…", export)
    exporting.setObjectName("export")
    exporting.setEnabled(False)
    session.recognizer_changed.connect(lambda: exporting.setEnabled(True))
    file_menu.addAction("Write &Kaggle Submission…", submit)
    model_menu.addMenu(DataMenu(window, session, "train"))
    model_menu.addMenu(DataMenu(window, session, "test"))
    session.taught_changed.connect(follow_taught)
