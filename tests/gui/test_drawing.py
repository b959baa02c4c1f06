import threading
from array import array

import numpy as np
import pytest
from PySide6.QtCore import QEvent, QPoint, QPointF, Qt
from PySide6.QtGui import QAction, QInputDevice, QPointingDevice, QTabletEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QAbstractSlider, QApplication, QComboBox, QLabel, QWidget
from scipy.ndimage import binary_erosion

from gui.draw.content import Stroke
from gui.draw.eraser import erase
from gui.draw.history import UNDO_STEPS
from model.reading import read as reading
from scripts.hand import drag, pause, settle, strokes_of, trace, wait_until, write

CTRL = Qt.KeyboardModifier.ControlModifier


def ink_on(canvas):
    """(height, width) which pixels of a light canvas are ink."""
    image = canvas.grab().toImage()
    pixels = np.asarray(image.constBits()).reshape(image.height(), image.width(), 4)
    return pixels[..., :3].max(2) < 60


def test_automation_finds_the_public_names(window):
    canvas, answer = window.findChild(QWidget, "canvas"), window.findChild(QLabel, "answer")
    assert "Eigendigit" in window.windowTitle()
    assert all(window.findChild(QWidget, name).isVisible() for name in ("neighbours", "eigenimages"))
    assert answer.text() == ""
    write(canvas, "3")
    settle(window)
    assert answer.text() == "3"
    window.findChild(QAction, "clear").trigger()
    assert answer.text() == ""


def test_every_digit_is_read(page, answer):
    for digit in "0123456789":
        page.clear()
        write(page.canvas, digit)
        assert answer() == digit


def test_the_answer_comes_while_the_pen_is_still_down(page, answer):
    (stroke,) = strokes_of("2", page.canvas)
    moves = trace(page.canvas, stroke)
    for _ in stroke:
        next(moves)
    assert answer() == "2"
    assert page.history.current == ()


def test_the_panels_show_what_decided(window, page, answer):
    write(page.canvas, "8")
    assert answer() == "8"
    verdict, space = window.session.verdict, window.session.recognizer.space
    assert page.neighbours.list.accessibleDescription().split() == [str(n.label) for n in verdict.neighbours]
    assert page.result.votes.shares == pytest.approx(verdict.votes, abs=1e-3)
    assert page.eigenimages.grid.scores is verdict.scores
    assert np.array_equal(page.result.glyph.pixels, verdict.glyph)
    assert np.array_equal(page.result.rebuilt.pixels, space.rebuild(verdict.scores))


def test_a_neighbour_is_compared_with_the_drawing_by_click_or_key(window, page, answer):
    write(page.canvas, "6")
    answer()
    rows, verdict = page.neighbours.list, window.session.verdict
    QTest.mouseClick(rows, Qt.MouseButton.LeftButton, pos=rows.cell(1).center().toPoint())
    QTest.keyClick(rows, Qt.Key.Key_Down)
    assert page.panels.comparison.isVisible()
    assert np.array_equal(page.panels.comparison.theirs.pixels, verdict.neighbours[2].glyph)
    QTest.keyClick(window, Qt.Key.Key_Escape)
    assert not page.panels.comparison.isVisible()


def test_a_letter_is_outvoted_by_the_non_digits_on_screen(page, answer):
    write(page.canvas, "A")
    assert answer() == "?"
    assert page.result.remarks.lines[0] == "Not a digit"
    assert page.result.remarks.lines[1].startswith("Outvoted")
    assert "?" in page.neighbours.list.accessibleDescription().split()
    assert page.result.votes.shares[-1] == max(page.result.votes.shares)


def test_a_number_is_read_whole_and_a_label_chooses_its_digit(window, page, answer):
    write(page.canvas, "2027")
    assert answer() == "2027"
    assert [frame.text[0] for frame in page.canvas.frames] == list("2027")
    assert window.session.verdict.label == 7
    strokes = page.history.current
    drag(page.canvas, [page.canvas.frames[1].tag.center()])
    assert window.session.verdict.label == 0
    QTest.keyClick(page.canvas, Qt.Key.Key_Left)
    assert page.reader.chosen == 0
    assert page.history.current is strokes


