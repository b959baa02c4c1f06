"""Lines that are parallel on paper, as a camera sees them: tilted, and fanning out. Places are x + iy."""

from dataclasses import dataclass

import numpy as np

# Seen from one side, the end of a page is up to this share larger or smaller than its middle.
MOST_SPREAD = 0.3
# Bounds on the search: the places that it looks at, and its steps each way in tilt and in spread.
MOST_PLACES, TILTS, SPREADS = 400, 45, 12
# A fan must bring this many more pairs of places into line than level lines do, and this share more.
# Less finds slopes in scattered digits.
LEAST_GAIN, LEAST_SHARE = 2.2, 0.05
# The share of its pairs that a fan gives up for each radian of tilt, and for the widest spread.
TILT_COST, SPREAD_COST = 0.4, 0.03


@dataclass(frozen=True)
class Fan:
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
        return flat / (1 - self.spread * flat.real).clip(0.2) * np.exp(1j * self.angle) + self.middle

    def scale(self, places: np.ndarray) -> np.ndarray:
        """How much larger things are there than in the middle."""
        return (1 + self.spread * self._turned(places).real).clip(0.2)

    def _turned(self, places: np.ndarray) -> np.ndarray:
        return (places - self.middle) * np.exp(-1j * self.angle)


def swapped(places: np.ndarray) -> np.ndarray:
    """With x for y, so that what is written for rows serves for columns."""
    return 1j * np.conj(places)


def best_fan(places: np.ndarray, thickness: float, most_tilt: float) -> tuple[Fan, float]:
    """Along which the most pairs of places share a line of this thickness; and how many do."""
    if len(places) > MOST_PLACES:
        places = np.random.default_rng(0).choice(places, MOST_PLACES, replace=False)
    middle = complex(places.mean())
    offsets = ((places - middle) / thickness).astype(np.complex64)
    wide, high = np.abs(offsets.real).max() + 1, np.abs(offsets.imag).max()
    # Steps fine enough to move the far corner by half a line.
    angles = _steps(most_tilt, min(int(2 * most_tilt * wide), TILTS))
    spreads = _steps(MOST_SPREAD, min(int(MOST_SPREAD * high), SPREADS) * (len(places) > 8))
    turned = (offsets * np.exp(-1j * angles)[:, None])[:, None]
    levels = turned.imag / (1 + spreads[:, None] * (turned.real / wide).clip(-1, 1))
    pairs = _pairs(levels.reshape(-1, len(places))).reshape(len(angles), len(spreads))
    worth = pairs * (1 - TILT_COST * np.abs(angles)[:, None] - SPREAD_COST * np.abs(spreads) / MOST_SPREAD)
    best = level = len(angles) // 2, len(spreads) // 2
    for other in (worth[:, level[1]].argmax(), level[1]), np.unravel_index(worth.argmax(), worth.shape):
        if pairs[other] - pairs[best] > max(LEAST_GAIN, LEAST_SHARE * pairs[other]):
            best = int(other[0]), int(other[1])
    fan = Fan(middle, float(angles[best[0]]), float(spreads[best[1]] / wide / thickness))
    return fan, float(pairs[best])


def _steps(most: float, count: int) -> np.ndarray:
    return np.arange(-count, count + 1, dtype=np.float32) * np.float32(most / max(count, 1))


def _pairs(levels: np.ndarray) -> np.ndarray:
    """For each row of levels, how many pairs lie within about 1; the nearer, the more they count."""
    trials, count = levels.shape
    # Thirds of a line. Far ones may share a bin, which bounds the memory.
    bins = ((levels - levels.min()) * 3).astype(np.int32) % 2048
    width = int(bins.max()) + 1
    bins += np.arange(trials, dtype=np.int32)[:, None] * width
    counts = np.bincount(bins.ravel(), minlength=trials * width).reshape(trials, width).astype(np.float32)
    total = (np.einsum("ij,ij->i", counts, counts) - count) / 2
    for apart in range(1, 5):
        total += np.exp(-((apart / 3) ** 2)) * np.einsum("ij,ij->i", counts[:, apart:], counts[:, :-apart])
    return total
