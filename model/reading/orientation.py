"""Which way up a picture is, and how far it slopes."""

from math import degrees

import numpy as np
from PIL.Image import Image

from model.document.boxes import Box
from model.document.kinds import DIGIT, LETTER
from model.method.logistic import log_chance
from model.progress import Progress, step
from model.reading.finder import Finds
from model.reading.perspective import best_perspective
from model.reading.picture import Shown, looked_at
from model.reading.pyramid import Found

# A page is tried on its side if the finder gives that this chance, and upside down at the second, since that
# is harder to see.
SIDEWAYS, UPSIDE_DOWN = 0.15, 0.08
# The log-odds that a picture comes the right way up.
UPRIGHT = 2
# A letter counts for this share of a digit, since numbers matter more, and turned digits pass for letters.
LETTER_SHARE = 0.25
# A page that slopes by more degrees than this is set straight, unless that takes so many times its pixels.
LEAST_TILT, MOST_GROWTH = 9, 3


def upright(
    grey: Image, turned: int | None, region: Box | None, progress: Progress
) -> tuple[Shown, Found, int]:
    """The picture as it reads best, what is found in it, and the quarter turn in that, in degrees."""
    finding, turning = step(progress, 0, 1 / 2, "Finding the writing"), step(progress, 1 / 2, 1, "Turning")
    looks = [looked_at(Shown.of(grey, turned or 0, region), finding)]
    if turned is None:
        looks += [
            looked_at(Shown.of(grey, each, region), turning) for each in _likely_turns(looks[0][1].finds)
        ]
    legibility = np.array([_legibility(found.finds) for _, found in looks])
    # The more characters there are, the more a difference counts.
    odds = 2 * np.sqrt(legibility.max()) * log_chance(legibility / (legibility.max() + 1))
    odds[0] += UPRIGHT
    shown, found = looks[odds.argmax()]
    quarters, slope = int(shown.degrees), _slope(found.finds)
    if abs(degrees(slope)) > LEAST_TILT and abs(slope) * max(grey.size) < MOST_GROWTH * min(grey.size):
        straight = looked_at(Shown.of(grey, quarters - degrees(slope), region), turning)
        shown, found = max((shown, found), straight, key=lambda look: _legibility(look[1].finds))
    return shown, found, quarters


def _likely_turns(finds: Finds) -> list[int]:
    """In degrees. One digit alone doesn't show which way is up."""
    plain = finds[finds.presence > 1 / 2]
    if len(plain) < 2:
        return []
    weights = plain.presence * (1 - plain.printed * plain.chance_of(LETTER) * (1 - LETTER_SHARE))
    _, left, over, right, mirrored = weights @ plain.turns / weights.sum()
    # Writing that is upside down is as often taken for mirrored.
    chances = left, over + mirrored, right
    turns = zip((90, 180, 270), chances, (SIDEWAYS, UPSIDE_DOWN, SIDEWAYS), strict=True)
    return [each for each, chance, least in turns if chance > least]


def _legibility(finds: Finds) -> float:
    """About how many upright characters are plainly seen."""
    digits, letters = finds.chance_of(DIGIT), finds.chance_of(LETTER)
    plain = digits * finds.digits.max(1, initial=0) + LETTER_SHARE * (1 - digits) * (
        1 + letters * finds.printed
    )
    return float(finds.presence * finds.turns[:, 0] @ plain)


def _slope(finds: Finds) -> float:
    tall = finds[finds.presence * finds.chance_of(DIGIT, LETTER) > 1 / 2]
    return best_perspective(tall.centres @ [1, 1j], tall.size).angle
