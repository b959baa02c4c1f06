"""A picture's finds as candidates."""

from collections.abc import Callable, Sequence

import numpy as np
from PIL.Image import Image

from model.document.boxes import Box
from model.document.kinds import DIGIT, LETTER, POINTS
from model.document.reading import Mark
from model.glyphs.crops import around_ink, cut_out
from model.method.logistic import log_odds
from model.method.verdict import Verdict
from model.reading import fits
from model.reading.agreement import PLAIN
from model.reading.candidates import Candidates, Marks, odds_of, outvoted, second_opinions
from model.reading.corners import SLACK, area, highest, near_pairs, overlap, shared_area, union
from model.reading.finder import Finds
from model.reading.fits import PICTURE, Terms, crossed
from model.reading.lines import WAVER
from model.recognizer import Recognizer

# Each find is weighed against so many of the nearest others.
COMPANY = 10
# With less chance than this to be a digit, a find gets no vote. Plain handwriting does: it may be taught.
WORTH_A_VOTE = 0.015


def candidates_in(
    recognizer: Recognizer, grey: Image, finds: Finds, box: Callable[[np.ndarray], Box]
) -> Candidates:
    """`box` gives the place, for the reader, of some corners in the picture."""
    verdicts = verdicts_on(recognizer, grey, finds)

    def marks(groups: Sequence[Sequence[int]]) -> list[Mark]:
        corners = [union(finds.corners[rows]) for rows in map(list, groups)]
        known = [verdicts[rows[0]] if len(rows) == 1 else None for rows in groups]
        wanted = [each.tolist() for each, verdict in zip(corners, known, strict=True) if not verdict]
        fresh = iter(recognizer.explain(cut_out(grey, wanted)))
        judged = [verdict or next(fresh) for verdict in known]
        return [
            Mark(box(around_ink(grey, each)), verdict, verdict.glyph)
            for each, verdict in zip(corners, judged, strict=True)
        ]

    return weighed(finds, verdicts, marks)


def weighed(finds: Finds, verdicts: Sequence[Verdict | None], marks: Marks) -> Candidates:
    there = fits.odds(PICTURE, "there", presence_terms(finds, verdicts))
    one, other = overlapping(finds)
    clashes = fits.odds(PICTURE, "there", clash_terms(finds, one, other)).clip(None, 0)
    pairs = zip(one.tolist(), other.tolist(), strict=True)
    odds = odds_of(PICTURE, finds, verdicts, there)
    likely = (odds.sum(1) > 1) & (finds.peak > PLAIN)
    return Candidates(
        PICTURE, finds, verdicts, odds, dict(zip(pairs, clashes.tolist(), strict=True)), marks, likely
    )


def verdicts_on(recognizer: Recognizer, grey: Image, finds: Finds) -> list[Verdict | None]:
    voted = (finds.presence * finds.chance_of(DIGIT) > WORTH_A_VOTE) | (
        finds.presence * (1 - finds.printed) > PLAIN
    )
    verdicts = iter(recognizer.explain(cut_out(grey, finds.corners[voted].tolist())))
    return [next(verdicts) if each else None for each in voted]


def presence_terms(finds: Finds, verdicts: Sequence[Verdict | None]) -> Terms:
    """Whether a find is a character, if nothing that it overlaps is one."""
    one, other = near_pairs(finds.centres, COMPANY)
    presence, size = finds.presence, finds.size

    def most(values: np.ndarray) -> np.ndarray:
        return highest(one, presence[other] * values, len(finds))

    across, down = (np.abs(finds.centres[one] - finds.centres[other]) / size[one, None]).T
    like = np.minimum(size[one], size[other]) / np.maximum(size[one], size[other])
    shared, areas = shared_area(finds.corners[one], finds.corners[other]), area(finds.corners)
    digits, points = finds.chance_of(DIGIT), finds.chance_of(*POINTS)
    thin = digits * (1 - 2 * finds.extents[:, 0] / size).clip(0)
    beside = (
        like
        * (1 - down).clip(0)
        * (2 - across).clip(0, 1)
        * (1 - shared / np.minimum(areas[one], areas[other]))
    )
    nearby, left = (2 - across).clip(0, 1) * (down < 1), finds.centres[other, 0] < finds.centres[one, 0]
    within = shared / areas[one] * (presence[other] > presence[one])
    kinds = {
        "any": np.ones(len(finds)),
        "digit": digits,
        "thin": thin,
        "point": points,
        "letter": finds.chance_of(LETTER),
    }
    measures = {
        "presence": log_odds(presence),
        "peak": log_odds(finds.peak),
        "near": log_odds(finds.near),
        "company": most(beside * (1 - points[other])),
        "within a stronger": most(within),
        "within a stronger, off its line": most(within * ~_level(finds, one, other)),
        "the page's best": np.full(len(finds), presence.max(initial=0)),
    }
    return {
        **crossed(kinds, measures),
        "holds smaller writing": most(shared / areas[other] * (1 - like) * (size[other] < size[one])),
        "among points": points
        * np.log1p(np.bincount(one, presence[other] * points[other] * nearby, len(finds))),
        "point in a number": points * (1 - finds.starts),
        "point between digits": points
        * np.minimum(*(most(digits[other] * nearby * side) for side in (left, ~left))),
        "point above or below another": points * most(points[other] * nearby * (down > 2 * across + SLACK)),
        "colon around points": finds.chance_of(":") * most(points[other] * shared / areas[other]),
        "plain kind": finds.kinds.max(1, initial=0),
        "mirrored": finds.turns[:, -1],
        "digit × outvoted": digits * outvoted(verdicts),
        "digit × second opinion": digits * second_opinions(finds, verdicts),
    }


def overlapping(finds: Finds) -> tuple[np.ndarray, np.ndarray]:
    """The rows of each two whose boxes meet on one line, once."""
    one, other = np.unique(np.sort(near_pairs(finds.centres, COMPANY), 0), axis=1)
    meet = shared_area(finds.corners[one], finds.corners[other]) > 0
    meet &= _level(finds, one, other)
    return one[meet], other[meet]


def _level(finds: Finds, one: np.ndarray, other: np.ndarray) -> np.ndarray:
    return np.abs(finds.centres[one, 1] - finds.centres[other, 1]) < WAVER / 2 * finds.size[one]


def clash_terms(finds: Finds, one: np.ndarray, other: np.ndarray) -> Terms:
    """How much two finds stand in each other's way."""
    first, second = finds.corners[one], finds.corners[other]
    covered = shared_area(first, second) / np.minimum(area(first), area(second))
    points = finds.chance_of(*POINTS)
    # A point may be tucked under a 7.
    tucked = np.abs(points[one] - points[other]) * np.maximum(*finds.chance_of(DIGIT)[[one, other]])
    return {
        "overlap": overlap(first, second) ** 2,
        "covered": covered**2 * (1 - tucked),
        "covered digits": covered * finds.chance_of(DIGIT)[one] * finds.chance_of(DIGIT)[other],
        "covered point": covered**2 * tucked,
        "covered, and never seen together": covered
        * (finds.views[one] & finds.views[other] == 0)
        * (1 - tucked),
        "covered by another size": covered * np.abs(np.log(finds.size[one] / finds.size[other])),
    }
