import os
import sys

import numpy as np
import pytest

from gui.lab.pages import PAGES
from gui.session import DataSet
from gui.window import MainWindow
from scripts.hand import pause, settle, wait_until


@pytest.fixture
def child_runs(tmp_path, monkeypatch):
    """Has every Python process that starts from now on run some code first."""

    def arrange(code):
        (tmp_path / "sitecustomize.py").write_text(code)
        monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)

    return arrange


@pytest.fixture
def small_data(tmp_path, mnist_train, mnist_test):
    """An `.npz` of 400 digits to train on and 200 to test on."""
    path, own, test = tmp_path / "small.npz", mnist_train[:400], mnist_test[:200]
    np.savez(path, x_train=own.glyphs, y_train=own.labels, x_test=test.glyphs, y_test=test.labels)
    return path


@pytest.fixture
def window(qtbot, monkeypatch, mnist_train, mnist_test):
    """The real window, on small data and without Keras."""
    monkeypatch.setitem(sys.modules, "keras", None)
    window = MainWindow()
    qtbot.addWidget(window)
    window.session.set_training_data(DataSet("own.csv", mnist_train[:500]))
    window.session.set_test_data(DataSet("test.csv", mnist_test[:300]))
    window.resize(1280, 720)
    window.show()
    settle(window)
    return window


@pytest.fixture
def open_page(window):
    def open_page(title):
        window.tabs.setCurrentIndex(1 + PAGES.index(title))
        tab = window.tabs.currentWidget()
        wait_until(lambda: tab.page and tab.page.isVisible())
        settle(window)
        if title in ("Tune", "Compare"):
            if title == "Tune":
                tab.page.components[1].setValue(15)
            tab.page.run.click()
        settle(window)
        assert tab.page.has_result, tab.page.strip.problem.text()
        pause(30)
        tab.page.grab()
        return tab.page

    return open_page
