"""What a folder stands for."""

import json

import numpy as np
import pytest
from PIL import Image

from model.data.source import files_of
from model.errors import InputError


@pytest.fixture
def folder(tmp_path):
    """Makes these files. Those named "notes" hold no digits."""

    def folder(names):
        for name in names.split():
            (path := tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            if "notes" in name:
                path.write_text("file,label\n1.png,7\n" if path.suffix == ".csv" else '{"title": "Digits"}')
            elif path.suffix == ".png":
                Image.new("L", (9, 9)).save(path)
            elif path.suffix == ".npz":
                np.savez(path, x=np.eye(64), y=np.zeros(64))
            elif path.suffix == ".csv":
                path.write_text("7" + ",0" * 64)
            elif path.suffix == ".jsonl":
                path.write_text(json.dumps({"label": 1, "strokes": [[[0, 0], [0, 9]]]}))
            else:
                path.write_bytes(b"\0\0\x08\x03")
        return str(tmp_path)

    return folder


USES = {"train": ("train", True), "test": ("test", True), "predict": ("test", False)}


@pytest.mark.parametrize(
    ("use", "names"),
    [
        ("predict", "plot.png test.csv"),
        ("predict", "plots/a.png test.npz"),
        ("predict", "a.png b.jsonl"),
        ("predict", "a.png test/b.png"),
        ("test", "7/a.png b.jsonl"),
        ("test", "7/a.png digits.csv"),
        ("test", "a.csv b.csv"),
        ("test", "test/7/a.png Testing/7/b.png"),
        ("train", "digits-train-images-ubyte letters-train-images-ubyte"),
        *((use, "ada.jsonl Test/ben.jsonl") for use in USES),
        *((use, "7/a.png Test/7/b.png") for use in USES),
    ],
)
def test_a_folder_that_could_mean_two_things_is_refused_with_both_named(use, names, folder):
    with pytest.raises(InputError, match="could be in") as error:
        files_of(folder(names), *USES[use])
    assert all(name in str(error.value) for name in names.split())


@pytest.mark.parametrize(
    ("use", "meant", "others"),
    [
        ("train", "train.csv", "test.csv plot.png notes.json"),
        ("train", "train.csv", "test/a.png"),
        ("predict", "test/a.png", "train.csv"),
        ("predict", "test.csv", "train.csv notes.json"),
        ("predict", "a.png b/c.png", "notes.csv notes.jsonl"),
        ("predict", "test/a.png", "train/7/b.png val/7/c.png plot.png test-notes.csv"),
        ("test", "7/a.png", "notes.csv notes.json"),
        ("test", "ada.jsonl Val/ben.jsonl", "shot.png"),
        ("test", "Test/ada.jsonl", "Train/ben.jsonl Val/cy.jsonl"),
        ("train", "Test/ada.jsonl", ""),
        ("train", "digits.npz", "plot.png"),
        ("train", "train-images-ubyte", "train-images-ubyte.gz t10k-images-ubyte"),
    ],
)
def test_what_holds_no_digits_or_another_part_does_not_get_in_the_way(use, meant, others, folder, tmp_path):
    assert files_of(folder(f"{meant} {others}"), *USES[use]) == [tmp_path / name for name in meant.split()]
