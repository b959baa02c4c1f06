"""What parts a table's rows, or its columns: rules and gaps, weighed together.

All is written for columns, on the flat page. For rows, x and y change places.
"""

from collections.abc import Sequence
from statistics import median_low

import numpy as np

from model.reading.tables.flat import ONE_WALL, Wall

# A rule parts a whole table if it is drawn along this share of it. Less lets in underlining.
THROUGHOUT = 0.34
# Gaps are tried at steps of this many heights of the writing.
STEP = 0.1
# A step of about twice the usual one has an empty row in it. A longer one ends the table.
DOUBLE = 1.65, 2.5


def separators(
    spans: np.ndarray,
    lanes: np.ndarray,
    numbers: np.ndarray,
    walls: Sequence[Wall],
    along: tuple[float, float],
    rows: bool,
) -> tuple[list[float], list[float]]:
    """Those that are drawn, and those that only gaps show. The table reaches so far `along` the walls.

    Each entry has a (left, right) span and a lane, which is its row, and is a number or not. Neighbours in a
    lane ask for a separator between them, and an entry objects to one that runs through it.
    """
    middles, count = spans.mean(1), len(np.unique(lanes[numbers]))
    order = np.lexsort((middles, lanes))
    one, other = (each[np.diff(lanes[order]) == 0] for each in (order[:-1], order[1:]))
    asks = np.column_stack([spans[one, 1], spans[other, 0]])
    between = np.column_stack([middles[one], middles[other]])
    drawn = [
        at
        for at in _long(walls, *along)
        if _covering(cores(spans[numbers]), at) <= _covering(between, at) + (count > 1)
    ]

    bands, gaps = np.searchsorted(drawn, middles), []
    # A phrase that has its row to itself heads a section, and may run across the columns.
    counted = numbers | rows | (np.bincount(lanes)[lanes] > 1)
    for band in np.unique(bands[counted]).tolist():
        own, asking = spans[(bands == band) & counted], (bands[one] == band) & (bands[other] == band)
        # A bill has rules above and below its rows, and none between them.
        tall = rows and np.ptp(own) > DOUBLE[1] and (asking & numbers[one] & numbers[other]).any()
        if tall or (bands == band).all():
            gaps += _gaps(np.concatenate([asks[asking], _clear(own, STEP if rows else ONE_WALL)]), own, 1)
        else:
            # Between rules, two lines of a heading are no reason for more separators.
            gaps += _gaps(asks[asking & (numbers[one] | numbers[other])], own, max(2, THROUGHOUT * count))
    return drawn, sorted(gaps)


def cores(spans: np.ndarray) -> np.ndarray:
    """Without their ends, by which they may hang over a separator."""
    return spans + np.minimum(np.diff(spans) / 2, ONE_WALL) * [1, -1]


def _long(walls: Sequence[Wall], start: float, stop: float) -> list[float]:
    lengths: dict[float, float] = {}
    for wall in sorted(walls, key=lambda wall: wall.start - wall.stop):
        at = next((at for at in lengths if abs(at - wall.at) < ONE_WALL), wall.at)
        lengths[at] = lengths.get(at, 0) + max(min(wall.stop, stop) - max(wall.start, start), 0)
    return sorted(at for at, length in lengths.items() if length > THROUGHOUT * (stop - start))


def _clear(spans: np.ndarray, least: float) -> np.ndarray:
    """The blanks that run through all the rows."""
    lefts, rights = np.sort(spans, 0).T
    return np.column_stack([rights[:-1], lefts[1:]])[lefts[1:] - rights[:-1] > least]


def _gaps(asks: np.ndarray, spans: np.ndarray, least: float) -> list[float]:
    """Again and again, the middle of the stretch that answers the most asks, against twice its objections."""
    places = np.arange(spans.min(), spans.max(), STEP)
    objections, found = 2 * _covering(spans, places), []
    while len(asks) and (worth := _covering(asks, places) - objections).max() >= least:
        first = int(worth.argmax())
        length = int(np.append(worth[first:] < worth[first], True).argmax())
        found.append(at := float(places[first : first + length].mean()))
        asks = asks[(asks.mean(1) != at) & ((asks[:, 0] > at) | (asks[:, 1] < at))]
        # A neighbour that pokes into the gap wants no separator of its own.
        asks = asks[np.abs(asks - at).min(1) > ONE_WALL / 2]
    return found


def _covering(spans: np.ndarray, places: np.ndarray | float) -> np.ndarray:
    """How many of the spans hold each place."""
    lefts, rights = np.sort(spans[spans[:, 0] <= spans[:, 1]], 0).T
    return lefts.searchsorted(places, "right") - rights.searchsorted(places)


def evenly(middles: np.ndarray, empty: bool) -> np.ndarray:
    """Separators midway between these rows and around them. A double step holds an `empty` row, if it may."""
    steps = np.diff(middles)
    usual = median_low(steps)
    double = empty & (steps > DOUBLE[0] * usual) & (steps < DOUBLE[1] * usual)
    numbers = np.cumsum([0, *(1 + double)])
    edges = np.interp(np.arange(numbers[-1] + 2) - 1 / 2, numbers, middles)
    edges[[0, -1]] += edges[[0, -1]] - edges[[1, -2]]
    return edges
