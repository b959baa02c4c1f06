"""A picture as a page."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import compress
from statistics import median

import numpy as np
from PIL import Image, ImageOps

from model.glyphs.crops import cut_out
from model.glyphs.frame import SIDE
from model.glyphs.pictures import opaque
from model.progress import Progress, silent
from model.reading.agreement import View
from model.reading.characters import PRESENT, PRESENT_ALONE, Character, Corners, characters_of
from model.reading.finder import Finds
from model.reading.kinds import DIGIT, KINDS, POINTS
from model.reading.page import Page
from model.reading.pyramid import find
from model.reading.reading import Box
from model.reading.tables.ruled import Ruled, grids_of
from model.reading.tables.rules import off_the_paper, rules_of

# A picture of one digit in which the finder sees nothing holds ink if its greys differ by this much,
# and by so many times as much as its paper's do.
PLAIN_INK, ABOVE_NOISE = 30, 12
# So many of the finder's cells with writing that stayed too small to read are more than a speck.
TINY_WRITING = 6
# Writing with this share of the picture's height has no margin.
TIGHT = 0.9
# What red, green and blue add to brightness.
LUMA = np.array([0.299, 0.587, 0.114])


class PicturedPage(Page):
    """The picture, or a region of it, turned clockwise by some degrees. Its characters lie in that."""

    def __init__(
        self, grey: Image.Image, degrees: float = 0, progress: Progress = silent, region: Box | None = None
    ) -> None:
        self._corner, self._region = 0j, region
        if region:
            # What the region's edge cuts through is seen whole.
            x, y, width, height = region
            margin = min(width, height, max(grey.size) / 16) + 8
            left, top = (
                int(np.clip(at - margin, 0, most - 1)) for at, most in zip((x, y), grey.size, strict=True)
            )
            right, bottom = (
                min(int(x + width + margin), grey.width),
                min(int(y + height + margin), grey.height),
            )
            grey, self._corner = (
                grey.crop((left, top, max(right, left + 1), max(bottom, top + 1))),
                complex(left, top),
            )
        self.degrees, self._size, self._grey = degrees, grey.size, grey
        if degrees:
            ground = int(np.searchsorted(np.cumsum(grey.histogram()), grey.width * grey.height / 2))
            self._grey = grey.rotate(-degrees, Image.Resampling.BILINEAR, expand=True, fillcolor=ground)
        finds, too_small, ruling = find(self._grey, progress)
        if _cut_tight(self._grey, finds):
            self._grey = ImageOps.expand(self._grey, self._grey.height // 3 + 2, _paper(self._grey))
            finds, too_small, ruling = find(self._grey, progress)
        self.count = int((finds.presence > PRESENT_ALONE).sum())
        """How many characters were plainly seen, before any were joined into words."""
        characters, faint = characters_of(finds)
        tiny = _apart(too_small, characters) @ [1, 1j]
        if region:
            characters, faint = self._in_region(characters), self._in_region(faint)
            tiny = tiny[self._within(tiny)]
        super().__init__(characters, self._grids(ruling, characters), faint)
        if len(tiny) >= TINY_WRITING:
            self.unread = np.concatenate([self.unread, tiny])
        weights = finds.presence**2 * (finds.extents.max(1, initial=0) > finds.size / 2)
        self.turns = (weights @ finds.turns + [1e-9, 0, 0, 0]) / (weights.sum() + 1e-9)
        """(4,) the finder's mean chance that the writing is turned by so many quarters anticlockwise."""

    def inks(self) -> np.ndarray:  # type: ignore[override]
        return cut_out(self._grey, [each.corners for each in self.characters])

    def box(self, corners: Corners) -> Box:
        left, top, right, bottom = corners
        places = (
            self._in_picture(np.array([left, right])[:, None] + 1j * np.array([top, bottom])) - self._corner
        )
        xs, ys = places.real.clip(0, self._size[0]), places.imag.clip(0, self._size[1])
        x, y = self._corner.real + xs.min(), self._corner.imag + ys.min()
        return float(x), float(y), float(np.ptp(xs)), float(np.ptp(ys))

    def _in_picture(self, places: np.ndarray) -> np.ndarray:
        turned = (places - complex(*self._grey.size) / 2) * np.exp(-1j * np.radians(self.degrees))
        return turned + complex(*self._size) / 2 + self._corner

    def _within(self, places: np.ndarray) -> np.ndarray:
        x, y, width, height = self._region or (0, 0, np.inf, np.inf)
        places = self._in_picture(places) - complex(x, y)
        return (places.real >= 0) & (places.real <= width) & (places.imag >= 0) & (places.imag <= height)

    def _in_region(self, characters: list[Character]) -> list[Character]:
        """One whose number goes on outside has a rival there."""
        centres = np.array([each.centre for each in characters], complex)
        inside, starts = self._within(centres), np.array([each.starts for each in characters])

        def with_rival(character: Character) -> Character:
            offsets = (centres[~inside] - character.centre) / character.size
            beside = (np.abs(offsets.imag) < 0.7) & (np.abs(offsets.real) < 1.6)
            joins = 1 - np.where(offsets.real > 0, starts[~inside], character.starts)
            return replace(character, rival=max(character.rival, 2 * joins[beside].max(initial=0)))

        return list(map(with_rival, compress(characters, inside)))

    def _grids(self, ruling: dict[View, np.ndarray], characters: list[Character]) -> Iterator[Ruled]:
        digits = [each for each in characters if each.kind == DIGIT]
        if digits and len(characters) > 1:
            size, corners = median(each.size for each in digits), np.array([each.corners for each in digits])
            rules = rules_of(ruling, size, corners, self._within if self._region else None)
            yield from grids_of(*off_the_paper(*rules, self._grey, size), size)


