"""A reading as rows of text. Without its glyphs and neighbours it is small enough to keep for every page."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import TYPE_CHECKING, NamedTuple

from model.document.boxes import Size, around, covered

if TYPE_CHECKING:
    from model.document.reading import Box, Number, Reading


class Correction(NamedTuple):
    """What the user typed or accepted. It belongs to a spot on the paper, and so outlasts any one reading."""

    box: Box
    ink: Box | None
    text: str


class Entry(NamedTuple):
    """A cell of a table, or a number outside the tables."""

    box: Box
    text: str = ""
    doubtful: bool = False
    ink: Box | None = None
    """Around what is written in it."""
    marks: tuple[int, ...] = ()
    """Their places among the marks of the reading."""
    word: bool = False
    """Whether it is a heading, a name or the like: a "?" that is not expected to hide a number."""
    corrections: tuple[Correction, ...] = ()
    """Those that gave it its text."""


class Block(NamedTuple):
    """A table, or the lines outside the tables."""

    rows: tuple[tuple[Entry, ...], ...]
    table: bool


class Place(NamedTuple):
    block: int
    row: int
    column: int


class Transcript(NamedTuple):
    size: Size
    """Of the picture, unturned."""
    turned: int
    blocks: tuple[Block, ...]
    """The tables, and last the lines, which may be none."""


def entries_of(blocks: Sequence[Block]) -> Iterator[tuple[Place, Entry]]:
    """In reading order."""
    for number, block in enumerate(blocks):
        for row, entries in enumerate(block.rows):
            for column, entry in enumerate(entries):
                yield Place(number, row, column), entry


def transcribe(reading: Reading, size: Size) -> Transcript:
    places = {mark: place for place, mark in enumerate(reading.marks)}

    def entry(box: Box, numbers: Sequence[Number], text: str, doubtful: bool) -> Entry:
        marks = [mark for number in numbers for mark in number.marks]
        word = bool(numbers) and not doubtful and all(number.word for number in numbers)
        ink = around(mark.box for mark in marks) if marks else None
        # A word is no number to check, but still waits to be typed.
        return Entry(box, text, doubtful or "?" in text, ink, tuple(places[mark] for mark in marks), word)

    tables = [
        _with_headings(
            [[entry(cell.box, cell.numbers, cell.text, cell.doubtful) for cell in row] for row in table]
        )
        for table in reading.tables
    ]
    in_tables = {each for table in reading.tables for row in table for cell in row for each in cell.numbers}
    lines = (
        tuple(entry(each.box, [each], each.text, each.doubtful) for each in line if each not in in_tables)
        for line in reading.lines
    )
    cells = [cell.box for table in reading.tables for row in table for cell in row if cell.unread]
    unread = [
        (Entry(box, doubtful=True),)
        for box in reading.unread
        if not any(covered(box, cell) for cell in cells)
    ]
    return Transcript(size, reading.turned, (*tables, Block((*filter(None, lines), *unread), False)))


def _with_headings(rows: list[list[Entry]]) -> Block:
    """In a table, a "?" is a word if its company is: one among numbers is most likely a number too."""

    def wordy(entries: Sequence[Entry]) -> bool:
        written = [each for each in entries if each.text]
        return any(each.word for each in written) and 2 * sum("?" in each.text for each in written) > len(
            written
        )

    headings = len(list(takewhile(wordy, rows)))
    names = list(map(wordy, zip(*rows[headings:], strict=True)))
    return Block(
        tuple(
            tuple(
                each._replace(word="?" in each.text and (row < headings or names[column]))
                for column, each in enumerate(entries)
            )
            for row, entries in enumerate(rows)
        ),
        True,
    )
