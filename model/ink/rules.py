"""Erasing what was printed on the paper: ruling, squares, the borders of boxes and of the page.

Digits have straight strokes too, so a line goes only on evidence that a digit could not give.
"""

import numpy as np
from scipy import ndimage

from model.ink.pieces import typical
from model.ink.straight_lines import EIGHT_WAYS, Straight, straight_lines

# A line is faint below this share of the writing's darkness, and fine if it is this many widths long.
FAINT = 0.6
FINE = 20
# Beside other writing, a straight line this many times its height is no digit's stroke.
TOO_LONG = 2.3
# A line within this share of the picture's edge may be the border of the box that was cut out.
MARGIN = 0.1
# In a picture this many times as wide as high, an upright line from edge to edge is more likely a 1.
STRIP = 1.6


def erase_rules(ink: np.ndarray, threshold: float) -> np.ndarray:
    """The darkness `ink` without its printed lines. Strokes that cross them stay whole."""
    marked = ink > threshold
    lines = straight_lines(ink, marked)
    if not lines:
        return ink
    ruling = _ruling(lines, ink, marked)
    cleaned = _erased(ink, ruling, threshold)
    borders = _borders([line for line in lines if line not in ruling], lines, cleaned > threshold)
    return _erased(ink, ruling + borders, threshold) if borders else cleaned


def _ruling(lines: list[Straight], ink: np.ndarray, marked: np.ndarray) -> list[Straight]:
    """The lines that are printed whatever is written: faint, among many alike, or from edge to edge."""
    long = [line for line in lines if line.length > ink.shape[line.axis] / 10]
    if not long:
        return []
    darkest, tight = np.quantile(ink[marked], 0.97), _is_cropped_tight(marked)

    def is_ruling(line: Straight) -> bool:
        alike = sum(other.axis == line.axis and other.length > 0.7 * line.length for other in long)
        repeated = alike >= (7 if tight else 4) and line.length > 3 * FINE * line.width
        if line.length > ink.shape[line.axis] / 2 and (repeated or line.darkness < FAINT * darkest):
            return True
        crosses = all(_at_edge(end, ink.shape, line.width) for end in line.ends())
        return crosses and not tight and _is_fine(line, ink.shape)

    return [line for line in long if is_ruling(line)]


def _borders(lines: list[Straight], every: list[Straight], marked: np.ndarray) -> list[Straight]:
    """The lines that are printed by the look of the writing: too long for it, beside it, or around it."""
    labels, count = ndimage.label(marked, EIGHT_WAYS)
    if not (lines and count):
        return []
    straight = np.zeros((2, *marked.shape), bool)
    for line in every:
        straight[line.axis][line.pixels] = True
    starts, stops = _boxes(labels)
    heights, widths = (stops - starts).T
    areas = np.bincount(labels[marked])[1:]
    curved = np.bincount(labels[marked & ~straight[0] & ~straight[1]], minlength=count + 1)[1:] / areas
    sizeable = (heights >= 8) & (areas > 2 * heights)
    written = sizeable & (curved > 0.4)
    height = typical(heights[written]) if written.any() else np.inf
    much_writing = (written & (heights > 0.6 * height)).sum() >= 3

    def hugs_edge(line: Straight, own: int, others: np.ndarray) -> bool:
        place, side = line.pixels[1 - line.axis].mean(), marked.shape[1 - line.axis]
        distance = min(place, side - place)
        if distance > MARGIN * side or curved[own] > 0.3 or not others.any():
            return False
        long = line.length > marked.shape[line.axis] / 3 and _is_fine(line, marked.shape)
        return long and (line.length > 1.15 * heights[others].max() or distance < line.width)

    def is_met(line: Straight, end: np.ndarray) -> bool:
        reach = int(line.width) + 3
        around = tuple(slice(max(at - reach, 0), at + reach + 1) for at in end)
        return _at_edge(end, marked.shape, line.width) or bool(straight[1 - line.axis][around].any())

    def frames(line: Straight, own: int, others: np.ndarray) -> bool:
        inside = others & (starts > starts[own]).all(1) & (stops < stops[own]).all(1)
        holds_writing = (heights[inside] > 0.2 * min(heights[own], widths[own], 3 * height)).any()
        is_row_of_boxes = widths[own] > 1.5 * heights[own] and line.length > min(
            1.2 * height, 0.85 * heights[own]
        )
        boxy = curved[own] < 0.6 and (holds_writing or is_row_of_boxes)
        return boxy and all(is_met(line, end) for end in line.ends())

    def is_border(line: Straight) -> bool:
        own = int(np.bincount(labels[line.pixels], minlength=2)[1:].argmax())
        others = sizeable & (np.arange(count) != own)
        too_long = much_writing and line.length > TOO_LONG * height
        return bool(too_long or hugs_edge(line, own, others) or frames(line, own, others))

    return list(filter(is_border, lines))


def _erased(ink: np.ndarray, rules: list[Straight], threshold: float) -> np.ndarray:
    if not rules:
        return ink
    cleaned = ink.copy()
    for rule in rules:
        # Ink that is darker than the line is writing that runs along it.
        cleaned[rule.pixels] *= ink[rule.pixels] > 1.25 * rule.darkness + threshold / 2
    mended = cleaned.copy()
    for rule in rules:
        # Where there is ink to both sides of the line, a stroke crosses it.
        crossing = np.minimum.reduce([rule.beside(cleaned, -1), rule.beside(cleaned, 1), ink[rule.pixels]])
        mended[rule.pixels] = np.maximum(mended[rule.pixels], crossing)
    return mended


def _is_fine(line: Straight, shape: tuple[int, ...]) -> bool:
    return line.length > FINE * line.width and (line.axis == 1 or shape[1] < STRIP * shape[0])


def _at_edge(point: np.ndarray, shape: tuple[int, ...], width: float) -> bool:
    return bool(np.minimum(point, np.subtract(shape, point)).min() <= width + 2)


def _boxes(labels: np.ndarray) -> np.ndarray:
    """(2, n, 2) each mark's first row and column; and those past its last."""
    boxes = [
        [(down.start, across.start), (down.stop, across.stop)]
        for down, across in ndimage.find_objects(labels)
    ]
    return np.swapaxes(boxes, 0, 1)


def _is_cropped_tight(marked: np.ndarray) -> bool:
    """Whether one mark fills the picture, with no other of a digit's size."""
    starts, stops = _boxes(ndimage.label(marked, EIGHT_WAYS)[0])
    shares = (stops - starts) / marked.shape
    large = shares[(shares[:, 0] > 0.2) & (shares[:, 1] > 0.1)]
    return len(large) == 1 and bool(large.min() > 0.8)
