"""Checking pages in the window. Most readings are made to order, so that a test knows what is doubtful."""

import csv
import shutil
import sys
import threading
from dataclasses import replace

import openpyxl
import pytest
from PIL import Image
from PySide6.QtCore import QMimeData, QPointF, QRectF, Qt, QUrl
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QFileDialog, QMessageBox

from gui.check.recovery import safe_folder
from gui.draw.history import UNDO_STEPS
from model.data import taught
from model.document.boxes import holds, middle
from model.document.kinds import DIGIT, WORD
from model.document.reading import Cell, Mark, Number, Reading
from scripts.hand import drag, settle, wait_until, write
from scripts.mark_sheet import HEADINGS, save_mark_sheets

Key, Modifier = Qt.Key, Qt.KeyboardModifier
# A "~" makes a cell doubtful, and a "?" is a word. The last row of each page stands outside its table.
PAGES = [
    [["?", "?"], ["12", "34~"], ["", "56"], ["9"]],
    [["?", "?"], ["1", "2"], ["3", "4"], []],
    [["?", "?"], ["70~", "8"], ["~", "5"], ["66~"]],
]
SIDE = 100


@pytest.fixture
def files(tmp_path, monkeypatch, mnist_test):
    """Pictures that read as PAGES. The grey of each tells the reader which it is."""
    rows = [mnist_test.labels.tolist().index(digit) for digit in range(10)]

    def cell(text, row, column, verdicts):
        x, y, plain = SIDE * column, SIDE * row, text.rstrip("~")
        marks = tuple(
            Mark(
                (x + 20 + 30 * place, y + 30, 25, 40), verdict, verdict.glyph, WORD if each == "?" else DIGIT
            )
            for place, each in enumerate(plain)
            for verdict in [verdicts[int(each.replace("?", "0"))]]
        )
        numbers = (Number(marks, float(text.isdigit()), text == "?"),) if marks else ()
        return Cell((x, y, SIDE, SIDE), numbers, text == "~")

    def read(recognizer, picture, progress, turned=None, region=None):
        verdicts = recognizer.explain(mnist_test.glyphs[rows])
        page = PAGES[picture.convert("L").getpixel((0, 0)) - 200]
        cells = [[cell(text, r, c, verdicts) for c, text in enumerate(row)] for r, row in enumerate(page)]
        cells = [[each for each in row if not region or holds(region, middle(each.box))] for row in cells]
        lines = [tuple(number for each in row for number in each.numbers) for row in cells]
        table = tuple(map(tuple, filter(None, cells[:-1])))
        return Reading(tuple(filter(None, lines)), turned=turned or 0, tables=(table,) * bool(table))

    monkeypatch.setattr("model.checking.sources.read_picture", read)
    (folder := tmp_path / "class").mkdir()
    for number in range(len(PAGES)):
        Image.new("L", (3 * SIDE, 4 * SIDE), 200 + number).save(folder / f"{number + 1}.png")
    return sorted(folder.iterdir())


@pytest.fixture
def window(launch, mnist_train):
    settle(window := launch(mnist_train[:2000]))
    return window


@pytest.fixture
def check(window, files):
    window.draw.files.open(files[0].parent)
    settle(window)
    return window.check


@pytest.fixture
def press(window):
    """Keys, or text, to whatever has the focus."""

    def press(*keys, held=Modifier.NoModifier):
        for key in keys:
            for each in key if isinstance(key, str) else [key]:
                QTest.keyClick(window.focusWidget(), each, held)
        settle(window)

    return press


@pytest.fixture
def export(window, tmp_path, monkeypatch):
    def export(name="out.csv"):
        monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(tmp_path / name), ""))
        window.draw.commands.export_pages.trigger()
        settle(window)
        return tmp_path / name

    return export


def cells(check):
    model = check.table.model()
    rows = ([model.index(r, c).data() for c in range(model.columnCount())] for r in range(model.rowCount()))
    return [[text for text in row if text is not None] for row in rows]


def where(check):
    return check.page_list.currentIndex() + 1, check.table.currentIndex().data()


def question(window):
    return next((box for box in window.findChildren(QMessageBox) if box.isVisible()), None)


