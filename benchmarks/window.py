"""How soon the window follows the pen, and the longest that each feature holds up its event loop."""

import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import pairwise
from pathlib import Path
from statistics import median, quantiles
from tempfile import TemporaryDirectory

from PySide6.QtCore import QEventLoop, QPointF, Qt, QTimer
from PySide6.QtWidgets import QApplication, QPushButton

from benchmarks.processes import new_user
from benchmarks.table import print_table
from gui.window import MainWindow
from model.presets import CLASSIC, DEFAULT
from model.storage.files import ROOT
from scripts.hand import drag, pause, settle, strokes_of, trace, use_the_window

# A mouse reports about this often, in milliseconds.
PEN_INTERVAL = 8
# Work that takes minutes is watched for this long, in milliseconds, and then cancelled.
WATCH = 15_000

Feature = tuple[str, Callable[[], object]]


def pen_latencies(window: MainWindow, before: str) -> list[float]:
    """Milliseconds from each pen move to the repainted panels, as digits are written after those `before`."""
    page, times = window.draw, []
    answered = QEventLoop()
    page.reader.changed.connect(answered.quit)
    for digit in "0123456789":
        page.clear()
        strokes = strokes_of(before + digit, page.canvas, points=50)
        old = len(strokes_of(before, page.canvas)) if before else 0
        drag(page.canvas, *strokes[:old])
        for stroke in strokes[old:]:
            settle(window)
            start = time.perf_counter()
            for _ in trace(page.canvas, stroke):
                while page.reader.task.running:
                    answered.exec()
                QApplication.processEvents()
                times.append(1000 * (time.perf_counter() - start))
                pause(PEN_INTERVAL)
                start = time.perf_counter()
    page.reader.changed.disconnect(answered.quit)
    return times


def longest_stall(window: MainWindow, use: Callable[[], object]) -> float:
    """The longest gap, in milliseconds, between the ticks of a timer, until the window is idle again."""
    ticks = [time.perf_counter()]
    timer = QTimer(timerType=Qt.TimerType.PreciseTimer, interval=1)
    timer.timeout.connect(lambda: ticks.append(time.perf_counter()))
    timer.start()
    use()
    settle(window)
    pause(200)
    timer.stop()
    return 1000 * max(later - earlier for earlier, later in pairwise(ticks))


def make_inputs(folder: Path) -> None:
    import numpy as np
    from PIL import Image

    from model.data import taught
    from model.data.mnist import load_mnist
    from model.glyphs.stroke_file import save_drawing

    digits = load_mnist("train")[:5000]
    taught.add(zip(digits.glyphs, digits.labels, strict=True))
    sheet = np.pad(digits.glyphs[:100], ((0, 0), (4, 4), (6, 6))).reshape(10, 10, 36, 40)
    page = Image.fromarray(235 - np.hstack(list(np.hstack(list(sheet)))) // 5 * 4)
    page.resize((4000, 3000), Image.Resampling.BICUBIC).convert("RGB").save(folder / "photo.jpg")
    random = np.random.default_rng(0)
    walks = random.normal(0, 4, (3600, 60, 2)).cumsum(1) + random.uniform(0, 600, (3600, 1, 2))
    save_drawing(folder / "hour.jsonl", list(walks.round()))


def features(window: MainWindow, folder: Path) -> Iterator[Feature]:
    page, session = window.draw, window.session

    def scribble(lines: list[list[QPointF]], button: Qt.MouseButton = Qt.MouseButton.LeftButton) -> None:
        for line in lines:
            for _ in trace(page.canvas, line, button):
                pause(PEN_INTERVAL)

    def slide(setting: str, values: range) -> None:
        for value in values:
            session.apply(replace(session.settings, **{setting: value}))
            pause(20)

    def run_page() -> None:
        for button in window.tabs.currentWidget().findChildren(QPushButton):
            if button.property("role") == "primary" and button.isVisible():
                button.click()
        pause(WATCH)
        for button in window.tabs.currentWidget().findChildren(QPushButton):
            if button.text() == "Cancel" and button.isVisible():
                button.click()

    page.clear()
    usual, number = session.settings, strokes_of("2027", page.canvas)
    yield "Drawing", partial(scribble, number)
    yield "Erasing", partial(scribble, number[:1], Qt.MouseButton.RightButton)
    yield "Undo", page.undo
    yield "Comparing with a neighbour", partial(page.neighbours.list.choose, 1)
    page.back_out()
    yield "Dragging k", partial(slide, "k", range(25, usual.k - 1, -1))
    yield "Dragging components", partial(slide, "components", range(160, int(usual.components) - 1, -1))
    yield "Training classic", partial(session.set_preset, CLASSIC)
    yield "Back to default", partial(session.set_preset, DEFAULT)
    yield "Teaching", partial(page.correct, 7)
    yield "Random test digit", page.files.random_test_digit
    for tab in range(1, window.tabs.count()):
        title = window.tabs.tabText(tab)
        yield f"Opening {title}", partial(window.tabs.setCurrentIndex, tab)
        if title in ("Tune", "Compare"):
            yield f"Running {title}", run_page
    window.show_draw_page()
    make_inputs(folder)
    yield "Opening a 12-megapixel photo", partial(page.files.open, folder / "photo.jpg")
    yield "Zooming", lambda: window.check.view.zoom_by(3)
    yield "Opening an hour of strokes", partial(page.files.open, folder / "hour.jsonl")
    yield "Saving them", partial(page.files.save, folder / "saved.jsonl")
    yield "Erasing among them", partial(scribble, number[:1], Qt.MouseButton.RightButton)
    page.clear()
    yield "Loading 5,000 taught digits", window.teacher.load
    yield "Opening their gallery", window.show_gallery
    yield "Changing the theme", partial(session.set_theme, "dark")


def measure(window: MainWindow) -> None:
    stalls = {"First launch: imports and training": longest_stall(window, lambda: None)}
    rows = []
    for name, before in ("One digit", ""), ("Ten digits", "202735896"):
        times = pen_latencies(window, before)
        rows.append([name, len(times), f"{median(times):.1f} ms", f"{quantiles(times, n=20)[-1]:.1f} ms"])
    print_table("Pen move to repainted panels", ["On the canvas", "Moves", "Median", "95th percentile"], rows)
    with TemporaryDirectory() as folder:
        for name, use in features(window, Path(folder)):
            pause(300)
            stalls[name] = longest_stall(window, use)
    print_table(
        "Longest event-loop stall", ["Feature", "Stall"], [[k, f"{ms:.0f} ms"] for k, ms in stalls.items()]
    )


def on_a_virtual_screen(module: str) -> None:
    """In a process of its own, as a new user, on a virtual screen: the pixels really go to an X server."""
    command = ["xvfb-run", "-a", "-s", "-screen 0 1600x1000x24", sys.executable, "-m", module]
    with new_user() as environment:
        subprocess.run(command, cwd=ROOT, env={**environment, "QT_QPA_PLATFORM": "xcb"}, check=True)


def main() -> None:
    on_a_virtual_screen("benchmarks.window")


if __name__ == "__main__":
    use_the_window(measure)
