"""Leaving out the blots in a picture that nobody wrote: its surroundings, and dust."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from model.ink.blots import Blot, cut_out, pen_width
from model.ink.lines import TALL, Line
from model.ink.page import Judge
from model.ink.pieces import Piece, typical

# The writing's size is judged by this many of the tallest pieces.
SAMPLE = 300
# In heights of the writing: a piece this high could be a digit, and one that high is something else.
DIGIT_SIZED, OVERSIZED = 0.6, 3
# A point is at least this share of a dot of the pen, and of the ink's darkness. Dust is finer or fainter.
POINT_AREA, POINT_DARKNESS = 0.7, 0.6
# With this many specks outside the lines, the paper is dotted or dirty.
MANY_SPECKS = 20


def writing(blots: Mapping[Piece, Blot], judge: Judge) -> list[Piece]:
    """The pieces that fit in with the digits. Those that the picture's edge cuts must show that they do."""
    inner = [piece for piece, blot in blots.items() if not blot.at_edge]
    cut = [piece for piece, blot in blots.items() if blot.at_edge]
    if not cut and len(inner) <= 3:
        return inner
    digits = _accepted(sorted(inner, key=lambda piece: -piece.height)[:SAMPLE], judge)
    height = typical(digit.height for digit in digits) if digits else 0
    if len(digits) >= 3:
        inner = [piece for piece in inner if piece.height < OVERSIZED * height or piece in digits]
    if not cut:
        return inner

    accepted = _accepted(cut, judge)
    main = max(accepted or cut, key=lambda piece: piece.height)
    # In a tight crop, the writing itself reaches the edge.
    tight = len(digits) < 3 and main.height > 2 * height and bool(accepted or not digits)
    if tight:
        height, digits = main.height, [piece for piece in cut if piece.height > main.height / 2]

    def fits(piece: Piece) -> bool:
        in_line = [digit for digit in digits if piece.top < digit.bottom and digit.top < piece.bottom]
        beside = [digit for digit in in_line if piece.box_gap(digit) < height]
        along_edge = blots[piece].at_edge > piece.size / 4
        if piece.height <= DIGIT_SIZED * height:
            sliver = along_edge and piece.height > 3 * piece.width
            could_be_sign = bool(beside) and not sliver and piece.width < 1.2 * height
            return could_be_sign or (tight and piece.within(main, height / 6))
        if along_edge and not tight:
            same_pen = bool(beside) and _pen(blots[piece]) < 2 * _pen(blots[beside[0]])
            return same_pen and piece in accepted and piece.height < 1.25 * height
        return bool(in_line or piece in accepted) and piece.height < 2 * height

    digits += [piece for piece in cut if piece.height > DIGIT_SIZED * height and fits(piece)]
    return inner + list(filter(fits, cut))


def without_dust(lines: list[Line], blots: Mapping[Piece, Blot]) -> list[Line]:
    """The lines without what is too slight to be a point, unless it clings to a digit."""
    placed = {piece for line in lines for piece in line.pieces}
    specks = [len(blot.rows) for piece, blot in blots.items() if piece not in placed]
    speck = 1.5 * float(np.median(specks)) if len(specks) >= MANY_SPECKS else 0
    if len(lines) == 1 == len(lines[0].carriers) and len(blots) > 2:
        # Of several dots around one digit, none is a point.
        speck = np.inf

    def dusted(line: Line) -> Line:
        sample = blots[line.carriers[len(line.carriers) // 2]]
        least = min(max(POINT_AREA * _pen(sample) ** 2, speck), 0.01 * line.height**2)

        def is_dust(piece: Piece) -> bool:
            faint = blots[piece].darkness < POINT_DARKNESS * sample.darkness
            slight = piece.size < TALL * line.height and (faint or len(blots[piece].rows) < least)
            return slight and not any(
                piece.within(digit, 0.08 * line.height) for digit in line.around(piece, 2)
            )

        return replace(line, pieces=[piece for piece in line.pieces if not is_dust(piece)])

    return list(map(dusted, lines))


def _accepted(pieces: list[Piece], judge: Judge) -> list[Piece]:
    return [piece for piece, verdict in zip(pieces, judge(pieces), strict=True) if verdict.accepted]


def _pen(blot: Blot) -> float:
    return pen_width(np.asarray(cut_out([blot])))
