import json
import sys
import threading

import numpy as np
import pytest
from PySide6.QtGui import QAction, QColor
from PySide6.QtWidgets import QComboBox, QFileDialog, QMenu, QTextBrowser

from gui.preferences import Preferences
from gui.session import DataSet
from gui.theme import DARK, HIDDEN_DELAY, LIGHT, colours
from model import training
from model.presets import CLASSIC, DEFAULT, DIRECTIONS, Settings, Voting
from scripts.hand import pause, settle, wait_until, write


@pytest.fixture
def hold_training(monkeypatch):
    """From the call on, training reports progress and gets nowhere until the event is set."""

    def hold():
        go, train = threading.Event(), training.train

        def held(preset, digits, progress):
            while not go.wait(0.005):
                progress(0.25, "Measuring strokes")
            return train(preset, digits, progress)

        monkeypatch.setattr(training, "train", held)
        return go

    return hold


def test_a_digit_drawn_during_training_is_answered_when_it_ends(launch, recognizer, hold_training):
    go, window = hold_training(), launch()
    write(window.draw.canvas, "2")
    wait_until(lambda: window.controls.strip.status.text() == "Measuring strokes…")
    assert window.draw.result.answer.text() == ""
    assert window.draw.result.remarks.lines == ["Waiting", "for the model"]
    window.controls.strip.cancel.click()
    window.controls.strip.retry.click()
    go.set()
    settle(window)
    assert window.draw.result.answer.text() == "2"
    assert window.controls.strip.status.text().startswith("Trained on 60,000 MNIST")


def test_cancelling_a_new_preset_goes_back_to_the_model_in_use(window, hold_training):
    hold_training()
    window.controls.preset.setCurrentText("classic")
    pause(20)
    window.controls.strip.cancel.click()
    settle(window)
    assert window.controls.preset.currentText() == "default"
    assert window.session.recognizer.settings == window.session.settings == Settings.of()


def test_without_keras_learning_on_own_data_says_so_and_the_model_in_use_stays(
    launch, mnist_train, monkeypatch
):
    monkeypatch.setitem(sys.modules, "keras", None)
    window = launch(mnist_train[:90])
    settle(window)
    window.controls.preset.setCurrentText("learned")
    write(window.draw.canvas, "1")
    settle(window)
    assert "Keras" in window.notice.text.text()
    assert window.notice.dismiss.isVisible()
    assert window.controls.preset.currentText() == "default"
    assert window.session.recognizer.settings == window.session.settings == Settings.of()
    assert window.draw.result.answer.text() == "1"


@pytest.mark.parametrize(("chosen", "parts"), [(DEFAULT, DIRECTIONS), (CLASSIC, CLASSIC)], ids=str)
def test_the_help_and_the_tooltips_describe_the_parts_in_use(launch, mnist_train, chosen, parts):
    window = launch(mnist_train[:300])
    window.session.set_preset(chosen)
    settle(window)
    next(each for each in window.findChildren(QAction) if each.iconText() == "How It Works").trigger()
    text = window.findChild(QTextBrowser).toPlainText()
    assert parts.words.features in text
    assert "no digits" not in text
    assert parts.voting.words in window.draw.neighbours.toolTip()
    assert parts.words.rebuilt in window.draw.result.rebuilt.toolTip()
    assert parts.features.value in window.draw.eigenimages.toolTip()


def test_k_and_components_change_the_panels_without_training(window, page, hold_training):
    write(page.canvas, "5")
    hold_training()
    window.controls.k.slider.setValue(3)
    window.controls.components.box.setValue(12)
    settle(window)
    assert len(page.neighbours.list.accessibleDescription().split()) == 3
    assert len(page.eigenimages.grid.scores) == 12


def test_settings_and_theme_are_remembered_for_each_preset(launch, mnist_train):
    window = launch(mnist_train[:300])
    window.controls.k.box.setValue(11)
    window.controls.preset.setCurrentText("classic")
    window.controls.components.box.setValue(20)
    window.controls.vote.setCurrentText("weighted")
    window.session.set_theme("dark")
    window.close()
    window.session.set_theme("light")
    assert colours() is LIGHT
    later = launch(mnist_train[:300])
    assert (later.session.settings, colours()) == (Settings.of(CLASSIC, 20, voting=Voting.WEIGHTED), DARK)
    later.controls.preset.setCurrentText("default")
    assert later.controls.k.box.value() == 11


def store(text):
    path = Preferences().path
    path.parent.mkdir(parents=True)
    path.write_text(text)
    return path


@pytest.mark.parametrize("text", ['{"preset": "cla', "[1]", "7"])
def test_unreadable_settings_are_set_aside_and_not_wiped(text):
    path = store(text)
    preferences = Preferences()
    assert preferences.settings() == Settings.of()
    preferences.remember(theme="dark")
    preferences.save()
    assert path.with_name("settings.damaged.json").read_text() == text
    assert Preferences().theme == "dark"


def test_a_bad_value_costs_only_itself_and_unknown_keys_are_kept():
    path = store(
        '{"version": 9, "new": 1, "theme": "dark", "preset": [], "default": {"components": 5, "k": -1}}'
    )
    preferences = Preferences()
    assert (preferences.settings(), preferences.theme) == (Settings.of(), "dark")
    preferences.remember_settings(Settings.of(k=3))
    preferences.save()
    assert json.loads(path.read_text()).items() >= {"version": 9, "new": 1}.items()


def test_a_change_of_theme_reaches_every_page_and_menu_as_a_new_launch_would(launch, mnist_train, mnist_test):
    def looks(window):
        window.session.set_test_data(DataSet("test.csv", mnist_test[:50]))
        settle(window)
        pictures = []
        for tab in range(window.tabs.count()):
            window.tabs.setCurrentIndex(tab)
            shown = window.tabs.currentWidget()
            wait_until(lambda shown=shown: shown is window.draw or (shown.page and shown.page.isVisible()))
            settle(window)
            window.setFocus()
            pause(50)
            pictures.append(window.grab().toImage())
        return [*pictures, window.menuBar().findChild(QMenu).grab().toImage()]

    window = launch(mnist_train[:300])
    light = looks(window)
    window.session.set_theme("dark")
    pause(2 * HIDDEN_DELAY)
    changed = looks(window)
    window.close()
    fresh = looks(launch(mnist_train[:300]))
    assert [place for place, picture in enumerate(fresh) if picture != changed[place]] == []
    assert all(one != other for one, other in zip(light, changed, strict=True))


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_the_highlighted_entry_of_a_drop_down_can_be_read(launch, mnist_train, theme):
    window = launch(mnist_train[:50])
    window.session.set_theme(theme)
    pause(2 * HIDDEN_DELAY)
    (dialog := QFileDialog(window)).show()
    for box in window.controls.preset, dialog.findChild(QComboBox, "fileTypeCombo"):
        box.showPopup()
        view = box.view()
        image = view.viewport().grab(view.visualRect(view.currentIndex())).toImage()
        box.hidePopup()
        pixels = np.asarray(image.constBits()).view(np.uint32)
        assert np.mean(pixels == QColor(colours().accent).rgb()) > 0.5
        greens = (pixels >> 8 & 255).astype(int)
        assert np.abs(greens - QColor(colours().on_accent).green()).min() < 40
    dialog.close()
