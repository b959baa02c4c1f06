"""Telling paper from ink, so that a file's digits are light on black whatever they were written on."""

import numpy as np

from model.data.arrays import RowError, batches_of

# A picture's rim is plainly its ground if it lies within this share of one end of the picture's own greys.
PLAIN = 1 / 3
# A file is refused if more than this share of its digits is the other way round. Fewer are turned over.
MIXED = 0.1
# Ink that is weaker than this is brought to full strength. MNIST's never is.
FAINT = 200
# Where the middle dips below the rim by this share, as in standardised pixels, there is no ground to remove.
DIP = 0.1
# At least this share of any picture is its ground.
GROUND_SHARE = 1 / 3
# With over this share of black, a picture has no grey ground. Less may be glare, or the paper's margin.
BLACK_SHARE = 0.15
# This share of a picture may be specks that are darker than its ground's grain.
DARKEST_SHARE = 0.05

_WAYS = "light on dark", "dark on light"


def remove_paper(pictures: np.ndarray) -> None:
    """Make (n, side, side) greys light on black, in place. Mere noise has no paper, and stays as it is."""
    low, high = pictures.min((1, 2)), pictures.max((1, 2))
    inked, contrast = high > low, np.maximum(high - low, 1)
    edges = np.concatenate([pictures[:, 0], pictures[:, -1], pictures[:, :, 0], pictures[:, :, -1]], 1)
    rims = (edges.mean(1) - low) / contrast
    # Of an even number of digits, one is taken, and not a value between two ways round.
    usual = np.sort(rims[inked])[inked.sum() // 2] if inked.any() else 0
    if PLAIN < usual < 1 - PLAIN:
        return
    on_paper = bool(usual > PLAIN)

    others = np.flatnonzero(inked & (np.abs(rims - on_paper) > 1 - PLAIN))
    greys = (pictures[others] - low[others, None, None]) / contrast[others, None, None]
    others = others[_are_negatives(np.abs(greys - on_paper))]
    if len(others) > MIXED * len(pictures):
        cause = f"this digit is {_WAYS[not on_paper]}, but others are {_WAYS[on_paper]}: make them all alike"
        raise RowError(others[0], cause)
    pictures[others] = 255 - pictures[others]
    if on_paper:
        np.subtract(255, pictures, out=pictures)
    elif np.median((edges.min(1) - low) / contrast) > DIP:
        return
    # On a ground that is truly black, a digit that shows little of it is merely bold.
    on_black = not on_paper and np.mean(edges == 0) > BLACK_SHARE
    for rows in batches_of(pictures):
        _level(pictures[rows], 0 if on_black else BLACK_SHARE)


def ground_of(pictures: np.ndarray) -> np.ndarray:
    """(n, 1, 1) the grey behind light ink, which need not be quite black."""
    return _quantile(pictures, GROUND_SHARE)


def _are_negatives(ink: np.ndarray) -> np.ndarray:
    """Of (n, side, side) from 0 to 1 with inked rims. A bold digit that fills its frame has one too."""
    _, side, _ = ink.shape
    middle = slice(side // 4, side - side // 4)
    whole = ink.mean((1, 2))
    return (whole > 1 - PLAIN) & (ink[:, middle, middle].mean((1, 2)) < whole)


def _level(pictures: np.ndarray, black_share: float) -> None:
    """Give a black ground and full ink to those that lack either, in place."""
    lacks_black = (pictures == 0).mean((1, 2)) <= black_share
    rows = np.flatnonzero(lacks_black | (pictures.max((1, 2)) < FAINT))
    greys = pictures[rows]
    ground, peak = ground_of(greys).astype(np.float32), greys.max((1, 2), keepdims=True)
    ground[~lacks_black[rows]] = 0
    # Grain and shadow reach about twice as far above this ground as below it.
    grain = 2 * (ground - _quantile(greys, DARKEST_SHARE))
    black = np.minimum(ground + grain, (ground + peak) / 2)
    pictures[rows] = ((greys - black).clip(0) * (255 / np.maximum(peak - black, 1))).round()


def _quantile(pictures: np.ndarray, share: float) -> np.ndarray:
    """(n, 1, 1)"""
    _, side, _ = pictures.shape
    return np.sort(pictures.reshape(-1, side * side), stable=True)[:, int(share * side * side), None, None]
