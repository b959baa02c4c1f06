"""Weighing what the finder says of a picture at its several sizes."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from model.document.kinds import POINTS
from model.reading.corners import near_pairs, nearest
from model.reading.finder import HEIGHTS, Finds

# A size has no say on writing that is this factor beyond the finder's HEIGHTS.
TOLERANCE = 1.35
# At their ends, it has this much of a say.
EDGE_WEIGHT = 0.65
# Two sightings are of one character if their centres are within this share of its extent,
# and their sizes within this factor.
SAME_PLACE, SAME_SIZE = 0.38, 1.73
# A sighting this strong is plain.
PLAIN = 0.35
# A find that is less present than this is none.
LEAST_PRESENCE = 0.04
# Each is compared with so many of the nearest others.
COMPARED = 8


class View(NamedTuple):
    """A part of the picture at one scale, in the pixels of that scale."""

    scale: float
    left: int
    top: int
    right: int
    bottom: int

    @property
    def pixels(self) -> int:
        return (self.right - self.left) * (self.bottom - self.top)


def scale_weight(heights: np.ndarray) -> np.ndarray:
    """How much a size's word counts, 0 to 1, on writing that is this high in it."""
    low, high = HEIGHTS
    within = np.log(np.minimum(heights / low, high / heights)) / np.log(TOLERANCE)
    return (EDGE_WEIGHT * (within + 1)).clip(1e-3, 1)


def agreed(finds: Finds, seen: list[View]) -> Finds:
    """One find for each character, as present as the sizes that should have seen it say on average."""
    table = np.array(seen)
    weights = finds.presence * scale_weight(finds.size * table[finds.views, 0])
    order = np.argsort(-weights, kind="stable")
    finds, weights = finds[order], weights[order]
    sizes = np.unique(table[:, 0], return_inverse=True)[1][finds.views]
    leaders, groups = np.unique(_leaders(finds, sizes.tolist()), return_inverse=True)
    totals, peak = np.bincount(groups, weights, len(leaders)), np.zeros(len(leaders))
    np.maximum.at(peak, groups, weights)

    def mean(column: np.ndarray) -> np.ndarray:
        sums = np.zeros((len(leaders), *column.shape[1:]))
        np.add.at(sums, groups, (column.T * (weights / totals[groups])).T)
        return sums

    _, _, _, *columns = vars(finds).values()
    bits = np.bincount(groups, (finds.presence > PLAIN) * np.exp2(sizes), len(leaders)).astype(int)
    merged = _with_sized_points(Finds(totals, peak, bits, *map(mean, columns)))
    # (finds, views, 2) each centre in each view's pixels.
    places = merged.centres.clip(0)[:, None] * table[:, :1]
    within = ((table[:, 1:3] <= places) & (places < table[:, 3:])).all(2)
    expected = (scale_weight(merged.size[:, None] * table[:, 0]) * within).sum(1)
    presence = np.minimum(totals / np.maximum(expected, 1), 1)
    order = np.argsort(-presence, kind="stable")
    return replace(merged, presence=presence)[order[presence[order] > LEAST_PRESENCE]]


def _with_sized_points(finds: Finds) -> Finds:
    """A point shows nothing of the height of its writing, so it takes that of the digit beside it."""
    points = finds.chance_of(*POINTS) > 1 / 2
    digits = finds[~points & (finds.peak > 2 * PLAIN)]
    if not len(digits):
        return finds
    near = nearest(finds.centres[points], digits.centres, 1)[:, 0]
    beside = np.abs(finds.centres[points] - digits.centres[near]).max(1) < digits.size[near]
    size = finds.size.copy()
    size[points] = np.where(beside, digits.size[near], size[points])
    return replace(finds, size=size)


def _leaders(finds: Finds, sizes: list[int]) -> np.ndarray:
    """For each find, the strongest sighting of its character, which takes its nearest likeness from each
    size.
    """
    one, other = near_pairs(finds.centres, COMPARED)
    room = np.maximum(finds.extents[one] + finds.extents[other], finds.size[one, None]) / 2
    apart = np.hypot(*((finds.centres[one] - finds.centres[other]) / room).T)
    alike = (one < other) & (apart < SAME_PLACE)
    points = finds.chance_of(*POINTS) > 1 / 2
    same_size = np.abs(np.log(finds.size[one] / finds.size[other])) < np.log(SAME_SIZE)
    alike &= same_size | (points[one] & points[other])
    leaders, taken = list(range(len(finds))), set(enumerate(sizes))
    for first, _, second in sorted(zip(*(each[alike].tolist() for each in (one, apart, other)), strict=True)):
        if leaders[first] == first and leaders[second] == second and (first, sizes[second]) not in taken:
            leaders[second] = first
            taken.add((first, sizes[second]))
    return np.array(leaders, int)
