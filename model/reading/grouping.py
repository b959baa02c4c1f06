"""Choosing among a drawing's groups of strokes."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from model.document.kinds import DIGIT, POINTS, SIGNS
from model.method.logistic import chance, log_odds
from model.method.verdict import Verdict
from model.reading import fits
from model.reading.candidates import distances, outvoted, second_opinions
from model.reading.corners import (
    SLACK,
    union,
)
from model.reading.finder import Finds
from model.reading.fits import DRAWING, Terms, crossed
from model.reading.groups import Group, Groups
from model.reading.strokes import COMPANY, NEAR, SHARP


def chosen_groups(groups: Groups, verdicts: Sequence[Verdict]) -> tuple[np.ndarray, Finds, list[Verdict]]:
    """The likeliest groups that have each stroke once.

    A find's `peak` is its chance against its likeliest rival.
    """
    chances = chance(fits.odds(DRAWING, "one character", grouping_terms(groups, verdicts)))
    owners: dict[int, int] = {}
    rivals: dict[int, float] = {}
    for number in np.argsort(-chances, kind="stable").tolist():
        taken = {owners[row] for row in groups.rows[number] if row in owners}
        for owner in taken:
            rivals[owner] = max(rivals[owner], chances[number])
        if not taken:
            owners |= dict.fromkeys(groups.rows[number], number)
            rivals[number] = 0
    chosen = np.array(list(rivals), int)
    lead = log_odds(chances[chosen]) - log_odds(np.array(list(rivals.values())))
    return chosen, replace(groups.finds[chosen], peak=chance(lead / 2)), [verdicts[row] for row in chosen]


def grouping_terms(groups: Groups, verdicts: Sequence[Verdict]) -> Terms:
    """Whether a group is all of one character, and no more."""
    finds, origins = groups.finds, groups.strokes.origins.tolist()
    beside: dict[int, dict[int, float]] = defaultdict(dict)
    for (one, other), gap in groups.gaps.items():
        beside[one][other] = min(gap, NEAR) / NEAR

    def gaps(rows: Group) -> tuple[float, float]:
        """The widest between a stroke and the rest of the group, and the narrowest to any other stroke."""
        within = (
            min((beside[row].get(other, 1) for other in rows if other != row), default=0) for row in rows
        )
        others = (
            gap
            for row in rows
            for other, gap in beside[row].items()
            if other not in rows and origins[other] != origins[row]
        )
        return max(within), min(others, default=1)

    home = {row: rows for rows in groups.homes for row in rows}

    def against(rows: Group) -> tuple[float, float]:
        """The presence of a second find among its strokes, and of one that has other strokes too."""
        met = {home[row] for row in rows if row in home}
        presences = sorted([0, 0, *(groups.homes[each] for each in met)])
        return presences[-2], max(
            (groups.homes[each] for each in met if not set(each) <= set(rows)), default=0
        )

    rings = groups.strokes.rings.tolist()
    boxes = (groups.strokes.corners / groups.strokes.size).tolist()
    second, parted = np.array(list(map(against, groups.rows))).T
    within, around = np.array(list(map(gaps, groups.rows))).T
    widths, heights = finds.extents.T / groups.strokes.size
    far = np.log(distances(verdicts).clip(SLACK))
    kinds = {"any": np.ones(len(finds)), "sign": finds.chance_of(*SIGNS), "point": finds.chance_of(*POINTS)}
    measures = {
        "presence": finds.presence,
        "a second find": second,
        "part of a find": parted,
        "width": widths.clip(0, 2),
        "distance": far,
        "outvoted": outvoted(verdicts),
        "gap within": within,
        "gap around": around,
        "touches": (1 - around) ** 2,
        "height": heights.clip(0, 1),
        "several strokes": np.array([len(rows) > 1 for rows in groups.rows]),
    }
    return {
        **crossed(kinds, measures),
        "wide digit": np.log((widths / heights).clip(1)) * finds.chance_of(DIGIT),
        "one of two tall halves": parted * heights.clip(0, 1) ** SHARP * (1 - outvoted(verdicts)),
        "tall": np.log(heights.clip(1)),
        "digit × outvoted": finds.chance_of(DIGIT) * outvoted(verdicts),
        "digit × second opinion": finds.chance_of(DIGIT) * second_opinions(finds, verdicts),
        "close to a non-digit": outvoted(verdicts) * far * heights.clip(0, 1),
        "a dot that stands clear": np.array([_dotted(rows, boxes, beside) for rows in groups.rows])
        * finds.chance_of(DIGIT),
        "side by side": np.array([_side_by_side([boxes[row] for row in rows]) for rows in groups.rows])
        * (1 - finds.chance_of(*SIGNS)),
        "a ring, and more": np.array(
            [len(rows) > 1 and any(rings[row] for row in rows) for rows in groups.rows]
        ),
        "all the strokes": np.array([len(rows) == len(origins) for rows in groups.rows]),
    }


def _dotted(rows: Group, boxes: list[list[float]], beside: dict[int, dict[int, float]]) -> float:
    """How plainly a small stroke at the foot keeps away from the rest, as a point does from its digit."""
    foot = max(boxes[row][3] for row in rows)
    dots = (
        row
        for row in rows
        for left, top, right, bottom in [boxes[row]]
        if max(right - left, bottom - top, foot - top) < NEAR
    )
    gaps = (min((beside[row].get(other, 1) for other in rows if other != row), default=0) for row in dots)
    return max(gaps, default=0) ** (1 / 2)


def _side_by_side(boxes: list[list[float]]) -> float:
    """How plainly some strokes fall into a left and a right part that are both tall, as two digits do."""
    ordered = np.array(sorted(boxes, key=lambda box: box[0] + box[2]))

    def plainness(cut: int) -> float:
        left, right = union(ordered[:cut]), union(ordered[cut:])
        height = min(left[3] - left[1], right[3] - right[1], 1)
        return height**SHARP * min(max(1 + (right[0] - left[2]) / NEAR, 0), 1) ** 2

    return max(map(plainness, range(1, min(len(boxes), COMPANY))), default=0)
