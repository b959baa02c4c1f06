"""The picture beside its table, in the canvas's place: wires them to the checker."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QAction, QHideEvent, QShowEvent
from PySide6.QtWidgets import QMenu, QSplitter, QVBoxLayout, QWidget

from gui.check.actions import CheckActions
from gui.check.checker import Checker
from gui.check.exporter import Exporter
from gui.check.page_list import PageList
from gui.check.page_view import PageView
from gui.check.picture_view import ZOOM_STEP
from gui.check.result_side import ResultSide
from gui.check.safekeeper import Safekeeper
from gui.draw.page import DrawPage
from gui.draw.toolbar import Toolbar
from gui.session import Session
from gui.strip import TaskStrip
from gui.teach.teacher import Teacher
from gui.widgets import WrappedLabel, button, counted, on_trigger, row
from model.checking.stack import Stack, StackPage
from model.checking.transcript import Entry


class CheckPane(QWidget):
    def __init__(self, session: Session, teacher: Teacher, draw: DrawPage) -> None:
        super().__init__(draw)
        self._draw = draw
        self.checker = checker = Checker(session, draw.history, draw.reader, teacher)
        self.exporter = Exporter(session, self)
        self.safekeeper = Safekeeper(session, checker)
        self.commands = CheckActions(self)
        self.view, self.page_list = PageView(), PageList()
        self.result = ResultSide(checker, self.commands)
        self.table = self.result.table
        self.strip = TaskStrip(checker.pages.task, "Reading", right=True, retry=checker.pages.resume)
        self.problem = WrappedLabel("warning")
        self.box_menu = QMenu(self)
        self._seen: tuple[Stack, bool] | None = None
        """The stack on screen, and whether it has shown a reading yet."""
        self._lay_out()
        self._connect_actions()

        checker.changed.connect(self._show_page)
        checker.pages_changed.connect(self._show_counts)
        self.exporter.exported.connect(self.safekeeper.save)
        self.page_list.activated.connect(self._turn_to)
        self.view.pressed.connect(self._take_focus)
        self.view.chosen.connect(checker.choose_mark)
        self.view.pointed.connect(checker.choose_at)
        self.view.boxed.connect(self._ask_about_box)
        self.view.boxing_changed.connect(self._follow_boxing)
        self.view.focused.connect(draw.let_keys_teach)
        self.view.focused.connect(self._enable)
        self.box_menu.aboutToHide.connect(self.view.drop_box)
        self.table.chosen.connect(checker.choose)
        self.table.typed.connect(checker.correct)
        self.table.accepted.connect(self._accept)
        self.table.emptied.connect(checker.empty)
        draw.finishing.connect(self.table.finish_typing)
        draw.panels.aside_shown.connect(self._make_way)
        self.hide()
        draw.host(self, self._picture_side)
        self._enable()

    @property
    def unexported(self) -> int:
        return self.checker.stack.unexported if self.checker.stack else 0

    def admit(self, stack: Stack) -> None:
        """Show new pages, unless the user would rather keep the corrections to the old."""

        def add() -> None:
            self.checker.add_pages(stack)
            self._draw.files.opened.emit()

        self.release("opening other pages", partial(self._draw.files.show, stack), add)

    def release(
        self, doing: str, then: Callable[[], object], add: Callable[[], object] | None = None
    ) -> None:
        self.table.finish_typing()
        if self.checker.stack is None:
            then()
        else:
            self.exporter.release(self.checker.stack, doing, then, add)

    def showEvent(self, event: QShowEvent) -> None:
        self._enable()

    def hideEvent(self, event: QHideEvent) -> None:
        self._enable()

    @property
    def _stack(self) -> Stack:
        assert self.checker.stack is not None
        return self.checker.stack

    def _connect_actions(self) -> None:
        do, shared, checker, view = self.commands, self._draw.commands, self.checker, self.view
        works: dict[QAction, Callable[[], object]] = {
            do.next_doubt: partial(checker.next_doubt, 1),
            do.previous_doubt: partial(checker.next_doubt, -1),
            do.next_page: partial(checker.leaf, 1),
            do.previous_page: partial(checker.leaf, -1),
            do.next_mark: partial(checker.step_mark, 1),
            do.previous_mark: partial(checker.step_mark, -1),
            do.repeat: checker.repeat_word,
            do.teach: checker.teach_correction,
            do.box: lambda: view.drop_box() if view.boxing else view.start_box(),
            do.whole: partial(checker.cut_to, None),
            do.all_whole: partial(checker.cut_to, None, everywhere=True),
            do.lines: lambda: checker.find_tables(not checker.page.markup.framing.tables),
            do.turn_left: partial(checker.turn, -90),
            do.turn_right: partial(checker.turn, 90),
            do.all_left: partial(checker.turn, -90, everywhere=True),
            do.all_right: partial(checker.turn, 90, everywhere=True),
            do.drawing: self._draw.history.back_to_drawing,
            shared.copy: lambda: self.exporter.copy(checker.page, self.table.selected),
            shared.export_pages: lambda: self.exporter.ask_to_export(self._stack),
            shared.zoom_in: partial(view.zoom_by, ZOOM_STEP),
            shared.zoom_out: partial(view.zoom_by, 1 / ZOOM_STEP),
            shared.fit: view.fit,
        }

        def act(work: Callable[[], object]) -> None:
            if checker.shown:
                self.table.finish_typing()
                work()

        for each, work in works.items():
            on_trigger(each, partial(act, work))
        for each in do.next_doubt, do.previous_doubt:
            on_trigger(each, self.table.setFocus)
        on_trigger(shared.pages, lambda: self._draw.files.show(self._stack))

    def _turn_to(self, row: int) -> None:
        self.table.finish_typing()
        self.checker.turn_to(self._stack.pages[row])

    def _accept(self, before: Entry, everywhere: bool) -> None:
        """From a doubtful entry, on to the next of its kind; from any other, down."""
        checker = self.checker
        if entry := checker.entry:
            checker.correct(checker.page, entry, entry.text)
        if everywhere:
            checker.repeat_word()
        if before.doubtful:
            checker.next_doubt(words=before.word)
        else:
            self.table.step_down()

    def _ask_about_box(self, place: QPoint) -> None:
        checker, menu = self.checker, self.box_menu
        if self.view.box is None or checker.page.transcript is None:
            self.view.drop_box()
            return
        box = self.view.box.x(), self.view.box.y(), self.view.box.width(), self.view.box.height()
        menu.clear()
        menu.addAction("&Add a Number Here", partial(checker.add_number, box))
        menu.addAction("&Read Only This Region", partial(checker.cut_to, box))
        if self._stack.pages[1:]:
            menu.addAction("Read Only This Region on All &Pages", partial(checker.cut_to, box, True))
        for each in menu.actions():
            on_trigger(each, self.table.setFocus)
        menu.popup(place)

    def _follow_boxing(self) -> None:
        if not self.view.boxing and self.window().focusWidget() is self.view:
            self._take_focus()
        self._enable()

    def _make_way(self, aside: bool) -> None:
        """A comparison, or the sum of the eigen-images, takes the picture's place."""
        self.view.setVisible(not aside)
        if self.checker.shown and not self._draw.neighbours.list.hasFocus() and not aside:
            self._take_focus()

    def _take_focus(self) -> None:
        """A picture of one number is as a drawing, where typing teaches. With any more, typing corrects."""
        lone = len(self._stack.pages) == 1 and len(self.checker.page.entries) <= 1
        self.table.finish_typing()
        (self.view if lone else self.table).setFocus()

    def _show_page(self) -> None:
        checker, reader = self.checker, self._draw.reader
        self._draw.offer_pages(checker.stack is not None and not checker.shown)
        if not checker.shown:
            self.view.show_picture(None, 0)
            self.view.show_reading(None, None)
            self.result.close_up.show_entry(None, 0, None)
            self._seen = None
            return
        page, entry = checker.page, checker.entry
        fresh = self._seen is None or self._seen[0] is not self._stack
        first_reading = self._seen == (self._stack, False) and page.transcript is not None
        if fresh:
            self.view.drop_box()
            self.view.fit()
            self.strip.reset()
        self.view.show_picture(checker.picture, page.turned)
        self.view.show_reading(reader.reading, reader.chosen)
        self.view.show_entries(page, entry)
        self.result.show_page(page)
        self.page_list.show_current(page)
        flaw = checker.picture.flaw if checker.picture else ""
        self.problem.setText(page.problem or flaw.capitalize())
        self.problem.setVisible(bool(page.problem or flaw))
        own = [reader.marks[mark].text for mark in entry.marks] if entry and reader.marks else []
        self._draw.result.answer.single_out("".join(own) if len(page.entries) > 1 else None)
        if fresh or first_reading:
            self._seen = self._stack, page.transcript is not None
            if fresh or self.window().focusWidget() is self.view:
                self._take_focus()
        self._enable()

    def _show_counts(self, changed: list[StackPage]) -> None:
        stack = self._stack
        self.page_list.show_pages(stack, changed)
        self.result.count(stack)
        words, failed = stack.left(words=True), sum(bool(page.problem) for page in stack.pages)
        said = [
            counted(stack.left(words=False), "doubtful number"),
            *[f"{counted(words, 'word')} read as ?"] * bool(words),
            *[f"{counted(failed, 'page')} can’t be read"] * bool(failed),
        ]
        self.strip.rest(", ".join(said) if stack.waiting < len(stack.pages) else "")

    def _enable(self) -> None:
        on_screen = self.checker.shown and self.isVisibleTo(self.window())
        self.commands.enable_for(self.checker, on_screen)
        if on_screen:
            self.commands.box.setChecked(self.view.boxing)
            self._whole.setVisible(self.commands.whole.isEnabled())
            self.result.advise(self.view.boxing, self.view.hasFocus())

    def _lay_out(self) -> None:
        do, shared = self.commands, self._draw.commands
        export = button(
            "Export", shared.export_pages.trigger, "primary", "Save all pages as a workbook or as CSV"
        )
        top = row(
            Toolbar(do.drawing, shared.undo, shared.redo, do.previous_page, wordless=True),
            self.page_list,
            Toolbar(do.next_page, shared.open, shared.copy, wordless=True),
            export,
            spacing=4,
        )
        self._picture_side = QVBoxLayout(picture_side := QWidget())
        self._picture_side.setContentsMargins(0, 0, 0, 0)
        self._picture_side.addWidget(self.view, 1)
        sides = QSplitter(childrenCollapsible=False, handleWidth=8)
        for side in picture_side, self.result:
            sides.addWidget(side)
        sides.setSizes([5200, 4800])
        self._whole = button("Whole page", do.whole.trigger, tip="Read all of this page again")
        self._picture_side.addWidget(self._whole, 0, Qt.AlignmentFlag.AlignHCenter)
        tools = Toolbar(
            do.turn_left, do.turn_right, do.box, shared.zoom_out, shared.zoom_in, shared.fit, wordless=True
        )
        bottom = row(tools, self.strip)
        bottom.setStretch(1, 1)
        bottom.setContentsMargins(0, 0, 6, 0)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(4)
        column.addLayout(top)
        column.addWidget(self.problem)
        column.addWidget(sides, 1)
        column.addLayout(bottom)
        self.setAccessibleName("Pages to check")
