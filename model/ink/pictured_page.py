"""A picture as a page. Apart from `page`, so that a drawing never waits for SciPy."""

from collections.abc import Sequence
from dataclasses import replace
from typing import cast

import numpy as np
from PIL import Image, ImageOps

from model.ink.blots import Blot, cut_out, find_blots, frame
from model.ink.clutter import without_dust, writing
from model.ink.lines import Line, find_lines, tilt
from model.ink.page import Box, Judge, Page
from model.ink.pieces import Piece, joined
from model.ink.seams import slices
from model.parallel import in_batches

# A blot is tried in slices if it is this strange, and its width in heights of its line is in this range.
SLICE_STRANGENESS = 0.55
SLICE_WIDTH, LONGEST_RUN = 0.55, 12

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
        whole = joined([blot.piece for blot in _blots(piece)])
        scale, (x, y) = self._sheet.scale, self._sheet.origin
        left, top = x + (whole.left - 0.5) * scale, y + (whole.top - 0.5) * scale
        return left, top, (whole.width + 1) * scale, (whole.height + 1) * scale

    def ink(self, piece: Piece) -> Image.Image:
        ink = _cut_out(piece)
        return ImageOps.invert(ImageOps.expand(ink, max(ink.size) // 3 + 2))

    def lines(self, judge: Judge) -> list[Line]:
        blots = dict(zip(self.pieces, self._sheet.blots, strict=True))
        return [self._sliced(line, judge) for line in without_dust(find_lines(writing(blots, judge)), blots)]

    def _sliced(self, line: Line, judge: Judge) -> Line:
        """The line, with the pieces that may be touching digits cut wherever these could part."""
        wide = [piece for piece in line.carriers if SLICE_WIDTH < piece.width / line.height < LONGEST_RUN]
        cut = {
            piece: [self._piece(part, piece) for part in slices(_blots(piece)[0], line.height)]
            for piece, verdict in zip(wide, judge(wide), strict=True)
            if verdict.strangeness > SLICE_STRANGENESS
        }
        return replace(line, pieces=[part for piece in line.pieces for part in cut.get(piece, [piece])])

    def _piece(self, blot: Blot, cut_from: Piece | None = None) -> Piece:
        return Piece.of((blot, self._angle), blot.places * np.exp(-1j * self._angle), cut_from)


def _blots(piece: Piece) -> list[Blot]:
    return [cast(Part, part)[0] for part in piece.parts]


def _cut_out(piece: Piece) -> Image.Image:
    return cut_out(_blots(piece), cast(Part, piece.parts[0])[1])
