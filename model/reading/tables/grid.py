"""Some entries of the flat page → the grid that they stand in, if they make a table."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median_low

import numpy as np

from model.reading.corners import union
from model.reading.tables.entries import Entries
from model.reading.tables.flat import ONE_WALL, REACH, Wall
from model.reading.tables.separators import cores, evenly, separators

# Without rules, fewer numbers than this line up by chance; and so do entries that fill less of their cells.
FEWEST, FILLED = 4, 0.4
# At most this share of such a table's entries lie across a separator, or are a cell's second number.
MISFITS = 0.12
# An empty row or column has at least this share of the narrowest that is used.
SLIVER = 0.6
# Even squares, at least so many each way and with few used, are the paper's.
SQUARES = 12


@dataclass(frozen=True, eq=False)
class Grid:
    xs: np.ndarray
    ys: np.ndarray
    boxes: np.ndarray | None = None
    """For each column that is a comb, the width of its boxes; else 0."""
    unruled: Sequence[float] = ()
    """In a table with rules between its columns, those of `xs` that only gaps show."""

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.ys) - 1, len(self.xs) - 1

    def holds(self, places: np.ndarray) -> np.ndarray:
        return (
            (self.xs[0] < places.real)
            & (places.real < self.xs[-1])
            & (self.ys[0] < places.imag)
            & (places.imag < self.ys[-1])
        )

    def spots(self, places: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The row and the column of each of x + iy."""
        return self.ys[1:-1].searchsorted(places.imag), self.xs[1:-1].searchsorted(places.real)


def grid_of(
    entries: Entries, across: Sequence[Wall], down: Sequence[Wall], frame: np.ndarray | None
) -> Grid | None:
    """`frame` is the corners of the rules around the entries, if any."""
    left, top, right, bottom = union(entries.corners) if frame is None else frame
    xs, ys, numbers = entries.centres.real, entries.centres.imag, entries.numbers
    drawn, gaps = separators(entries.corners[:, ::2], entries.lines, numbers, down, (top, bottom), rows=False)
    columns = _edges(drawn, gaps, xs, left, right, rows=False)
    # The middle of a line is what counts, since tails reach into the next.
    heights = ys[:, None] + np.array([-1, 1]) * ONE_WALL / 2
    between = separators(heights, columns.searchsorted(xs), numbers, across, (left, right), rows=True)
    walled = any(xs.min() < at < xs.max() for at in drawn) or (frame is not None and not gaps)
    grid = Grid(columns, _edges(*between, ys, top, bottom, rows=True), unruled=gaps if walled else ())
    return grid if min(grid.shape) > 0 and _is_table(grid, entries, walled) else None


def _edges(
    drawn: list[float], gaps: list[float], middles: np.ndarray, start: float, stop: float, rows: bool
) -> np.ndarray:
    """The separators between `start` and `stop`, with one at each end."""
    inner = [at for at in drawn if start + REACH < at < stop - REACH]
    if gaps and not inner:
        edges = _unruled(gaps, middles, rows)
        return np.array([min(edges[0], start), *edges[1:-1], max(edges[-1], stop)])
    first, last = (next((at for at in drawn if abs(at - end) <= REACH), end) for end in (start, stop))
    edges = np.array([first, *sorted(inner + gaps), last])
    # One that is empty and far narrower than the others is the space in a double rule.
    widths, used = np.diff(edges), np.unique(edges[1:-1].searchsorted(middles))
    slivers = np.flatnonzero(widths < SLIVER * widths[used].min())
    edges = np.delete(edges, np.where(slivers < used[0], slivers, slivers + 1))
    # An empty outer row or column is none if it lacks its wall, as by the paper's edge.
    bare_first = first not in drawn and middles.min() > edges[1]
    bare_last = last not in drawn and middles.max() < edges[-2]
    return edges[int(bare_first) : len(edges) - bare_last]


def _unruled(gaps: list[float], middles: np.ndarray, rows: bool) -> np.ndarray:
    """Midway between the rows or columns, where that parts them as the gaps do."""
    own = np.searchsorted(gaps, middles)
    centres = np.array([np.median(middles[own == number]) for number in np.unique(own)])
    if len(centres) < 2:
        return centres.repeat(2)
    steps = np.diff(centres) / median_low(np.diff(centres))
    # Columns differ in width as they please, so only very even ones tell of an empty one.
    even = len(steps) > 2 and np.abs(steps / steps.round().clip(1) - 1).max() < MISFITS
    edges = evenly(centres, rows or even)
    if len(edges) == len(gaps) + 2 and (edges[1:-1].searchsorted(middles) != own).any():
        edges[1:-1] = gaps
    return edges


def misfits(grid: Grid, entries: Entries) -> np.ndarray:
    """Whether each entry lies across a separator, or is not the first number in its cell."""
    lefts, rights = grid.xs[1:-1].searchsorted(cores(entries.corners[:, ::2])).T
    rows, columns = grid.spots(entries.centres)
    numbers, second = np.flatnonzero(entries.numbers), entries.numbers.copy()
    firsts = np.unique((rows + 1j * columns)[numbers], return_index=True)[1]
    second[numbers[firsts]] = False
    return (lefts < rights) | second


def _is_table(grid: Grid, entries: Entries, walled: bool) -> bool:
    rows, columns = grid.spots(entries.centres)
    used, cells = len(np.unique(rows + 1j * columns)), np.prod(grid.shape)
    if walled:
        squared = min(grid.shape) >= SQUARES and used < FILLED / 2 * cells
        return bool(entries.numbers.any() and used >= 2 + (grid.shape[1] == 1) and cells > 1 and not squared)
    numbers = entries.numbers
    return bool(
        grid.shape[1] > 1
        and numbers.sum() >= FEWEST
        and np.bincount(columns[numbers]).max() > 1
        and used >= FILLED * cells
        and np.mean(np.bincount(columns) > 1) > 1 - FILLED
        and misfits(grid, entries).mean() <= MISFITS
    )
