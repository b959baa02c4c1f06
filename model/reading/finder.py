"""The finder network: what it is shown, and what it says of one picture at one size."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from itertools import accumulate, product
from typing import NamedTuple

import numpy as np

from model.document.kinds import KINDS
from model.glyphs.digits import CLASSES
from model.method.logistic import chance, chances
from model.method.network import Network
from model.storage.files import RESOURCES

FILE = RESOURCES / "finder.onnx"

# The heights of writing that it knows best, in pixels.
HEIGHTS = 14, 34
# It describes cells of this many pixels a side, and takes pictures whose sides are multiples of GRAIN.
CELL, GRAIN = 4, 16
# Contrast is judged against surroundings of about this many pixels.
# Fewer lifts pencil beside ink, and noise too.
SURROUNDINGS = 20
# Contrast below this, as a share of the light, is not amplified further.
FAINTEST = 0.03

# Its outputs for each cell, and their channels.
# Chances are log-odds, and lengths are logarithms of their ratio to UNIT.
OUTPUTS = {
    "centre": 4,  # Whether a character's centre lies in each quarter of the cell.
    "near": 1,  # Whether one lies in the cell or next to it.
    "smaller": 1,  # Whether there is writing too small to read at this size.
    "offset": 2,  # From the cell's centre to the character's, in cells.
    "extent": 2,  # Its width and height.
    "size": 1,  # The height of its line.
    "starts": 1,  # Whether it begins a number or word.
    "printed": 1,
    "turns": 5,  # By how many quarters it is turned anticlockwise; or MIRRORED.
    "kinds": len(KINDS),
    "digits": CLASSES,  # A second opinion, which can cast doubt on the vote and never changes it.
    "rules": 2,  # Whether a ruled line runs through the cell: across the picture, and down it.
    "paper": 1,  # Whether that line is the paper's own, and no wall of a table.
}
CHANNELS = sum(OUTPUTS.values())
AT = {
    name: slice(stop - OUTPUTS[name], stop)
    for name, stop in zip(OUTPUTS, accumulate(OUTPUTS.values()), strict=True)
}
UNIT = 22
MIRRORED = 4

# Below these log-odds a centre is not worth reporting, and a closer look not worth its time.
LEAST_ODDS, CLOSER_ODDS = -2.5, -0.5
_AROUND = np.array(list(product((-1, 0, 1), repeat=2))).T[..., None]


def contrast(grey: np.ndarray) -> np.ndarray:
    """(height, width) uint8 → how much each pixel differs from its surroundings, in their own deviation."""
    (gather_rows, spread_rows), (gather_columns, spread_columns) = map(_smoothing, grey.shape)

    def around(values: np.ndarray) -> np.ndarray:
        return spread_rows @ (gather_rows.T @ values @ gather_columns) @ spread_columns.T

    light = np.log(grey + np.float32(24))
    light -= around(light)
    light /= np.sqrt(around(light * light) + FAINTEST**2)
    return light


@lru_cache(64)
def _smoothing(side: int) -> tuple[np.ndarray, np.ndarray]:
    """Two (side, few) matrices: to average the pixels around a few points, and to interpolate back."""
    few = -(-side // SURROUNDINGS)
    apart = (np.arange(side, dtype=np.float32)[:, None] + 0.5) * few / side - (
        np.arange(few, dtype=np.float32) + 0.5
    )
    weights = (1 - np.abs(apart)).clip(0)
    return weights / weights.sum(0), weights / weights.sum(1, keepdims=True)


@dataclass(frozen=True, eq=False)
class Finds:
    """Characters that may be there: a row for each, in the pixels of the picture."""

    presence: np.ndarray
    """(n,) how strongly its centre was seen, 0 to 1."""
    peak: np.ndarray
    """(n,) the same, at the size of the picture that showed it best."""
    views: np.ndarray
    """(n,) the view that it is in; once they have `agreed`, a bit for each size that plainly showed it."""
    corners: np.ndarray
    """(n, 4) left, top, right, bottom."""
    size: np.ndarray
    """(n,) the height of the writing that it is part of."""
    near: np.ndarray
    starts: np.ndarray
    printed: np.ndarray
    turns: np.ndarray
    kinds: np.ndarray
    digits: np.ndarray
    """These six are the chances for the `OUTPUTS` of the same names."""

    def __len__(self) -> int:
        return len(self.presence)

    def __getitem__(self, rows: np.ndarray) -> "Finds":
        return Finds(*(column[rows] for column in vars(self).values()))

    @classmethod
    def joined(cls, parts: Sequence["Finds"]) -> "Finds":
        if len(parts) == 1:
            return parts[0]
        return cls(*map(np.concatenate, zip(*(vars(part).values() for part in parts), strict=True)))

    @property
    def centres(self) -> np.ndarray:
        return (self.corners[:, :2] + self.corners[:, 2:]) / 2

    @property
    def extents(self) -> np.ndarray:
        return self.corners[:, 2:] - self.corners[:, :2]

    def chance_of(self, *kinds: str) -> np.ndarray:
        return self.kinds[:, [KINDS.index(kind) for kind in kinds]].sum(1)

    def placed(self, scale: float | np.ndarray, corner: np.ndarray) -> "Finds":
        """In a picture of which theirs is the part from `corner`, at `scale`: one for all, or one each."""
        corners = (self.corners + np.concatenate([corner, corner], -1)).T / scale
        return replace(self, corners=corners.T, size=self.size / scale)


class FinderOutput(NamedTuple):
    finds: Finds
    """Their `views` are the numbers of the pictures that they are in."""
    closer: np.ndarray
    """(m, 3) x, y and picture of the places that need a closer look."""
    ruling: list[np.ndarray]
    """For each picture, (3, rows, columns): its cells' log-odds for "rules" and "paper"."""


