"""The groups of a drawing's strokes that may be characters."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from model.document.kinds import DIGIT, KINDS, LETTER
from model.glyphs.digits import CLASSES
from model.glyphs.strokes import Drawing
from model.reading.agreement import PLAIN
from model.reading.corners import (
    centres,
    nearest,
    overlap,
    padded,
    union,
)
from model.reading.finder import OUTPUTS, Finds
from model.reading.strokes import COMPANY, NEAR, SHARP, Strokes, cut_apart, finds_in, shares_within

# What a group's own shape says of its kind counts as much as a find of this presence in just its place.
UNSEEN = 0.02

Group = tuple[int, ...]
"""Rows of some strokes, in order."""


@dataclass(frozen=True, eq=False)
class Groups:
    """Of one drawing. They overlap."""

    strokes: Strokes
    gaps: dict[tuple[int, int], float]
    homes: dict[Group, float]
    """The strokes of each plain find, and its presence."""
    rows: list[Group]
    finds: Finds
    """For each group: its own box, and what the finder says of the marks there."""

    @classmethod
    def of(cls, strokes: Strokes) -> "Groups":
        finds = finds_in(strokes)
        strokes = cut_apart(strokes, finds)
        gaps, homes = strokes.gaps(), homes_of(strokes, finds)
        rows = groups_of(strokes, homes, gaps)
        corners = np.array([union(strokes.corners[list(each)]) for each in rows])
        owners = np.array([homes.get(each, -1) for each in rows])
        presences = dict(zip(homes, finds.presence[list(homes.values())].tolist(), strict=True))
        return cls(strokes, gaps, presences, rows, _described(corners, owners, strokes.size, finds))

    @property
    def inks(self) -> list[Drawing]:
        return [[self.strokes.paths[row] for row in rows] for rows in self.rows]


def homes_of(strokes: Strokes, finds: Finds) -> dict[Group, int]:
    """The strokes that each plain find has, and its row. A stroke goes to the box with the best claim."""
    near, inside = shares_within(strokes, finds)
    shares, presence = inside.mean(2), finds.presence[near]
    misfit = np.abs(finds.corners[near] - strokes.corners[:, None]).sum(2) / finds.size[near]
    held = (shares >= 1 / 2) & (presence > PLAIN / 2)
    # In a picture a point may melt into the foot of a digit.
    dots = (strokes.corners[:, 2:] - strokes.corners[:, :2]).max(1) < NEAR / 2 * strokes.size
    held[dots] &= finds.chance_of(DIGIT)[near[dots]] < 1 / 2
    claims = held * presence**2 * shares**SHARP / np.sqrt(1 + misfit)
    owned: dict[int, list[int]] = defaultdict(list)
    for row in np.flatnonzero(held.any(1)).tolist():
        owned[near[row, claims[row].argmax()]].append(row)
    return {tuple(rows): owner for owner, rows in owned.items()}


def groups_of(strokes: Strokes, homes: Iterable[Group], gaps: dict[tuple[int, int], float]) -> list[Group]:
    """Each stroke; each find's, and their left and right parts; two of those that touch; a small whole."""
    alone = {row: (row,) for row in range(len(strokes.paths))}
    home = alone | {row: rows for rows in homes for row in rows}
    groups = {*alone.values(), *homes, *(part for rows in homes for part in _parts(rows, strokes))}
    for (one, other), gap in gaps.items():
        if gap < NEAR:
            groups |= {tuple(sorted({*home[one], *home[other]})), tuple(sorted({*home[one], other}))}
    if strokes.origins[-1] < COMPANY:
        groups.add(tuple(alone))
    return sorted(groups)


def _parts(rows: Group, strokes: Strokes) -> Iterator[Group]:
    if len(rows) <= COMPANY:
        ordered = sorted(rows, key=lambda row: strokes.corners[row, ::2].sum())
        for cut in range(1, len(rows)):
            yield tuple(sorted(ordered[:cut]))
            yield tuple(sorted(ordered[cut:]))


def _described(corners: np.ndarray, owners: np.ndarray, size: float, finds: Finds) -> Finds:
    """For each box, a mean of the find that owns it, of those that fit it, and of what its shape suggests."""
    corners, count = padded(corners, size / 2), len(corners)
    near = nearest(centres(corners), finds.centres, COMPANY)
    fit = overlap(padded(corners, size)[:, None], padded(finds.corners, size)[near])
    weights = finds.presence[near] * np.maximum(fit**SHARP, near == owners[:, None])

    def mean(column: np.ndarray, otherwise: np.ndarray | float) -> np.ndarray:
        total = np.einsum("gf,gf...->g...", weights, column[near]) + UNSEEN * otherwise
        return (total.T / (weights.sum(1) + UNSEEN)).T

    widths, heights = (corners[:, 2:] - corners[:, :2]).T / size
    dot, flat = np.maximum(widths, heights) < NEAR, heights < NEAR * widths
    shaped = np.zeros((count, len(KINDS)))
    for kind, where in (".", dot), ("-", flat & ~dot), (DIGIT, ~flat & ~dot), (LETTER, ~flat & ~dot):
        shaped[:, KINDS.index(kind)] = where
    presence = weights.max(1, initial=0)
    return Finds(
        presence,
        presence,
        np.zeros(count, int),
        corners,
        mean(finds.size, size),
        presence,
        mean(finds.starts, 1 / 2),
        np.zeros(count),
        np.eye(OUTPUTS["turns"])[np.zeros(count, int)],
        mean(finds.kinds, shaped / shaped.sum(1, keepdims=True)),
        mean(finds.digits, 1 / CLASSES),
    )
