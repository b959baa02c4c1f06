"""Erasing what was printed on the paper: ruling, squares, the borders of boxes and of the page.

Digits have straight strokes too, so a line goes only on evidence that a digit could not give.
"""

import numpy as np
from scipy import ndimage

from model.ink.borders import Form, without_teeth
from model.ink.straight_lines import EIGHT_WAYS, FINE, Straight, boxes, straight_lines, where

# A line is faint below this share of the writing's darkness. More takes a fading stroke for ruling.
FAINT = 0.6


def erase_rules(ink: np.ndarray, threshold: float) -> np.ndarray:
    """The darkness `ink` without its printed lines. Strokes that cross them stay whole."""
    marked = ink > threshold
    lines = straight_lines(ink, marked)
    ruling = _ruling(lines, ink, marked)
    cleaned = _erased(ink, ruling, threshold)
    borders: list[Straight] = []
    # Erasing the long sides of a row of boxes frees the writing, beside which the short sides then stand out.
    for _ in range(2):
        lines = [line for line in lines if line not in ruling and line not in borders]
        marked = cleaned > threshold
        found = Form(cleaned, marked, lines, ruling + borders).borders() if lines and marked.any() else []
        if not found:
            break
        borders += found
        cleaned = _erased(ink, ruling + borders, threshold)
    return without_teeth(cleaned, borders, threshold)


def _ruling(lines: list[Straight], ink: np.ndarray, marked: np.ndarray) -> list[Straight]:
    """The lines that are printed whatever is written: among many alike, faint, or from edge to edge."""
    long = [line for line in lines if line.length > ink.shape[line.axis] / 10]
    if not long:
        return []
    curved, tight = marked & ~where(long, ink.shape).any(0), _is_cropped_tight(marked)
    pen = float(np.quantile(ink[curved], 0.97)) if curved.any() else 0

    def is_ruling(line: Straight) -> bool:
        share, cut = (
            line.length / ink.shape[line.axis],
            sum(line.at_edge(end, ink.shape) for end in line.ends()),
        )
        alike = sum(other.axis == line.axis and other.length > 0.7 * line.length for other in long)
        # Where writing fills the picture, only another ink tells a border from a stem.
        no_stem = not tight or (line.axis == 0 and pen > 0 and not 0.45 < line.darkness / pen < 1.2)
        return (
            (alike >= 4 + tight and share > 0.3 and line.length > 3 * FINE * line.width)
            or (line.darkness < FAINT * pen and share > 0.5 and cut > 0 and no_stem)
            or (cut == 2 and no_stem and line.could_border(ink.shape))
        )

    return list(filter(is_ruling, long))


def _erased(ink: np.ndarray, rules: list[Straight], threshold: float) -> np.ndarray:
    if not rules:
        return ink
    printed = np.zeros_like(ink)
    for rule in rules:
        printed[rule.pixels] += rule.darkness
    cleaned = ink.copy()
    for rule in rules:
        # Ink that is darker than the print is writing that runs along it.
        cleaned[rule.pixels] *= ink[rule.pixels] > 1.25 * printed[rule.pixels] + threshold / 2
    mended = cleaned.copy()
    for rule in rules:
        # Where there is ink to both sides of the line, a stroke crosses it.
        crossing = np.minimum.reduce([rule.beside(cleaned, -1), rule.beside(cleaned, 1), ink[rule.pixels]])
        mended[rule.pixels] = np.maximum(mended[rule.pixels], crossing)
    return mended


def _is_cropped_tight(marked: np.ndarray) -> bool:
    """Whether the marks of a digit's size all fill the picture's height, as they do with no margin."""
    starts, stops = boxes(ndimage.label(marked, EIGHT_WAYS)[0])
    heights, widths = ((stops - starts) / marked.shape).T
    large = heights[(heights > 0.25) & (widths > 0.1)]
    return len(large) > 0 and bool(large.min() > 0.88)
