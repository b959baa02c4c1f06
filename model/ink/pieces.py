"""The pieces that digits are put together from: pen strokes, or blots of ink in a picture."""

from bisect import bisect_left
from collections.abc import Hashable, Iterable, Sequence
from itertools import accumulate, chain

import numpy as np

# Gaps are measured between at most this many points of each piece.
SAMPLES = 96
# How far a page may be tilted, in radians.
TILT = np.radians(17)


class Piece:
    """Never changes. Many are made for each pen move, so its measures are plain attributes."""

    def __init__(
        self,
        parts: tuple[Hashable, ...],
        places: np.ndarray,
        corners: Sequence[float],
        cut_from: Hashable = None,
    ) -> None:
        self.parts = parts
        """The strokes or blots that it stands for."""
        self.places = places
        """(n,) some places on its ink, as x + iy."""
        self.cut_from = cut_from
        """What it is a slice of, if anything."""
        self.left, self.top, self.right, self.bottom = corners
        self.width, self.height = self.right - self.left, self.bottom - self.top
        self.size = max(self.width, self.height)
        self.x, self.y = (self.left + self.right) / 2, (self.top + self.bottom) / 2

    @classmethod
    def of(cls, part: Hashable, places: np.ndarray, cut_from: Hashable = None) -> "Piece":
        """From all the places on its ink."""
        corners = [float(end(axis)) for end in (np.min, np.max) for axis in (places.real, places.imag)]
        return cls((part,), places[:: -(-len(places) // SAMPLES)].copy(), corners, cut_from)

    def overlap(self, other: "Piece") -> float:
        """How much width the two share; negative, the blank between them."""
        return min(self.right, other.right) - max(self.left, other.left)

    def box_gap(self, other: "Piece") -> float:
        """The distance between the two boxes, which `gap` is never below."""
        return max(
            self.left - other.right,
            other.left - self.right,
            self.top - other.bottom,
            other.top - self.bottom,
            0,
        )

    def gap(self, other: "Piece") -> float:
        """The distance between the two inks."""
        return float(np.abs(self.places[:, None] - other.places).min())

    def within(self, other: "Piece", distance: float) -> bool:
        return self.box_gap(other) <= distance and self.gap(other) <= distance


def joined(pieces: Sequence[Piece], cut_from: Hashable = None) -> Piece:
    if len(pieces) == 1:
        return pieces[0]
    places = np.concatenate([piece.places for piece in pieces])
    lefts, tops, rights, bottoms = zip(*[(p.left, p.top, p.right, p.bottom) for p in pieces], strict=True)
    return Piece(
        tuple(chain.from_iterable([piece.parts for piece in pieces])),
        places[:: -(-len(places) // (3 * SAMPLES))],
        (min(lefts), min(tops), max(rights), max(bottoms)),
        cut_from,
    )


def typical(heights: Iterable[float]) -> float:
    """The height of the writing: a median in which tall pieces count for more, and specks hardly."""
    ordered = sorted(heights)
    cap = 2 * ordered[-min(3, len(ordered))] + ordered[-1] / 3
    weights = list(accumulate(min(height, cap) ** 2 for height in ordered))
    return float(ordered[bisect_left(weights, weights[-1] / 2)])


def skew(points: np.ndarray, thickness: float) -> float:
    """The angle at which (n, 2) points line up best in rows of about this thickness."""

    def sharpness(angle: float) -> float:
        rows = (points[:, 1] - np.tan(angle) * points[:, 0]) * (2 / thickness)
        counts = np.convolve(np.bincount((rows - rows.min()).astype(int)), [1, 2, 1])
        return float(counts @ counts) * (1 - abs(angle) / 10)

    # Steps fine enough to turn the far end by one row, near the best of coarser ones.
    step = max(thickness / (np.ptp(points[:, 0]) + thickness), 1e-3)
    coarse = min(3 * step, TILT / 4)
    best = max(np.arange(-int(TILT / coarse), int(TILT / coarse) + 1) * coarse, key=sharpness)
    return float(max(best + np.arange(-4, 5) * coarse / 5, key=sharpness))
