"""Rules that cross each other → the frames that may hold a table."""

from collections.abc import Iterator, Sequence
from statistics import median_low

import numpy as np

from model.reading.tables.flat import ONE_WALL, REACH, Wall
from model.reading.tables.separators import DOUBLE


def frames_of(across: Sequence[Wall], down: Sequence[Wall]) -> Iterator[np.ndarray]:
    """Their corners."""
    if not across or not down:
        return
    level, upright = np.array(across), np.array(down)
    (ys, lefts, rights), (xs, tops, bottoms) = level.T[..., None], upright.T
    meet = (lefts - REACH < xs) & (xs < rights + REACH) & (tops - REACH < ys) & (ys < bottoms + REACH)
    free = meet.any(1)
    while free.any():
        # All that hang together with the first. SciPy's graphs would take longer to load than this to run.
        rows = np.arange(len(level)) == free.argmax()
        while (rows != (rows := meet[:, meet[rows].any(0)].any(1))).any():
            pass
        free &= ~rows
        if rows.sum() + (columns := meet[rows].any(0)).sum() > 2:
            yield from _divided(level[rows], upright[columns])


def _divided(level: np.ndarray, upright: np.ndarray) -> Iterator[np.ndarray]:
    """Where no inner wall runs through a row, one frame ends."""
    left, right = _ends(upright[:, 0], level)
    top, bottom = _ends(level[:, 0], upright)
    edges = np.unique([top, *level[:, 0], bottom])
    edges = edges[np.append(True, np.diff(edges) > ONE_WALL)]
    if len(edges) < 2:
        return
    heights, middles = np.diff(edges), (edges[:-1] + edges[1:])[:, None] / 2
    beside = (upright[:, 1] < middles) & (middles < upright[:, 2])
    inner = (upright[:, 0] > left + REACH) & (upright[:, 0] < right - REACH)
    walls = beside[:, inner].sum(1)
    divided = (walls > 0) | ~inner.any()
    # Between rows with the same walls, a low row heads a section of the table, or is the space between two.
    section = (heights < DOUBLE[0] * median_low(heights)) & (beside.sum(1) > 1)
    alike = (np.minimum(walls[:-2], walls[2:]) > 1) & (np.abs(walls[:-2] - walls[2:]) <= 1)
    divided[1:-1] |= (section | (heights < 1))[1:-1] & alike
    for start, stop in np.flatnonzero(np.diff(divided, prepend=False, append=False)).reshape(-1, 2):
        yield np.array([left, edges[start], right, edges[stop]])


def _ends(places: np.ndarray, others: np.ndarray) -> tuple[float, float]:
    """The outermost of these walls; or, if the walls that cross them go on, where most of those end."""
    ends = others[:, 1:]
    start, stop = np.quantile(ends, 1 / 2, 0, weights=np.diff(ends).repeat(2, 1), method="inverted_cdf")
    first, last = places.min(), places.max()
    return start if start < first - REACH else first, stop if stop > last + REACH else last
