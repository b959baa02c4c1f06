import json

import numpy as np
import pytest

from benchmarks.handwriting import HELD_OUT, digits_of, numbers, samples, share_wrong, sums, without_spaces
from model.glyphs.digits import Digits, Origin
from model.glyphs.frame import BOX, CENTRE
from model.glyphs.strokes import rasterise
from model.reading.read import read_drawing, read_drawings
from model.recognizer import Recognizer


@pytest.mark.parametrize("digit", "0123456789")
def test_glyphs_are_framed_as_mnists_are(write, digit):
    (glyph,) = rasterise([write(digit)])
    places = np.argwhere(glyph > 60)
    assert abs(np.ptp(places, axis=0).max() + 1 - BOX) <= 1
    assert np.abs(np.average(np.argwhere(glyph), 0, glyph[glyph > 0]) - CENTRE).max() <= 0.55


@pytest.mark.parametrize(("scale", "shift"), [(0.001, 0), (0.1, 900), (1000, -1e6)])
def test_size_and_position_do_not_change_the_reading(recognizer, write, scale, shift):
    drawing = [stroke * scale + shift for stroke in write("0123456789")]
    assert read_drawing(recognizer, drawing).text == "0123456789"


@pytest.mark.parametrize(
    ("points", "text"),
    [([(5, 0), (5, 90)], "1"), ([(0, 0), (30, 0), (60, 0), (40, 50), (22, 100)], "7"), ([(3, 3)], "?")],
)
def test_strokes_of_a_few_points_are_read(recognizer, points, text):
    assert read_drawing(recognizer, [np.array(points)]).text == text


def test_no_ink_reads_as_nothing(recognizer):
    assert read_drawing(recognizer, []).text == read_drawing(recognizer, [np.empty((0, 2))]).text == ""


@pytest.mark.parametrize(
    "text",
    [
        "2027",
        "3.5",
        "-4",
        "-7.1",
        "1,000",
        "0.25",
        ".5",
        "11",
        "12 34",
        "45\n67",
        "4 -5",
        "555",
        "1\n7\n4\n1",
    ],
)
@pytest.mark.parametrize("gap", [12, 25, 40])
def test_numbers_keep_their_signs_points_spaces_and_lines(recognizer, write, text, gap):
    reading = read_drawing(recognizer, write(text, gap))
    assert reading.text == text
    assert [mark.verdict.text for mark in reading.digits] == [c for c in text if c.isdigit()]


