"""The Curves page: error against k, components, training digits, or harm to the test digits."""

from collections.abc import Iterable, Sequence
from functools import partial

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QCheckBox, QVBoxLayout

from gui.lab.data_menu import HOLD_OUT_HINT, data_button, lacks_test_data, name_of, test_digits
from gui.lab.figures import Chart
from gui.lab.lines import Line, Lines
from gui.lab.page import Page
from gui.session import DataSet, Session
from gui.widgets import Card, drop_down, explain, label
from model.keras_process import KERAS_ABSENT, has_keras
from model.lab.curves import (
    COMPONENTS,
    DIGITS,
    QUANTITIES,
    TRAINING,
    Curve,
    K,
    Quantity,
    summary,
    table,
    trace,
)
from model.presets import CLASSIC, LESSON, FeatureKind, Preset, Settings
from model.progress import Progress, step
from model.training import train

Key = tuple[Quantity, Settings, DataSet | None]
"""With the training data, all that a preset's curve depends on. Last: is it beside a network's?"""


class CurvesPage(Page):
    def __init__(self, session: Session) -> None:
        explanation = (
            "Change one thing, and count the mistakes. Tick more presets to lay them over each other."
        )
        super().__init__(session, "Curves", explanation, "Measuring")
        self.result: list[Curve] = []
        self._known: dict[Key, list[Curve]] = {}
        self.against = drop_down("Error against", [quantity.label for quantity in QUANTITIES.values()])
        self.add_control("Error against", self.against)
        self.presets = {preset: QCheckBox(preset.name) for preset in LESSON}
        for box in self.presets.values():
            self.controls.addWidget(box)
            box.toggled.connect(self.sync)
        self.controls.addSpacing(8)
        self._test = data_button(session, "test")
        self.add_control("Test data", self._test)
        self.lines = Lines("Curves of error", "Error", " ")
        self._caption = label(role="muted", wrap=True)
        self.hint = label(HOLD_OUT_HINT, "warning", wrap=True)
        card = Card()
        card.column.addWidget(self.hint)
        card.column.addWidget(self.lines, 1)
        card.column.addWidget(self._caption)
        column = QVBoxLayout(self.body)
        column.setContentsMargins(0, 0, 0, 0)
        column.addWidget(card)
        self.against.currentIndexChanged.connect(self.sync)
        self.lines.chosen.connect(self._apply)
        session.settings_changed.connect(self._mark)
        self._data: DataSet | None = None
        self._in_use: FeatureKind | None = None
        self._start_afresh()
        self.sync()

    @property
    def quantity(self) -> Quantity:
        return list(QUANTITIES.values())[self.against.currentIndex()]

    def sync(self) -> None:
        session = self.session
        if session.training_data is not self._data:
            self._start_afresh()
        if (in_use := session.settings.preset.on(self._data is not None).features) is not self._in_use:
            self._in_use = in_use
            box = next(box for preset, box in self.presets.items() if preset.features is in_use)
            with QSignalBlocker(box):
                box.setChecked(box.isEnabled())
        super().sync()

    def inputs(self) -> object:
        return self._keys(), self.session.training_data, self.space is None

    def refresh(self) -> None:
        keys, own, test = self._keys(), self.session.training_data, self.session.test_data
        self._test.setEnabled(not self.quantity.is_setting)
        missing = [key for key in keys if key not in self._known]
        if not keys:
            self.say("Tick a preset to see its curve.")
        if self.space is None or not keys:
            return

        def work(progress: Progress) -> None:
            for number, key in enumerate(missing):
                quantity, settings, _ = key
                report = step(progress, number / len(missing), (number + 1) / len(missing))
                space = train(settings.preset, own.digits if own else None, step(report, 0, 0.2))
                digits = None if quantity.is_setting else test_digits(test)
                report = step(report, 0.2, 1, f"Measuring {settings.preset}")
                curves = trace(quantity, space, settings, digits, report)
                self.task.post(partial(self._add, key, curves))

        self.say("The curves appear here.")
        self._show()
        if missing:
            self.task.start(work)

    def retry(self) -> None:
        self.refresh()

    def table(self) -> Iterable[Sequence[object]]:
        return table(self.result)

    def charts(self) -> list[Chart]:
        name = self.quantity.label
        return [Chart(f"Error against {name[0].lower()}{name[1:]}", [self.lines], self._caption.text())]

    def _settings(self, preset: Preset) -> Settings:
        return self.session.settings.for_preset(preset, self.session.training_data is not None)

    def _keys(self) -> list[Key]:
        quantity = self.quantity
        test = None if quantity.is_setting else self.session.test_data
        ticked = [preset for preset, box in self.presets.items() if box.isChecked()]
        # The setting that the curve runs through makes no difference to it.
        return [(quantity, quantity.set(self._settings(preset), 1), test) for preset in ticked]

    def _start_afresh(self) -> None:
        """With `classic` and the preset in use, so that new data never starts minutes of Keras unasked."""
        self._data, self._in_use = self.session.training_data, None
        self._known.clear()
        for preset, box in self.presets.items():
            slow = self._data is not None and preset.learns_features
            box.setEnabled(has_keras() or not slow)
            explain(box, KERAS_ABSENT if not box.isEnabled() else f"{preset}: {preset.words.summary}.")
            with QSignalBlocker(box):
                box.setChecked(preset is CLASSIC)

    def _add(self, key: Key, curves: list[Curve]) -> None:
        self._known[key] = curves
        self._show()

    def _show(self) -> None:
        quantity, keys = self.quantity, self._keys()
        self.result = curves = [curve for key in keys for curve in self._known.get(key, ())]
        if not curves:
            return
        self.lines.examples = curves[0].examples
        self.lines.axes["bottom"].setLabel(
            quantity.label + ", log scale" * (quantity in (COMPONENTS, DIGITS))
        )
        self.lines.fill(
            [
                Line(
                    curve.name,
                    LESSON.index(curve.settings.preset),
                    curve.values,
                    curve.error_rates.tolist(),
                    curve.scored_on == TRAINING,
                )
                for curve in curves
            ],
            log_x=quantity in (COMPONENTS, DIGITS),
            log_y=quantity in (COMPONENTS, DIGITS),
        )
        own, test = self.session.training_data, name_of(self.session.test_data, "test")
        self._caption.setText(" ".join(summary(curves, name_of(own, "train") if own else None, test)))
        self.hint.setVisible(not quantity.is_setting and lacks_test_data(self.session))
        self._mark()
        hint = "Click the chart to use that value." if quantity.is_setting else ""
        self.present(hint, exportable=all(key in self._known for key in keys))

    def _mark(self) -> None:
        settings, space = self.session.settings, self.space
        count = space.pca.count_for(settings.components) if space else None
        self.lines.in_use = {K: settings.k, COMPONENTS: count}.get(self.quantity)
        self.lines.redraw()

    def _apply(self, value: int) -> None:
        self.session.apply(self.quantity.set(self.session.settings, value))
