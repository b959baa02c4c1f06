import json
import sqlite3
from functools import partial

import numpy as np
import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog, QMenu, QMessageBox

from gui.draw.guided_round import DIGITS
from gui.session import DataSet
from gui.teach.gallery import CONTRADICTED
from model.data import taught
from model.glyphs.digits import Origin
from model.presets import CLASSIC
from model.progress import silent
from model.storage import taught as store
from scripts.hand import drag, settle, strokes_of, trace, wait_until, write

CTRL, SHIFT = Qt.KeyboardModifier.ControlModifier, Qt.KeyboardModifier.ShiftModifier


def press(window, key, modifiers=Qt.KeyboardModifier.NoModifier):
    QTest.keyClick(QApplication.focusWidget() or window, key, modifiers)
    settle(window)


def undo(window):
    press(window, Qt.Key.Key_Z, CTRL)


def redo(window):
    press(window, Qt.Key.Key_Z, CTRL | SHIFT)


def open_gallery(window):
    window.show_gallery()
    settle(window)
    wait_until(window.gallery.isActiveWindow)
    return window.gallery


@pytest.fixture
def lock_store(monkeypatch):
    """Makes the store read-only, in a way that holds for the superuser too."""

    def lock():
        store.delete([])
        connect = partial(sqlite3.connect, uri=True)
        monkeypatch.setattr(
            sqlite3, "connect", lambda path, *rest, **more: connect(f"{path.as_uri()}?mode=ro", *rest, **more)
        )

    return lock


def labels():
    return taught.load().digits.labels.tolist()


def test_one_key_teaches_and_one_click_takes_it_back(window, page, answer):
    write(page.canvas, "X")
    QTest.keyClick(window, Qt.Key.Key_7)
    assert answer() == "7"
    assert window.session.verdict.neighbours[0].origin is Origin.TAUGHT
    assert "1 taught" in window.controls.strip.status.text()
    window.notice.undo.click()
    assert (answer(), labels()) == ("?", [])


def test_what_was_taught_just_before_closing_is_known_at_the_next_launch(window, page, answer, launch):
    write(page.canvas, "X")
    answer()
    page.result.keys[4].click()
    window.close()
    later = launch()
    write(later.draw.canvas, "X")
    settle(later)
    assert later.draw.result.answer.text() == "4"


def test_teaching_says_so_when_the_model_does_not_use_it(launch, mnist_train):
    window = launch(mnist_train[:300])
    window.session.set_preset(CLASSIC)
    write(window.draw.canvas, "3")
    settle(window)
    window.draw.correct(8)
    settle(window)
    assert labels() == [8]
    assert "takes no taught digits" in window.notice.text.text()


def test_the_round_teaches_each_drawing_as_the_digit_asked_for(window, page):
    window.start_round()
    QTest.keyClick(window, Qt.Key.Key_Return)
    for digit in "01":
        assert page.round.prompt.text().endswith(digit)
        write(page.canvas, digit)
        press(window, Qt.Key.Key_Return)
    for _ in DIGITS[2:]:
        page.round.skip.click()
    settle(window)
    assert labels() == [0, 1]
    assert not page.round.isVisible()


def test_the_round_asks_before_it_stores_what_the_vote_contradicts(window, page):
    window.start_round()
    write(page.canvas, "5")
    for _ in range(2):
        press(window, Qt.Key.Key_Return)
    assert (labels(), page.round.objection.text()) == ([], "Its neighbours say “5”. Is it really your 0?")
    page.round.redraw.click()
    assert (page.history.current, page.round.objection.isVisible()) == ((), False)
    undo(window)
    press(window, Qt.Key.Key_Return)
    page.round.keep.click()
    settle(window)
    assert (labels(), page.round.prompt.text()) == ([0], "Write your 1")


def test_a_dot_is_not_taught_in_the_round_or_by_a_key(window, page):
    window.start_round()
    drag(page.canvas, [QPointF(200, 100), QPointF(202, 101)])
    press(window, Qt.Key.Key_Return)
    assert "too little ink" in page.round.objection.text()
    assert not page.round.keep.isVisible()
    press(window, Qt.Key.Key_2)
    assert "too little ink" in window.notice.text.text()
    assert (labels(), page.round.prompt.text()) == ([], "Write your 0")


