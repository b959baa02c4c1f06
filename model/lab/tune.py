"""Cross-validation of k against the number of components."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

import numpy as np

from model.errors import InputError
from model.glyphs.digits import Origin
from model.lab.clear_cases import ClearCases
from model.method.pca import PCA
from model.method.space import Space
from model.presets import PRESETS, Preset, Settings, Voting
from model.progress import Progress, silent, step
from model.recognizer import Recognizer

MAX_FOLDS = 100
MAX_SEED = 2**31 - 1

# Sifting out the clear cases costs about one search. It pays from this many components, again each time that
# they double, and only with this many training digits and this many counts still to try.
FIRST_SIFTING, SIFTING_ROWS, SIFTING_COUNTS = 20, 15_000, 4


@dataclass(frozen=True)
class Grid:
    """What to try, and how the digits are dealt into folds."""

    ks: Sequence[int] = range(1, 13)
    components: Sequence[float] = range(5, 81, 5)
    folds: int = 5
    seed: int = 0
    rows: int | None = None
    """Score a random sample of this many digits, instead of all."""
    voting: Voting | None = None
    """In place of the preset's own."""


@dataclass(frozen=True, eq=False)
class Tuning:
    preset: Preset
    grid: Grid
    count: int
    """How many digits are scored."""
    seen: int
    """How many real digits are not, because the feature network learned from them."""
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
        """(ks, components) each cell's place on the colour scale: 0 for the worst, 1 for the best.

        It follows the logarithm of how far a cell falls short of the best. On a linear scale, or by the error
        itself, the worst column leaves all the good cells one colour.
        """
        shortfalls = np.log(self._zero - self.accuracy.round(12))
        worst, best = np.nanmax(shortfalls), np.nanmin(shortfalls)
        return (shortfalls - worst) / (best - worst) if best < worst else self.accuracy * 0 + 1

    def scale(self, steps: int) -> np.ndarray:
        """(steps,) the accuracies at even steps of `heat`, from 0 to 1."""
        ends = self._zero - np.nanmin(self.accuracy), self._zero - np.nanmax(self.accuracy)
        return (self._zero - np.geomspace(*ends, steps)).clip(0, 1)

    @property
    def _zero(self) -> float:
        """Shortfalls count from a standard error above the best, so that luck gets little of the colour."""
        best = float(np.nanmax(self.accuracy))
        # With half an error added, a perfect score has a place too.
        return best + (best * (1 - best) / self.count) ** 0.5 + 0.5 / self.count

    @property
    def unscored(self) -> str:
        """Sentences on the `seen` digits, if there are any."""
        return (
            f"Another {self.seen:,} only train, and are not scored: the network learned from them."
        ) * bool(self.seen)

    def settings_at(self, row: int, column: int) -> Settings:
        return Settings.of(self.preset, self.grid.components[column], self.grid.ks[row], self.grid.voting)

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
    space: Space,
    grid: Grid,
    progress: Progress = silent,
    so_far: Callable[[Tuning], None] = lambda tuning: None,
) -> Tuning:
    """Score every cell of the `grid` on the space's `testable` digits. The others train in every fold."""
    rows = _sample(space.testable, grid)
    scored = space.testable[rows]
    # Features are made of each glyph alone, so nothing leaks by making them before the folds are split.
    space = space[rows]
    seen = int((~scored & (space.digits.origins != Origin.GENERATED)).sum())
    folds = np.full(len(rows), -1)
    folds[scored] = stratified_folds(space.digits.labels[scored], grid.folds, grid.seed)
    by_fold = np.full((grid.folds, len(grid.ks), len(grid.components)), np.nan)
    result = Tuning(PRESETS[space.preset.name], grid, int(scored.sum()), seen, by_fold)
    for fold in range(grid.folds):
        report = step(
            progress, fold / grid.folds, (fold + 1) / grid.folds, f"Fold {fold + 1} of {grid.folds}"
        )
        for column, scores in enumerate(_score_fold(space, folds == fold, grid, report)):
            by_fold[fold, :, column] = scores
            so_far(replace(result, by_fold=by_fold.copy()))
    return result


def _score_fold(whole: Space, held: np.ndarray, grid: Grid, progress: Progress) -> Iterator[np.ndarray]:
    """For each count of components in turn, every k's accuracy on the `held` digits, from one PCA."""
    space = whole[~held]
    space = replace(space, pca=(pca := PCA.fit(space.features, step(progress, 0, 0.05))))
    queries, truth = whole.features[held], whole.digits.labels[held]
    counts = [pca.count_for(components) for components in grid.components]
    cases = cache(lambda: ClearCases(space, queries, truth, max(counts), max(grid.ks)))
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
        recognizer = Recognizer(space, Settings.of(space.preset, count, max(grid.ks), grid.voting))
        wrong = (
            recognizer.labels_by_k(pca.project(queries[unclear], count), grid.ks, report) != truth[unclear]
        )
        yield 1 - wrong.sum(1) / len(truth)


def _sample(testable: np.ndarray, grid: Grid) -> np.ndarray:
    """The rows of `grid.rows` of the testable digits, and of about the same share of the others."""
    order = np.random.default_rng(grid.seed).permutation(len(testable))
    return np.sort(order[testable[order].cumsum() <= (grid.rows or len(testable))])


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