def reply(window, text):
    next(each for each in question(window).buttons() if text in each.text()).click()
    settle(window)
    window.activateWindow()
    settle(window)


def on_screen(check, x, y):
    return check.view.view.map(QPointF(x, y))


def box_and_choose(check, corner, opposite, text):
    drag(check.view, [on_screen(check, *corner), on_screen(check, *opposite)])
    chosen = next(each for each in check.box_menu.actions() if each.text().replace("&", "") == text)
    check.box_menu.hide()
    chosen.trigger()
    check.window().activateWindow()
    settle(check.window())


def test_a_newcomer_sees_nothing_of_checking(window):
    assert window.check is None
    assert window.focusWidget() is window.draw.canvas
    assert "Back to pages" not in [
        each.text() for each in window.findChildren(QAbstractButton) if each.isVisible()
    ]


def test_a_pdf_of_mark_sheets_becomes_a_workbook(launch, recognizer, tmp_path):
    save_mark_sheets(pdf := tmp_path / "marks.pdf", 2, pupils=3)
    settle(window := launch())
    window.draw.files.open(pdf)
    settle(window)
    assert [row[0] for row in cells(window.check)[1:4]] == ["101", "102", "103"]
    window.check.exporter.export(window.check.checker.stack, tmp_path / "marks.xlsx")
    settle(window)
    sheet = openpyxl.load_workbook(tmp_path / "marks.xlsx")["marks p2"]
    assert (sheet.max_row, sheet.max_column, sheet["A2"].value) == (4, len(HEADINGS), 104)


def test_typing_and_enter_go_through_the_doubts_of_all_pages_and_teach_nothing(check, press, export):
    assert (where(check), check.result.left.text()) == ((1, "34"), "4 left")
    press("-3.5", Key.Key_Return)
    assert (where(check), check.result.left.text()) == ((3, "70"), "3 left")
    press(Key.Key_Return)
    assert where(check) == (3, "")
    press("pe", Key.Key_Return)
    assert where(check) == (3, "66")
    press("007", Key.Key_Return)
    assert check.result.left.text() == "6 words left"
    book = openpyxl.load_workbook(export("out.xlsx"))
    assert [list(sheet.values)[-2:] for sheet in book] == [
        [(12, -3.5), (None, 56)],
        [(9,)],
        [(1, 2), (3, 4)],
        [(70, 8), ("pe", 5)],
        [("007",)],
    ]
    assert [cell.fill.patternType for cell in book.worksheets[3]["A"]] == ["solid", None, None]
    assert not taught.load().ids


def test_one_key_goes_round_the_doubts_either_way(check, press):
    seen = []
    for held in [Modifier.NoModifier] * 4 + [Modifier.ShiftModifier] * 2:
        press(Key.Key_F3, held=held)
        seen.append(where(check))
    assert seen == [(3, "70"), (3, ""), (3, "66"), (1, "34"), (3, "66"), (3, "")]


def test_a_heading_is_typed_once_for_all_pages_if_asked(window, check, press):
    press(Key.Key_Up, "Sum")
    press(Key.Key_Return, held=Modifier.ControlModifier)
    press("Name", Key.Key_Return)
    pages = check.checker.stack.pages

    def headings():
        return [[each.text for each in page.blocks[0].rows[0]] for page in pages]

    assert headings() == [["?", "Sum"], ["Name", "Sum"], ["?", "Sum"]]
    window.draw.undo()
    window.draw.undo()
    assert headings() == [["?", "Sum"], ["?", "?"], ["?", "?"]]


def test_the_table_the_picture_and_the_panels_follow_each_other(window, check, press):
    press(Key.Key_Down)
    assert window.session.verdict.label == 5
    press(Key.Key_Right, held=Modifier.AltModifier)
    assert window.session.verdict.label == 6
    drag(check.view, [on_screen(check, 60, 150)])
    assert (where(check), window.session.verdict.label) == ((1, "12"), 2)
    drag(check.view, [on_screen(check, 50, 250)])
    assert (where(check), window.session.mark) == ((1, ""), None)
    press("4", Key.Key_Tab)
    assert (cells(check)[3], where(check)) == (["4", "56"], (1, "56"))
    assert not taught.load().ids
    check.view.zoom_by(8, QPointF())
    press(Key.Key_Up)
    assert QRectF(check.view.rect()).contains(on_screen(check, 150, 150))


