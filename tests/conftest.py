"""What every test gets: folders of its own, a check for leaked threads, and a model that is trained once."""

import os
import subprocess
import sys
import threading
from importlib.util import find_spec

import pytest

from model.data.mnist import load_mnist
from model.presets import DEFAULT, Settings
from model.recognizer import Recognizer
from model.storage.files import ROOT
from model.training import train

os.environ["QT_QPA_PLATFORM"] = "offscreen"
if sys.platform == "win32":
    # Offscreen, Qt finds no fonts there by itself.
    os.environ.setdefault("QT_QPA_FONTDIR", os.environ["WINDIR"] + "/Fonts")


def pytest_configure(config):
    config.addinivalue_line(
        "markers", "needs(module): skipped on systems that this optional part has no wheels for"
    )


def pytest_collection_modifyitems(items):
    for item in items:
        for mark in item.iter_markers("needs"):
            item.add_marker(pytest.mark.skipif(not find_spec(*mark.args), reason=f"needs {mark.args[0]}"))


@pytest.fixture(scope="session", autouse=True)
def session_folders(tmp_path_factory):
    """One cache for the run, so that each model is trained once, and never the user's own folders."""
    home = tmp_path_factory.mktemp("home")
    with pytest.MonkeyPatch.context() as patch:
        for name in "CACHE", "CONFIG", "DATA", "STATE":
            patch.setenv(f"XDG_{name}_HOME", str(home / name.lower()))
        patch.setenv("WIN_PD_OVERRIDE_LOCAL_APPDATA", str(home))
        patch.setenv("KERAS_HOME", str(home / "keras"))
        yield


@pytest.fixture(autouse=True)
def own_folders(session_folders, tmp_path_factory, monkeypatch):
    """Settings, taught digits and logs start empty in each test."""
    home = tmp_path_factory.mktemp("user")
    for name in "CONFIG", "DATA", "STATE":
        monkeypatch.setenv(f"XDG_{name}_HOME", str(home / name.lower()))
    if sys.platform == "win32":
        monkeypatch.setenv("WIN_PD_OVERRIDE_LOCAL_APPDATA", str(home))


@pytest.fixture(autouse=True)
def no_leaked_threads():
    before = set(threading.enumerate())
    yield
    for thread in set(threading.enumerate()) - before:
        thread.join(2)
        assert not thread.is_alive(), f"the test left {thread.name} running"


@pytest.fixture(scope="session")
def recognizer(session_folders):
    return Recognizer(train(DEFAULT), Settings.of()).ready()


@pytest.fixture(scope="session")
def mnist_train():
    return load_mnist("train")


@pytest.fixture(scope="session")
def mnist_test():
    return load_mnist("test")


@pytest.fixture(scope="session")
def handwriting():
    """Other people's handwriting, which is not ours to ship."""
    folder = ROOT.parent / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the handwriting in ../shared/data is absent")
    return folder


@pytest.fixture
def eigendigit(tmp_path):
    """Runs a command as a process, in the test's folder."""

    def run(*arguments, **options):
        command = [sys.executable, ROOT / "main.py", *map(str, arguments)]
        return subprocess.run(
            command, capture_output=True, encoding="utf-8", cwd=tmp_path, timeout=600, **options
        )

    return run
