"""Tables, drawn by the test itself in the plain hand, and in other people's."""

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont

from benchmarks import sudoku, tables
from benchmarks.faults import Writer
from benchmarks.handwriting import TUNING, Sample
from benchmarks.sheets import RULES, filled_in, from_one_side, right_cells, texts_of
from model.glyphs.pictures import open_picture
from model.reading.read import read_drawing, read_picture

WRITE = Writer({})
MARKS = [["12", "", "48"], ["", "30", "9"], ["25", "8", ""], ["5", "63", "84"]]


class Sheet:
    """Paper for digits that are 40 high."""

    def __init__(self, size=(1100, 800)):
        self.picture = Image.new("L", size, 240)
        self.pen = ImageDraw.Draw(self.picture)

    def write(self, text, x, y, size=0.4):
        """About that middle. Anything with a letter in it is printed."""
        if any(map(str.isalpha, text)):
            self.pen.text((x, y), text, 30, ImageFont.load_default(34), "mm")
        elif text:
            strokes = WRITE(text, size=size)
            left = x - np.concatenate(strokes)[:, 0].max() / 2
            for stroke in strokes:
                self.pen.line(np.add(stroke, (left, y - 50 * size)).ravel().tolist(), 30, 3, "curve")

    def table(self, rows, x=80, y=120, wide=150, tall=75, ruled=True, gap=0):
        for row, texts in enumerate(rows):
            for column, text in enumerate(texts):
                left, top = x + column * wide, y + row * tall
                self.write(text, left + wide / 2, top + tall / 2)
                if ruled:
                    self.pen.rectangle((left + gap, top, left + wide + 1 - gap, top + tall + 1), None, 60, 2)
        return self


@pytest.fixture
def read(recognizer):
    return lambda sheet, **options: read_picture(recognizer, sheet.picture, **options)


either = pytest.mark.parametrize("ruled", [True, False], ids=["ruled", "aligned"])


@either
@pytest.mark.parametrize("degrees", [0, 7, -14, 90, 180])
def test_empty_cells_keep_their_places_at_any_tilt(read, ruled, degrees):
    sheet = Sheet().table(MARKS, ruled=ruled)
    sheet.picture = sheet.picture.rotate(degrees, Image.Resampling.BICUBIC, expand=True, fillcolor=240)
    assert texts_of(read(sheet)) == [MARKS]


@pytest.mark.parametrize("rules", RULES)
def test_a_table_is_read_from_one_side(recognizer, rules):
    texts = ["28", "305", "9", "46", "83", "520", "6"] * 30
    numbers = (Sample(text, [stroke / 100 for stroke in WRITE(text)]) for text in texts)
    for seed in range(2):
        page, cells = filled_in(numbers, rules, seed)
        reading = read_picture(recognizer, from_one_side(page, seed))
        assert right_cells(cells, texts_of(reading)) >= 0.9 * np.size(cells)


@either
def test_a_cell_knows_its_place_and_shares_its_numbers_with_the_lines(read, ruled):
    reading = read(Sheet().table(MARKS, ruled=ruled))
    (table,) = reading.tables
    assert table[1][0].box == pytest.approx((80, 195, 150, 75), abs=12)
    assert [number for row in table for cell in row for number in cell.numbers] == list(reading.numbers)
    assert reading.text == "12 48\n30 9\n25 8\n5 63 84"


def test_no_number_is_joined_across_a_wall(read):
    rows = [["23", "45", "68"], ["90", "32", "54"]]
    assert texts_of(read(Sheet().table(rows, wide=72))) == [rows]


def test_rows_and_columns_that_are_all_empty_stay_between_their_rules(read):
    rows = [["12", "", "48", ""], [""] * 4, ["25", "", "3", ""], [""] * 4]
    assert texts_of(read(Sheet().table(rows))) == [rows]


def test_an_empty_row_without_rules_shows_by_its_room(read):
    rows = [*MARKS[:2], [""] * 3, *MARKS[2:]]
    assert texts_of(read(Sheet().table(rows, ruled=False))) == [rows]


@either
def test_headings_are_part_of_a_table_and_a_title_is_not(read, ruled):
    rows = [["Name", "Mark", "Grade"], ["Farm", "30", "9"], ["Park", "", "25"], ["Yard", "63", "84"]]
    sheet = Sheet().table(rows, ruled=ruled, wide=190)
    sheet.write("Marks awarded in the autumn term", 360, 82)
    sheet.write("2", 980, 720)
    reading = read(sheet)
    assert texts_of(reading) == [[["?" if text.isalpha() else text for text in row] for row in rows]]
    assert reading.text.endswith("\n2")


@either
@pytest.mark.parametrize(("x", "y"), [(80, 640), (900, 120)], ids=["below", "beside"])
def test_a_page_may_hold_two_tables(read, ruled, x, y):
    other = [["46", "2"], ["", "59"], ["80", "3"]]
    sheet = Sheet((1300, 950)).table(MARKS, ruled=ruled, wide=130).table(other, x, y, wide=130, ruled=ruled)
    assert texts_of(read(sheet)) == [MARKS, other]


@either
def test_rows_and_columns_with_only_a_name_and_a_sections_heading_stay_in_their_table(read, ruled):
    rows = [
        ["Name", "Mark", "Term", "Grade"],
        ["Farm", "30", "", "9"],
        ["Park", "", "", ""],
        ["Yard", "63", "", "84"],
    ]
    rest = [["Mary", "25", "", "8"], ["Hank", "", "", ""]]
    sheet = (
        Sheet()
        .table(rows, ruled=ruled, wide=190)
        .table([["Remarks that were made later"]], y=420, ruled=ruled, wide=760)
    )
    (table,) = texts_of(read(sheet.table(rest, y=495, ruled=ruled, wide=190)))
    assert [row[1:] for row in table[1:4] + table[5:]] == [row[1:] for row in rows[1:] + rest]


