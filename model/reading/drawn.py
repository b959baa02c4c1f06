"""A drawing as a page: the finder sees a picture of it, and each character takes the strokes in its box."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from PIL import Image, ImageDraw

from model.glyphs.strokes import Drawing
from model.reading.characters import Character, characters_of
from model.reading.kinds import POINTS
from model.reading.numbers import NARROWEST_SPACE
from model.reading.page import Page
from model.reading.pyramid import find
from model.reading.sharing import SPECK, PenPath, are_bars, corners_of, pen_path, shared_out, side_by_side

# The picture is drawn with its writing this high and its pen this wide, and seen at two smaller sizes.
HEIGHT, PEN, BORDER = 56, 4, 12
MOST_PIXELS = 17_000_000
# Words are rare on the canvas: the odds of a letter are multiplied by this.
LETTER_ODDS = 0.1
# A drawing may be one letter if it is no wider than this, in its heights, and has no blank of this width.
WIDEST_LETTER, LETTER_BLANK = 3.2, 0.12
# One stroke that is no wider than this, in its heights, is one mark. That spares the finder a look.
NARROW = 1.1


class DrawnPage(Page):
    def __init__(self, drawing: Drawing, growing: bool = False) -> None:
        """While the last stroke is `growing`, it is given its place without another look by the finder."""
        paths = tuple(pen_path(np.asarray(stroke, float).tobytes()) for stroke in drawing if len(stroke))
        characters, whole = _with_growing(paths) if growing and paths else _characters(paths)
        self.whole: Drawing = [path.stroke for path in paths] if whole else []
        """All the strokes, if they might be one mark that the finder has taken apart."""
        super().__init__(characters)
        large = [each.centre for each in self.dropped if max(each.width, each.height) > SPECK * each.size]
        self.unread = np.array(large, complex)

    def inks(self) -> list[Drawing]:
        return [list(character.strokes) for character in self.characters]


@lru_cache(4)
def _characters(paths: tuple[PenPath, ...]) -> tuple[list[Character], bool]:
    """And whether they may be the parts of one letter."""
    if not paths:
        return [], False
    bounds = np.array([path.corners for path in paths])
    widths, heights = (bounds[:, 2:] - bounds[:, :2]).T
    size, characters = _typical(np.maximum(heights, widths / 8)), []
    if size and (len(paths) > 1 or widths[0] > NARROW * size) and (found := _found(paths, size)):
        characters = [part for each in shared_out(paths, found) for part in side_by_side(each)]
    whole = bool(characters) and _compact(bounds)
    if not any(each.kind not in POINTS for each in characters):
        strokes = tuple(path.stroke for path in paths)
        characters = [Character(corners_of(strokes), size or 1, strokes=strokes)]
        characters = side_by_side(characters[0]) if are_bars(strokes) else characters
    return characters, whole


def _with_growing(paths: tuple[PenPath, ...]) -> tuple[list[Character], bool]:
    """The last stroke is part of the character that it reaches into, or else the beginning of a new one."""
    characters, stroke = _characters(paths[:-1])[0], paths[-1].stroke
    left, top, right, bottom = corners = corners_of([stroke])
    if not characters:
        return [Character(corners, max(bottom - top, (right - left) / 8) or 1, strokes=(stroke,))], False
    nearest = min(characters, key=lambda each: abs(each.centre - complex(left + right, top + bottom) / 2))
    size, (its_left, its_top, its_right, its_bottom) = max(nearest.size, bottom - top), nearest.corners
    blank = max(left - its_right, its_left - right, top - its_bottom, its_top - bottom)
    if blank > 0:
        return [
            *characters,
            Character(corners, size, starts=float(blank > NARROWEST_SPACE * size), strokes=(stroke,)),
        ], False
    strokes = (*nearest.strokes, stroke)
    grown = Character(corners_of(strokes), size, starts=nearest.starts, strokes=strokes)
    return [*(each for each in characters if each is not nearest), *side_by_side(grown)], False


def _typical(heights: np.ndarray) -> float:
    """The height of the writing: a median in which tall strokes count for more, and dots hardly."""
    heights = np.sort(heights)
    weights = (np.minimum(heights, 2 * heights[-min(3, len(heights))] + heights[-1] / 3) ** 2).cumsum()
    return float(heights[weights.searchsorted(weights[-1] / 2)])


def _found(paths: Sequence[PenPath], size: float) -> list[Character]:
    low, high = np.reshape(corners_of([path.corners.reshape(2, 2) for path in paths]), (2, 2))
    extent = (high - low) / size + 1
    scale = min(HEIGHT, (MOST_PIXELS / extent.prod()) ** 0.5, 1e5 / extent.max()) / size
    picture = Image.new("L", tuple(((high - low) * scale + 2 * BORDER).astype(int).tolist()), 255)
    pen = ImageDraw.Draw(picture)
    for path in paths:
        # Points closer than the pen is wide would only roughen the line.
        count = int(min(path.length * scale / 3, len(path.stroke) * 8)) + 2
        points = ((path.evenly(count) - low) * scale + BORDER).ravel().tolist()
        pen.line(points, 0, PEN)
        for end in points[:2], points[-2:]:
            pen.circle(end, PEN / 2, 0)
    finds = find(picture, first=0.5, last=0.3).finds
    return characters_of(finds.placed(scale, low * scale - BORDER), LETTER_ODDS)[0]


def _compact(bounds: np.ndarray) -> bool:
    left, top, right, bottom = bounds[np.argsort(bounds[:, 0])].T
    height, blanks = bottom.max() - top.min(), left[1:] - np.maximum.accumulate(right)[:-1]
    return bool(right.max() - left[0] < WIDEST_LETTER * height and (blanks < LETTER_BLANK * height).all())
