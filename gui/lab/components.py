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
from gui.lab.page import Page
from gui.lab.scree import Scree
from gui.lab.sheet import Sheet, Tile
from gui.session import Session
from gui.tiles import GlyphRow, TileList
from gui.widgets import Card, explain
from model.method.space import Space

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
        self.share = QDoubleSpinBox(minimum=0.1, maximum=100, decimals=1, suffix=" %")
        self.share.setKeyboardTracking(False)
        self.share.setAccessibleName("Share of the variance to keep")
        explain(self.share, "Keep the fewest components that hold this share of the variance.")
        self.add_control("Variance to keep", self.share)
        self.scree = Scree()
        self.gallery = TileList("All eigen-images", 60)
        self.gallery.setSelectionMode(TileList.SelectionMode.NoSelection)
        self.rebuilt = GlyphRow("The digit, rebuilt")
        self.rebuilt.setMinimumHeight(104)
        variance = Card("Variance", "Drag the cut to choose how many components to keep. Scroll to zoom.")
        self._pictures, self._rebuilding = (
            Card("Eigen-images", " "),
            Card("Rebuilt from the components that are kept", " "),
        )
        variance.column.addWidget(self.scree, 1)
        self._pictures.column.addWidget(self.gallery, 1)
        self._rebuilding.column.addWidget(self.rebuilt, 1)
        grid = QGridLayout(self.body)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(10)
        grid.addWidget(variance, 0, 0)
        grid.addWidget(self._pictures, 0, 1)
        grid.addWidget(self._rebuilding, 1, 0, 1, 2)
        for place, (height, width) in enumerate(((2, 3), (1, 2))):
            grid.setRowStretch(place, height)
            grid.setColumnStretch(place, width)
        self.scree.cut_moved.connect(self._keep)
        self.share.valueChanged.connect(self._keep_share)
        session.settings_changed.connect(self._show_cut)
        session.mark_changed.connect(self._show_digit)

    def inputs(self) -> object:
        return self.space

    def refresh(self) -> None:
        self._space = space = self.space
        self.share.setEnabled(space is not None)
        if space is None:
            return
        shares = space.pca.shares
        captions = [f"{number} · {100 * share:.2g}%" for number, share in enumerate(shares.tolist(), 1)]
        self.gallery.fill(captions, lambda row: signed_image(space.eigenimages[row]))
        self._pictures.subtitle.setText(
            f"{space.preset.words.eigenimages} Orange adds ink, blue takes it away."
        )
        self.scree.show_shares(shares)
        self.present(f"{len(shares)} components of the {space.preset.features.value} of {space.digits}")
        self._show_cut()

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

    def _keep_share(self, percent: float) -> None:
        assert self._space
        self._keep(percent / 100 if percent < 100 else len(self._space.pca.components))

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
        with QSignalBlocker(self.share):
            self.share.setValue(100 * (chosen if chosen < 1 else pca.shares[:count].sum()))
        self._show_digit()

    def _show_digit(self) -> None:
        space, verdict = self._space, self.session.verdict
        if space is None or not self.isVisible():
            return
        glyph = verdict.glyph if verdict else space.digits.glyphs[0]
        kept = space.pca.count_for(self.session.settings.components)
        scores = space.scores_of(glyph)[:kept]
        steps = {str(count): space.rebuild(scores[:count]) for count in REBUILT_FROM if count < kept}
        goal = "straightened" if space.extract.straightens else "original"
        ends = {f"{kept} kept": space.rebuild(scores), goal: space.straightened(glyph)}
        self.rebuilt.fill({"mean": space.rebuild(scores[:0]), **steps, **ends})
        whose = "Your digit" if verdict else "This training digit"
        self._rebuilding.subtitle.setText(f"{whose} {space.preset.words.rebuilt}")
