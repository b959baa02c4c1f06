"""The actions of checking, for its buttons and its menu: names and keys. The pane does the work."""

from functools import partial

from PySide6.QtWidgets import QMenu, QWidget

from gui.check.checker import Checker
from gui.widgets import bare_action


class CheckActions:
    def __init__(self, owner: QWidget) -> None:
        add = partial(bare_action, owner)
        self.next_doubt = add("&Next Doubtful", "F3", "Ctrl+J")
        self.previous_doubt = add("Pre&vious Doubtful", "Shift+F3", "Ctrl+Shift+J")
        self.previous_page = add("&Previous Page", "Ctrl+PgUp", "Alt+Up")
        self.next_page = add("Next Pa&ge", "Ctrl+PgDown", "Alt+Down")
        self.previous_mark = add("Previous Digit in the Cell", "Alt+Left")
        self.next_mark = add("Next Digit in the Cell", "Alt+Right")
        self.repeat = add("&Same Word on All Pages", "Ctrl+Return")
        self.teach = add("Teach This &Correction", "Ctrl+Shift+T")
        self.box = add("Mark a &Box", "Ctrl+B", tip="Mark a region to read, or a number that was missed")
        self.whole = add("Read the &Whole Page")
        self.all_whole = add("Read &All Pages Whole")
        self.lines = add("Show This Page as &Lines")
        self.turn_left = add("Turn L&eft", "Ctrl+[")
        self.turn_right = add("Turn &Right", "Ctrl+]")
        self.all_left = add("Turn All Pages Left")
        self.all_right = add("Turn All Pages Right")
        self.drawing = add("Back to &Drawing", tip="Back to drawing. The pages are kept")
        self.drawing.setIconText("Back to drawing")
        for name, each in vars(self).items():
            each.setObjectName(name)
        self.all = owner.actions()
        for each in self.box, self.lines:
            each.setCheckable(True)
        self.menu = QMenu("&Check", owner)
        for group in (
            (self.next_doubt, self.previous_doubt, self.next_page, self.previous_page),
            (self.next_mark, self.previous_mark, self.repeat, self.teach),
            (self.box, self.whole, self.all_whole, self.lines),
            (self.turn_left, self.turn_right, self.all_left, self.all_right),
            (self.drawing,),
        ):
            self.menu.addActions(group)
            self.menu.addSeparator()

    def enable_for(self, checker: Checker, on_screen: bool) -> None:
        self.menu.menuAction().setVisible(on_screen)
        able = {}
        if on_screen:
            page, pages = checker.page, checker.stack.pages if checker.stack else []
            framing = page.markup.framing
            able = {
                self.previous_page: page is not pages[0],
                self.next_page: page is not pages[-1],
                self.repeat: bool(checker.same_words()),
                self.teach: bool(checker.lessons),
                self.box: page.transcript is not None and checker.picture is not None,
                self.whole: framing.region is not None,
                self.all_whole: len(pages) > 1 and any(each.markup.framing.region for each in pages),
                self.lines: len(page.blocks) > 1 or not framing.tables,
                **dict.fromkeys((self.turn_left, self.turn_right), page.readable),
                **dict.fromkeys((self.all_left, self.all_right), len(pages) > 1),
            }
            self.lines.setChecked(not framing.tables)
        for each in self.all:
            each.setEnabled(on_screen and able.get(each, True))
