"""What the recognizer says of one glyph, with its reasons."""

from dataclasses import dataclass

import numpy as np

from model.glyphs.digits import CLASSES, NO_DIGIT, Origin

# Below this confidence an answer is doubtful: it is marked, and shown with its runner-up.
SURE = 0.9
# The vote plainly contradicts a digit that gets less than this share of it.
CONTRADICTED = 0.1


@dataclass(frozen=True, eq=False)
class Neighbour:
    glyph: np.ndarray
    label: int
    """A digit, or `NO_DIGIT`."""
    distance: float
    share: float
    """Of the vote; the neighbours' shares add up to 1."""
    origin: Origin
    index: int
    """Its place among the training examples of its origin."""
    scores: np.ndarray
    """(components,)"""

    def same_example(self, other: "Neighbour | None") -> bool:
        return other is not None and (self.origin, self.index) == (other.origin, other.index)


@dataclass(frozen=True, eq=False)
class Verdict:
    glyph: np.ndarray
    scores: np.ndarray
    """(components,)"""
    neighbours: tuple[Neighbour, ...]
    votes: np.ndarray
    """(11,) each digit's share of the vote, and last that of "?"."""
    label: int
    """The digit with most votes, even if the glyph is refused. If no digit has any, the nearest one."""
    chance: float
    """How often the digit is right after a vote like this one."""
    limit: float
    """How far the nearest example may be, for the glyph to count as a digit."""

    @property
    def outvoted(self) -> bool:
        """Whether the examples that are no digits won, or tied."""
        return bool(self.votes[NO_DIGIT] >= self.votes[self.label])

    @property
    def accepted(self) -> bool:
        return not self.outvoted and self.neighbours[0].distance <= self.limit

    @property
    def confidence(self) -> float:
        """That `text` is the right digit."""
        return self.chance if self.accepted else 0.0

    @property
    def doubtful(self) -> bool:
        return self.confidence < SURE

    @property
    def runner_up(self) -> int | None:
        """In a close call, the other digit with most votes, if any has one."""
        others = np.where(np.arange(CLASSES) == self.label, 0, self.votes[:CLASSES])
        return int(others.argmax()) if self.doubtful and others.any() else None

    @property
    def tied(self) -> bool:
        return self.runner_up is not None and bool(self.votes[self.runner_up] == self.votes[self.label])

    def contradicts(self, digit: int) -> bool:
        return bool(self.votes[digit] < CONTRADICTED)

    @property
    def text(self) -> str:
        return str(self.label) if self.accepted else "?"
