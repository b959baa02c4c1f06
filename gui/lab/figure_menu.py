"""Saving and copying figures. The window builds such a menu as it starts, so it imports no NumPy."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication, QMenu, QWidget

from gui.session import Session
from gui.tasks import Queue
from gui.widgets import ask_where_to_save
from model.progress import Progress

if TYPE_CHECKING:
    from gui.lab.figures import Chart


def model_caption(session: Session) -> str:
    """A sentence on the model in use, for a figure."""
    assert session.recognizer
    recognizer, settings = session.recognizer, session.recognizer.settings
    return (
        f"The {settings.preset} preset, {recognizer.components} components, k = {recognizer.k}"
        f"{settings.vote_note}, trained on {recognizer.space.digits}{training_source(session)}."
    )


def training_source(session: Session) -> str:
    return f" from {session.training_data.name}" if session.training_data else ""


class FigureMenu(QMenu):
    """Lists the charts that there are when it opens."""

    def __init__(self, parent: QWidget, session: Session, charts: Callable[[], Sequence[Chart]]) -> None:
        super().__init__("Fi&gure", parent)
        self._parent, self._session, self._charts = parent, session, charts
        self.task = Queue(self)
        self.task.failed.connect(session.warn)
        self.aboutToShow.connect(self._fill)

    def _fill(self) -> None:
        self.clear()
        charts = self._charts()
        if not charts:
            self.addAction("This page has nothing to show yet").setEnabled(False)
        for chart in charts:
            self.addSeparator()
            self.addAction(chart.title).setEnabled(False)
            for kind in "png", "svg":
                self.addAction(f"    Save as {kind.upper()}…", partial(self._save, chart, kind))
            self.addAction("    Copy", partial(self._copy, chart))

    def _save(self, chart: Chart, kind: str) -> None:
        from gui.lab.figures import SlideFigure
        from model.storage.output import saving

        if not self._is_current(chart):
            return
        # Before the dialog, during which the page may change.
        figure, name = SlideFigure(chart), "-".join(re.findall(r"\w+", chart.title.lower()))
        if not (path := ask_where_to_save(self._parent, "Save Figure", f"{name}.{kind}", f"*.{kind}")):
            return

        def work(progress: Progress) -> None:
            data = figure.png() if kind == "png" else figure.svg()
            with saving(path) as file:
                file.write(data)

        self.task.start(work, lambda _: self._session.tell(f"Saved {path.name}"))

    def _copy(self, chart: Chart) -> None:
        from gui.lab.figures import SlideFigure

        def done(image: QImage) -> None:
            QApplication.clipboard().setImage(image)
            self._session.tell(f"Copied “{chart.title}”")

        if self._is_current(chart):
            figure = SlideFigure(chart)
            self.task.start(lambda progress: figure.image(), done)

    def _is_current(self, chart: Chart) -> bool:
        """A page may move on while the menu is open, and the caption would no longer be true."""
        if not (current := any(each.caption == chart.caption for each in self._charts())):
            self._session.warn("The page changed in the meantime, so choose the figure again.")
        return current