def test_a_correction_is_taught_when_asked(check, press):
    press("39", Key.Key_Left, Key.Key_Right)
    check.commands.teach.trigger()
    press()
    assert taught.load().digits.labels.tolist() == [9]


def test_escape_delete_and_undo(window, check, press):
    press("99", Key.Key_Escape)
    assert (where(check), check.unexported) == ((1, "34"), 0)
    press(Key.Key_F2, "5", Key.Key_Return, Key.Key_Delete)
    assert where(check) == (3, "")
    for expected in (3, "70"), (1, "34"):
        press("z", held=Modifier.ControlModifier)
        assert where(check) == expected
    assert (check.result.left.text(), check.unexported) == ("4 left", 0)
    window.draw.redo()
    assert where(check) == (1, "345")


@pytest.mark.parametrize("typed", ["", "39"])
def test_an_erased_cell_stays_chosen_and_enter_then_goes_to_the_next_doubt(check, press, typed):
    page = check.checker.page
    press(Key.Key_Backspace, Key.Key_Backspace, typed, Key.Key_Return)
    assert ([each.text for each in page.blocks[0].rows[1]], where(check)) == (["12", typed], (3, "70"))
    press(Key.Key_Delete, Key.Key_Right, Key.Key_Return)
    assert where(check) == (3, "5")


def test_namesakes_are_told_apart_by_their_folders(window, check, files, press, export, tmp_path):
    press("77")
    (tmp_path / "7B").mkdir()
    window.draw.files.open(shutil.copy(files[1], tmp_path / "7B/1.png"))
    settle(window)
    reply(window, "Add")
    names = ["class/1.png", "2.png", "3.png", "7B/1.png"]
    assert [check.page_list.itemText(n).split()[1] for n in range(4)] == names
    rows = csv.reader(export().read_text().splitlines())
    assert {row[0] for row in rows if row and "page" in row[0]} == {f"{name}, page 1" for name in names}


def test_a_region_does_not_widen_the_window(window, check):
    least = window.minimumSizeHint().width()
    box_and_choose(check, (5, 105), (95, 295), "Read Only This Region")
    assert window.minimumSizeHint().width() == least


def test_copy_gives_the_table_or_the_selected_cells(check, press):
    press("=1+1")
    check.window().draw.commands.copy.trigger()
    assert QApplication.clipboard().text() == "?\t?\n12\t'=1+1\n\t56"
    press(Key.Key_Down)
    press(Key.Key_Left, held=Modifier.ShiftModifier)
    press("c", held=Modifier.ControlModifier)
    assert QApplication.clipboard().text() == "\t56"


def test_corrections_and_half_typed_text_outlast_every_new_reading(window, check, press):
    press("7", Key.Key_Down, "8")
    window.session.apply(replace(window.session.settings, k=1))
    press()
    press("1")
    for action in check.commands.turn_right, check.commands.lines, check.commands.lines:
        action.trigger()
        press()
        assert {"7", "81"} <= {text for row in cells(check) for text in row}
    assert cells(check)[2:4] == [["12", "7"], ["", "81"]]
    assert check.result.left.text() == "3 left"
    assert len(window.session.verdict.neighbours) == 1
    assert on_screen(check, 0, 0).x() > on_screen(check, 0, 400).x()


def test_a_region_is_read_alone_on_all_pages_and_the_corrections_outside_it_wait(check, press, export):
    press("7")
    box_and_choose(check, (5, 105), (95, 295), "Read Only This Region on All Pages")
    assert cells(check) == [["12"], [""]]
    rows = [row[0] for row in csv.reader(export().read_text("utf-8-sig").splitlines()) if row]
    assert [text for text in rows if text.isdigit()] == ["12", "1", "3", "70"]
    assert check.unexported == 1
    check.commands.all_whole.trigger()
    press()
    assert cells(check)[2] == ["12", "7"]


