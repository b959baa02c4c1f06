import socket
import subprocess
import sys

import numpy as np
import pytest

from model import keras_process
from model.data import mnist
from model.data.keras_mnist import load_keras_mnist
from model.errors import InputError
from model.progress import Cancelled
from model.storage.files import ROOT

pytestmark = pytest.mark.needs("keras")


@pytest.fixture(autouse=True)
def offline(monkeypatch, tmp_path):
    """Every download goes to a loopback port that is held, but refuses connections."""
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        monkeypatch.setenv("https_proxy", f"http://127.0.0.1:{closed.getsockname()[1]}")
        monkeypatch.setenv("no_proxy", "")
        monkeypatch.setenv("KERAS_HOME", str(tmp_path))
        yield


def test_keras_mnist_is_what_keras_loads(child_runs, mnist_test):
    child_runs(
        "from keras.src.datasets import mnist\n"
        f"mnist.get_file = lambda *arguments, **options: {str(mnist.PATH)!r}"
    )
    digits = load_keras_mnist("test")
    assert np.array_equal(digits.glyphs, mnist_test.glyphs)
    assert np.array_equal(digits.labels, mnist_test.labels)
    assert "keras" not in sys.modules


def test_offline_it_points_to_the_bundled_copy():
    with pytest.raises(InputError, match=r"keras:mnist: .*offline.*refused.*bundled `mnist`"):
        load_keras_mnist("train")


def test_a_damaged_download_is_named(child_runs):
    child_runs(
        "import pathlib, urllib.request\n"
        "urllib.request.urlretrieve = lambda url, path, *rest: pathlib.Path(path).write_bytes(b'PK cut off')"
    )
    with pytest.raises(InputError, match=r"download is damaged.*bundled `mnist`"):
        load_keras_mnist("train")


def test_without_keras_it_says_how_to_get_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "keras", None)
    with pytest.raises(InputError, match=r"Keras is not part of.*install"):
        load_keras_mnist("train")


def test_a_child_that_dies_is_reported(child_runs):
    child_runs("import os; os._exit(9)")
    with pytest.raises(InputError, match="Keras stopped before it finished"):
        load_keras_mnist("train")


def test_cancel_ends_the_process_in_mid_training(monkeypatch, mnist_test):
    children, start = [], subprocess.Popen
    monkeypatch.setattr(subprocess, "Popen", lambda *a, **k: children.append(start(*a, **k)) or children[-1])

    def cancel_once_training(done, stage):
        if stage == "training":
            assert children[0].poll() is None
            raise Cancelled

    data = {"glyphs": mnist_test.glyphs[:200], "labels": mnist_test.labels[:200], "epochs": 10_000}
    data |= {"validation_glyphs": data["glyphs"], "validation_labels": data["labels"]}
    with pytest.raises(Cancelled):
        keras_process.run_keras("softmax", cancel_once_training, test=mnist_test.glyphs[:1], **data)
    assert children[0].poll() is not None


def test_the_child_dies_with_a_parent_that_is_killed(child_runs):
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.settimeout(60)
        # The child is stuck in its download, on a connection that closes only when it dies.
        child_runs(
            "import socket, urllib.request\n"
            "def stall(*arguments):\n"
            f"    socket.create_connection({server.getsockname()}, None).recv(1)\n"
            "urllib.request.urlretrieve = stall"
        )
        script = "from model.data.keras_mnist import *; load_keras_mnist('test')"
        with subprocess.Popen([sys.executable, "-c", script], cwd=ROOT) as parent:
            try:
                connection, _ = server.accept()
            finally:
                parent.kill()
        with connection:
            connection.settimeout(10)
            assert connection.recv(1) == b""
