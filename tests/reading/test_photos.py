import numpy as np
import pytest
from PIL import Image, ImageChops, ImageDraw, ImageFilter, ImageOps

from benchmarks import paper, sudoku
from benchmarks.handwriting import Sample, labelled, share_wrong
from benchmarks.pages import PAPERS, photograph
from model.glyphs.pictures import open_picture
from model.reading.read import read_picture


@pytest.mark.parametrize(
    "text", ["3.5", "-4", "-1", "1\n7\n4\n1", "1,000", "-0.75 12", "2027\n19 86\n450", "2K3"]
)
@pytest.mark.parametrize("tilt", [0, 6])
def test_a_page_keeps_its_signs_points_spaces_and_lines(recognizer, paint, text, tilt):
    picture = ImageOps.invert(paint(text).rotate(tilt, Image.Resampling.BICUBIC, expand=True))
    assert read_picture(recognizer, picture).text == text.replace("K", "?")


@pytest.mark.parametrize("tilt", [-15, 15])
def test_a_tilted_page_is_read_in_order(recognizer, paint, tilt):
    text = "12345 67890\n-3.5 2027 48\n90817 263"
    assert (
        read_picture(recognizer, paint(text).rotate(tilt, Image.Resampling.BICUBIC, expand=True)).text == text
    )


@pytest.mark.parametrize("kind", PAPERS)
def test_a_photo_is_read_on_any_paper(recognizer, write, kind):
    lines = (
        Sample(text, [s / 100 for s in write(text)]) for text in ["2027", "385", "9146", "70", "5823"] * 9
    )
    for seed in range(2):
        picture, text = photograph(lines, kind, seed, rows=3)
        assert read_picture(recognizer, picture).text == text


@pytest.mark.parametrize("text", ["20", "52", "369"])
def test_touching_digits_are_parted(recognizer, paint, text):
    assert read_picture(recognizer, paint(text, pen=8, gap=0)).text == text


@pytest.mark.parametrize("digit", "023568")
def test_a_broken_digit_is_one(recognizer, paint, digit):
    picture = paint(digit)
    for y in 90, 135:
        ImageDraw.Draw(picture).line((0, y, 300, y), 0, 4)
    assert read_picture(recognizer, picture).text == digit


def test_digits_in_a_row_of_boxes_are_read_without_them(recognizer, paint):
    form = Image.new("L", (900, 400))
    for place, digit in enumerate("31415"):
        x = 100 + 130 * place
        ImageDraw.Draw(form).rectangle((x, 110, x + 132, 270), None, 255, 3)
        form.paste(255, (x + 35, 130), paint(digit, margin=10))
    assert read_picture(recognizer, ImageOps.invert(form)).text == "31415"


@pytest.mark.parametrize("text", ["-4", "-0.5", "1,000", "101"])
def test_a_tight_crop_keeps_its_signs(recognizer, paint, text):
    ink = paint(text, pen=3)
    assert read_picture(recognizer, ink.crop(ink.getbbox())).text == text


@pytest.mark.parametrize("teeth", [0, 40])
def test_a_number_on_a_forms_line_is_read_without_it(recognizer, paint, teeth):
    form = Image.new("L", (1100, 500))
    ImageDraw.Draw(form).line((100, 262, 1010, 262), 255, 3)
    for x in range(100, 1011, 130):
        ImageDraw.Draw(form).line((x, 262 - teeth, x, 262), 255, 3)
    for place, digit in enumerate("40719"):
        form.paste(255, (125 + 130 * place, 150), paint(digit, margin=10))
    assert read_picture(recognizer, ImageOps.invert(form)).text == "40719"


def test_empty_boxes_read_as_nothing(recognizer):
    form = Image.new("L", (900, 400), 255)
    for x in range(100, 800, 140):
        ImageDraw.Draw(form).rectangle((x, 110, x + 120, 270), None, 0, 3)
    assert read_picture(recognizer, form).text == ""


