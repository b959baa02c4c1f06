"""Combs: boxes with a digit in each, which make one number."""

import numpy as np

from model.reading.tables.entries import Entries
from model.reading.tables.grid import MISFITS, Grid
from model.reading.tables.separators import THROUGHOUT

# A comb of one row has boxes no wider than this, in their heights.
WIDEST_BOX = 1.3


def combed(grid: Grid, entries: Entries) -> Grid:
    """With each comb as one column."""
    height, width = grid.shape
    rows, columns = grid.spots(entries.centres)
    singles, written = (np.bincount(columns, each, width) for each in (entries.digits, entries.numbers))
    boxes = (singles > (1 - THROUGHOUT) * written) | ((written == 0) & (height == 1))
    kept, widths = np.ones(width + 1, bool), np.zeros(width)
    for group in np.split(np.arange(width), np.flatnonzero(np.diff(boxes)) + 1):
        inside = np.isin(columns, group)
        if len(group) < 2 or not boxes[group[0]] or not entries.digits[inside].any():
            continue
        box = np.median(np.diff(grid.xs)[group])
        one_row = height == 1 and box < WIDEST_BOX * np.ptp(grid.ys)
        if one_row or _is_comb(entries[inside], rows[inside], columns[inside]):
            kept[group[1:]] = False
        else:
            # Where a table has rules, the gaps between single digits are no further columns.
            kept[group[1:]] = ~np.isin(grid.xs[group[1:]], grid.unruled)
        widths[group] = box * ~kept[group + 1]
    return Grid(grid.xs[kept], grid.ys, widths[kept[:-1]])


def _is_comb(entries: Entries, rows: np.ndarray, columns: np.ndarray) -> bool:
    """Whether columns of single digits share one heading, or the decoder mostly read across their walls."""
    used = set(zip(rows.tolist(), columns.tolist(), strict=True))
    # A number is written without a box left out, where a table has empty cells anywhere.
    begun = sum((row, column - 1) not in used for row, column in used)
    unbroken = begun <= (1 + MISFITS) * len(set(rows.tolist()))
    above = rows == rows[entries.digits].min() - 1
    headed = np.ptp(columns) > 1 and above.any() and (above.sum() == 1 or entries.goes_on[above].any())
    following = entries.digits.sum() - len(set(rows[entries.digits].tolist()))
    return unbroken and (headed or entries.goes_on[entries.digits].sum() > (1 - THROUGHOUT) * following)
