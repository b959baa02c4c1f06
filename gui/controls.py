"""The bar along the bottom: k, components, vote and preset, and what the model was trained on."""

from dataclasses import replace

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QComboBox, QSpinBox, QStyledItemDelegate, QStyleOptionViewItem, QWidget

from gui.session import Session
from gui.strip import TaskStrip
from gui.widgets import drop_down, explain, label, row, slider
from model.presets import MAX_K, PRESETS, Voting

# The sliders cover the values that matter. The boxes beside them go further.
K_SLIDER = 25
COMPONENTS_SLIDER = 160
MAX_COMPONENTS = 784


class Dial(QWidget):
    """A number, with a slider and a box."""

    changed = Signal(int)

    def __init__(self, name: str, tip: str, slides_to: int, maximum: int) -> None:
        super().__init__()
        explain(self, tip)
        self.slider = slider(name, 1, slides_to)
        self.slider.setFixedWidth(80)
        self.box = QSpinBox(minimum=1, maximum=maximum)
        self.box.setKeyboardTracking(False)
        self.box.setButtonSymbols(QSpinBox.ButtonSymbols.NoButtons)
        self.box.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.box.setFixedWidth(46)
        self.box.setAccessibleName(name)
        for control in self.slider, self.box:
            control.valueChanged.connect(self.changed)
        self.setLayout(row(label(name), self.slider, self.box))

    def show_value(self, value: int, maximum: int) -> None:
        with QSignalBlocker(self):
            self.box.setMaximum(maximum)
            self.box.setValue(value)
            self.slider.setValue(value)


class _WithSummary(QStyledItemDelegate):
    """In the open list, each preset has its summary under its name."""

    def initStyleOption(
        self, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex
    ) -> None:
        super().initStyleOption(option, index)
        summary = PRESETS[index.data()].words.summary
        option.text = f"{index.data()}\N{LINE SEPARATOR}{summary[0].upper()}{summary[1:]}"


class _PresetList(QComboBox):
    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Preset")
        self.addItems(list(PRESETS))
        self.setItemDelegate(_WithSummary(self))
        explain(self, "\n".join(f"{preset}: {preset.words.summary}." for preset in PRESETS.values()))

    def showPopup(self) -> None:
        self.view().setMinimumWidth(self.view().sizeHintForColumn(0) + 12)
        super().showPopup()


class Controls(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.k = Dial(
            "k",
            "How many of the nearest digits vote. Few follow every oddity; many blur fine differences.",
            K_SLIDER,
            MAX_K,
        )
        self.components = Dial(
            "Components",
            "How many principal components describe each digit. Few keep its outline, many its noise too.",
            COMPONENTS_SLIDER,
            MAX_COMPONENTS,
        )
        self.variance = label(role="muted")
        self.variance.setMinimumWidth(self.fontMetrics().horizontalAdvance("100.0% of variance") + 2)
        self.vote = drop_down("Vote", list(Voting))
        explain(self.vote, "\n".join(f"{voting}: {voting.words}" for voting in Voting))
        self.preset = _PresetList()
        self.strip = TaskStrip(session.training, "Training", right=True)
        across = row(
            *(self.k, self.components, self.variance),
            *(label("Vote"), self.vote, label("Preset"), self.preset, self.strip),
            spacing=8,
        )
        across.insertSpacing(5, 4)
        across.insertSpacing(3, 4)
        across.insertSpacing(1, 4)
        across.setStretchFactor(self.strip, 1)
        across.setContentsMargins(16, 8, 12, 8)
        self.setLayout(across)

        self.k.changed.connect(lambda k: session.apply(replace(session.settings, k=k)))
        self.components.changed.connect(
            lambda count: session.apply(replace(session.settings, components=count))
        )
        self.vote.currentTextChanged.connect(
            lambda name: session.apply(session.settings.with_voting(Voting(name)))
        )
        self.preset.currentTextChanged.connect(lambda name: session.set_preset(PRESETS[name]))
        session.settings_changed.connect(self._show)
        session.recognizer_changed.connect(self._show_model)
        self._show()

    def _show(self) -> None:
        settings, space = self._session.settings, self._session.chosen_space
        count, most = max(int(settings.components), 1), MAX_COMPONENTS
        self.variance.clear()
        if space is not None:
            count, most = space.pca.count_for(settings.components), len(space.pca.components)
            self.variance.setText(f"{space.pca.shares[:count].sum():.1%} of variance")
        self.k.show_value(settings.k, MAX_K)
        self.components.show_value(count, most)
        with QSignalBlocker(self.vote), QSignalBlocker(self.preset):
            self.vote.setCurrentText(settings.voting)
            self.preset.setCurrentText(settings.preset.name)

    def _show_model(self) -> None:
        recognizer, data = self._session.recognizer, self._session.training_data
        assert recognizer is not None
        source = f" from {data.name}" if data else ""
        self.strip.rest(f"Trained on {recognizer.space.digits}{source}")
        self.strip.reset()
        self._show()
