"""Scoring a recognizer on labelled digits that it has not been trained on."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from model.data.data_set import Places
from model.data.likeness import TEST_DATA, check_like
from model.glyphs.digits import CLASSES, NO_DIGIT, Digits
from model.glyphs.frame import SIDE
from model.method.neighbours import Nearest
from model.progress import Progress, silent, step
from model.recognizer import Recognizer

NO_INK = CLASSES
"""The answer for an item without ink, which is wrong whatever its label."""


# Misread digits whose neighbours are looked up at a time.
LISTED = 4096


@dataclass(frozen=True)
class FileScore:
    file: str
    count: int
    errors: int
    seen: int
    accuracy: float | None


@dataclass(frozen=True, eq=False)
class Evaluation:
    digits: Digits
    """The items that were scored."""
    answers: np.ndarray
    """(count,) each one's best label, or `NO_INK`."""
    left_out: np.ndarray
    """For each item that was given, whether it was left out for being in the training data."""
    tied: np.ndarray
    """(count,) whether each was misread after a tied vote, which goes to the lower digit."""

    @property
    def ties(self) -> int:
        return int(self.tied.sum())

    @property
    def seen(self) -> int:
        return int(self.left_out.sum())

    @cached_property
    def misread(self) -> np.ndarray:
        """Indices of `digits`."""
        return np.flatnonzero(self.answers != self.digits.labels)

    @property
    def count(self) -> int:
        return len(self.digits)

    @property
    def errors(self) -> int:
        return len(self.misread)

    @property
    def blank(self) -> int:
        return int((self.answers == NO_INK).sum())

    @property
    def accuracy(self) -> float | None:
        return _share(self.count - self.errors, self.count)

    @cached_property
    def confusion(self) -> np.ndarray:
        """(10, 10) counts, a row for each true label. Items without ink stay out."""
        counts = np.zeros((CLASSES, CLASSES + 1), int)
        np.add.at(counts, (self.digits.labels, self.answers), 1)
        return counts[:, :CLASSES]

    @property
    def totals(self) -> list[int]:
        """How many items have each label."""
        return np.bincount(self.digits.labels, minlength=CLASSES).tolist()

    @property
    def precision(self) -> list[float | None]:
        """For each digit, the share of answers with it that are right; None if it was never the answer."""
        return list(map(_share, self.confusion.diagonal(), self.confusion.sum(0)))

    @property
    def recall(self) -> list[float | None]:
        """For each digit, the share of its items that are read right; None if there are none."""
        return list(map(_share, self.confusion.diagonal(), self.totals))

    def items(self, label: int, answer: int) -> Digits:
        """The digits behind one cell of the confusion matrix."""
        return self.digits[(self.digits.labels == label) & (self.answers == answer)]

    def table(self) -> list[list[object]]:
        """A header and a row for each true label: its scores, then its row of the confusion matrix."""
        scores = zip(self.totals, self.precision, self.recall, self.confusion.tolist(), strict=True)
        return [
            ["digit", "count", "precision", "recall", *(f"read as {digit}" for digit in range(CLASSES))],
            *([digit, *numbers, *row] for digit, (*numbers, row) in enumerate(scores)),
        ]

    def by_file(self, places: Places) -> list[FileScore]:
        """A score for each writer's file, from the `places` of all the items given; none for other data."""
        if not places.by_writer:
            return []
        scored = places.files[~self.left_out]
        tallies = (
            np.bincount(files, minlength=len(places.names)).tolist()
            for files in (scored, scored[self.misread], places.files[self.left_out])
        )
        return [
            FileScore(name, count, errors, seen, _share(count - errors, count))
            for name, count, errors, seen in zip(places.names, *tallies, strict=True)
        ]


def misread_table(recognizer: Recognizer, result: Evaluation, places: Places) -> Iterator[list[object]]:
    """A header and a row for each misread digit: where it is, and the labels of the examples that voted.

    The `places` are those of the digits that were scored.
    """
    yield ["file", "number", "label", "read as", "neighbours", "nearest distance"]
    labels = recognizer.space.digits.labels
    for rows, near in _searched(recognizer, result.digits, result.misread):
        for row, voters, distance in zip(rows, labels[near.indices], near.distances[:, 0], strict=True):
            start = [
                places.names[places.files[row]],
                int(places.numbers[row]),
                int(result.digits.labels[row]),
            ]
            if result.answers[row] == NO_INK:
                yield [*start, "no ink", "", ""]
            else:
                votes = " ".join("?" if label == NO_DIGIT else str(label) for label in voters)
                yield [*start, int(result.answers[row]), votes, round(float(distance), 1)]


def evaluate(
    recognizer: Recognizer, digits: Digits, progress: Progress = silent, name: str = TEST_DATA
) -> Evaluation:
    """Each item is one digit and gets its best label: no refusing, no splitting."""
    progress = step(progress, 0, 1, "Reading test digits")
    progress(0, "")
    check_like(recognizer.space.digits, digits, name)
    seen = seen_in(recognizer.space.digits.glyphs, digits.glyphs)
    digits = digits[~seen] if seen.any() else digits
    answers = recognizer.classify(digits.glyphs, progress) if len(digits) else digits.labels
    inked, tied = digits.glyphs.any((1, 2)), np.zeros(len(digits), bool)
    for rows, near in _searched(recognizer, digits, np.flatnonzero(inked & (answers != digits.labels))):
        progress(1, "")
        tied[rows] = recognizer.vote(near, recognizer.k).tied
    return Evaluation(digits, np.where(inked, answers, NO_INK), seen, tied)


def _searched(
    recognizer: Recognizer, digits: Digits, rows: np.ndarray
) -> Iterator[tuple[np.ndarray, Nearest]]:
    """Some of the rows at a time, with their neighbours."""
    for start in range(0, len(rows), LISTED):
        some = rows[start : start + LISTED]
        yield some, recognizer.index.nearest(recognizer.scores(digits.glyphs[some]), recognizer.k)


def seen_in(training: np.ndarray, glyphs: np.ndarray) -> np.ndarray:
    """(n,) whether each glyph has ink and is, pixel for pixel, one of the training glyphs."""
    # A cheap hash rules out nearly all, and the few that are left are compared whole.
    odd = np.random.default_rng(0).integers(1 << 63, size=SIDE * SIDE // 8, dtype=np.uint64) * 2 + 1
    known, asked = (
        np.ascontiguousarray(g).reshape(-1, SIDE * SIDE).view(np.uint64) @ odd for g in (training, glyphs)
    )
    copies = {training[row].tobytes() for row in np.flatnonzero(np.isin(known, asked))}
    copies.discard(bytes(SIDE * SIDE))
    return np.array([glyph.tobytes() in copies for glyph in glyphs], bool)


def _share(part: int, whole: int) -> float | None:
    return float(part / whole) if whole else None
