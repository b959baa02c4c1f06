"""A page laid flat, so that its rows are level and its columns upright.

Lengths are in heights of the writing.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from model.reading.perspective import Perspective, best_perspective, swapped
from model.reading.tables.rules import Rules

# Rules closer than this are one wall: a double line, or the pieces of a broken one.
ONE_WALL = 0.55
# Rules meet, and the pieces of one go on, if they stop short of each other by less than this.
REACH = 0.7
# A rule whose slope differs from its fellows' by more than this is a stroke of something else.
ASKEW = 0.15
# Rounds of the fit, and of its reverse.
ROUNDS = 4


class Wall(NamedTuple):
    """A straight rule on the flat page."""

    at: float
    start: float
    stop: float


@dataclass(frozen=True, eq=False)
class Flat:
    """Places are x + iy."""

    perspective: Perspective
    size: float
    lean: Perspective
    """What the columns follow once the lines are level, with x and y `swapped`."""
    reach: float
    bend: np.ndarray
    """The weights of `_terms` that straighten what is still bent: real for x, imaginary for y."""

    @classmethod
    def of(
        cls,
        perspective: Perspective,
        size: float,
        rules: Rules,
        lines: Sequence[np.ndarray],
        numbers: np.ndarray,
    ) -> "Flat":
        """The rules and the `lines` of writing show how the page is bent.

        Where no rules run down, the columns in which the `numbers` stand show how it leans.
        """
        levelled = perspective.flat(numbers) / size
        ruled = sum(map(len, rules.down)) > len(numbers)
        lean = Perspective() if ruled else best_perspective(swapped(levelled), np.ones(1))
        rough = cls(perspective, size, lean, 1, np.zeros(len(_terms(np.zeros(1))[0])))
        across = [rough.flat(each) for each in (*rules.across, *lines)]
        down = [swapped(rough.flat(each)) for each in rules.down]
        reach = float(np.abs(np.concatenate([levelled, *across, *down])).max()) + 1
        in_x, in_y = (_straightening([each / reach for each in some], reach) for some in (down, across))
        return cls(perspective, size, lean, reach, in_x + 1j * in_y)

    def flat(self, places: np.ndarray) -> np.ndarray:
        level = self.perspective.flat(places) / self.size
        rough = self.lean.flat(swapped(level)).imag + 1j * level.imag
        return rough + self._bent(rough)

    def seen(self, flat: np.ndarray) -> np.ndarray:
        """The reverse of `flat`."""
        places = self.perspective.seen(flat * self.size)
        for _ in range(2 * ROUNDS):
            missed = flat - self.flat(places)
            places = places + missed * self.size * np.exp(1j * self.perspective.angle)
        return places

    def walls(self, rules: Rules) -> tuple[list[Wall], list[Wall]]:
        """Those that run across, and down."""
        return _walls([self.flat(each) for each in rules.across]), _walls(
            [swapped(self.flat(each)) for each in rules.down]
        )

    def _bent(self, places: np.ndarray) -> np.ndarray:
        shares = places / self.reach
        return self.reach * (
            _terms(swapped(shares)) @ self.bend.real + 1j * (_terms(shares) @ self.bend.imag)
        )


def _terms(places: np.ndarray) -> np.ndarray:
    """The ways in which a level line may be bent: tilted, curled, and either more so further down."""
    x, y = places.real.clip(-1, 1), places.imag.clip(-1, 1)
    return np.stack([x, x * y, x * x, x * x * y, x * y * y, x * x * x], -1)


def _straightening(rules: Sequence[np.ndarray], reach: float) -> np.ndarray:
    """The weights of `_terms` that, added to y, bring each of the rules nearest to one level."""
    count = len(_terms(np.zeros(1))[0])
    terms = np.concatenate([np.zeros((0, count)), *(_terms(each) - _terms(each).mean(0) for each in rules)])
    rises = np.concatenate([[], *(each.imag - each.imag.mean() for each in rules)])
    # The penalty keeps a few short rules from bending the whole page, and the rounds discount stray ones.
    weights, penalty = np.ones(len(rises)), np.eye(count) / reach
    for _ in range(ROUNDS):
        fit = np.linalg.solve((terms.T * weights) @ terms + penalty, -(terms.T * weights) @ rises)
        weights = 1 / np.hypot(1, (terms @ fit + rises) * reach / ASKEW)
    return fit


def _walls(rules: Sequence[np.ndarray]) -> list[Wall]:
    """In their order. Pieces of one line are joined."""
    level = (
        each for each in rules if abs(each[-1].imag - each[0].imag) < ASKEW * np.ptp(each.real) + ONE_WALL / 2
    )
    pieces = [Wall(float(np.median(each.imag)), each.real.min(), each.real.max()) for each in level]
    walls: list[Wall] = []
    for piece in sorted(pieces, key=lambda each: each.start):
        for number, (at, start, stop) in enumerate(walls):
            if abs(at - piece.at) < ONE_WALL and piece.start < stop + 2 * REACH:
                mean = np.average([at, piece.at], weights=[stop - start, piece.stop - piece.start])
                walls[number] = Wall(float(mean), start, max(stop, piece.stop))
                break
        else:
            walls.append(piece)
    return sorted(walls)
