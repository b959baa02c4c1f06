"""What the pages share: the recognizer, the choices that shape it, and the digit being looked at.

NumPy takes half as long to import as the window takes to appear, so nothing that the window needs in order to
appear imports it. Work that needs it imports it on its own thread.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QTimer, Signal

from gui.preferences import Preferences
from gui.tasks import Task
from gui.theme import apply_theme
from model.data.data_set import DataSet
from model.presets import Preset, Settings
from model.progress import Progress

if TYPE_CHECKING:
    from numpy import ndarray

    from model.document.reading import Mark
    from model.glyphs.digits import Digits
    from model.method.space import Space
    from model.method.verdict import Verdict
    from model.recognizer import Recognizer

# Preferences are written this many milliseconds after the last change, so that a slider's drag is one write.
SAVE_DELAY = 500


class Session(QObject):
    """Read the attributes freely, and change them through the methods."""

    settings_changed = Signal()
    recognizer_changed = Signal()
    training_data_changed = Signal()
    test_data_changed = Signal()
    taught_changed = Signal()
    mark_changed = Signal()
    theme_changed = Signal()
    glyph_requested = Signal(object, object)
    notified = Signal(str, bool)

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.preferences = Preferences()
        self.settings = self.preferences.settings()
        """As chosen. Until it has caught up, the recognizer has its own."""
        self.training_data: DataSet | None = None
        """None for the preset's own."""
        self.test_data: DataSet | None = None
        """None for MNIST's test set."""
        self.taught: Digits | None = None
        """None until they are loaded."""
        self.space: Space | None = None
        """As trained, without the taught digits."""
        self.recognizer: Recognizer | None = None
        self.mark: Mark | None = None
        """The chosen mark of the Draw page."""
        self.training = Task(self)
        self.fitting = Task(self)
        self._trained_for = self._choice
        # Adding the taught digits takes a search, which a change of k or components need not repeat.
        self._fitted_from: tuple[Space, Digits] | None = None
        self._save = QTimer(self, singleShot=True, interval=SAVE_DELAY)
        self._save.timeout.connect(self.preferences.save)
        self.training.cancelled.connect(self._follow_space)
        self.training.failed.connect(self._fall_back)
        self.fitting.failed.connect(self.warn)

    @property
    def verdict(self) -> Verdict | None:
        """On the chosen mark, if it went to the vote."""
        return self.mark.verdict if self.mark and self.mark.voted else None

    @property
    def preset_in_use(self) -> Preset:
        """With the parts of the model that answers; before there is one, of the model that will."""
        return self.recognizer.space.preset if self.recognizer else self._chosen_parts

    @property
    def vote_in_use(self) -> str:
        """The help's words on how the neighbours of that model vote."""
        settings = self.recognizer.settings if self.recognizer else self.settings
        return self.preset_in_use.describe_vote(settings.voting)

    @property
    def uses_taught(self) -> bool:
        return self._chosen_parts.styles

    @property
    def chosen_space(self) -> Space | None:
        """The space, if it is that of the chosen preset and training data."""
        return self.space if self._trained_for == self._choice else None

    @property
    def _choice(self) -> tuple[Preset, DataSet | None]:
        return self.settings.preset, self.training_data

    @property
    def _chosen_parts(self) -> Preset:
        return self.settings.preset.on(self.training_data is not None)

    def apply(self, settings: Settings) -> None:
        """Only a change of preset needs training."""
        before, self.settings = self.settings, settings
        if settings == before:
            return
        self.preferences.remember_settings(settings)
        self._save.start()
        self.settings_changed.emit()
        if settings.preset is before.preset:
            self._fit()
        else:
            self.train()

    def set_preset(self, preset: Preset) -> None:
        """Switch to a preset, with the settings last used with it."""
        self.apply(self.preferences.settings(preset))

    def set_training_data(self, data: DataSet | None) -> None:
        self._choose_training_data(data)
        self.train()

    def set_test_data(self, data: DataSet | None) -> None:
        self.test_data = data
        self.test_data_changed.emit()

    def set_taught(self, digits: Digits) -> None:
        first, self.taught = self.taught is None, digits
        self.taught_changed.emit()
        if first or self.uses_taught:
            self._fit()

    def set_mark(self, mark: Mark | None) -> None:
        self.mark = mark
        self.mark_changed.emit()

    def set_theme(self, name: str) -> None:
        self.preferences.remember(theme=name)
        self._save.start()
        apply_theme(name)
        self.theme_changed.emit()

    def show_glyph(self, glyph: ndarray, label: int | None = None) -> None:
        """Bring up the Draw page with a (28, 28) glyph, read just as it is, and its true label."""
        self.glyph_requested.emit(glyph, label)

    def tell(self, message: str) -> None:
        """Show a passing message, over whichever page is open."""
        self.notified.emit(message, False)

    def warn(self, message: str) -> None:
        """Show a problem until it is dismissed, without blocking the window."""
        self.notified.emit(message, True)

    def train(self) -> None:
        preset, data = self._choice

        def work(progress: Progress) -> Space:
            from model.training import train

            return train(preset, data.digits if data else None, progress)

        def done(space: Space) -> None:
            self.space, self._trained_for = space, (preset, data)
            self._follow_space()

        self.fitting.cancel()
        self.training.start(work, done)

    def _fall_back(self, problem: str) -> None:
        if self.space is not None:
            self.warn(
                f"The {self.settings.preset} preset could not be trained, so nothing changed. {problem}"
            )
            self._follow_space()

    def _follow_space(self) -> None:
        """Make the choices those of the trained space: if training stopped, the one still in use."""
        if self.space is None:
            return
        preset, data = self._trained_for
        if self.settings.preset is not preset:
            self.settings = self.preferences.settings(preset)
            self.preferences.remember_settings(self.settings)
            self.settings_changed.emit()
        if self.training_data is not data:
            self._choose_training_data(data)
        self._fit()

    def _choose_training_data(self, data: DataSet | None) -> None:
        """Its own test set comes and goes with it."""
        before, self.training_data = self.training_data, data
        self.training_data_changed.emit()
        if data and data.test:
            self.set_test_data(data.test)
        elif before and before.test and before.test is self.test_data:
            self.set_test_data(None)

    def _fit(self) -> None:
        space, settings, taught = self.chosen_space, self.settings, self.taught
        if space is None or taught is None or self.training.running:
            return
        known = self.recognizer.space if self.recognizer and self._fitted_from == (space, taught) else None

        def work(progress: Progress) -> Recognizer:
            from model.recognizer import Recognizer

            return Recognizer(known or space.with_taught(taught), settings).ready()

        def done(recognizer: Recognizer) -> None:
            self.recognizer, self._fitted_from = recognizer, (space, taught)
            self.recognizer_changed.emit()

        self.fitting.start(work, done)