def test_a_bar_added_last_goes_to_its_digit(recognizer, write):
    strokes = write("5170")
    crossbar = np.array([[-25, 52], [25, 50]]) + np.array([strokes[3][len(strokes[3]) * 3 // 4, 0], 0])
    reading = read_drawing(recognizer, [strokes[0], *strokes[2:], strokes[1], crossbar])
    assert reading.text == "5170"
    assert [len(mark.ink) for mark in reading.digits] == [2, 1, 2, 1]


def test_underlining_is_left_out(recognizer, write):
    assert read_drawing(recognizer, [*write("2027"), np.array([[-10, 103], [340, 101]])]).text == "2027"


def test_a_drawing_of_too_many_strokes_is_refused(eigendigit, tmp_path):
    (tmp_path / "dots.jsonl").write_text(json.dumps({"strokes": [[[x, 0]] for x in range(20_001)]}))
    result = eigendigit("read", "dots.jsonl")
    assert result.returncode == 2
    assert "20,001 strokes, but the limit is 20,000" in result.stderr


def test_each_box_holds_its_digits_strokes(recognizer, write):
    for mark in read_drawing(recognizer, write("458")).digits:
        points = np.concatenate(mark.ink)
        assert mark.box == pytest.approx((*points.min(0), *np.ptp(points, axis=0)))


def test_a_letter_among_digits_is_one_question_mark_with_neighbours(recognizer, write):
    reading = read_drawing(recognizer, write("2K3A"))
    assert reading.text == "2?3?"
    assert len(reading.digits[1].verdict.neighbours) == recognizer.k


def test_scribbles_are_no_digits(recognizer):
    random = np.random.default_rng(0)
    readings = read_drawings(recognizer, [[random.random((25, 2))] for _ in range(40)])
    assert sum(reading.text == "?" for reading in readings) >= 38


def test_a_growing_drawing_reads_as_it_would_afresh(recognizer, write):
    *done, last = write("472")
    drawings = [[*done, last[:count]] for count in range(1, len(last), 5)]
    live = [read_drawing(recognizer, drawing).text for drawing in drawings]
    assert live == [reading.text for reading in read_drawings(recognizer, drawings)]


def test_any_strokes_give_a_mark_for_each_digit_of_the_text(recognizer):
    random = np.random.default_rng(1)
    drawings = [
        [random.integers(size, size=(random.integers(1, 5), 2)) * 1.0 for _ in range(random.integers(1, 9))]
        for size in random.choice([1, 3, 100], 150)
    ]
    for reading in read_drawings(recognizer, drawings):
        assert len(reading.digits) == sum(c in "0123456789?" for c in reading.text)
        assert reading.marks


@pytest.mark.parametrize(("name", "most"), [("pendigits", 0.010), ("unipen", 0.015)])
def test_other_peoples_digits_are_read(recognizer, handwriting, name, most):
    digits = samples(name)
    labels = recognizer.classify(rasterise([digit.drawing for digit in digits]))
    assert np.mean(labels != [int(digit.text) for digit in digits]) <= most
    texts = [reading.text for reading in read_drawings(recognizer, [digit.drawing for digit in digits])]
    assert np.mean([len(text) > 1 for text in texts]) <= 0.005
    assert np.mean([text == "?" for text in texts]) <= 0.01


def test_other_peoples_letters_are_refused(recognizer, handwriting):
    readings = read_drawings(recognizer, [letter.drawing for letter in samples("letters")])
    assert np.mean([reading.text == "?" for reading in readings]) >= 0.95
    assert np.mean([bool(digits_of(reading.text)) for reading in readings]) <= 0.03


def test_other_peoples_numbers_are_read_with_no_gaps(recognizer, handwriting):
    written = list(numbers(samples("pendigits", HELD_OUT), 200, 0))
    readings = read_drawings(recognizer, [number.drawing for number in written])
    assert share_wrong([each.text for each in written], [each.text for each in readings]) <= 0.03


def test_other_peoples_sums_are_read(recognizer, handwriting):
    written = sums()
    readings = read_drawings(recognizer, [each.drawing for each in written])
    assert (
        share_wrong([each.text for each in written], [each.text for each in readings], without_spaces) <= 0.05
    )


@pytest.mark.parametrize(("shape", "text"), [("/", "1"), ("+", "?"), ("×", "?"), ("-", "?")])
def test_a_lone_mark_goes_to_the_vote(recognizer, write, shape, text):
    (mark,) = read_drawing(recognizer, write(shape)).marks
    assert (mark.text, mark.voted) == (text, True)


def test_a_taught_shape_is_a_digit_within_a_number_too(recognizer, write):
    lessons = Digits.of(rasterise([write("X")] * 3), [7] * 3, Origin.TAUGHT)
    model = Recognizer(recognizer.space.with_taught(lessons), recognizer.settings)
    assert read_drawing(model, write("2X4")).text == "274"


@pytest.mark.parametrize("spacing", [25, 40, 60])
@pytest.mark.parametrize("count", [2, 4])
def test_close_upright_strokes_are_ones(recognizer, count, spacing):
    bars = [np.array([[spacing * place, 0], [spacing * place, 100]]) for place in range(count)]
    assert read_drawing(recognizer, bars).text == "1" * count


def test_far_smaller_writing_is_read_or_doubted(recognizer, write):
    reading = read_drawing(
        recognizer, [*(6 * stroke for stroke in write("8")), *(s + 500 for s in write("78"))]
    )
    assert digits_of(reading.text) == "878" or reading.doubtful


def test_a_long_dash_between_digits_is_not_lost(recognizer, write):
    strokes = [
        *write("8"),
        np.array([[90, 52], [410, 50]]),
        *(stroke + np.array([440, 0]) for stroke in write("7")),
    ]
    assert without_spaces(read_drawing(recognizer, strokes).text) == "8-7"


@pytest.mark.parametrize("text", ["2024", "38 5", "96\n40", "1/2", "04/01/2027"])
def test_a_finished_mark_stays_as_it_is_while_the_next_is_drawn(recognizer, write, text):
    assert read_drawing(recognizer, write(text)).text == text
    *done, last = write(text)
    earlier = {stroke.tobytes() for stroke in write(text[:-1])}
    for count in range(2, len(last), 4):
        marks = read_drawing(recognizer, [*done, last[:count]]).marks
        finished = [mark.text for mark in marks if mark.ink[0].tobytes() in earlier]
        assert "".join(finished) == "".join(text[:-1].split()), count


def test_an_8_of_two_rings_is_one_before_the_pen_is_lifted(recognizer):
    turns = np.linspace(0, 2 * np.pi, 40)
    upper, lower = (np.c_[26 * np.sin(turns), y - 25 * np.cos(turns)] for y in (25, 75))
    assert read_drawing(recognizer, [upper, lower[:-2]]).text == "8"


@pytest.mark.parametrize("size", [0.25, 0.4])
def test_a_small_digit_beside_a_large_one_is_read(recognizer, write, size):
    small = [size * stroke + (85, 100 - 100 * size) for stroke in write("5")]
    assert without_spaces(read_drawing(recognizer, [*write("2"), *small]).text) == "25"
