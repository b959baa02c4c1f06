"""Pictures → blots of ink → glyphs."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from PIL import Image
from scipy import ndimage

from model.errors import InputError
from model.ink.glyphs import BOX, PEN, SIDE, centre
from model.ink.paper import darkness
from model.ink.pictures import WORKING_PIXELS, opaque
from model.ink.pieces import Piece, joined
from model.ink.rules import erase_rules
from model.ink.straight_lines import EIGHT_WAYS

# Smaller pictures are enlarged to this, so that a stroke is more than one pixel wide.
SMALLEST = 64
# Ink stands this many deviations above the paper's noise, and is at least this dark.
ABOVE_NOISE = 6.0
FAINTEST = 0.07
# A blot's edge lies at this share of its darkest. Less keeps faint strokes, and clogs small loops.
EDGE = 0.19
# Where a stroke fades, it is restored to full strength, down to this share of its blot's darkness.
FADED = 0.35
# A blot is writing if it has this share of the usual ink's darkness, or is this dark in itself.
# Fainter ones show through from the back of the sheet.
SHOW_THROUGH = 0.45
PLAINLY_DARK = 0.35
# Writing less high than this, in pixels, can't be read.
LEAST_HEIGHT = 7
# A mark smaller than this share of the picture may be a grain of the paper.
GRAIN = 0.04
# In a picture larger than this, a mark is clutter if this share of its surroundings is marked too.
ROOMY, BUSY = 400, 0.35
MAX_MARKS = 20_000
# Strokes are thickened to this, short of the pen since a square brush adds more on the slant.
THINNEST = PEN - 0.3
# That is done at this many times a glyph's size.
FINE = 4


@dataclass(frozen=True, eq=False)
class Blot:
    """Connected ink, or a slice of it."""

    rows: np.ndarray
    columns: np.ndarray
    cover: np.ndarray
    """For each pixel, 0 to 255."""
    at_edge: int
    """How many of its pixels lie on the picture's edge."""
    darkness: float
    """The share of the paper's light that it takes, 0 to 1."""

    @property
    def places(self) -> np.ndarray:
        """Its pixels' middles, as x + iy."""
        return self.columns + 1j * self.rows + (0.5 + 0.5j)

    @cached_property
    def piece(self) -> Piece:
        return Piece.of(None, self.places)

    def __getitem__(self, pixels: np.ndarray) -> "Blot":
        return Blot(self.rows[pixels], self.columns[pixels], self.cover[pixels], self.at_edge, self.darkness)


@dataclass(frozen=True, eq=False)
class Sheet:
    """A picture's blots. Times `scale`, plus `origin`, their places are the picture's pixels."""

    blots: list[Blot]
    scale: float
    origin: tuple[int, int] = (0, 0)


