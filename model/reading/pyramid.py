"""Showing a picture to the finder at every size, a tile at a time."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import count, pairwise, takewhile
from math import log2
from typing import NamedTuple

import numpy as np
from PIL import Image

from model.errors import InputError
from model.parallel import in_batches
from model.progress import Progress, silent, step
from model.reading.agreement import PLAIN, View, agreed
from model.reading.corners import padded
from model.reading.finder import CELL, HEIGHTS, FinderOutput, Finds, look

# Each size is this many times the next, so that writing is seen at two or three of them.
STEP = 2**0.5
# The whole picture is looked at in up to this many pixels; past that, only where the finder asks.
WHOLE_PIXELS = 1_700_000
# A closer look covers up to this many pixels, and enlarges the picture by at most this.
CLOSEST_PIXELS, MOST_ENLARGED = 25_000_000, 2.01
# So many of the finest sizes, which take most of the time, are spared for writing with this share of the
# height.
SPARED, FILLS = 2, 0.3
# Around such writing, the greys may differ by this share of all the picture's.
BARE = 0.3
# Tiles bound the memory. Each is shown with a margin, which holds the finder's context.
TILE, MARGIN = 640, 48
# A closer look reaches this far around the places that asked for it.
AROUND = 24
LEAST_SIDE, MAX_FINDS = 6, 100_000
# Of the time, for the coarse sizes, the finest, and the closer looks.
SHARES = 0, 0.15, 0.6, 1


class Found(NamedTuple):
    finds: Finds
    """All that may be a character, the strongest first."""
    too_small: np.ndarray
    """(m, 2) places where writing stayed too small."""
    ruling: dict[View, np.ndarray]
    """For the sizes at which the whole picture was seen."""


def find(grey: Image.Image, progress: Progress = silent, first: float = 1, last: float = 0) -> Found:
    """The whole picture is seen at scales from at most `first`, down to at least `last`."""
    area, halves = grey.width * grey.height, [grey]
    scale = next(scale for n in count() if (scale := first / STEP**n) ** 2 * area <= WHOLE_PIXELS)
    least = min(max(HEIGHTS[0] / max(grey.size), LEAST_SIDE / min(grey.size), last), scale)
    while min(halves[-1].size) > 1 and 2 ** -len(halves) >= least:
        halves.append(halves[-1].reduce(2))
    scales = list(takewhile(lambda each: each >= least, (scale / STEP**n for n in count())))
    looks, spared = _Looks(halves), SPARED if scales[2 * SPARED :] else 0
    quick, fine, closer = (step(progress, *shares) for shares in pairwise(SHARES))
    asked = looks.add([view for each in scales[spared:] for view in _whole(grey, each)], quick)
    if spared and (len(asked) or not _fills(looks.finds, grey, scales[spared - 1])):
        asked = looks.add([view for each in scales[:spared] for view in _whole(grey, each)], fine)
    ruling = dict(looks.ruling)
    # Round by round, the finder's requests take it closer.
    for done in count():
        scale = STEP * max(view.scale for view in looks.ruling)
        views = list(_around(grey, scale, asked)) if scale <= MOST_ENLARGED else []
        if not 0 < sum(view.pixels for view in views) <= CLOSEST_PIXELS:
            break
        asked = looks.add(views, step(closer, 1 - 2**-done, 1 - 2 ** -(done + 1)))
    return Found(agreed(looks.finds, list(looks.ruling)), asked, ruling)


class _Looks:
    """What the finder has said of one picture so far."""

    def __init__(self, halves: list[Image.Image]) -> None:
        self._halves, self._finds = halves, list[Finds]()
        self.ruling: dict[View, np.ndarray] = {}
        """For every view, in the order by which the finds number them."""

    @property
    def finds(self) -> Finds:
        return Finds.joined(self._finds)

    def add(self, views: list[View], progress: Progress) -> np.ndarray:
        """Look at these too. Gives the (m, 2) places for which the finest of them is not close enough."""
        # Threads would cost a small picture more than they save.
        size = len(views) if sum(view.pixels for view in views) < TILE**2 / 4 else 1
        batches = in_batches(
            lambda some: (views[some], _look_at(self._halves, views[some])), len(views), size, progress
        )
        requests = []
        for some, (finds, closer, ruling) in batches:
            self._finds.append(replace(finds, views=finds.views + len(self.ruling)))
            self.ruling |= dict(zip(some, ruling, strict=True))
            finest = np.array([view.scale == views[0].scale for view in some])
            requests.append(closer[finest[closer[:, 2].astype(int)], :2])
        if sum(map(len, self._finds)) > MAX_FINDS:
            raise InputError(f"the picture has more than the limit of {MAX_FINDS // 5:,} separate marks")
        return np.concatenate(requests)


def _fills(finds: Finds, grey: Image.Image, scale: float) -> bool:
    """Whether all the writing fills much of the picture, and is too large to be read at this scale."""
    plain = finds[finds.presence > PLAIN]
    if not len(plain) or plain.size.min() < max(FILLS * grey.height, HEIGHTS[1] / scale):
        return False
    # Writing that is too small even to be noticed still leaves ink, around the boxes.
    pixels = np.asarray(grey)
    around = np.ones(pixels.shape, bool)
    for left, top, right, bottom in padded(plain.corners, plain.size).clip(0).astype(int).tolist():
        around[top:bottom, left:right] = False
    return not around.any() or bool(np.ptp(pixels[around]) < BARE * np.ptp(pixels))


def _size(grey: Image.Image, scale: float) -> tuple[int, int]:
    return max(round(grey.width * scale), 1), max(round(grey.height * scale), 1)


def _whole(grey: Image.Image, scale: float) -> Iterator[View]:
    width, height = _size(grey, scale)
    for left in range(0, width, TILE):
        for top in range(0, height, TILE):
            yield View(scale, left, top, min(left + TILE, width), min(top + TILE, height))


def _around(grey: Image.Image, scale: float, places: np.ndarray) -> Iterator[View]:
    """Of each tile, the part that lies around any of these (m, 2) places in the picture."""
    if not len(places):
        return
    places = places * scale
    for tile in _whole(grey, scale):
        low, high = np.array(tile[1:3]), np.array(tile[3:])
        if len(near := places[((low - AROUND < places) & (places < high + AROUND - 1)).all(1)]):
            corners = np.clip([near.min(0) - AROUND, near.max(0) + AROUND], low, high)
            yield View(scale, *corners.astype(int).ravel().tolist())


def _look_at(halves: list[Image.Image], views: list[View]) -> FinderOutput:
    """What the finder says of each view's own part, in the pixels of the whole picture."""
    scales, parts = np.array([view.scale for view in views]), np.array([view[1:] for view in views])
    wholes = np.array([_size(halves[0], view.scale) for view in views])
    starts, stops = parts[:, :2], parts[:, 2:]
    lows, highs = np.maximum(starts - MARGIN, 0), np.minimum(stops + MARGIN, wholes)
    finds, closer, ruling = look(
        list(map(partial(_pixels, halves), scales.tolist(), lows.tolist(), highs.tolist()))
    )

    def own(places: np.ndarray, view: np.ndarray) -> np.ndarray:
        places = np.minimum(np.maximum(places + lows[view], 0), wholes[view] - 1)
        return ((starts[view] <= places) & (places < stops[view])).all(1)

    if (stops - starts < wholes).any():
        finds = finds[own(finds.centres, finds.views)]
        closer = closer[own(closer[:, :2], closer[:, 2].astype(int))]
        cells = zip(((starts - lows) // CELL).tolist(), ruling, strict=True)
        ruling = [planes[:, top:, left:] for (left, top), planes in cells]
    view = closer[:, 2].astype(int)
    closer[:, :2] = (closer[:, :2] + lows[view]) / scales[view, None]
    sizes = zip((-((starts - stops) // CELL)).tolist(), ruling, strict=True)
    ruling = [planes[:, :rows, :columns].copy() for (columns, rows), planes in sizes]
    return FinderOutput(finds.placed(scales[finds.views], lows[finds.views]), closer, ruling)


def _pixels(halves: list[Image.Image], scale: float, low: list[int], high: list[int]) -> np.ndarray:
    """The part between these corners of the picture at that scale, from the next larger halving."""
    level = min(max(int(0.01 - log2(scale)), 0), len(halves) - 1)
    source, factor = halves[level], scale * 2**level
    left, top, right, bottom = (
        min(at / factor, most) for at, most in zip(low + high, source.size * 2, strict=True)
    )
    size = high[0] - low[0], high[1] - low[1]
    return np.asarray(source.resize(size, Image.Resampling.BICUBIC, (left, top, right, bottom)))
