"""The decoder: one search for the likeliest text: which candidates are there, their kinds, the spaces.

A text's weight is the product of its marks' odds, the chance of each space or join, and its numbers' formats.
All weights here are logarithms. Candidates are known by their place in the order of reading.
"""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from math import exp, inf, log1p
from typing import NamedTuple

from model.reading.formats import SYMBOLS

# The search follows at most so many unfinished numbers, and none that is this much less likely than the best.
BEAM, MARGIN = 16, 9

_START = -1


Formats = Callable[[int, str], float]
"""The weight of a number's format, from its last place and its text."""


class Option(NamedTuple):
    """What a candidate may be. Its options come likeliest first."""

    kind: str
    symbol: str
    weight: float


class Step(NamedTuple):
    """From one mark to the next."""

    join: float
    space: float


# Between marks that are too far apart to be of one number.
FAR = Step(-inf, 0)


class Spelling(NamedTuple):
    """One number or word that may be written."""

    places: tuple[int, ...]
    kinds: tuple[str, ...]
    text: str
    """In the symbols of the formats."""
    weight: float


# A spelling's weight with all that stands before it, its places, kinds and text. Plain tuples are quicker.
_Unfinished = tuple[float, tuple[int, ...], tuple[str, ...], str]


class Decoded(NamedTuple):
    best: list[Spelling]
    """Those of the likeliest text, in their order."""
    shares: dict[Spelling, float]
    """For every spelling that was tried, the share of all texts that have it."""


def decode(
    options: Sequence[Sequence[Option]], steps: Mapping[tuple[int, int], Step], formats: Formats
) -> Decoded:
    lattice = _Lattice(options, steps, formats)
    ahead = lattice.ahead(_add)
    shares = {
        each: exp(lattice.before[first] + each.weight + ahead[each.places[-1]] - ahead[_START])
        for first, spellings in lattice.spellings.items()
        for each in spellings
    }
    return Decoded(lattice.best(), shares)


class _Lattice:
    """The spellings that are worth weighing, found from left to right, and the spaces that link them."""

    def __init__(
        self,
        options: Sequence[Sequence[Option]],
        steps: Mapping[tuple[int, int], Step],
        formats: Formats,
    ) -> None:
        self.spellings: dict[int, list[Spelling]] = defaultdict(list)
        """By their first place."""
        self.spaces: dict[int, dict[int, float]] = defaultdict(dict)
        """From the last place of one to the first of the next."""
        self.before: dict[int, float] = {}
        """The weight of all that may stand before a number that begins at each place."""
        self.ended = {_START: 0.0}
        """The weight of the texts so far, by their last place."""
        self._steps, self._formats = steps, formats
        unfinished: list[_Unfinished] = []
        for place, own in enumerate(options):
            if own:
                self._link(place)
                unfinished = self._grown(unfinished, place, own)
                self._finish(unfinished, place)

    def _link(self, place: int) -> None:
        before = -inf
        for last, weight in self.ended.items():
            self.spaces[last][place] = space = self._steps.get((last, place), FAR).space
            before = _add(before, weight + space)
        self.before[place] = before

    def _grown(
        self, unfinished: list[_Unfinished], place: int, options: Sequence[Option]
    ) -> list[_Unfinished]:
        """The likeliest of those that pass this candidate over, take it, or begin with it."""
        stems: list[_Unfinished] = [(self.before[place], (), (), "")]
        for weight, places, kinds, text in unfinished:
            stems.append((weight + self._steps.get((places[-1], place), FAR).join, places, kinds, text))
        stems.sort(reverse=True)
        least = max(stems[0][0] + options[0].weight, unfinished[0][0] if unfinished else -inf) - MARGIN
        # Those that begin at one place and say the same are one.
        grown: dict[tuple[tuple[int, ...], str], _Unfinished] = {}
        for kind, symbol, own in options:
            for weight, places, kinds, text in stems:
                if weight + own < least:
                    break
                longer = text if kind in SYMBOLS and text.endswith(symbol) else text + symbol
                if alike := grown.get(key := (places[:1], longer)):
                    grown[key] = _add(alike[0], weight + own), *alike[1:]
                else:
                    grown[key] = weight + own, (*places, place), (*kinds, kind), longer
        return sorted([*(each for each in unfinished if each[0] > least), *grown.values()], reverse=True)[
            :BEAM
        ]

    def _finish(self, unfinished: list[_Unfinished], place: int) -> None:
        ended = -inf
        for weight, places, kinds, text in unfinished:
            if places[-1] == place:
                weight += self._formats(place, text)
                self.spellings[places[0]].append(
                    Spelling(places, kinds, text, weight - self.before[places[0]])
                )
                ended = _add(ended, weight)
        self.ended[place] = ended
        likeliest = sorted(self.ended.items(), key=lambda end: -end[1])[:BEAM]
        self.ended = {last: weight for last, weight in likeliest if weight > likeliest[0][1] - MARGIN}

    def ahead(self, combine: Callable[[float, float], float]) -> dict[int, float]:
        """For each place, the combined weight of all that may follow a number that ends there."""
        ahead: dict[int, float] = {}
        beginning: dict[int, float] = {}
        for place in [*reversed(self.before), _START]:
            ahead[place] = 0 if place in self.ended else -inf
            for first, space in self.spaces[place].items():
                ahead[place] = combine(ahead[place], space + beginning[first])
            beginning[place] = -inf
            for each in self.spellings[place]:
                beginning[place] = combine(beginning[place], each.weight + ahead[each.places[-1]])
        return ahead

    def best(self) -> list[Spelling]:
        ahead, last, chosen = self.ahead(max), _START, []
        while ahead[last] > 0 or last not in self.ended:
            _, spelling = max(
                (space + each.weight + ahead[each.places[-1]], each)
                for first, space in self.spaces[last].items()
                for each in self.spellings[first]
            )
            chosen.append(spelling)
            last = spelling.places[-1]
        return chosen


def _add(one: float, other: float) -> float:
    """The sum of two weights that are given as logarithms."""
    high, low = (one, other) if one > other else (other, one)
    return high + log1p(exp(low - high)) if low > -inf else high
