"""What can be done on the Draw page, for its toolbar and the menus."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtGui import QAction, QActionGroup, QKeySequence

from gui.draw.content import History, Picture
from gui.draw.picture_view import ZOOM_STEP
from gui.widgets import action

if TYPE_CHECKING:
    from gui.draw.page import DrawPage

Key = QKeySequence.StandardKey


class DrawActions:
    def __init__(self, page: DrawPage) -> None:
        add, files, view = partial(action, page), page.files, page.picture_view
        self.open = add("&Open…", files.ask_to_open, Key.Open, tip="Open a picture or a saved drawing")
        self.save = add("&Save Drawing…", files.ask_to_save, Key.Save)
        self.random = add(
            "&Random Test Digit",
            files.random_test_digit,
            "Ctrl+R",
            tip="Read a digit that the model has never seen",
        )
        self.undo = add("&Undo", page.undo, Key.Undo)
        self.redo = add("&Redo", page.redo, Key.Redo, "Ctrl+Shift+Z", "Ctrl+Y")
        self.clear = add("C&lear", page.clear, "Del", "Backspace", Key.New)
        self.copy = add("&Copy Answer", page.copy, Key.Copy)
        self.paste = add("&Paste Picture", files.paste, Key.Paste)
        self.pen = add("Pe&n", partial(page.use_eraser, False), "P")
        self.eraser = add(
            "&Eraser", partial(page.use_eraser, True), "E", tip="Eraser. The right button erases too"
        )
        self.zoom_in = add("Zoom &In", partial(view.zoom_by, ZOOM_STEP), Key.ZoomIn, "Ctrl+=", "+")
        self.zoom_out = add("Zoom &Out", partial(view.zoom_by, 1 / ZOOM_STEP), Key.ZoomOut, "-")
        self.fit = add("&Fit Picture", view.fit, "Ctrl+0")
        for name, each in vars(self).items():
            each.setObjectName(name)
        self.random.setIconText("Random test digit")
        tools = QActionGroup(page)
        for tool in self.pen, self.eraser:
            tool.setCheckable(True)
            tools.addAction(tool)
        self.pen.setChecked(True)
        for wordless in self.pen, self.eraser, self.undo, self.redo, self.copy:
            wordless.setPriority(QAction.Priority.LowPriority)
        for digit in range(10):
            add(f"Teach it as {digit}", partial(page.correct, digit), str(digit))
        add("Close", page.back_out, "Esc")

    def enable_for(self, history: History) -> None:
        self.undo.setEnabled(bool(history.past))
        self.redo.setEnabled(bool(history.future))
        self.save.setEnabled(isinstance(history.current, tuple) and bool(history.current))
        for zoom in self.zoom_in, self.zoom_out, self.fit:
            zoom.setEnabled(isinstance(history.current, Picture))
