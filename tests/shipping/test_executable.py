"""The archive of `python3 run.py build`, unpacked far from the checkout in the least helpful surroundings."""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import openpyxl
import pytest
from PIL import Image

from benchmarks.documents import COLUMNS, ROWS, write_pdf
from model.keras_process import KERAS_ABSENT
from model.storage.files import ROOT
from scripts.build import ARCHIVE, megabytes
from scripts.virtual_screen import open_window

pytestmark = [pytest.mark.packaged, pytest.mark.skipif(sys.platform != "linux", reason="written for Linux")]


@pytest.fixture(scope="module")
def place():
    """Unlike pytest's own folders, one that any user can enter."""
    with tempfile.TemporaryDirectory(prefix="Zoë's café ") as name:
        Path(name).chmod(0o777)
        yield Path(name)


@pytest.fixture(scope="module")
def program(place):
    assert ARCHIVE.exists(), "run `python3 run.py build` first"
    shutil.unpack_archive(ARCHIVE, place)
    subprocess.check_call(["chmod", "-R", "a-w", place / "eigendigit"])
    return place / "eigendigit" / "eigendigit"


@pytest.fixture
def bare(place):
    """Options for a process with an empty environment. Root could write anywhere, so it runs as nobody.

    Anyone else needs HOME set, or the program would find their real folders.
    """
    return {"cwd": "/"} | ({"env": {}, "user": "nobody"} if os.geteuid() == 0 else {"env": {"HOME": place}})


@pytest.fixture
def at_home(place, bare, tmp_path):
    """The same, but with a cache for all tests, and taught digits and logs for this one."""
    own = place / tmp_path.name
    return bare | {"cwd": place, "env": {"HOME": place, "XDG_DATA_HOME": own, "XDG_STATE_HOME": own}}


@pytest.fixture
def command(program, at_home):
    def run(*arguments):
        return subprocess.run([program, *arguments], capture_output=True, encoding="utf-8", **at_home)

    return run


def without_output(*command):
    return ["/bin/sh", "-c", 'exec "$@" >&- 2>&-', "sh", *command]


def test_it_is_small_and_holds_no_keras_or_unused_libraries(program):
    assert megabytes(program.parent) <= 600
    for unused in "keras", "jax*", "libQt6Qml*", "libQt6Quick*", "libQt6Network*", "libgtk*":
        assert not list(program.parent.rglob(unused))


@pytest.mark.parametrize(
    "pattern",
    [
        *("eigendigit.desktop", "eigendigit.png", "LICENSE", "NOTICES.md", "LGPL-3.0.txt"),
        *("libpdfium.so", "licenses/pypdfium2-*/**/pdfium.txt", "licenses/[xX]lsx[wW]riter-*"),
        *("licenses/numpy-*", "licenses/pi_heif-*", "licenses/python"),
        *("libxcb-cursor.so.0", "libxcb-icccm.so.4", "libxcb-keysyms.so.1", "libxkbcommon-x11.so.0"),
    ],
)
def test_it_comes_with_its_desktop_entry_notices_and_xcb_helpers(program, pattern):
    assert list(program.parent.rglob(pattern))


def test_nothing_that_our_code_imports_is_left_out_but_keras_and_tsne():
    report = (ROOT / "build" / "eigendigit" / "warn-eigendigit.txt").read_text()
    absent = re.findall(r"^excluded module named (\S+) - imported by.* (?:model|gui|cli)\.", report, re.M)
    assert {name.strip("'").partition(".")[0] for name in absent} <= {"keras", "openTSNE"}


def test_it_reads_a_picture(program, place, bare, reads_like_the_checkout):
    reads_like_the_checkout(program, place / "sept é.png", **bare)


@pytest.mark.parametrize("suffix", ["jpg", "webp", "tiff", "gif", "bmp", "avif", "pdf"])
def test_it_holds_the_decoders(program, place, at_home, reads_like_the_checkout, suffix):
    reads_like_the_checkout(program, place / f"seven.{suffix}", **at_home)