def test_a_stroke_may_start_on_a_label_and_a_dot_may_go_inside_a_box(page, answer):
    write(page.canvas, "0")
    answer()
    (frame,) = page.canvas.frames
    drag(page.canvas, [frame.box.center()], [frame.tag.center(), frame.tag.center() + QPointF(40, 0)])
    assert [len(stroke.points) for stroke in page.history.current[1:]] == [1, 2]


def test_undo_redo_clear_and_copy_have_their_shortcuts(window, page, answer):
    write(page.canvas, "7")
    QTest.keyClick(window, Qt.Key.Key_C, CTRL)
    assert answer() == QApplication.clipboard().text() == "7"
    QTest.keyClick(window, Qt.Key.Key_Delete)
    assert answer() == ""
    QTest.keyClick(window, Qt.Key.Key_Z, CTRL)
    assert answer() == "7"
    QTest.keyClick(window, Qt.Key.Key_Z, CTRL | Qt.KeyboardModifier.ShiftModifier)
    assert answer() == ""


def test_undo_is_bounded(page):
    for step in range(UNDO_STEPS + 20):
        drag(page.canvas, [QPointF(20 + 2 * step, 30), QPointF(20 + 2 * step, 90)])
    while page.commands.undo.isEnabled():
        page.undo()
    assert len(page.history.current) == 20


def test_the_eraser_takes_out_only_what_it_touches_in_one_undo_step(page):
    drag(page.canvas, [QPointF(100, 100), QPointF(300, 100)])
    drag(page.canvas, [QPointF(200, 20), QPointF(200, 180)], button=Qt.MouseButton.RightButton)
    assert ink_on(page.canvas)[100, [120, 200, 280]].tolist() == [True, False, True]
    page.undo()
    assert ink_on(page.canvas)[100, 100:300].all()


@pytest.mark.parametrize("seed", range(20))
def test_erasing_keeps_every_point_outside_the_circle_and_no_line_inside(seed):
    points = np.random.default_rng(seed).integers(-3, 4, (30, 2)) * 9.0 + 0.5
    left = erase((Stroke(array("d", points.tobytes())),), QPointF(), 10)
    along = np.linspace(0, 1, 20)[:, None, None]
    for piece in left:
        assert np.hypot(*(piece.points[:-1] * along + piece.points[1:] * (1 - along)).T).min() > 9.999
    kept = {tuple(point) for piece in left for point in piece.points}
    assert {tuple(point) for point in points if np.hypot(*point) > 17} <= kept


def test_a_drawing_stays_whole_and_keeps_its_answer_when_the_window_shrinks(window, page, answer):
    window.resize(1900, 1100)
    settle(window)
    write(page.canvas, "5", height=700)
    window.resize(1100, 560)
    assert answer() == "5"
    ink = ink_on(page.canvas)
    assert ink.any()
    assert ink.sum() == ink[5:-5, 5:-5].sum()


def test_a_finger_draws(window, page, answer):
    screen, (stroke,) = QTest.createTouchDevice(), strokes_of("3", page.canvas)
    first, *rest = (point.toPoint() for point in stroke)
    QTest.touchEvent(page.canvas, screen).press(0, first, page.canvas).commit()
    for point in rest:
        QTest.touchEvent(page.canvas, screen).move(0, point, page.canvas).commit()
    QTest.touchEvent(page.canvas, screen).release(0, rest[-1], page.canvas).commit()
    assert answer() == "3"
    assert len(page.history.current) == 1


