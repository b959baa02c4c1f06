import os

import pytest


@pytest.fixture
def child_runs(tmp_path, monkeypatch):
    """Has every Python process that starts from now on run some code first."""

    def arrange(code):
        (tmp_path / "sitecustomize.py").write_text(code)
        monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)

    return arrange
