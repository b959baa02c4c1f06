"""`read` on documents of several pages, and with `--tables`."""

import csv
import json
import shutil
import time
from pathlib import Path

import openpyxl
import pytest
from click.testing import CliRunner
from PIL import Image, ImageColor

from cli.read import read
from model.document.annotation import CELL_COLOUR, DOUBTFUL_COLOUR
from model.document.reading import Cell, Mark, Number, Reading
from model.progress import Cancelled
from model.reading import files

pytestmark = pytest.mark.usefixtures("recognizer")

PEN = "/MediaBox[0 0 200 200]", "6 w 1 J 1 j "
SEVEN, ONE = (PEN[0], PEN[1] + "70 150 m 130 152 l 95 60 l S"), (PEN[0], PEN[1] + "100 150 m 98 60 l S")


def csv_in(path):
    return list(csv.reader(Path(path).read_text("utf-8").splitlines()))


def test_every_page_in_a_folder_is_read_whatever_fails_around_it(eigendigit, pdf, tmp_path):
    (tmp_path / "in").mkdir()
    path = pdf(SEVEN, ONE, ONE, name="in/m.PDF")
    path.write_bytes(path.read_bytes().replace(b"\n5 0 obj\n<<", b"\n5 0 xxx\n##"))
    shutil.copy(Path(__file__).with_name("locked.pdf"), tmp_path / "in")
    run = eigendigit("read", "in", "--json", "--csv", "out.csv", "--annotate", "out")
    locked, seven, damaged, one = reports = list(map(json.loads, run.stdout.splitlines()))
    assert run.returncode == 2
    assert [(each.get("page"), each.get("text")) for each in reports] == [
        (None, None),
        (1, "7"),
        (2, None),
        (3, "1"),
    ]
    assert "locked" in locked["error"].partition(": ")[2]
    assert f"Error: {damaged['error']}\n" in run.stderr
    assert seven["numbers"][0]["box"] == pytest.approx([67, 45, 66, 98], abs=8)
    assert one["tables"] == []
    assert [row[-1] for row in csv_in(tmp_path / "out.csv")] == ["page", "", "1", "2", "3"]
    assert sorted(page.name for page in (tmp_path / "out").iterdir()) == ["m-read-p1.png", "m-read-p3.png"]


def test_a_page_with_a_lost_logo_is_read_and_doubted_and_a_cut_is_an_error(eigendigit, pdf):
    logo = "/Subtype/Image/Width 2/Height 2/ColorSpace/DeviceGray/BitsPerComponent 8/Filter/DCTDecode"
    page = SEVEN[0] + "/Resources<</XObject<</L 3 0 R>>>>", "q 20 0 0 20 5 5 cm /L Do Q " + SEVEN[1]
    path = pdf(ONE, page, objects=[f"<<{logo}/Length 4>>stream\njunk\nendstream"])
    run = eigendigit("read", "a.pdf", "--json")
    _, second = map(json.loads, run.stdout.splitlines())
    assert (run.returncode, second["text"], second["doubtful"]) == (0, "7", True)
    assert "a picture on the page is damaged (page 2)" in run.stderr

    path.write_bytes(path.read_bytes() + b"\n9 0 obj\n<</Type/Pa")
    run = eigendigit("read", "a.pdf")
    assert (run.returncode, run.stdout.split()) == (2, ["1", "7"])
    assert "cut short" in run.stderr


@pytest.fixture
def run(monkeypatch, tmp_path, recognizer, mnist_test):
    """Reads a.tif, whose pages 1 and 4 of five are taken to hold a table, and b.png, which holds none."""
    (verdict,) = recognizer.explain(mnist_test.glyphs[:1])
    sure, unsure = (
        Number((Mark((x, 150, 30, 40), verdict, verdict.glyph),), c) for x, c in [(40, 1), (340, 0.5)]
    )
    cells = (
        Cell((10, 100, 100, 100), (sure,)),
        Cell((110, 100, 100, 100)),
        Cell((210, 100, 100, 100), (), True),
    )
    table = Reading(
        ((sure, unsure),),
        unread=((230, 120, 30, 40),),
        tables=(((*cells, Cell((310, 100, 90, 100), (unsure,))),),),
    )
    monkeypatch.setattr(
        files,
        "read_picture",
        lambda _, page, progress: Reading(((sure,),)) if page.getpixel((0, 0)) else table,
    )
    monkeypatch.chdir(tmp_path)
    first, *rest = (Image.new("L", (500, 400), 0 if page in (1, 4) else 255) for page in range(1, 6))
    first.save("a.tif", save_all=True, append_images=rest)
    rest[0].save("b.png")
    return lambda *arguments: CliRunner().invoke(read, arguments, standalone_mode=False)


