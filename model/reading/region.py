"""Keeping to a region of a picture. Without one, all of it is read."""

import numpy as np

from model.document.boxes import Box
from model.reading.agreement import PLAIN
from model.reading.corners import near_pairs
from model.reading.finder import Finds
from model.reading.picture import Shown
from model.reading.tables.rules import Rules


def inside(region: Box | None, shown: Shown, places: np.ndarray) -> np.ndarray:
    """Whether each of x + iy, in what is shown, lies in the region."""
    if region is None:
        return np.ones(len(places), bool)
    x, y, width, height = region
    offsets = shown.in_picture(places) - complex(x, y)
    return (offsets.real >= 0) & (offsets.real <= width) & (offsets.imag >= 0) & (offsets.imag <= height)


def within(region: Box | None, shown: Shown, finds: Finds) -> tuple[Finds, list[int]]:
    """The finds in the region, and the rows of those of them whose number goes on outside it."""
    kept = inside(region, shown, finds.centres @ [1, 1j])
    if kept.all():
        return finds, []
    one, other = near_pairs(finds.centres, 2)
    across, down = ((finds.centres[other] - finds.centres[one]) / finds.size[one, None]).T
    joined = (1 - finds.starts[np.where(across > 0, other, one)]) * finds.presence[other] > PLAIN
    cut = kept[one] & ~kept[other] & (np.abs(down) < 1 / 2) & joined
    return finds[kept], (kept.cumsum() - 1)[one[cut]].tolist()


def rules_within(region: Box | None, shown: Shown, rules: Rules) -> Rules:
    def pieces(some: list[np.ndarray]) -> list[np.ndarray]:
        return [piece for rule in some if len(piece := rule[inside(region, shown, rule)]) > 1]

    return Rules(pieces(rules.across), pieces(rules.down))
