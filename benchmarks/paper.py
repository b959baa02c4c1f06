"""Whole pages as they come: how many handwritten numbers are read exactly, and how honest the doubt is."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from benchmarks.handwriting import FOLDER
from model.document.reading import Reading


class Entry(NamedTuple):
    """A number as some program read it."""

    text: str
    box: Sequence[float]
    doubtful: bool = False


class Outcome(NamedTuple):
    right: bool
    doubted: bool
    wrong_without_doubt: bool


@dataclass(frozen=True)
class Page:
    file: Path
    numbers: list[dict]
    """Each has its `text`, and `at`: its centre's x and y, and half its width."""
    table: list[list[str]] | None

    def outcomes(self, entries: Sequence[Entry]) -> Iterator[Outcome]:
        for number in self.numbers:
            over = [each for each in entries if is_over(each.box, *number["at"])]
            right = any(each.text.replace(",", ".") == number["text"].replace(",", ".") for each in over)
            doubted = any(each.doubtful for each in over)
            yield Outcome(right, doubted, not right and not doubted)

    def has_its_table(self, reading: Reading) -> bool:
        """Whether some table has just the rows and columns of the main one."""
        return np.shape(self.table or []) in [(len(table), len(table[0])) for table in reading.tables]


def is_over(box: Sequence[float], x: float, y: float, half: float) -> bool:
    left, top, width, height = box
    return left < x + half / 2 and x - half / 2 < left + width and top - height / 4 < y < top + 1.25 * height


def entries_of(reading: Reading, scale: float) -> list[Entry]:
    return [Entry(each.text, np.multiply(each.box, scale), each.doubtful) for each in reading.numbers]


def entries_in(found: dict) -> Iterator[Entry]:
    """From a peer's lines of text, whose characters are taken to be evenly spread."""
    for text, corners in zip(found["texts"], np.array(found["corners"]), strict=True):
        (left, top), (width, height) = corners.min(0), np.ptp(corners, axis=0)
        start = 0
        for word in text.split(" "):
            yield Entry(word, (left + width * start / len(text), top, width * len(word) / len(text), height))
            start += len(word) + 1


def pages() -> list[Page]:
    lines = map(json.loads, (FOLDER / "paper" / "labels.jsonl").read_text("utf-8").splitlines())
    return [Page(FOLDER / "paper" / line["file"], line["numbers"], line["table"]) for line in lines]
