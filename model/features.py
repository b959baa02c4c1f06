"""Glyphs → the numbers that PCA sees."""

import numpy as np

from model.ink.glyphs import SIDE
from model.parallel import map_rows
from model.progress import Progress, silent
from model.settings import Preset

GRID = 7
DIRECTIONS = 8
SPAN = 22.0
LENGTH = 1000

_AXIS = np.arange(SIDE, dtype=np.float32) - (SIDE - 1) / 2


def extract(preset: Preset, glyphs: np.ndarray, progress: Progress = silent) -> np.ndarray:
    """(n, 28, 28) glyphs → (n, d) uint8 features."""
    if preset is Preset.CLASSIC:
        return glyphs.reshape(len(glyphs), SIDE * SIDE)
    return map_rows(lambda batch: directions(straighten(batch)), glyphs, 128, progress)


def straighten(glyphs: np.ndarray) -> np.ndarray:
    """Remove slant and even out size, by the ink's moments. (n, 28, 28) → (n, 28, 28) float32, 0 to 255."""
    count = len(glyphs)
    ink = glyphs.astype(np.float32)
    y, x = np.meshgrid(_AXIS, _AXIS, indexing="ij")
    powers = np.stack([x**0, x, y, x * x, x * y, y * y], -1).reshape(-1, 6)
    sums = ink.reshape(count, SIDE * SIDE) @ powers
    mx, my, xx, xy, yy = (sums[:, 1:] / np.maximum(sums[:, :1], 1)).T
    xx, xy, yy = xx - mx * mx + 0.1, xy - mx * my, yy - my * my + 0.1
    slant = (xy / yy).clip(-1, 1)
    width, height = 4 * np.sqrt(xx - 2 * slant * xy + slant * slant * yy), 4 * np.sqrt(yy)
    eased = np.sqrt(np.sin(np.pi / 2 * np.minimum(width, height) / np.maximum(width, height)))
    step_x = width / (SPAN * np.where(width < height, eased, 1))
    step_y = height / (SPAN * np.where(width < height, 1, eased))
    down = step_y[:, None] * _AXIS
    rows = np.maximum(1 - np.abs((my[:, None] + down)[:, :, None] - _AXIS), 0)
    padded = np.zeros((count, SIDE, SIDE + 3), np.float32)
    padded[:, :, 1:-2] = rows @ ink
    across = (mx[:, None] + slant[:, None] * down + (SIDE + 1) / 2)[:, :, None] + (step_x[:, None] * _AXIS)[
        :, None
    ]
    across = across.clip(0, SIDE + 1)
    left = np.floor(across)
    index = left.astype(np.intp) + (np.arange(count * SIDE) * (SIDE + 3)).reshape(count, SIDE, 1)
    before, after = padded.ravel().take(index), padded.ravel()[1:].take(index)
    return before + (after - before) * (across - left)


def directions(pictures: np.ndarray) -> np.ndarray:
    """How much edge faces each of 8 ways, around each point of a grid. (n, 28, 28) → (n, 392) uint8."""
    slope = (np.eye(SIDE, k=1) - np.eye(SIDE, k=-1)).astype(np.float32)
    blur = (2 * np.eye(SIDE) + np.abs(slope)).astype(np.float32)
    gx, gy = blur @ pictures @ slope.T, slope @ pictures @ blur
    ax, ay = np.abs(gx), np.abs(gy)
    planes = np.stack(
        [gx - ay, -gx - ay, gy - ax, -gy - ax]
        + [1.414 * np.minimum(a, b) for a in (gx, -gx) for b in (gy, -gy)],
        1,
    )
    pool = np.exp(-((_AXIS - (np.arange(GRID, dtype=np.float32)[:, None] - 3) * 4) ** 2) / (2 * 1.8**2))
    pooled = np.sqrt(pool @ np.maximum(planes, 0) @ pool.T).reshape(len(pictures), DIRECTIONS * GRID * GRID)
    pooled *= LENGTH / np.maximum(np.linalg.norm(pooled, axis=1, keepdims=True), 1e-6)
    return np.rint(pooled).clip(0, 255).astype(np.uint8)
