"""The Map page: the training digits on any two axes."""

from collections.abc import Iterable, Sequence

from PySide6.QtCore import QSignalBlocker
from PySide6.QtGui import QColor, QPixmap, QShowEvent
from PySide6.QtWidgets import QCheckBox, QHBoxLayout, QVBoxLayout

from gui.lab.cloud import Cloud
from gui.lab.data_menu import name_of, test_digits
from gui.lab.figure_menu import training_source
from gui.lab.figures import Chart
from gui.lab.page import Page, spin
from gui.lab.shader import Shader
from gui.labels import LABELS
from gui.session import Session
from gui.tasks import Task
from gui.theme import colours
from gui.widgets import Card, OneLine, button, drop_down, explain
from model.glyphs.digits import NO_DIGIT, Origin
from model.glyphs.frame import SIDE
from model.lab.evaluate import evaluate
from model.lab.map import DigitMap, Highlight, Method, axis_count
from model.lab.tsne import MAX_DIGITS, TSNE_ABSENT, has_tsne
from model.progress import Progress

SAMPLES = {"all": None, "5,000": 5000, "1,000": 1000, "200": 200}
NOTHING, MISREAD, TAUGHT = "nothing", "misread", "taught"
HINT = "Hover to see a digit, click to open it, drag to pan, scroll to zoom."


