"""A table as it stands on a page, before its digits are voted on."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np

from model.reading.characters import Character
from model.reading.fan import Fan
from model.reading.kinds import DIGIT, LETTER, POINTS, WORD
from model.reading.numbers import WIDEST_BLANK, Run, raised
from model.reading.tables.grid import Grid, Spot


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
