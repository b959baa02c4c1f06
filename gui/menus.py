"""The menu bar."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QAction, QActionGroup, QDesktopServices, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu, QMessageBox, QTabWidget

from gui.draw.page import DrawPage
from gui.help import ABOUT, show_glossary, show_how_it_works
from gui.lab.actions import add_lab_actions
from gui.session import Session
from gui.theme import THEMES, use_large_text
from gui.widgets import action
from model.presets import Settings
from model.storage.files import RESOURCES


def add_menus(
    window: QMainWindow, session: Session, tabs: QTabWidget, draw: DrawPage, teaching: Sequence[QAction]
) -> None:
    do, add, key = draw.commands, partial(action, window), QKeySequence.StandardKey

    def menu(title: str, *actions: QAction | None) -> QMenu:
        result = window.menuBar().addMenu(title)
        for each in actions:
            result.addAction(each) if each else result.addSeparator()
        return result

    def tell(title: str, text: str) -> None:
        box = QMessageBox(QMessageBox.Icon.NoIcon, title, text, parent=window)
        box.setIconPixmap(window.windowIcon().pixmap(64))
        box.finished.connect(box.deleteLater)
        box.open()

    file = menu("&File", do.open, do.open_folder, do.save, do.export_pages, do.random, None)
    menu("&Edit", do.undo, do.redo, None, do.copy, do.paste, None, do.pen, do.eraser, do.clear)
    model = menu(
        "&Model",
        *teaching,
        None,
        add("Reset &k, Components and Vote", lambda: session.apply(Settings.of(session.settings.preset))),
        None,
    )
    add_lab_actions(window, session, tabs, draw.panels.charts, file, model)
    file.addSeparator()
    file.addAction(add("&Quit", window.close, key.Quit, "Ctrl+Q"))

    pages = [
        add(tabs.tabText(n), partial(tabs.setCurrentIndex, n), f"Ctrl+{n + 1}") for n in range(tabs.count())
    ]
    themes = QActionGroup(window)
    for name in THEMES:
        theme = themes.addAction(add(f"&{name.title()} Theme", partial(session.set_theme, name)))
        theme.setCheckable(True)
        theme.setChecked(name == session.preferences.theme)
    reasons = do.why, do.questions.menuAction(), do.sum
    zooms = do.zoom_in, do.zoom_out, do.fit
    view = menu("&View", *pages, None, *reasons, None, *zooms, None, *themes.actions(), None)
    _add_projector_actions(window, session, view)
    menu(
        "&Help",
        add("&How It Works", partial(show_how_it_works, window, session), key.HelpContents),
        add("&Glossary", partial(show_glossary, window)),
        add(
            "Third-Party &Notices",
            partial(QDesktopServices.openUrl, QUrl.fromLocalFile(RESOURCES / "NOTICES.md")),
        ),
        add("&About Eigendigit", partial(tell, "About Eigendigit", ABOUT)),
    )


def _add_projector_actions(window: QMainWindow, session: Session, view: QMenu) -> None:
    def resize_text() -> None:
        session.preferences.remember(large_text=large.isChecked())
        use_large_text(large.isChecked())

    def fill_screen() -> None:
        window.setWindowState(window.windowState() ^ Qt.WindowState.WindowFullScreen)

    large = action(window, "Large Te&xt", resize_text, "Ctrl+L")
    full = action(window, "Full Scree&n", fill_screen, QKeySequence.StandardKey.FullScreen, "F11")
    for each in large, full:
        each.setCheckable(True)
        view.addAction(each)
    large.setChecked(session.preferences.large_text)
    use_large_text(large.isChecked())
    # The system's own buttons change it too.
    view.aboutToShow.connect(lambda: full.setChecked(window.isFullScreen()))
