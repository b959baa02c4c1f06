"""What the start of a CSV file says of the rest: its separator, its header, and which column holds what."""

import csv
import math
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from model.data.arrays import MIN_SIDE, SQUARE, RowError, are_labels, is_square
from model.glyphs.digits import CLASSES

SEPARATORS = ",;\t| "
# The rows that settle the layout: at least so many, and more while they fit in so many characters.
SAMPLE, SAMPLE_LENGTH = 40, 120_000

_LABEL_NAME = re.compile(r"labels?|class|targets?|digit|y")
_INDEX_NAME = re.compile(r"|unnamed\d+|index|level\d+|(image|row)?id")


@dataclass(frozen=True, eq=False)
class Layout:
    separator: str
    skip: int
    """Lines before the first digit."""
    width: int
    pixels: list[int]
    """The column of each pixel."""
    label: int | None
    named: bool
    """Whether a header told the columns apart."""
    guessed: bool = True
    """Whether the label's column was taken for want of another, and not by its name."""


def cells_of(line: str, separator: str) -> list[str]:
    """A line's cells, without the empty ones that spreadsheets leave at its end."""
    try:
        cells = list(map(str.strip, next(csv.reader([line], delimiter=separator, skipinitialspace=True))))
    except csv.Error:
        return [line]
    while cells and not cells[-1]:
        cells.pop()
    return cells


def number_in(cell: str) -> float | None:
    try:
        # Python's own "1_000" is no number in a CSV file.
        return float(cell.replace(",", ".").replace("_", " "))
    except ValueError:
        return None


def find_layout(lines: list[str]) -> Layout:
    """The layout of a file that starts with these lines. A `RowError` counts them from 0."""
    filled = [(row, line) for row, line in enumerate(lines) if line.strip(SEPARATORS + '"')]
    if not filled:
        raise RowError(0, "the file is empty")
    filled = filled[
        : max(SAMPLE, int(np.cumsum([len(line) for _, line in filled]).searchsorted(SAMPLE_LENGTH)))
    ]
    counts = {mark: max(line.count(mark) for _, line in filled) for mark in SEPARATORS}
    # Commas may be decimal and spaces may be padding, so they separate only where nothing else does.
    separator = next(
        (mark for mark in ";\t|, " if counts[mark] >= MIN_SIDE**2 - 1), max(",;\t", key=counts.__getitem__)
    )
    # NumPy starts a header with "# ", which between spaces would count as a column.
    rows = [(row, cells_of(line.removeprefix("# "), separator)) for row, line in filled]
    widest = max(MIN_SIDE**2, *(len(cells) for _, cells in rows))
    start = next((i for i, (_, cells) in enumerate(rows) if not _is_title(cells, widest)), 0)
    (row, cells), rows = rows[start], rows[start:]
    if not _is_header(cells):
        return _without_header(separator, row, rows)
    if len(cells) < MIN_SIDE**2:
        raise RowError(row, _needs_pixels(len(cells)))

    names = [re.sub(r"[\W_]", "", cell.lower()) for cell in cells]
    shapes = [re.sub(r"\d+", "0", name) for name in names]
    pixel_shape = Counter(shapes).most_common(1)[0][0]
    pixels = [column for column, shape in enumerate(shapes) if shape == pixel_shape]
    if _extras(len(pixels)) and len(rows) > 1:
        return _without_header(separator, row + 1, rows[1:])
    if not is_square(len(pixels)):
        raise RowError(row, f"the header names {len(pixels):,} pixels, but a digit is {SQUARE}")
    pixels.sort(key=lambda column: [float(number) for number in re.findall(r"\d+", cells[column])])
    others = [
        c for c, name in enumerate(names) if shapes[c] != pixel_shape and not _INDEX_NAME.fullmatch(name)
    ]
    by_name = [column for column in others if _LABEL_NAME.fullmatch(names[column])]
    body = [values for _, values in rows[1:] if len(values) == len(cells)]
    labels = by_name or [c for c in others if not _is_index([number_in(values[c]) for values in body])]
    if len(labels) > 1:
        choices = " or ".join(repr(cells[column][:40]) for column in labels[:3])
        raise RowError(row, f'the label could be in {choices}: name one column "label"')
    label = labels[0] if labels else None
    return Layout(separator, row + 1, len(cells), pixels, label, named=True, guessed=not by_name)


def counts_up(column: np.ndarray) -> bool:
    """Whether these may be row numbers. Two in a row are chance, unless they start from 0 or 1."""
    return len(column) > 1 and (len(column) > 2 or column[0] <= 1) and bool((np.diff(column) == 1).all())


def _is_index(values: Iterable[float | None]) -> bool:
    """Whether they count past any label."""
    column = np.array(list(values), float)
    return counts_up(column) and bool(column[-1] >= CLASSES)


def _is_title(cells: list[str], widest: int) -> bool:
    """A title is short, and has words or is a year. A digit's row that is cut short must not pass for one."""
    filled = [cell for cell in cells if cell]
    words = [cell for cell in filled if number_in(cell) is None]
    is_year = len(filled) == 1 and len(filled[0]) >= 4
    return len(cells) <= widest // 2 and (is_year or 2 * len(words) >= len(filled))


def _is_header(cells: list[str]) -> bool:
    numbers = [number for number in map(number_in, cells) if number is not None]
    # pandas heads unnamed columns 0, 1, 2…, as no digit's pixels run.
    return len(numbers) < len(cells) / 2 or (
        len(cells) >= MIN_SIDE**2 and set(range(1, len(cells) - 2)) <= set(numbers)
    )


def _needs_pixels(width: int) -> str:
    return f"there are {width:,} columns, but a digit is {SQUARE}, and may have a label and an index"


def _extras(width: int) -> int | None:
    """How many columns are not pixels, if a row of this width can hold a digit."""
    extras = width - math.isqrt(width) ** 2
    return extras if extras <= 2 and is_square(width - extras) else None


def _without_header(separator: str, skip: int, rows: list[tuple[int, list[str]]]) -> Layout:
    widths = Counter(len(cells) for _, cells in rows)
    width = max(
        widths, key=lambda width: (_extras(width) is not None, widths[width], _extras(width) == 1, width)
    )
    if (extras := _extras(width)) is None:
        raise RowError(rows[0][0], _needs_pixels(len(rows[0][1])))
    ends = [[number_in(cells[c]) for c in (0, 1, 2, -1)] for _, cells in rows if len(cells) == width]
    *firsts, last = np.array(ends, float).T
    indexed = int(extras == 2 or (extras == 1 and _is_index(firsts[0])))
    if indexed and len(set(firsts[0])) < len(last):
        raise RowError(rows[0][0], f"there are {width} columns, and the first is no index: add a header")
    columns = list(range(indexed, width))
    label = None
    if extras > indexed:
        label = columns.pop(-1 if _ends_in_label(firsts[indexed], firsts[indexed + 1], last) else 0)
    return Layout(separator, skip, width, columns, label, named=False)


def _ends_in_label(first: np.ndarray, second: np.ndarray, last: np.ndarray) -> bool:
    """From the columns of a file that has either the label or a corner pixel at each end."""
    in_first, in_last = are_labels(first).mean(), are_labels(last).mean()
    paper = np.sort(second)[len(second) // 2]
    if in_first < 0.5 or in_last < 0.5:
        return bool(in_first < 0.5 < in_last and (np.ptp(last) > 0 or first[0] == paper))
    # Where both could be labels, the corner is the one that more often has the paper's value.
    return bool((first == paper).mean() > (last == paper).mean())
