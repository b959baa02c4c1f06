"""Wires the canvas to the reader, and the reader to the panels."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QAction, QHideEvent, QShowEvent
from PySide6.QtWidgets import QApplication, QBoxLayout, QHBoxLayout, QVBoxLayout, QWidget

from gui.draw.actions import DrawActions
from gui.draw.answer import AnswerPanel
from gui.draw.assessment import Assessment, assess, assess_sample
from gui.draw.canvas import Canvas
from gui.draw.comparison import Comparison
from gui.draw.content import Sample, is_stack
from gui.draw.eigenimages import EigenimagesPanel
from gui.draw.files import Files
from gui.draw.guided_round import GuidedRound
from gui.draw.history import History
from gui.draw.keeper import Keeper
from gui.draw.neighbours import NeighboursPanel
from gui.draw.reader import Reader
from gui.draw.toolbar import Toolbar
from gui.session import Session
from gui.teach.teacher import Teacher
from gui.widgets import Card, on_trigger

# The widths of the neighbours, the middle and the eigen-images: a page and its table need more than ink does.
DRAWING_SHARES, CHECKING_SHARES = (22, 55, 23), (16, 68, 16)


class DrawPage(QWidget):
    finishing = Signal()
    """Whatever is half typed should be entered now."""

    def __init__(self, session: Session, teacher: Teacher) -> None:
        super().__init__()
        self._session, self._teacher = session, teacher
        self.history = History(teacher, self)
        self.keeper = Keeper(session, self.history)
        self.reader = Reader(session, self)
        self.files = Files(session, self.history, self)
        self.neighbours = NeighboursPanel()
        self.canvas = Canvas()
        self.comparison = Comparison(self.back_out)
        self.round = GuidedRound(self.history, teacher)
        self.result = AnswerPanel()
        self.eigenimages = EigenimagesPanel()
        self.commands = DrawActions(self)
        self._drawing_pane = QWidget()
        self._hosted: tuple[QWidget, QBoxLayout] | None = None
        self._picture_has_keys = False
        self._lay_out()
        self._connect_actions()

        self.canvas.moved.connect(self.reader.follow)
        self.canvas.lifted.connect(self.history.push)
        self.canvas.chosen.connect(self.reader.choose)
        self.files.opening_now.connect(self.finishing)
        self.history.scene_changed.connect(self._show_content)
        self.history.steps_changed.connect(self._enable)
        self.keeper.restored.connect(lambda strokes: self.history.begin_with(strokes, self.canvas.pen_down))
        self.reader.changed.connect(self._show_reading)
        self.neighbours.list.chosen.connect(self._compare)
        self.result.corrected.connect(self.correct)
        self.round.asked.connect(self.canvas.invite)
        self.round.entered.connect(self.canvas.lift)
        self.files.opening.started.connect(lambda: self.setCursor(Qt.CursorShape.BusyCursor))
        for ended in self.files.opening.finished, self.files.opening.failed, self.files.opening.cancelled:
            ended.connect(lambda *_: self.unsetCursor())
        session.recognizer_changed.connect(self._show_model)
        app = QApplication.instance()
        assert isinstance(app, QApplication)
        app.focusWindowChanged.connect(self._follow_focus)
        self._enable()
        self._show_model()

    def showEvent(self, event: QShowEvent) -> None:
        self._enable()

    def hideEvent(self, event: QHideEvent) -> None:
        self._enable()

    def host(self, pane: QWidget, beside: QBoxLayout) -> None:
        """The pane takes the canvas's place while there are pages, and a comparison then goes `beside`."""
        self._hosted = pane, beside
        self._sheet.column.addWidget(pane, 1)

    def offer_pages(self, offered: bool) -> None:
        self.commands.pages.setEnabled(offered)
        # One button's words give way to the other's, so that the window need not grow.
        style = Qt.ToolButtonStyle
        words = style.ToolButtonIconOnly if offered else style.ToolButtonTextBesideIcon
        self._toolbar.buttons["random"].setToolButtonStyle(words)
        self._toolbar.buttons["pages"].setVisible(offered)

    def let_keys_teach(self, picture_has_keys: bool) -> None:
        self._picture_has_keys = picture_has_keys
        self._enable()
        self._offer_teaching()

    def finish(self) -> None:
        """End the stroke or the typing that is under way, or it would come after what is done next."""
        self.canvas.lift()
        self.finishing.emit()

    def undo(self) -> None:
        self.finish()
        self.reader.in_turn(self.history.undo)

    def redo(self) -> None:
        self.finish()
        self.reader.in_turn(self.history.redo)

    def clear(self) -> None:
        self._take_the_pen()
        self.history.push(())

    def start_round(self) -> None:
        self._take_the_pen()
        self.round.start()
        self.canvas.setFocus()

    def copy(self) -> None:
        def now() -> None:
            if text := self.result.answer.text():
                QApplication.clipboard().setText(text)
                self._session.tell("Copied the answer")

        if not self._checking:
            self.reader.when_read(now)

    def use_eraser(self, erasing: bool) -> None:
        self.canvas.erasing = erasing
        self.canvas.update()

    def correct(self, digit: int) -> None:
        def now() -> None:
            if (mark := self._session.mark) and not isinstance(self.reader.content, Sample):
                self._teacher.correct(mark.ink, digit)

        self.finish()
        self.reader.when_read(now)

    def back_out(self) -> None:
        if self.neighbours.list.rank is not None:
            self.neighbours.list.choose(None)
        else:
            self.round.stop()

    @property
    def _checking(self) -> bool:
        return is_stack(self.history.current)

    @property
    def _keys_teach(self) -> bool:
        """Among pages a typed digit is a correction, unless the user has gone to the picture."""
        return self._picture_has_keys or not self._checking

    def _take_the_pen(self) -> None:
        self.finish()
        self.files.opening.cancel()
        self.commands.pen.setChecked(True)
        self.use_eraser(False)

    def _enable(self) -> None:
        self.commands.enable_for(self.history, self.isVisibleTo(self.window()), self._keys_teach)

    def _follow_focus(self) -> None:
        self.commands.hold_keys(QApplication.activeWindow() in (None, self.window()))

    def _connect_actions(self) -> None:
        do = self.commands
        works: dict[QAction, Callable[[], object]] = {
            do.open: self.files.ask_to_open,
            do.open_folder: self.files.ask_for_folder,
            do.save: self.files.ask_to_save,
            do.random: self.files.random_test_digit,
            do.paste: self.files.paste,
            do.undo: self.undo,
            do.redo: self.redo,
            do.clear: self.clear,
            do.copy: self.copy,
            do.pen: partial(self.use_eraser, False),
            do.eraser: partial(self.use_eraser, True),
            do.back_out: self.back_out,
            **{each: partial(self.correct, digit) for digit, each in enumerate(do.teach)},
        }
        for each, work in works.items():
            on_trigger(each, work)

    def _show_model(self) -> None:
        preset, vote = self._session.preset_in_use, self._session.vote_in_use
        self.neighbours.describe(preset, vote)
        self.result.describe(preset, vote)
        self.eigenimages.describe(preset)
        self._show_reading()

    def _show_content(self) -> None:
        content = self.history.current
        self.canvas.show_content(() if is_stack(content) else content)
        self.reader.read(content)
        if self._hosted and self._drawing_pane.isHidden() != (checking := self._checking):
            pane, beside = self._hosted
            (self._drawing_pane if checking else pane).hide()
            (beside if checking else self._beside).addWidget(self.comparison, 1)
            self._share_width(CHECKING_SHARES if checking else DRAWING_SHARES)
            (pane if checking else self._drawing_pane).show()
            if not checking:
                self.result.answer.single_out(None)
                self.canvas.setFocus()
        self._enable()

    def _show_reading(self) -> None:
        reader, mark, verdict = self.reader, self._session.mark, self._session.verdict
        content, reading = reader.content, reader.reading
        recognizer = reader.recognizer if verdict else self._session.recognizer
        self.canvas.show_reading(reading if isinstance(content, tuple) else None, reader.chosen)
        self.result.show_text(reading.text if reading else "")
        self.result.remarks.say(self._remarks())
        self.result.show_mark(mark, recognizer)
        self._offer_teaching()
        self.neighbours.list.show_mark(mark, recognizer.k if recognizer else self._session.settings.k)
        self.eigenimages.grid.show_scores(recognizer, verdict.scores if verdict else None)
        self._compare(self.neighbours.list.rank)

    def _offer_teaching(self) -> None:
        sample = isinstance(self.reader.content, Sample)
        self.result.offer_teaching(bool(self._session.mark), sample, self._keys_teach)

    def _remarks(self) -> Assessment:
        content, mark, number = self.reader.content, self._session.mark, self.reader.number
        if mark and number:
            return (
                assess_sample(mark, number, content.label)
                if isinstance(content, Sample)
                else assess(mark, number)
            )
        if content == ():
            return Assessment(["Nothing drawn"])
        if self._session.recognizer is None:
            return Assessment(["Waiting", "for the model"])
        if self.reader.reading:
            return Assessment(["No digits"])
        return Assessment(["Reading…"] if self.reader.task.running else [])

    def _compare(self, rank: int | None) -> None:
        if rank is not None and (verdict := self._session.verdict):
            self.comparison.compare(verdict, rank)
        self.comparison.setVisible(rank is not None)

    def _share_width(self, shares: tuple[int, int, int]) -> None:
        for place, share in enumerate(shares):
            self._across.setStretch(place, share)

    def _lay_out(self) -> None:
        do = self.commands
        self._toolbar = Toolbar(
            do.pen, do.eraser, do.undo, do.redo, do.clear, None, do.pages, do.random, do.open, do.copy
        )
        self.offer_pages(False)
        self._beside = QHBoxLayout()
        for widget in self.canvas, self.comparison:
            self._beside.addWidget(widget, 1)
        drawing = QVBoxLayout(self._drawing_pane)
        drawing.setContentsMargins(0, 0, 0, 0)
        drawing.setSpacing(4)
        drawing.addWidget(self._toolbar)
        drawing.addWidget(self.round)
        drawing.addLayout(self._beside, 1)
        self._sheet = sheet = Card()
        sheet.column.setContentsMargins(8, 8, 8, 8)
        sheet.column.addWidget(self._drawing_pane, 1)
        middle = QVBoxLayout()
        middle.addWidget(sheet, 1)
        middle.addWidget(self.result)
        self._across = across = QHBoxLayout(self)
        across.setContentsMargins(12, 10, 12, 0)
        across.setSpacing(10)
        across.addWidget(self.neighbours)
        across.addLayout(middle)
        across.addWidget(self.eigenimages)
        self._share_width(DRAWING_SHARES)
        self.neighbours.setMinimumWidth(232)
        self.neighbours.setMaximumWidth(360)
        self.eigenimages.setMaximumWidth(480)
