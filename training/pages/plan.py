"""What is decided for a whole page, before anything is written on it."""

from dataclasses import dataclass

from training.pages import shapes
from training.pages.chance import Chance
from training.pages.hands import Font, Hand


@dataclass(frozen=True)
class Plan:
    chance: Chance
    width: float
    height: float
    size: float
    """The usual height of the writing."""
    darkness: float
    unseen: bool
    """Whether MNIST's digits come from those that are held back from the networks."""
    printed: float
    """The share of writers that are fonts."""

    def writer(self, usual: bool = True) -> Hand | Font:
        chance, size, darkness = self.chance, self.size, self.darkness
        if not usual:
            size, darkness = size * chance.scale(0.45, 1.5), chance.uniform(0.2, 0.95)
        if chance(self.printed):
            return Font(chance, size, darkness, shapes.PRINTED)
        return Hand(chance, size, darkness, self.unseen)
