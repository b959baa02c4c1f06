"""Showing a picture to the finder at every size, a tile at a time."""

from collections.abc import Iterator
from itertools import chain, count, takewhile
from typing import NamedTuple

import numpy as np
from PIL import Image

from model.errors import InputError
from model.parallel import in_batches
from model.progress import Progress, silent, step
from model.reading.agreement import View, agreed
from model.reading.finder import CELL, HEIGHTS, Finds, Sight, look

# Each size is this many times the next, so that writing is seen at two or three of them.
STEP = 2**0.5
# The whole picture is looked at in up to this many pixels; past that, only where the finder asks.
WHOLE_PIXELS = 1_700_000
# A closer look covers up to this many pixels, and enlarges the picture by at most this.
CLOSEST_PIXELS, MOST_ENLARGED = 25_000_000, 2.01
# Tiles bound the memory. Each is shown with a margin, which holds the finder's context.
TILE, MARGIN = 640, 48
# A closer look reaches this far around the places that asked for it.
AROUND = 24
LEAST_SIDE, MAX_FINDS = 6, 100_000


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
    while min(halves[-1].size) > 1 and 0.5 ** len(halves) >= least:
        halves.append(halves[-1].reduce(2))
    scales = takewhile(lambda each: each >= least, (scale / STEP**n for n in count()))
    views = [view for each in scales for view in _whole(grey, each)]
    seen: dict[View, Finds] = {}
    ruling = {}
    # Round by round, the finder's requests take it closer.
    for done in count():
        requests = []
        for view, sight in _looks(halves, views, step(progress, 1 - 0.5**done, 1 - 0.5 ** (done + 1))):
            seen[view] = sight.finds
            requests += [sight.closer] * (view.scale == scale)
            if not done:
                ruling[view] = sight.ruling
        if sum(map(len, seen.values())) > MAX_FINDS:
            raise InputError(f"the picture has more than the limit of {MAX_FINDS // 5:,} separate marks")
        scale, asked = scale * STEP, np.concatenate(requests)
        views = list(_around(grey, scale, asked)) if scale <= MOST_ENLARGED else []
        if not 0 < sum(view.pixels for view in views) <= CLOSEST_PIXELS:
            break
    return Found(agreed(seen), asked, ruling)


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


def _looks(halves: list[Image.Image], views: list[View], progress: Progress) -> Iterator[tuple[View, Sight]]:
    # Threads would cost a small picture more than they save.
    size = len(views) if sum(view.pixels for view in views) < TILE**2 / 4 else 1
    batches = in_batches(
        lambda some: [_look_at(halves, view) for view in views[some]], len(views), size, progress
    )
    return zip(views, chain.from_iterable(batches), strict=True)


def _look_at(halves: list[Image.Image], view: View) -> Sight:
    """What the finder says of one view, in the pixels of the whole picture."""
    scale, whole = view.scale, np.array(_size(halves[0], view.scale))
    start, stop = np.array(view[1:3]), np.array(view[3:])
    low, high = np.maximum(start - MARGIN, 0), np.minimum(stop + MARGIN, whole)
    level = min(max(int(0.01 - np.log2(scale)), 0), len(halves) - 1)
    box = np.minimum(np.concatenate([low, high]) / (scale * 2**level), halves[level].size * 2)
    pixels = halves[level].resize((high - low).tolist(), Image.Resampling.BICUBIC, tuple(box.tolist()))
    finds, closer, ruling = look(np.asarray(pixels))

    def own(places: np.ndarray) -> np.ndarray:
        places = (places + low).clip(0, whole - 1)
        return np.all((start <= places) & (places < stop), axis=1)

    (left, top), (right, bottom) = (start - low) // CELL, -(-(stop - low) // CELL)
    return Sight(
        finds[own(finds.centres)].placed(scale, *low),
        (closer[own(closer)] + low) / scale,
        ruling[:, top:bottom, left:right].copy(),
    )
