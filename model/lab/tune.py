"""Cross-validation of k against the number of components."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

from model.data.digits import Digits, Origin
from model.errors import InputError
from model.features import extract
from model.lab.clear_cases import ClearCases
from model.progress import Progress, silent, step
from model.recognizer import QUORUM, Recognizer
from model.settings import Preset, Settings
from model.space import Space

MAX_FOLDS = 100
MAX_SEED = 2**31 - 1

# Sifting out the clear cases costs about one search. It pays from this many components, again each time that
# they double, and only with this many training digits and this many counts still to try.
FIRST_SIFTING, SIFTING_ROWS, SIFTING_COUNTS = 20, 15_000, 4


@dataclass(frozen=True)
class Grid:
    """What to try, and how the digits are dealt into folds."""

    ks: Sequence[int] = range(2, 13)
    components: Sequence[float] = range(5, 81, 5)
    folds: int = 5
    seed: int = 0
    rows: int | None = None
    """Score a random sample of this many digits, instead of all."""


@dataclass(frozen=True, eq=False)
class Tuning:
    preset: Preset
    grid: Grid
    count: int
    """How many digits are scored."""
    by_fold: np.ndarray
    """(folds, ks, components) accuracies; NaN where the work has not got to."""

    @property
    def accuracy(self) -> np.ndarray:
        """(ks, components) the mean over the folds that are done; NaN where none is."""
        done = np.isfinite(self.by_fold).sum(0)
        return np.nansum(self.by_fold, 0) / np.where(done, done, np.nan)

    @property
    def best_cell(self) -> tuple[int, int]:
        """Of equally good cells, the one with the fewest components, then the smallest k."""
        column, row = divmod(int(np.nanargmax(self.accuracy.T.round(12))), len(self.grid.ks))
        return row, column

    @property
    def heat(self) -> np.ndarray:
        """(ks, components) 0 to 1, by rank: on a linear scale, the worst column would flatten the rest."""
        accuracy = self.accuracy.round(12)
        scores = np.sort(accuracy[np.isfinite(accuracy)])
        ranks = np.searchsorted(scores, accuracy, side="right") / len(scores)
        return np.where(np.isfinite(accuracy), ranks, np.nan)

    def settings_at(self, row: int, column: int) -> Settings:
        return Settings(self.preset, self.grid.components[column], self.grid.ks[row])

    def table(self) -> list[list[Any]]:
        """A header, then a row for each cell."""
        accuracy, spread = self.accuracy, self.by_fold.std(0)
        return [
            ["components", "k", "accuracy", "standard_deviation"],
            *(
                [components, k, round(float(accuracy[row, column]), 8), round(float(spread[row, column]), 8)]
                for column, components in enumerate(self.grid.components)
                for row, k in enumerate(self.grid.ks)
            ),
        ]


def tune(
    preset: Preset,
    digits: Digits,
    grid: Grid,
    progress: Progress = silent,
    so_far: Callable[[Tuning], None] = lambda tuning: None,
) -> Tuning:
    """Score every cell of the `grid`. Generated digits train in every fold, and are never scored."""
    digits = _sample(digits, grid)
    real = digits.origins != Origin.GENERATED
    count = int(real.sum())
    folds = np.full(len(digits), -1)
    folds[real] = stratified_folds(digits.labels[real], grid.folds, grid.seed)
    # Features are made of each glyph alone, so nothing leaks by making them before the folds are split.
    features = extract(preset, digits.glyphs, step(progress, 0, 0.04, "Measuring strokes"))
    by_fold = np.full((grid.folds, len(grid.ks), len(grid.components)), np.nan)
    for fold in range(grid.folds):
        stage = f"Fold {fold + 1} of {grid.folds}"
        report = step(step(progress, 0.04, 1), fold / grid.folds, (fold + 1) / grid.folds, stage)
        for column, scores in enumerate(_score_fold(preset, digits, features, folds == fold, grid, report)):
            by_fold[fold, :, column] = scores
            so_far(Tuning(preset, grid, count, by_fold.copy()))
    return Tuning(preset, grid, count, by_fold)


def _score_fold(
    preset: Preset, digits: Digits, features: np.ndarray, held: np.ndarray, grid: Grid, progress: Progress
) -> Iterator[np.ndarray]:
    """For each count of components in turn, every k's accuracy on the `held` digits, from one PCA."""
    space = Space.fit(preset, digits[~held], features[~held], step(progress, 0, 0.05))
    queries, truth = features[held], digits.labels[held]
    counts = [space.pca.count_for(components) for components in grid.components]
    depth = max(grid.ks) if preset is Preset.CLASSIC else max(QUORUM, *grid.ks)
    cases = cache(lambda: ClearCases(space, queries, truth, max(counts), depth))
    unclear, next_sifting = np.arange(len(truth)), FIRST_SIFTING
    marks = np.linspace(0.05, 1, len(counts) + 1)
    for column, count in enumerate(counts):
        report = step(progress, marks[column], marks[column + 1])
        report(0, "")
        fewest = min(counts[column:])
        if (
            len(space.digits) >= SIFTING_ROWS
            and fewest >= next_sifting
            and len(counts) - column >= SIFTING_COUNTS
        ):
            unclear = unclear[~cases().among(unclear, fewest, step(report, 0, 0))]
            next_sifting = 2 * fewest
        recognizer = Recognizer(space, Settings(preset, count, max(grid.ks)))
        wrong = recognizer.labels_by_k(queries[unclear], grid.ks, report) != truth[unclear]
        yield 1 - wrong.sum(1) / len(truth)


def _sample(digits: Digits, grid: Grid) -> Digits:
    """`grid.rows` of the real digits, and about the same share of the generated ones."""
    real = digits.origins != Origin.GENERATED
    if grid.rows is None or grid.rows >= real.sum():
        return digits
    order = np.random.default_rng(grid.seed).permutation(len(digits))
    return digits[np.sort(order[real[order].cumsum() <= grid.rows])]


def stratified_folds(labels: np.ndarray, folds: int, seed: int) -> np.ndarray:
    """(n,) each digit's fold, as scikit-learn's `StratifiedKFold(folds, shuffle=True, random_state=seed)`."""
    most = np.bincount(labels, minlength=1).max()
    if most < folds:
        raise InputError(
            f"{folds} folds need at least {folds} digits with the same label, but the data has at most {most}"
        )
    random = np.random.RandomState(seed)
    assigned = np.empty(len(labels), int)
    dealt = 0
    # Classes are dealt round the folds like cards, in the order in which they first appear.
    for label in dict.fromkeys(labels.tolist()):
        members = np.flatnonzero(labels == label)
        assigned[members] = random.permutation(np.sort((dealt + np.arange(len(members))) % folds))
        dealt += len(members)
    return assigned
