"""Rules that cross each other → grids. Lengths are in heights of the writing."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import compress, groupby

import numpy as np

from model.reading.fan import Fan, swapped
from model.reading.tables.grid import Grid
from model.reading.tables.rules import Rule

# Rules meet if they stop short of each other by less than this.
REACH = 0.45
# Rules closer than this are one wall: a double line, or the pieces of a broken one.
ONE_WALL = 0.55
# A rule whose slope differs from its fellows' by more than this is a stroke of something else.
ASKEW = 0.2
# Rules that overhang the last wall by this much hold a row or column that has no outer wall.
OVERHANG = 0.9
# A wall stands beside a cell if it is drawn along this share of it.
DRAWN = 0.5
# A wall parts a whole table if it stands beside this share of the cells. Less lets in underlining.
THROUGHOUT = 0.34


@dataclass(frozen=True, eq=False)
class Ruled:
    grid: Grid
    parted: np.ndarray
    """(rows, columns + 1) whether each upright wall is drawn in each row."""
    framed: tuple[bool, bool, bool, bool]
    """Whether the left, top, right and bottom walls are drawn."""


@dataclass(frozen=True, eq=False)
class _Wall:
    path: np.ndarray
    drawn: np.ndarray
    """The x of each place at which it was seen, in order."""

    def beside(self, xs: np.ndarray, step: float) -> np.ndarray:
        """Whether it is drawn between each two of these."""
        return np.diff(self.drawn.searchsorted(xs)) * step > DRAWN * np.diff(xs)


def grids_of(across: Sequence[Rule], down: Sequence[Rule], size: float) -> Iterator[Ruled]:
    if not across or not down:
        return
    meet = _meetings(across, down, REACH * size)
    free = meet.any(1)
    while free.any():
        rows = np.arange(len(across)) == free.argmax()
        while (rows != (rows := meet[:, meet[rows].any(0)].any(1))).any():
            pass
        free &= ~rows
        columns = meet[rows].any(0)
        if rows.sum() + columns.sum() > 2:
            yield from _grids(list(compress(across, rows)), list(compress(down, columns)), size)


def _meetings(across: Sequence[Rule], down: Sequence[Rule], reach: float) -> np.ndarray:
    """(across, down) whether they touch."""
    start, stop = np.array([rule.ends for rule in across]).T[..., None]
    top, foot = swapped(np.array([rule.ends for rule in down])).T
    way, fall = (stop - start) / np.abs(stop - start), (foot - top) / np.abs(foot - top)
    turn = (np.conj(way) * fall).imag.clip(0.1)
    along, below = ((np.conj(top - start) * each).imag / turn for each in (fall, way))
    return (
        (np.minimum(along, below) > -reach)
        & (along < np.abs(stop - start) + reach)
        & (below < np.abs(foot - top) + reach)
    )


def _grids(across: list[Rule], down: list[Rule], size: float) -> Iterator[Ruled]:
    """Of rules that hang together. Where no upright wall runs through a row, one table ends."""
    step = float(np.median(np.diff(across[0].places.real)))
    rows, columns = _walls(across, down, size), _walls(down, across, size)
    if min(len(rows), len(columns)) < 2:
        return
    corners = Grid.between([wall.path for wall in rows], [wall.path for wall in columns]).corners
    level = np.array([wall.beside(xs, step) for wall, xs in zip(rows, corners.real, strict=True)])
    upright = np.array([wall.beside(ys, step) for wall, ys in zip(columns, corners.imag.T, strict=True)]).T
    widths, heights = Grid(corners).widths, Grid(corners).heights
    divided = [len(columns) == 2 or bool(walls[1:-1].any()) for walls in upright]
    # A row that spans the table, between rows with the same walls, heads a section of it.
    for row in range(1, len(upright) - 1):
        walls = np.flatnonzero(upright[row - 1])
        alike = divided[row - 1] and np.array_equal(upright[row - 1], upright[row + 1])
        divided[row] |= bool(alike and upright[row, walls[[0, -1]]].all())
    for is_table, group in groupby(range(len(divided)), divided.__getitem__):
        band = np.array(list(group))
        if not is_table:
            continue
        lines = np.append(band, band[-1] + 1)
        xs = _throughout(upright[band].T, heights[band], level[lines].sum(0) >= min(2, len(band)))
        if len(xs) < 2:
            continue
        within = slice(xs[0], xs[-1])
        ys = lines[_throughout(level[lines, within], widths[within], upright[np.ix_(band, xs)].any(1))]
        if len(ys) > 1:
            parted = np.logical_or.reduceat(upright[: ys[-1], xs], ys[:-1])
            sides = columns[xs[0]], rows[ys[0]], columns[xs[-1]], rows[ys[-1]]
            left, top, right, bottom = (len(wall.drawn) > 0 for wall in sides)
            yield Ruled(Grid(corners[np.ix_(ys, xs)]), parted, (left, top, right, bottom))


def _throughout(beside: np.ndarray, lengths: np.ndarray, crossed: np.ndarray) -> np.ndarray:
    """Which walls count: those that are drawn far enough, and the two that close the `crossed` cells."""
    kept = beside @ lengths > THROUGHOUT * lengths.sum()
    if len(cells := np.flatnonzero(crossed)):
        kept[[cells[0], cells[-1] + 1]] = True
    return np.flatnonzero(kept)


def _walls(rules: list[Rule], others: list[Rule], size: float) -> list[_Wall]:
    """From the top. The first and the last may be unseen, where only the `others` show the table's end."""
    fan, rules = _fan(rules)
    flats = sorted((fan.flat(rule.places) for rule in rules), key=lambda flat: flat.imag.mean())
    groups = [flats[0]]
    for flat in flats[1:]:
        if flat.imag.mean() - groups[-1].imag.mean() < ONE_WALL * size:
            groups[-1] = np.concatenate([groups[-1], flat])
        else:
            groups.append(flat)
    ends = fan.flat(swapped(np.array([rule.ends for rule in others])))
    everything = np.concatenate([*groups, ends.ravel()]).real
    xs = np.arange(everything.min() - 2 * size, everything.max() + 3 * size, size)
    walls = [
        _Wall(fan.seen(xs + 1j * np.interp(xs, flat.real, flat.imag)), np.sort(fan.seen(flat).real))
        for flat in map(np.sort, groups)
    ]
    first, last = groups[0].imag.mean(), groups[-1].imag.mean()
    tops, feet = ends.imag.T
    tops, feet = (
        tops[(tops < first + REACH * size) & (feet > first)],
        feet[(feet > last - REACH * size) & (tops < last)],
    )
    if len(tops) and (top := np.median(tops)) < first - OVERHANG * size:
        walls.insert(0, _Wall(fan.seen(xs + 1j * top), np.zeros(0)))
    if len(feet) and (foot := np.median(feet)) > last + OVERHANG * size:
        walls.append(_Wall(fan.seen(xs + 1j * foot), np.zeros(0)))
    return walls


def _fan(rules: list[Rule]) -> tuple[Fan, list[Rule]]:
    """The one that the long rules follow, and the rules that follow it."""
    start, stop = np.array([rule.ends for rule in rules]).T
    lengths, middles = np.abs(stop - start), (start + stop) / 2
    middle = complex(np.average(middles, weights=lengths))
    angle = float(np.angle((stop - start) @ lengths))
    slopes, levels = np.tan(np.angle(stop - start) - angle), Fan(middle, angle).flat(middles).imag
    weights, reach = lengths / lengths.max(), np.ptp(levels) + lengths.max() / 4
    terms = np.c_[np.ones(len(rules)), levels / reach]
    for _ in range(3):
        # The last row holds the spread to 0 where too few rules tell it.
        fit = np.linalg.lstsq(np.r_[terms * weights[:, None], [[0, 0.05]]], np.r_[slopes * weights, 0])[0]
        misses = np.abs(slopes - terms @ fit)
        weights = lengths / lengths.max() / np.hypot(1, misses / 0.02)
    kept = misses <= max(ASKEW, misses.min())
    return Fan(middle, angle + float(fit[0]), float(fit[1] / reach)), list(compress(rules, kept))
