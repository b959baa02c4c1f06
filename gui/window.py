"""The main window: its pages, its settings bar, and what is dropped on it."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from PySide6.QtCore import QByteArray, QSize, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QIcon, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QApplication, QMainWindow, QTabWidget, QVBoxLayout, QWidget

from gui.check.recovery import offer_recovery
from gui.controls import Controls
from gui.draw.page import DrawPage
from gui.lab.pages import PAGES, LabTab
from gui.menus import add_menus
from gui.notice import Notice
from gui.session import Session
from gui.tasks import stop_tasks
from gui.teach.teacher import Teacher
from gui.theme import apply_theme
from gui.widgets import action
from model.progress import Progress
from model.storage.files import RESOURCES

if TYPE_CHECKING:
    from gui.check.pane import CheckPane
    from gui.teach.gallery import Gallery
    from model.checking.stack import Stack

SIZE = QSize(1280, 760)
# Room for the title bar, whose size isn't known until the window is shown.
FRAME = QSize(4, 36)
# How long closing waits for background work, in seconds.
CLOSING = 0.4
# Loading the model would slow the first paint, so it waits for that, for at most this many milliseconds.
FIRST_PAINT = 100


class MainWindow(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        self.setWindowTitle("Eigendigit")
        self.setWindowIcon(QIcon(str(RESOURCES / "icon.png")))
        self.setAcceptDrops(True)
        self.session = session = Session(self)
        self.teacher = Teacher(session)
        self.draw = DrawPage(session, self.teacher)
        self.controls = Controls(session)
        self.gallery: Gallery | None = None
        self.check: CheckPane | None = None
        self._may_close = False
        self.tabs = QTabWidget()
        self.tabs.setAccessibleName("Pages")
        self.tabs.addTab(self.draw, "Draw")
        for title in PAGES:
            self.tabs.addTab(LabTab(title, session), title)
        self.setCentralWidget(body := QWidget())
        column = QVBoxLayout(body)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(0)
        column.addWidget(self.tabs, 1)
        column.addWidget(self.controls)
        self.notice = Notice(self)
        teaching = (
            action(self, "Teach Your &Handwriting", self.start_round, "Ctrl+T"),
            action(self, "Tau&ght Digits…", self.show_gallery, "Ctrl+G"),
        )
        add_menus(self, session, self.tabs, self.draw, teaching)

        session.notified.connect(self.notice.say)
        self.teacher.changed.connect(
            lambda message: self.notice.say(message, undo=self.draw.history.undo_edit)
        )
        self.draw.round.ended.connect(session.notified)
        self.draw.files.found_pages.connect(self._admit)
        self.draw.files.opened.connect(self.show_draw_page)
        self.draw.files.opened.connect(self.notice.hide)
        QApplication.styleHints().colorSchemeChanged.connect(self._follow_system)
        if not self.restoreGeometry(
            QByteArray.fromBase64(session.preferences.geometry.encode(errors="ignore"))
        ):
            self.resize(SIZE.boundedTo(self.screen().availableSize() - FRAME))
        self.draw.canvas.setFocus()
        # Last, or each widget would be restyled each time that it gets a new parent.
        apply_theme(session.preferences.theme)
        self._start = QTimer(self, singleShot=True)
        self._start.timeout.connect(self._load_model)
        self._start.start(FIRST_PAINT)

    def show_draw_page(self) -> None:
        self.tabs.setCurrentWidget(self.draw)

    def start_round(self) -> None:
        self.show_draw_page()
        self.draw.start_round()

    def show_gallery(self) -> None:
        from gui.teach.gallery import Gallery

        if self.gallery is None:
            history = self.draw.history
            self.gallery = Gallery(self.session, self.teacher, history.undo_edit, history.redo_edit, self)
            history.steps_changed.connect(self._offer_undo)
            self._offer_undo()
        self.gallery.open_up()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._start.isActive():
            self._start.start(0)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.notice.place()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if self.draw.files.can_take(event.mimeData()):
            event.setDropAction(Qt.DropAction.CopyAction)
            event.accept()

    def dropEvent(self, event: QDropEvent) -> None:
        if self.draw.files.take(event.mimeData()):
            # Never the move that a file manager may propose, after which it would delete the file.
            event.setDropAction(Qt.DropAction.CopyAction)
            event.accept()

    def closeEvent(self, event: QCloseEvent) -> None:
        self.draw.finish()
        self.draw.keeper.save()
        self.session.preferences.remember(geometry=self.saveGeometry().toBase64().toStdString())
        self.session.preferences.save()
        if self.check and self._may_close:
            self.check.safekeeper.discard()
        elif self.check:
            # After a Ctrl-C, or at a logout, the question may never be answered.
            self.check.safekeeper.save()
            if self.check.unexported:
                event.ignore()
                self.check.release("closing", self._close_anyway)
                return
        self._start.stop()
        if self.gallery is not None:
            self.gallery.close()
        stop_tasks(CLOSING)

    def _close_anyway(self) -> None:
        self._may_close = True
        self.close()

    def _admit(self, stack: Stack) -> None:
        def build(make: Callable[[Session, Teacher, DrawPage], CheckPane]) -> None:
            self.check = check = make(self.session, self.teacher, self.draw)
            self.menuBar().insertMenu(self.menuBar().actions()[2], check.commands.menu)
            # In a later turn of the event loop, which splits the longest wait in two.
            self.draw.files.opening.start(lambda progress: stack, check.admit)

        if self.check is None:
            self.draw.files.opening.start(_import_checking, build)
        else:
            self.check.admit(stack)

    def _load_model(self) -> None:
        self.draw.keeper.restore()
        self.session.train()
        self.teacher.load()
        offer_recovery(self.session, self)

    def _offer_undo(self) -> None:
        assert self.gallery is not None
        self.gallery.offer(self.draw.history.can_undo_edit, self.draw.history.can_redo_edit)

    def _follow_system(self) -> None:
        self.session.set_theme(self.session.preferences.theme)


def _import_checking(progress: Progress) -> type[CheckPane]:
    from gui.check.pane import CheckPane

    return CheckPane