def test_the_gallery_relabels_deletes_undoes_and_exports(window, mnist_test, tmp_path, monkeypatch):
    taught.add(zip(mnist_test.glyphs[:3], [7, 2, 1], strict=True))
    gallery = open_gallery(window)
    gallery.view.setCurrentIndex(gallery.view.model().index(0))
    press(window, Qt.Key.Key_9)
    assert labels() == [7, 2, 9]
    gallery.filter.setCurrentText("Only 2s")
    gallery.view.selectAll()
    press(window, Qt.Key.Key_Delete)
    assert labels() == [7, 9]
    undo(window)
    assert np.array_equal(window.session.taught.glyphs, mnist_test.glyphs[:3])
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(tmp_path / "mine.jsonl"), ""))
    gallery.export.click()
    settle(window)
    assert [json.loads(line)["label"] for line in (tmp_path / "mine.jsonl").read_text().splitlines()] == [
        7,
        2,
        9,
    ]


def test_damaged_taught_digits_are_reported_and_left_alone_and_the_window_still_reads(launch, recognizer):
    store.path().parent.mkdir(parents=True)
    store.path().write_bytes(b"not a database" * 100)
    window = launch()
    write(window.draw.canvas, "3")
    settle(window)
    assert "damaged" in window.notice.text.text()
    window.draw.correct(8)
    settle(window)
    assert window.draw.result.answer.text() == "3"
    assert store.path().read_bytes() == b"not a database" * 100


@pytest.mark.parametrize("patient", [True, False])
def test_undo_takes_back_a_slip_before_the_stroke_and_redo_does_both_again(window, page, answer, patient):
    write(page.canvas, "7")
    seven = page.history.current
    for _ in range(2):
        if patient:
            answer()
        QTest.keyClick(window, Qt.Key.Key_8)
    if patient:
        assert answer() == "8"
    else:
        settle(window)
        write(page.canvas, "1")
        QTest.keyClick(window, Qt.Key.Key_8)
        undo(window)
        assert (len(page.history.current), labels()) == (len(seven) + 1, [8])
        undo(window)
    undo(window)
    assert (answer(), labels(), page.history.current) == ("7", [], seven)
    assert window.notice.text.text() == "Undid teaching a digit as 8."
    undo(window)
    assert page.history.current == seven[:-1]
    redo(window)
    assert (answer(), labels()) == ("7", [])
    redo(window)
    assert (answer(), labels()) == ("8", [8])


def test_undo_steps_back_in_the_round_also_from_its_end(window, page):
    window.start_round()
    write(page.canvas, "0")
    zero = page.history.current
    press(window, Qt.Key.Key_Return)
    undo(window)
    assert (page.round.prompt.text(), page.history.current, labels()) == ("Write your 0", zero, [])
    redo(window)
    assert (page.round.prompt.text(), page.history.current, labels()) == ("Write your 1", (), [0])
    undo(window)
    press(window, Qt.Key.Key_Return)
    for _ in DIGITS[2:]:
        page.round.skip.click()
    write(page.canvas, "9")
    press(window, Qt.Key.Key_Return)
    assert (labels(), window.notice.text.text()) == ([0, 9], "The round is over. You taught 2 digits.")
    undo(window)
    assert (page.round.isVisible(), page.round.prompt.text(), labels()) == (True, "Write your 9", [0])
    press(window, Qt.Key.Key_Escape)
    assert window.notice.text.text().endswith("You taught 1 digit.")


def test_the_round_stays_at_a_digit_that_was_not_stored(window, page, lock_store):
    lock_store()
    window.start_round()
    write(page.canvas, "0")
    zero = page.history.current
    press(window, Qt.Key.Key_Return)
    assert (page.round.prompt.text(), page.history.current) == ("Write your 0", zero)
    assert "not stored" in window.notice.text.text()
    QTest.keyClick(window, Qt.Key.Key_Return)
    press(window, Qt.Key.Key_Escape)
    assert "You taught 0 digits. That was not stored" in window.notice.text.text()


def test_an_undo_that_the_store_refuses_is_reported_and_can_be_tried_again(window, page, lock_store):
    write(page.canvas, "7")
    press(window, Qt.Key.Key_8)
    connect = sqlite3.connect
    lock_store()
    undo(window)
    assert "can't be used or changed" in window.notice.text.text()
    assert (labels(), page.commands.redo.isEnabled()) == ([8], False)
    sqlite3.connect = connect
    undo(window)
    assert labels() == []


def test_a_test_digit_is_not_offered_for_teaching(window, page, answer, mnist_test):
    window.session.set_test_data(DataSet("one.csv", mnist_test[:1]))
    page.commands.random.trigger()
    assert answer() == "7"
    press(window, Qt.Key.Key_8)
    assert (labels(), page.result.keys[8].isEnabled()) == ([], False)
    assert "Wrong?" not in page.result.hint.text()
    page.clear()
    write(page.canvas, "7")
    press(window, Qt.Key.Key_8)
    assert (labels(), page.result.keys[8].isEnabled()) == ([8], True)


