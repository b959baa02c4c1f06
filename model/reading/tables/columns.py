"""The columns in which lines of writing stand. Lengths are in heights of the writing."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median

import numpy as np

from model.reading.fan import Fan, best_fan, swapped
from model.reading.numbers import Run
from model.reading.tables.layout import is_number

Line = Sequence[Run]

# Columns may lean this many radians, once the rows are level, and their numbers stray by about this much.
MOST_LEAN, STRAY = 0.4, 0.45
# A word this close to something else is part of one phrase with it; and digits this close, of one number.
PHRASE, THOUSANDS = 1.1, 0.65
# An entry takes up at least this much of its column, however narrow its digits.
NARROWEST = 0.9
# Two columns are apart if the entries between them are fewer than this share of those in the emptier one.
GUTTER = 0.34


@dataclass(frozen=True, eq=False)
class Columns:
    entries: list[list[Run]]
    """Numbers and phrases. Each of the arrays but the last has a row for each."""
    rows: np.ndarray
    columns: np.ndarray
    numbers: np.ndarray
    """Whether it is a number, and no phrase."""
    reaches: np.ndarray
    """(entries, columns) whether it covers the middle of a column that is not its own."""
    cores: np.ndarray
    """(columns, 2) the usual left and right of each."""
    lean: Fan
    """What the columns follow, once the lines' fan is flat, and x and y are `swapped`."""

    @classmethod
    def of(cls, lines: Sequence[Line], fan: Fan, size: float) -> "Columns":
        phrased = [entries_of(line, size) for line in lines]
        entries = [entry for line in phrased for entry in line]
        rows = np.repeat(np.arange(len(lines)), list(map(len, phrased)))
        numbers = np.array([all(map(is_number, entry)) for entry in entries])
        heading = (rows == 0) & (2 * numbers[rows == 0].sum() < len(phrased[0])) & numbers[rows > 0].any()
        # Phrases make a column only on lines that also hold numbers.
        body = (np.isin(rows, rows[numbers]) | ~numbers.any()) & ~heading
        outer = ((entry[0][0], entry[-1][-1]) for entry in entries)
        ends = [(first.centre - first.width / 2, last.centre + last.width / 2) for first, last in outer]
        places = swapped(fan.flat(np.array(ends)))
        # Columns are set flush left, centred or flush right.
        anchors = places[body, 0], places[body].mean(1), places[body, 1]
        lean = max((best_fan(each, STRAY * size, MOST_LEAN) for each in anchors), key=lambda fit: fit[1])[0]
        left, right = lean.flat(places).imag.T
        middles, halves = (left + right) / 2, np.maximum(right - left, NARROWEST * size) / 2
        cores = _cores((middles - halves)[body], (middles + halves)[body], rows[body], numbers[body], size)
        spans = np.column_stack([left, right])
        # Headings beyond the columns that are in use stand over empty ones.
        if (spare := heading.sum() - len(cores)) > 0:
            room = _apart(spans[heading], cores).min(1)
            farthest = np.argsort(-room)[:spare]
            cores = np.sort(np.concatenate([cores, spans[heading][farthest[room[farthest] > 0]]]), 0)
        columns = (np.abs(middles[:, None] - cores.mean(1)) + 3 * _apart(spans, cores)).argmin(1)
        reaches = (left[:, None] < cores.mean(1)) & (cores.mean(1) < right[:, None])
        reaches[np.arange(len(entries)), columns] = False
        return cls(entries, rows, columns, numbers, reaches, cores, lean)

    @property
    def misfits(self) -> np.ndarray:
        """Whether each entry reaches into another column, or is the second number in its cell."""
        second = (np.diff(self.rows) == 0) & (np.diff(self.columns) == 0) & self.numbers[1:]
        return self.reaches.any(1) | np.append(False, second & self.numbers[:-1])

    def lines(self, kept: np.ndarray) -> list[Line]:
        """With only these of the entries."""
        lines: dict[int, list[Run]] = {}
        for number in np.flatnonzero(kept).tolist():
            lines.setdefault(self.rows[number], []).extend(self.entries[number])
        return list(lines.values())


def entries_of(line: Line, size: float) -> list[list[Run]]:
    entries = [[line[0]]]
    for run in line[1:]:
        before = entries[-1][-1]
        most = THOUSANDS if is_number(before) and is_number(run) else PHRASE
        if run[0].corners[0] - before[-1].corners[2] < most * size:
            entries[-1].append(run)
        else:
            entries.append([run])
    return entries


def _apart(spans: np.ndarray, cores: np.ndarray) -> np.ndarray:
    """(spans, cores) the blank between each two."""
    return np.maximum(cores[:, 0] - spans[:, 1:], spans[:, :1] - cores[:, 1]).clip(0)


def _cores(
    left: np.ndarray, right: np.ndarray, rows: np.ndarray, numbers: np.ndarray, size: float
) -> np.ndarray:
    xs = np.arange(left.min(), right.max() + size, size / 6)
    depths = np.sort(left).searchsorted(xs, "right") - np.sort(right).searchsorted(xs)
    gutters, peak, valley, lowest = [], 0, 0.0, np.inf
    for x, depth in zip(xs.tolist(), depths.tolist(), strict=True):
        if lowest <= GUTTER * min(peak, depth) and depth:
            gutters.append(valley)
            peak, lowest = depth, np.inf
        elif depth > peak:
            peak, lowest = depth, np.inf
        elif depth < lowest:
            valley, lowest = x, depth
    middles = (left + right) / 2
    columns = np.searchsorted(gutters, middles)
    first, *others = (np.flatnonzero(columns == column) for column in np.unique(columns))
    step = median(np.diff(middles)[np.diff(rows) == 0].tolist() or [0])
    groups = [first]
    for group in others:
        # Two that are close, and hardly ever both used in one row, are one ragged column.
        both = np.concatenate([groups[-1], group])
        close = np.median(middles[group]) - np.median(middles[groups[-1]]) < step / 2
        ragged = close and np.isin(rows[group], rows[groups[-1]]).sum() <= len(both) / 7
        # Words that only some rows have beside other words are the ends of longer phrases.
        if ragged or (numbers[both].mean() < 0.3 and len(group) < 0.6 * (np.ptp(rows) + 1)):
            groups[-1] = both
        else:
            groups.append(group)
    return np.array([(np.median(left[group]), np.median(right[group])) for group in groups])
