"""Weighing what the finder says of a picture at its several sizes."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from model.reading.finder import HEIGHTS, Finds

# A size has a full say on writing well within the finder's HEIGHTS, and none this factor beyond them.
TOLERANCE = 1.35
# Two sightings are of one character if their centres are within this share of its extent,
# and their sizes within this factor.
SAME_PLACE, SAME_SIZE = 0.42, 1.73
# A sighting this strong is plain.
PLAIN = 0.35
# Up to so many finds, trying every pair is quicker than sorting them.
FEW = 40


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


def _say(heights: np.ndarray) -> np.ndarray:
    """How much a size's word counts, 0 to 1, on writing that is this high in it."""
    low, high = HEIGHTS
    return np.interp(
        heights, [low / TOLERANCE, low * 1.15, high / 1.15, high * TOLERANCE], [1e-3, 1, 1, 1e-3]
    )


def agreed(finds: Finds, seen: list[View]) -> Finds:
    """One find for each character, as present as the sizes that should have seen it say on average."""
    table, sizes = np.array(seen), sorted({view.scale for view in seen})
    views = np.searchsorted(sizes, table[:, 0])[finds.views]
    weights = finds.presence * _say(finds.size * table[finds.views, 0])
    order = np.argsort(-weights, kind="stable")
    finds, views, weights = finds[order], views[order].tolist(), weights[order]
    one, other = close_pairs(finds, 0.5 * finds.size)
    room = np.maximum((finds.extents[one] + finds.extents[other]) / 2, 0.45 * finds.size[one, None])
    apart = np.hypot(*((finds.centres[one] - finds.centres[other]) / room).T)
    alike = (
        (apart < SAME_PLACE)
        & (one < other)
        & (np.abs(np.log(finds.size[one] / finds.size[other])) < np.log(SAME_SIZE))
    )
    # The strongest take their nearest likeness from each other size.
    owners, taken = list(range(len(finds))), set(enumerate(views))
    for first, _, second in sorted(
        zip(*(column[alike].tolist() for column in (one, apart, other)), strict=True)
    ):
        if owners[first] == first and owners[second] == second and (first, views[second]) not in taken:
            owners[second] = first
            taken.add((first, views[second]))
    leaders, groups = np.unique(np.array(owners, int), return_inverse=True)
    columns = np.column_stack(
        [np.ones(len(finds)), finds.corners, finds.size, finds.starts, finds.turns, finds.kinds]
    )
    sums = np.zeros((len(leaders), columns.shape[1]))
    np.add.at(sums, groups, columns * weights[:, None])
    totals, means = sums[:, 0], sums[:, 1:] / sums[:, :1]
    corners, size = means[:, :4], means[:, 4]
    # (finds, views, 2) each centre in each view's pixels.
    places = np.maximum(corners[:, :2] + corners[:, 2:], 0)[:, None] / 2 * table[:, :1]
    within = ((table[:, 1:3] <= places) & (places < table[:, 3:])).all(2)
    presence = totals / np.maximum((_say(size[:, None] * table[:, 0]) * within).sum(1), 1)
    bits = np.bincount(groups, (finds.presence > PLAIN) * np.exp2(views), len(leaders)).astype(int)
    merged = Finds(np.minimum(presence, 1), corners, size, means[:, 5], means[:, 6:10], means[:, 10:], bits)
    return merged[np.argsort(-presence, kind="stable")]


def close_pairs(finds: Finds, reach: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Every two finds of which the second's centre lies within the first's `reach`, both across and down."""
    centres = finds.centres
    if len(finds) <= FEW:
        close = np.abs(centres[:, None] - centres).max(2) <= reach[:, None]
        np.fill_diagonal(close, False)
        one, other = np.nonzero(close)
        return one, other
    along = int(np.ptp(centres, axis=0).argmax())
    order = np.argsort(centres[:, along])
    starts, stops = (centres[order, along].searchsorted(centres[:, along] + side * reach) for side in (-1, 1))

    def some() -> Iterator[np.ndarray]:
        for first in range(0, len(finds), 1000):
            rows = np.arange(first, min(first + 1000, len(finds)))
            counts = stops[rows] - starts[rows]
            one = rows.repeat(counts)
            other = order[np.arange(len(one)) + (starts[rows] - counts.cumsum() + counts).repeat(counts)]
            close = np.abs(centres[one, 1 - along] - centres[other, 1 - along]) <= reach[one]
            yield np.stack([one, other])[:, close & (one != other)]

    one, other = np.hstack(list(some()))
    return one, other
