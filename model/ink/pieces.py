"""The pieces that digits are put together from: pen strokes, or blots of ink in a picture."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

# Gaps are measured between at most this many points of each piece.
SAMPLES = 96
# How far a page may be tilted, in radians.
TILT = np.radians(17)


@dataclass(frozen=True, eq=False)
class Piece:
    parts: tuple[Hashable, ...]
    """The strokes or blots that it stands for."""
    points: np.ndarray
    """(n, 2) x and y of places on its ink."""
    left: float
    top: float
    right: float
    bottom: float
    cut_from: frozenset[Hashable] = frozenset()
    """The parts that it is a slice of, if any."""

    @classmethod
    def of(cls, parts: tuple[Hashable, ...], points: np.ndarray) -> "Piece":
        return cls(
            parts, points[:: -(-len(points) // SAMPLES)], *points.min(0).tolist(), *points.max(0).tolist()
        )

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def size(self) -> float:
        return max(self.width, self.height)

    @property
    def x(self) -> float:
        return (self.left + self.right) / 2

    @property
    def y(self) -> float:
        return (self.top + self.bottom) / 2

    def overlap(self, other: "Piece") -> float:
        """How much width the two share; negative, the blank between them."""
        return min(self.right, other.right) - max(self.left, other.left)

    def box_gap(self, other: "Piece") -> float:
        """The distance between the two boxes, which `gap` is never below."""
        return max(-self.overlap(other), self.top - other.bottom, other.top - self.bottom, 0)

    def gap(self, other: "Piece") -> float:
        """The distance between the two inks."""
        return float(np.abs(self._places[:, None] - other._places).min())

    def within(self, other: "Piece", distance: float) -> bool:
        return self.box_gap(other) <= distance and self.gap(other) <= distance

    @cached_property
    def _places(self) -> np.ndarray:
        return self.points[:, 0] + 1j * self.points[:, 1]


def joined(pieces: Iterable[Piece]) -> Piece:
    first, *others = every = list(pieces)
    if not others:
        return first
    points = np.concatenate([piece.points for piece in every])
    return Piece(
        tuple(part for piece in every for part in piece.parts),
        points[:: -(-len(points) // (3 * SAMPLES))],
        min(piece.left for piece in every),
        min(piece.top for piece in every),
        max(piece.right for piece in every),
        max(piece.bottom for piece in every),
    )


def typical(heights: Iterable[float]) -> float:
    """The height of the writing: a median in which tall pieces count for more, and specks for next to nothing."""
    ordered = np.sort(np.fromiter(heights, float))
    weights = np.cumsum(np.minimum(ordered, ordered[-min(3, len(ordered))] * 2 + ordered[-1] / 3) ** 2)
    return float(ordered[np.searchsorted(weights, weights[-1] / 2)])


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
