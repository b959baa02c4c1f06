"""Tables for a spreadsheet: as a workbook, as CSV, and for the clipboard."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import chain, islice
from pathlib import Path, PurePath
from tempfile import TemporaryDirectory

from model.errors import InputError
from model.storage.output import csv_rows, saving, without_formula

TABLE_SUFFIXES = ".xlsx", ".csv"
DOUBTFUL_FILL = "#FFD9B3"
# Spreadsheets round a number of more digits, and refuse a longer name for a sheet.
MOST_DIGITS, LONGEST_NAME = 15, 31
# In characters: the usual width of a column, and the most that one long cell may widen it to.
COLUMN_WIDTHS = 9, 40

_NUMBER = re.compile(r"(?!-[0.,]*\Z)-?(?:0|[1-9]\d*|(?=[.,]))(?:([.,])(\d+))?", re.ASCII)
# Its point or comma may as well set the thousands apart.
_THOUSANDS = re.compile(r"-?[1-9]\d{0,2}[.,]\d{3}")


@dataclass(frozen=True)
class Sheet:
    """One table, and where it was found."""

    source: str
    """The file's name, with no more of its folder than tells it from the others."""
    page: int
    rows: Sequence[Sequence[tuple[str, bool]]]
    """Each cell's text, and whether it is doubtful."""


def check_suffix(path: Path) -> None:
    if path.suffix.lower() not in TABLE_SUFFIXES:
        raise InputError(f"{path}: tables are saved as {' or '.join(TABLE_SUFFIXES)}; end the name in one")


def save_sheets(path: Path, sheets: Iterable[Sheet]) -> None:
    """Takes them one at a time. If `sheets` raises, nothing is written."""
    check_suffix(path)
    (_save_csv if path.suffix.lower() == ".csv" else _save_workbook)(path, iter(sheets))


def pasteable(rows: Iterable[Iterable[str]]) -> str:
    """Text that a spreadsheet pastes as cells, none of them a formula."""

    def cell(text: str) -> str:
        text = without_formula(" ".join(text.split()))
        # A spreadsheet strips quotes, and would then work out what they held.
        return '"' + text.replace('"', '""') + '"' if text.startswith('"') else text

    return "\n".join("\t".join(map(cell, row)) for row in rows)


def _save_csv(path: Path, sheets: Iterator[Sheet]) -> None:
    with csv_rows(path) as write:
        first = list(islice(sheets, 2))
        for number, sheet in enumerate(chain(first, sheets)):
            if number:
                write([])
            if len(first) > 1:
                write([f"{sheet.source}, page {sheet.page}"])
            for row in sheet.rows:
                write(text for text, _ in row)


def _save_workbook(path: Path, sheets: Iterator[Sheet]) -> None:
    from xlsxwriter import Workbook
    from xlsxwriter.exceptions import FileCreateError

    with saving(path) as file, TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        book = Workbook(file, {"constant_memory": True, "tmpdir": scratch})

        @cache
        def style(shown: str, doubtful: bool) -> object:
            return book.add_format({"num_format": shown} | ({"bg_color": DOUBTFUL_FILL} if doubtful else {}))

        names = Counter[str]()
        for sheet in sheets:
            page = book.add_worksheet(_name(sheet, names))
            commas = _has_decimal_commas(sheet)
            widths = Counter[int]()
            for row, cells in enumerate(sheet.rows):
                for column, (text, doubtful) in enumerate(cells):
                    widths[column] = max(widths[column], len(text))
                    if not text:
                        page.write_blank(row, column, None, style("General", doubtful))
                    elif number := _number(text, commas):
                        page.write_number(row, column, number[0], style(number[1], doubtful))
                    elif text.startswith("<r>"):
                        # Written whole, the library would take it for markup of its own.
                        page.write_rich_string(row, column, *text[:2], text[2:], style("@", doubtful))
                    else:
                        page.write_string(row, column, text, style("@", doubtful))
            for column, width in widths.items():
                page.set_column(column, column, min(max(width + 2, COLUMN_WIDTHS[0]), COLUMN_WIDTHS[1]))
            # Each sheet would keep a scratch file open, and macOS allows a program 256.
            page._opt_close()
        try:
            book.close()
        except FileCreateError as error:
            raise error.args[0] from None


def _name(sheet: Sheet, uses: Counter[str]) -> str:
    """Such as `marks p3`, and then `marks p3 (2)`. A long one keeps both ends, which tell files apart."""
    stem = "".join(
        each if each.isprintable() and each not in "[]:*?/\\" and ord(each) < 1 << 16 else "_"
        for each in sheet.source.removesuffix(PurePath(sheet.source).suffix)
    ).strip("' ")

    def ending_in(end: str) -> str:
        room = LONGEST_NAME - len(end)
        return (stem if len(stem) <= room else f"{stem[: (room - 1) // 2]}…{stem[-(room // 2) :]}") + end

    name = plain = ending_in(f" p{sheet.page}").lstrip()
    while uses[name.casefold()]:
        uses[plain.casefold()] += 1
        name = ending_in(f" p{sheet.page} ({uses[plain.casefold()]})").lstrip()
    uses[name.casefold()] = 1
    return name


def _has_decimal_commas(sheet: Sheet) -> bool:
    """Whether, of the numbers that leave no doubt, some have a decimal comma and none a decimal point."""
    plain = (
        _NUMBER.fullmatch(text) for row in sheet.rows for text, _ in row if not _THOUSANDS.fullmatch(text)
    )
    return {number[1] for number in plain if number and number[1]} == {","}


def _number(text: str, decimal_commas: bool) -> tuple[float, str] | None:
    """A plain number's value, and the format that shows it with as many places as were written."""
    number = _NUMBER.fullmatch(text)
    if not number or sum(map(str.isdigit, text)) > MOST_DIGITS:
        return None
    if _THOUSANDS.fullmatch(text) and (number[1] == "," or decimal_commas):
        return None
    value, places = float(text.replace(",", ".")), len(number[2] or "")
    # A format of its own would round what is typed over it later, so a number has one only if it needs it.
    if (places and text.endswith("0")) or len(text) > COLUMN_WIDTHS[0]:
        return value, ("0." + "0" * places).rstrip(".")
    return value, "General"
