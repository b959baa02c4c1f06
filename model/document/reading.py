"""What was read of a drawing or a picture, and how sure that is."""

import re
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from model.document.boxes import Box, around
from model.document.kinds import DIGIT, SIGNS
from model.glyphs.strokes import Drawing
from model.method.verdict import SURE, Verdict


@dataclass(frozen=True, eq=False)
class Mark:
    """One digit, sign, word, or thing that was crossed out."""

    box: Box
    verdict: Verdict
    """It decides only for a mark of the kind `DIGIT`."""
    ink: Drawing | np.ndarray
    """What to store when it is taught: its own strokes, or its glyph."""
    kind: str = DIGIT
    """What the decoder took it for: see `kinds`."""

    @property
    def voted(self) -> bool:
        return self.kind == DIGIT

    @property
    def text(self) -> str:
        return self.verdict.text if self.voted else self.kind if self.kind in SIGNS else "?"


@dataclass(frozen=True, eq=False)
class Number:
    """Marks with no space between them: a number, a date, a sum or a word."""

    marks: tuple[Mark, ...]
    confidence: float
    """That all of it is right, and that nothing in it was missed. With a "?" in it, 0."""
    word: bool = False
    """Whether it is plainly a word, and so no number to doubt."""

    @property
    def text(self) -> str:
        return "".join(mark.text for mark in self.marks)

    @property
    def doubtful(self) -> bool:
        return self.confidence < SURE and not self.word

    @property
    def box(self) -> Box:
        return around(mark.box for mark in self.marks)


@dataclass(frozen=True, eq=False)
class Cell:
    box: Box
    """Its place, whether or not anything is written there."""
    numbers: tuple[Number, ...] = ()
    unread: bool = False
    """Whether something in it may be writing, and is not in its text."""

    @property
    def text(self) -> str:
        """Words that follow each other are one "?"."""
        return re.sub(r"(?<!\S)\?( \?)+(?!\S)", "?", " ".join(number.text for number in self.numbers))

    @property
    def doubtful(self) -> bool:
        """Two numbers in one cell, such as an amount and its raised cents, are no value to be sure of."""
        several = sum(not number.word for number in self.numbers) > 1
        return self.unread or several or any(number.doubtful for number in self.numbers)


Table = tuple[tuple[Cell, ...], ...]
"""Equally long rows."""


@dataclass(frozen=True, eq=False)
class Reading:
    lines: tuple[tuple[Number, ...], ...] = ()
    unread: tuple[Box, ...] = ()
    """Where something away from the numbers may be a digit, and was not read."""
    turned: int = 0
    """The degrees, clockwise, by which the picture was turned to read it."""
    tables: tuple[Table, ...] = ()
    """Their numbers are among those of the lines: the very same objects."""

    @classmethod
    def of_one(cls, mark: Mark) -> "Reading":
        return cls(((Number((mark,), mark.verdict.confidence),),))

    @cached_property
    def text(self) -> str:
        return "\n".join(" ".join(number.text for number in line) for line in self.lines)

    @cached_property
    def numbers(self) -> tuple[Number, ...]:
        return tuple(number for line in self.lines for number in line)

    @cached_property
    def marks(self) -> tuple[Mark, ...]:
        """One for each character of the text, in its order."""
        return tuple(mark for number in self.numbers for mark in number.marks)

    @property
    def digits(self) -> tuple[Mark, ...]:
        """One for each digit and "?"."""
        return tuple(mark for mark in self.marks if mark.kind not in SIGNS)

    @property
    def doubtful(self) -> bool:
        return bool(self.unread) or any(number.doubtful for number in self.numbers)