def test_specks_and_writing_from_the_back_are_ignored(recognizer, paint):
    ink = paint("358", margin=200)
    back = (
        ImageChops.offset(ImageOps.mirror(ink), 30, 120)
        .filter(ImageFilter.GaussianBlur(3))
        .point(lambda v: v // 4)
    )
    for x, y in [(40, 50), (500, 90), (300, 420), (272, 215)]:
        ImageDraw.Draw(ink).circle((x, y), 1.5, 255)
    assert read_picture(recognizer, ImageOps.invert(ImageChops.lighter(ink, back))).text == "358"


@pytest.mark.parametrize("digit", "0267")
def test_a_large_digit_among_specks_keeps_its_straight_strokes(recognizer, paint, digit):
    ink = paint(digit, pen=4, margin=30)
    ink = ink.resize((ink.width * 5, ink.height * 5), Image.Resampling.BICUBIC)
    for y in range(30, 700, 90):
        ImageDraw.Draw(ink).circle((60, y), 6, 40)
    assert read_picture(recognizer, ImageOps.invert(ink)).text == digit


def test_a_digits_box_is_where_its_ink_is(recognizer, paint):
    page = Image.new("L", (5000, 3000))
    page.paste(paint("8"), (3000, 700))
    left, top, right, bottom = page.getbbox()
    (mark,) = read_picture(recognizer, page).digits
    assert mark.box == pytest.approx((left, top, right - left, bottom - top), abs=3)


def test_what_a_digit_would_teach_is_the_glyph_that_was_voted_on(recognizer, paint):
    marks = read_picture(recognizer, paint("2480", gap=10)).digits
    np.testing.assert_array_equal([mark.ink for mark in marks], [mark.verdict.glyph for mark in marks])
    assert recognizer.classify(np.array([mark.ink for mark in marks])).tolist() == [2, 4, 8, 0]


def wrong(recognizer, texts):
    return share_wrong(
        list(texts.values()), [read_picture(recognizer, open_picture(file)).text for file in texts]
    )


@pytest.mark.parametrize(("name", "most"), [("scans", 0.025), ("paint", 0.03)])
def test_other_peoples_scans_are_read(recognizer, handwriting, name, most):
    assert wrong(recognizer, {file: file.parent.name for file in (handwriting / name).glob("*/*")}) <= most


@pytest.mark.parametrize(("name", "most"), [("photos", 0.03), ("cheques", 0.07), ("pages", 0.12)])
def test_other_peoples_paper_is_read(recognizer, handwriting, name, most):
    assert wrong(recognizer, labelled(name)) <= most


def test_handwritten_numbers_on_real_pages_are_read_exactly(recognizer, handwriting):
    outcomes = []
    for page in paper.pages():
        picture = open_picture(page.file)
        outcomes += page.outcomes(paper.entries_of(read_picture(recognizer, picture), picture.info["scale"]))
    right, doubted, wrong_without_doubt = np.mean(outcomes, 0)
    assert right >= 0.78
    assert doubted <= 0.45
    assert wrong_without_doubt <= 0.04


def test_sudoku_photos_are_read(recognizer, handwriting):
    grids = sudoku.grids()
    wrong = sum(
        grid.wrong_in_reading(read_picture(recognizer, open_picture(grid.file)), notes=False)
        for grid in grids
    )
    assert wrong <= 0.03 * 81 * len(grids)


def test_a_row_of_light_ink_is_read_among_rows_of_dark(recognizer, paint):
    page = ImageOps.invert(paint("2027\n4583\n9265"))
    top = (0, 0, page.width, 195)
    page.paste(ImageOps.invert(page.crop(top)), top)
    assert read_picture(recognizer, page).text == "2027\n4583\n9265"


def test_small_writing_beside_digits_that_fill_the_picture_is_not_lost(recognizer, paint):
    page = Image.new("L", (400, 200))
    page.paste(paint("42", margin=10), (20, 40))
    page.paste(paint("3857", pen=10, margin=10).reduce(9), (300, 160))
    assert read_picture(recognizer, ImageOps.invert(page)).text.split() == ["42", "3857"]