def find_blots(picture: Image.Image) -> Sheet:
    picture = opaque(picture)
    factor = int(np.ceil((picture.width * picture.height / WORKING_PIXELS) ** 0.5))
    if factor == 1:
        zoom = -(-SMALLEST // max(picture.size))
        enlarged = picture.resize((picture.width * zoom, picture.height * zoom), Image.Resampling.BICUBIC)
        return Sheet(_blots(enlarged), 1 / zoom)
    blots = _blots(picture.reduce(factor), least=2)
    if blots:
        # Writing that is lost in a large page deserves a closer look.
        ink = joined([blot.piece for blot in blots])
        margin = ink.size / 2 + 20
        corners = (
            np.array([ink.left - margin, ink.top - margin, ink.right + margin, ink.bottom + margin]) * factor
        )
        left, top, right, bottom = corners.clip(0, picture.size * 2).astype(int).tolist()
        if (right - left) * (bottom - top) < picture.width * picture.height / 8:
            closer = find_blots(picture.crop((left, top, right, bottom)))
            return Sheet(closer.blots, closer.scale, (left + closer.origin[0], top + closer.origin[1]))
    return Sheet(blots, factor)


def _blots(picture: Image.Image, least: int = LEAST_HEIGHT) -> list[Blot]:
    if min(picture.size) < 2:
        return []
    ink, noise = darkness(picture)
    darkest = float(ink.max())
    floor = max(min(ABOVE_NOISE * noise, 0.8), FAINTEST)
    if darkest < floor:
        return []
    low = max(min(floor / 2, EDGE * darkest), 0.08 * darkest)
    ink = erase_rules(ink, low)
    labels, _ = ndimage.label(ink > low, EIGHT_WAYS)
    boxes = ndimage.find_objects(labels)
    marks = np.unique(labels[ink >= floor])
    marks = marks[marks > 0]
    if len(marks) > MAX_MARKS:
        raise InputError(f"the picture has more than the limit of {MAX_MARKS:,} separate marks")
    blots = [blot for mark in marks for blot in _split(ink, labels[boxes[mark - 1]] == mark, boxes[mark - 1])]
    if max(ink.shape) > ROOMY:
        blots = [blot for blot in blots if _is_on_paper(blot, ink)]
    tall = [blot for blot in blots if np.ptp(blot.rows) + 1 >= least]
    # Bare paper leaves a few small marks: faint grains, and bits of whatever the picture's edge cuts.
    if all(
        blot.piece.size < GRAIN * max(ink.shape) and (blot.at_edge or blot.darkness < 2 * floor)
        for blot in tall
    ):
        return []
    weights = [np.ptp(blot.rows) * blot.darkness**3 * (0.005 if blot.at_edge else 1) for blot in tall]
    usual = np.quantile([blot.darkness for blot in tall], 0.7, weights=weights, method="inverted_cdf")
    return [blot for blot in blots if blot.darkness >= min(SHOW_THROUGH * usual, PLAINLY_DARK)]


def _split(ink: np.ndarray, mark: np.ndarray, box: tuple[slice, ...]) -> Iterator[Blot]:
    """Cut at its own darkness, a mark sheds the smudges that clung to it, and may fall apart."""
    if mark.size < 4:
        return
    patch = ink[box] * mark
    shades = np.sort(patch[mark])
    peak = shades[len(shades) * 9 // 10]
    nearby = ndimage.maximum_filter(patch, max(patch.shape) // 8 + 3).clip(FADED * peak, peak)
    cover = ((patch / nearby - 0.25) * (255 / 0.5)).clip(0, 255).astype(np.uint8)
    labels, _ = ndimage.label((patch > EDGE * peak) & (cover > 0), EIGHT_WAYS)
    # What hangs on the picture's edge is mostly the surroundings, and only its darkest parts can be writing.
    hangs = any(at.start == 0 or at.stop == side for at, side in zip(box, ink.shape, strict=True))
    faintest = 0.75 * peak if hangs else min(SHOW_THROUGH * peak, PLAINLY_DARK)
    for rows, columns in ndimage.value_indices(labels, ignore_value=0).values():
        if (darkest := patch[rows, columns].max()) > faintest:
            places = rows + box[0].start, columns + box[1].start
            at_edge = sum(
                np.count_nonzero(at % (side - 1) == 0) for at, side in zip(places, ink.shape, strict=True)
            )
            yield Blot(*places, cover[rows, columns], int(at_edge), float(min(darkest, peak)))


def _is_on_paper(blot: Blot, ink: np.ndarray) -> bool:
    """Around writing, most pixels are clean. Around the grain of a table, they are not."""
    piece = blot.piece
    reach = piece.size / 2 + 12
    corners = piece.top - reach, piece.bottom + reach, piece.left - reach, piece.right + reach
    top, bottom, left, right = (max(int(at), 0) for at in corners)
    around = ink[top:bottom:2, left:right:2]
    return bool(np.count_nonzero(around > 0.2 * blot.darkness) - len(blot.rows) / 4 < BUSY * around.size)


def cut_out(blots: Sequence[Blot], angle: float = 0) -> Image.Image:
    """The blots alone, light on black and cropped tight, with the page's tilt of `angle` undone."""
    rows, columns, cover = (
        np.concatenate(part) for part in zip(*((b.rows, b.columns, b.cover) for b in blots), strict=True)
    )
    pixels = np.zeros((np.ptp(rows) + 1, np.ptp(columns) + 1), np.uint8)
    pixels[rows - rows.min(), columns - columns.min()] = cover
    picture = Image.fromarray(pixels)
    if not angle:
        return picture
    picture = picture.rotate(np.degrees(angle), Image.Resampling.BILINEAR, expand=True)
    return picture.crop(picture.getbbox() or None)


def frame(ink: Image.Image) -> np.ndarray:
    """Ink as `cut_out` gives it → a (28, 28) glyph, with thin strokes thickened to the usual pen."""
    lacking = (THINNEST - pen_width(np.asarray(ink)) * BOX / max(ink.size)) * FINE
    growth = max(round(lacking), 0)
    scale = (BOX * FINE - growth) / max(ink.size)
    width, height = (max(round(side * scale), 1) for side in ink.size)
    fine = np.zeros((SIDE * FINE, SIDE * FINE), np.float32)
    left, top = ((SIDE * FINE - side + growth % 2) // 2 for side in (width, height))
    fine[top : top + height, left : left + width] = np.asarray(
        ink.resize((width, height), Image.Resampling.BILINEAR)
    )
    if growth:
        inner = fine[top - growth : top + height + growth, left - growth : left + width + growth]
        inner[:] = ndimage.maximum_filter(inner, growth + 1)
    glyph = np.asarray(Image.fromarray(fine).reduce(FINE))
    shades = np.sort(glyph[glyph > 0])
    brightest = shades[len(shades) * 4 // 5] if len(shades) else 1
    return centre((glyph * (255 / brightest)).clip(0, 255).astype(np.uint8)[None])[0]


def pen_width(cover: np.ndarray) -> float:
    """Of the strokes in a picture of ink alone: twice their area over their outline."""
    padded = np.zeros((cover.shape[0] + 2, cover.shape[1] + 2), np.float32)
    padded[1:-1, 1:-1] = cover
    outline = np.hypot(padded[1:, 1:] - padded[:-1, :-1], padded[1:, :-1] - padded[:-1, 1:]).sum() / 2**0.5
    return float(2 * padded.sum() / (outline + 1))


def glyph_of(picture: Image.Image) -> np.ndarray:
    """The picture of one digit as a (28, 28) glyph, without the specks around it; black if it has no ink."""
    pieces = {blot: blot.piece for blot in find_blots(picture).blots}
    if not pieces:
        return np.zeros((SIDE, SIDE), np.uint8)
    main = max(pieces, key=lambda blot: len(blot.rows) * pieces[blot].size * (0.3 if blot.at_edge else 1))
    kept, digit = [main], pieces.pop(main)
    # A fragment must lie close to belong; a whole stroke may stand further off.
    while near := [
        blot
        for blot, piece in pieces.items()
        if piece.within(
            digit, min(0.4 * digit.size, max(0.1 * digit.size, (0.3 if blot.at_edge else 1) * piece.size))
        )
    ]:
        kept += near
        digit = joined([digit, *map(pieces.pop, near)])
    return frame(cut_out(kept))
