"""A set of labelled glyphs."""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np

CLASSES = 10
NO_DIGIT = CLASSES
"""The label of an example that is no digit. It votes for "?"."""
ANSWERS = CLASSES + 1


class Origin(IntEnum):
    MNIST = 0
    GENERATED = 1
    TAUGHT = 2
    FILE = 3

    def __str__(self) -> str:
        return self.name.lower()


@dataclass(frozen=True, eq=False)
class Digits:
    glyphs: np.ndarray
    """(n, 28, 28) uint8, light ink on black."""
    labels: np.ndarray
    """(n,) uint8: a digit, or `NO_DIGIT`."""
    origins: np.ndarray
    """(n,) uint8, each an `Origin`."""

    @classmethod
    def of(cls, glyphs: np.ndarray, labels: np.ndarray, origin: Origin) -> "Digits":
        return cls(glyphs, np.asarray(labels, np.uint8), np.full(len(glyphs), origin, np.uint8))

    def __len__(self) -> int:
        return len(self.labels)

    def __getitem__(self, rows: slice | np.ndarray) -> "Digits":
        return Digits(self.glyphs[rows], self.labels[rows], self.origins[rows])

    def __add__(self, other: "Digits") -> "Digits":
        return Digits(*(np.concatenate([array, vars(other)[name]]) for name, array in vars(self).items()))

    def __str__(self) -> str:
        """Such as "60,000 MNIST + 3 taught digits"."""
        kinds = {
            Origin.MNIST: " MNIST",
            Origin.GENERATED: " generated",
            Origin.TAUGHT: " taught",
            Origin.FILE: "",
        }
        counts = np.bincount(self.origins[self.labels != NO_DIGIT], minlength=len(Origin))
        others = len(self) - counts.sum()
        parts = " + ".join(f"{counts[origin]:,}{kind}" for origin, kind in kinds.items() if counts[origin])
        return f"{parts or 0} digit{'' if len(self) == 1 else 's'}" + f", {others:,} non-digits" * bool(
            others
        )


def held_back(digits: Digits) -> np.ndarray:
    """(n,) a tenth of each label's real digits. No network learns from these, so it can be tested on them.

    Every tenth row would not do: MNIST's odd rows are its easier half, and a file of 0 to 9 in turn would
    lose its 9s.
    """
    real = np.flatnonzero((digits.origins == Origin.MNIST) | (digits.origins == Origin.FILE))
    chosen = np.zeros(len(digits), bool)
    chosen[real[digits.labels[real].argsort(stable=True)][9::10]] = True
    return chosen


def public_labels(labels: np.ndarray | int) -> np.ndarray:
    """Labels as files give them, where no digit is −1."""
    return np.where(np.equal(labels, NO_DIGIT), -1, np.asarray(labels, int))
