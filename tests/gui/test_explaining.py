"""The Draw page's answers to "why this digit, and not that one?"."""

import re
import threading

import numpy as np
import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor
from PySide6.QtTest import QTest

from gui.draw.content import Sample
from gui.draw.gaps import sum_in_words
from gui.draw.neighbours import RIVAL
from gui.draw.sample import square_for
from gui.session import DataSet
from gui.theme import colours
from model.data import taught
from model.presets import CLASSIC, DIRECTIONS
from model.recognizer import Recognizer
from scripts.hand import drag, pause, settle, strokes_of, wait_until, write

LEFT, RIGHT = Qt.MouseButton.LeftButton, Qt.MouseButton.RightButton


def press(window, key, modifiers=Qt.KeyboardModifier.NoModifier):
    QTest.keyClick(window, key, modifiers)
    settle(window)


def columns_in(widget, colour, within=30):
    """The x of each pixel that has about this colour."""
    image = widget.grab().toImage()
    pixels = np.asarray(image.constBits()).reshape(image.height(), image.width(), 4)[..., 2::-1]
    return (np.abs(pixels - np.array(QColor(colour).getRgb()[:3])).max(2) < within).nonzero()[1]


def neighbours_of(page):
    return page.neighbours.list.accessibleDescription().split()


def test_only_the_steps_that_are_taken_are_pictured(launch, recognizer, mnist_train):
    def pictured(window):
        write(window.draw.canvas, "1")
        settle(window)
        window.draw.neighbours.list.choose(0)
        return (
            window.draw.result.straightened.isVisible(),
            window.draw.panels.comparison.difference.isVisible(),
        )

    learned, own = launch(), launch(mnist_train[:300])
    assert pictured(learned) == (False, False)
    assert "regression" in learned.draw.eigenimages.subtitle.text()
    own.session.set_preset(DIRECTIONS)
    assert pictured(own) == (True, False)
    own.session.set_preset(CLASSIC)
    assert pictured(own) == (False, True)
    assert "regression" not in own.draw.eigenimages.subtitle.text()
    verdict = own.session.verdict
    difference = verdict.glyph - verdict.neighbours[0].glyph.astype(int)
    assert np.array_equal(own.draw.panels.comparison.difference.pixels, difference)


def test_the_rival_has_no_vote_and_asking_about_a_digit_teaches_nothing(window, page, answer):
    write(page.canvas, "6")
    assert answer() == "6"
    row = page.neighbours.rival
    nearest = row.rival
    assert nearest.same_example(window.session.recognizer.rival(window.session.verdict))
    assert "no vote" in row.accessibleDescription()
    press(window, Qt.Key.Key_7, Qt.KeyboardModifier.AltModifier)
    assert (row.rival.label, row.question.text(), answer()) == (7, "Why not 7?", "6")
    assert row.rival.distance > nearest.distance
    press(window, Qt.Key.Key_6, Qt.KeyboardModifier.AltModifier)
    assert "6 is the answer" in window.notice.text.text()
    press(window, Qt.Key.Key_Escape)
    assert row.rival.same_example(nearest)
    assert not len(taught.load().digits)
    page.commands.ask[7].trigger()
    page.commands.random.trigger()
    settle(window)
    assert page.explainer.asked is None


def test_the_answer_does_not_wait_for_the_rival(page, answer, monkeypatch):
    go, find = threading.Event(), Recognizer.rival
    monkeypatch.setattr(Recognizer, "rival", lambda *arguments: go.wait(60) and find(*arguments))
    write(page.canvas, "3")
    wait_until(lambda: page.result.answer.text() == "3")
    assert page.neighbours.rival.rival is None
    go.set()
    answer()
    assert page.neighbours.rival.rival.label != 3


def test_the_rival_closes_in_on_the_scale_as_a_sevens_bar_shortens(window, page, answer):
    def gap_with(bar):
        page.clear()
        drag(page.canvas, [QPointF(300 - bar, 80), QPointF(300, 80), QPointF(270, 280)])
        page.commands.ask[1].trigger()
        assert answer() == "7"
        rival, neighbours = (columns_in(page.neighbours.scale, each) for each in (look.warning, look.accent))
        return rival.mean() - neighbours.min()

    window.session.set_preset(CLASSIC)
    look = colours()
    assert gap_with(130) > gap_with(70) + 10 > 10


