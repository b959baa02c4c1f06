"""Checking a 100-page PDF in the window: time, memory, and the longest that each step holds up the window."""

import subprocess
import sys
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from benchmarks.table import print_table
from benchmarks.window import Feature, longest_stall, on_a_virtual_screen
from gui.window import MainWindow
from scripts.hand import pause, settle, use_the_window, wait_until

PAGES, PUPILS = 100, 14
# A quick user presses a key this often, in milliseconds.
KEY_INTERVAL = 300


def megabytes() -> float:
    """Resident now, on Linux."""
    status = dict(line.split(":", 1) for line in Path("/proc/self/status").read_text().splitlines())
    return int(status["VmRSS"].split()[0]) * 1024 / 1e6


def features(window: MainWindow, folder: Path, keys: list[float]) -> Iterator[Feature]:
    check = window.check
    assert check is not None

    def correct() -> None:
        for key in [Qt.Key.Key_F3, Qt.Key.Key_7, Qt.Key.Key_Return] * 15:
            start = time.perf_counter()
            QTest.keyClick(window.focusWidget(), key)
            QApplication.processEvents()
            keys.append(1000 * (time.perf_counter() - start))
            pause(KEY_INTERVAL)

    def leaf() -> None:
        for _ in range(20):
            check.checker.leaf(1)
            pause(KEY_INTERVAL // 3)

    yield "Correcting", correct
    check.checker.turn_to(check.checker.stack.pages[0])
    yield "Leafing through pages", leaf
    yield "Turning a page", partial(check.checker.turn, 90)
    yield "Undo", window.draw.undo
    yield "Exporting a workbook", partial(check.exporter.export, check.checker.stack, folder / "marks.xlsx")


def measure(window: MainWindow) -> None:
    facts, keys = {}, []
    window.activateWindow()
    settle(window)
    with TemporaryDirectory() as name:
        pdf = Path(name, "marks.pdf")
        # In another process, whose memory doesn't count here.
        make = f"import sys, scripts.mark_sheet as m; m.save_mark_sheets(sys.argv[1], {PAGES}, {PUPILS})"
        subprocess.run([sys.executable, "-c", make, pdf], check=True)

        def read() -> None:
            def reach(pages: int) -> float:
                wait_until(
                    lambda: (
                        (stack := window.check and window.check.checker.stack)
                        and PAGES - stack.waiting >= pages
                    )
                )
                return time.perf_counter() - start

            start = time.perf_counter()
            window.draw.files.open(pdf)
            facts["Until the first page is read"] = f"{reach(1):.2f} s"
            reach(10)
            facts["Memory after 10 pages"] = f"{megabytes():.0f} MB"
            facts["Time for a page"] = f"{reach(PAGES) / PAGES:.2f} s"
            facts[f"Memory after {PAGES} pages"] = f"{megabytes():.0f} MB"

        stalls = {"Opening and reading": longest_stall(window, read)}
        stalls |= {name: longest_stall(window, use) for name, use in features(window, pdf.parent, keys)}
    facts["Key to repainted window, median"] = f"{median(keys):.0f} ms"
    facts |= {f"Longest stall: {name.lower()}": f"{ms:.0f} ms" for name, ms in stalls.items()}
    print_table(f"Checking a PDF of {PAGES} mark sheets in the window", ["", "Measured"], facts.items())


def main() -> None:
    on_a_virtual_screen("benchmarks.checking")


if __name__ == "__main__":
    use_the_window(measure)
