"""Where the tables are: between rules that cross, and where lines of numbers follow each other."""

from collections.abc import Sequence
from statistics import median_low

import numpy as np

from model.reading.tables.entries import Entries
from model.reading.tables.flat import Wall
from model.reading.tables.frames import frames_of
from model.reading.tables.grid import FEWEST, Grid, grid_of, misfits
from model.reading.tables.separators import DOUBLE

# Two tables stand side by side if one gutter is this many times as wide as any other.
AISLE = 4


def grids_of(entries: Entries, across: Sequence[Wall], down: Sequence[Wall]) -> list[Grid]:
    """No two share an entry."""
    grids = []
    frames = sorted(frames_of(across, down), key=lambda frame: np.prod(frame[2:] - frame[:2]))
    for frame in frames:
        own = Grid(frame[::2], frame[1::2]).holds(entries.centres)
        if entries.numbers[own].any() and (grid := grid_of(entries[own], across, down, frame)):
            grids.append(grid)
            entries = entries[~own]
    waiting = [entries]
    while waiting:
        block = waiting.pop()
        if block.numbers.sum() < FEWEST:
            continue
        body = _body(block)
        grid = grid_of(body, across, down, None)
        if (first := _first_part(block, body, grid)) is not None:
            waiting += block[first], block[~first]
        elif grid:
            grids.append(_with_headings(grid, body, block, across, down))
    return grids


def _body(block: Entries) -> Entries:
    """From the first line with a number to the last."""
    lines = block.lines[block.numbers]
    return block[(lines.min() <= block.lines) & (block.lines <= lines.max())]


def _levels(entries: Entries) -> tuple[np.ndarray, np.ndarray]:
    lines, own = np.unique(entries.lines, return_inverse=True)
    return lines, np.bincount(own, entries.centres.imag) / np.bincount(own)


def _first_part(block: Entries, body: Entries, grid: Grid | None) -> np.ndarray | None:
    """If the body is not all of one table: which of the block's entries lie above, or left of, the break."""
    lines, levels = _levels(body)
    if len(lines) < 2:
        return None
    steps = np.diff(levels)
    if grid is None or steps.max() > DOUBLE[1] * max(median_low(steps), 1):
        return block.lines <= lines[steps.argmax()]
    lefts, rights = np.sort(body.corners[:, ::2], 0).T
    gutters = np.sort(blanks := lefts[1:] - rights[:-1])
    x = rights[blanks.argmax()]
    if gutters[-1] > AISLE * gutters[-2] > 0 and grid.xs[1] < x < grid.xs[-3]:
        return block.centres.real <= x
    return None


def _with_headings(
    grid: Grid, body: Entries, block: Entries, across: Sequence[Wall], down: Sequence[Wall]
) -> Grid:
    """With the line above if it heads the columns, and the lines below that only name a row."""
    lines, levels = _levels(block)
    reach = DOUBLE[0] * np.median(np.diff(grid.ys))
    first, last = lines.searchsorted([body.lines.min(), body.lines.max()])

    def fits(number: int, beside: int) -> bool:
        own = block[block.lines == lines[number]]
        if number > beside:
            return levels[number] - levels[beside] < reach and bool((own.corners[:, 2] < grid.xs[1]).all())
        return (
            levels[beside] - levels[number] < reach
            and 2 * len(own) > grid.shape[1]
            and not misfits(grid, own).all()
        )

    first -= first > 0 and fits(first - 1, first)
    while last + 1 < len(lines) and fits(last + 1, last):
        last += 1
    return (
        grid_of(block[(lines[first] <= block.lines) & (block.lines <= lines[last])], across, down, None)
        or grid
    )