def test_a_missed_number_is_added_by_mouse_or_by_keys(window, check, press):
    box_and_choose(check, (210, 310), (290, 390), "Add a Number Here")
    assert check.result.left.text() == "5 left"
    press("42", Key.Key_Up, Key.Key_Left)
    assert cells(check)[-2:] == [["9"], ["42"]]
    press("b", held=Modifier.ControlModifier)
    before = QRectF(check.view.box)
    press(Key.Key_Right, Key.Key_Right)
    press(Key.Key_Down, held=Modifier.ShiftModifier)
    assert check.view.box.left() > before.left() and check.view.box.height() > before.height()
    press(Key.Key_Return)
    assert check.box_menu.isVisible()
    check.box_menu.hide()
    assert window.focusWidget() is check.table


def test_bad_files_are_pages_that_say_so_and_the_rest_are_read(window, files, export):
    files[1].write_bytes(b"junk")
    (pdf := files[0].with_name("&amp;0.pdf" if sys.platform == "win32" else "<i>0.pdf")).write_bytes(
        b"%PDF-1.4 junk"
    )
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(path) for path in (pdf, *files)])
    window.draw.files.take(data)
    settle(window)
    check = window.check
    assert ["can’t be read" in check.page_list.itemText(n) for n in range(4)] == [True, False, True, False]
    assert check.problem.isVisible() and pdf.name in check.problem.text()
    assert check.result.left.text() == "4 left"
    assert "56" in export().read_text()
    assert "left out: 2 pages" in window.notice.text.text()


def test_a_page_that_may_lack_something_is_read_and_says_why(window, files, tmp_path):
    with Image.open(files[1]) as first, Image.open(files[2]) as second:
        first.save(tmp_path / "a.png", save_all=True, append_images=[second])
    window.draw.files.open(tmp_path / "a.png")
    settle(window)
    check = window.check
    assert check.problem.isVisible() and "first of its frames" in check.problem.text()
    assert "1 to check" in check.page_list.itemText(0)


def test_a_file_that_changes_keeps_its_corrections(window, check, files, press, export):
    press("7", Key.Key_Return)
    files[0].write_bytes(files[1].read_bytes() + b" ")
    window.session.apply(replace(window.session.settings, k=1))
    press()
    assert "changed" in check.checker.stack.pages[0].problem
    assert "12,7" in export().read_text()


def test_reading_can_be_cancelled_and_resumed_and_export_says_what_is_missing(
    window, files, export, monkeypatch
):
    from model.checking import sources

    read, go_on = sources.read_picture, threading.Event()

    def slowly(recognizer, picture, progress, **how):
        while picture.getpixel((0, 0)) > 200 and not go_on.wait(0.01):
            progress(0, "")
        return read(recognizer, picture, progress, **how)

    monkeypatch.setattr(sources, "read_picture", slowly)
    window.draw.files.open(*files)
    wait_until(lambda: window.check and "page 2 of 3" in window.check.strip.status.text())
    (check := window.check).strip.cancel.click()
    go_on.set()
    assert not export().exists()
    assert "2 pages of 3" in question(window).text()
    reply(window, "Cancel")
    check.commands.next_page.trigger()
    settle(window)
    assert (cells(check)[1], check.checker.stack.waiting) == (["1", "2"], 1)
    check.strip.retry.click()
    settle(window)
    assert check.result.left.text() == "4 left"


def test_only_a_few_pages_keep_their_picture_and_neighbours(window, files, press):
    window.draw.files.open(*files * 10)
    settle(window)
    pages = window.check.checker.pages
    for _ in range(12):
        press(Key.Key_F3)
        assert window.check.view.picture is not None
        assert (window.session.mark is not None) == bool(where(window.check)[1])
        assert len(pages.pictures) <= 3 and len(pages.evidence) <= 3


def test_closing_asks_about_half_typed_text_and_stays_open_if_the_export_fails(
    window, check, press, tmp_path, monkeypatch
):
    press("77")
    assert not window.close()
    reply(window, "Cancel")
    for name, still_open in ("nowhere/out.csv", True), ("out.csv", False):
        monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_, to=tmp_path / name: (str(to), ""))
        window.close()
        reply(window, "Export")
        assert window.isVisible() == still_open
    assert "12,77" in (tmp_path / "out.csv").read_text()