def test_a_pen_draws_and_its_other_end_erases(page, answer):
    def use(end):
        pen = QPointingDevice(
            "pen", 1, QInputDevice.DeviceType.Stylus, end, QInputDevice.Capability.Position, 1, 1
        )
        kinds = [
            QEvent.Type.TabletPress,
            *[QEvent.Type.TabletMove] * (len(stroke) - 2),
            QEvent.Type.TabletRelease,
        ]
        left, plain = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
        for kind, at in zip(kinds, stroke, strict=True):
            QApplication.sendEvent(
                page.canvas, QTabletEvent(kind, pen, at, at, 1, 0, 0, 0, 0, 0, plain, left, left)
            )

    (stroke,) = strokes_of("6", page.canvas)
    use(QPointingDevice.PointerType.Pen)
    assert answer() == "6"
    use(QPointingDevice.PointerType.Eraser)
    assert (answer(), page.history.current) == ("", ())


def test_a_single_click_leaves_a_dot(page, answer):
    QTest.mouseClick(page.canvas, Qt.MouseButton.LeftButton, pos=QPoint(50, 60))
    assert not answer().isdigit()
    assert ink_on(page.canvas)[60, 50]


def test_every_control_has_a_name_and_can_be_reached_by_keyboard(window, page, answer):
    write(page.canvas, "4")
    answer()
    reached = set()
    for _ in range(60):
        QTest.keyClick(window.focusWidget(), Qt.Key.Key_Tab)
        reached.add(window.focusWidget())
    kinds = QAbstractButton, QAbstractSlider, QComboBox
    controls = [each for kind in kinds for each in window.centralWidget().findChildren(kind)]
    controls = [each for each in controls if each.isVisible() and each.isEnabled()]
    assert {*controls, page.canvas, page.neighbours.list} <= reached
    assert all(each.accessibleName() or each.text() for each in controls)
    assert window.minimumSizeHint().boundedTo(window.size()) == window.minimumSizeHint()
    assert (window.width(), window.height()) == (1280, 720)


@pytest.mark.parametrize("text", ["3.5", "-4", "-0.25", "2+3=5"])
def test_a_number_keeps_its_point_and_sign(page, answer, text):
    write(page.canvas, text)
    assert answer() == text


def test_what_the_eraser_leaves_on_screen_is_the_drawing_that_is_left(page):
    def shown():
        page.canvas.show_reading(None, 0)
        while not np.array_equal(ink := ink_on(page.canvas), ink_on(page.canvas)):
            pause(20)
        return ink

    write(page.canvas, "2835")
    whole = shown()
    drag(page.canvas, *strokes_of("0", page.canvas, 150), button=Qt.MouseButton.RightButton)
    rubbed = shown()
    page.undo()
    page.redo()
    # Edges differ a little, by how often their smoothing was painted over.
    assert binary_erosion(rubbed ^ whole).any()
    assert not binary_erosion(rubbed ^ shown()).any()


def test_an_old_answer_does_not_stay_while_new_ink_takes_long_to_read(page, answer, monkeypatch):
    write(page.canvas, "2")
    assert answer() == "2"
    go, read = threading.Event(), reading.read_drawing
    monkeypatch.setattr(reading, "read_drawing", lambda *arguments: go.wait(60) and read(*arguments))
    drag(page.canvas, strokes_of("207", page.canvas)[-1])
    wait_until(lambda: page.result.remarks.lines == ["Reading…"])
    assert page.result.answer.text() == ""
    go.set()
    assert answer() == "27"


def test_what_waits_for_the_reading_gets_that_of_what_is_left_after_erasing(page, answer):
    write(page.canvas, "27")
    assert answer() == "27"
    list(trace(page.canvas, strokes_of("27", page.canvas)[-1], Qt.MouseButton.RightButton))
    acted = []
    page.reader.when_read(lambda: acted.append(page.reader.reading.text))
    wait_until(lambda: acted)
    assert acted == ["2"]


def test_a_sign_is_read_before_the_pen_is_lifted(page, answer):
    # Only the finder knows a sign, and this one is finished by the stroke under the pen.
    *before, last = strokes_of("25+", page.canvas)
    drag(page.canvas, *before)
    moves = trace(page.canvas, last)
    for _ in last:
        next(moves)
    wait_until(lambda: page.reader.reading and page.reader.reading.text == "25+")
    list(moves)
    assert answer() == "25+"
