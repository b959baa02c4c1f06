"""Giving a drawing's strokes to the characters that the finder saw in a picture of it."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np

from model.glyphs.strokes import Drawing, Stroke
from model.reading.characters import PRESENT, Character
from model.reading.kinds import DIGIT

# Strokes are measured at this many places. A box reaches this many heights of the writing past its edge.
PLACES, SLACK = 24, 0.13
# A stroke with this share of its length in a box belongs to it; with less, it may be joined-up digits.
WITHIN = 0.8
# A stroke in no box is taken for a point, though a doubtful one, if it is smaller than this, in heights of
# the writing.
DOT = 0.25
# A comma is smaller than this.
COMMA = 0.35
# Up to this it is no more than a touch of the pen.
SPECK = 0.125
# Strokes in one box are two digits if both sides have this share of its height, and overlap by less than
# this.
TALL, OVERLAP = 0.8, 0.06
# Unless the finder is this sure that it is no K or H.
PLAIN_DIGIT = 0.88
MOST_STROKES = 12


class PenPath:
    """A stroke, with what is worked out about it."""

    def __init__(self, points: bytes) -> None:
        self.stroke = np.frombuffer(points).reshape(-1, 2)
        self.corners = np.array(corners_of([self.stroke]))
        self._points = self.stroke.view(complex)[:, 0]
        self._along = np.append(0, np.abs(np.diff(self._points)).cumsum())
        self.length = float(self._along[-1])
        self.places = self.evenly(PLACES)

    def evenly(self, count: int) -> Stroke:
        steps = np.arange(count) * (self.length / (count - 1))
        return np.interp(steps, self._along, self._points).view(float).reshape(-1, 2)


# Between pen moves, all but one of the strokes stay as they were.
pen_path = lru_cache(256)(PenPath)


def corners_of(strokes: Drawing) -> tuple[float, float, float, float]:
    points = np.concatenate(strokes)
    left, top, right, bottom = np.concatenate([points.min(0), points.max(0)]).tolist()
    return left, top, right, bottom


def shared_out(paths: Sequence[PenPath], found: list[Character]) -> list[Character]:
    """Each character that has any ink, with its strokes.

    Ink that the finder passed over is a mark of its own, and a doubtful one, unless it is a ring or a rule.
    """
    boxes, sizes = np.array([each.corners for each in found]), np.array([each.size for each in found])
    reach = boxes + SLACK * sizes[:, None] * [-1, -1, 1, 1]
    # Only the tall characters show where the line's foot is.
    low = np.where(boxes[:, 3] - boxes[:, 1] < sizes / 2, np.inf, 0)
    owned: dict[Character, list[Stroke]] = defaultdict(list)
    bounds = np.array([path.corners for path in paths])
    for path, corners in zip(paths, bounds, strict=True):
        near = np.flatnonzero(((reach[:, :2] <= corners[2:]) & (corners[:2] <= reach[:, 2:])).all(1))
        inside, misfit = _inside(path.places, reach[near]), np.abs(boxes - corners).sum(1)
        shares, size = inside.sum(1) / PLACES, sizes[misfit.argmin()]
        width, height = corners[2:] - corners[:2]
        foot = boxes[(misfit + low).argmin(), 3]
        flat, below = height < width / 4, corners[3] > foot - size / 5
        # A ring holds a character that the finder saw, or several strokes of one.
        if _surrounded(corners, bounds, size) > (0 if _surrounded(corners, boxes[near], size) else 1):
            continue
        # In a picture a point may melt into the foot of a digit, but its stroke touches nothing.
        if (
            max(width, height) < COMMA * size
            and corners[1] > foot - size / 4
            and all(found[owner].kind == DIGIT for owner in near)
            and _stands_clear(path, paths, bounds, size / 16)
        ):
            owned[_passed_over(path, size, "," if height > SPECK * size else ".")].append(path.stroke)
        elif (fitting := shares >= WITHIN).any():
            # Of several boxes that hold it, the one that it fills best.
            best = (misfit[near] + 4 * size * (1 - shares))[fitting].argmin()
            owned[found[near[fitting][best]]].append(path.stroke)
        elif (shares > 0.1).sum() > 1 and inside.any(0).mean() >= WITHIN and height > size / 2:
            fine = path.evenly(PLACES * len(near) * 2)
            for owner, own in zip(near, _inside(fine, (boxes[near] + reach[near]) / 2), strict=True):
                owned[found[owner]] += np.split(fine, np.flatnonzero(np.diff(own)) + 1)[not own[0] :: 2]
        elif flat and width > size and below:
            continue
        elif shares.max(initial=0) > 1 - WITHIN and max(width, height) >= DOT * size:
            owned[found[near[shares.argmax()]]].append(path.stroke)
        else:
            kind = "." if max(width, height) < DOT * size else "-" if flat else DIGIT
            owned[_passed_over(path, size, kind)].append(path.stroke)
    return [
        replace(each, corners=corners_of(ink), strokes=tuple(ink), presence=max(each.presence, PRESENT))
        for each, ink in owned.items()
        if ink
    ]


def _passed_over(path: PenPath, size: float, kind: str) -> Character:
    """Ink that the finder did not see. Unless it is a speck, it may as well be small writing."""
    rival = float(path.length > 2 * SPECK * size)
    return Character(tuple(path.corners), size, kind, PRESENT, {kind: 0.5}, starts=0.5, rival=rival)


def side_by_side(character: Character) -> list[Character]:
    """In a picture, a 1 that touches its neighbour is part of it. Strokes tell the two apart."""
    strokes = sorted(character.strokes, key=lambda stroke: stroke[:, 0].min() + stroke[:, 0].max())
    height = character.corners[3] - character.corners[1]
    if len(strokes) > 1 and are_bars(strokes):
        character = replace(character, kind=DIGIT, chances={DIGIT: PLAIN_DIGIT})
    plain = character.kind == DIGIT and character.sureness >= PLAIN_DIGIT and len(strokes) <= MOST_STROKES
    for cut in range(1, len(strokes) * plain):
        sides = [
            replace(character, corners=corners_of(side), strokes=tuple(side))
            for side in (strokes[:cut], strokes[cut:])
        ]
        tall = all(
            side.corners[3] - side.corners[1] > TALL * max(height, TALL * character.size) for side in sides
        )
        if (
            tall
            and -OVERLAP * height < sides[1].corners[0] - sides[0].corners[2]
            and sides[0].centre != sides[1].centre
        ):
            return [sides[0], *side_by_side(replace(sides[1], starts=0))]
    return [character]


def are_bars(strokes: Drawing) -> bool:
    """Whether all are plain upright strokes, as in 111."""
    return all(np.ptp(stroke[:, 0]) < np.ptp(stroke[:, 1]) / 8 for stroke in strokes)


def _stands_clear(path: PenPath, paths: Sequence[PenPath], bounds: np.ndarray, room: float) -> bool:
    near = np.flatnonzero(
        ((bounds[:, :2] - room <= path.corners[2:]) & (path.corners[:2] <= bounds[:, 2:] + room)).all(1)
    )
    others = (paths[row].evenly(4 * PLACES) for row in near.tolist() if paths[row] is not path)
    return all(np.abs(other[:, None] - path.places).max(2).min() > room for other in others)


def _inside(places: np.ndarray, boxes: np.ndarray) -> np.ndarray:
    """(boxes, places)"""
    return np.all((boxes[:, None, :2] <= places) & (places <= boxes[:, None, 2:]), axis=2)


def _surrounded(corners: np.ndarray, boxes: np.ndarray, size: float) -> int:
    """How many of the boxes lie within these corners, if one of them is high enough to be writing."""
    within = ((corners[:2] < boxes[:, :2]) & (boxes[:, 2:] < corners[2:])).all(1)
    return int(within.sum() * (boxes[within, 3] - boxes[within, 1] > size / 2).any())