def spare_copies():
    return [list(openpyxl.load_workbook(each).active.values)[1] for each in safe_folder().glob("*.xlsx")]


def test_a_spare_copy_is_kept_until_the_corrections_are_exported_or_discarded(window, check, press, export):
    press("77", Key.Key_Left)
    wait_until(spare_copies)
    assert spare_copies() == [(12, 77)]
    export()
    assert spare_copies() == []
    press("8")
    window.close()
    settle(window)
    assert spare_copies() == [(8, 77)]
    reply(window, "Discard")
    assert not list(safe_folder().iterdir())


@pytest.mark.parametrize(("answer", "saved", "left"), [("Save", 1, 0), ("Discard", 0, 0), ("Cancel", 0, 1)])
def test_the_next_launch_offers_what_an_ended_window_left_but_not_what_an_open_one_keeps(
    window, check, press, launch, mnist_train, tmp_path, monkeypatch, answer, saved, left
):
    press("77")
    window.close()
    reply(window, "Cancel")
    (kept,) = safe_folder().glob("*.xlsx")
    shutil.copy(kept, kept.with_stem("2020-02-02-120000-0"))
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(tmp_path / "out.xlsx"), ""))
    settle(later := launch(mnist_train[:2000]))
    assert "2020-02-02" in question(later).informativeText()
    reply(later, answer)
    assert not question(later)
    assert spare_copies() == [(12, 77)] * (1 + left)
    assert [each.read_bytes() for each in tmp_path.glob("out.xlsx")] == [kept.read_bytes()] * saved


def test_nothing_is_asked_once_all_is_exported(window, check, press, export):
    press("77")
    export()
    assert window.close()


@pytest.mark.parametrize(("answer", "pages", "kept"), [("Cancel", 3, 1), ("Add", 4, 1), ("Discard", 1, 0)])
def test_opening_other_pages_asks(window, check, files, press, answer, pages, kept):
    press("77")
    window.draw.clear()
    window.draw.files.open(files[1])
    settle(window)
    reply(window, answer)
    assert (check.page_list.count(), check.unexported) == (pages, kept)
    assert check.isVisible() == (answer != "Cancel")


def test_the_pages_are_kept_through_all_that_takes_their_place(window, check, press, mnist_test):
    draw = window.draw
    ways = (
        draw.clear,
        draw.commands.random.trigger,
        window.start_round,
        lambda: window.session.show_glyph(mnist_test.glyphs[0]),
        check.commands.drawing.trigger,
    )
    for number, leave in enumerate(ways):
        press(f"{number}0")
        leave()
        press()
        assert draw.canvas.isVisible() and not question(window)
        write(draw.canvas, "1")
        press("p", held=Modifier.ControlModifier)
        assert (check.isVisible(), where(check)) == (True, (1, f"{number}0"))
    draw.clear()
    assert not window.close()


def test_a_long_spell_of_correcting_does_not_cost_the_drawing(window, files):
    write(window.draw.canvas, "1")
    strokes = window.draw.history.current
    window.draw.files.open(files[0])
    settle(window)
    checker = window.check.checker
    for number in range(UNDO_STEPS + 1):
        checker.correct(checker.page, checker.entry, str(number))
    window.check.commands.drawing.trigger()
    assert window.draw.canvas.strokes == strokes


def test_export_never_replaces_an_input(window, files, tmp_path, export):
    before = files[0].read_bytes()
    window.draw.files.open(files[0].rename(tmp_path / "scan.csv"))
    settle(window)
    assert export("scan.csv").read_bytes() == before
    assert "input" in window.notice.text.text()


def test_all_has_a_name_and_a_cell_says_that_it_is_doubtful(check):
    for widget in check.view, check.table, check.page_list, check.table.editor, check.result.close_up:
        assert widget.accessibleName()
    assert all(each.text() for each in check.findChildren(QAbstractButton) if each.isVisible())
    assert check.table.currentIndex().data(Qt.ItemDataRole.AccessibleTextRole) == "34, doubtful"
