"""Which pieces of a line make up each character: the cheapest split, by shape and by the recognizer.

Costs are on the scale of `Verdict.strangeness`, and lengths are in heights of the line.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import pairwise

from model.ink.lines import TALL, Line
from model.ink.pieces import Piece, joined
from model.ink.signs import sign_of
from model.verdict import Verdict

# Inks this close touch.
TOUCH = 0.06
# A piece this small is a point, a crumb of a digit if this near to other ink, or a speck.
TINY = 0.2
CRUMB = 0.12
# No character is wider than this; a low piece that is, is underlining.
WIDEST = 2.5
# Separate pieces are not joined past this width, across a blank this wide, or in greater number.
WIDEST_JOINED = 1.7
WIDEST_BLANK = 0.3
MOST_PIECES = 9

# However strange, a mark costs at most this, so that a letter stays one "?" instead of falling into 1s.
STRANGEST = 1.25
# And at least this, since any straight stroke makes a perfect 1.
PLAINEST = 0.27
# A letter costs this much more than as good a digit.
LETTER = 0.1
# In a longer line, a digit this poor is likelier two that touch, and costs this much more.
POOR, AMONG_DIGITS = 0.75, 0.25
# Taken off for each digit, since even a good one is a little strange. More splits digits; less merges them.
DIGIT = 0.3
# For parting pieces that touch, and for each unit of width that the parted pieces share.
PARTING = 0.22
SHARING = 3.0
# For cutting through a blot.
CUTTING = 0.17
# Nearly anything can be cut into 1s and non-digits, so these cost this much more when cut out.
CUT_ONE = 0.3
# For each unit of blank inside a character, and of height short of the usual.
BLANK = 1.9
LOW, TOO_LOW = 0.75, 2.0
# Strangeness counts this much more for each unit of width past the usual: a wide digit must be a good one.
WIDE, TOO_WIDE = 0.9, 1.4
SIGNS = {".": 0.0, ",": 0.1, "-": 0.1}
# For a sign that no digit follows.
DANGLING = 0.25
# For leaving out a low piece, plus its size.
IGNORING = 0.3

# A blank parts two numbers if it is this wide; or half that, and this many times the line's narrow ones.
SPACE = 1.0
SPACE_RATIO = 2.4


@dataclass(frozen=True, eq=False)
class Guess:
    """One way to read pieces `start` to `stop` of a line."""

    start: int
    stop: int
    piece: Piece
    cost: float
    """By geometry alone."""
    sign: str | None = None
    """A sign, or "" for a stray mark; None leaves it to the recognizer."""
    cut: bool = False
    """Whether it was cut loose from a neighbour."""


def guesses(line: Line) -> list[Guess]:
    """Every plausible character in the line, ordered by where it stops."""
    unit, pieces = line.height, _clumps(line)
    cuts = [
        False,
        *(bool(one.cut_from) and one.cut_from is other.cut_from for one, other in pairwise(pieces)),
        False,
    ]
    tallest = max(piece.height for piece in pieces)
    found = []
    for stop, last in enumerate(pieces, 1):
        before, after = pieces[max(stop - 3, 0) : stop], pieces[stop : stop + 3]
        parting = CUTTING if cuts[stop] else _parting(before, after, unit)
        # A minus that touches its digit can be cut loose, but a point would be found on every tail.
        if (sign := sign_of(last, line)) and (not last.cut_from or (sign == "-" and stop == 1)):
            found.append(Guess(stop - 1, stop, last, parting + SIGNS[sign] + DANGLING * (not after), sign))
        low = last.height < min(TALL * unit, tallest)
        if low and not any(last.within(other, TOUCH * unit) for other in before[:-1] + after):
            found.append(Guess(stop - 1, stop, last, parting + IGNORING + last.size / unit, ""))
        for start, whole, blank in _runs(pieces, stop, cuts, unit):
            cost = parting + BLANK * blank + TOO_LOW * max(LOW - whole.height / unit, 0) - DIGIT
            found.append(Guess(start, stop, whole, cost, cut=cuts[start] or cuts[stop]))
    return found


def _runs(
    pieces: list[Piece], stop: int, cuts: list[bool], unit: float
) -> Iterator[tuple[int, Piece, float]]:
    """Each run up to `stop` that could be one digit: its start, its pieces as one, and its widest blank."""
    whole, blank, linked = pieces[stop - 1], 0.0, True
    yield stop - 1, whole, blank
    for start in reversed(range(max(stop - MOST_PIECES, 0), stop - 1)):
        piece = pieces[start]
        shared = piece.overlap(whole) / unit
        blank, linked = max(blank, -shared), linked and (cuts[start + 1] or shared > CRUMB)
        width = max(piece.right, whole.right) - min(piece.left, whole.left)
        widest = (WIDEST if linked else WIDEST_JOINED) * max(unit, piece.height, whole.height)
        if blank > WIDEST_BLANK or width > widest:
            return
        whole = joined([piece, whole])
        if whole.height > 0.25 * unit:
            yield start, whole, blank


def cheapest(options: list[Guess], line: Line, verdict: Callable[[Piece], Verdict]) -> list[Guess]:
    """The guesses that cover the line at least cost, left to right, without the stray marks."""
    best: dict[int, tuple[float, Guess | None]] = {0: (0, None)}
    for guess in options:
        cost = best[guess.start][0] + guess.cost
        if guess.sign is None:
            judged = verdict(guess.piece)
            misfit = min(max(min(judged.strangeness, judged.as_letter + LETTER), PLAINEST), STRANGEST)
            excess = max(guess.piece.width / max(line.height, guess.piece.height) - WIDE, 0)
            cost += misfit * (1 + TOO_WIDE * excess)
            cost += AMONG_DIGITS * (len(line.carriers) > 2 and judged.strangeness > POOR)
            cost += CUT_ONE * (guess.cut and (judged.label == 1 or not judged.accepted))
        if guess.stop not in best or cost < best[guess.stop][0]:
            best[guess.stop] = cost, guess
    chosen, stop = [], max(best)
    while last := best[stop][1]:
        chosen.append(last)
        stop = last.start
    return [guess for guess in reversed(chosen) if guess.sign != ""]


def spaces(characters: list[Guess], unit: float) -> list[bool]:
    """Whether a space stands before each character."""
    # A 1 or a point claims more room than its ink takes.
    halves = [(guess.piece.x, max(guess.piece.width, 0.45 * unit) / 2) for guess in characters]
    blanks = [(x - half - before - its_half) / unit for (before, its_half), (x, half) in pairwise(halves)]
    narrow = sorted(blanks)[len(blanks) // 4] if blanks else 0
    return [False, *(blank > min(SPACE, max(SPACE / 2, SPACE_RATIO * narrow)) for blank in blanks)]


def _clumps(line: Line) -> list[Piece]:
    """The line's pieces, joined where there is no doubt, and without specks and underlining."""
    unit = line.height
    clumps: list[Piece] = []
    crumbs, carriers = [], set(line.carriers)
    for piece in line.pieces:
        sizeable = piece in carriers or TINY * unit <= piece.size <= WIDEST * unit
        if sizeable or piece.cut_from or sign_of(piece, line):
            clumps.append(piece)
        elif piece.size < TINY * unit:
            crumbs.append(piece)
    for crumb in crumbs:
        near = [number for number, clump in enumerate(clumps) if clump.within(crumb, CRUMB * unit)]
        if near:
            number = min(near, key=lambda number: clumps[number].gap(crumb))
            clumps[number] = joined([clumps[number], crumb], clumps[number].cut_from)
    return clumps


def _parting(before: list[Piece], after: list[Piece], unit: float) -> float:
    """The cost of ending a character between these pieces."""
    pairs = [(one, other) for one in before for other in after if other.left - one.right < TOUCH * unit]
    shared = max(
        (one.overlap(other) for one, other in pairs if min(one.size, other.size) > TINY * unit), default=0
    )
    touching = any(one.within(other, TOUCH * unit) for one, other in pairs)
    return PARTING * touching + SHARING * max(shared / unit, 0) * (1 if touching else 0.5)