def test_it_turns_a_pdf_into_a_workbook(command, place):
    assert command("read", write_pdf(place / "marks.pdf", 2), "--tables", "marks.xlsx").returncode == 0
    sheets = openpyxl.load_workbook(place / "marks.xlsx")
    assert [(sheet.max_row, sheet.max_column) for sheet in sheets] == [(ROWS, COLUMNS)] * 2


@pytest.mark.parametrize(
    "line",
    ["teach few.npz", "tune --train few.npz", "predict few.npz --train other.npz -o out.csv", "--help"],
)
def test_the_other_commands_work(command, place, mnist_test, line):
    for name, digits in {"few": mnist_test[:200], "other": mnist_test[200:400]}.items():
        glyphs, labels = digits.glyphs, digits.labels
        np.savez(place / name, x_train=glyphs, y_train=labels, x_test=glyphs, y_test=labels)
    result = command(*line.split())
    assert (result.returncode, result.stderr) == (0, "")


PICTURE_EACH_PAGE = """
from PySide6.QtCore import QPoint
from scripts.hand import *

def use(window):
    for number in range(window.tabs.count()):
        window.tabs.setCurrentIndex(number)
        tab = window.tabs.currentWidget()
        wait_until(lambda: tab is window.draw or (tab.page and tab.page.isVisible()))
        settle(window)
        pause(100)
        corner = tab.mapToGlobal(QPoint())
        tab.grab().save(f"{folder}/{number + 1} {corner.x()} {corner.y()}.png")

folder = sys.argv[1]
sys.modules.update(keras=None, openTSNE=None)  # As in the executable.
use_the_window(use)
"""


def shows(window, page):
    """Whether the screen has this picture of a page, but for a few words such as a timing."""
    left, top = map(int, page.stem.split()[1:])
    wanted = np.asarray(Image.open(page).convert("L"), int)
    shown = np.asarray(window.screenshot().convert("L"))[top:, left:][: len(wanted), : wanted.shape[1]]
    content = abs(wanted - np.median(wanted)) > 40
    assert content.sum() > 1000, f"page {page.stem} is blank in the checkout too"
    return (abs(wanted - shown) > 40).sum() < 0.2 * content.sum()


def test_every_page_looks_as_it_does_in_the_checkout(program, at_home, tmp_path):
    with open_window([sys.executable, "-c", PICTURE_EACH_PAGE, tmp_path], os.environ, cwd=ROOT) as checkout:
        assert checkout.process.wait() == 0
    pages = sorted(tmp_path.glob("*.png"))
    assert len(pages) > 5
    with open_window([program], **at_home) as window:
        window.focus()
        for page in pages:
            window.press(f"ctrl+{page.name[0]}")
            window.wait(partial(shows, window, page), pause=0.1)
    assert [log.read_text() for log in at_home["env"]["XDG_STATE_HOME"].rglob("*.log")] == []


def test_its_window_is_painted_under_wayland(program, wayland):
    # The variable has libwayland print each request.
    env = wayland | {"WAYLAND_DEBUG": "client"}
    with subprocess.Popen([program], env=env, stderr=subprocess.PIPE, text=True) as process:
        try:
            assert any("set_title" in line and "Eigendigit" in line for line in process.stderr)
            assert any(".attach(wl_buffer" in line for line in process.stderr)
        finally:
            process.kill()


def test_its_window_answers_a_drawing_with_no_standard_output(program, bare, draw_seven):
    assert draw_seven(*without_output(program), **bare) == "7"


def test_a_command_works_with_no_standard_output(program, bare):
    assert subprocess.call(without_output(program, "evaluate", "--preset", "classic"), **bare) == 0


def test_with_no_display_it_points_to_the_commands(command):
    result = command()
    assert result.returncode > 0
    assert "display" in result.stderr
    assert "read" in result.stderr


def test_what_needs_keras_says_how_to_get_it(command):
    result = command("evaluate", "--train", "keras:mnist")
    assert result.returncode == 2
    assert KERAS_ABSENT in result.stderr
