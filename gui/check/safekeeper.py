"""Keeps a workbook of the pages with unexported corrections, against a logout, a Ctrl-C or a crash."""

import os
import time
from functools import partial

from PySide6.QtCore import QObject, QTimer

from gui.check.checker import Checker
from gui.check.recovery import lock_of, safe_folder
from gui.draw.keeper import SAVE_DELAY
from gui.session import Session
from gui.tasks import Queue
from model.checking.sheets import sheets_of
from model.checking.stack import StackPage
from model.checking.transcript import Block
from model.progress import Progress
from model.storage.workbook import save_sheets

_Pages = list[tuple[StackPage, tuple[Block, ...]]]


class Safekeeper(QObject):
    def __init__(self, session: Session, checker: Checker) -> None:
        super().__init__(checker)
        self._checker = checker
        self._path = safe_folder() / f"{time.strftime('%Y-%m-%d-%H%M%S')}-{os.urandom(4).hex()}.xlsx"
        self._lock = lock_of(self._path)
        self._kept: _Pages = []
        self._disk = Queue(self)
        self._disk.failed.connect(
            lambda problem: session.warn(f"Export soon: no spare copy of your corrections is kept. {problem}")
        )
        self._due = QTimer(self, singleShot=True, interval=SAVE_DELAY)
        # A large workbook may take longer to write than the delay.
        self._due.timeout.connect(lambda: self._due.start() if self._disk.running else self.save())
        # Never put off, or steady typing would keep it from being written.
        checker.pages_changed.connect(lambda: self._due.isActive() or self._due.start())

    def save(self) -> None:
        stack = self._checker.stack
        self._keep([(page, page.blocks) for page in stack.pages if page.unexported] if stack else [])

    def discard(self) -> None:
        self._keep([])

    def _keep(self, pages: _Pages) -> None:
        self._due.stop()
        if pages != self._kept:
            self._kept = pages
            self._disk.start(partial(self._write, pages))

    def _write(self, pages: _Pages, progress: Progress) -> None:
        if not pages:
            self._path.unlink(missing_ok=True)
            self._lock.unlock()
            return
        self._path.parent.mkdir(parents=True, exist_ok=True)
        if not self._lock.isLocked():
            self._lock.tryLock(0)
        save_sheets(self._path, (sheet for page, blocks in pages for sheet in sheets_of(page, blocks)))
