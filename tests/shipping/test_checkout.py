import subprocess
import sys

from model.storage.files import ROOT


def test_a_digit_drawn_with_the_mouse_in_the_real_window_is_answered(draw_seven):
    assert draw_seven(sys.executable, ROOT / "main.py") == "7"


UNDER_WAYLAND = """
from scripts.hand import *

def use(window):
    wait_until(window.windowHandle().isExposed)
    write(window.draw.canvas, "27")
    settle(window)
    print(QApplication.platformName(), window.draw.result.answer.text())

use_the_window(use)
"""


def test_the_window_works_under_wayland(wayland, recognizer):
    command = [sys.executable, "-c", UNDER_WAYLAND]
    assert subprocess.check_output(command, cwd=ROOT, env=wayland, text=True) == "wayland 27\n"
