import sys

import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication

from gui.session import DataSet
from gui.tasks import stop_tasks
from gui.window import MainWindow
from scripts.hand import settle


@pytest.fixture
def launch(qtbot):
    """Opens windows, and destroys them afterwards."""
    windows = []

    def launch(training_digits=None):
        windows.append(window := MainWindow())
        if training_digits is not None:
            window.session.training_data = DataSet("own.csv", training_digits)
        window.resize(1280, 720)
        window.show()
        window.activateWindow()
        return window

    yield launch
    for window in windows:
        window.close()
    assert stop_tasks(60)
    for window in windows:
        window.deleteLater()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


@pytest.fixture
def window(launch, recognizer):
    """The window with the default model, ready."""
    window = launch()
    settle(window)
    return window


@pytest.fixture
def page(window):
    return window.draw


@pytest.fixture
def answer(window):
    """The text on screen, once the window has caught up."""

    def answer():
        settle(window)
        return window.draw.result.answer.text()

    return answer


@pytest.fixture
def picture(tmp_path, mnist_test):
    """A PNG of "721", MNIST's first three test digits, in dark ink."""
    sheet = np.pad(np.hstack(mnist_test.glyphs[:3]), 20)
    # A name that looks like markup, as far as the system allows.
    path = tmp_path / ("&amp;number.png" if sys.platform == "win32" else "<b>number.png")
    Image.fromarray(255 - sheet).resize((620, 340), Image.Resampling.BICUBIC).save(path)
    return path
