"""What stands in a table's cells, on the flat page: numbers, and phrases of words."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from model.document.kinds import DIGIT
from model.reading.corners import centres, union
from model.reading.finder import Finds
from model.reading.lines import Lines
from model.reading.runs import Run
from model.reading.tables.flat import Flat, Wall

# Words this close are one phrase, in heights of the writing; and an entry takes up at least this much room.
PHRASE = 0.9


@dataclass(frozen=True, eq=False)
class Entries:
    """Each array has a row for each."""

    corners: np.ndarray
    lines: np.ndarray
    numbers: np.ndarray
    """Whether it is a number."""
    digits: np.ndarray
    """Whether it is a single digit."""
    goes_on: np.ndarray
    """Whether the decoder took it for the rest of a number that begins beyond a wall."""

    def __len__(self) -> int:
        return len(self.lines)

    def __getitem__(self, rows: np.ndarray) -> "Entries":
        return Entries(*(column[rows] for column in vars(self).values()))

    @property
    def centres(self) -> np.ndarray:
        return centres(self.corners) @ [1, 1j]


def entries_of(runs: Sequence[Run], finds: Finds, lines: Lines, flat: Flat, down: Sequence[Wall]) -> Entries:
    """Runs are cut where a wall stands between their marks. A word joins what is close beside it."""
    rows = np.array([row for run in runs for row in run.rows])
    owners = np.repeat(np.arange(len(runs)), [len(run.rows) for run in runs])
    numbers, line = np.array([run.is_number for run in runs])[owners], lines.numbers[rows]
    corners = _flat_corners(finds[rows], flat)

    # These are for each mark and the next.
    same_run, walled = np.diff(owners) == 0, _walled(corners, down)
    spaced = np.diff(centres(corners)[:, 0]) > PHRASE
    # Digits that stand as far apart without a wall as with one are in a comb of which few walls show.
    open_comb = np.isin(owners[1:], owners[1:][same_run & spaced & ~walled])
    close = corners[1:, 0] - corners[:-1, 2] < PHRASE * np.minimum(finds.size[rows[1:]] / flat.size, 1)
    phrase = (np.diff(line) == 0) & close & ~(numbers[1:] & numbers[:-1])
    joined = np.where(walled, same_run & open_comb & spaced, same_run | phrase)

    firsts = np.append(0, np.flatnonzero(~joined) + 1)
    boxes = np.array(list(map(union, np.split(corners, firsts[1:]))))
    boxes[:, ::2] += (PHRASE - np.diff(boxes[:, ::2])).clip(0) / 2 * [-1, 1]
    mostly_numbers = np.add.reduceat(np.where(numbers, 1, -1), firsts) > 0
    digits = np.array([kind == DIGIT for run in runs for kind in run.kinds])[firsts]
    alone = np.diff(firsts, append=len(rows)) == 1
    return Entries(boxes, line[firsts], mostly_numbers, digits & alone, np.append(False, same_run)[firsts])


def _flat_corners(finds: Finds, flat: Flat) -> np.ndarray:
    places = finds.centres @ [1, 1j]
    middles = flat.flat(places).view(float).reshape(-1, 2)
    halves = finds.extents / (2 * flat.size * flat.perspective.scale(places)[:, None])
    return np.hstack([middles - halves, middles + halves])


def _walled(corners: np.ndarray, down: Sequence[Wall]) -> np.ndarray:
    """Whether a wall stands between each mark and the next, clear of the middle halves of both."""
    (xs, ys), walled = centres(corners).T, np.zeros(len(corners) - 1, bool)
    after, before = (xs + corners[:, 2])[:-1] / 2, (xs + corners[:, 0])[1:] / 2
    for at, top, bottom in down:
        walled |= (after < at) & (at < before) & (top < ys[1:]) & (ys[1:] < bottom)
    return walled
