"""Telling a form's lines and boxes from the straight strokes of digits, by the look of the writing."""

import numpy as np
from scipy import ndimage

from model.ink.pieces import typical
from model.ink.straight_lines import EIGHT_WAYS, Straight, boxes, where

# A straight line this many times the writing's height is no digit's stroke.
TOO_LONG = 2.3
# A line within this share of the picture's edge may be the border of the box that was cut out.
MARGIN = 0.1
# The share of a mark that is not straight lines: above this in writing, and below that in an empty box.
WRITTEN, EMPTY = 0.4, 0.15
# A mark with less than this share of the ink's darkness is no writing to judge lines by.
SMUDGE = 0.35


class Form:
    """The marks on a page from which the lines `erased` are gone, and in which the other `lines` remain."""

    def __init__(
        self, ink: np.ndarray, marked: np.ndarray, lines: list[Straight], erased: list[Straight]
    ) -> None:
        labels, count = ndimage.label(marked, EIGHT_WAYS)
        self._shape = marked.shape
        self._straight, self._erased = where(lines + erased, marked.shape), where(erased, marked.shape)
        self._starts, self._stops = boxes(labels)
        self._sizes = self._stops - self._starts
        self._heights = self._sizes[:, 0]
        areas = np.bincount(labels[marked])[1:]
        self._curved = np.bincount(labels[marked & ~self._straight.any(0)], minlength=count + 1)[1:] / areas
        shades = np.bincount(labels[marked], ink[marked])[1:] / areas
        dark = shades > SMUDGE * np.quantile(ink[marked], 0.8)
        self._sizeable = dark & (self._heights >= 8) & (areas > 2 * self._heights)
        written = self._heights[self._sizeable & (self._curved > WRITTEN)]
        written = written[written > max(marked.shape) / 100]
        self._height = typical(written) if len(written) else 0
        self._much_writing = (written > 0.6 * self._height).sum() >= 3
        self._owners = {
            line: int(np.bincount(labels[line.pixels], minlength=2)[1:].argmax()) for line in lines
        }
        self._sides = np.zeros((count, 2), int)
        for line, own in self._owners.items():
            self._sides[own, line.axis] += line.length > 0.7 * self._sizes[own, line.axis]

    def borders(self) -> list[Straight]:
        tests = self._is_too_long, self._divides, self._hugs_edge, self._frames
        return [line for line, own in self._owners.items() if any(test(line, own) for test in tests)]

    def _is_too_long(self, line: Straight, own: int) -> bool:
        if self._much_writing and line.is_fine and line.length > TOO_LONG * self._height:
            return True
        # A line to write on is far longer than the writing is high, even if they are one mark.
        standing = self._heights[own] - np.ptp(line.pixels[0]) / 2
        height = max(standing, self._height or self._others(own).max(initial=0))
        return line.axis == 1 and line.is_fine and line.length > TOO_LONG * height

    def _divides(self, line: Straight, own: int) -> bool:
        """Whether it runs down from one erased line to another, as between the cells of a row."""
        bare = self._sizes[own, 1] < np.ptp(line.pixels[1]) + 3 * line.width
        tall = line.length > 1.1 * self._height if bare else 0 < 1.25 * self._height < line.length
        return bool(line.axis == 0 and tall and self._is_met(line, self._erased) and self._erased.any())

    def _hugs_edge(self, line: Straight, own: int) -> bool:
        place, side = line.pixels[1 - line.axis].mean(), self._shape[1 - line.axis]
        distance, others = min(place, side - place), self._others(own)
        if distance > MARGIN * side or self._curved[own] > 0.3 or not len(others):
            return False
        long = line.length > self._shape[line.axis] / 3 and line.could_border(self._shape)
        on_edge = distance < line.width and others.max() < 0.95 * self._shape[0]
        return long and (on_edge or line.length > 1.15 * others.max())

    def _frames(self, line: Straight, own: int) -> bool:
        """Whether it is a side of a box that is empty, or holds writing."""
        inside = (self._starts > self._starts[own]).all(1) & (self._stops < self._stops[own]).all(1)
        least = 0.2 * min(*self._sizes[own], 3 * self._height or np.inf)
        holds_writing = self._curved[own] < 0.6 and (self._heights[inside & self._sizeable] > least).any()
        is_empty = self._curved[own] < EMPTY and self._sides[own].min() >= 2
        return bool(holds_writing or is_empty) and self._is_met(line, self._straight)

    def _others(self, own: int) -> np.ndarray:
        """The heights of the sizeable marks but this one."""
        return self._heights[self._sizeable & (np.arange(len(self._heights)) != own)]

    def _is_met(self, line: Straight, by: np.ndarray) -> bool:
        """Whether both its ends stop at the picture's edge, or at one of these lines across it."""
        reach = int(line.width) + 3
        return all(
            line.at_edge(end, self._shape)
            or by[1 - line.axis][tuple(slice(max(at - reach, 0), at + reach + 1) for at in end)].any()
            for end in line.ends()
        )


def without_teeth(ink: np.ndarray, erased: list[Straight], threshold: float) -> np.ndarray:
    """Erase what is left of a comb: three or more like strokes that stood on a line, as fine as it was."""
    spines = [line for line in erased if line.axis == 1]
    if not (spines and (marked := ink > threshold).any()):
        return ink
    labels, _ = ndimage.label(marked, EIGHT_WAYS)
    starts, stops = boxes(labels)
    heights, areas = (stops - starts)[:, 0], np.bincount(labels[marked])[1:]
    for spine in spines:
        standing = np.setdiff1d(spine.beside(labels, -1), 0) - 1
        teeth = standing[areas[standing] < 1.4 * spine.width * heights[standing]]
        if len(teeth):
            teeth = teeth[np.abs(heights[teeth] / np.median(heights[teeth]) - 1) < 0.1]
        if len(teeth) >= 3:
            ink = ink * ~np.isin(labels, teeth + 1)
    return ink