def test_pages_are_set_apart_in_the_text_and_named_in_the_doubts(run):
    alone = run("a.tif")
    assert alone.stdout == "7 7\n\n7\n\n7\n\n7 7\n\n7\n"
    assert alone.stderr == (
        "a.tif: doubtful: 7 (page 1), 7 (page 4); "
        "something that may be a digit was left unread (pages 1, 4)\n"
    )
    assert run("a.tif", "b.png").stdout.splitlines()[-3:] == ["a.tif:4: 7 7", "a.tif:5: 7", "b.png: 7"]


def test_tables_reach_the_json_the_workbook_and_the_annotated_page(run):
    done = run("a.tif", "b.png", "--json", "--tables", "out.xlsx", "--annotate", "out")
    assert json.loads(done.stdout.splitlines()[3])["tables"] == [[["7", "", "", "7"]]]
    assert done.stderr.splitlines()[1:] == ["a.tif: no table on pages 2-3, 5", "b.png: no table"]
    book = openpyxl.load_workbook("out.xlsx")
    assert book.sheetnames == ["a p1", "a p4"]
    assert [(cell.value, bool(cell.fill.fill_type)) for cell in book["a p4"][1]] == [
        *((7, False), (None, False), (None, True), (7, True))
    ]
    with Image.open("out/a-read-p4.png") as page:
        walls = [page.getpixel((x, 100)) for x in (160, 260)]
    assert walls == [ImageColor.getrgb(CELL_COLOUR), ImageColor.getrgb(DOUBTFUL_COLOUR)]


def test_namesakes_in_different_folders_get_sheets_that_tell_them_apart(run):
    for folder in "term/7A", "term/7B":
        Path(folder).mkdir(parents=True)
        Path(folder, "marks.tif").write_bytes(Path("a.tif").read_bytes())
    run("term", "--tables", "out.xlsx")
    assert openpyxl.load_workbook("out.xlsx").sheetnames[::2] == ["7A_marks p1", "7B_marks p1"]


def test_without_a_table_the_output_is_empty_unless_something_failed(run):
    Path("out.csv").write_text("old")
    failed = run("gone.pdf", "--tables", "out.csv")
    assert (failed.return_value, csv_in("out.csv")) == (2, [["old"]])
    assert "out.csv was not written" in failed.stderr
    bare = run("b.png", "--tables", "out.csv")
    assert (bare.return_value, csv_in("out.csv")) == (0, [])
    assert "No table was found" in bare.stderr


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--tables b.png", ".xlsx or .csv"),
        ("old.csv --tables ./old.csv", "an input too"),
        ("--tables old.csv --csv ./old.csv", "a file each"),
        ("--tables gone/out.xlsx", "no folder"),
        ("a-read-p5.png --annotate .", "an input too"),
    ],
)
def test_a_bad_output_is_refused_before_any_work(run, options, cause, tmp_path):
    for name in "old.csv", "a-read-p5.png":
        Path(name).write_text("old")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    done = run("a.tif", *options.split())
    assert (done.stdout, cause in str(done.exception)) == ("", True)
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


@pytest.mark.parametrize(("side", "most"), [(50, 14), (2500, 2)])
def test_pages_come_in_order_and_few_are_open_at_once(side, most, monkeypatch):
    opened = []

    def open_page(path, page):
        opened.append(page)
        return Image.new("1", (side + page, side))

    def read_picture(recognizer, picture, progress):
        time.sleep(picture.width % 3 / 200)
        return Reading(turned=picture.width - side)

    monkeypatch.setattr(files, "page_count", lambda path: 60)
    monkeypatch.setattr(files, "open_page", open_page)
    monkeypatch.setattr(files, "read_picture", read_picture)
    shares = []
    results = files.read_files(["a.pdf"], lambda: None, lambda done, stage: shares.append(done))
    for page, result in zip(range(1, 61), results, strict=True):
        assert result.page == result.reading.turned == page > len(opened) - most
    assert (sorted(shares), shares[-1]) == (shares, 1)


def test_cancelling_stops_the_page_that_is_being_read(run, monkeypatch):
    def endless(recognizer, picture, progress):
        while True:
            progress(0.5, "")
            time.sleep(0.01)

    def cancel(done, stage):
        if done:
            raise Cancelled

    monkeypatch.setattr(files, "read_picture", endless)
    with pytest.raises(Cancelled):
        list(files.read_files(["b.png"], lambda: None, cancel))
