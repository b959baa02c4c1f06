"""The Components page: what PCA found, and what it keeps of a digit."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QSignalBlocker
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QDoubleSpinBox, QGridLayout

from gui.images import glyph_image, signed_image
from gui.lab.figure_menu import training_source
from gui.lab.figures import Chart
from gui.lab.page import Page, spin
from gui.lab.scree import Scree
from gui.lab.sheet import Sheet, Tile
from gui.lab.walk import Walk
from gui.session import Session
from gui.tiles import GlyphRow, TileList
from gui.widgets import Card, button, explain
from model.glyphs.frame import SIDE
from model.method.space import Space
from model.presets import CLASSIC, DEFAULT, Preset

REBUILT_FROM = (1, 2, 5, 10, 20, 50, 100, 200)
ON_A_SLIDE = 24


class ComponentsPage(Page):
    def __init__(self, session: Session) -> None:
        super().__init__(
            session,
            "Components",
            "PCA finds the ways in which digits differ most. The first few hold most of the variance.",
            "Working",
        )
        self._space: Space | None = None
        self.count = spin("Components to keep", 1, SIDE * SIDE, 1)
        self.share = QDoubleSpinBox(minimum=0.1, maximum=100, decimals=1, suffix=" %")
        self.share.setKeyboardTracking(False)
        self.share.setAccessibleName("Share of the variance to keep")
        explain(self.share, "Keep the fewest components that hold this share of the variance.")
        tip = "On raw pixels, the eigen-images rebuild a digit exactly. Other features read better."
        self.switch = button("Switch", self._switch, tip=tip)
        self.add_control("Keep", self.count)
        self.add_control("components, which hold", self.share)
        self.controls.addWidget(self.switch)
        self.scree, self.walk = Scree(), Walk()
        self.gallery = TileList("All eigen-images", 60)
        self.rebuilt = GlyphRow("The digit, rebuilt")
        variance = Card("Variance", "Drag the cut to choose how many components to keep. Scroll to zoom.")
        self._pictures, self._rebuilding = (
            Card("Eigen-images", " "),
            Card("Rebuilt from 1, 2, 5… components", " "),
        )
        variance.column.addWidget(self.scree, 1)
        self._pictures.column.addWidget(self.gallery, 1)
        self._rebuilding.column.addWidget(self.rebuilt, 1)
        grid = QGridLayout(self.body)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(10)
        for place, card in enumerate((variance, self._pictures, self._rebuilding, self.walk)):
            grid.addWidget(card, *divmod(place, 2))
        for place, (height, width) in enumerate(((2, 3), (1, 2))):
            grid.setRowStretch(place, height)
            grid.setColumnStretch(place, width)
        self.scree.cut_moved.connect(self._keep)
        self.count.valueChanged.connect(self._keep)
        self.share.valueChanged.connect(
            lambda share: self._keep(share / 100 if share < 100 else self.count.maximum())
        )
        self.gallery.opened.connect(self.walk.offer)
        session.settings_changed.connect(self._show_cut)
        session.mark_changed.connect(self._show_digit)

    def inputs(self) -> object:
        return self.space

    def refresh(self) -> None:
        self._space = space = self.space
        for control in self.count, self.share, self.switch:
            control.setEnabled(space is not None)
        if space is None:
            return
        self.switch.setText(f"Switch to {self._other_preset()}")
        shares = space.pca.shares
        captions = [f"{number} · {100 * share:.2g}%" for number, share in enumerate(shares.tolist(), 1)]
        self.gallery.fill(captions, lambda row: signed_image(space.eigenimages[row]))
        self._pictures.subtitle.setText(
            f"{space.preset.words.eigenimages} Orange adds ink, blue takes it away."
        )
        self.scree.show_shares(shares)
        with QSignalBlocker(self.count):
            self.count.setMaximum(len(shares))
        self.present(f"{len(shares)} components of the {space.preset.features.value} of {space.digits}")
        self._show_cut()
        self._show_digit()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._show_digit()

    def table(self) -> Iterable[Sequence[object]]:
        assert self._space
        pca = self._space.pca
        figures = np.stack([pca.variances, pca.shares, pca.shares.cumsum()], 1).round(8).tolist()
        rows = ([number, *row] for number, row in enumerate(figures, 1))
        return [["component", "variance", "share", "cumulative_share"], *rows]

    def charts(self) -> list[Chart]:
        assert self._space
        space = self._space
        count = space.pca.count_for(self.session.settings.components)
        data = (
            f"PCA of the {space.preset.features.value} of {space.digits}{training_source(self.session)}, "
            f"under the {space.preset} preset. "
            f"The {count} components in use hold {space.pca.shares[:count].sum():.1%}."
        )
        pictures = [
            Tile(signed_image(image), [caption])
            for image, caption in zip(
                space.eigenimages[:ON_A_SLIDE], self.gallery.captions.stringList(), strict=False
            )
        ]
        rebuilt = [Tile(glyph_image(glyph), [caption]) for caption, glyph in self.rebuilt.glyphs.items()]
        return [
            Chart("Variance of each component", [self.scree], data),
            Chart("Eigen-images", [Sheet(pictures)], f"{self._pictures.subtitle.text()} {data}"),
            Chart(
                "A digit rebuilt from its components",
                [Sheet(rebuilt)],
                f"{self._rebuilding.subtitle.text()} {data}",
            ),
        ]

    def _other_preset(self) -> Preset:
        """One whose pictures are exact if these are not, and the other way about."""
        return CLASSIC if self._space and self._space.extract.straightens else DEFAULT

    def _switch(self) -> None:
        self.session.set_preset(self._other_preset())

    def _keep(self, components: float) -> None:
        self.session.apply(replace(self.session.settings, components=components))
        self._show_cut()

    def _show_cut(self) -> None:
        if self._space is None:
            return
        pca, chosen = self._space.pca, self.session.settings.components
        count = pca.count_for(chosen)
        self.scree.show_cut(count)
        self.gallery.dim_from(count)
        with QSignalBlocker(self.count), QSignalBlocker(self.share):
            self.count.setValue(count)
            self.share.setValue(100 * (chosen if chosen < 1 else pca.shares[:count].sum()))

    def _show_digit(self) -> None:
        space, verdict = self._space, self.session.verdict
        if space is None or not self.isVisible():
            return
        glyph = verdict.glyph if verdict else space.digits.glyphs[0]
        scores = space.scores_of(glyph)
        pictures = {
            str(count): space.rebuild(scores[:count]) for count in REBUILT_FROM if count < len(scores)
        }
        goal = "straightened" if space.extract.straightens else "original"
        self.rebuilt.fill(
            {**pictures, f"all {len(scores)}": space.rebuild(scores), goal: space.straightened(glyph)}
        )
        whose = "Your digit" if verdict else "This training digit"
        self._rebuilding.subtitle.setText(f"{whose} {space.preset.words.rebuilt}")
        self.walk.start_at(space, scores)
