"""Other people's handwriting from ../shared/data, and numbers composed from it."""

import csv
import json
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from model.glyphs.strokes import Drawing
from model.storage.files import ROOT

FOLDER = ROOT.parent / "shared" / "data"
# Every second writer, in the order of their ids; for pictures, every second file.
TUNING, HELD_OUT, ALL = slice(0, None, 2), slice(1, None, 2), slice(None)


@dataclass(frozen=True)
class Sample:
    text: str
    drawing: Drawing
    writer: str = ""


def samples(name: str, half: slice = ALL) -> list[Sample]:
    """The drawings of a stroke set, by those writers. A letter's text is "?"."""
    lines = [
        json.loads(line) for line in (FOLDER / "strokes" / f"{name}.jsonl").read_text("utf-8").splitlines()
    ]
    writers = set(sorted({line["writer"] for line in lines})[half])
    return [
        Sample(
            str(line.get("label", "?")),
            [np.array(stroke, float) for stroke in line["strokes"]],
            line["writer"],
        )
        for line in lines
        if line["writer"] in writers
    ]


def numbers(
    digits: list[Sample], count: int, widest_gap: float, seed: int = 0, lengths: tuple[int, int] = (2, 6)
) -> Iterator[Sample]:
    """Numbers of so many digits by one writer, about 1 high, their boxes 0 to `widest_gap` apart."""
    random = np.random.default_rng(seed)
    hands = defaultdict(list)
    for digit in digits:
        hands[digit.writer].append(digit)
    for writer in random.choice(list(hands), count):
        chosen = [
            hands[writer][at]
            for at in random.integers(len(hands[writer]), size=random.integers(lengths[0], lengths[1] + 1))
        ]
        strokes, x = [], 0.0
        for digit in chosen:
            points = np.concatenate(digit.drawing)
            width, height = np.ptp(points, axis=0)
            scale, corner = random.uniform(0.85, 1.15) / height, (x, random.uniform(-0.1, 0.1))
            strokes += [(stroke - points.min(0)) * scale + corner for stroke in digit.drawing]
            x += width * scale + random.uniform(0, widest_gap)
        yield Sample("".join(digit.text for digit in chosen), strokes, writer)


def sums() -> list[Sample]:
    lines = map(json.loads, (FOLDER / "strokes" / "sums.jsonl").read_text("utf-8").splitlines())
    return [Sample(line["text"], [np.array(stroke, float) for stroke in line["strokes"]]) for line in lines]


def labelled(name: str) -> dict[Path, str]:
    """The text of each picture in a set."""
    with (FOLDER / name / "labels.csv").open(encoding="utf-8") as labels:
        return {FOLDER / name / row["file"]: row["text"] for row in csv.DictReader(labels)}


def digits_of(text: str) -> str:
    """A "?" is left out, since labels leave out words: in place of a digit, it counts as a lost one."""
    return "".join(character for character in text if character in "0123456789")


def without_spaces(text: str) -> str:
    """With commas as points, since the sums' labels don't tell the two apart."""
    return "".join(text.split()).replace(",", ".")


def edits(truth: str, text: str) -> int:
    row = list(range(len(text) + 1))
    for number, wanted in enumerate(truth, 1):
        above, row = row, [number]
        for at, found in enumerate(text):
            row.append(min(above[at] + (wanted != found), above[at + 1] + 1, row[at] + 1))
    return row[-1]


def share_wrong(
    truths: Sequence[str], texts: Sequence[str], scored: Callable[[str], str] = digits_of
) -> float:
    """By edit distance over the `scored` characters."""
    wrong = sum(edits(scored(truth), scored(text)) for truth, text in zip(truths, texts, strict=True))
    return wrong / len(scored("".join(truths)))


def error(truths: Sequence[str], texts: Sequence[str], scored: Callable[[str], str] = digits_of) -> str:
    return f"{share_wrong(truths, texts, scored):.2%}"
