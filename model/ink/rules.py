"""Erasing what was printed on the paper: ruling, squares, the borders of boxes and of the page."""

from dataclasses import dataclass

import numpy as np
from scipy import ndimage

from model.ink.pieces import skew, typical

# A straight run must be this share of the picture's longer side to be looked at. Less finds smaller boxes.
SHORTEST = 0.04
# Beside other writing, a straight line this many times its height is no digit's stroke.
TOO_LONG = 2.3
# A line within this share of the picture's edge is taken for the border of the box that was cut out.
MARGIN = 0.1
# A line with less than this share of the writing's darkness is faint, and one this many widths long is fine.
FAINT = 0.6
FINE = 20

EIGHT_WAYS = np.ones((3, 3), bool)


@dataclass(frozen=True, eq=False)
class Line:
    """A straight run of ink, across (axis 1) or down (axis 0) the picture, give or take the page's tilt."""

    axis: int
    pixels: tuple[np.ndarray, ...]
    length: int
    width: float
    darkness: float

    def ends(self) -> np.ndarray:
        """(2, 2) the row and column of each."""
        along = self.pixels[self.axis]
        return np.array(
            [[int(at[along == end].mean()) for at in self.pixels] for end in (along.min(), along.max())]
        )


def erase_rules(ink: np.ndarray, threshold: float) -> np.ndarray:
    """The darkness `ink` without its printed lines. Strokes that cross them stay whole."""
    marked = ink > threshold
    lines = [*_lines(ink, marked, 0), *_lines(ink, marked, 1)]
    if not lines:
        return ink
    ruling = _ruling(lines, ink, marked)
    cleaned = _erased(ink, ruling, threshold)
    borders = _borders([line for line in lines if line not in ruling], lines, cleaned > threshold, marked)
    return _erased(ink, ruling + borders, threshold) if borders else cleaned


def _ruling(lines: list[Line], ink: np.ndarray, marked: np.ndarray) -> list[Line]:
    """The lines that are printed whatever is written: faint ones, many alike, and those that cross the picture."""
    darkest = np.quantile(ink[marked], 0.97)
    tight = _is_cropped_tight(marked)

    def is_ruling(line: Line) -> bool:
        side = ink.shape[line.axis]
        if line.darkness < FAINT * darkest and line.length > side / 2:
            return True
        company = sum(other.axis == line.axis and other.length > 0.7 * line.length for other in lines)
        if company >= (7 if tight else 4) and line.length > max(side / 2, 60 * line.width):
            return True
        crosses = all(_at_border(end, ink.shape, line.width) for end in line.ends())
        return (
            crosses
            and not tight
            and line.length > FINE * line.width
            and (line.axis or ink.shape[1] < 1.6 * side)
        )

    return [line for line in lines if is_ruling(line)]


def _borders(lines: list[Line], every: list[Line], rest: np.ndarray, marked: np.ndarray) -> list[Line]:
    """The lines that are printed by the look of the writing in the `rest`: too long for it, or boxing it in."""
    labels, count = ndimage.label(rest, EIGHT_WAYS)
    if not (lines and count):
        return []
    boxes = _boxes(labels)
    sizes = boxes[:, 1] - boxes[:, 0]
    straight = np.zeros((2, *rest.shape), bool)
    for line in every:
        straight[line.axis][line.pixels] = True
    areas, curved = (
        np.bincount(labels[where], minlength=count + 1)[1:]
        for where in (rest, rest & ~straight[0] & ~straight[1])
    )
    sizeable = (sizes[:, 0] >= 8) & (areas > 2 * sizes[:, 0])
    written = sizeable & (curved > 0.4 * areas)
    height = typical(sizes[written, 0]) if written.any() else np.inf
    much_writing = (written & (sizes[:, 0] > 0.6 * height)).sum() >= 3

    def is_met(line: Line, end: np.ndarray) -> bool:
        reach = int(line.width) + 3
        around = tuple(slice(max(at - reach, 0), at + reach + 1) for at in end)
        return _at_border(end, rest.shape, line.width) or straight[1 - line.axis][around].any()

    def is_border(line: Line) -> bool:
        if much_writing and line.length > TOO_LONG * height:
            return True
        own = np.bincount(labels[line.pixels], minlength=2)[1:].argmax()
        others = sizeable & (np.arange(count) != own)
        place = line.pixels[1 - line.axis].mean() / rest.shape[1 - line.axis]
        if min(place, 1 - place) < MARGIN and curved[own] < 0.3 * areas[own] and others.any():
            fine = line.length > max(FINE * line.width, rest.shape[line.axis] / 3)
            outlasts = (
                line.length > 1.15 * sizes[others, 0].max()
                or min(place, 1 - place) * rest.shape[1 - line.axis] < line.width
            )
            if fine and outlasts and rest.shape[1] < 1.6 * rest.shape[0] + 1e9 * line.axis:
                return True
        inside = (boxes[:, 0] > boxes[own, 0]).all(1) & (boxes[:, 1] < boxes[own, 1]).all(1)
        holds_writing = (others & inside & (sizes[:, 0] > 0.2 * min(sizes[own].min(), 3 * height))).any()
        is_frame = holds_writing or (
            sizes[own, 1] > 1.5 * sizes[own, 0] and line.length > 1.2 * min(height, sizes[own, 0] * 0.7)
        )
        return is_frame and curved[own] < 0.6 * areas[own] and all(is_met(line, end) for end in line.ends())

    return [line for line in lines if is_border(line)]


