"""Points, commas and minus signs, known by their shape and their place in the line."""

import numpy as np

from model.ink.lines import Line
from model.ink.pieces import Piece

# Sizes are in heights of the line. A dash or a comma is at least this long, and a point at most this large.
SHORTEST = 0.16
LARGEST_POINT = 0.3
# A dot further than this from any digit is a slip of the pen, unless it stands between two.
LOOSE = 0.55


def sign_of(piece: Piece, line: Line) -> str:
    """The sign that the piece looks like, or ""."""
    unit = line.height
    if piece.height > 0.6 * unit or piece.width > 1.5 * unit:
        return ""
    digits = [other for other in line.around(piece, 3) if other.box_gap(piece) < unit]
    if not digits or any(_encloses(digit, piece, unit) for digit in digits):
        return ""
    # Levels run from 0 at the top of the writing to 1 at its foot.
    top, bottom = line.band(piece)
    upper, middle, lower = ((y - top) / ((bottom - top) or unit) for y in (piece.top, piece.y, piece.bottom))
    follows, precedes = any(digit.x < piece.x for digit in digits), any(piece.x < digit.x for digit in digits)
    between, shared = follows and precedes, max(digit.overlap(piece) for digit in digits)
    covered = shared >= 0.7 * piece.width

    # High up after a digit, a dash is the bar of a 5.
    if piece.width > max(SHORTEST * unit, 1.8 * piece.height) and (0.2 if follows else 0) < middle < 0.8:
        return "" if covered else "-"
    trails_lone_digit = follows and len(line.carriers) == 1
    if not between and (covered or -shared > LOOSE * unit or trails_lone_digit):
        return ""
    upright = piece.height > max(SHORTEST * unit, 1.1 * piece.width)
    if upright and upper > (0.6 if between else 0.75) and 0.95 < lower < 1.6:
        return ","
    highest, lowest = (0.4, 1.25) if between else (0.78, 1.15)
    return "." if piece.size < LARGEST_POINT * unit and highest < middle < lowest else ""


def _encloses(digit: Piece, piece: Piece, unit: float) -> bool:
    """Whether the digit has ink to both sides of the piece, at about its height."""
    level = digit.places.real[np.abs(digit.places.imag - piece.y) < piece.height / 2 + 0.2 * unit]
    return len(level) > 0 and level.min() < piece.x < level.max()
