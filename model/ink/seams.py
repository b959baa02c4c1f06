"""Where touching digits might be cut apart."""

import numpy as np

from model.ink.blots import Blot

# Seams are sought on a grid this many cells high.
ROWS = 24
# A step sideways costs as much as this much ink. Less lets seams wind round a digit instead of leaving it.
SWERVE = 0.25
# The inside of a digit costs as much as this much ink.
INSIDE = 0.4
# Seams lie at least this many cells apart, and from the ends.
APART = 3
# Neighbouring slices share about this many cells to each side of their seam.
SHARED = 2


def slices(blot: Blot, height: float) -> list[Blot]:
    """The blot, cut from top to bottom along the paths that cross least ink, left to right."""
    cell = height / ROWS
    rows, columns = (((at - at.min()) / cell).astype(int) for at in (blot.rows, blot.columns))
    ink = np.zeros((rows.max() + 1, columns.max() + 1))
    np.add.at(ink, (rows, columns), blot.cover / (255 * cell**2))
    # Digits meet where the outline pinches in from above and below, so the inside of a digit costs too.
    ink += INSIDE * ((ink.cumsum(0) > 0) & (ink[::-1].cumsum(0)[::-1] > 0))
    middle = len(ink) // 2
    up, down = _paths(ink[: middle + 1]), _paths(ink[middle:][::-1])
    costs, seams = up[0] + down[0] - ink[middle], np.vstack([up[1], down[1][-2::-1]])

    chosen: list[int] = []
    for start in np.argsort(costs, kind="stable"):
        inside = APART <= seams[:, start].mean() < ink.shape[1] - APART
        if inside and all(np.abs(seams[:, start] - seams[:, other]).mean() >= APART for other in chosen):
            chosen.append(start)
    chosen = chosen[: 1 + 5 * ink.shape[1] // ROWS]
    # Slices overlap a little, since touching digits share the stroke where they meet.
    first, last = (
        (columns[:, None] + reach > seams[:, chosen][rows]).sum(1) for reach in (1 - SHARED, SHARED)
    )
    return [blot[(first <= number) & (number <= last)] for number in np.unique(first)]


def _paths(ink: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The cheapest path from the first row to each cell of the last: its cost, and its columns."""
    columns = np.arange(ink.shape[1])
    options = (columns + np.array([[0], [-1], [1]])).clip(0, columns[-1])
    costs, paths = ink[0], columns[None]
    for row in ink[1:]:
        offers = costs[options] + np.array([[0], [SWERVE], [SWERVE]])
        costs, paths = offers.min(0) + row, np.vstack([paths[:, options[offers.argmin(0), columns]], columns])
    return costs, paths