def test_the_gallerys_keys_are_its_own_and_leave_the_drawing_alone(window, page):
    write(page.canvas, "7")
    press(window, Qt.Key.Key_8)
    write(page.canvas, "1")
    drawing = page.history.current
    gallery = open_gallery(window)
    # On macOS, any key that the menus hold never reaches the gallery.
    in_menus = [each for menu in window.menuBar().findChildren(QMenu) for each in menu.actions()]
    held = {key.toString() for each in in_menus for key in each.shortcuts()}
    assert not held & {key.toString() for each in gallery.actions() for key in each.shortcuts()}
    for _ in range(2):
        undo(window)
    assert (labels(), page.history.current, gallery.undo.isEnabled()) == ([], drawing, False)
    redo(window)
    gallery.view.selectAll()
    press(window, Qt.Key.Key_Backspace)
    assert (labels(), page.history.current) == ([], drawing)
    gallery.close()
    window.activateWindow()
    wait_until(window.isActiveWindow)
    undo(window)
    assert (labels(), page.history.current) == ([8], drawing)


def test_the_gallery_says_what_a_contradicted_digit_looks_like_under_any_model(
    launch, recognizer, mnist_train, mnist_test
):
    taught.add(zip(mnist_test.glyphs[:3], [7, 5, 1], strict=True))
    window = launch(mnist_train[:3])
    gallery = open_gallery(window)
    assert gallery.view.captions.stringList() == ["as 1", "as 5\nlooks like 2", "as 7"]
    assert gallery.summary.text() == "3 digits taught, 1 contradicted"
    gallery.filter.setCurrentText(CONTRADICTED)
    gallery.view.selectAll()
    press(window, Qt.Key.Key_2)
    assert (labels(), gallery.view.captions.stringList()) == ([7, 2, 1], [])


def test_import_asks_before_wrong_labels_but_takes_an_export_whole(window, mnist_test, tmp_path, monkeypatch):
    def import_(name):
        monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (str(tmp_path / name), ""))
        gallery.import_.click()
        settle(window)
        return QApplication.activeModalWidget()

    wrong = (mnist_test.labels[:40] + 1) % 10
    np.savez(tmp_path / "wrong.npz", x_train=mnist_test.glyphs[:40], y_train=wrong)
    gallery = open_gallery(window)
    question = import_("wrong.npz")
    assert "stand for other digits" in question.text()
    question.button(QMessageBox.StandardButton.Cancel).click()
    settle(window)
    assert labels() == []
    next(each for each in import_("wrong.npz").buttons() if each.text() == "Import Anyway").click()
    settle(window)
    assert (labels(), gallery.status.text()) == (wrong.tolist(), "Imported 40 digits.")
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(tmp_path / "mine.jsonl"), ""))
    gallery.export.click()
    gallery.undo.click()
    settle(window)
    assert labels() == []
    assert import_("mine.jsonl") is None
    assert labels() == wrong.tolist()
    import_("missing.csv")
    assert gallery.strip.problem.isVisible()
    assert "missing.csv" in gallery.strip.problem.text()


def write_without_lifting(canvas, digit):
    *whole, last = strokes_of(digit, canvas)
    drag(canvas, *whole)
    moves = trace(canvas, last)
    for _ in last:
        next(moves)
    return len(whole) + 1


def test_enter_just_before_the_pen_lifts_teaches_the_whole_digit(launch, mnist_train):
    settle(window := launch(mnist_train[:50]))
    window.start_round()
    count = write_without_lifting(window.draw.canvas, "4")
    press(window, Qt.Key.Key_Return)
    window.draw.round.keep.click()
    settle(window)
    assert [len(json.loads(row.ink)["strokes"]) for rows in store.blocks(silent) for row in rows] == [count]


def test_a_slip_just_before_the_pen_lifts_is_still_the_first_thing_undone(launch, mnist_train):
    settle(window := launch(mnist_train[:50]))
    count = write_without_lifting(window.draw.canvas, "7")
    press(window, Qt.Key.Key_8)
    assert labels() == [8]
    undo(window)
    assert (labels(), len(window.draw.history.current)) == ([], count)


def test_relabelling_counts_only_what_changes(launch, recognizer, mnist_train, mnist_test):
    taught.add(zip(mnist_test.glyphs[:2], [7, 2], strict=True))
    gallery = open_gallery(window := launch(mnist_train[:50]))
    gallery.view.selectAll()
    press(window, Qt.Key.Key_7)
    assert gallery.status.text() == "Relabelled 1 digit as 7."
    press(window, Qt.Key.Key_7)
    undo(window)
    assert labels() == [7, 2]