def _erased(ink: np.ndarray, rules: list[Line], threshold: float) -> np.ndarray:
    cleaned = ink.copy() if rules else ink
    for rule in rules:
        # Ink that is darker than the line is writing that runs along it.
        cleaned[rule.pixels] *= ink[rule.pixels] > 1.25 * rule.darkness + threshold / 2
    bridged = cleaned.copy() if rules else ink
    for rule in rules:
        # Where there is ink to both sides of the line, a stroke crosses it.
        steps = np.arange(1, int(rule.width) + 4)[:, None]
        sides = []
        for direction in -1, 1:
            at = list(rule.pixels)
            at[1 - rule.axis] = (at[1 - rule.axis] + direction * steps).clip(0, ink.shape[1 - rule.axis] - 1)
            sides.append(cleaned[tuple(at)].max(0))
        bridged[rule.pixels] = np.maximum(
            bridged[rule.pixels], np.minimum(np.minimum(*sides), ink[rule.pixels])
        )
    return bridged


def _lines(ink: np.ndarray, marked: np.ndarray, axis: int) -> list[Line]:
    flip = slice(None, None, 1 if axis else -1)
    ink, marked = (ink, marked) if axis else (ink.T, marked.T)
    rows, columns = np.nonzero(marked)
    if not len(rows):
        return []
    sample = slice(None, None, len(rows) // 6000 + 1)
    slope = np.tan(skew(np.stack([columns[sample], rows[sample]], 1), max(ink.shape) / 500 + 1))
    # Shear the page so that its lines lie level. They may wander by a pixel, and have small gaps.
    shifts = np.rint(-slope * np.arange(ink.shape[1])).astype(int)
    level = rows + (shifts - shifts.min())[columns] + 1
    sheared = np.zeros((level.max() + 2, ink.shape[1]), np.uint8)
    for step in -1, 0, 1:
        sheared[level + step, columns] = 1
    shortest = int(max(SHORTEST * max(ink.shape), min(0.3 * max(ink.shape), 40))) | 1
    used = sheared.sum(1) > 0.8 * shortest
    sheared[~used] = 0
    sheared[used] = _opened(ndimage.grey_closing(sheared[used], (1, 3)), shortest)
    labels, _ = ndimage.label(sheared, EIGHT_WAYS)
    owners = labels[level, columns]
    lines = []
    for owner, (members,) in ndimage.value_indices(owners, ignore_value=0).items():
        across, along = rows[members], columns[members]
        length, counts = int(np.ptp(along)) + 1, np.bincount(along)
        width = float(np.median(counts[counts > 0]))
        if length > 8 * width:
            peaks = np.zeros(len(counts), np.float32)
            np.maximum.at(peaks, along, ink[across, along])
            lines.append(
                Line(axis, (across, along)[flip], length, width, float(np.median(peaks[counts > 0])))
            )
    return lines


def _opened(rows: np.ndarray, length: int) -> np.ndarray:
    return ndimage.grey_opening(rows, (1, length), mode="constant")


def _at_border(point: np.ndarray, shape: tuple[int, ...], width: float) -> bool:
    return bool(np.minimum(point, np.subtract(shape, point)).min() <= width + 2)


def _boxes(labels: np.ndarray) -> np.ndarray:
    """(n, 2, 2) each blot's first row and column, and those past its last."""
    return np.array(
        [
            [(rows.start, columns.start), (rows.stop, columns.stop)]
            for rows, columns in ndimage.find_objects(labels)
        ]
    )


def _is_cropped_tight(marked: np.ndarray) -> bool:
    """Whether one mark fills the picture, with no other of a digit's size."""
    shares = np.diff(_boxes(ndimage.label(marked, EIGHT_WAYS)[0]), axis=1)[:, 0] / marked.shape
    large = shares[(shares[:, 0] > 0.2) & (shares[:, 1] > 0.1)]
    return len(large) == 1 and bool(large.min() > 0.8)
