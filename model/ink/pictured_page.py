"""A picture as a page. Apart from `page`, so that a drawing never waits for SciPy."""

from collections.abc import Sequence
from dataclasses import replace
from typing import cast

import numpy as np
from PIL import Image, ImageOps

from model.ink.blots import Blot, cut_out, find_blots, frame, pen_width
from model.ink.lines import TALL, Line, find_lines, tilt
from model.ink.page import Box, Judge, Page
from model.ink.pieces import Piece, joined, typical
from model.ink.seams import slices
from model.parallel import in_batches

# A blot is tried in slices if it is this strange, and its width in heights of its line is in this range.
SLICE_STRANGENESS = 0.55
SLICE_WIDTH, LONGEST_RUN = 0.55, 12
# A point is at least this share of a dot of the pen, and of the ink's darkness. Dust is finer or fainter.
POINT_AREA, POINT_DARKNESS = 0.7, 0.6
MANY_SPECKS = 20

Part = tuple[Blot, float]
"""A blot, and the tilt of its page."""


class PicturedPage(Page):
    """Its pieces lie as on the page set straight."""

    def __init__(self, picture: Image.Image) -> None:
        self._sheet = find_blots(picture)
        blots = self._sheet.blots
        self._angle = tilt([blot.piece for blot in blots])
        self.pieces = [self._piece(blot) for blot in blots]

    @staticmethod
    def glyphs(pieces: Sequence[Piece]) -> np.ndarray:
        batches = in_batches(lambda rows: [frame(_cut_out(piece)) for piece in pieces[rows]], len(pieces), 16)
        return np.concatenate(list(batches))

    def box(self, piece: Piece) -> Box:
        whole, scale, (x, y) = (
            joined([blot.piece for blot in _blots(piece)]),
            self._sheet.scale,
            self._sheet.origin,
        )
        left, top = x + (whole.left - 0.5) * scale, y + (whole.top - 0.5) * scale
        return left, top, (whole.width + 1) * scale, (whole.height + 1) * scale

    def ink(self, piece: Piece) -> Image.Image:
        ink = _cut_out(piece)
        return ImageOps.invert(ImageOps.expand(ink, max(ink.size) // 3 + 2))

    def lines(self, judge: Judge) -> list[Line]:
        lines = find_lines(self._without_clutter(judge))
        # On dotted or dirty paper, a point must be larger than the dots that are plainly not points.
        placed = {piece for line in lines for piece in line.pieces}
        specks = [len(_blots(piece)[0].rows) for piece in self.pieces if piece not in placed]
        speck = 1.5 * float(np.median(specks)) if len(specks) >= MANY_SPECKS else 0
        if len(lines) == 1 == len(lines[0].carriers) and len(self.pieces) > 2:
            # Of several dots around one digit, none is a point.
            speck = np.inf
        return [
            replace(line, pieces=self._sliced(_without_dust(line, speck), line.height, judge))
            for line in lines
        ]

    def _without_clutter(self, judge: Judge) -> list[Piece]:
        """The pieces but for those that don't fit in with the writing, above all at the picture's edge."""
        inner = [piece for piece in self.pieces if not _blots(piece)[0].at_edge]
        cut = [piece for piece in self.pieces if _blots(piece)[0].at_edge]
        if not cut and len(inner) <= 3:
            return inner
        tall = sorted(inner, key=lambda piece: -piece.height)[:300]
        digits = [piece for piece, verdict in zip(tall, judge(tall), strict=True) if verdict.accepted]
        height = typical(piece.height for piece in digits) if digits else 0
        if len(digits) >= 3:
            # Far larger than the writing, and no digit: a shadow, a finger, a thing on the table.
            inner = [piece for piece in inner if piece.height < 3 * height or piece in digits]
        if not cut:
            return inner
        accepted = {piece for piece, verdict in zip(cut, judge(cut), strict=True) if verdict.accepted}
        main = max(accepted or cut, key=lambda piece: piece.height)
        tight = len(digits) < 3 and main.height > 2 * height and (accepted or not digits)
        if tight:
            # The writing itself reaches the edge.
            height, digits = main.height, [piece for piece in cut if piece.height > main.height / 2]

        def fits(piece: Piece) -> bool:
            in_line = [digit for digit in digits if piece.top < digit.bottom and digit.top < piece.bottom]
            beside = any(piece.box_gap(digit) < height for digit in in_line)
            runs_along_edge = _blots(piece)[0].at_edge > piece.size / 4
            if piece.height <= 0.6 * height:
                # A sign, or the loose end of a digit; not a sliver of a border.
                beside &= not (runs_along_edge and piece.height > 3 * piece.width)
                return (beside and piece.width < 1.2 * height) or (
                    bool(tight) and piece.within(main, height / 6)
                )
            if runs_along_edge and not tight:
                return beside and piece in accepted and piece.height < 1.25 * height
            return bool(in_line or piece in accepted) and piece.height < 2 * height

        digits += [piece for piece in cut if piece.height > 0.6 * height and fits(piece)]
        return inner + list(filter(fits, cut))

    def _sliced(self, pieces: list[Piece], height: float, judge: Judge) -> list[Piece]:
        """The pieces, with those that may be touching digits cut wherever these could part."""
        wide = [
            p for p in pieces if p.height > TALL * height and SLICE_WIDTH < p.width / height < LONGEST_RUN
        ]
        suspects = {
            piece
            for piece, verdict in zip(wide, judge(wide), strict=True)
            if verdict.strangeness > SLICE_STRANGENESS
        }
        result = []
        for piece in pieces:
            if piece in suspects:
                result += [self._piece(part, piece) for part in slices(_blots(piece)[0], height)]
            else:
                result.append(piece)
        return result

    def _piece(self, blot: Blot, cut_from: Piece | None = None) -> Piece:
        return Piece.of((blot, self._angle), blot.places * np.exp(-1j * self._angle), cut_from)


def _without_dust(line: Line, speck: float) -> list[Piece]:
    sample = line.carriers[len(line.carriers) // 2]
    pen, faint = pen_width(np.asarray(_cut_out(sample))), POINT_DARKNESS * _blots(sample)[0].darkness
    least = min(max(POINT_AREA * pen**2, speck), 0.01 * line.height**2)

    def is_dust(piece: Piece) -> bool:
        (blot,) = _blots(piece)
        slight = len(blot.rows) < least or (blot.darkness < faint and piece.size < TALL * line.height)
        return slight and not any(piece.within(other, 0.08 * line.height) for other in line.carriers)

    return [piece for piece in line.pieces if not is_dust(piece)]


def _blots(piece: Piece) -> list[Blot]:
    return [cast(Part, part)[0] for part in piece.parts]


def _cut_out(piece: Piece) -> Image.Image:
    return cut_out(_blots(piece), cast(Part, piece.parts[0])[1])
