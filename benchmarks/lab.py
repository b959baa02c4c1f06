"""How long the lab's curves and t-SNE take, and the longest that each page holds up the event loop."""

import subprocess
import sys
import time
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

from PySide6.QtWidgets import QFileDialog, QMenu

from benchmarks.processes import new_user
from benchmarks.table import print_table
from benchmarks.window import WATCH, Feature, longest_stall
from gui.lab.pages import PAGES
from gui.window import MainWindow
from model.presets import LESSON, Settings
from model.storage.files import ROOT
from scripts.hand import pause, settle, use_the_window, wait_until, write


def time_the_work() -> None:
    """Each from a model in the cache, as on the page. t-SNE's first time includes loading its library."""
    from model.data.mnist import load_mnist
    from model.lab.curves import QUANTITIES, trace
    from model.lab.map import DigitMap
    from model.training import train

    test, seconds = load_mnist("test"), {}
    for preset in LESSON:
        train(preset)
        for quantity in QUANTITIES.values():
            start = time.perf_counter()
            trace(quantity, train(preset), Settings.of(preset), test)
            seconds.setdefault(f"Curve: {quantity.label}", []).append(time.perf_counter() - start)
        for name in "t-SNE of 5,000 digits", "The same, from the cache":
            start = time.perf_counter()
            DigitMap.by_tsne(train(preset), preset.components)
            seconds.setdefault(name, []).append(time.perf_counter() - start)
    rows = [[name, *(f"{each:.1f} s" for each in times)] for name, times in seconds.items()]
    print_table("The lab, on all of MNIST", ["Work", *map(str, LESSON)], rows)


def features(window: MainWindow) -> Iterator[Feature]:
    session = window.session

    def open_page(title: str) -> None:
        window.tabs.setCurrentIndex(1 + PAGES.index(title))
        wait_until(lambda: window.tabs.currentWidget().page)

    def save_figures() -> None:
        menu = next(each for each in window.menuBar().actions()[0].menu().actions() if each.menu()).menu()
        assert isinstance(menu, QMenu)
        menu.aboutToShow.emit()
        entries = [entry for entry in menu.actions() if entry.isEnabled() and not entry.isSeparator()]
        assert entries
        for entry in entries:
            entry.trigger()
            settle(window)

    def slide_k() -> None:
        for k in range(25, 7, -1):
            session.apply(replace(session.settings, k=k))
            pause(30)

    def zoom() -> None:
        for _ in range(30):
            page.cloud.box.scaleBy((0.85, 0.85))
            pause(30)
        page.cloud.show_all()

    def choose_each() -> None:
        for place in range(page.against.count()):
            page.against.setCurrentIndex(place)
            settle(window)

    def watch() -> None:
        page.run.click()
        pause(4 * WATCH)
        page.task.cancel()

    write(window.draw.canvas, "4")
    settle(window)
    yield "Draw: figures", save_figures
    for title in PAGES:
        yield f"{title}: opening", partial(open_page, title)
        page = window.tabs.currentWidget().page
        if title == "Map":
            yield "Map: regions", page.regions.click
            yield "Map: dragging k", slide_k
            yield "Map: zooming to thumbnails", zoom
            yield "Map: misread digits", partial(page.highlighted.setCurrentText, "misread")
        elif title == "Curves":
            yield "Curves: each in turn", choose_each
        elif title in ("Tune", "Compare"):
            yield f"{title}: running", page.run.click if title == "Tune" else watch
        yield f"{title}: figures", save_figures
        if title == "Map":
            yield "Map: t-SNE", partial(page.method.setCurrentText, "t-SNE")


def measure(window: MainWindow) -> None:
    settle(window)
    rows = []
    with (
        TemporaryDirectory() as folder,
        patch.object(QFileDialog, "getSaveFileName", lambda *asked: (str(Path(folder, asked[2])), "")),
    ):
        for name, use in features(window):
            pause(300)
            rows.append([name, f"{longest_stall(window, use):.0f} ms"])
    print_table("Longest event-loop stall in the lab", ["Feature", "Stall"], rows)


def main() -> None:
    time_the_work()
    command = ["xvfb-run", "-a", "-s", "-screen 0 1600x1000x24", sys.executable, "-m", "benchmarks.lab"]
    with new_user() as environment:
        subprocess.run(command, cwd=ROOT, env={**environment, "QT_QPA_PLATFORM": "xcb"}, check=True)


if __name__ == "__main__":
    use_the_window(measure)
