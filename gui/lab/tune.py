"""The Tune page: cross-validation of k against components, as a heat map."""

from collections.abc import Iterable, Sequence

import numpy as np
from PySide6.QtWidgets import QHBoxLayout, QVBoxLayout

from gui.lab.figure_menu import training_source
from gui.lab.figures import Chart
from gui.lab.heat_map import HeatMap
from gui.lab.page import Page, spin
from gui.session import Session
from gui.widgets import Card, OneLine, button, label
from model.glyphs.frame import SIDE
from model.lab.tune import MAX_FOLDS, MAX_SEED, Grid, Tuning, tune
from model.presets import MAX_K
from model.progress import Progress

# The page offers a sample at first, which takes seconds where all of MNIST takes most of a minute.
FIRST_ROWS = 6000
# Stops of Matplotlib's colour map. Its hues part close values that one colour's shades would not.
VIRIDIS = "#440154", "#3b528b", "#21918c", "#5ec962", "#fde725"


class TunePage(Page):
    def __init__(self, session: Session) -> None:
        explanation = "Cross-validation needs no test data: each fold in turn is read by a model of the rest."
        super().__init__(session, "Tune", explanation, "Tuning")
        self.result: Tuning | None = None
        usual, most = Grid(), SIDE * SIDE
        self.ks = spin("Smallest k", 1, MAX_K, usual.ks[0]), spin("Largest k", 1, MAX_K, usual.ks[-1], "to ")
        low, second, *_, high = map(int, usual.components)
        self.components = (
            spin("Fewest components", 1, most, low),
            spin("Most components", 1, most, high, "to "),
            spin("Step between counts of components", 1, most, second - low, "by "),
        )
        self.folds = spin("How many folds the digits are dealt into", 2, MAX_FOLDS, usual.folds)
        self.seed = spin("The seed that decides the deal", 0, MAX_SEED, usual.seed, digits=3)
        self.rows = spin("How many digits to sample; 0 for all", 0, 9_999_999, FIRST_ROWS)
        self.rows.setSpecialValueText("all")
        self.rows.setSingleStep(2000)
        self.add_control("k", *self.ks)
        self.add_control("Components", *self.components)
        for name, box in ("Folds", self.folds), ("Seed", self.seed), ("Digits", self.rows):
            self.add_control(name, box)
        self.run = button("Run", self._run, "primary")
        self.controls.addWidget(self.run)
        self.heat_map = HeatMap(
            "Accuracy for each k and count of components",
            self._describe,
            left="Neighbours (k)",
            bottom="Components",
        )
        self.heat_map.colouring = VIRIDIS
        self.heat_map.margins = 2, 8, 84, 3
        self.apply_best = button("Apply best", lambda: self._apply(self.heat_map.starred), "primary")
        self.apply_chosen = button("Apply chosen", lambda: self._apply(self.heat_map.cell))
        self.verdict = OneLine("title")
        top = QHBoxLayout()
        top.addWidget(self.verdict, 1)
        top.addWidget(self.apply_chosen)
        top.addWidget(self.apply_best)
        card = Card()
        card.column.addLayout(top)
        card.column.addWidget(self.heat_map, 1)
        self._caption = label(role="muted", wrap=True)
        card.column.addWidget(self._caption)
        column = QVBoxLayout(self.body)
        column.setContentsMargins(0, 0, 0, 0)
        column.addWidget(card)
        self.heat_map.chosen.connect(lambda: self.apply_chosen.setEnabled(True))

    def inputs(self) -> object:
        return self.space, self.taught, self.session.settings.voting

    def refresh(self) -> None:
        self.run.setEnabled(self.space is not None)
        if self.space:
            self.say(
                "Choose Run to try every k with every count of components.\nThe heat map fills in as it goes."
            )

    def retry(self) -> None:
        self._run()

    def table(self) -> Iterable[Sequence[object]]:
        assert self.result
        return self.result.table()

    def charts(self) -> list[Chart]:
        caption = f"{self.verdict.text()}. {self._caption.text()}"
        return [Chart("Accuracy by cross-validation", [self.heat_map], caption, width=880)]

    def _run(self) -> None:
        space, taught = self.space, self.taught
        if space is None:
            return
        low, high = sorted(box.value() for box in self.ks)
        fewest, most = sorted(box.value() for box in self.components[:2])
        counts = range(fewest, most + 1, self.components[2].value())
        deal = self.folds.value(), self.seed.value(), self.rows.value() or None
        grid = Grid(range(low, high + 1), counts, *deal, self.session.settings.voting)

        def work(progress: Progress) -> Tuning:
            return tune(
                space.with_taught(taught),
                grid,
                progress,
                lambda part: self.task.post(lambda: self._show(part)),
            )

        self.say("The heat map appears here.")
        self.heat_map.name_cells(grid.ks, grid.components)
        self.apply_chosen.setEnabled(False)
        self.task.start(work, self._show)

    def _show(self, result: Tuning) -> None:
        self.result, accuracy, grid = result, result.accuracy, result.grid
        self.heat_map.starred = result.best_cell
        self.heat_map.legend = ["Accuracy", *(f"{level:.2%}" for level in result.scale(6))]
        self.heat_map.fill(result.heat, lambda row, column: f"{100 * accuracy[row, column]:.2f}")
        whole = bool(np.isfinite(result.by_fold).all())
        self.verdict.setText(f"★ Best{'' if whole else ' so far'}: {self._describe(*result.best_cell)}")
        self.apply_best.setEnabled(whole)
        self._caption.setText(
            f"Accuracy in percent, the mean of {grid.folds if whole else 'the finished'} folds. "
            "Colour shows how far a cell falls short of the best, on a log scale. "
            f"The {result.preset} preset, {grid.voting} vote, {result.count:,} digits"
            f"{training_source(self.session) or ' of MNIST'}, seed {grid.seed}. {result.unscored}"
        )
        self.present(exportable=whole)

    def _describe(self, row: int, column: int) -> str:
        assert self.result
        settings, accuracy = self.result.settings_at(row, column), self.result.accuracy[row, column]
        score = f"{accuracy:.2%}" if np.isfinite(accuracy) else "not scored yet"
        return f"{score} with {settings.components} components and k = {settings.k}"

    def _apply(self, cell: tuple[int, int] | None) -> None:
        if self.result and cell:
            settings = self.result.settings_at(*cell)
            self.session.apply(settings)
            self.session.tell(f"Now using {settings.components} components and k = {settings.k}")
