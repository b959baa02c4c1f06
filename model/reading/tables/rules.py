"""What the finder says of ruled lines, cell by cell → the lines."""

from collections.abc import Mapping
from itertools import compress
from typing import NamedTuple

import numpy as np
from PIL.Image import Image

from model.method.logistic import chance
from model.reading.agreement import View
from model.reading.finder import CELL, UNIT

# A cell lies on a rule if the finder gives that this chance. Less follows fainter rules, and strokes too.
ON_A_RULE = 0.3
# Where this share of all lines is the paper's own, a wall is so many times as dark as the usual line.
RULED_PAPER, DARKER = 0.25, 1.6
# A cut across a rule is measured at so many places in each of its quarters.
ACROSS = 4
# Only so many of the longest are kept, each way.
MOST_RULES = 1000


class Rules(NamedTuple):
    """Each is its places, as x + iy, in order."""

    across: list[np.ndarray]
    down: list[np.ndarray]


def rules_of(seen: Mapping[View, np.ndarray], grey: Image, size: float) -> Rules:
    """Those that are longer than the writing is high, without the lines that the paper came with."""
    scale = min((view.scale for view in seen), key=lambda scale: abs(np.log(scale * size / UNIT)))
    views = [view for view in seen if view.scale == scale]
    last = max(views)
    planes = np.zeros((len(seen[last]), -(-last.bottom // CELL), -(-last.right // CELL)), np.float32)
    for view in views:
        _, rows, columns = seen[view].shape
        top, left = view.top // CELL, view.left // CELL
        planes[:, top : top + rows, left : left + columns] = seen[view]
    across, down, paper = chance(planes)
    shortest, cell = size * scale / CELL, CELL / scale
    level = _traced(across, shortest)
    traced = [*level, *(1j * np.conj(each) for each in _traced(down.T, shortest))]
    kept = np.array(
        [paper[each.imag.astype(int), each.real.astype(int)].mean() < 1 / 2 for each in traced], bool
    )
    rules, lengths = [each * cell for each in traced], np.array(list(map(len, traced)))
    if lengths[~kept].sum() > RULED_PAPER * lengths.sum():
        # Among the paper's own lines, the finder takes a drawn one for another.
        pixels = np.asarray(grey)
        darkness = np.array([_darkness(rule, pixels, size) for rule in rules])
        kept = darkness > DARKER * np.median(darkness[~kept])
    return Rules(
        list(compress(rules[: len(level)], kept)), list(compress(rules[len(level) :], kept[len(level) :]))
    )


def _darkness(rule: np.ndarray, pixels: np.ndarray, size: float) -> float:
    """The share of the light that it usually takes, against the darker of its sides: the paper's edge is no
    line.
    """
    normal = 1j * (rule[-1] - rule[0]) / abs(rule[-1] - rule[0])
    places = rule[:, None] + normal * size / 2 * np.linspace(-1 / 2, 1 / 2, 4 * ACROSS)
    rows, columns = (
        each.astype(int).clip(0, side - 1)
        for each, side in zip((places.imag, places.real), pixels.shape, strict=True)
    )
    left, *middle, right = np.split(pixels[rows, columns] + 1.0, 4, 1)
    return float(np.median(1 - np.hstack(middle).min(1) / np.minimum(left.max(1), right.max(1))))


def _traced(chances: np.ndarray, shortest: float) -> list[np.ndarray]:
    """The ridges that run across, in cells."""
    padded = np.pad(chances, ((1, 1), (0, 0)))
    above, below = padded[:-2], padded[2:]
    ridges = (chances > ON_A_RULE) & (chances >= above) & (chances > below)
    if ridges.sum() <= shortest:
        return []
    from scipy import ndimage

    # A ridge goes on past a gap of one cell.
    bridged = ridges | np.pad(ridges[:, :-1], ((0, 0), (1, 0)))
    x, y = np.nonzero(ridges.T)
    labels = ndimage.label(bridged, ndimage.generate_binary_structure(2, 2))[0][y, x]
    exact = y + (below[y, x] - above[y, x]) / (above[y, x] + chances[y, x] + below[y, x])
    places = (x + 1j * exact + (1 + 1j) / 2)[np.argsort(labels, kind="stable")]
    rules = np.split(places, np.bincount(labels).cumsum()[:-1])
    return sorted(
        (each for each in rules if len(each) and np.ptp(each.real) > shortest), key=len, reverse=True
    )[:MOST_RULES]
