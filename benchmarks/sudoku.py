"""Scoring the photos of sudoku grids, cell by cell."""

import csv
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from skimage.transform import estimate_transform

from benchmarks.handwriting import FOLDER
from model.document.reading import Reading
from model.glyphs.pictures import open_picture

# The labels call a cell empty if it holds only the solver's notes. Those have their middle above the first
# of these shares of the cell's height, and are lower than the second.
NOTES = 0.4, 0.53


@dataclass(frozen=True)
class Grid:
    file: Path
    cells: list[str]
    corners: np.ndarray

    @property
    def rows(self) -> list[list[str]]:
        return [[cell.strip("_") for cell in self.cells[start : start + 9]] for start in range(0, 81, 9)]

    def wrong_in_reading(self, reading: Reading, notes: bool = True) -> int:
        scale = open_picture(self.file).info["scale"]
        boxes = (np.multiply(mark.box, scale) for mark in reading.digits)
        ends = [[(x + width / 2, y), (x + width / 2, y + height)] for x, y, width, height in boxes]
        return self._wrong(zip((mark.text for mark in reading.digits), ends, strict=True), notes)

    def wrong_in_texts(self, found: dict, notes: bool = True) -> int:
        """For lines of text with their corners, whose characters are taken to be evenly spread."""
        characters = (
            (character, (1 - share) * corners[[0, 3]] + share * corners[[1, 2]])
            for text, corners in zip(found["texts"], np.array(found["corners"]), strict=True)
            for character, share in zip(text, (np.arange(len(text)) + 0.5) / len(text), strict=True)
            if character.isdigit()
        )
        return self._wrong(characters, notes)

    def _wrong(self, characters: Iterable[tuple[str, list]], notes: bool) -> int:
        """From each character's text, and its top and foot in the photo.

        The `notes` may be left out.
        """
        square = estimate_transform(
            "projective", self.corners, 9 * np.array([(0, 0), (1, 0), (1, 1), (0, 1)])
        )
        read = [""] * 81
        for text, ends in characters:
            top, foot = square(np.array(ends))
            column, row = np.floor((top + foot) / 2).astype(int)
            note = (top[1] + foot[1]) / 2 - row < NOTES[0] and foot[1] - top[1] < NOTES[1]
            if 0 <= row < 9 and 0 <= column < 9 and (notes or not note):
                read[9 * row + column] += text
        return sum((text or "_") != cell for text, cell in zip(read, self.cells, strict=True))


def grids() -> list[Grid]:
    with (FOLDER / "sudoku" / "labels.csv").open(encoding="utf-8") as labels:
        return [
            Grid(
                FOLDER / "sudoku" / row["file"],
                row["text"].replace("|", " ").split(),
                np.array(row["corners"].split(), float).reshape(4, 2),
            )
            for row in csv.DictReader(labels)
        ]
