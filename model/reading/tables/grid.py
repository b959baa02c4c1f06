"""The walls of a table, and which cell a place is in. Places are x + iy."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from model.reading.fan import swapped

Spot = tuple[int, int]
"""A row and a column."""


@dataclass(frozen=True, eq=False)
class Grid:
    corners: np.ndarray
    """(rows + 1, columns + 1)"""

    @classmethod
    def between(cls, across: Sequence[np.ndarray], down: Sequence[np.ndarray]) -> "Grid":
        """Each wall is a path that reaches past the others; those that run down are `swapped`."""
        y = np.array([[wall.imag.mean()] * len(down) for wall in across])
        # Sliding along one wall and then the other closes in on where they cross.
        for _ in range(6):
            x = _heights(down, y.T).T
            y = _heights(across, x)
        return cls(x + 1j * y)

    @property
    def shape(self) -> tuple[int, int]:
        return self.corners.shape[0] - 1, self.corners.shape[1] - 1

    @property
    def widths(self) -> np.ndarray:
        return np.abs(np.diff(self.corners, axis=1)).mean(0)

    @property
    def heights(self) -> np.ndarray:
        return np.abs(np.diff(self.corners, axis=0)).mean(1)

    def locate(self, places: np.ndarray) -> np.ndarray:
        """Column + i row, with their fractions; past the outer walls, −1 for either."""
        return _between(swapped(self.corners.T), swapped(places)) + 1j * _between(self.corners, places)

    def spots(self, places: np.ndarray) -> list[Spot]:
        located = self.locate(places)
        return list(zip(*np.floor([located.imag, located.real]).astype(int).tolist(), strict=True))

    def around(self, row: int, column: int) -> np.ndarray:
        """A cell's four corners."""
        return self.corners[row : row + 2, column : column + 2].ravel()


def _heights(walls: Sequence[np.ndarray] | np.ndarray, xs: np.ndarray) -> np.ndarray:
    return np.array([np.interp(x, wall.real, wall.imag) for wall, x in zip(walls, xs, strict=True)])


def _between(walls: np.ndarray, places: np.ndarray) -> np.ndarray:
    ends = walls[:, [0, -1]]
    walls = np.c_[2 * ends[:, 0] - ends[:, 1], walls, 2 * ends[:, 1] - ends[:, 0]]
    heights = _heights(walls, np.broadcast_to(places.real, (len(walls), len(places))))
    passed = (heights <= places.imag).sum(0)
    inside, row, each = (
        (passed > 0) & (passed < len(walls)),
        (passed - 1).clip(0, len(walls) - 2),
        np.arange(len(places)),
    )
    top, bottom = heights[row, each], heights[row + 1, each]
    return np.where(inside, row + ((places.imag - top) / (bottom - top + 1e-9)).clip(0, 0.999), -1)
