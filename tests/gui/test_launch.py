"""The program as a process: how it starts, fails and ends."""

import os
import subprocess
import sys

import pytest

from gui.failures import log_path
from model.storage.files import ROOT


def run_python(code, **environment):
    return subprocess.run(
        [sys.executable, "-c", code],
        cwd=ROOT,
        env=os.environ | environment,
        capture_output=True,
        text=True,
        timeout=200,
    )


def run_window(use, **environment):
    """Run the real program, and `use` (lines of Python) with its `window`."""
    lines = "".join(f"    {line}\n" for line in use)
    code = f"import os, sys\nfrom scripts.hand import *\ndef use(window):\n{lines}use_the_window(use)"
    return run_python(code, **environment)


def test_the_window_is_built_before_anything_heavy_is_imported():
    done = run_window(["print({'numpy', 'scipy', 'PIL', 'pyqtgraph', 'model.checking'} & set(sys.modules))"])
    assert (done.stdout, done.returncode) == ("set()\n", 0)


def test_closing_in_mid_training_exits_cleanly(tmp_path):
    done = run_window(
        [
            "wait_until(lambda: window.controls.strip.bar.value() > 0)",
            "assert window.session.training.running",
            "window.close()",
        ],
        XDG_CACHE_HOME=str(tmp_path),
    )
    assert (done.returncode, "Traceback" in done.stderr) == (0, False)
    assert not list(tmp_path.rglob("*.tmp"))


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no signals to send")
def test_ctrl_c_ends_it_quietly():
    # Sent when the window is idle, and runs no Python that would notice it.
    code = (
        "import os, signal, threading\nfrom scripts.hand import *\n"
        "def interrupt():\n"
        "    settle(next(each for each in app.topLevelWidgets() if isinstance(each, MainWindow)))\n"
        "    threading.Timer(1, os.kill, [os.getpid(), signal.SIGINT]).start()\n"
        "app = QApplication([])\nQTimer.singleShot(0, interrupt)\nmain()"
    )
    done = run_python(code)
    assert (done.returncode, "Traceback" in done.stderr) == (130, False)


def test_an_unexpected_error_goes_to_a_log_and_a_dialog_that_names_it():
    done = run_window(
        [
            "from PySide6.QtWidgets import QMessageBox",
            "QTimer.singleShot(0, lambda: 1 / 0)",
            "wait_until(lambda: isinstance(QApplication.activeModalWidget(), QMessageBox))",
            "print(QApplication.activeModalWidget().text())",
        ]
    )
    assert str(log_path()) in done.stdout
    assert "ZeroDivisionError" in log_path().read_text()


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux can lack a display")
@pytest.mark.parametrize("display", [{}, {"DISPLAY": ":4321"}])
def test_without_a_display_it_points_to_the_commands(eigendigit, display, tmp_path):
    hints = "DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM", "XDG_SESSION_TYPE"
    environment = {name: value for name, value in os.environ.items() if name not in hints}
    done = eigendigit(env=environment | display | {"XDG_RUNTIME_DIR": str(tmp_path)})
    assert done.returncode == 1
    assert "no display" in done.stderr
    assert "eigendigit read" in done.stderr


@pytest.mark.skipif(sys.platform != "linux", reason="only on Linux does Qt need system libraries")
@pytest.mark.parametrize("library", ["libEGL.so.1", "libxcb-cursor.so.0"])
def test_a_system_library_that_does_not_load_is_named(eigendigit, library, tmp_path):
    (tmp_path / library).touch()
    done = eigendigit(env=os.environ | {"LD_LIBRARY_PATH": str(tmp_path), "QT_QPA_PLATFORM": "xcb"})
    assert done.returncode == 1
    assert library in done.stderr
    assert "eigendigit read" in done.stderr


def test_an_error_in_building_the_window_gets_the_same_dialog():
    done = run_python(
        "import main, gui.window\nfrom PySide6.QtCore import QTimer\n"
        "from PySide6.QtWidgets import QApplication\n"
        "gui.window.add_menus = lambda *_: 1 / 0\napp = QApplication([])\n"
        "QTimer.singleShot(0, lambda: (print((box := app.activeModalWidget()).text()), box.accept()))\n"
        "main.main()"
    )
    assert done.returncode == 1
    assert str(log_path()) in done.stdout
    assert "ZeroDivisionError" in log_path().read_text()


def test_a_log_that_cannot_be_written_stops_nothing():
    log_path().parent.parent.mkdir(parents=True, exist_ok=True)
    log_path().parent.write_text("a file where the folder should be")
    done = run_window(["from gui.failures import record", "print(record(ValueError('odd')))"])
    assert (done.returncode, done.stdout.startswith("ValueError: odd")) == (0, True)


def test_pen_moves_are_never_merged():
    code = (
        "from scripts.hand import *\nmerging = Qt.ApplicationAttribute.AA_CompressHighFrequencyEvents\n"
        "QApplication([]).setAttribute(merging)  # As X11 and Windows do.\n"
        "use_the_window(lambda window: print(QApplication.testAttribute(merging)))"
    )
    assert run_python(code).stdout == "False\n"


AUTOMATION = """
import time, main
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QAction
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLabel, QWidget
from scripts.hand import pause

def instead_of_exec():
    (window,) = (each for each in QApplication.topLevelWidgets() if each.isVisible())
    canvas, answer = window.findChild(QWidget, "canvas"), window.findChild(QLabel, "answer")
    for stroke in [(2, 2), (8, 2), (14, 2), (10, 12), (6, 24)], [(90, y) for y in range(50, 251, 50)]:
        window.findChild(QAction, "clear").trigger()
        QTest.mousePress(canvas, Qt.MouseButton.LeftButton, pos=QPoint(*stroke[0]))
        for point in stroke:
            QTest.mouseMove(canvas, QPoint(*point))
        QTest.mouseRelease(canvas, Qt.MouseButton.LeftButton, pos=QPoint(*stroke[-1]))
        deadline = time.monotonic() + 60
        while time.monotonic() < deadline and (not answer.text() or window.draw.reader.task.running):
            pause(20)
        print(answer.text())
    return 0

QApplication.exec = instead_of_exec
main.main()
"""


def test_automation_finds_the_canvas_the_answer_and_clear_by_name(recognizer):
    done = run_python(AUTOMATION)
    assert (done.stdout, done.returncode) == ("7\n1\n", 0)
