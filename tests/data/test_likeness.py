"""Files that are used together lie the same way, and digits unlike the model's own are refused."""

import csv
import json

import numpy as np
import pytest

from model.data import taught
from model.data.likeness import unlikeness
from model.data.source import load_data, load_digits
from model.data.styles import generate
from model.data.upright import together
from model.glyphs.digits import Digits, Origin


@pytest.fixture
def save(tmp_path):
    def save(name, digits, spoil=lambda glyphs: glyphs):
        pixels = spoil(digits.glyphs)
        np.savez(tmp_path / name, x=pixels, y=np.resize(digits.labels, len(pixels)))
        return str(tmp_path / name)

    return save


def transposed(glyphs):
    return glyphs.swapaxes(1, 2)


def standardised(glyphs):
    return (glyphs - glyphs.mean(0)) / np.maximum(glyphs.std(0), 1e-9)


SPOILT = {
    "standardised one by one": standardised,
    "a column, not a row": lambda glyphs: glyphs[:100].reshape(100, -1).T,
    "another order": lambda glyphs: np.random.default_rng(0).permutation(glyphs.reshape(-1, 784), 1),
    "no digits": lambda glyphs: np.random.default_rng(0).integers(0, 256, glyphs.shape),
    "a quarter anticlockwise": lambda glyphs: np.rot90(glyphs, 1, (1, 2)),
    "upside down": lambda glyphs: np.rot90(glyphs, 2, (1, 2)),
    "mirrored left to right": lambda glyphs: glyphs[:, :, ::-1],
    "transposed": lambda glyphs: transposed(glyphs[:15]),
}


@pytest.mark.parametrize("cause", SPOILT)
def test_spoilt_digits_are_unlike_mnists_and_pass_for_a_model_of_their_own(
    cause, save, mnist_train, mnist_test
):
    digits = load_digits(save("a.npz", mnist_test[:300], SPOILT[cause]), "test")
    assert cause in unlikeness(mnist_train, digits.glyphs)
    for step in 3, 10, 100:
        trained = np.arange(len(digits)) % step == 0
        assert not unlikeness(digits[trained], digits.glyphs[~trained])
        assert not unlikeness(digits[~trained], digits.glyphs[trained])


def test_standardised_digits_are_read_by_a_model_of_their_own(eigendigit, mnist_test, tmp_path):
    x, y = standardised(mnist_test.glyphs[:1500]), mnist_test.labels[:1500]
    np.savez(tmp_path / "a.npz", x_train=x[:1200], y_train=y[:1200], x_test=x[1200:], y_test=y[1200:])
    assert json.loads(eigendigit("evaluate", "--train", "a.npz", "--json").stdout)["accuracy"] > 0.9


def test_digits_in_another_hand_or_frame_pass(mnist_train, mnist_test):
    drawn = generate(200, seed=1)
    drawn = Digits.of(drawn.glyphs, drawn.labels, Origin.FILE)
    ones = mnist_test[mnist_test.labels == 1]
    for trained in mnist_train, mnist_train[:3], mnist_train[:30], drawn, ones:
        for glyphs in drawn.glyphs, mnist_test.glyphs, np.roll(mnist_test.glyphs[:50], 3, 2), ones.glyphs:
            assert not unlikeness(trained, glyphs)


@pytest.mark.parametrize(
    "command",
    [
        "evaluate --test a.npz",
        "evaluate --train a.npz",
        "predict a.npz -o out.csv",
        "export --test a.npz -o out.npz",
        "curves shift --test a.npz",
        "compare --test a.npz",
        "teach a.npz",
    ],
)
def test_no_command_goes_on_with_digits_unlike_its_models(
    command, eigendigit, recognizer, save, mnist_test, tmp_path
):
    save(
        "a.npz",
        mnist_test[:300],
        SPOILT["another order" if "--train" in command else "standardised one by one"],
    )
    run = eigendigit(*command.split())
    assert (run.returncode, run.stdout, taught.load().ids) == (2, "", [])
    assert "unlike any that the model was trained on" in run.stderr
    assert [path.name for path in tmp_path.iterdir()] == ["a.npz"]


@pytest.mark.parametrize("rows", [slice(1), slice(15), [3, 10, 13], [2, 5, 14] * 10])
def test_a_file_that_cannot_tell_alone_follows_a_transposed_one(rows, save, mnist_train, mnist_test):
    many = load_data(save("many.npz", mnist_train[:200], transposed), "train")
    few = load_data(save("few.npz", mnist_test[rows], transposed), "test")
    assert np.array_equal(together(many, few)[1].digits.glyphs, mnist_test.glyphs[rows])
    assert np.array_equal(together(few, many)[0].digits.glyphs, mnist_test.glyphs[rows])


def test_an_upright_file_stays_so_beside_a_transposed_one(save, mnist_train, mnist_test):
    many = load_data(save("many.npz", mnist_train[:200], transposed), "train")
    few = load_data(save("few.npz", mnist_test[:5]), "test")
    assert together(many, few)[1] is few


@pytest.mark.parametrize(("trained", "asked", "right"), [(500, 15, 0.9), (19, 200, 0.6)])
def test_transposed_files_are_scored_predicted_and_taught_upright_whichever_is_the_larger(
    trained, asked, right, eigendigit, recognizer, save, mnist_train, mnist_test, tmp_path
):
    save("a.npz", mnist_train[:trained], transposed)
    save("b.npz", mnist_test[:asked], transposed)
    options = "--train", "a.npz", "-k", 1
    assert (
        json.loads(eigendigit("evaluate", *options, "--test", "b.npz", "--json").stdout)["accuracy"] > right
    )
    eigendigit("predict", "b.npz", *options, "-o", "out.csv")
    answers = [int(row["Label"]) for row in csv.DictReader((tmp_path / "out.csv").read_text().splitlines())]
    assert np.mean(answers == mnist_test.labels[:asked]) > right
    eigendigit("teach", "a.npz", "b.npz")
    assert np.array_equal(taught.load().digits.glyphs, (mnist_train[:trained] + mnist_test[:asked]).glyphs)
