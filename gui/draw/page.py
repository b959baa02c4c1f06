"""Wires the canvas to the reader, and the reader to the panels."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QHBoxLayout, QVBoxLayout, QWidget

from gui.draw.actions import DrawActions
from gui.draw.answer import AnswerPanel, assessment
from gui.draw.canvas import Canvas
from gui.draw.comparison import Comparison
from gui.draw.content import History, Picture, Sample
from gui.draw.eigenimages import EigenimagesPanel
from gui.draw.files import Files
from gui.draw.neighbours import NeighboursPanel
from gui.draw.picture_view import PictureView
from gui.draw.reader import Reader
from gui.draw.toolbar import Toolbar
from gui.session import Session
from gui.strip import TaskStrip
from gui.teach.guided_round import GuidedRound
from gui.teach.teacher import Teacher
from gui.widgets import Card, button, row


class DrawPage(QWidget):
    def __init__(self, session: Session, teacher: Teacher) -> None:
        super().__init__()
        self._session, self._teacher = session, teacher
        self.history = History(self)
        self.reader = Reader(session, self)
        self.files = Files(session, self.history, self)
        self.neighbours = NeighboursPanel()
        self.canvas, self.picture_view = Canvas(), PictureView()
        self.comparison = Comparison(self.back_out)
        self.round = GuidedRound(self.history, teacher)
        self.result = AnswerPanel()
        self.eigenimages = EigenimagesPanel()
        self.commands = DrawActions(self)
        self.picture_strip = TaskStrip(self.reader.picture_task, "Reading")
        self._picture_pane = QWidget()
        self._lay_out()

        self.canvas.moved.connect(self.reader.follow)
        self.canvas.lifted.connect(self.history.push)
        self.canvas.chosen.connect(self.reader.choose)
        self.picture_view.chosen.connect(self.reader.choose)
        self.history.changed.connect(self._show_content)
        self.reader.changed.connect(self._show_reading)
        self.neighbours.list.chosen.connect(self._compare)
        self.result.corrected.connect(self.correct)
        self.round.asked.connect(self.canvas.invite)
        self.files.opening.started.connect(lambda: self.setCursor(Qt.CursorShape.BusyCursor))
        for ended in self.files.opening.finished, self.files.opening.failed, self.files.opening.cancelled:
            ended.connect(lambda *_: self.unsetCursor())
        session.recognizer_changed.connect(self._show_reading)
        self.commands.enable_for(self.history)
        self._show_reading()

    def undo(self) -> None:
        self.canvas.lift()
        self.history.undo()

    def redo(self) -> None:
        self.canvas.lift()
        self.history.redo()

    def clear(self) -> None:
        self.canvas.lift()
        self.files.opening.cancel()
        self.history.push(())
        self.commands.pen.trigger()

    def copy(self) -> None:
        def now() -> None:
            if text := self.result.answer.text():
                QApplication.clipboard().setText(text)
                self._session.tell("Copied the answer")

        self.reader.when_read(now)

    def use_eraser(self, erasing: bool) -> None:
        self.canvas.erasing = erasing
        self.canvas.update()

    def correct(self, digit: int) -> None:
        def now() -> None:
            if mark := self._session.mark:
                self._teacher.correct(mark.ink, digit)

        self.reader.when_read(now)

    def back_out(self) -> None:
        if self.neighbours.list.rank is not None:
            self.neighbours.list.choose(None)
        else:
            self.round.stop()

    def _show_content(self) -> None:
        content = self.history.current
        picture = content if isinstance(content, Picture) else None
        self.canvas.show_content(() if isinstance(content, Picture) else content)
        self.reader.read(content)
        self.picture_view.show_picture(picture)
        self.picture_strip.reset()
        if self.canvas.isHidden() != bool(picture):
            (self.canvas if picture else self._picture_pane).hide()
            (self._picture_pane if picture else self.canvas).show()
            (self.picture_view if picture else self.canvas).setFocus()
        self.commands.enable_for(self.history)

    def _show_reading(self) -> None:
        reader, verdict = self.reader, self._session.verdict
        content = reader.content
        recognizer = reader.recognizer if verdict else self._session.recognizer
        self.canvas.show_marks(reader.marks if isinstance(content, tuple) else (), reader.chosen)
        self.picture_view.show_marks(reader.marks if isinstance(content, Picture) else (), reader.chosen)
        self.result.show_text(reader.reading.text if reader.reading else "")
        self.result.remarks.say(self._remarks(), bool(verdict and verdict.doubtful))
        self.result.show_verdict(verdict, recognizer)
        self.neighbours.list.show_verdict(verdict, recognizer.k if recognizer else self._session.settings.k)
        self.eigenimages.grid.show_scores(recognizer, verdict.scores if verdict else None)
        self._compare(self.neighbours.list.rank)
        if isinstance(content, Picture):
            doubtful = sum(mark.verdict.doubtful for mark in reader.marks)
            found = f": {len(reader.marks)} found, {doubtful} doubtful" if reader.reading else ""
            self.picture_strip.rest(content.name + found)

    def _remarks(self) -> list[str]:
        content, verdict = self.reader.content, self._session.verdict
        if verdict is not None:
            truth = content.label if isinstance(content, Sample) else None
            return assessment(verdict) + ([] if truth is None else [f"True label {truth}"])
        if content == ():
            return ["Nothing drawn"]
        if self._session.recognizer is None:
            return ["Waiting", "for the model"]
        if self.reader.reading:
            return ["No digits"]
        return ["Reading…"] if self.reader.task.running else []

    def _compare(self, rank: int | None) -> None:
        if rank is not None and (verdict := self._session.verdict):
            self.comparison.compare(verdict, rank)
        self.comparison.setVisible(rank is not None)

    def _lay_out(self) -> None:
        do = self.commands
        pane = QVBoxLayout(self._picture_pane)
        pane.setContentsMargins(4, 0, 4, 0)
        pane.addWidget(self.picture_view, 1)
        zooms = [
            button(text, zoom.trigger, tip=zoom.iconText())
            for text, zoom in (("−", do.zoom_out), ("+", do.zoom_in), ("Fit", do.fit))
        ]
        back = button("Back to drawing", self.history.back_to_drawing)
        under = row(self.picture_strip, *zooms, back, spacing=6)
        under.setStretch(0, 1)
        pane.addLayout(under)
        beside = QHBoxLayout()
        for widget in self.canvas, self._picture_pane, self.comparison:
            beside.addWidget(widget, 1)
        self._picture_pane.hide()
        sheet = Card()
        sheet.column.setContentsMargins(8, 8, 8, 8)
        sheet.column.addWidget(
            Toolbar(do.pen, do.eraser, do.undo, do.redo, do.clear, None, do.random, do.open, do.copy)
        )
        sheet.column.addWidget(self.round)
        sheet.column.addLayout(beside, 1)
        middle = QVBoxLayout()
        middle.addWidget(sheet, 1)
        middle.addWidget(self.result)
        across = QHBoxLayout(self)
        across.setContentsMargins(12, 10, 12, 0)
        across.setSpacing(10)
        across.addWidget(self.neighbours, 22)
        across.addLayout(middle, 55)
        across.addWidget(self.eigenimages, 23)
        self.neighbours.setMinimumWidth(232)
        self.neighbours.setMaximumWidth(360)
        self.eigenimages.setMaximumWidth(480)
