"""Labelled digits with what is known of their source. The window imports this before it loads NumPy."""

from __future__ import annotations

from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from model.errors import InputError

if TYPE_CHECKING:
    from numpy import ndarray

    from model.glyphs.digits import Digits


@dataclass(frozen=True, eq=False)
class Places:
    """Where each of n digits was found."""

    names: list[str]
    """Of the files; in a folder, from there on."""
    files: ndarray
    """(n,) indices of `names`."""
    numbers: ndarray
    """(n,) each digit's place in its file, from 1."""
    by_writer: bool = False
    """Whether each file is someone's digits, and so has a score of its own."""

    def __getitem__(self, rows: ndarray) -> Places:
        return replace(self, files=self.files[rows], numbers=self.numbers[rows])


@dataclass(frozen=True, eq=False)
class DataSet:
    spec: str
    """The DATA that the user named."""
    digits: Digits
    found: Places | None = None
    """None if they are those of one file, in order."""
    part: str = ""
    """Words for the part of DATA that they are, such as "20% of "."""
    test: DataSet | None = None
    """The test set that goes with these training digits."""
    whole: DataSet | None = None
    """What these training digits were, before their `test` was held out."""
    transposed: bool | None = False
    """Whether they were stored so, and have been set upright. None if their file alone does not show it."""

    def __str__(self) -> str:
        return self.part + self.spec

    @property
    def name(self) -> str:
        return self.part + Path(self.spec).name

    @property
    def places(self) -> Places:
        import numpy as np

        count = len(self.digits)
        return self.found or Places([Path(self.spec).name], np.zeros(count, int), np.arange(count) + 1)

    def hold_out(self, share: float, seed: int = 0) -> DataSet:
        """The rest, whose `test` is that share of each label's digits. Every label keeps one to train on."""
        import numpy as np

        labels = self.digits.labels
        counts = np.bincount(labels)
        taken = np.minimum(counts * share, (counts - 1).clip(0)).astype(int)
        # What rounding down leaves over goes to the labels that lost most by it.
        spare = np.flatnonzero(taken < counts - 1)
        missing = max(round(share * len(labels)), 1) - taken.sum()
        taken[spare[np.argsort((taken - counts * share)[spare], kind="stable")][:missing]] += 1
        if not taken.any():
            raise InputError(f"{self.spec}: nothing can be held out, since no label has two digits")

        random, held = np.random.default_rng(seed), np.zeros(len(labels), bool)
        for label, count in enumerate(taken):
            held[random.choice(np.flatnonzero(labels == label), count, replace=False)] = True

        def part(rows: ndarray, share: float) -> DataSet:
            return DataSet(self.spec, self.digits[rows], self.places[rows], f"{100 * share:.4g}% of ")

        return replace(part(~held, 1 - share), test=part(held, share), whole=self)
