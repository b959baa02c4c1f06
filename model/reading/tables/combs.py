"""Combs: rows of boxes with a digit in each, which make one number."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain, groupby, pairwise

import numpy as np

from model.reading.characters import Character
from model.reading.kinds import POINTS
from model.reading.numbers import Run, numbers_of
from model.reading.tables.grid import Grid
from model.reading.tables.ruled import Ruled

# A comb's boxes are no wider than this, in their heights.
WIDEST_BOX = 1.3
# Combs that lie on each other are like a table of single digits. They are narrower, and under one heading.
STACKED_BOX = 0.9
# At most this share of a comb's boxes seems to hold two marks.
OVERFULL = 0.15


def combed(ruled: Ruled, characters: Sequence[Character]) -> tuple[Ruled, dict[Character, int]]:
    """The grid with each comb as one column, and the number of the box of each character in a comb."""
    grid, parted = ruled.grid, ruled.parted
    spots = dict(zip(characters, grid.spots(np.array([each.centre for each in characters])), strict=True))
    walls = np.ones(grid.shape[1] + 1, bool)
    boxes: dict[Character, int] = {}
    for narrow, group in groupby(
        range(grid.shape[1]), lambda column: grid.widths[column] < WIDEST_BOX * grid.heights.max()
    ):
        columns = list(group)
        inner = slice(columns[0] + 1, columns[-1] + 1)
        rows = np.flatnonzero(parted[:, inner].any(1)).tolist()
        if not narrow or not rows:
            continue
        inside = {each: spot for each, spot in spots.items() if spot[0] in rows and spot[1] in columns}
        counts = Counter(spot for each, spot in inside.items() if each.kind not in POINTS)
        shape = np.median(grid.widths[columns]) / np.median(grid.heights[rows])
        # A number is written without a box left out, where a table has empty cells anywhere.
        unbroken = len(counts) - sum((row, column + 1) in counts for row, column in counts) <= len(
            {row for row, _ in counts}
        )
        stacked = shape < STACKED_BOX and len(rows) < grid.shape[0] and len(columns) > 2 and unbroken
        single = len(rows) == 1 and shape < WIDEST_BOX
        if (single or stacked) and counts.total() <= (1 + OVERFULL) * len(counts):
            walls[inner] = False
            boxes |= {each: column for each, (_, column) in inside.items()}
    return replace(ruled, grid=Grid(grid.corners[:, walls]), parted=parted[:, walls]), boxes


def numbers_in(comb: Sequence[Character], boxes: dict[Character, int]) -> list[Run]:
    """One, unless an empty box parts it."""
    starts = [0, *(place for place in range(1, len(comb)) if boxes[comb[place]] > boxes[comb[place - 1]] + 1)]
    # The boxes leave no doubt that the digits belong together.
    together = [replace(each, starts=0) for each in comb]
    parts = (together[start:stop] for start, stop in pairwise([*starts, len(comb)]))
    return [tuple(chain(*numbers_of(part))) for part in parts]
