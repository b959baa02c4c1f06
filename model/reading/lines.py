"""Characters → lines of writing."""

from collections.abc import Sequence
from statistics import fmean, median

import numpy as np

from model.reading.characters import Character
from model.reading.fan import Fan, best_fan
from model.reading.kinds import DIGIT, LETTER, POINTS

# A character joins a line whose middle is within this many heights of its own.
# More follows wavier lines, and mixes close ones.
WAVER = 0.62
# A point sits this many heights below the middle of its line.
POINT_DROP = 0.4
# How far a page may be tilted, in radians, and how many characters it takes to show that it is.
MOST_TILT, TILT_WITNESSES = np.radians(25), 4


def lines_of(characters: Sequence[Character], fan: Fan) -> list[list[Character]]:
    """Top to bottom, each from left to right."""
    centres = np.array(
        [each.centre - 1j * POINT_DROP * each.size * (each.kind in POINTS) for each in characters], complex
    )
    places = dict(zip(characters, fan.flat(centres).tolist(), strict=True))
    heights = {
        each: each.size / scale for each, scale in zip(characters, fan.scale(centres).tolist(), strict=True)
    }
    lines: list[list[Character]] = []
    # Each line is followed by the middle and the size of its latest characters.
    middles, sizes = np.full(len(characters) + 1, np.inf), np.ones(len(characters) + 1)
    for character in sorted(characters, key=lambda each: places[each].real):
        known = slice(len(lines) + 1)
        misses = np.abs(middles[known] - places[character].imag) / np.maximum(
            sizes[known], heights[character]
        )
        if misses[number := int(misses.argmin())] > WAVER:
            number = len(lines)
            lines.append([])
        lines[number].append(character)
        latest = lines[number][-3:]
        middles[number] = fmean([places[each].imag for each in latest])
        sizes[number] = fmean([heights[each] for each in latest])
    return sorted(lines, key=lambda line: median(places[each].imag for each in line))


def fan_of(characters: Sequence[Character]) -> Fan:
    """How the lines run; level, unless they plainly slope."""
    tall = [each for each in characters if each.kind in (DIGIT, LETTER)]
    if len(tall) < TILT_WITNESSES:
        return Fan()
    return best_fan(
        np.array([each.centre for each in tall]), median(each.size for each in tall) / 3, MOST_TILT
    )[0]
