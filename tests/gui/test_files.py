import json

import numpy as np
import pytest
from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog

from gui.draw.history import UNDO_STACKS, UNDO_STEPS
from gui.session import DataSet
from gui.widgets import STROKE_FILES
from model.checking.stack import Stack
from model.glyphs.stroke_file import BATCH, STROKE_SUFFIXES, load_drawings, save_drawing
from scripts.hand import drag, settle, write


def test_a_saved_drawing_opens_as_it_was(page, answer, tmp_path, monkeypatch):
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(tmp_path / "four"), ""))
    monkeypatch.setattr(QFileDialog, "getOpenFileNames", lambda *_: ([str(tmp_path / "four.jsonl")], ""))
    write(page.canvas, "4")
    page.commands.save.trigger()
    assert answer() == "4"
    glyph = page.result.glyph.pixels
    page.clear()
    page.commands.open.trigger()
    assert answer() == "4"
    assert np.abs(page.result.glyph.pixels - glyph.astype(int)).max() <= 1


def test_a_drawing_in_tiny_units_fills_the_canvas(page, answer, tmp_path):
    (path := tmp_path / "a.jsonl").write_text('{"strokes": [[[5, 5], [5.006, 5], [5.002, 5.01]]]}')
    page.files.open(path)
    assert answer() == "7"
    assert page.canvas.frames[0].box.height() > 100


@pytest.mark.parametrize("suffix", STROKE_SUFFIXES)
def test_an_indented_drawing_is_offered_and_opens(launch, mnist_train, tmp_path, suffix):
    (path := tmp_path / f"a{suffix}").write_text(json.dumps({"strokes": [[[0, 0], [0, 9]]]}, indent=2))
    window = launch(mnist_train[:50])
    window.draw.files.open(path)
    settle(window)
    assert len(window.draw.history.current) == 1
    assert f"*{suffix}" in STROKE_FILES.split()


@pytest.mark.filterwarnings("ignore:.*QDragEnterEvent")  # Older Qt has only the deprecated form.
def test_a_dropped_picture_is_read_and_undo_brings_the_drawing_back(window, page, answer, picture):
    write(page.canvas, "3")
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(picture)])
    how = Qt.DropAction.CopyAction, data, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
    QApplication.sendEvent(page.canvas, QDragEnterEvent(QPoint(9, 9), *how))
    QApplication.sendEvent(page.canvas, QDropEvent(QPointF(9, 9), *how))
    assert answer() == "721"
    assert window.check.view.isVisible()
    assert window.check.page_list.currentText().startswith(picture.name)
    page.undo()
    assert answer() == "3"
    assert page.canvas.isVisible()


@pytest.mark.parametrize("form", ["pixels", "file's bytes"])
def test_a_pasted_picture_is_read(page, answer, picture, form):
    data = QMimeData()
    data.setImageData(QImage(picture))
    if form != "pixels":
        data.setData("image/png", picture.read_bytes())
    QApplication.clipboard().setMimeData(data)
    page.commands.paste.trigger()
    QApplication.clipboard().clear()
    assert answer() == "721"


def test_a_box_is_chosen_by_click_wherever_zoom_and_pan_have_put_it(window, page, answer, picture):
    page.files.open(picture)
    answer()
    view = window.check.view
    before = view.frames[1].box
    view.zoom_by(2, before.center())
    drag(view, [QPointF(100, 100), QPointF(130, 100)])
    after = view.frames[1].box
    assert after.height() == pytest.approx(2 * before.height(), rel=0.1)
    assert after.center().x() == pytest.approx(before.center().x() + 30, abs=2)
    drag(view, [after.center()])
    assert window.session.verdict.label == 2


def test_correcting_a_box_teaches_it(window, page, answer, picture):
    page.files.open(picture)
    answer()
    QTest.keyClick(window.check.view, Qt.Key.Key_Right)
    QTest.keyClick(window, Qt.Key.Key_5)
    assert answer() == "751"
    assert page.reader.chosen == 1


@pytest.mark.parametrize(
    ("name", "content"),
    [("a.png", b""), ("a.jpg", b"text"), ("a.jsonl", b'{"strokes": [[[0, NaN]]]}'), ("gone.png", None)],
)
def test_a_bad_file_is_named_and_the_drawing_stays(window, page, answer, tmp_path, name, content):
    if content is not None:
        (tmp_path / name).write_bytes(content)
    write(page.canvas, "9")
    page.files.open(tmp_path / name)
    assert answer() == "9"
    assert window.notice.isVisible()
    assert name in window.notice.text.text()


def test_a_random_test_digit_comes_with_its_true_label_and_gives_way_to_clear(
    window, page, answer, mnist_test
):
    window.session.set_test_data(DataSet("one.csv", mnist_test[:1]))
    page.commands.random.trigger()
    assert answer() == "7"
    assert np.array_equal(page.result.glyph.pixels, mnist_test.glyphs[0])
    assert "True label 7" in page.result.remarks.lines
    page.clear()
    write(page.canvas, "2")
    assert answer() == "2"


def test_many_pictures_and_samples_neither_pile_up_nor_cost_the_drawing(
    window, page, answer, picture, mnist_test
):
    write(page.canvas, "3")
    for _ in range(UNDO_STACKS + 2):
        page.files.open(picture)
        settle(window)
    for glyph in mnist_test.glyphs[: UNDO_STEPS + 1]:
        window.session.show_glyph(glyph)
    assert sum(isinstance(each.scene.content, Stack) for each in page.history.past) == UNDO_STACKS
    page.history.back_to_drawing()
    assert answer() == "3"


def test_a_long_drawing_is_saved_and_opened_exactly(tmp_path):
    drawing = list(np.random.default_rng(0).normal(0, 300, (200, 60, 2)))
    save_drawing(path := tmp_path / "long.jsonl", drawing)
    assert path.stat().st_size > BATCH
    assert np.array_equal(next(load_drawings(path)), drawing)
