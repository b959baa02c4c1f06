import csv
import io
import subprocess
import sys

import openpyxl
import pytest

from model.errors import InputError
from model.storage.files import ROOT
from model.storage.workbook import DOUBTFUL_FILL, Sheet, pasteable, save_sheets


def sheet(*rows, source="a.png", page=1):
    return Sheet(source, page, [[(text, False) for text in row] for row in rows])


@pytest.fixture
def saved(tmp_path):
    def saved(*sheets):
        save_sheets(tmp_path / "out.XLSX", iter(sheets))
        return openpyxl.load_workbook(io.BytesIO((tmp_path / "out.XLSX").read_bytes()))

    return saved


def test_plain_numbers_are_numbers_and_show_as_written(saved):
    expected = {
        "0": (0, "General"),
        "-12": (-12, "General"),
        "3.142": (3.142, "General"),
        "3,5": (3.5, "General"),
        ".5": (0.5, "General"),
        "0,125": (0.125, "General"),
        "12.50": (12.5, "0.00"),
        "123456789012345": (123456789012345, "0"),
    }
    (cells,) = saved(sheet(expected)).active
    assert [(cell.value, cell.number_format) for cell in cells] == list(expected.values())


def test_all_else_stays_text_and_nothing_is_a_formula(saved):
    texts = [
        "007",
        "00.5",
        "-0",
        "+4",
        "5.",
        "-",
        "1,000",
        "1.2.24",
        "24/12",
        "10:30",
        "5+3",
        "50%",
        "€4",
        "1 2",
    ]
    texts += ["1234567890123456", "1e5", "nan", "٣", "7?", "=5+3", "{=A1}", "#N/A", "http://a.b", "<r>&</r>"]
    (cells,) = saved(sheet(texts)).active
    assert [(cell.value, cell.data_type, cell.hyperlink) for cell in cells] == [(t, "s", None) for t in texts]


def test_among_decimal_commas_a_point_before_three_digits_is_no_decimal_point(saved):
    assert list(saved(sheet(["3,5", "1.250", "7"])).active.values) == [(3.5, "1.250", 7)]


def test_empty_cells_keep_their_place_and_doubtful_ones_are_coloured(saved):
    rows = [[("", False), ("1", True), ("", True)], [("", False), ("0?", True), ("2", False)]]
    table = saved(Sheet("a.png", 1, rows)).active
    assert list(table.values) == [(None, 1, None), (None, "0?", 2)]
    coloured = [
        cell.coordinate for row in table for cell in row if DOUBTFUL_FILL[1:] in cell.fill.fgColor.rgb
    ]
    assert coloured == ["B1", "C1", "B2"]


def test_sheets_have_legal_and_different_names_that_tell_file_and_page(saved):
    long = "Marks of the autumn term, second year, class {}.pdf"
    sources = [
        "a.pdf",
        "a.pdf",
        "A.png",
        "'b[1]:*?.png",
        "caf\udce9\n.png",
        "'.png",
        *map(long.format, "ABB"),
    ]
    names = saved(*(sheet(["1"], source=source, page=3) for source in sources)).sheetnames
    assert names[:6] == ["a p3", "a p3 (2)", "A p3 (3)", "b_1____ p3", "caf__ p3", "p3"]
    assert [name.partition("class ")[2] for name in names[6:]] == ["A p3", "B p3", "B p3 (2)"]
    assert max(map(len, names)) == 31


def test_a_csv_holds_one_table_bare_and_several_under_their_names(tmp_path):
    def rows(*sheets):
        save_sheets(tmp_path / "a.CSV", iter(sheets))
        return list(csv.reader((tmp_path / "a.CSV").read_text("utf-8").splitlines()))

    first, second = sheet(["007", ""], ["3,5", "=1+2"]), sheet([""], ["4"], source="=b.pdf", page=2)
    cells = [["007", ""], ["3,5", "'=1+2"]]
    assert rows(first) == cells
    assert rows(first, second) == [["a.png, page 1"], *cells, [], ["'=b.pdf, page 2"], [""], ["4"]]


@pytest.mark.parametrize("name", ["a.xlsx", "a.csv", "a.xls"])
def test_a_save_that_fails_leaves_the_old_file(name, tmp_path):
    def sheets():
        yield from [sheet(["1"])] * 3
        raise InputError

    (tmp_path / name).write_text("old")
    with pytest.raises(InputError):
        save_sheets(tmp_path / name, sheets())
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


@pytest.mark.skipif(sys.platform == "win32", reason="needs resource limits")
def test_a_workbook_may_have_more_sheets_than_files_can_be_open(tmp_path):
    code = f"""
import pathlib, resource
from model.storage.workbook import Sheet, save_sheets
resource.setrlimit(resource.RLIMIT_NOFILE, (32, 32))
sheets = (Sheet("a", n, [[(str(n), False)]]) for n in range(60))
save_sheets(pathlib.Path({str(tmp_path / "a.xlsx")!r}), sheets)
"""
    subprocess.check_call([sys.executable, "-c", code], cwd=ROOT)
    assert [table["A1"].value for table in openpyxl.load_workbook(tmp_path / "a.xlsx")] == list(range(60))


def test_pasted_cells_keep_their_places_and_none_is_a_formula():
    text = pasteable([["", "-4", "=1+2"], ['"=1+2"', "5\t=6", "7\n=8"]])
    rows = csv.reader(text.splitlines(), "excel-tab")
    assert list(rows) == [["", "-4", "'=1+2"], ['"=1+2"', "5 =6", "7 =8"]]
