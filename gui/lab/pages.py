"""The tabs after Draw. Listing them costs nothing: each is imported and built when it is first shown."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from PySide6.QtCore import QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QSizePolicy, QVBoxLayout, QWidget

from gui.session import Session
from gui.strip import TaskStrip
from gui.tasks import Task
from model.progress import Progress

if TYPE_CHECKING:
    from gui.lab.page import Page

PAGES = ("Components", "Map", "Evaluate", "Tune", "Compare", "Curves")


class LabTab(QWidget):
    """Holds the page with this title: `tabs.addTab(LabTab(title, session), title)`."""

    def __init__(self, title: str, session: Session) -> None:
        super().__init__()
        self._title, self._session = title, session
        # Opening a page never makes the window grow.
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.page: Page | None = None

    def showEvent(self, event: QShowEvent) -> None:
        if self.layout() is None:
            self._column = QVBoxLayout(self)
            self._column.setContentsMargins(12, 8, 12, 0)
            opening = Task(self)
            self._strip = TaskStrip(opening, "Opening")
            self._column.addWidget(self._strip)
            opening.start(self._import, self._build)

    def _import(self, progress: Progress) -> Callable[[Session], Page]:
        # Spelled out, so that PyInstaller finds them.
        from gui.lab.compare import ComparePage
        from gui.lab.components import ComponentsPage
        from gui.lab.curves import CurvesPage
        from gui.lab.evaluate import EvaluatePage
        from gui.lab.map import MapPage
        from gui.lab.tune import TunePage

        pages = ComponentsPage, MapPage, EvaluatePage, TunePage, ComparePage, CurvesPage
        return pages[PAGES.index(self._title)]

    def _build(self, make: Callable[[Session], Page]) -> None:
        self.page = page = make(self._session)
        self._strip.hide()
        # Added in a later turn of the event loop, which splits the longest wait in two.
        QTimer.singleShot(1, self, lambda: self._column.addWidget(page))
