"""The `learned` preset on the user's own digits, for which Keras trains a network."""

import json
import subprocess

import numpy as np
import pytest

from gui.session import DataSet
from gui.tasks import stop_tasks
from gui.window import MainWindow
from model.glyphs.digits import Digits, Origin
from model.presets import DEFAULT, LEARNED
from scripts.hand import settle, wait_until

WITHOUT_KERAS = "import sys; sys.modules['keras'] = None"


@pytest.mark.needs("keras")
def test_the_window_trains_with_progress_and_cancel_and_the_command_finds_the_network_in_the_cache(
    qtbot, monkeypatch, eigendigit, child_runs, mnist_train, mnist_test, tmp_path
):
    own, test = Digits.of(mnist_train.glyphs[:100], mnist_train.labels[:100], Origin.FILE), mnist_test[:200]
    children, start = [], subprocess.Popen
    monkeypatch.setattr(subprocess, "Popen", lambda *a, **k: children.append(start(*a, **k)) or children[-1])
    qtbot.addWidget(window := MainWindow())
    session, strip = window.session, window.controls.strip
    session.training_data = DataSet("own.npz", own)
    window.show()
    settle(window)
    session.set_preset(LEARNED)
    wait_until(lambda: children and strip.status.text() == "Training the network…")
    strip.cancel.click()
    wait_until(lambda: children[0].poll() is not None)
    assert session.settings.preset is DEFAULT

    shares = []
    session.training.progressed.connect(lambda share, stage: shares.append(share))
    session.set_preset(LEARNED)
    settle(window)
    assert session.recognizer.space.extract.network, window.notice.text.text()
    assert len({share for share in shares if 0.1 < share < 0.9}) > 5
    errors = (session.recognizer.classify(test.glyphs) != test.labels).sum()
    assert errors < 50
    assert stop_tasks(60)

    child_runs(WITHOUT_KERAS)
    np.savez(
        tmp_path / "a.npz", x_train=own.glyphs, y_train=own.labels, x_test=test.glyphs, y_test=test.labels
    )
    run = eigendigit("evaluate", "--preset", "learned", "--train", "a.npz", "--test", "a.npz", "--json")
    assert run.returncode == 0, run.stderr
    assert json.loads(run.stdout)["errors"] == errors


def test_without_keras_the_command_says_what_it_needs(eigendigit, child_runs, small_data):
    child_runs(WITHOUT_KERAS)
    run = eigendigit("predict", small_data, "--preset", "learned", "--train", small_data, "-o", "out.csv")
    assert (run.returncode, run.stdout) == (2, "")
    assert "Keras is not part of" in run.stderr
