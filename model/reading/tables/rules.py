"""What the finder says of ruled lines, cell by cell → the lines."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import compress

import numpy as np
from PIL.Image import Image

from model.reading.agreement import View
from model.reading.fan import swapped
from model.reading.finder import CELL, chance

# Rules are taken from the size of the picture at which its writing is about this high.
BEST_HEIGHT = 21
# A cell lies on a rule if the finder gives that this chance. Less follows fainter rules, and strokes too.
ON_A_RULE = 0.3
# A line is the paper's own if that has this chance, all along it.
PAPERS_OWN = 0.6
# Where this share of all lines is, a wall is so many times as dark as the usual line.
RULED_PAPER, DARKER = 0.25, 1.6
# A line in a digit is its stroke if it is no longer than this many times the digit.
STROKE = 1.4
# In cells. Of those that are long enough, only so many of the longest are kept.
SHORTEST, MOST_RULES = 3, 1000


@dataclass(frozen=True, eq=False)
class Rule:
    places: np.ndarray
    """x + iy from left to right; for a rule that runs down, `swapped`."""
    paper: float = 0
    """The chance that it is the paper's own."""

    @cached_property
    def ends(self) -> tuple[complex, complex]:
        """Of the straight line that fits it best."""
        middle = self.places.mean()
        offsets = self.places - middle
        slope = offsets.real @ offsets.imag / (offsets.real @ offsets.real)
        return middle + offsets[0].real * (1 + 1j * slope), middle + offsets[-1].real * (1 + 1j * slope)


def rules_of(
    seen: Mapping[View, np.ndarray],
    size: float,
    digits: np.ndarray,
    within: Callable[[np.ndarray], np.ndarray] | None = None,
) -> tuple[list[Rule], list[Rule]]:
    """Those that run across, and down. The writing has this height, and `digits` are (n, 4) corners.

    They are followed only through the places that are `within`.
    """
    scale = min((view.scale for view in seen), key=lambda scale: abs(np.log(scale * size / BEST_HEIGHT)))
    views = [view for view in seen if view.scale == scale]
    last = max(views)
    planes = np.zeros((3, -(-last.bottom // CELL), -(-last.right // CELL)), np.float32)
    for view in views:
        _, rows, columns = seen[view].shape
        top, left = view.top // CELL, view.left // CELL
        planes[:, top : top + rows, left : left + columns] = seen[view]
    across, down, paper = chance(planes)
    cell, corners = CELL / scale, digits.reshape(-1, 2, 2) @ [1, 1j]
    if within:
        y, x = (np.indices(across.shape) + 0.5) * cell
        across, down = within(x + 1j * y) * np.array([across, down])
    return _no_strokes(_traced(across, paper, cell), corners), _no_strokes(
        _traced(down.T, paper.T, cell), swapped(corners)
    )


def off_the_paper(
    across: list[Rule], down: list[Rule], grey: Image, size: float
) -> tuple[list[Rule], list[Rule]]:
    """Without the lines that the paper came with. Among those, the finder takes a drawn one for another."""
    rules = across + down
    lengths = np.array([len(rule.places) for rule in rules])
    kept = np.array([rule.paper < PAPERS_OWN for rule in rules], bool)
    if lengths[~kept].sum() > RULED_PAPER * lengths.sum():
        pixels = np.asarray(grey)
        darkness = np.array(
            [_darkness(rule, pixels, size) for rule in across]
            + [_darkness(rule, pixels.T, size) for rule in down]
        )
        kept = darkness > DARKER * np.quantile(darkness.repeat(lengths), 0.4)
    return list(compress(across, kept)), list(compress(down, kept[len(across) :]))


def _darkness(rule: Rule, pixels: np.ndarray, size: float) -> float:
    """The share of the light that it usually takes."""
    places = rule.places[:: len(rule.places) // 30 + 1, None] + 1j * np.linspace(-0.25, 0.25, 21) * size
    rows, columns = (
        each.astype(int).clip(0, side - 1)
        for each, side in zip((places.imag, places.real), pixels.shape, strict=True)
    )
    cuts = pixels[rows, columns] + 1.0
    # Against the darker of its sides, so that the paper's edge is no line.
    return float(np.median(1 - cuts[:, 5:-5].min(1) / np.minimum(cuts[:, :5].max(1), cuts[:, -5:].max(1))))


def _no_strokes(rules: list[Rule], corners: np.ndarray) -> list[Rule]:
    """A short straight line in a digit's box is part of the digit."""
    if not rules:
        return []
    start, stop = np.array([rule.ends for rule in rules]).T[..., None]
    (low, high), middle = corners.T, (start + stop) / 2
    within = (
        (low.real < middle.real)
        & (middle.real < high.real)
        & (low.imag < middle.imag)
        & (middle.imag < high.imag)
    )
    strokes = (within & ((stop - start).real < STROKE * (high - low).real)).any(1)
    return [rule for rule, stroke in zip(rules, strokes, strict=True) if not stroke]


def _traced(chances: np.ndarray, paper: np.ndarray, cell: float) -> list[Rule]:
    """Each ridge, followed from one column of cells to the next."""
    if chances.max() < ON_A_RULE:
        return []
    padded = np.pad(chances, ((1, 1), (0, 0)))
    above, below = padded[:-2], padded[2:]
    x, y = np.nonzero(((chances > ON_A_RULE) & (chances >= above) & (chances > below)).T)
    exact = y + (below[y, x] - above[y, x]) / (above[y, x] + chances[y, x] + below[y, x])
    numbers = np.full(np.add(chances.shape, 2), -1)
    numbers[y + 1, x + 2] = heads = np.arange(len(x))
    # Each takes the nearest ridge cell on its left; failing that, one that lies past a gap.
    for back, rise in (2, -1), (2, 1), (2, 0), (1, -1), (1, 1), (1, 0):
        before = numbers[y + 1 + rise, x + 2 - back]
        heads = np.where((before >= 0) & (np.abs(exact[before] - exact) < 1), before, heads)
    while (heads != (heads := heads[heads])).any():
        pass
    lengths = np.bincount(heads)
    papers = np.bincount(heads, paper[y, x]) / np.maximum(lengths, 1)
    places = ((x + 0.5 + 1j * (exact + 0.5)) * cell)[np.argsort(heads, kind="stable")]
    stops = lengths.cumsum()
    longest = sorted(np.flatnonzero(lengths >= SHORTEST), key=lambda head: -lengths[head])[:MOST_RULES]
    return [Rule(places[stops[head] - lengths[head] : stops[head]], papers[head]) for head in longest]