def test_a_frame_around_aligned_numbers_is_no_single_cell(read):
    sheet = Sheet().table(MARKS, ruled=False)
    for box in (80, 120, 530, 420), (80, 120, 530, 195):
        sheet.pen.rectangle(box, None, 60, 2)
    assert texts_of(read(sheet)) == [MARKS]


@pytest.mark.parametrize(
    "text", ["4825", "48 25 30", "4825\n3069\n528", "4 82530 69\n53069 2 845\n28 90 3546 2"]
)
def test_mere_lines_are_no_table(recognizer, paint, text):
    reading = read_picture(recognizer, paint(text))
    assert (reading.text, reading.tables) == (text, ())


@pytest.mark.parametrize(("wide", "gap"), [(52, 0), (80, 0), (76, 5)])
def test_a_comb_is_one_number(read, wide, gap):
    reading = read(Sheet().table([[*"40925", "", ""]], wide=wide, tall=70, gap=gap))
    assert (reading.text, reading.tables) == ("40925", ())
    assert not reading.doubtful


def test_combs_under_a_heading_are_one_column(read):
    sheet = Sheet().table([["Roll"]], wide=200).table([[*"4092"], [*"3058"], ["", *"826"]], y=195, wide=50)
    sheet.table([["Mark"], ["25"], [""], ["8"]], x=280)
    assert texts_of(read(sheet)) == [[["?", "?"], ["4092", "25"], ["3058", ""], ["826", "8"]]]


@pytest.mark.parametrize(("rows", "wide"), [([[*"4092"], [*"3058"], [*"9826"]], 70), ([[*"4092"]], 150)])
def test_single_digits_in_a_table_are_no_comb(read, rows, wide):
    assert texts_of(read(Sheet().table(rows, wide=wide))) == [rows]


def test_a_note_in_a_squares_corner_is_not_its_value_but_makes_it_doubtful(read):
    rows = [["4", "", "9"], ["3", "", "5"], ["8", "2", "6"]]
    sheet = Sheet().table(rows, wide=80, tall=80)
    sheet.write("58", 190, 221, 0.26)
    reading = read(sheet)
    assert texts_of(reading) == [rows]
    assert [cell.doubtful for cell in reading.tables[0][1]] == [False, True, False]
    assert "58" in reading.text


def test_the_squares_of_the_paper_are_no_walls(read):
    sheet = Sheet()
    for at in range(5, 1100, 34):
        sheet.pen.line((at, 0, at, 800), 190, 2)
        sheet.pen.line((0, at, 1100, at), 190, 2)
    assert texts_of(read(sheet.table(MARKS, ruled=False))) == [MARKS]


def test_a_region_is_read_alone_with_its_boxes_in_the_whole_picture(read):
    sheet = Sheet().table(MARKS)
    whole, part = read(sheet), read(sheet, region=(390, 350, 130, 65))
    assert part.text == "84"
    assert part.numbers[0].box == pytest.approx(whole.numbers[-1].box, abs=5)
    (cut,) = read(sheet, region=(390, 350, 62, 65)).numbers
    assert (cut.text, cut.doubtful) == ("8", True)
    assert texts_of(read(sheet, region=(225, 190, 310, 235))) == [[row[1:] for row in MARKS[1:]]]
    assert read(sheet, region=(2000, 0, 50, 50)).text == ""


def test_a_page_is_turned_as_asked(read):
    sheet = Sheet().table([["96", "66"], ["69", "98"]])
    assert texts_of(read(sheet, turned=0)) == [[["96", "66"], ["69", "98"]]]
    upside_down = read(sheet, turned=180)
    assert upside_down.turned == 180
    assert upside_down.tables[0][0][0].box == pytest.approx((230, 195, 150, 75), abs=8)


def test_a_drawn_table_is_one_too(recognizer):
    cells = [(text, 420 * x, 190 * y) for y, row in enumerate(MARKS) for x, text in enumerate(row) if text]
    drawing = [stroke for text, x, y in cells for stroke in WRITE(text, x=x, y=y)]
    assert texts_of(read_drawing(recognizer, drawing)) == [MARKS]


@pytest.mark.parametrize(("rules", "least"), [("printed", 0.9), ("none", 0.85)])
def test_tables_in_other_hands_are_read(recognizer, handwriting, rules, least):
    assert tables.made_up(recognizer, rules, TUNING, 10).share_right >= least


def test_sudoku_photos_come_out_as_tables(recognizer, handwriting):
    assert (
        tables.score(
            recognizer, [(open_picture(each.file), each.rows) for each in sudoku.grids()]
        ).share_right
        >= 0.95
    )


@pytest.mark.parametrize(
    ("name", "shape", "row", "texts"),
    [
        ("pages/01.jpeg", (9, 6), 3, ["2", "3", "", "", "", "3"]),
        ("pages/05.png", (9, 8), 8, ["53", "56", "40", "41", "32", "53", ""]),
        ("pages/07.jpg", (2, 6), 1, ["18", "13", "38", "14", "83"]),
        ("pages/08.jpg", (2, 6), 1, ["14", "19", "39", "12", "84"]),
        ("faults/empty-cells.png", (4, 3), 1, ["", "12", "7"]),
    ],
)
def test_real_sheets_come_out_with_their_rows_and_columns(recognizer, handwriting, name, shape, row, texts):
    table = texts_of(read_picture(recognizer, open_picture(handwriting / name)))[0]
    assert (np.shape(table), table[row][-len(texts) :]) == (shape, texts)
