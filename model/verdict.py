"""What the recognizer says of one glyph, with its reasons."""

from dataclasses import dataclass

import numpy as np

from model.data.digits import Origin

# Below this confidence an answer is doubtful: it is marked, and shown with its runner-up.
SURE = 0.9


@dataclass(frozen=True, eq=False)
class Neighbour:
    glyph: np.ndarray
    label: int
    distance: float
    share: float
    """Of the vote; the neighbours' shares add up to 1."""
    origin: Origin
    index: int
    """Its place among the training digits of its origin."""


@dataclass(frozen=True, eq=False)
class Verdict:
    glyph: np.ndarray
    scores: np.ndarray
    """(components,)"""
    neighbours: tuple[Neighbour, ...]
    votes: np.ndarray
    """(10,) each digit's share of the vote."""
    label: int
    """The winner of the vote, even if the glyph is refused."""
    runner_up: int | None
    """The likeliest other digit, in a close call."""
    confidence: float
    """How often answers like this one are right."""
    strangeness: float
    """How far the glyph is from any training digit: 0 for a copy, and 1 where refusal begins."""
    as_letter: float
    """Its strangeness among letters instead; infinite where letters are out of the question."""

    @property
    def accepted(self) -> bool:
        return self.strangeness <= min(1, self.as_letter)

    @property
    def doubtful(self) -> bool:
        return not self.accepted or self.confidence < SURE

    @property
    def text(self) -> str:
        return str(self.label) if self.accepted else "?"
