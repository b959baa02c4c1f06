"""Tables without rules: lines whose numbers stand under each other."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from statistics import median, median_low

import numpy as np

from model.reading.fan import Fan
from model.reading.kinds import WORD
from model.reading.numbers import Run
from model.reading.tables.columns import Columns, Line, entries_of
from model.reading.tables.grid import Grid, Spot
from model.reading.tables.layout import Layout, in_one_cell, is_number, level

# A step between rows or columns of about twice the usual one has an empty one in it.
# A longer one ends the table.
DOUBLE = 1.65, 2.5
# Two tables stand side by side if one gutter is this many times as wide as any other.
AISLE = 4
# At most this share of a table's entries are misfits, and at least this share of its cells is used.
MISFITS, FILLED = 0.12, 0.4
# A phrase of this many heights of its writing is running text.
PROSE = 24
# Fewer numbers than this line up by chance.
FEWEST = 4
# The finder is this sure of a mark that gives a table an outer row or column all by itself.
PLAIN = 0.8


def aligned_tables(lines: Sequence[Line], fan: Fan) -> Iterator[Layout]:
    """`fan` is what the lines follow. What makes no table whole is taken apart, and tried again."""
    waiting: list[Sequence[Line]] = (
        [list(block) for prose, block in groupby(lines, _is_prose) if not prose] if lines[1:] else []
    )
    while waiting:
        block = waiting.pop()
        counts = [sum(map(is_number, line)) for line in block]
        if sum(counts) < FEWEST or np.count_nonzero(counts) < 2 or max(map(len, block)) < 2:
            continue
        levels = np.array([level(line, fan) for line in block])
        steps = np.diff(levels) / max(median_low(np.diff(levels)), 1e-9)
        if len(cuts := np.flatnonzero(steps > DOUBLE[1]) + 1):
            waiting += [block[start:stop] for start, stop in pairwise([0, *cuts, len(block)])]
            continue
        size = median(run[0].size for line in block for run in line)
        found = Columns.of(block, fan, size)
        if parts := _parts(found, steps):
            waiting += map(found.lines, parts)
        elif _is_table(found):
            yield _layout(found, levels, fan, size)


def _parts(found: Columns, steps: np.ndarray) -> list[np.ndarray]:
    """If the entries are not all of one table: which belong together. The rest are titles and strays."""
    rows, columns, gutters = found.rows, found.columns, found.cores[1:, 0] - found.cores[:-1, 1]
    if len(gutters) > 2 and gutters[1:-1].max() > AISLE * np.sort(gutters)[-2] > 0:
        return [columns <= gutters.argmax(), columns > gutters.argmax()]
    above = rows <= steps.argmax()
    upper, lower = set(columns[above]), set(columns[~above])
    unlike = 0 < steps.argmax() < len(steps) - 1 and len(upper & lower) < 0.6 * len(upper | lower)
    if steps.max() > DOUBLE[0] and (unlike or found.misfits.mean() > MISFITS):
        return [above, ~above]
    if (strays := _strays(found, steps)).any():
        return [~strays]
    counts, misfits, numbers = (np.bincount(rows, each) for each in (None, found.misfits, found.numbers))
    across = (2 * misfits >= counts) & (numbers < counts)
    # One line across the columns heads a section. Several are a text between two tables.
    text = across & (np.append(across[1:], False) | np.append(False, across[:-1]))
    # A title stands alone above the headings; below the last number, a name alone is still a row.
    alone = (numbers == 0) & (2 * counts <= len(found.cores))
    named = (np.bincount(rows, columns) == 0) & (found.numbers[columns == 0].sum() < (columns == 0).sum() / 2)
    text |= np.logical_and.accumulate(across | alone)
    text |= np.logical_and.accumulate((across | (numbers == 0) & ~named)[::-1])[::-1]
    if text.any():
        parts = text.cumsum()[rows]
        return [(parts == part) & ~text[rows] for part in np.unique(parts)]
    return []


def _is_prose(line: Line) -> bool:
    size = median(run[0].size for run in line)
    return any(
        entry[-1][-1].corners[2] - entry[0][0].corners[0] > PROSE * size for entry in entries_of(line, size)
    )


def _strays(found: Columns, steps: np.ndarray) -> np.ndarray:
    """Entries that would make an outer row or column alone, and stand apart or may be no writing."""
    marks = ([each for run in entry for each in run] for entry in found.entries)
    faint = np.array([all(each.presence < PLAIN and each.kind != WORD for each in some) for some in marks])
    strides = np.diff(found.cores.mean(1))
    strays = np.zeros(len(faint), bool)
    for numbers, gaps in (found.rows, steps), (found.columns, strides / median_low(strides.tolist() or [1])):
        for end, gap in (0, gaps[:1]), (len(gaps), gaps[-1:]):
            outer = numbers == end
            if len(gaps) > 1 and (faint[outer].all() or (outer.sum() == 1 and gap[0] > DOUBLE[0])):
                strays |= outer
    return strays


def _is_table(found: Columns) -> bool:
    depths = np.bincount(found.columns)
    return bool(
        len(found.cores) > 1
        and found.misfits.mean() <= MISFITS
        and found.numbers.sum() >= FEWEST
        and len(found.entries) >= FILLED * len(found.cores) * (found.rows[-1] + 1)
        and np.mean(depths > 1) >= 0.6
    )


def _layout(found: Columns, levels: np.ndarray, fan: Fan, size: float) -> Layout:
    (rows, ys), (columns, xs) = _spaced(levels, evenly=False), _spaced(found.cores.mean(1), evenly=True)
    cells: dict[Spot, list[Run]] = defaultdict(list)
    unsure = set()
    for entry, row, column, reaches in zip(
        found.entries, found.rows, found.columns, found.reaches, strict=True
    ):
        cells[rows[row], columns[column]] += entry
        if reaches.any():
            unsure |= {(rows[row], columns[each]) for each in (column, *np.flatnonzero(reaches))}
    # Where each upright wall passes each level, found along its own line in the columns' fan.
    along = np.array([ys[0] - 4 * size, ys[-1] + 4 * size]) - found.lean.middle.real
    walls = [found.lean.seen(along + 1j * x) for x in xs]
    corners = np.array([np.interp(ys, wall.real, wall.imag) + 1j * ys for wall in walls]).T
    return Layout(
        Grid(fan.seen(corners)), {spot: in_one_cell(runs) for spot, runs in cells.items()}, unsure=unsure
    )


def _spaced(middles: np.ndarray, evenly: bool) -> tuple[list[int], np.ndarray]:
    """The number of each row or column, with room for empty ones; and the walls around them all."""
    steps = np.diff(middles)
    usual = median_low(steps)
    double = (steps > DOUBLE[0] * usual) & (steps < DOUBLE[1] * usual)
    if evenly:
        # Columns differ in width as they please, so only very even ones tell of an empty one.
        double &= len(steps) > 2 and bool((np.abs(steps / (1 + double) / usual - 1) < 0.12).all())
    numbers = np.cumsum([0, *(1 + double)])
    walls = np.interp(np.arange(numbers[-1] + 2) - 0.5, numbers, middles)
    walls[[0, -1]] += walls[[0, -1]] - walls[[1, -2]]
    return numbers.tolist(), walls