class MapPage(Page):
    def __init__(self, session: Session) -> None:
        super().__init__(
            session,
            "Map",
            "Each dot is a training example. Two axes are only a shadow of the space, so clouds overlap.",
            "Projecting",
        )
        self.method = drop_down("Projection", list(Method))
        explain(
            self.method,
            "PCA finds where digits vary most, blind to labels. LDA finds what parts the labels best. "
            f"t-SNE keeps near digits near, for a sample of at most {MAX_DIGITS:,}.",
        )
        self.across, self.up = (
            spin("Horizontal axis", 1, SIDE * SIDE, 1),
            spin("Vertical axis", 1, SIDE * SIDE, 2),
        )
        self.sample = drop_down("How many dots", list(SAMPLES))
        explain(self.sample, "A random sample. With few dots, the regions show what k does most clearly.")
        self.highlighted = drop_down("Highlight", [NOTHING, MISREAD, TAUGHT])
        explain(self.highlighted, "The test digits that the model misreads, or the digits that you taught.")
        self.regions = QCheckBox("Regions")
        explain(
            self.regions, "Colour each spot by the vote of its k nearest dots, in these two dimensions only."
        )
        self.cloud = Cloud()
        self.shader, self.highlighting = Shader(self.cloud), Task(self)
        self._axes: object = None
        self._highlight_of: object = None
        self._about = self._about_highlight = ""
        self.add_control("Projection", self.method)
        self.add_control("Across", self.across)
        self.add_control("Up", self.up)
        self.add_control("Dots", self.sample)
        self.add_control("Highlight", self.highlighted)
        self.controls.addWidget(self.regions)
        self.legend = [QCheckBox(name) for name in LABELS]
        row = QHBoxLayout()
        row.setSpacing(12)
        for digit, box in enumerate(self.legend):
            box.setChecked(True)
            box.setAccessibleName("Show the non-digits" if digit == NO_DIGIT else f"Show the {digit}s")
            box.toggled.connect(lambda shown, digit=digit: self.cloud.show_label(digit, shown))
            row.addWidget(box)
        self._hint = OneLine(right=True)
        row.addWidget(self._hint, 1)
        row.addWidget(button("Reset view", self.cloud.show_all))
        card = Card()
        card.column.addLayout(row)
        card.column.addWidget(self.cloud, 1)
        column = QVBoxLayout(self.body)
        column.setContentsMargins(0, 0, 0, 0)
        column.addWidget(card)
        for axis in self.across, self.up:
            axis.valueChanged.connect(self.refresh)
        for entries in self.method, self.sample:
            entries.currentIndexChanged.connect(self.sync)
        for signal in (
            self.highlighted.currentIndexChanged,
            session.recognizer_changed,
            session.test_data_changed,
        ):
            signal.connect(self._highlight)
        for signal in self.regions.toggled, session.settings_changed:
            signal.connect(self._shade)
        for task in self.shader.search, self.shader.vote, self.highlighting:
            task.failed.connect(session.warn)
        self.cloud.opened.connect(session.show_glyph)
        session.mark_changed.connect(self._mark)
        session.theme_changed.connect(self._colour_legend)
        self._colour_legend()

    def inputs(self) -> object:
        method = Method(self.method.currentText())
        components = self.session.settings.components if method is Method.TSNE else None
        return self.space, self.taught, method, self.sample.currentText(), components

    def refresh(self) -> None:
        if (space := self.space) is None:
            return
        taught, method, most = (
            self.taught,
            Method(self.method.currentText()),
            SAMPLES[self.sample.currentText()],
        )
        for box in self.across, self.up:
            box.setEnabled(method is not Method.TSNE)
            with QSignalBlocker(box):
                box.setMaximum(axis_count(space, method))
        if method is Method.TSNE and not has_tsne():
            self.say(TSNE_ABSENT)
            return
        x, y, settings = self.across.value() - 1, self.up.value() - 1, self.session.settings

        def work(progress: Progress) -> DigitMap:
            if method is Method.TSNE:
                return DigitMap.by_tsne(space.with_taught(taught), settings.components, most, progress)
            return DigitMap.of(space.with_taught(taught), method, x, y, most, progress)

        def done(plane: DigitMap) -> None:
            for side, axis in ("bottom", x), ("left", y):
                names = {
                    Method.PCA: f"Component {axis + 1} ({space.pca.shares[axis]:.1%} of the variance)",
                    Method.LDA: f"Discriminant {axis + 1}",
                    Method.TSNE: "t-SNE (only nearness has meaning)",
                }
                self.cloud.axes[side].setLabel(names[method])
            self.legend[NO_DIGIT].setVisible(NO_DIGIT in plane.centres)
            self.cloud.show_map(plane)
            # A lesson leaves the view where it was.
            if (axes := plane if method is Method.TSNE else (space, method, x, y, most)) != self._axes:
                self._axes = axes
                self.cloud.show_all()
            digits = plane.space.digits
            dots = f"{len(plane.rows):,} of " * (len(plane.rows) < len(digits)) + str(digits)
            on = f", on {settings.amount}" * (method is Method.TSNE)
            self._about = (
                f"The {space.preset.features.value} of {dots}{training_source(self.session)}{on}, "
                f"under the {space.preset} preset."
            )
            self.present(dots)
            self._mark()
            self._highlight()

        if not self.has_result:
            self.say("Placing the training digits…")
        self.task.start(work, done)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._mark()
        self._shade()
        self._highlight()

    def table(self) -> Iterable[Sequence[object]]:
        assert self.cloud.map
        return self.cloud.map.table()

    def charts(self) -> list[Chart]:
        cloud = self.cloud
        assert cloud.map
        sentences = [self._about, self._about_highlight]
        if cloud.shading:
            sentences.append(
                f"The background is the vote of the k = {cloud.shaded_k} nearest dots in these two "
                f"dimensions, not in all that the model searches. {self.session.settings.voting.words}"
            )
        if len(cloud.marked):
            sentences.append("Lines join your digit to the neighbours that voted on it.")
        return [
            Chart(
                f"{self.method.currentText()} map of the digits", [cloud], " ".join(filter(None, sentences))
            )
        ]

    def _mark(self) -> None:
        if self.isVisible() and self.has_result:
            self.cloud.mark(self.session.verdict)

    def _shade(self) -> None:
        if self.isVisible():
            settings = self.session.settings
            self.shader.show_vote(settings.k if self.regions.isChecked() else None, settings.voting)

    def _highlight(self) -> None:
        session, plane, kind = self.session, self.cloud.map, self.highlighted.currentText()
        recognizer, data = session.recognizer, session.test_data
        wanted = plane, kind, (recognizer, data) if kind == MISREAD else None
        if (
            not (self.isVisible() and self.has_result and plane and recognizer)
            or wanted == self._highlight_of
        ):
            return
        self._highlight_of = wanted

        def work(progress: Progress) -> tuple[Highlight | None, str]:
            if kind == TAUGHT:
                taught = plane.space.digits[plane.space.digits.origins == Origin.TAUGHT]
                if not taught:
                    return None, "This model has no taught digits to highlight."
                return Highlight.of(plane, taught), f"Highlighted: {taught}."
            result = evaluate(recognizer, test_digits(data), progress)
            if not result.count:
                return None, "The model was trained on all the test digits, so none is a fair test."
            wrong = Highlight.misread(plane, result)
            return wrong, (
                f"Highlighted: the {len(wrong.digits):,} misread of {result.count:,} "
                f"in {name_of(data, 'test')}, with {recognizer.settings.amount} "
                f"and k = {recognizer.k}{recognizer.settings.vote_note}."
            )

        def show(highlight: Highlight | None, words: str) -> None:
            self.cloud.show_highlight(highlight)
            self._about_highlight = words if highlight else ""
            self._hint.setText(words)

        self.highlighting.cancel()
        show(None, HINT if kind == NOTHING else f"Looking for {kind} digits…")
        if kind != NOTHING:
            self.highlighting.start(work, lambda found: show(*found))

    def _colour_legend(self) -> None:
        for box, colour in zip(self.legend, colours().labels, strict=True):
            swatch = QPixmap(12, 12)
            swatch.fill(QColor(colour))
            box.setIcon(swatch)