def look(greys: Sequence[np.ndarray]) -> FinderOutput:
    """What the finder sees in each of these (height, width) uint8."""
    answers = [_network()(_shown(grey)[None])[0] for grey in greys]
    ruling = [each[AT["rules"].start :, 1:, 1:] for each in answers]
    # Small pictures cost most in the number of array operations, so their answers are stacked and read as
    # one.
    tops = np.cumsum([0, *(each.shape[1] + 1 for each in answers)])
    said = answers[0]
    if answers[1:]:
        said = np.full((CHANNELS, tops[-1], max(each.shape[2] for each in answers)), -np.inf, np.float32)
        for top, each in zip(tops.tolist(), answers, strict=False):
            said[:, top : top + each.shape[1], : each.shape[2]] = each

    heat = np.full((2 * said.shape[1] + 2, 2 * said.shape[2] + 2), -np.inf, np.float32)
    for quarter, plane in enumerate(said[AT["centre"]]):
        heat[1 + quarter // 2 : -1 : 2, 1 + quarter % 2 : -1 : 2] = plane
    y, x = np.divmod(np.flatnonzero(heat > LEAST_ODDS), heat.shape[1])
    peaks = heat[y, x] >= heat[y + _AROUND[0], x + _AROUND[1]].max(0)
    y, x = y[peaks], x[peaks]

    def placed(rows: np.ndarray, columns: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        pictures = tops.searchsorted(rows, "right") - 1
        return (np.array([columns, rows - tops[pictures]]).T - 0.5) * CELL, pictures

    rows, columns = (y - 1) // 2, (x - 1) // 2
    centres, pictures = placed(rows, columns)
    cells = {name: said[channels, rows, columns].T for name, channels in AT.items()}
    centres += cells["offset"] * CELL
    halves = UNIT / 2 * np.exp(cells["extent"])
    presence = chance(heat[y, x])
    finds = Finds(
        presence,
        presence,
        pictures,
        np.concatenate([centres - halves, centres + halves], 1),
        UNIT * np.exp(cells["size"][:, 0]),
        *(chance(cells[name][:, 0]) for name in ("near", "starts", "printed")),
        *(chances(cells[name]) for name in ("turns", "kinds", "digits")),
    )
    closer = np.nonzero(said[AT["smaller"].start] > CLOSER_ODDS)
    return FinderOutput(finds, np.column_stack(placed(*closer)), ruling)


def _shown(grey: np.ndarray) -> np.ndarray:
    height, width = grey.shape
    shown = np.zeros([-(-(side + 2 * CELL) // GRAIN) * GRAIN for side in grey.shape], np.float32)
    shown[CELL : CELL + height, CELL : CELL + width] = contrast(grey)
    return shown


@cache
def _network() -> Network:
    return Network(FILE.read_bytes())
