"""A table as it stands on a page, before its digits are voted on."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from statistics import median

import numpy as np

from model.reading.characters import Character
from model.reading.fan import Fan
from model.reading.kinds import DIGIT, LETTER, POINTS, WORD
from model.reading.numbers import WIDEST_BLANK, Run, raised
from model.reading.tables.grid import Grid, Spot

# In an empty cell, a mark this present is read if its height is within this factor of the writing's.
EXPECTED, ALIKE = 0.3, 1.4


@dataclass(frozen=True, eq=False)
class Layout:
    grid: Grid
    cells: dict[Spot, list[Run]]
    """What is written in each cell that is not empty."""
    notes: set[Run] = field(default_factory=set)
    """Those of the cells' runs that stand small in a corner, and are not their cell's value."""
    unsure: set[Spot] = field(default_factory=set)
    """Cells into which a number of another cell reaches."""

    @property
    def lines(self) -> list[list[Run]]:
        lines: dict[int, list[Run]] = {}
        for spot in sorted(self.cells):
            lines.setdefault(spot[0], []).extend(self.cells[spot])
        return list(lines.values())

    @property
    def characters(self) -> set[Character]:
        return {each for runs in self.cells.values() for run in runs for each in run}

    def expects(self, faint: Sequence[Character]) -> list[Character]:
        """Those that stand in an empty cell as a digit would: of the usual height, and clear of the walls."""
        size = median(each.size for each in self.characters)
        likely = [
            each for each in faint if each.presence > EXPECTED and 1 / ALIKE < each.height / size < ALIKE
        ]
        places = np.array([each.centre for each in likely], complex)
        low, high = (self.grid.spots(places + side * size * (0.1 + 0.3j)) for side in (-1, 1))
        spots = zip(likely, low, high, strict=True)
        return [
            each for each, one, other in spots if one == other and min(one) >= 0 and one not in self.cells
        ]


def centre(run: Run) -> complex:
    return (run[0].centre + run[-1].centre) / 2 + (run[-1].width - run[0].width) / 4


def level(line: Sequence[Run], fan: Fan) -> float:
    return float(np.median(fan.flat(np.array(list(map(centre, line)))).imag))


def is_number(run: Run) -> bool:
    """Whether more of it is digits than letters."""
    return sum(each.width * ((each.kind == DIGIT) - (each.kind in (LETTER, WORD))) for each in run) > 0


def in_one_cell(runs: list[Run]) -> list[Run]:
    """A cell mostly holds one number, so a blank in it is only wide. The finder's word stays, as a doubt."""
    ordered = sorted(runs, key=lambda run: centre(run).real)
    joined = ordered[:1]
    for before, run in pairwise(ordered):
        if _adjoin(before[-1], run[0]):
            joined[-1] = (*joined[-1], *run)
        else:
            joined.append(run)
    stacked = np.ptp([centre(run).imag for run in joined]) > joined[0][0].size
    return sorted(joined, key=lambda run: centre(run).imag) if stacked else joined


def _adjoin(before: Character, after: Character) -> bool:
    return (
        before.kind in (DIGIT, "-", *POINTS)
        and after.kind in (DIGIT, *POINTS)
        and abs(after.centre.imag - before.centre.imag) < 0.6 * before.size
        and after.corners[0] - before.corners[2] < WIDEST_BLANK * before.size
        and not raised(after, before)
    )
