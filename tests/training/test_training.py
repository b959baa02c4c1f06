"""A few steps of each training run, in a process of its own as Keras always is."""

import json
import subprocess
import sys

import numpy as np
import pytest

from model.method.network import Network
from model.reading import finder, fits
from model.storage.files import ROOT


def python(*arguments):
    result = subprocess.run(
        [sys.executable, *map(str, arguments)], capture_output=True, text=True, cwd=ROOT, timeout=900
    )
    assert result.returncode == 0, result.stderr
    return result.stdout


@pytest.mark.parametrize(
    ("name", "shape", "output"),
    [("features", (28, 28), (128,)), ("finder", (32, 48), (finder.CHANNELS, 8, 12))],
)
@pytest.mark.needs("keras")
def test_a_run_that_is_stopped_and_resumed_makes_the_same_network(tmp_path, name, shape, output):
    script = f"""
import sys
from pathlib import Path
from training import runs, {name} as run

class Stopped(Exception): pass

def stop(*text, **options):
    raise Stopped

def train(folder):
    sys.argv[1:] = "--steps", "4", "--checkpoints", folder, "--output", folder + ".onnx"
    run.main()

runs.ROUND = 2
train({str(tmp_path / "whole")!r})
runs.print = stop
try:
    train({str(tmp_path / "resumed")!r})
except Stopped:
    del runs.print
    train({str(tmp_path / "resumed")!r})
"""
    assert "Resuming at step 2" in python("-c", script)
    pictures = np.random.default_rng(0).random((3, *shape))
    whole, resumed = (
        Network((tmp_path / f"{run}.onnx").read_bytes())(pictures) for run in ("whole", "resumed")
    )
    assert whole.shape == (3, *output)
    assert whole[0] != pytest.approx(whole[1], abs=1e-6)
    np.testing.assert_allclose(resumed, whole, atol=1e-4)


@pytest.mark.needs("keras")
def test_the_onnx_files_say_what_keras_does():
    script = """
import training, numpy as np
from model.keras_child import feature_network, onnx_file
from model.method.network import Network
from training import finder

random = np.random.default_rng(0)
for build, shape in (feature_network.build, (28, 28)), (finder.build, (32, 48)):
    network, pictures = build(10)[0], random.random((2, *shape), np.float32)
    network.set_weights([each + random.uniform(0, 0.01, each.shape) for each in network.get_weights()])
    theirs = np.moveaxis(np.asarray(network(pictures[..., None])), -1, 1)
    print(np.abs(Network(onnx_file.to_onnx(network))(pictures) - theirs).max() / np.abs(theirs).max())
"""
    assert [float(gap) < 1e-4 for gap in python("-c", script).split()] == [True, True]


def test_the_reader_is_fitted_to_trust_what_is_plainly_there(tmp_path):
    python("-m", "training", "reader", "--pages", 150, "--output", tmp_path / "reader.json")
    fitted, shipped = (json.loads(path.read_bytes()) for path in (tmp_path / "reader.json", fits.FILE))
    for medium, questions in shipped.items():
        assert {name: set(terms) for name, terms in fitted[medium].items()} == {
            name: set(terms) for name, terms in questions.items()
        }
        assert fitted[medium]["digit"]["finder"] > 0
        assert fitted[medium]["joined"]["any × starts"] < 0
