import os

import numpy as np
import pytest


@pytest.fixture
def child_runs(tmp_path, monkeypatch):
    """Has every Python process that starts from now on run some code first."""

    def arrange(code):
        (tmp_path / "sitecustomize.py").write_text(code)
        monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)

    return arrange


@pytest.fixture
def small_data(tmp_path, mnist_train, mnist_test):
    """An `.npz` of 400 digits to train on and 200 to test on."""
    path, own, test = tmp_path / "small.npz", mnist_train[:400], mnist_test[:200]
    np.savez(path, x_train=own.glyphs, y_train=own.labels, x_test=test.glyphs, y_test=test.labels)
    return path
