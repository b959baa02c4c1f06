"""Which of the finder's finds are there, and which only might be."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from model.reading.agreement import SAME_SIZE, close_pairs
from model.reading.finder import Finds
from model.reading.kinds import CROSSED_OUT, DIGIT, KINDS, LETTER, POINTS

# A find this present is read: the first beside one of the second.
# Less loses fewer characters, and invents more.
PRESENT, PRESENT_ALONE = 0.38, 0.62
# What would only read as "?" is often a texture or show-through, so it must be this present.
PRESENT_UNNAMED = 0.86
# But so many in a row are a word.
WORD_LENGTH = 3
# A page with no more finds than this is bare.
BARE = 2
# A point is so small that some sizes of the picture can't show it.
PRESENT_POINT = 0.2
# Nor can they part a 1 from its neighbour.
# A digit of less than the second's width, in heights, needs only the first.
PRESENT_THIN, THIN = 0.2, 0.36
# So many dots away from the writing are the paper's own.
STRAY_DOTS = 2
# Down to this, one that is not read makes what stands near it doubtful.
POSSIBLE = 0.12
# The finder leans to take any unfamiliar shape for a letter, so those odds are multiplied by the first of
# these,
# plus the second times the share of the page's characters that are letters with at least the third's chance.
LETTER_ODDS, WORDY, PLAIN_LETTER = 0.45, 2, 0.95
# Two finds can't both be there if they share this much of their union, or this much of one that is of other
# writing.
SAME, INSIDE = 0.55, 0.6
# Writing of less than this share of a find's size may stand on it, as on a sheet.
CONTENT = 0.3

_UNNAMED = KINDS.index(LETTER), KINDS.index(CROSSED_OUT)
_OF_PARTS, _PARTS = ([KINDS.index(sign) for sign in signs] for signs in (":÷%=", ".,-"))


Corners = tuple[float, float, float, float]
"""Left, top, right, bottom."""


@dataclass(frozen=True, eq=False)
class Character:
    corners: Corners
    size: float
    """The height of the writing that it is part of."""
    kind: str = DIGIT
    presence: float = 1
    chances: Mapping[str, float] = field(default_factory=lambda: {DIGIT: 1.0})
    """The finder's, for each kind."""
    starts: float = 1
    """The chance that it begins a number or a word."""
    rival: float = 0
    """The presence of the strongest find next to it that was not read."""
    strokes: tuple[np.ndarray, ...] = ()
    """In a drawing, its own."""

    @property
    def sureness(self) -> float:
        """The finder's chance for the kind that it is taken for."""
        return self.chances.get(self.kind, 0)

    @property
    def width(self) -> float:
        return self.corners[2] - self.corners[0]

    @property
    def height(self) -> float:
        return self.corners[3] - self.corners[1]

    @cached_property
    def centre(self) -> complex:
        left, top, right, bottom = self.corners
        return complex(left + right, top + bottom) / 2


