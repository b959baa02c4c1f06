"""The ways that content comes to the Draw page and leaves it: open, drop, paste, a test digit, save."""

from __future__ import annotations

import random
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QMimeData, QObject, Signal
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication, QFileDialog, QWidget

from gui.draw.content import Content, Sample, is_stack
from gui.draw.history import History
from gui.session import Session
from gui.tasks import Queue, Task
from gui.widgets import STROKE_FILES, ask_where_to_save
from model.progress import Progress

if TYPE_CHECKING:
    from model.glyphs.digits import Digits

DRAWINGS = "Drawings (*.jsonl)"
_DOCUMENTS = "*.pdf *.png *.jpg *.jpeg *.heic *.heif *.avif *.webp *.tif *.tiff *.bmp *.gif"


class Files(QObject):
    opening_now = Signal()
    """What is shown is about to give way."""
    opened = Signal()
    found_pages = Signal(object)
    """They are not shown yet, since they may cost the corrections to others."""

    def __init__(self, session: Session, history: History, parent: QWidget) -> None:
        super().__init__(parent)
        self._session, self._history, self._page = session, history, parent
        self.opening = Task(self)
        self.saving = Queue(self)
        self.opening.failed.connect(session.warn)
        self.saving.failed.connect(session.warn)
        session.glyph_requested.connect(lambda glyph, label: self.show(Sample(glyph, label)))

    def ask_to_open(self) -> None:
        kinds = f"Pictures, PDFs and drawings ({_DOCUMENTS} {STROKE_FILES});;All files (*)"
        if names := QFileDialog.getOpenFileNames(self._page, "Open pictures, PDFs or a drawing", "", kinds)[
            0
        ]:
            self.open(*map(Path, names))

    def ask_for_folder(self) -> None:
        if name := QFileDialog.getExistingDirectory(self._page, "Open the pictures and PDFs in a folder"):
            self.open(Path(name))

    def open(self, *paths: Path) -> None:
        self.opening.start(partial(_load, paths), self._loaded)

    def show(self, content: Content) -> None:
        self.opening.cancel()
        self.opening_now.emit()
        self._history.push(content)
        self.opened.emit()

    def paste(self) -> None:
        if not self.take(QApplication.clipboard().mimeData()):
            self._session.tell("The clipboard holds no picture.")

    @staticmethod
    def can_take(data: QMimeData) -> bool:
        return data.hasImage() or any(url.isLocalFile() for url in data.urls())

    def take(self, data: QMimeData | None) -> bool:
        """Open what was dropped or pasted, if it is files, folders or a picture."""
        if data is None or not self.can_take(data):
            return False
        if files := [url.toLocalFile() for url in data.urls() if url.isLocalFile()]:
            self.open(*map(Path, files))
            return True
        # Qt would decode it here, on the GUI thread.
        pasted = bytes(data.data("image/png").data()) or QImage(data.imageData())
        self.opening.start(partial(_load, pasted), self._loaded)
        return True

    def random_test_digit(self) -> None:
        chosen = self._session.test_data

        def pick(progress: Progress) -> tuple[Content, str]:
            digits = chosen.digits if chosen else _mnist_test()
            row = random.randrange(len(digits))
            return Sample(digits.glyphs[row], int(digits.labels[row])), ""

        self.opening.start(pick, self._loaded)

    def ask_to_save(self) -> None:
        if path := ask_where_to_save(self._page, "Save the drawing", "drawing.jsonl", DRAWINGS):
            self.save(path)

    def save(self, path: Path) -> None:
        strokes = self._history.current
        assert isinstance(strokes, tuple)

        def work(progress: Progress) -> None:
            from model.glyphs.stroke_file import save_drawing

            save_drawing(path, [stroke.points for stroke in strokes])

        self.saving.start(work, lambda _: self._session.tell(f"Saved {path.name}"))

    def _loaded(self, loaded: tuple[Content, str]) -> None:
        content, remark = loaded
        if is_stack(content):
            self.found_pages.emit(content)
        else:
            self.show(content)
        if remark:
            self._session.tell(remark)


def _load(source: tuple[Path, ...] | QImage | bytes, progress: Progress) -> tuple[Content, str]:
    from gui.draw.loading import open_files, open_pasted

    return open_files(source, progress) if isinstance(source, tuple) else open_pasted(source)


@cache
def _mnist_test() -> Digits:
    from model.data.mnist import load_mnist

    return load_mnist("test")