def test_the_stroke_that_makes_a_three_an_eight_is_coloured_for_the_eight(window, page, answer):
    (three,) = strokes_of("3", page.canvas)
    top_left = three[0] - QPointF(8, 24)
    closing = [top_left + 2 * QPointF(*at) for at in ((4, 12), (2, 30), (22, 48), (0, 68), (0, 88))]
    drag(page.canvas, three, closing)
    assert answer() == "8"
    page.commands.ask[3].trigger()
    page.commands.why.trigger()
    settle(window)
    page.canvas.show_reading(None, None)
    page.canvas.setMask(page.canvas.rect().adjusted(0, 0, 0, -30))
    speaking = columns_in(page.canvas, colours().accent, 45)
    assert len(speaking) > 50
    assert np.median(speaking) < top_left.x() + 55
    page.commands.why.trigger()
    assert not len(columns_in(page.canvas, colours().accent))


@pytest.mark.parametrize("rank", [2, RIVAL])
def test_the_squared_gaps_add_up_to_the_distance_on_screen(window, page, answer, rank):
    write(page.canvas, "4")
    answer()
    page.neighbours.list.choose(rank)
    example = page.neighbours.rival.rival if rank == RIVAL else window.session.verdict.neighbours[rank]
    grid, squares = page.eigenimages.grid, page.panels.comparison.gaps.squares
    window.grab()
    assert grid.theirs == pytest.approx(window.session.recognizer.scores(example.glyph[None])[0], abs=3)
    assert squares == pytest.approx((grid.scores - grid.theirs) ** 2, rel=1e-4)
    words = " ".join(sum_in_words(squares, len(grid.cells) - 1))
    here, more, total, root = (float(each.replace(",", "")) for each in re.findall(r"\d[\d,.]*\b", words))
    assert here + more == total == pytest.approx(example.distance**2, abs=10)
    assert root == round(example.distance)


def test_a_click_on_an_eigenimage_shows_its_term_of_the_sum(window, page, answer):
    write(page.canvas, "2")
    answer()
    grid, view = page.eigenimages.grid, page.panels.sum
    scores, space = window.session.verdict.scores, window.session.recognizer.space
    QTest.mouseClick(grid, LEFT, pos=grid.cells[3].center().toPoint())
    terms = scores[:3, None, None] * space.eigenimages[:3]
    assert view.isVisible()
    assert view.term.pixels == pytest.approx(terms[2], abs=1e-3)
    for figure, count in (view.before, 2), (view.after, 3):
        assert figure.pixels == pytest.approx(
            (space.mean_image + terms[:count].sum(0)).clip(0, 255), abs=0.51
        )
    QTest.mouseClick(grid, LEFT, pos=grid.cells[0].center().toPoint())
    assert view.before.caption == "Mean"
    wait_until(lambda: view.component > 0)
    press(window, Qt.Key.Key_Escape)
    assert not view.isVisible()


def test_a_dragged_score_is_followed_by_the_rebuilt_digit_and_the_neighbours(window, page, answer):
    write(page.canvas, "4")
    answer()
    grid, own, recognizer = page.eigenimages.grid, window.session.verdict, window.session.recognizer
    start = grid.cells[2].center()
    drag(grid, [start, start - QPointF(30, 0), start - QPointF(80, 0)])
    settle(window)
    expected = own.scores.copy()
    expected[1] -= 2 * recognizer.space.pca.variances[1] ** 0.5
    assert grid.scores == pytest.approx(expected, abs=0.01)
    assert np.array_equal(page.result.rebuilt.pixels, recognizer.space.rebuild(grid.scores))
    nearest = np.linalg.norm(recognizer.index.points - grid.scores, axis=1).argsort()[:8]
    assert [each.index for each in page.explainer.verdict.neighbours] == recognizer.space.places[
        nearest
    ].tolist()
    press(window, Qt.Key.Key_Z, Qt.KeyboardModifier.ControlModifier)
    assert grid.scores is own.scores


def test_a_four_is_walked_into_a_nine_and_back_with_one_key(window, page, answer):
    write(page.canvas, "4")
    page.commands.ask[9].trigger()
    answer()
    QTest.mouseClick(
        page.neighbours.rival, LEFT, pos=page.neighbours.rival.rect().topLeft() + QPointF(9, 30).toPoint()
    )
    walk, answers = page.panels.comparison.walk, []
    for steps in range(10, walk.maximum() + 1, 10):
        walk.setValue(steps)
        answers.append(answer())
    assert (answers[0], answers[-1], neighbours_of(page)[0]) == ("4", "9", "9")
    assert page.neighbours.rival.rival.label != 9
    assert page.panels.comparison.theirs.caption != "Rival"
    press(window, Qt.Key.Key_9)
    assert not len(taught.load().digits)
    press(window, Qt.Key.Key_Escape)
    assert (answer(), neighbours_of(page)[0], walk.value()) == ("4", "4", 0)


