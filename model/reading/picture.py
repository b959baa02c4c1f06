"""A picture as the finder is shown it: grey, turned, and cut to a region."""

from dataclasses import dataclass, replace

import numpy as np
from PIL import Image, ImageOps, ImageStat

from model.document.boxes import Box
from model.document.kinds import POINTS
from model.glyphs.crops import cut_out
from model.glyphs.frame import SIDE
from model.glyphs.pictures import opaque
from model.progress import Progress
from model.reading.agreement import PLAIN
from model.reading.finder import Finds
from model.reading.pyramid import AROUND, Found, find

# A picture of one digit in which the finder sees nothing holds ink if its greys differ by this much,
# and by so many times as much as its paper's do.
PLAIN_INK, ABOVE_NOISE = 30, 9
# Writing with this share of the picture's height has no margin.
TIGHT = 0.9
# A region is shown with up to this share of the picture around it.
CONTEXT = 0.06
# One channel is read in place of the brightness if it varies so many times as much.
COLOURFUL = 4
# The colours are judged, and one digit is looked for, in a copy of this many pixels a side.
THUMBNAIL = 224


@dataclass(frozen=True, eq=False)
class Shown:
    grey: Image.Image
    part: tuple[int, int, int, int]
    """The corners, in the whole picture, of what is shown."""
    degrees: float
    """By which that is turned clockwise."""

    @classmethod
    def of(cls, grey: Image.Image, degrees: float = 0, region: Box | None = None) -> "Shown":
        part = 0, 0, *grey.size
        if region:
            # What the region's edge cuts through is seen whole.
            x, y, width, height = region
            margin = min(width, height, CONTEXT * max(grey.size)) + AROUND
            left, top = np.clip([x - margin, y - margin], 0, np.subtract(grey.size, 1)).astype(int).tolist()
            right, bottom = (
                np.clip([x + width + margin, y + height + margin], [left + 1, top + 1], grey.size)
                .astype(int)
                .tolist()
            )
            grey = grey.crop(part := (left, top, right, bottom))
        if degrees:
            grey = grey.rotate(-degrees, Image.Resampling.BILINEAR, expand=True, fillcolor=paper_of(grey))
        return cls(grey, part, degrees)

    def in_picture(self, places: np.ndarray) -> np.ndarray:
        """Places are x + iy."""
        left, top, right, bottom = self.part
        turned = (places - complex(*self.grey.size) / 2) * np.exp(-1j * np.radians(self.degrees))
        return turned + complex(left + right, top + bottom) / 2

    def box(self, corners: np.ndarray) -> Box:
        """In the whole picture."""
        places = self.in_picture(corners[::2, None] + 1j * corners[1::2])
        xs, ys = places.real.clip(*self.part[::2]), places.imag.clip(*self.part[1::2])
        return float(xs.min()), float(ys.min()), float(np.ptp(xs)), float(np.ptp(ys))


def looked_at(shown: Shown, progress: Progress) -> tuple[Shown, Found]:
    """A picture that ends where the ink does gets a margin, since a 1 at its edge looks like a piece of a
    frame.
    """
    found = find(shown.grey, progress)
    if _cut_tight(shown.grey, found.finds):
        shown = replace(
            shown, grey=ImageOps.expand(shown.grey, shown.grey.height // 2 + 2, paper_of(shown.grey))
        )
        found = find(shown.grey, progress)
    return shown, found


def _cut_tight(grey: Image.Image, finds: Finds) -> bool:
    heights = finds.extents[finds.presence > 1 / 2, 1]
    if len(heights):
        return bool(heights.min() > TIGHT * grey.height)
    return grey.width < grey.height / 2 or max(grey.size) < SIDE


def paper_of(grey: Image.Image) -> int:
    """The grey of most of the picture's corners; if they differ, of most of its rim."""
    pixels = np.asarray(grey)
    rim = np.concatenate([pixels[0], pixels[-1], pixels[:, 0], pixels[:, -1]])
    return int(np.median([*pixels[[0, 0, -1, -1], [0, -1, 0, -1]], np.median(rim)]))


def grey_of(picture: Image.Image) -> Image.Image:
    """Brightness; or one channel, where ink and paper differ far more in colour than in brightness."""
    picture = opaque(picture)
    if picture.mode == "L":
        return picture
    small = picture.resize([min(side, THUMBNAIL) for side in picture.size], Image.Resampling.NEAREST)
    spreads = ImageStat.Stat(small).stddev
    if max(spreads) > COLOURFUL * ImageStat.Stat(small.convert("L")).stddev[0]:
        return picture.getchannel(int(np.argmax(spreads)))
    return picture.convert("L")


def glyph_of(picture: Image.Image) -> np.ndarray:
    """The picture of one digit as a (28, 28) glyph, without what lies around it; black if it has no ink."""
    grey = grey_of(picture)
    finds = find(grey, first=min(THUMBNAIL / max(grey.size), 1)).finds
    finds = finds[finds.chance_of(*POINTS) < 1 / 2]
    if (finds.presence > PLAIN).any():
        main = int((finds.presence**2 * finds.extents.max(1)).argmax())
        return cut_out(grey, [finds.corners[main].tolist()])[0]
    # A shape that is like no writing: all that differs from the paper.
    ink = np.abs(np.asarray(grey, np.int16) - paper_of(grey))
    if ink.max() < PLAIN_INK + ABOVE_NOISE * np.median(ink):
        return np.zeros((SIDE, SIDE), np.uint8)
    return cut_out(grey, [Image.fromarray(ink > ink.max() / 2).getbbox() or (0, 0, 1, 1)])[0]
