"""A file's numbers → greys from 0 to 255, by the range of the file as a whole."""

from typing import NamedTuple

import numpy as np

from model.data.arrays import RowError, batches_of

# Greys usually run from 0 to one of these.
TOPS = 1, 255
# A digit may pass the usual range by this many times its width. Further out, it is a fault in the file.
BEYOND = 3


class Ranges(NamedTuple):
    """What is needed to bring rows of bytes to the range of their file, once that is known."""

    ends: np.ndarray
    """(n, 2) each row's lowest and highest value."""
    places: np.ndarray
    """(n, 2) the pixels that have them."""
    scales: np.ndarray
    """(n, 2) the values that its bytes 0 and 255 stand for."""


def to_bytes(rows: np.ndarray) -> tuple[np.ndarray, Ranges]:
    """(n, pixels) numbers → uint8, each row on a scale that fits it, so that floats need not be kept."""
    places = np.column_stack([rows.argmin(1), rows.argmax(1)])
    ends = np.take_along_axis(rows, places, 1).astype(float)
    if rows.dtype == np.uint8:
        return rows, Ranges(ends, places, np.broadcast_to([0.0, 255.0], ends.shape))
    for row, end in np.argwhere(~(np.abs(ends) < 1e30))[:1]:
        raise RowError(row, f"pixel {places[row, end]} is {ends[row, end]:g}, which is no grey")
    scales = ends.copy()
    for top in TOPS:
        scales[_fit(ends, top)] = 0, top
    # Small whole numbers, as from 0 to 16, are bytes already. Scaled twice, they would round unlike bytes do.
    others = np.flatnonzero((ends[:, 0] >= 0) & (ends[:, 1] > 1) & (ends[:, 1] <= 255 / 2))
    scales[others[(rows[others] % 1 == 0).all(1)]] = 0, 255
    low, width = scales[:, :1], np.diff(scales)
    stretched = ((rows - low) * (255 / np.maximum(width, 1e-30))).round().astype(np.uint8)
    return stretched, Ranges(ends, places, scales)


def _fit(ends: np.ndarray, top: int) -> np.ndarray:
    return (ends[..., 0] >= 0) & (top / 2 < ends[..., 1]) & (ends[..., 1] <= top)


def to_greys(pictures: np.ndarray, parts: list[Ranges]) -> None:
    """Put all that `to_bytes` gave for a file, as (n, side, side), on one scale. In place."""
    ranges = Ranges(*map(np.concatenate, zip(*parts, strict=True)))
    low, high = _range(pictures, ranges)
    greys = (ranges.scales - low) / (high - low) * 255
    for rows in batches_of(pictures):
        if (greys[rows] != [0, 255]).any():
            black, white = greys[rows].T[..., None, None]
            pictures[rows] = (black + pictures[rows] * ((white - black) / 255)).clip(0, 255).round()


def _range(pictures: np.ndarray, ranges: Ranges) -> tuple[float, float]:
    """The values for black and white: 0 to 1 or 0 to 255 if most digits fit that, or else the extremes."""
    ends, places, scales = ranges
    inked = ends[:, 1] > ends[:, 0]
    # Of an even number of digits, one is taken, and not a value between two scales.
    usual = np.sort(ends[inked], 0)[inked.sum() // 2] if inked.any() else np.array([0, 255])
    top = next((top for top in TOPS if _fit(usual, top)), None)
    low, high = (0, top) if top else usual
    margin = 0 if top else BEYOND * (high - low)
    far = (ends < low - margin) | (ends > high + margin)
    # Pixels that were standardised one by one have a long tail, whose end is no fault, and is cut off.
    has_tail = not top and (~far & (ends > high + (high - low) / 2)).sum() > far.sum()
    if far.any() and not has_tail:
        row, end = np.argwhere(far)[0]
        cause = f"pixel {places[row, end]} is {ends[row, end]:g}"
        raise RowError(row, f"{cause}, but the other digits' run from {low:g} to {high:g}")
    if not top:
        return max(ends[inked, 0].min(), low - margin), min(ends[inked, 1].max(), high + margin)
    # Ink too faint to matter may be all 0s and 1s, but fractions come from another scale.
    for row in np.flatnonzero(inked & (scales[:, 1] <= 1)) if top > 1 else ():
        if ends[row, 1] < 1 or (pictures[row] % 255).any():
            raise RowError(row, "the pixels run from 0 to 1, but the other digits' run from 0 to 255")
    return low, high
