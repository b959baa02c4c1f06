"""The Draw page's actions, for its toolbar and the menus: names and keys. The page does the work."""

from functools import partial

from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QMenu, QWidget

from gui.draw.content import Sample, is_stack
from gui.draw.history import History
from gui.widgets import REDO_KEYS, bare_action

Key = QKeySequence.StandardKey


class DrawActions:
    def __init__(self, owner: QWidget) -> None:
        add = partial(bare_action, owner)
        self.open = add("&Open…", Key.Open, tip="Open pictures, PDFs or a saved drawing")
        self.open_folder = add("Open &Folder…", "Ctrl+Shift+O")
        self.save = add("&Save Drawing…", Key.Save)
        self.export_pages = add("Export &Pages…", "Ctrl+E", Key.Save)
        self.pages = add("Back to pages", "Ctrl+P")
        self.random = add("&Random Test Digit", "Ctrl+R", tip="Read a digit from the test data")
        self.undo = add("&Undo", Key.Undo)
        self.redo = add("&Redo", *REDO_KEYS)
        self.clear = add("C&lear", "Del", "Backspace", Key.New)
        self.copy = add("&Copy Answer", Key.Copy)
        self.paste = add("&Paste Picture", Key.Paste)
        self.pen = add("Pe&n", "P")
        self.eraser = add("&Eraser", "E", tip="Eraser. The right button erases too")
        self.zoom_in = add("Zoom &In", Key.ZoomIn, "Ctrl+=", "+")
        self.zoom_out = add("Zoom &Out", Key.ZoomOut, "-")
        self.fit = add("&Fit Picture", "Ctrl+0")
        self.why = add(
            "Colour the &Deciding Ink",
            "Ctrl+I",
            tip="Colour the ink that speaks for the answer, and the rival",
        )
        self.sum = add("&Build the Digit from Eigen-images", "Ctrl+U")
        self.back_out = add("Close", "Esc")
        for name, each in vars(self).items():
            each.setObjectName(name)
        self.teach = [add(f"Teach it as {digit}", str(digit)) for digit in range(10)]
        self.ask = {digit: add(f"Why not &{digit}?", f"Alt+{digit}") for digit in range(10)}
        self.ask_nearest = add("The &Nearest Other Digit")
        self.questions = QMenu("&Why Not", owner)
        self.questions.addActions([self.ask_nearest, *self.ask.values()])
        self.random.setIconText("Random test digit")
        self.why.setIconText("Why?")
        self.why.setCheckable(True)
        tools = QActionGroup(owner)
        for tool in self.pen, self.eraser:
            tool.setCheckable(True)
            tools.addAction(tool)
        self.pen.setChecked(True)
        for wordless in self.pen, self.eraser, self.undo, self.redo, self.copy:
            wordless.setPriority(QAction.Priority.LowPriority)
        self._keys = {each: each.shortcuts() for each in owner.actions()}

    def enable_for(self, history: History, on_screen: bool, keys_teach: bool) -> None:
        """In a menu, an action would work on every page. Only those that bring up the Draw page may."""
        content = history.current
        checking = is_stack(content)
        able = {
            self.undo: bool(history.past),
            self.redo: bool(history.future),
            self.save: isinstance(content, tuple) and bool(content),
            **dict.fromkeys((self.clear, self.copy, self.why, self.sum, *self.questions.actions()), True),
            **dict.fromkeys((self.pen, self.eraser), not checking),
            **dict.fromkeys((self.export_pages, self.zoom_in, self.zoom_out, self.fit), checking),
            **dict.fromkeys(self.teach, keys_teach and not isinstance(content, Sample)),
        }
        for each, enabled in able.items():
            each.setEnabled(enabled and on_screen)

    def hold_keys(self, held: bool) -> None:
        """On macOS the menu bar sees a key before a dialog does, so the keys are given up to dialogs."""
        for each, keys in self._keys.items():
            each.setShortcuts(keys if held else [])
