"""Using the real window from outside, as a person does, on a virtual X screen."""

import mmap
import os
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from PIL import Image

T = TypeVar("T")

# Two straight strokes, in pixels from the middle of the window, which is on the canvas.
SEVEN = [((-45, -90), (45, -90)), ((45, -90), (-15, 35))]

SIZE = 1600, 1000
PATIENCE_SECONDS = 120
# Looking at one byte of the screen in this many is quick, and can't miss a window.
STRIDE = 997


@dataclass(frozen=True)
class Window:
    process: subprocess.Popen[bytes]
    display: str
    launched: float
    framebuffer: mmap.mmap

    @property
    def age(self) -> float:
        """Seconds since the launch."""
        return time.perf_counter() - self.launched

    def focus(self) -> str:
        """Give the window the keyboard, and return its id."""
        found = self.wait(lambda: self.tool("xdotool", "search", "--onlyvisible", "--name", "Eigendigit"))
        self.tool("xdotool", "windowfocus", window := found.split()[0])
        return window

    def screenshot(self) -> Image.Image:
        """The whole screen. Xvfb's file ends with its pixels."""
        return Image.frombytes("RGB", SIZE, self.framebuffer[-4 * SIZE[0] * SIZE[1] :], "raw", "BGRX")

    def draw_seven(self) -> None:
        window = self.focus()
        geometry = self.tool("xdotool", "getwindowgeometry", "--shell", window)
        size = dict(line.split("=") for line in geometry.split())
        across, down = int(size["WIDTH"]) // 2, int(size["HEIGHT"]) // 2
        steps = []
        for stroke in SEVEN:
            start, end = (f"mousemove --window {window} {across + x} {down + y}" for x, y in stroke)
            steps += [start, "mousedown 1", end, "mouseup 1"]
        self.tool("xdotool", *" ".join(steps).split())

    def answer(self, expected: str) -> str:
        """What Ctrl+C copies. Half a drawing gets an answer too, so this waits for the expected one."""

        def copy() -> str:
            self.press("ctrl+c")
            return self.tool("xclip", "-out", "-selection", "clipboard")

        try:
            self.wait(lambda: copy() == expected, pause=0.03)
        except TimeoutError:
            return copy()
        return expected

    def press(self, keys: str) -> None:
        self.tool("xdotool", "key", "--delay", "0", keys)

    def tool(self, *command: str) -> str:
        """The output of an X program, run on this window's screen."""
        env = os.environ | {"DISPLAY": self.display}
        return subprocess.run(
            command, capture_output=True, text=True, env=env, timeout=PATIENCE_SECONDS
        ).stdout

    def wait(self, look: Callable[[], T], pause: float = 0.005) -> T:
        """The first thing that `look` finds."""
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not (found := look()):
            if self.process.poll() is not None:
                raise RuntimeError(f"the program ended with status {self.process.returncode}")
            if time.monotonic() > deadline:
                raise TimeoutError("the window did not respond")
            time.sleep(pause)
        return found


@contextmanager
def open_window(command: Sequence[object], env: Mapping[str, str], **options: Any) -> Iterator[Window]:
    """Start a program on a screen of its own, and wait until it has painted there."""
    with _screen() as (display, pixels):
        env = {**env, "DISPLAY": display}
        for elsewhere in "QT_QPA_PLATFORM", "WAYLAND_DISPLAY", "XDG_SESSION_TYPE", "QT_SCALE_FACTOR":
            env.pop(elsewhere, None)
        blank = pixels[::STRIDE]
        launched = time.perf_counter()
        with subprocess.Popen(list(map(str, command)), env=env, **options) as process:
            try:
                window = Window(process, display, launched, pixels)
                window.wait(lambda: pixels[::STRIDE] != blank)
                yield window
            finally:
                process.kill()


@contextmanager
def _screen() -> Iterator[tuple[str, mmap.mmap]]:
    with tempfile.TemporaryDirectory() as folder:
        options = f"-displayfd 1 -screen 0 {SIZE[0]}x{SIZE[1]}x24 -nolisten tcp -noreset -nocursor -fbdir"
        with subprocess.Popen(["Xvfb", *options.split(), folder], stdout=subprocess.PIPE) as server:
            try:
                assert server.stdout
                display = f":{int(server.stdout.readline())}"
                with (
                    Path(folder, "Xvfb_screen0").open("rb") as file,
                    mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as pixels,
                ):
                    yield display, pixels
            finally:
                server.terminate()
