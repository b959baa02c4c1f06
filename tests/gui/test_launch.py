"""The program as a process: how it starts, fails and ends."""

import os
import subprocess
import sys

import pytest

from gui.failures import log_path
from model.files import ROOT


def run_window(use, **environment):
    """Run the real program, and `use` (lines of Python) with its `window`."""
    lines = "".join(f"    {line}\n" for line in use)
    code = f"import os, sys\nfrom scripts.hand import *\ndef use(window):\n{lines}use_the_window(use)"
    return subprocess.run(
        [sys.executable, "-c", code],
        cwd=ROOT,
        env=os.environ | environment,
        capture_output=True,
        text=True,
        timeout=200,
    )


def test_the_window_is_built_before_anything_heavy_is_imported():
    done = run_window(["print({'numpy', 'scipy', 'PIL', 'pyqtgraph'} & set(sys.modules))"])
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
    code = (
        "import os, signal, main\nfrom PySide6.QtCore import QTimer\n"
        "from PySide6.QtWidgets import QApplication\n"
        "QApplication([])\nQTimer.singleShot(300, lambda: os.kill(os.getpid(), signal.SIGINT))\nmain.main()"
    )
    done = subprocess.run([sys.executable, "-c", code], cwd=ROOT, capture_output=True, text=True, timeout=60)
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
