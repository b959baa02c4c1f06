"""A page's runs of marks, sorted into its tables and the lines around them."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

import numpy as np

from model.reading.corners import centres
from model.reading.finder import Finds
from model.reading.formats import shape_of
from model.reading.lines import Lines
from model.reading.runs import Cells, Run
from model.reading.tables.combs import WIDEST_BOX, combed
from model.reading.tables.entries import entries_of
from model.reading.tables.flat import Flat
from model.reading.tables.grid import Grid
from model.reading.tables.regions import grids_of
from model.reading.tables.rules import Rules

# In a grid of single digits, a note is this much smaller than they are, and stands this share of a cell
# higher.
NOTE_SIZE, NOTE_RISE = 0.95, 0.11

Spot = tuple[int, int]
"""A row and a column."""


@dataclass(frozen=True, eq=False)
class Layout:
    """A page's tables."""

    flat: Flat
    grids: list[Grid]

    @classmethod
    def of(cls, runs: Sequence[Run], finds: Finds, lines: Lines, rules: Rules, size: float) -> "Layout":
        """The writing is usually of this height."""
        numbers, middles = [run for run in runs if run.is_number], finds.centres @ [1, 1j]
        written = [
            middles[[row for run in line for row in run.rows]] for line in by_line(numbers, lines).values()
        ]
        flat = Flat.of(lines.perspective, size, rules, written, _places(numbers))
        across, down = flat.walls(rules)
        entries = entries_of(runs, finds, lines, flat, down)
        grids = [
            combed(grid, entries[grid.holds(entries.centres)]) for grid in grids_of(entries, across, down)
        ]
        return cls(flat, _in_order(grids))

    def cells(self, places: np.ndarray) -> np.ndarray:
        """(n, 3) the table, row and column of each of x + iy; −1 outside the tables."""
        flat, cells = self.flat.flat(places), np.full((len(places), 3), -1)
        for number, grid in reversed(list(enumerate(self.grids))):
            own = grid.holds(flat)
            cells[own] = np.column_stack([np.full(own.sum(), number), *grid.spots(flat[own])])
        return cells

    def for_the_decoder(self, places: np.ndarray, runs: Sequence[Run]) -> Cells:
        """Of candidates at these places, after a first reading of them."""
        cells, numbers = np.unique(self.cells(places), axis=0, return_inverse=True)
        columns: dict[tuple[int, int], Counter[str]] = defaultdict(Counter)
        own: dict[tuple[int, ...], Counter[str]] = defaultdict(Counter)
        for table, contents in enumerate(self.contents(runs)):
            for (row, column), written in contents.items():
                own[table, row, column].update({shape_of(run.text) for run in written})
                columns[table, column].update(own[table, row, column])
        shapes = {
            number: columns[table, column] - own[table, row, column]
            for number, (table, row, column) in enumerate(cells.tolist(), 1)
        }
        boxes = np.array([self._box_width(table, column) for table, _, column in cells.tolist()])
        return Cells((numbers + 1) * (cells[numbers, 0] >= 0), boxes[numbers], shapes)

    def _box_width(self, table: int, column: int) -> float:
        boxes = self.grids[table].boxes
        return 0 if table < 0 or boxes is None else boxes[column] * self.flat.size

    def corners(self, grid: Grid) -> np.ndarray:
        """(rows, columns, 4) around each cell, in the picture."""
        places = self.flat.seen(grid.xs + 1j * grid.ys[:, None])
        around = np.stack([places[:-1, :-1], places[:-1, 1:], places[1:, :-1], places[1:, 1:]])
        return np.stack([around.real.min(0), around.imag.min(0), around.real.max(0), around.imag.max(0)], -1)

    def contents(self, runs: Sequence[Run]) -> list[dict[Spot, list[Run]]]:
        """For each table, what is written in each cell that is not empty."""
        contents: list[dict[Spot, list[Run]]] = [defaultdict(list) for _ in self.grids]
        for run, (table, row, column) in zip(runs, self.cells(_places(runs)).tolist(), strict=True):
            if table >= 0:
                contents[table][row, column].append(run)
        return [dict(sorted(each.items())) for each in contents]

    def notes(self, grid: Grid, cells: dict[Spot, list[Run]]) -> set[Run]:
        """Where squares hold a digit each, as in a puzzle, small writing at the top of one is a note."""
        runs = [run for each in cells.values() for run in each]
        single = np.array([len(run.rows) == 1 for run in runs], bool)
        if 2 * single.sum() <= len(runs) or np.median(np.diff(grid.xs)) > WIDEST_BOX * np.median(
            np.diff(grid.ys)
        ):
            return set()
        levels = np.interp(self.flat.flat(_places(runs)).imag, grid.ys, np.arange(len(grid.ys))) % 1
        heights = np.array([run.corners[3] - run.corners[1] for run in runs])
        high = levels < min(np.median(levels[single]), 1 / 2) - NOTE_RISE
        return {
            runs[row] for row in np.flatnonzero(high & (heights < NOTE_SIZE * np.median(heights[single])))
        }

    def lines(self, runs: Sequence[Run], lines: Lines) -> list[list[Run]]:
        """All the runs in the order of reading, with each table in whole, a row to a line."""
        places = dict(zip(runs, self.flat.flat(_places(runs)).tolist(), strict=True))
        blocks, top = [], -np.inf
        rows: dict[int, list[Run]] = {}
        for grid, cells in zip(self.grids, self.contents(runs), strict=True):
            own = [
                [run for _, each in row for run in each]
                for _, row in groupby(cells.items(), lambda cell: cell[0][0])
            ]
            blocks.append((top := max(top, grid.ys[0]), own))
            rows |= {lines.numbers[run.rows[0]]: row for row in own for run in row}
        placed = {run for _, own in blocks for row in own for run in row}
        for number, line in by_line([run for run in runs if run not in placed], lines).items():
            if row := rows.get(number):
                # What stands beside a row stays on its line.
                left = [run for run in line if places[run].real < places[row[0]].real]
                row[:] = [*left, *row, *line[len(left) :]]
            else:
                blocks.append((np.median([places[run].imag for run in line]), [line]))
        return [line for _, own in sorted(blocks, key=lambda block: block[0]) for line in own]


def _in_order(grids: Sequence[Grid]) -> list[Grid]:
    """From the top. Tables that begin side by side are read from the left."""
    tops, top, second_row = {}, -np.inf, -np.inf
    for grid in sorted(grids, key=lambda grid: grid.ys[0]):
        if grid.ys[0] > second_row:
            top, second_row = grid.ys[:2]
        tops[grid] = top
    return sorted(grids, key=lambda grid: (tops[grid], grid.xs[0]))


def by_line(runs: Sequence[Run], lines: Lines) -> dict[int, list[Run]]:
    return {number: list(line) for number, line in groupby(runs, lambda run: int(lines.numbers[run.rows[0]]))}


def _places(runs: Sequence[Run]) -> np.ndarray:
    return centres(np.array([run.corners for run in runs]).reshape(-1, 4)) @ [1, 1j]