def characters_of(finds: Finds, letter_odds: float = LETTER_ODDS) -> tuple[list[Character], list[Character]]:
    """Those to read; and, away from all of them, faint ones that may be digits."""
    seen = finds[finds.presence > POSSIBLE] if len(finds) > BARE else finds
    finds = _with_letter_odds(seen, letter_odds)
    one, other = close_pairs(finds, 1.3 * np.maximum(finds.size, finds.extents.max(1, initial=0) / 2))
    low, high = np.maximum(*finds.corners[[one, other], :2]), np.minimum(*finds.corners[[one, other], 2:])
    shared, areas = (high - low).clip(0).prod(1), finds.extents.prod(1)
    same = shared > SAME * (areas[one] + areas[other] - shared)
    # Neighbours may overlap, but then some size of the picture shows both.
    apart = (finds.views[one] & finds.views[other] == 0) & (areas[other] > 0.06 * finds.size[one] ** 2)
    covered, kinds = shared > INSIDE * areas[other], finds.kinds.argmax(1)
    inside = covered & (apart | (finds.size[other] < 0.6 * finds.size[one]))
    level = np.abs(finds.centres[one, 1] - finds.centres[other, 1]) < 0.7 * finds.size[one]
    read = finds.presence >= np.where(np.isin(kinds, _UNNAMED), PRESENT_UNNAMED, PRESENT_ALONE)
    # From afar, a sheet or a table may pass for one mark.
    content = (
        covered & (finds.size[other] < CONTENT * finds.size[one]) & (finds.presence[other] > PRESENT_UNNAMED)
    )
    frames = np.bincount(one[content], minlength=len(finds)) > BARE
    if frames.any():
        return characters_of(seen[~frames], letter_odds)
    widths, heights = finds.extents.T / finds.size
    thin = (kinds == KINDS.index(DIGIT)) & (widths < THIN) & (heights > 0.75)
    # On a bare page, one stroke is a 1 rather than a stray.
    if len(finds) <= BARE and not read.any():
        read[:1] = (thin | (finds.presence * finds.kinds[:, KINDS.index(DIGIT)] > PRESENT_THIN))[:1]
    fellows = level & (np.abs(np.log(finds.size[one] / finds.size[other])) < np.log(SAME_SIZE))
    # Letters that stand in a row vouch for each other.
    seen_alone = finds.presence >= PRESENT_ALONE
    read |= seen_alone & (np.bincount(one, fellows & seen_alone[other], len(finds)) >= WORD_LENGTH - 1)
    company = read[one] & fellows
    # On dotted paper, a point must stand out from the dots that are in no line.
    points = np.isin(kinds, [KINDS.index(point) for point in POINTS])
    strays = np.sort(np.delete(finds.presence * points, other[company]))[-STRAY_DOTS:]
    least = np.where(points, max(PRESENT_POINT, 2 * strays[0] if len(strays) == STRAY_DOTS else 0), PRESENT)
    least[thin & (finds.views > 0)] = PRESENT_THIN
    read[other[company]] |= (finds.presence >= least)[other[company]]
    # The dots and dashes within a sign are no signs of their own.
    parts = covered & read[one] & np.isin(kinds[one], _OF_PARTS) & np.isin(kinds[other], _PARTS)
    read[other[parts]] = False
    # The finds come strongest first.
    for stronger, weaker in sorted(np.sort([one, other], 0).T[same | inside].tolist()):
        read[weaker] &= not read[stronger]

    # A speck or a faint letter that is left out changes no number; a point between digits does.
    matters = finds.presence * (
        1 - finds.kinds[:, KINDS.index(LETTER)] - finds.kinds[:, KINDS.index(CROSSED_OUT)]
    )
    beside = read[one] & ~read[other] & level & ~np.isin(other, other[parts])
    rivals = np.zeros(len(finds))
    np.maximum.at(rivals, one[beside], matters[other[beside]])
    alone = ~read
    alone[other[beside]] = False
    faint = alone & (finds.presence * finds.kinds[:, KINDS.index(DIGIT)] > POSSIBLE)

    def characters(rows: np.ndarray) -> list[Character]:
        columns = finds.corners, finds.size, kinds, finds.presence, finds.kinds, finds.starts, rivals
        return [
            Character(
                tuple(corners), size, KINDS[kind], presence, dict(zip(KINDS, chances, strict=True)), *rest
            )
            for corners, size, kind, presence, chances, *rest in zip(
                *(column[rows].tolist() for column in columns), strict=True
            )
        ]

    return characters(read), characters(faint)


def _with_letter_odds(finds: Finds, odds: float) -> Finds:
    letter, kinds = KINDS.index(LETTER), finds.kinds.copy()
    plain = (finds.presence @ (kinds[:, letter] > PLAIN_LETTER)) / (finds.presence.sum() + 2)
    kinds[:, letter] *= min(odds + WORDY * plain, 1)
    return replace(finds, kinds=kinds / kinds.sum(1, keepdims=True))
