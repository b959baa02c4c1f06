"""How often a number like this one is right, with nothing missed. training/doubt.py fits the weights."""

import json
from collections.abc import Sequence
from functools import cache
from itertools import pairwise
from math import log, prod, tanh
from statistics import fmean

from model.reading.characters import Character
from model.reading.kinds import DIGIT, LETTER, POINTS
from model.reading.reading import Mark
from model.storage.files import RESOURCES

WEIGHTS = RESOURCES / "doubt.json"
# Real paper is kinder than the generated pages: this many log-odds, on the tuning half of the cheques.
EASIER = 1.3
# A digit that is read though barely seen may as well not be there: a number is at most this much surer than
# its presence.
TOSS_UP = 0.53
# Strokes that close an amount, and change nothing in it.
CLOSING = ".,-="


def evidence(characters: Sequence[Character], marks: Sequence[Mark]) -> list[float]:
    """What the chance that a number is right is a logistic function of."""
    body = characters[: len("".join(mark.text for mark in marks).rstrip(CLOSING)) or 1]
    solid = [each for each in body if each.kind not in POINTS] or body
    return [
        1,
        len(body) == 1,
        _odds(min(each.presence for each in solid)),
        # Whether it is a word is one question for the whole, and which sign a mark is, one for each.
        fmean(each.chances.get(LETTER, 0) for each in solid),
        _odds(min(each.sureness + each.chances.get(LETTER, 0) for each in solid)),
        min((each.presence for each in body if each.kind in POINTS), default=1),
        max(each.rival for each in body),
        max((each.starts for each in body[1:]), default=0),
        _odds(_votes(marks)),
    ]


def confidence(characters: Sequence[Character], marks: Sequence[Mark]) -> float:
    """A number is never surer than the votes on its digits, or than that they belong together."""
    if any(mark.text == "?" for mark in marks):
        return 0
    odds = sum(weight * term for weight, term in zip(_weights(), evidence(characters, marks), strict=True))
    faintest = min((each.presence for each in characters if each.kind == DIGIT), default=1)
    return min((1 + tanh((odds + EASIER) / 2)) / 2, _votes(marks), _joined(characters), TOSS_UP + faintest)


def _joined(characters: Sequence[Character]) -> float:
    """The chance that no two of its digits belong to different numbers. Half of such blanks are only wide."""
    return min(
        (1 - each.starts / 2 for last, each in pairwise(characters) if last.kind == each.kind == DIGIT),
        default=1,
    )


def _votes(marks: Sequence[Mark]) -> float:
    return prod(mark.verdict.confidence for mark in marks if mark.voted)


def _odds(chance: float) -> float:
    return log((chance + 0.002) / (1.002 - chance))


@cache
def _weights() -> list[float]:
    return json.loads(WEIGHTS.read_bytes())
