"""Candidates → lines of writing, and the odds of a space between any two on a line."""

from dataclasses import dataclass
from statistics import fmean, median

import numpy as np

from model.document.kinds import DIGIT, LETTER, POINTS, SIGNS
from model.method.logistic import log_odds
from model.reading.finder import Finds
from model.reading.fits import Terms, crossed
from model.reading.perspective import Perspective, best_perspective

# A character joins a line whose middle is within this many heights of its own.
# More follows wavier lines, and mixes close ones.
WAVER = 0.62
# A point sits this many heights below the middle of its line.
POINT_DROP = 0.3
# Two marks may follow each other with up to so many candidates dropped between them.
REACH = 10
# Past a blank of this many heights, no two marks belong together.
WIDEST_BLANK = 3


@dataclass(frozen=True, eq=False)
class Lines:
    perspective: Perspective
    order: np.ndarray
    """The rows of the finds: line by line from the top, each from left to right."""
    numbers: np.ndarray
    """(n,) the line of each find."""


def lines_of(finds: Finds, likely: np.ndarray) -> Lines:
    """The `likely` finds set the lines, and the others follow them."""
    places = finds.centres @ [1, 1j] - 1j * POINT_DROP * finds.size * finds.chance_of(*POINTS)
    tall = likely & (finds.chance_of(DIGIT, LETTER) > 1 / 2)
    perspective = best_perspective(places[tall], finds.size[tall])
    flat, sizes = perspective.flat(places), finds.size / perspective.scale(places)
    lines = _followed(flat, sizes, likely)
    lines.sort(key=lambda line: median(flat.imag[line].tolist()))
    order = np.array([row for line in lines for row in line], int)
    numbers = np.empty(len(finds), int)
    numbers[order] = np.repeat(np.arange(len(lines)), list(map(len, lines)))
    return Lines(perspective, order, numbers)


def _followed(places: np.ndarray, sizes: np.ndarray, likely: np.ndarray) -> list[list[int]]:
    """From left to right, each line by the middle and the size of its last two likely marks."""
    lines: list[list[int]] = []
    guides: list[list[int]] = []
    ends, middles, heights = (
        np.zeros(len(places) + 1),
        np.full(len(places) + 1, np.inf),
        np.ones(len(places) + 1),
    )
    for row in np.argsort(places.real, kind="stable").tolist():
        known, place, size = slice(len(lines) + 1), places[row], sizes[row]
        misses = np.abs(middles[known] - place.imag) / np.maximum(heights[known], size)
        # A line that ends just before it has the first claim.
        far = place.real - ends[known] > WIDEST_BLANK * size
        number = int(np.where(misses < WAVER, misses + far, np.inf).argmin())
        if not misses[number] < WAVER:
            number = len(lines)
            lines.append([])
            guides.append([])
        lines[number].append(row)
        if likely[row] or not guides[number]:
            guides[number] = [*guides[number][-1:], row] if likely[row] else []
            latest = guides[number] or [row]
            middles[number], heights[number] = fmean(places.imag[latest]), fmean(sizes[latest])
            ends[number] = place.real
    return lines


def pairs_of(finds: Finds, lines: Lines) -> tuple[np.ndarray, np.ndarray]:
    """The rows of every two finds of which the second may follow the first in one number."""
    places = np.arange(len(finds))[:, None] + np.arange(1, REACH + 1)
    first, step = np.nonzero(places < len(finds))
    one, other = lines.order[first], lines.order[first + step + 1]
    near = finds.corners[other, 0] - finds.corners[one, 2] < WIDEST_BLANK * finds.size[one]
    kept = near & (lines.numbers[one] == lines.numbers[other])
    return one[kept], other[kept]


def joining_terms(
    finds: Finds, likely: np.ndarray, lines: Lines, one: np.ndarray, other: np.ndarray
) -> Terms:
    """Whether there is no space between two marks."""
    size = np.maximum(finds.size[one], finds.size[other])
    blank = ((finds.corners[other, 0] - finds.corners[one, 2]) / size).clip(-1)
    drop = (finds.centres[other, 1] - finds.centres[one, 1]) / size
    digits, points, signs = (finds.chance_of(*kinds) for kinds in ([DIGIT], POINTS, SIGNS))
    # Evenly spaced digits are one number or several, so the close calls on a line go the same way.
    close = likely * finds.starts * (1 - finds.starts)
    lean = np.bincount(lines.numbers, close * (1 - 2 * finds.starts)) / (
        np.bincount(lines.numbers, close) + 1
    )
    ordered = lines.order[likely[lines.order]]
    followed = np.zeros(len(finds))
    followed[ordered[:-1]] = finds.starts[ordered[1:]] * (np.diff(lines.numbers[ordered]) == 0)
    blank_after = np.full(len(finds), np.inf)
    blank_after[ordered[:-1]] = finds.corners[ordered[1:], 0] - finds.corners[ordered[:-1], 2]
    blank_before = np.full(len(finds), np.inf)
    blank_before[ordered[1:]] = blank_after[ordered[:-1]]
    # A comb's digits stand far apart too, but evenly.
    narrowest = np.minimum(np.abs(blank_before[one]), np.abs(blank_after[other])) / size
    uneven = (blank - blank_after[other].clip(0) / size).clip(0, 1)
    lifted = (finds.corners[one, 3] - finds.corners[other, 3]) / size - POINT_DROP / 2
    measures = {
        "starts": log_odds(finds.starts[other]),
        "blank": blank,
        "wide blank": (blank - 1).clip(0),
        "off the line": np.abs(drop),
        "other size": np.abs(np.log(finds.size[one] / finds.size[other])),
    }
    pairs = {
        "any": np.ones(len(one)),
        "digits": digits[one] * digits[other],
        "after a point": points[one],
        "before a point": points[other],
        "after a sign": signs[one] - points[one],
        "before a sign": signs[other] - points[other],
    }
    return {
        **crossed(pairs, measures),
        "raised": pairs["digits"]
        * (1 - finds.digits[other, 0])
        * np.minimum(lifted, measures["other size"]).clip(0, POINT_DROP)
        / POINT_DROP,
        "a sign that stands apart": pairs["before a sign"] * finds.starts[other] * followed[other],
        "a sign that keeps to what follows": pairs["before a sign"] * uneven,
        "wider than the blanks beside it": pairs["digits"] * (blank - narrowest).clip(0, 2),
        "other hand": np.abs(finds.printed[one] - finds.printed[other]),
        "the line's close calls": lean[lines.numbers[other]],
    }
