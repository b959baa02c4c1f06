"""The window gives back what it no longer needs, and leaves nothing of Qt's to the garbage collector."""

import gc
import weakref

import pytest
import shiboken6
from PySide6.QtCore import QObject
from PySide6.QtWidgets import QApplication, QGraphicsItem, QWidget

from model.presets import CLASSIC, DEFAULT
from scripts.hand import settle, write


@pytest.fixture
def no_collection():
    gc.collect()
    gc.disable()
    yield
    gc.set_debug(0)
    gc.garbage.clear()
    gc.enable()


def test_old_models_and_pictures_are_freed_without_a_collection(no_collection, launch, mnist_train, picture):
    window = launch(mnist_train[:2000])
    page, session, old = window.draw, window.session, []
    for preset in [CLASSIC, DEFAULT] * 4:
        session.set_preset(preset)
        write(page.canvas, "2")
        page.files.open(picture)
        for tab in 1, 2, 0:
            window.tabs.setCurrentIndex(tab)
            settle(window)
        old.append([weakref.ref(each) for each in (session.space, session.recognizer, page.history.current)])
        page.clear()
    assert [alive() for each in old[:4] for alive in each] == [None] * 12


def test_no_qt_object_is_left_for_a_collection_on_a_workers_thread(
    no_collection, launch, mnist_train, picture
):
    """Any thread may set a collection off, and Qt crashes if another thread destroys its objects."""
    window = launch(mnist_train[:2000])
    for preset, theme in (CLASSIC, "dark"), (DEFAULT, "light"):
        window.session.set_preset(preset)
        window.session.set_theme(theme)
        window.draw.files.open(picture)
        settle(window)
        window.draw.clear()
        write(window.draw.canvas, "2")
        for tab in reversed(range(window.tabs.count())):
            window.tabs.setCurrentIndex(tab)
            settle(window)
            window.grab()
        window.show_gallery()
        settle(window)
        window.gallery.close()
    gc.set_debug(gc.DEBUG_SAVEALL)
    gc.collect()
    # PySide itself hands a widget's destruction to the GUI thread.
    at_risk = [
        each
        for each in gc.garbage
        if isinstance(each, QObject | QGraphicsItem) and not isinstance(each, QWidget)
    ]
    assert [each for each in at_risk if shiboken6.isValid(each) and shiboken6.ownedByPython(each)] == []


def test_every_widget_goes_with_its_window(no_collection, launch, mnist_train):
    """A change of theme lists all widgets, and crashes if one of them is collected meanwhile."""
    before = set(QApplication.topLevelWidgets())
    window = launch(mnist_train[:300])
    for tab in range(window.tabs.count()):
        window.tabs.setCurrentIndex(tab)
        settle(window)
    window.show_gallery()
    settle(window)
    new = set(QApplication.topLevelWidgets()) - before
    assert [each for each in new if shiboken6.ownedByPython(each)] == [window]
