"""A drawing or a picture once its characters are found: all that reading needs of it."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from model.glyphs.strokes import Drawing
from model.reading.characters import Character, Corners
from model.reading.kinds import DIGIT, LETTER, POINTS, SIGNS
from model.reading.lines import fan_of, lines_of
from model.reading.numbers import Run
from model.reading.reading import Box
from model.reading.tables.arranging import arranged
from model.reading.tables.ruled import Ruled
from model.reading.tables.walled import numbers_within, respected

# Down to this chance, a digit that stands alone and is not read makes the whole reading doubtful.
UNREAD = 0.3


class Page(ABC):
    def __init__(
        self, characters: Sequence[Character], grids: Iterable[Ruled] = (), faint: Sequence[Character] = ()
    ) -> None:
        """`faint` marks are read only where a table expects a number."""
        grids = respected(grids, characters)
        self._arrange(characters, grids)
        if expected := [each for table in self.tables for each in table.expects(faint)]:
            self._arrange([*characters, *(replace(each, kind=DIGIT, rival=1) for each in expected)], grids)
        left = (each for each in faint if each not in expected)
        self.unread = np.array(
            [each.centre for each in left if each.presence * each.chances[DIGIT] > UNREAD], complex
        )
        """The places, as x + iy, of what may be writing and is not read."""

    def _arrange(self, characters: Sequence[Character], grids: Sequence[Ruled]) -> None:
        marks = [each for each in characters if each.kind not in POINTS]
        self.dropped: list[Character] = []
        """Those of the characters that are not read."""
        # A lone mark always goes to the vote, and a dot that trails it is a slip of the pen.
        if len(marks) == 1 and marks[0].kind in (DIGIT, LETTER, *SIGNS):
            leading = [each for each in characters if each.centre.real < marks[0].corners[0]]
            self.dropped += [each for each in characters if each not in (*leading, *marks)]
            characters = [*leading, replace(marks[0], kind=DIGIT)]
        self.fan = fan_of(characters)
        lines, grids = numbers_within(lines_of(characters, self.fan), grids)
        # Dots that belong to no number are not read, but any number beside them may have lost its point.
        dots = [each for line in lines for run in line if _only_dots(run) for each in run]
        self.dropped += dots
        lines = [[_beside(run, dots) for run in line if not _only_dots(run)] for line in lines]
        self.tables, self.lines = arranged(list(filter(None, lines)), grids, self.fan)
        self.characters = [character for line in self.lines for run in line for character in run]

    @abstractmethod
    def inks(self) -> Sequence[Drawing | np.ndarray]:
        """Each character alone: its strokes, or its glyph."""

    def box(self, corners: Corners) -> Box:
        """For the reader, of something on the page."""
        left, top, right, bottom = corners
        return left, top, right - left, bottom - top


def _only_dots(run: Run) -> bool:
    return all(each.kind in (*POINTS, ":") for each in run)


def _beside(run: Run, dots: Sequence[Character]) -> Run:
    first, last = run[0], run[-1]
    near = [
        dot.presence
        for dot in dots
        if first.centre.real - first.size < dot.centre.real < last.centre.real + last.size
        and abs(dot.centre.imag - first.centre.imag) < 0.8 * first.size
    ]
    return (replace(first, rival=max(first.rival, *near)), *run[1:]) if near else run
