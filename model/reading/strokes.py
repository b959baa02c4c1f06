"""A drawing's strokes, and what the finder sees in a picture of them."""

from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np
from PIL import Image, ImageDraw

from model.document.kinds import DIGIT
from model.glyphs.strokes import Drawing, Stroke
from model.reading.agreement import PLAIN
from model.reading.corners import SLACK, centres, near_pairs, nearest, padded, union
from model.reading.finder import HEIGHTS, UNIT, Finds
from model.reading.pyramid import CLOSEST_PIXELS, find

# The picture is drawn with its writing this high and its pen this wide, and seen at about half that size.
HEIGHT, PEN = 56, 4
# Strokes are measured at this many places, and against so many of the nearest strokes and finds.
PLACES, COMPANY = 32, 6
# A stroke with this share of its length in a box belongs to it; with less, it may be joined-up digits.
WITHIN = 0.8
# A flat stroke goes with writing of at least this share of its width.
FLATTEST = 1 / 8
# Strokes this close, in heights of the writing, may be of one character.
NEAR = 0.3
# A measure from 0 to 1 is raised to this power where it should count only if it is nearly 1.
SHARP = 6


@dataclass(frozen=True, eq=False)
class Strokes:
    paths: list[Stroke]
    origins: np.ndarray
    """(n,) the stroke of the drawing that each is, or is a piece of."""
    places: np.ndarray
    """(n, PLACES, 2) evenly along each."""
    corners: np.ndarray
    rings: np.ndarray
    """(n,) whether it surrounds another stroke that may be writing."""
    size: float
    """The usual height of the writing."""

    @classmethod
    def of(cls, paths: Drawing, origins: np.ndarray | None = None) -> "Strokes":
        places, corners = map(np.array, zip(*(_measured(path.tobytes()) for path in paths), strict=True))
        widths, heights = (corners[:, 2:] - corners[:, :2]).T
        one, other = near_pairs(centres(corners), COMPANY)
        room = (padded(corners[other], heights[one] / 2) - corners[one]) * [1, 1, -1, -1]
        rings = np.isin(
            np.arange(len(paths)), one[(room > 0).all(1) & (heights[other] > NEAR * heights[one])]
        )
        # A median in which tall strokes count for more, and dots hardly.
        heights = np.sort(np.maximum(heights, FLATTEST * widths)[~rings])
        weights = (np.minimum(heights, 2 * heights[-3:][0] + heights[-1] / 3) ** 2).cumsum()
        size = float(heights[weights.searchsorted(weights[-1] / 2)]) or 1
        return cls(
            list(paths), np.arange(len(paths)) if origins is None else origins, places, corners, rings, size
        )

    def gaps(self) -> dict[tuple[int, int], float]:
        """The least distance between strokes that are near each other, in heights of the writing."""
        one, other = near_pairs(centres(self.corners), COMPANY)
        # Strokes that come within reach have boxes that do.
        apart = np.maximum(
            self.corners[one, :2] - self.corners[other, 2:], self.corners[other, :2] - self.corners[one, 2:]
        )
        one, other = (each[apart.max(1) < NEAR * self.size] for each in (one, other))
        places = self.places.view(complex)[..., 0].astype(np.complex64)
        gaps = np.abs(places[one, :, None] - places[other, None]).min((1, 2), initial=np.inf) / self.size
        pairs = zip([*one.tolist(), *other.tolist()], [*other.tolist(), *one.tolist()], strict=True)
        return dict(zip(pairs, gaps.tolist() * 2, strict=True))


# Between pen moves, all but one of the strokes stay as they were.
@lru_cache(1024)
def _measured(points: bytes) -> tuple[np.ndarray, np.ndarray]:
    stroke = np.frombuffer(points).reshape(-1, 2)
    return evenly(stroke, PLACES), np.concatenate([stroke.min(0), stroke.max(0)])


def evenly(stroke: Stroke, count: int) -> Stroke:
    points = stroke @ [1, 1j]
    along = np.append(0, np.abs(np.diff(points)).cumsum())
    return np.interp(np.linspace(0, along[-1], count), along, points).view(float).reshape(-1, 2)


def finds_in(strokes: Strokes) -> Finds:
    low, high = union(strokes.corners).reshape(2, 2)
    extent = (high - low) / strokes.size + 1
    scale = min(HEIGHT, np.sqrt(CLOSEST_PIXELS / max(extent.prod(), extent.max() * HEIGHT))) / strokes.size
    border = UNIT // 2
    picture = Image.new("L", tuple(((high - low) * scale + 2 * border).astype(int).tolist()), 255)
    pen = ImageDraw.Draw(picture)
    for path, places, corners in zip(strokes.paths, strokes.places, strokes.corners, strict=True):
        span = (corners[2:] - corners[:2]).max() * scale
        # Small writing would clog under the whole pen, and a dot would vanish under less.
        width = PEN // 2 if 2 * PEN < span < UNIT else PEN
        long = np.abs(np.diff(places, axis=0)).max() * scale > 2 * PEN
        points = (((path if long else places) - low) * scale + border).ravel().tolist()
        pen.line(points, 0, width)
        for end in points[:2], points[-2:]:
            pen.circle(end, width / 2, 0)
    finds = find(picture, first=1 / 2, last=HEIGHTS[0] / HEIGHT * (1 + SLACK)).finds
    return finds.placed(scale, low * scale - border)


def shares_within(strokes: Strokes, finds: Finds) -> tuple[np.ndarray, np.ndarray]:
    """For each stroke, the rows of the nearest finds; and (n, finds, PLACES) where it is in their boxes."""
    near = nearest(centres(strokes.corners), finds.centres, 2 * COMPANY)
    boxes, places = padded(finds.corners, finds.size)[near, None], strokes.places[:, None]
    return near, np.all((boxes[..., :2] <= places) & (places <= boxes[..., 2:]), axis=-1)


def cut_apart(strokes: Strokes, finds: Finds) -> Strokes:
    """With each stroke that runs through several digits cut into a piece for each."""
    digits = finds[finds.presence * finds.chance_of(DIGIT) > PLAIN]
    near, inside = shares_within(strokes, digits)
    shares = inside.mean(2)
    tall = strokes.corners[:, 3] - strokes.corners[:, 1] > strokes.size / 2
    joined = tall & (shares.max(1, initial=0) < WITHIN) & (inside.any(1).mean(1) > WITHIN)
    if not joined.any():
        return strokes
    pieces = [[path] for path in strokes.paths]
    for row in np.flatnonzero(joined):
        fine, boxes = (
            evenly(strokes.paths[row], COMPANY * PLACES),
            digits.corners[near[row, shares[row] > SLACK]],
        )
        depths = np.minimum(fine[:, None] - boxes[:, :2], boxes[:, 2:] - fine[:, None]).min(2)
        pieces[row] = (
            np.split(fine, np.flatnonzero(np.diff(depths.argmax(1))) + 1) if len(boxes) else pieces[row]
        )
    origins = np.repeat(np.arange(len(pieces)), list(map(len, pieces)))
    return replace(Strokes.of([piece for each in pieces for piece in each], origins), size=strokes.size)
