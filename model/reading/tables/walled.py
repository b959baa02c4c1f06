"""Writing between rules: which grids are tables, and what is in their cells."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import compress, groupby
from statistics import fmean, median

import numpy as np

from model.reading.characters import Character
from model.reading.kinds import DIGIT
from model.reading.numbers import Run, numbers_of
from model.reading.tables.combs import WIDEST_BOX, combed, numbers_in
from model.reading.tables.grid import Grid, Spot
from model.reading.tables.layout import Layout, centre, in_one_cell, is_number
from model.reading.tables.ruled import Ruled

# Writing takes no notice of a grid if walls run through the middle half of this share of its digits.
IGNORED = 0.25
# If this share of the cells with numbers holds several, the rules mark only some of the rows or columns.
CROWDED = 0.3
# Even squares, at least so many each way and with less than this share used, are the paper's.
SQUARES, FEW_USED = 12, 0.25
# An empty outer row or column is a sliver if it has less than this share of the narrowest that is used.
SLIVER = 0.6
# In a grid of single digits, a note is this much smaller than they are, and stands this share of a cell
# higher.
NOTE_SIZE, NOTE_RISE = 0.95, 0.11


def respected(grids: Iterable[Ruled], characters: Sequence[Character]) -> list[Ruled]:
    """Those that hold digits and keep them in their cells, the smallest first."""
    digits = [each for each in characters if each.kind == DIGIT]
    places = np.array([each.centre for each in digits], complex)
    quarters = np.array([complex(each.width, each.height) / 4 for each in digits], complex)
    kept = []
    for ruled in grids:
        grid = ruled.grid
        spots = grid.spots(places)
        inside = np.array([min(spot) >= 0 for spot in spots], bool)
        if grid.shape == (1, 1) or not inside.any():
            continue
        low, high = (grid.spots(places[inside] + side * quarters[inside]) for side in (-1, 1))
        crossed = fmean(one != other for one, other in zip(low, high, strict=True))
        if crossed < IGNORED and not _squared_paper(grid, len(set(compress(spots, inside)))):
            kept.append(ruled)
    return sorted(kept, key=lambda ruled: ruled.grid.widths.sum() * ruled.grid.heights.sum())


def numbers_within(
    lines: Sequence[Sequence[Character]], grids: Sequence[Ruled]
) -> tuple[list[list[Run]], list[Ruled]]:
    """Each line's numbers, with none joined across a wall; and the grids, with each comb as one cell."""
    characters = [each for line in lines for each in line]
    rooms: dict[Character, tuple[int, int]] = {}
    boxes: dict[Character, int] = {}
    kept: list[Ruled] = []
    for number, (ruled, its_boxes) in enumerate(combed(each, characters) for each in reversed(grids)):
        walls, inside = ruled.parted.cumsum(1), _inside(ruled.grid, [(each,) for each in characters])
        rooms |= {each: (number, walls[spot]) for (each,), spot in inside.items()}
        boxes |= its_boxes
        kept.insert(0, ruled)

    def numbers(piece: list[Character]) -> list[Run]:
        return numbers_in(piece, boxes) if all(each in boxes for each in piece) else numbers_of(piece)

    return [
        [run for _, piece in groupby(line, rooms.get) for run in numbers(list(piece))] for line in lines
    ], kept


def layout_of(ruled: Ruled, runs: Sequence[Run]) -> Layout | None:
    """The table of those of the runs that are within the grid, if they make one."""
    grid = _without_bare_margins(ruled, runs)
    inside = _inside(grid, runs)
    grouped: dict[Spot, list[Run]] = defaultdict(list)
    for run, spot in inside.items():
        grouped[spot].append(run)
    cells = {spot: in_one_cell(each) for spot, each in grouped.items()}
    counts = [count for each in cells.values() if (count := sum(map(is_number, each)))]
    if not counts or len(cells) < 2 + (grid.shape[1] == 1) or fmean(count > 1 for count in counts) > CROWDED:
        return None
    return _with_notes(Layout(grid, cells))


def _inside(grid: Grid, runs: Sequence[Run]) -> dict[Run, Spot]:
    spots = grid.spots(np.array(list(map(centre, runs)), complex))
    return {run: spot for run, spot in zip(runs, spots, strict=True) if min(spot) >= 0}


def _squared_paper(grid: Grid, used: int) -> bool:
    sides = np.concatenate([grid.widths, grid.heights])
    even = np.mean(np.abs(sides / np.median(sides) - 1) < 0.25) > 0.8
    return bool(even and min(grid.shape) >= SQUARES and used < FEW_USED * np.prod(grid.shape))


def _without_bare_margins(ruled: Ruled, runs: Sequence[Run]) -> Grid:
    """An empty outer row or column is none if it lacks its wall, or is a sliver, as by the paper's edge."""
    spots, (rows, columns) = _inside(ruled.grid, runs).values(), ruled.grid.shape
    used = [{spot[axis] for spot in spots} for axis in (1, 0)]
    sides = zip(
        ruled.framed,
        (0, 0, columns - 1, rows - 1),
        used * 2,
        [ruled.grid.widths, ruled.grid.heights] * 2,
        strict=True,
    )
    left, top, right, bottom = (
        int(
            bool(some)
            and line not in some
            and not (drawn and lengths[line] > SLIVER * lengths[list(some)].min())
        )
        for drawn, line, some, lengths in sides
    )
    return Grid(ruled.grid.corners[top : rows + 1 - bottom, left : columns + 1 - right])


def _with_notes(layout: Layout) -> Layout:
    """Where squares hold a digit each, as in a puzzle, small writing at the top of one is a note."""
    grid, runs = layout.grid, [run for each in layout.cells.values() for run in each]
    levels = grid.locate(np.array(list(map(centre, runs)))).imag % 1
    singles = [number for number, run in enumerate(runs) if len(run) == 1]
    if 2 * len(singles) < len(runs) or median(grid.widths) > WIDEST_BOX * median(grid.heights):
        return layout
    heights = np.array([fmean(each.height for each in run) for run in runs])
    high = levels < min(np.median(levels[singles]), 0.52) - NOTE_RISE
    small = heights < NOTE_SIZE * np.median(heights[singles])
    return replace(layout, notes={runs[number] for number in np.flatnonzero(high & small)})
