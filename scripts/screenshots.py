"""Regenerates docs/images from the real window: `python -m scripts.screenshots`. It needs no display."""

import os
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image, ImageQt
from PySide6.QtGui import QFont
from PySide6.QtWidgets import QApplication

from gui.draw.neighbours import RIVAL
from gui.theme import HIDDEN_DELAY
from gui.window import MainWindow
from model.checking.transcript import Place
from model.storage.files import ROOT
from scripts.hand import pause, settle, strokes_of, trace, use_the_window, write
from scripts.mark_sheet import HEADINGS, save_mark_sheets

FOLDER = ROOT / "docs" / "images"
SIZE = 1280, 720
# The animation's width, and the milliseconds for which it shows a pen move and the finished number.
ANIMATION_WIDTH = 880
MOVE, HOLD = 90, 2200


def photograph(window: MainWindow) -> Image.Image:
    settle(window)
    return ImageQt.fromqpixmap(window.grab()).convert("RGB")


def animate(window: MainWindow) -> None:
    def frame() -> Image.Image:
        picture = photograph(window)
        picture.thumbnail((ANIMATION_WIDTH, ANIMATION_WIDTH), Image.Resampling.LANCZOS)
        return picture

    canvas, frames = window.draw.canvas, [frame()]
    for stroke in strokes_of("2027", canvas, 170):
        frames += (frame() for step, _ in enumerate(trace(canvas, stroke)) if step % 4 == 3)
    frames.append(frame())
    # With one palette for all, a frame holds only the pixels that changed.
    palette = frames[-1].quantize(96, Image.Quantize.MAXCOVERAGE, kmeans=3)
    first, *rest = (each.quantize(palette=palette, dither=Image.Dither.NONE) for each in frames)
    times = [HOLD // 3, *[MOVE] * (len(rest) - 1), HOLD]
    first.save(FOLDER / "drawing.gif", save_all=True, append_images=rest, duration=times, loop=0)


def check_mark_sheets(window: MainWindow) -> None:
    """With the headings typed, on the page that has most doubts."""
    with TemporaryDirectory() as folder:
        save_mark_sheets(pdf := Path(folder, "Class 7B.pdf"), 12, pupils=8)
        window.draw.files.open(pdf)
        settle(window)
        checker = window.check.checker
        for column, heading in enumerate(HEADINGS):
            checker.choose(Place(0, 0, column))
            checker.correct(checker.page, checker.entry, heading)
            checker.repeat_word()
        checker.turn_to(max(checker.stack.pages, key=lambda page: len(page.doubts[False])))
        window.notice.hide()
        photograph(window).save(FOLDER / "checking.png", optimize=True)


def take_all(window: MainWindow) -> None:
    FOLDER.mkdir(parents=True, exist_ok=True)
    window.resize(*SIZE)
    window.session.set_theme("light")
    animate(window)
    photograph(window).save(FOLDER / "light.png", optimize=True)
    window.session.set_theme("dark")
    pause(2 * HIDDEN_DELAY)
    window.draw.clear()
    write(window.draw.canvas, "6", 240)
    window.draw.commands.why.trigger()
    settle(window)
    window.draw.neighbours.list.choose(RIVAL)
    photograph(window).save(FOLDER / "dark.png", optimize=True)
    window.draw.commands.why.trigger()
    window.draw.back_out()
    window.session.set_theme("light")
    pause(2 * HIDDEN_DELAY)
    check_mark_sheets(window)


if __name__ == "__main__":
    with TemporaryDirectory() as home:
        # A new user's settings and taught digits, so that the pictures are the same for everyone.
        os.environ.update(XDG_CONFIG_HOME=home, XDG_DATA_HOME=home, WIN_PD_OVERRIDE_LOCAL_APPDATA=home)
        os.environ.update(QT_QPA_PLATFORM="offscreen", QT_SCALE_FACTOR="1.5")
        QApplication([]).setFont(QFont("Inter", 9))
        use_the_window(take_all)
