"""Marks that may be there, with the odds of each kind. None is kept or dropped here: the decoder chooses."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from model.document.kinds import CROSSED_OUT, DIGIT, FILLER, KINDS, LETTER, POINTS, SIGNS
from model.document.reading import Mark
from model.glyphs.digits import NO_DIGIT, Origin
from model.method.logistic import NEARLY, chance, log_odds
from model.method.verdict import Verdict
from model.reading import fits
from model.reading.corners import nearest
from model.reading.finder import Finds
from model.reading.fits import Terms, crossed

# The user has the last word on a mark where taught digits cast this much of the vote.
TAUGHT_SHARE = 0.6
# Any stroke is like a 1 to the vote, so a taught 1 must also share this much of the mark's ink.
SAME_INK = 0.8

# So many marks make a word, more or less.
WORD_LENGTH = 5

_DIGIT, _FILLER = KINDS.index(DIGIT), KINDS.index(FILLER)

Marks = Callable[[Sequence[Sequence[int]]], list[Mark]]
"""Makes a mark of each group of candidates' rows: one digit or sign, or the letters of a word."""


@dataclass(frozen=True, eq=False)
class Candidates:
    medium: str
    finds: Finds
    verdicts: Sequence[Verdict | None]
    """What can hardly be a digit gets no vote."""
    odds: np.ndarray
    """(n, kinds) that it is there and of that kind, against its being nothing."""
    clashes: Mapping[tuple[int, int], float]
    """The log of the factor by which two are less likely to be there together."""
    marks: Marks

    likely: np.ndarray
    """(n,) whether it is more likely there than not, before the decoder has weighed its company."""
    cut: Sequence[int] = ()
    """The rows of those whose number goes on beyond the region that is read."""


def odds_of(medium: str, finds: Finds, verdicts: Sequence[Verdict | None], there: np.ndarray) -> np.ndarray:
    """(n, kinds) from the log-odds that each is `there` at all."""
    digit = chance(fits.odds(medium, "digit", digit_terms(finds, verdicts)))
    taught = np.array([bool(each and each.label != 1 and is_taught(each)) for each in verdicts], bool)
    digit[taught & (finds.chance_of(*POINTS) < 1 / 2)] = 1
    others = finds.kinds * (np.arange(len(KINDS)) != _DIGIT) + NEARLY**2
    # What looks like a digit to the finder, and like none to the vote, is most likely a letter.
    others[:, KINDS.index(LETTER)] += finds.kinds[:, _DIGIT] * outvoted(verdicts)
    kinds = others * ((1 - digit) / others.sum(1))[:, None]
    kinds[:, _DIGIT] = digit
    # A filler reads as nothing.
    odds = kinds / (np.exp(-there) + kinds[:, _FILLER])[:, None]
    odds[:, _FILLER] = 0
    return odds


def digit_terms(finds: Finds, verdicts: Sequence[Verdict | None]) -> Terms:
    """Whether a mark is a digit, if it is there."""
    letters, points = finds.chance_of(LETTER), finds.chance_of(*POINTS)
    kinds = {"any": np.ones(len(finds)), "letter": letters, "sign": finds.chance_of(*SIGNS), "point": points}
    slashes = np.sqrt(finds.chance_of("/"))
    near_digits = (1 - outvoted(verdicts)) * (1 - distances(verdicts))
    # Any stroke is like a 1, but only a digit is like the others.
    curved = near_digits * np.array([bool(each and each.label != 1) for each in verdicts], bool)
    height = (finds.extents[:, 1] / finds.size).clip(0, 1)
    measures = {
        "outvoted": outvoted(verdicts),
        "printed": finds.printed,
        "near a digit": near_digits,
        "near a digit that is no 1": curved * np.sqrt(height),
        "height": np.log(height),
    }
    return {
        **crossed(kinds, measures),
        "finder": log_odds(finds.chance_of(DIGIT)),
        "letters around": letters * (finds.presence @ letters**2) / (finds.presence.sum() + 2),
        "letter among outvoted marks": letters * (1 - finds.printed) * _around(finds, outvoted(verdicts)),
        "letter among near digits": letters * (1 - finds.printed) * _around(finds, near_digits),
        "tall slash": slashes * (finds.extents[:, 1] / finds.size - 1).clip(-1 / 2, 1 / 2),
        "leaning slash": slashes * (finds.extents[:, 0] / finds.extents[:, 1]).clip(0, 1),
        "slash": slashes,
        "crossed out around": _around(finds, finds.chance_of(CROSSED_OUT))
        * np.sqrt(finds.chance_of(CROSSED_OUT)),
        "turned": 1 - finds.turns[:, 0],
        "second opinion": second_opinions(finds, verdicts),
    }


def _around(finds: Finds, values: np.ndarray) -> np.ndarray:
    """The mean over each find and those nearest to it. A word has letters that are like no digit."""
    near = nearest(finds.centres, finds.centres, WORD_LENGTH)
    return (values * finds.presence)[near].sum(1) / (finds.presence[near].sum(1) + NEARLY)


def outvoted(verdicts: Sequence[Verdict | None]) -> np.ndarray:
    """The share of the vote that examples of no digit have."""
    return np.array([each.votes[NO_DIGIT] if each else 1 for each in verdicts], float)


def distances(verdicts: Sequence[Verdict | None]) -> np.ndarray:
    """To the nearest example, as a share of the limit."""
    return np.array([each.neighbours[0].distance / each.limit if each else 1 for each in verdicts]).clip(0, 1)


def second_opinions(finds: Finds, verdicts: Sequence[Verdict | None]) -> np.ndarray:
    """The finder's chance for the digit that the vote names."""
    labels = np.array([each.label if each else 0 for each in verdicts], int)
    return finds.digits[np.arange(len(finds)), labels]


def is_taught(verdict: Verdict) -> bool:
    lessons = [
        each for each in verdict.neighbours if each.origin is Origin.TAUGHT and each.label == verdict.label
    ]
    if verdict.label == 1:
        lessons = [each for each in lessons if _cosine(each.glyph, verdict.glyph) > SAME_INK]
    return verdict.accepted and sum(each.share for each in lessons) > TAUGHT_SHARE


def _cosine(one: np.ndarray, other: np.ndarray) -> float:
    one, other = one.ravel().astype(float), other.ravel().astype(float)
    return float(one @ other / (np.linalg.norm(one) * np.linalg.norm(other) + 1))
