"""What the window says of a given reading, whatever the finder would make of the picture."""

from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from model.data import taught
from model.document.kinds import CROSSED_OUT, DIGIT, LETTER, WORD
from model.document.reading import Mark, Number, Reading


@pytest.fixture
def seven(recognizer, mnist_test):
    return recognizer.explain(mnist_test.glyphs[:1])[0]


@pytest.fixture
def show(page, answer, picture, monkeypatch):
    def show(*numbers, **facts):
        monkeypatch.setattr(
            "model.checking.sources.read_picture", lambda *_, **__: Reading((numbers,), **facts)
        )
        page.files.open(picture)
        return answer()

    return show


def number(verdict, confidence, *kinds, left=40):
    marks = (
        Mark((left + 70 * place, 90, 60, 90), verdict, verdict.glyph, kind)
        for place, kind in enumerate(kinds)
    )
    return Number(tuple(marks), confidence)


@pytest.mark.parametrize("kind", ["+", LETTER, WORD, CROSSED_OUT])
def test_a_mark_that_is_no_digit_says_so_and_can_be_taught(window, page, show, answer, seven, kind):
    show(number(seven, 0, kind, DIGIT))
    assert page.reader.chosen == 1
    QTest.keyClick(window.check.view, Qt.Key.Key_Left)
    assert kind in page.result.remarks.lines[0].lower()
    assert "taught digits can overrule" in page.neighbours.list.accessibleDescription()
    assert not any(page.result.votes.shares)
    assert (window.session.verdict, page.eigenimages.grid.scores) == (None, None)
    page.neighbours.list.choose(0)
    assert not page.panels.comparison.isVisible()
    window.grab()
    page.result.keys[4].click()
    answer()
    assert taught.load().digits.labels.tolist() == [4]


def test_a_doubtful_number_is_marked_whole_even_if_each_vote_was_sure(window, page, show, seven):
    assert show(number(seven, 0.555, DIGIT, ".", DIGIT), number(seven, 0.99, DIGIT, left=400)) == "7.7 7"
    assert [frame.doubtful for frame in window.check.view.frames] == [True, True, True, False]
    assert page.result.remarks.lines[1] == "Whole number: 55%"
    assert window.check.result.left.text() == "1 left"


def test_unread_ink_is_noted_on_the_picture_and_a_turn_beside_its_name(window, show, seven):
    show(number(seven, 0.99, DIGIT))
    plain = window.check.view.grab().toImage()
    show(number(seven, 0.99, DIGIT), unread=((300, 200, 40, 60),))
    assert window.check.result.left.text() == "1 left"
    (note,) = window.check.view.notes
    assert "left unread" in note.text
    assert window.check.view.grab().toImage() != plain
    show(number(seven, 0.99, DIGIT), turned=180)
    assert "turned 180°" in window.check.page_list.currentText()
    assert window.check.view.frames[0].box.left() > window.check.view.width() / 2


def test_a_tie_is_called_a_tie(page, show, seven):
    tie = replace(seven, votes=np.eye(11)[[7, 9]].mean(0), chance=0.5)
    show(number(tie, 0.5, DIGIT))
    assert page.result.remarks.lines == ["A tie: 7 or 9", "50% sure of 7"]


def test_a_refusal_for_distance_names_the_distance_on_screen_and_the_limit(page, show, seven):
    far = replace(seven, neighbours=(replace(seven.neighbours[0], distance=412),), limit=380)
    assert show(number(far, 0, DIGIT)) == "?"
    assert page.result.remarks.lines == ["Not a digit", "Too far: 412 > 380"]
