import json
import os
import shutil
import subprocess
import tempfile
import time
from pathlib import Path

import pytest
from PIL import Image

from scripts.system_packages import VIRTUAL_SCREEN
from scripts.virtual_screen import open_window


@pytest.fixture
def draw_seven(tmp_path):
    """Opens a program's window, draws a 7 with the mouse, quits, and returns the answer that was shown."""
    if not all(map(shutil.which, VIRTUAL_SCREEN.values())):
        pytest.skip("needs Xvfb, xdotool and xclip")

    def draw(*command, env=os.environ, cwd=tmp_path, **options):
        with open_window(command, env, cwd=cwd, **options) as window:
            window.draw_seven()
            answer = window.answer(expected="7")
            window.press("ctrl+q")
            assert window.process.wait(30) == 0
        return answer

    return draw


@pytest.fixture
def wayland():
    """The environment of a program that has a headless weston for its only display."""
    if not shutil.which("weston"):
        pytest.skip("needs weston")
    # Not under tmp_path, which is too long for a socket.
    with tempfile.TemporaryDirectory() as folder:
        session = {"XDG_RUNTIME_DIR": folder, "WAYLAND_DISPLAY": "screen", "XDG_SESSION_TYPE": "wayland"}
        env = {
            name: value for name, value in os.environ.items() if name not in ("DISPLAY", "QT_QPA_PLATFORM")
        }
        options = "--backend=headless-backend.so --use-pixman --no-config --socket=screen"
        with subprocess.Popen(["weston", *options.split()], env=env | {"XDG_RUNTIME_DIR": folder}) as weston:
            try:
                while not Path(folder, "screen").exists():
                    assert weston.poll() is None
                    time.sleep(0.02)
                yield env | session
            finally:
                weston.terminate()


@pytest.fixture
def reads_like_the_checkout(tmp_path, mnist_test, eigendigit):
    """Checks that a program reads a picture rightly, and by the same neighbours as the checkout does."""

    def reasons(output):
        reading = json.loads(output)
        neighbours = [near["index"] for digit in reading["digits"] for near in digit["neighbours"]]
        return reading["text"], neighbours

    def check(program, picture=tmp_path / "seven.png", **options):
        Image.fromarray(255 - mnist_test.glyphs[0]).resize((200, 200)).convert("RGB").save(picture)
        output = subprocess.check_output([program, "read", picture, "--json"], **{"cwd": tmp_path, **options})
        assert reasons(output) == reasons(eigendigit("read", picture, "--json").stdout)
        assert reasons(output)[0] == "7"

    return check
