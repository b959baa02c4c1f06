"""Pieces → lines of writing."""

from bisect import bisect_left
from dataclasses import dataclass
from statistics import fmean, median

import numpy as np

from model.ink.pieces import Piece, skew, typical

# Lengths are in heights of the writing. A piece this high can carry a line; a lower one joins the nearest.
TALL = 0.5
# Lines are traced through pieces this high: lower ones may be the upper or lower half of a digit.
GUIDE = 0.7
# A piece joins a line whose middle is within this of its own.
# More follows wavier lines, and mixes close ones.
WAVER = 0.6
# A low piece further than this from all others is a speck, or starts smaller writing if it is this high.
REACH = 1.5
SMALLER_WRITING = 0.28
# A page is set straight if it is tilted by more than this, in radians, as this many pieces show.
LEAST_TILT = 0.06
TILT_WITNESSES = 4


@dataclass(frozen=True, eq=False)
class Line:
    pieces: list[Piece]
    """Left to right."""
    carriers: list[Piece]
    """The tall ones, by their middles from left to right."""
    height: float

    def around(self, piece: Piece, count: int) -> list[Piece]:
        """The other carriers next to the piece: up to `count` on each side."""
        at = bisect_left(self.carriers, piece.x, key=lambda other: other.x)
        return [other for other in self.carriers[max(at - count, 0) : at + count] if other is not piece]

    def band(self, piece: Piece) -> tuple[float, float]:
        """The top and the bottom of the writing around the piece."""
        nearest = sorted(self.around(piece, 2), key=lambda other: abs(other.x - piece.x))[:2]
        return fmean(other.top for other in nearest), fmean(other.bottom for other in nearest)


def tilt(pieces: list[Piece]) -> float:
    """The angle of the lines of writing; 0 unless they plainly slope."""
    if len(pieces) < TILT_WITNESSES:
        return 0
    height = typical(piece.height for piece in pieces)
    middles = np.array([(piece.x, piece.y) for piece in pieces if piece.height > 0.6 * height])
    if len(middles) < TILT_WITNESSES or np.ptp(middles[:, 0]) < 2 * height:
        return 0
    angle = skew(middles, height / 3)
    return angle if abs(angle) > LEAST_TILT else 0


def find_lines(pieces: list[Piece]) -> list[Line]:
    """Top to bottom. Specks that belong to no line are left out."""
    lines: list[Line] = []
    least = 0.0
    while pieces and (height := typical(piece.height for piece in pieces)) >= least:
        least = least or SMALLER_WRITING * height
        rows = _rows([piece for piece in pieces if piece.height >= GUIDE * height])
        low = [piece for piece in pieces if piece.height < GUIDE * height]
        extras, pieces = _nearest_rows(low, rows, height)
        for row, extra in zip(rows, extras, strict=True):
            own = typical(piece.height for piece in row)
            # By where each begins, as a 5's bar may reach over the next digit.
            ordered = sorted(row + extra, key=lambda piece: piece.left + min(piece.width / 2, 0.3 * own))
            carriers = row + [piece for piece in extra if piece.height >= (TALL + 0.1) * own]
            carriers.sort(key=lambda piece: piece.x)
            lines.append(Line(ordered, carriers, max(own, max(piece.width for piece in row) / 20) or 1))
    return sorted(lines, key=lambda line: median(piece.y for piece in line.carriers))


def _rows(pieces: list[Piece]) -> list[list[Piece]]:
    """Follow each row from left to right, by the middle and the height of its latest pieces."""
    rows: list[list[Piece]] = []
    middles, heights = np.full(len(pieces), np.inf), np.ones(len(pieces))
    for piece in sorted(pieces, key=lambda piece: piece.left):
        known = slice(len(rows) + 1)
        misses = np.abs(middles[known] - piece.y) / np.maximum(heights[known], piece.height)
        if misses[number := int(misses.argmin())] > WAVER:
            number = len(rows)
            rows.append([])
        rows[number].append(piece)
        latest = rows[number][-3:]
        middles[number] = fmean([other.y for other in latest])
        heights[number] = fmean([other.height for other in latest]) or 1
    return rows


def _nearest_rows(
    low: list[Piece], rows: list[list[Piece]], height: float
) -> tuple[list[list[Piece]], list[Piece]]:
    """The low pieces that go with each row, and those that go with none."""
    extras: list[list[Piece]] = [[] for _ in rows]
    if not low:
        return extras, []
    strays: list[Piece] = []
    owners = [number for number, row in enumerate(rows) for _ in row]
    left, top, right, bottom = np.array([(p.left, p.top, p.right, p.bottom) for row in rows for p in row]).T
    for piece in low:
        across = np.maximum(left - piece.right, piece.left - right).clip(0)
        down = np.maximum(top - piece.bottom, piece.top - bottom).clip(0)
        distances = across + 4 * down + np.abs((top + bottom) / 2 - piece.y) / 4
        best = distances.argmin()
        if piece.height < SMALLER_WRITING * height:
            belongs = distances[best] <= REACH * height
        else:
            belongs = down[best] < 0.4 * (GUIDE * height - piece.height) + 0.05 * height and (
                top[best] < piece.y < bottom[best] or across[best] < height / 2
            )
        (extras[owners[best]] if belongs else strays).append(piece)
    return extras, strays
