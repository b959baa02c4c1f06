"""Finding the straight lines in a picture's ink, across and down, give or take the page's tilt."""

from dataclasses import dataclass

import numpy as np
from scipy import ndimage

from model.ink.pieces import skew

EIGHT_WAYS = np.ones((3, 3), bool)

# A line is at least this many pixels long, or this share of the picture's longer side if that is more,
# and this many of its own widths. Less finds smaller boxes, and more strokes of digits.
SHORTEST, SHORTEST_SHARE, SLENDER = 40, 0.04, 8
# It strays from straight by at most this share of its length. More follows curled paper, and the sides of 0s.
BEND = 0.025
# A line is fine if it is this many widths long.
FINE = 20
# In a picture this many times as wide as high, an upright line from edge to edge is likelier a 1.
STRIP = 1.6
# The page's tilt is judged from about this many pixels of ink.
TILT_SAMPLE = 4000


@dataclass(frozen=True, eq=False)
class Straight:
    axis: int
    """0 down the picture, 1 across it."""
    pixels: tuple[np.ndarray, ...]
    """Rows and columns."""
    length: int
    width: float
    darkness: float

    @property
    def is_fine(self) -> bool:
        return self.length > FINE * self.width

    def could_border(self, shape: tuple[int, ...]) -> bool:
        """Whether it could be the border of a picture of this shape."""
        return self.is_fine and (self.axis == 1 or shape[1] < STRIP * shape[0])

    def at_edge(self, end: np.ndarray, shape: tuple[int, ...]) -> bool:
        return bool(np.minimum(end, np.subtract(shape, end)).min() <= self.width + 2)

    def ends(self) -> np.ndarray:
        """(2, 2) the row and column of each."""
        along = self.pixels[self.axis]
        return np.array(
            [[int(at[along == end].mean()) for at in self.pixels] for end in (along.min(), along.max())]
        )

    def beside(self, picture: np.ndarray, direction: int) -> np.ndarray:
        """For each of its pixels, the picture's highest value just off the line, on one side."""
        at, across = list(self.pixels), 1 - self.axis
        steps = direction * np.arange(1, int(self.width) + 4)[:, None]
        at[across] = (at[across] + steps).clip(0, picture.shape[across] - 1)
        return picture[tuple(at)].max(0)


def straight_lines(ink: np.ndarray, marked: np.ndarray) -> list[Straight]:
    """The lines among the `marked` pixels of a picture of darkness."""
    pixels = np.unravel_index(np.flatnonzero(marked), marked.shape)
    return [line for axis in (0, 1) for line in _lines(ink, pixels, axis)] if len(pixels[0]) else []


def where(lines: list[Straight], shape: tuple[int, ...]) -> np.ndarray:
    """(2, *shape) the pixels of the lines that run down, and of those that run across."""
    pixels = np.zeros((2, *shape), bool)
    for line in lines:
        pixels[line.axis][line.pixels] = True
    return pixels


def boxes(labels: np.ndarray) -> np.ndarray:
    """(2, n, 2) each labelled mark's first row and column; and those past its last."""
    found = ndimage.find_objects(labels)
    return np.swapaxes(
        [[(down.start, across.start), (down.stop, across.stop)] for down, across in found], 0, 1
    )


def _lines(ink: np.ndarray, pixels: tuple[np.ndarray, ...], axis: int) -> list[Straight]:
    along, across, side = pixels[axis], pixels[1 - axis], max(ink.shape)
    sample = slice(None, None, len(along) // TILT_SAMPLE + 1)
    slope = np.tan(skew(np.stack([along[sample], across[sample]], 1), side / 500 + 1))

    # Shear the page so that its lines lie level. They may wander by a pixel, and have small gaps.
    level = across - np.rint(slope * along).astype(int)
    level += 1 - level.min()
    sheared = np.zeros((level.max() + 2, ink.shape[axis]), np.uint8)
    for step in -1, 0, 1:
        sheared[level + step, along] = 1
    shortest = int(max(SHORTEST_SHARE * side, min(0.3 * side, SHORTEST))) | 1
    busy = np.count_nonzero(sheared, 1) > 0.8 * shortest
    sheared[~busy] = 0
    sheared[busy] = ndimage.grey_opening(
        ndimage.grey_closing(sheared[busy], (1, 3)), (1, shortest), mode="constant"
    )

    lines = []
    owners = ndimage.label(sheared, EIGHT_WAYS)[0][level, along]
    for (members,) in ndimage.value_indices(owners, ignore_value=0).values():
        own = pixels[0][members], pixels[1][members]
        length, widths = int(np.ptp(own[axis])) + 1, np.bincount(own[axis])
        width = float(np.median(widths[widths > 0]))
        low, high = np.quantile(level[members], [0.05, 0.95])
        if length > SLENDER * width and high - low < 1.5 * width + 2 + BEND * length:
            peaks = np.zeros(len(widths), np.float32)
            np.maximum.at(peaks, own[axis], ink[own])
            lines.append(Straight(axis, own, length, width, float(np.median(peaks[widths > 0]))))
    return lines
