"""Features made by hand: which way the strokes of the straightened glyph run, and where."""

import numpy as np

from model.glyphs.frame import SIDE
from model.parallel import map_rows
from model.progress import Progress, silent

DIRECTIONS = 8
GRID = 7
# Four standard deviations of straightened ink span this many pixels.
# More shows finer detail, and cuts off tails.
SPAN = 26.0
# How far around a grid point edges count, in pixels. Wider forgives more, and tells less apart.
REACH = 2.3
# Below 1, so that whether a stroke is there matters more than how much of it there is.
POWER = 0.4
# Every feature vector has this length, at which its entries still fit in bytes.
LENGTH = 1000
# Glyphs at a time: more leave a core's cache, and fewer spend their time in Python.
BATCH = 128

_AXIS = np.arange(SIDE, dtype=np.float32) - (SIDE - 1) / 2
_X, _Y = (axis.ravel() for axis in np.meshgrid(_AXIS, _AXIS))
_MOMENTS = np.stack([np.ones_like(_X), _X, _Y, _X * _X, _X * _Y, _Y * _Y], 1)
# Gradients lie between pixels. Vanishing weights are cut, since denormal floats are slow.
_OFFSETS = _AXIS[:-1] + 0.5 - (np.arange(GRID, dtype=np.float32)[:, None] - GRID // 2) * SIDE / GRID
_POOL = np.exp(-((_OFFSETS / REACH) ** 2) / 2).round(4)


def stroke_directions(glyphs: np.ndarray, progress: Progress = silent) -> np.ndarray:
    """(n, 28, 28) glyphs → (n, 392) uint8."""
    return map_rows(lambda batch: _directions(straighten(batch)), glyphs, BATCH, progress)


def straighten(glyphs: np.ndarray) -> np.ndarray:
    """Remove slant and even out size, by the ink's moments. (n, 28, 28) → (n, 28, 28) float32, 0 to 255."""
    count = len(glyphs)
    ink = glyphs.astype(np.float32)
    # In float64 the sums are exact, so a glyph gets the same features alone as in any batch.
    sums = glyphs.reshape(count, SIDE * SIDE) @ _MOMENTS.astype(float)
    x, y, xx, xy, yy = (sums[:, 1:] / np.maximum(sums[:, :1], 1)).T.astype(np.float32)
    xx, xy, yy = xx - x * x + 1 / 12, xy - x * y, yy - y * y + 1 / 12  # 1/12: a pixel's own variance
    slant = (xy / yy).clip(-1, 1)
    size = 4 * np.sqrt([xx - 2 * slant * xy + slant * slant * yy, yy])
    # A narrow glyph is widened only part of the way, so that a 1 stays a 1.
    step_x, step_y = size / (SPAN * np.sqrt(np.sin(np.pi / 2 * size / size.max(0))))

    # Resample rows, by a product; then along each row, by a lookup into rows with a black margin.
    down = step_y[:, None] * _AXIS
    rows = np.zeros((count, SIDE, SIDE + 3), np.float32)
    weights = 1 - np.abs((y[:, None] + down)[:, :, None] - _AXIS)
    np.matmul(weights.clip(0, 1, out=weights), ink, out=rows[:, :, 1:-2])
    across = (x + slant * down.T + (SIDE + 1) / 2)[:, None] + _AXIS[:, None] * step_x
    left = np.floor(across.clip(0, SIDE + 1, out=across))
    across -= left
    left += np.arange(0, rows.size, SIDE + 3, dtype=np.float32).reshape(count, SIDE).T[:, None]
    index = left.astype(np.intp)
    before, after = (rows.ravel()[step:].take(index, mode="wrap") for step in (0, 1))
    after -= before
    after *= across
    after += before
    return after.transpose(2, 0, 1)


def _directions(pictures: np.ndarray) -> np.ndarray:
    """How much edge faces each of 8 ways, around each point of a 7×7 grid. (n, 28, 28) → (n, 392) uint8."""
    # With the glyphs along the last axis, every operation runs over long stretches of memory.
    pixels = pictures.transpose(1, 2, 0)
    falling, rising = pixels[1:, 1:] - pixels[:-1, :-1], pixels[:-1, 1:] - pixels[1:, :-1]
    slopes = np.stack([falling + rising, falling - rising])
    opposite = -slopes
    # A gradient is shared between the two directions on either side of it: one straight, one diagonal.
    planes = np.empty((DIRECTIONS, *falling.shape), np.float32)
    crosswise = np.abs(slopes)[::-1]
    np.subtract(slopes, crosswise, out=planes[:2])
    np.subtract(opposite, crosswise, out=planes[2:4])
    np.minimum(slopes[0], slopes[1], out=planes[4])
    np.minimum(slopes[0], opposite[1], out=planes[5])
    np.minimum(opposite[0], slopes[1], out=planes[6])
    np.minimum(opposite[0], opposite[1], out=planes[7])
    planes.clip(0, np.inf, out=planes)
    count = len(pictures)
    pooled = _POOL @ planes.reshape(DIRECTIONS, SIDE - 1, (SIDE - 1) * count)
    pooled = _POOL @ pooled.reshape(DIRECTIONS, GRID, SIDE - 1, count)
    pooled[4:] *= 2**0.5
    features = np.sqrt(pooled).reshape(DIRECTIONS * GRID * GRID, count) ** (2 * POWER)
    features *= LENGTH / np.sqrt(np.einsum("dn,dn->n", features, features) + 1e-9)
    return np.rint(features).clip(0, 255).astype(np.uint8).T
