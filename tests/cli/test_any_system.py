"""Names, patterns and pipes work the same on every system, Windows above all."""

import json
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image

from model.storage.files import ROOT

pytestmark = pytest.mark.usefixtures("recognizer")


@pytest.fixture
def save(tmp_path, mnist_test):
    """Saves a picture of a 7, a 2 or a 1."""

    def save(name, digit):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        glyph = mnist_test.glyphs[(7, 2, 1).index(digit)]
        Image.fromarray(255 - glyph).resize((200, 200), Image.Resampling.BICUBIC).save(tmp_path / name)

    return save


def test_names_with_brackets_are_taken_as_they_are(eigendigit, save, tmp_path):
    save("scan[1].png", 7)
    save("scan1.png", 2)
    (tmp_path / "out1.csv").write_text("kept")
    assert eigendigit("read", "scan[1].png", "--csv", "out[1].csv").stdout == "7\n"
    assert (tmp_path / "out1.csv").read_text() == "kept"
    assert "scan[1].png" in (tmp_path / "out[1].csv").read_text()


@pytest.mark.parametrize("name", ["scan[1].png", "*.jpg"])
def test_a_name_that_matches_nothing_is_reported(eigendigit, save, name):
    save("scan1.png", 2)
    run = eigendigit("read", name)
    assert (run.returncode, run.stdout) == (2, "")
    assert name in run.stderr


def test_a_pattern_stands_for_its_files(eigendigit, save):
    for name, digit in {"b.png": 2, "a.png": 7, "c.bmp": 1}.items():
        save(f"box [1]/{name}", digit)
    run = eigendigit("read", "box [1]/*.png", "--json")
    assert [json.loads(line)["text"] for line in run.stdout.splitlines()] == ["7", "2"]


def test_an_output_is_never_a_pattern(eigendigit, save, tmp_path):
    save("a.png", 7)
    (tmp_path / "old.csv").write_text("kept")
    eigendigit("read", "a.png", "--csv", "*.csv")
    assert (tmp_path / "old.csv").read_text() == "kept"


def test_a_pattern_for_data_must_match_one_file(eigendigit, tmp_path, mnist_train):
    digits = mnist_train[:200]
    for name in "few.npz", "more.npz":
        np.savez(tmp_path / name, x_train=digits.glyphs, y_train=digits.labels)
    export = "export", "--preset", "classic", "-o", "model.npz", "--train"
    refused = eigendigit(*export, "*.npz")
    assert (refused.returncode, "matches 2 files" in refused.stderr) == (2, True)
    assert eigendigit(*export, "f*.npz").returncode == 0
    assert len(np.load(tmp_path / "model.npz")["labels"]) == 200


def test_redirected_output_keeps_any_name(eigendigit, save):
    save("数字 é.png", 7)
    run = eigendigit("read", "数字 é.png", "нет.png")
    assert run.stdout == "数字 é.png: 7\n"
    assert "нет.png" in run.stderr


def test_a_closed_pipe_ends_it_quietly_and_leaves_no_partial_file(save, tmp_path):
    save("a.png", 7)
    command = [sys.executable, ROOT / "main.py", "read", "a.png", "--csv", "out.csv"]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert process.stderr.read() == b""
    assert process.returncode == 1
    assert [path.name for path in tmp_path.iterdir()] == ["a.png"]
