"""Each kind of paper, pen and mark that is easily misread, drawn by the test itself."""

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFilter, ImageFont

from benchmarks.faults import KINDS, Writer, inked, read, writers
from benchmarks.handwriting import TUNING
from model.glyphs.digits import Digits, Origin
from model.glyphs.strokes import rasterise
from model.presets import CLASSIC, DIRECTIONS, Settings
from model.reading.perspective import best_perspective
from model.recognizer import Recognizer
from model.training import train

WRITE = Writer({})


@pytest.mark.parametrize("digits", ["48271365", "25903746"])
@pytest.mark.parametrize("kind", KINDS)
def test_it_is_read(recognizer, kind, digits):
    written, text = KINDS[kind](WRITE, digits)
    assert read(recognizer, written).text == text


def test_in_other_hands_few_are_wrong_without_doubt(recognizer, handwriting):
    random = np.random.default_rng(1)
    writer = writers(TUNING, random)
    cases = [kind(writer(), f"{random.integers(10**8):08}") for kind in KINDS.values() for _ in range(4)]
    readings = [(read(recognizer, written), text) for written, text in cases]
    assert np.mean([each.text != text and not each.doubtful for each, text in readings]) <= 0.05
    assert np.mean([each.text == text for each, text in readings]) >= 0.8


@pytest.mark.parametrize("degrees", [90, 180, 270])
def test_a_turned_page_says_how_far_and_keeps_its_boxes_in_the_picture(recognizer, degrees):
    page = Image.new("RGB", (1200, 900), (236, 236, 232))
    page.paste(inked(WRITE("24735")), (60, 40))
    page = page.rotate(degrees, expand=True)
    reading = read(recognizer, page)
    assert (reading.text, reading.turned) == ("24735", degrees)
    left, top, right, bottom = page.convert("L").point(lambda grey: 255 * (grey < 128)).getbbox()
    assert reading.numbers[0].box == pytest.approx((left, top, right - left, bottom - top), abs=12)


def test_doubt_falls_on_the_number_that_has_earned_it(recognizer):
    reading = read(recognizer, inked(WRITE("482 3K7 165")))
    assert [(number.text, number.doubtful) for number in reading.numbers] == [
        ("482", False),
        ("3?7", True),
        ("165", False),
    ]
    assert reading.numbers[1].confidence == 0
    assert reading.doubtful


def test_a_digit_that_fades_away_is_read_or_doubted_for_as_long_as_it_shows(recognizer):
    whole, rest = inked(WRITE("4827")), inked(WRITE("482"))
    without = Image.new("RGB", whole.size, whole.getpixel((0, 0)))
    without.paste(rest)
    for strength in 0.6, 0.4, 0.25, 0.15:
        reading = read(recognizer, Image.blend(without, whole, strength))
        assert reading.text == "4827" or reading.doubtful, strength


@pytest.mark.parametrize("seed", range(4))
def test_a_photo_of_no_writing_reads_as_nothing(recognizer, seed):
    random = np.random.default_rng(seed)
    layers = [
        Image.fromarray(random.integers(256, size=(side, side * 4 // 3, 3), dtype=np.uint8)).resize(
            (1200, 900), Image.Resampling.BICUBIC
        )
        for side in (6, 30, 300)
    ]
    photo = Image.blend(Image.blend(layers[0], layers[1], 0.3), layers[2], 0.15).filter(ImageFilter.SMOOTH)
    assert read(recognizer, photo).text == ""


def test_a_long_strip_is_read_from_end_to_end(recognizer):
    strip = Image.new("RGB", (40_000, 60), (236, 236, 232))
    for x in 20, 20_470, 39_800:
        strip.paste(inked(WRITE("3752")).reduce(4), (x, 0))
    assert read(recognizer, strip).text == "3752 3752 3752"


@pytest.mark.parametrize("preset", [CLASSIC, DIRECTIONS], ids=str)
def test_under_every_preset_the_vote_names_the_digits(preset):
    model = Recognizer(train(preset), Settings.of(preset))
    reading = read(model, inked(WRITE("30+26")))
    assert reading.text == "30+26"
    for mark in reading.digits:
        assert len(mark.verdict.neighbours) == model.k
        assert mark.text == str(mark.verdict.votes.argmax())


def test_a_taught_slanted_one_leaves_the_slashes_of_a_date_alone(recognizer):
    lessons = Digits.of(rasterise([WRITE("/")] * 2), [1, 1], Origin.TAUGHT)
    model = Recognizer(recognizer.space.with_taught(lessons), recognizer.settings)
    assert read(model, WRITE("24/12/2026")).text == "24/12/2026"


def test_a_slash_that_is_taught_as_a_one_reads_as_one(recognizer):
    assert read(recognizer, WRITE("2/5")).text == "2/5"
    lessons = Digits.of(rasterise([WRITE("/")]), [1], Origin.TAUGHT)
    model = Recognizer(recognizer.space.with_taught(lessons), recognizer.settings)
    assert read(model, WRITE("2/5")).text == "215"


def test_taught_upright_ones_leave_slashes_alone(recognizer):
    lessons = Digits.of(rasterise([WRITE("1")] * 5), [1] * 5, Origin.TAUGHT)
    model = Recognizer(recognizer.space.with_taught(lessons), recognizer.settings)
    assert read(model, WRITE("2/5")).text == "2/5"


@pytest.mark.parametrize("text", ["22..5", "12,"])
@pytest.mark.parametrize("medium", [list, inked], ids=["drawn", "pictured"])
def test_what_is_no_way_to_write_a_number_is_never_sure(recognizer, medium, text):
    assert read(recognizer, medium(WRITE(text))).doubtful


def test_printed_words_are_no_doubt_and_give_no_digits(recognizer):
    page = Image.new("L", (900, 300), 240)
    ImageDraw.Draw(page).text(
        (40, 30), "Total of all goods sold\nBill to the school office", 30, ImageFont.load_default(40)
    )
    page.paste(inked(WRITE("482")).convert("L").reduce(2), (100, 160))
    reading = read(recognizer, page)
    assert (reading.text.replace("?", "").strip(), reading.doubtful) == ("482", False)


def test_a_ragged_column_has_no_slope():
    random = np.random.default_rng(0)
    for _ in range(20):
        lefts = random.normal(0, 5, 6)
        assert best_perspective(lefts + 30j * np.arange(6), np.full(6, 20)).angle == 0


@pytest.mark.parametrize(("pixels", "legible"), [(15, True), (8, False)])
def test_small_print_on_a_large_page_is_read_or_doubted(recognizer, pixels, legible):
    page = Image.new("L", (2000, 1500), 245)
    ImageDraw.Draw(page).text((900, 700), "3652    7948", 0, ImageFont.load_default(pixels))
    reading = read(recognizer, page)
    assert reading.text == "3652 7948" or (reading.doubtful and not legible)