def hold(monkeypatch, method):
    """Each call of the recognizer's method sets the event, and then waits for a turn."""
    begun, turns, real = threading.Event(), threading.Semaphore(0), getattr(Recognizer, method)

    def held(*arguments):
        begun.set()
        assert turns.acquire(timeout=60)
        return real(*arguments)

    monkeypatch.setattr(Recognizer, method, held)
    return begun, turns


def test_the_panels_follow_a_drag_that_is_faster_than_the_search(window, page, answer, monkeypatch):
    write(page.canvas, "4")
    answer()
    grid, (begun, turns) = page.eigenimages.grid, hold(monkeypatch, "rival")
    grid.dragged.emit(0, 10)
    wait_until(begun.is_set)
    grid.dragged.emit(0, 20)
    turns.release()
    wait_until(lambda: grid.scores[0] == 10)
    turns.release()
    answer()
    assert grid.scores[0] == 20


def test_the_colours_follow_a_moving_pen_and_name_no_old_answer(
    window, page, answer, monkeypatch, mnist_test
):
    def show(number):
        page.history.push(Sample(glyph := mnist_test.glyphs[number], None, retouched=True))
        wait_until(
            lambda: np.array_equal(page.result.glyph.pixels, glyph) and not page.explainer.task.running
        )

    seven, another_seven, one = 0, 17, 2
    window.session.set_preset(CLASSIC)
    page.commands.ask[0].trigger()
    show(seven)
    assert answer() == "7"
    explainer, (begun, turns) = page.explainer, hold(monkeypatch, "deciding_ink")
    page.commands.why.trigger()
    wait_until(begun.is_set)
    show(another_seven)
    turns.release()
    wait_until(lambda: explainer.ink)
    assert (explainer.ink.answer, explainer.ink.rival) == (7, 0)
    show(one)
    assert explainer.ink is None
    turns.release(2)
    answer()
    assert (explainer.ink.answer, explainer.ink.rival) == (1, 0)


def test_the_start_of_a_walk_is_the_drawing_itself(page, answer):
    write(page.canvas, "4")
    answer()
    page.neighbours.list.choose(RIVAL)
    for steps, moved in (20, True), (0, False):
        page.panels.comparison.walk.setValue(steps)
        answer()
        assert (page.explainer.moved, page.result.keys[0].isEnabled()) == (moved, not moved)


def test_an_empty_canvas_offers_no_question(page, answer):
    question = page.neighbours.rival.question
    assert not question.isVisible()
    write(page.canvas, "4")
    answer()
    assert question.isVisible()


def test_a_mark_past_the_limit_is_not_said_to_have_beaten_the_rival(window, page, answer):
    window.session.set_preset(CLASSIC)
    page.history.push(Sample(np.full((28, 28), 255, np.uint8), None))
    assert answer() == "?"
    assert page.panels.charts()[0].title == "Why this reads as “?”"
    page.commands.ask[window.session.verdict.label].trigger()
    assert "past the limit" in window.notice.text.text()


def test_a_test_digit_can_be_erased_and_drawn_on_and_undone(window, page, answer, mnist_test):
    def pixels(*points):
        return [square.topLeft() + QPointF(*point) * square.width() / 28 for point in points]

    window.session.set_preset(DIRECTIONS)
    original = mnist_test.glyphs[0].copy()
    window.session.set_test_data(DataSet("one.csv", mnist_test[:1]))
    page.commands.random.trigger()
    assert answer() == "7"
    square = square_for(page.history.current, page.canvas.rect().toRectF())
    for row in 7, 8, 9, 10:
        drag(page.canvas, pixels((4, row), (17.5, row)), button=RIGHT)
    assert answer() == "1"
    assert "Was labelled 7" in page.result.remarks.lines
    drag(page.canvas, pixels((7, 8.5), (19, 9)))
    assert answer() == "7"
    assert np.array_equal(page.result.glyph.pixels, page.history.current.glyph)
    for _ in range(5):
        page.undo()
    assert (answer(), "True label 7" in page.result.remarks.lines) == ("7", True)
    assert np.array_equal(page.result.glyph.pixels, original)
    assert np.array_equal(mnist_test.glyphs[0], original)


def test_the_list_of_presets_says_how_they_differ(window):
    box = window.controls.preset
    box.showPopup()
    pause(20)
    view = box.view()
    assert view.viewport().width() >= view.sizeHintForColumn(0) > 3 * box.width()
    box.hidePopup()
