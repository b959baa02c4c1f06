"""Pen strokes → glyphs."""

from collections.abc import Sequence

import numpy as np

from model.ink.glyphs import BOX, PEN, SIDE, centre
from model.parallel import in_batches

Stroke = np.ndarray
"""(points, 2) floats: x and y in any unit, with y pointing down. One point is a dot."""
Drawing = Sequence[Stroke]

# The pen is stamped this often along a stroke, in pixels. Wider is faster, but beads the line.
SPACING = 0.6


def rasterise(drawings: Sequence[Drawing]) -> np.ndarray:
    """One glyph for each drawing, (n, 28, 28), whatever its size and position. No ink gives a black one."""

    def work(rows: slice) -> np.ndarray:
        strokes = [(owner, stroke) for owner, drawing in enumerate(drawings[rows]) for stroke in drawing]
        strokes = [(owner, stroke) for owner, stroke in strokes if len(stroke)]
        count = rows.stop - rows.start
        if not strokes:
            return np.zeros((count, SIDE, SIDE), np.uint8)
        owners, lines = zip(*strokes, strict=True)
        lengths = np.array([len(line) for line in lines])
        lifts = np.zeros(lengths.sum(), bool)
        lifts[lengths.cumsum() - 1] = True
        return ink(np.concatenate(lines, dtype=float), lifts, np.repeat(owners, lengths), np.full(count, PEN))

    return np.concatenate(list(in_batches(work, len(drawings), 128)))


def ink(points: np.ndarray, lifts: np.ndarray, owners: np.ndarray, pens: np.ndarray) -> np.ndarray:
    """Draw many glyphs at once.

    `points` (m, 2) holds all their strokes, end to end; `lifts` (m,) marks the last point of each stroke;
    `owners` (m,), ascending, says which glyph a point belongs to; `pens` (n,) gives each glyph's pen width.
    """
    starts = np.flatnonzero(np.diff(owners, prepend=-1))
    sizes = np.diff(starts, append=len(points))
    low, high = np.minimum.reduceat(points, starts), np.maximum.reduceat(points, starts)
    extent = (high - low).max(1)
    scale = (BOX - pens[owners[starts]]) / np.where(extent > 0, extent, np.inf)
    points = (points - np.repeat((low + high) / 2, sizes, 0)) * np.repeat(scale, sizes)[:, None]
    points = (points + (SIDE - 1) / 2).astype(np.float32)

    moves = np.diff(points, axis=0, append=points[-1:])
    moves[lifts] = 0
    stamps = np.maximum(np.ceil(np.hypot(*moves.T) / SPACING).astype(int), 1)
    segment = np.repeat(np.arange(len(points)), stamps)
    along = (np.arange(len(segment)) - (stamps.cumsum() - stamps)[segment]) / stamps[segment]
    x, y = (points[segment] + moves[segment] * along[:, None].astype(np.float32)).T

    # Each pixel's squared distance to the nearest stamp, looked for in the square that the pen can reach.
    reach = int(np.ceil(pens.max() + 1))
    offsets = np.arange(reach, dtype=np.float32)[:, None]
    columns, rows = (np.ceil(axis - reach / 2) + offsets for axis in (x, y))
    squared = ((rows - y) ** 2)[:, None] + (columns - x) ** 2
    pixels = ((owners[segment] * SIDE + rows.astype(int)) * SIDE)[:, None] + columns.astype(int)
    nearest = np.full(len(pens) * SIDE * SIDE, np.inf, np.float32)
    np.minimum.at(nearest, pixels.ravel(), squared.ravel())
    cover = (pens.astype(np.float32)[:, None, None] + 1) / 2 - np.sqrt(nearest).reshape(-1, SIDE, SIDE)
    return centre((cover.clip(0, 1) * 255).astype(np.uint8))
