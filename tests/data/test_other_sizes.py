"""Digits that are not MNIST's 28×28 bytes."""

import numpy as np
import pytest
from PIL import Image
from sklearn import datasets

from model.data.source import load_digits
from model.data.styles import generate
from model.errors import InputError
from model.presets import CLASSIC, DEFAULT, Settings
from model.recognizer import Recognizer
from model.training import train


@pytest.fixture(scope="module")
def bunch():
    return datasets.load_digits()


@pytest.fixture(scope="module")
def small(bunch, tmp_path_factory):
    np.savez(path := tmp_path_factory.mktemp("small") / "a.npz", x_train=bunch.images, y_train=bunch.target)
    return load_digits(str(path), "train")


def frame():
    return datasets.load_digits(as_frame=True).frame


SAVED = {
    "as shipped.csv.gz": lambda path, b: np.savetxt(path, np.c_[b.data, b.target], "%d", ","),
    "savetxt.txt": lambda path, b: np.savetxt(path, np.c_[b.data, b.target]),
    "headed.txt": lambda path, b: np.savetxt(path, frame(), "%d", header=" ".join(frame().columns)),
    "label first.csv": lambda path, b: np.savetxt(path, np.c_[b.target, b.data], "%d", ";"),
    "0 to 1.csv": lambda path, b: np.savetxt(path, np.c_[b.data / 16, b.target], "%g", ","),
    "-1 to 1.csv": lambda path, b: np.savetxt(path, np.c_[b.data / 8 - 1, b.target], "%g", ","),
    "frame.csv": lambda path, b: frame().to_csv(path),
    "frame.zip": lambda path, b: frame().to_csv(path, compression={"method": "zip", "archive_name": "a.csv"}),
    "numbered.csv": lambda path, b: frame().set_axis(range(65), axis=1).to_csv(path, index=False),
    "bunch.npz": lambda path, b: np.savez(path, **b),
    "X and y.npz": lambda path, b: np.savez(path, X=b.data.astype(np.uint8), y=b.target),
    "unnamed.npz": lambda path, b: np.savez_compressed(path, b.images, b.target),
    "train_images.npz": lambda path, b: np.savez(path, train_images=b.images, train_labels=b.target),
    "dark on light.npz": lambda path, b: np.savez(path, images=16 - b.images, labels=b.target),
}


@pytest.mark.parametrize("name", SAVED)
def test_scikit_learns_digits_are_the_same_however_they_were_saved(name, bunch, small, tmp_path):
    SAVED[name](tmp_path / name, bunch)
    loaded = load_digits(str(tmp_path / name), "train")
    assert np.array_equal(loaded.labels, bunch.target)
    # A grey that rounds the other way may move a centre of mass to the next pixel.
    assert (np.abs(loaded.glyphs.astype(int) - small.glyphs).max((1, 2)) <= 8).mean() > 0.95


@pytest.mark.parametrize("name", ["as shipped.csv.gz", "savetxt.txt", "frame.csv", "X and y.npz"])
def test_whole_numbers_give_the_very_same_glyphs_so_a_copy_is_known_as_training_data(
    name, bunch, small, tmp_path
):
    SAVED[name](tmp_path / name, bunch)
    assert np.array_equal(load_digits(str(tmp_path / name), "test").glyphs, small.glyphs)


@pytest.mark.parametrize("first", [True, False])
def test_the_label_is_found_in_a_file_that_is_sorted_by_it(first, bunch, tmp_path):
    order = np.argsort(bunch.target)
    columns = [bunch.target[order], bunch.data[order]]
    np.savetxt(tmp_path / "a.csv", np.column_stack(columns[:: 1 if first else -1]), "%d", ",")
    assert np.array_equal(load_digits(str(tmp_path / "a.csv"), "train").labels, bunch.target[order])


def test_one_value_far_outside_the_files_range_is_named(bunch, tmp_path):
    table = np.c_[bunch.data, bunch.target]
    table[700, 20] = 160
    np.savetxt(tmp_path / "a.csv", table, "%d", ",")
    with pytest.raises(InputError, match=r"line 701: pixel 20 is 160, but .* from 0 to 16"):
        load_digits(str(tmp_path / "a.csv"), "train")


def test_the_shipped_model_reads_them(small, recognizer):
    assert (recognizer.classify(small.glyphs) == small.labels).mean() > 0.96


@pytest.mark.parametrize(("preset", "right"), [(DEFAULT, 0.75), (CLASSIC, 0.5)], ids=str)
def test_a_model_trained_on_them_reads_drawings(preset, right, small):
    drawn = generate(400, seed=1)
    verdicts = Recognizer(train(preset, small), Settings.of(preset)).explain(drawn.glyphs)
    assert np.mean([verdict.text for verdict in verdicts] == drawn.labels.astype(str)) > right


def filling(glyph, side):
    """As USPS has its digits: they touch the edges."""
    left, top, right, bottom = (picture := Image.fromarray(glyph)).getbbox()
    x, y, half = (left + right) / 2, (top + bottom) / 2, max(right - left, bottom - top) / 2
    return np.asarray(picture.crop((x - half, y - half, x + half, y + half)).resize((side, side)))


@pytest.mark.parametrize("first", [True, False])
def test_usps_text_is_read(first, mnist_test, recognizer, tmp_path):
    digits = mnist_test[:300]
    pixels = np.array([filling(glyph, 16).ravel() for glyph in digits.glyphs]) / 127.5 - 1
    table = np.column_stack([digits.labels, pixels][:: 1 if first else -1])
    np.savetxt(tmp_path / "zip.train", table, "%.4f", newline=" \n")
    loaded = load_digits(str(tmp_path / "zip.train"), "train")
    assert np.array_equal(loaded.labels, digits.labels)
    assert (recognizer.classify(loaded.glyphs) == digits.labels).mean() > 0.97


@pytest.mark.parametrize("side", [14, 32, 100])
def test_any_size_is_framed_as_mnist_is(side, mnist_test, tmp_path):
    digits = mnist_test[:100]
    scaled = [
        np.asarray(Image.fromarray(np.roll(glyph, -1, 1)).resize((side, side))) for glyph in digits.glyphs
    ]
    np.savez(tmp_path / "a.npz", x=np.array([*scaled, np.zeros((side, side))]), y=[*digits.labels, 0])
    *glyphs, blank = load_digits(str(tmp_path / "a.npz"), "test").glyphs
    likeness = [np.corrcoef(a.ravel(), b.ravel())[0, 1] for a, b in zip(glyphs, digits.glyphs, strict=True)]
    assert np.median(likeness) > 0.9
    assert not blank.any()


@pytest.mark.parametrize(
    ("side", "form", "end"), [(224, "%d", "\n"), (224, "%.6f", "\r"), (512, "%d", "\r\n")]
)
def test_a_csv_of_large_digits_gives_what_their_array_gives(side, form, end, mnist_test, tmp_path):
    digits = mnist_test[:3]
    pixels = np.array(
        [np.asarray(Image.fromarray(glyph).resize((side, side))).ravel() for glyph in digits.glyphs]
    )
    np.savez(tmp_path / "a.npz", x=pixels, y=digits.labels)
    header = ",".join(["label", *(f"pixel{number}" for number in range(side * side))])
    with (tmp_path / "a.csv").open("w", newline="") as file:
        np.savetxt(file, np.c_[digits.labels, pixels], form, ",", end, header, comments="")
    table, array = (load_digits(str(tmp_path / name), "train") for name in ("a.csv", "a.npz"))
    assert np.array_equal(table.glyphs, array.glyphs)
    assert np.array_equal(table.labels, digits.labels)
