"""Wires the canvas to the reader, and the reader to the panels."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QAction, QHideEvent, QShowEvent
from PySide6.QtWidgets import QApplication, QBoxLayout, QHBoxLayout, QVBoxLayout, QWidget

from gui.draw.actions import DrawActions
from gui.draw.answer import AnswerPanel
from gui.draw.assessment import Assessment, assess, assess_moved, assess_sample
from gui.draw.canvas import Canvas
from gui.draw.content import Sample, is_stack, next_to_no_ink
from gui.draw.eigenimages import EigenimagesPanel
from gui.draw.explainer import Explainer
from gui.draw.files import Files
from gui.draw.guided_round import TOO_LITTLE, GuidedRound
from gui.draw.history import History
from gui.draw.keeper import Keeper
from gui.draw.neighbours import NeighboursPanel
from gui.draw.panels import Panels
from gui.draw.reader import Reader
from gui.draw.toolbar import Toolbar
from gui.labels import winner_of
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
        self.explainer = Explainer(self)
        self.commands = DrawActions(self)
        self.neighbours = NeighboursPanel(self.commands.questions)
        self.canvas = Canvas()
        self.round = GuidedRound(session, self.history, teacher)
        self.result = AnswerPanel()
        self.eigenimages = EigenimagesPanel()
        self.panels = Panels(session, self.explainer, self.neighbours, self.eigenimages)
        self._drawing_pane = QWidget()
        self._hosted: tuple[QWidget, QBoxLayout] | None = None
        self._picture_has_keys = False
        self._lay_out()
        self._connect_actions()

        self.canvas.moved.connect(self.reader.follow)
        self.canvas.lifted.connect(self.history.push)
        self.canvas.chosen.connect(self.reader.choose)
        self.files.opening_now.connect(self.finishing)
        self.files.opened.connect(partial(self.explainer.ask_about, None))
        self.history.scene_changed.connect(self._show_content)
        self.history.steps_changed.connect(self._enable)
        self.keeper.restored.connect(lambda strokes: self.history.begin_with(strokes, self.canvas.pen_down))
        self.reader.changed.connect(self._show_reading)
        self.explainer.verdict_changed.connect(self._show_verdict)
        self.explainer.ink_changed.connect(self._show_ink)
        for task in self.explainer.task, self.explainer.weighing:
            task.failed.connect(session.warn)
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
        """The pane takes the canvas's place while there are pages, and the panels' aside goes `beside`."""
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
        self.reader.in_turn(self.explainer.move_back if self.explainer.moved else self.history.undo)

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
            if not ((mark := self._session.mark) and self._may_teach):
                return
            if isinstance(mark.ink, Sequence) and next_to_no_ink(mark.ink):
                self._session.tell(TOO_LITTLE)
            else:
                self._teacher.correct(mark.ink, digit)

        self.finish()
        self.reader.when_read(now)

    def back_out(self) -> None:
        if not self.panels.back_out():
            self.round.stop()

    @property
    def _checking(self) -> bool:
        return is_stack(self.history.current)

    @property
    def _may_teach(self) -> bool:
        """A test digit that was taught would no longer be a test, and moved scores are not the drawing's."""
        return not (isinstance(self.reader.content, Sample) or self.explainer.moved)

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
            do.why: lambda: self.explainer.want_ink(do.why.isChecked()),
            do.sum: partial(self.panels.open_sum, None),
            do.ask_nearest: partial(self.explainer.ask_about, None),
            **{each: partial(self._ask_about, digit) for digit, each in do.ask.items()},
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
        if content == ():
            self.explainer.ask_about(None)
        if self._hosted and self._drawing_pane.isHidden() != (checking := self._checking):
            pane, beside = self._hosted
            (self._drawing_pane if checking else pane).hide()
            (beside if checking else self._beside).addWidget(self.panels.aside, 1)
            self._share_width(CHECKING_SHARES if checking else DRAWING_SHARES)
            (pane if checking else self._drawing_pane).show()
            if not checking:
                self.result.answer.single_out(None)
                self.canvas.setFocus()
        self._enable()

    def _show_reading(self) -> None:
        reader = self.reader
        self.canvas.show_reading(reader.reading if isinstance(reader.content, tuple) else None, reader.chosen)
        recognizer = reader.recognizer if self._session.verdict else self._session.recognizer
        self.explainer.show_mark(self._session.mark, recognizer)
        self._show_answer()

    def _show_verdict(self) -> None:
        self.result.show_verdict(self.explainer.own, self.explainer.verdict, self.explainer.recognizer)
        self._show_answer()

    def _show_answer(self) -> None:
        moved = self.explainer.verdict if self.explainer.moved else None
        answer = moved or self.reader.reading
        self.result.show_text(answer.text if answer else "", whole=moved is not None)
        self.result.remarks.say(self._remarks())
        self._offer_teaching()

    def _show_ink(self) -> None:
        ink = self.explainer.ink
        self.canvas.colour_by(ink)
        self.result.glyph.colour_by(ink.weights if ink else None)

    def _ask_about(self, digit: int) -> None:
        if (verdict := self.explainer.verdict) and winner_of(verdict) == digit:
            fate = "is the answer" if verdict.accepted else "wins the vote, but lies past the limit"
            self._session.tell(f"{digit} {fate}. Ask about another digit.")
        elif (recognizer := self.explainer.recognizer) and digit not in recognizer.space.digits.labels:
            self._session.tell(f"The training data has no {digit}.")
        else:
            self.explainer.ask_about(digit)

    def _offer_teaching(self) -> None:
        if self.explainer.moved:
            hint = "Scores moved. Esc goes back"
        elif not self._may_teach:
            hint = "A data set’s digit is not for teaching"
        elif self._keys_teach:
            hint = "Wrong? Click or type the right digit"
        else:
            hint = "To teach it, click the right digit"
        self.result.offer_teaching(bool(self._session.mark) and self._may_teach, hint)

    def _remarks(self) -> Assessment:
        content, mark, number = self.reader.content, self._session.mark, self.reader.number
        if self.explainer.moved and self.explainer.verdict:
            return assess_moved(self.explainer.verdict)
        if mark and number:
            return (
                assess_sample(mark, number, content) if isinstance(content, Sample) else assess(mark, number)
            )
        if content == ():
            return Assessment(["Nothing drawn"])
        if self._session.recognizer is None:
            return Assessment(["Waiting", "for the model"])
        if self.reader.reading:
            return Assessment(["No digits"])
        return Assessment(["Reading…"] if self.reader.task.running else [])

    def _share_width(self, shares: tuple[int, int, int]) -> None:
        for place, share in enumerate(shares):
            self._across.setStretch(place, share)

    def _lay_out(self) -> None:
        do = self.commands
        self._toolbar = Toolbar(
            do.pen, do.eraser, do.undo, do.redo, do.clear, do.why, None, do.pages, do.random, do.open, do.copy
        )
        # In a narrow window, the longest words give way.
        self._toolbar.buttons["random"].setMinimumWidth(32)
        self.offer_pages(False)
        self._beside = QHBoxLayout()
        for widget in self.canvas, self.panels.aside:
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
        self.neighbours.setMaximumWidth(360)
        self.eigenimages.setMaximumWidth(480)
