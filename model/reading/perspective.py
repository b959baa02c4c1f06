"""Lines that are parallel on paper, as a camera sees them: tilted, and fanning out. Places are x + iy."""

from dataclasses import dataclass

import numpy as np

# A page is tilted by up to so many radians.
MOST_TILT = 0.44
# Seen from one side, its end is up to this share larger or smaller than its middle.
MOST_SPREAD = 0.3
# Bounds on the search: the places that it looks at, and its steps each way in tilt and in spread.
MOST_PLACES, TILTS, SPREADS = 400, 45, 12
# Characters share a line if they are within about this share of their height.
THICKNESS = 1 / 3
# Each is paired with so many of those that are nearest to its level.
FELLOWS = 12
# Of two slopes that fit alike, the nearer to level is likelier: each radian costs this share of the pairs.
TILT_COST = 0.4
# A slope must bring this many more pairs of places into line than level lines do, and this share more.
# Less finds slopes in scattered digits.
LEAST_GAIN, LEAST_SHARE = 2.2, 0.05


@dataclass(frozen=True)
class Perspective:
    middle: complex = 0
    angle: float = 0
    """Of the line through the middle, clockwise."""
    spread: float = 0
    """The share by which the lines move apart with each pixel along them."""

    def flat(self, places: np.ndarray) -> np.ndarray:
        """As seen from straight above, where each line has one y."""
        return self._turned(places) / self.scale(places)

    def seen(self, flat: np.ndarray) -> np.ndarray:
        """The reverse of `flat`."""
        return flat / (1 - self.spread * flat.real).clip(MOST_SPREAD) * np.exp(1j * self.angle) + self.middle

    def scale(self, places: np.ndarray) -> np.ndarray:
        """How much larger things are there than in the middle."""
        return (1 + self.spread * self._turned(places).real).clip(MOST_SPREAD)

    def _turned(self, places: np.ndarray) -> np.ndarray:
        return (places - self.middle) * np.exp(-1j * self.angle)


def swapped(places: np.ndarray) -> np.ndarray:
    """With x for y, so that what is written for rows serves for columns."""
    return 1j * np.conj(places)


def best_perspective(places: np.ndarray, sizes: np.ndarray) -> Perspective:
    """Along which the most pairs of characters share a line; level, unless they plainly slope."""
    if len(places) <= 2:
        return Perspective()
    if len(places) > MOST_PLACES:
        places = np.random.default_rng(0).choice(places, MOST_PLACES, replace=False)
    middle, thickness = complex(places.mean()), THICKNESS * float(np.median(sizes))
    offsets = ((places - middle) / thickness).astype(np.complex64)
    wide, high = np.abs(offsets.real).max() + 1, np.abs(offsets.imag).max()
    # Steps fine enough to move the far corner by half a line.
    angles = _steps(MOST_TILT, min(int(2 * MOST_TILT * wide), TILTS))
    spreads = _steps(MOST_SPREAD, min(int(MOST_SPREAD * high), SPREADS) * (len(places) > FELLOWS))
    turned = (offsets * np.exp(-1j * angles)[:, None])[:, None]
    levels = turned.imag / (1 + spreads[:, None] * (turned.real / wide).clip(-1, 1))
    pairs = _pairs(levels.reshape(-1, len(places))).reshape(len(angles), len(spreads))
    worth = pairs * (1 - TILT_COST * np.abs(angles)[:, None] - LEAST_SHARE * np.abs(spreads) / MOST_SPREAD)
    best = level = len(angles) // 2, len(spreads) // 2
    for other in (worth[:, level[1]].argmax(), level[1]), np.unravel_index(worth.argmax(), worth.shape):
        if pairs[other] - pairs[best] > max(LEAST_GAIN, LEAST_SHARE * pairs[other]):
            best = int(other[0]), int(other[1])
    return Perspective(middle, float(angles[best[0]]), float(spreads[best[1]] / wide / thickness))


def _steps(most: float, count: int) -> np.ndarray:
    return np.arange(-count, count + 1, dtype=np.float32) * np.float32(most / max(count, 1))


def _pairs(levels: np.ndarray) -> np.ndarray:
    """For each row of levels, how many pairs lie within about 1; the nearer, the more they count."""
    ordered = np.sort(levels)
    total = np.zeros(len(levels))
    for apart in range(1, min(levels.shape[1], FELLOWS)):
        total += np.exp(-np.square(ordered[:, apart:] - ordered[:, :-apart])).sum(1)
    return total