def _paper(grey: Image.Image) -> int:
    """The grey of most of the picture's corners; if they differ, of most of its rim."""
    pixels = np.asarray(grey)
    rim = np.concatenate([pixels[0], pixels[-1], pixels[:, 0], pixels[:, -1]])
    return int(np.median([*pixels[[0, 0, -1, -1], [0, -1, 0, -1]], np.median(rim)]))


def _cut_tight(grey: Image.Image, finds: Finds) -> bool:
    """Whether the picture ends where the ink does. A 1 at its edge then looks like a piece of a frame."""
    heights = finds.extents[finds.presence > PRESENT_ALONE, 1]
    if len(heights):
        return bool(heights.min() > TIGHT * grey.height)
    return grey.width < grey.height / 2 or max(grey.size) < SIDE


def _apart(places: np.ndarray, characters: list[Character]) -> np.ndarray:
    """Those of (m, 2) places that lie by none of the characters."""
    for character in characters:
        offsets = np.abs(places - [character.centre.real, character.centre.imag])
        places = places[offsets.max(1) > character.size]
    return places


def grey_of(picture: Image.Image) -> Image.Image:
    """Brightness; or one channel, where ink and paper differ far more in colour than in brightness."""
    picture = opaque(picture)
    if picture.mode == "L":
        return picture
    size = [min(side, 200) for side in picture.size]
    colours = np.asarray(picture.resize(size, Image.Resampling.NEAREST), np.float32).reshape(-1, 3)
    colours -= np.full(len(colours), 1 / len(colours), np.float32) @ colours
    covariance = colours.T @ colours
    spreads = covariance.diagonal()
    return (
        picture.getchannel(int(spreads.argmax()))
        if spreads.max() > 16 * (LUMA @ covariance @ LUMA)
        else picture.convert("L")
    )


def glyph_of(picture: Image.Image) -> np.ndarray:
    """The picture of one digit as a (28, 28) glyph, without what lies around it; black if it has no ink."""
    grey = grey_of(picture)
    finds = find(grey, first=min(8 * SIDE / max(grey.size), 1)).finds
    finds = finds[~np.isin(finds.kinds.argmax(1), [KINDS.index(point) for point in POINTS])]
    if (finds.presence > PRESENT).any():
        main = int((finds.presence**2 * finds.extents.max(1)).argmax())
        return cut_out(grey, [finds.corners[main].tolist()])[0]
    # A shape that is like no writing: all that differs from the paper.
    ink = np.asarray(grey, np.int16) - _paper(grey)
    if (most := np.abs(ink).max()) < PLAIN_INK + ABOVE_NOISE * np.quantile(np.abs(ink), 0.3):
        return np.zeros((SIDE, SIDE), np.uint8)
    return cut_out(grey, [Image.fromarray(np.abs(ink) > most / 2).getbbox() or (0, 0, 1, 1)])[0]
