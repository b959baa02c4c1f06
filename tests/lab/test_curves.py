import csv
import json

import numpy as np
import pytest
from scipy import ndimage
from sklearn.decomposition import PCA
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline

from model.errors import InputError
from model.glyphs.digits import Digits, Origin, held_back
from model.lab import curves, disturbances
from model.lab.curves import COMPONENTS, DIGITS, QUANTITIES, K, trace
from model.lab.evaluate import evaluate
from model.presets import CLASSIC, DIRECTIONS, Settings
from model.recognizer import Recognizer
from model.training import train

SETTINGS = Settings(CLASSIC, 20, 3)


@pytest.fixture(scope="module")
def space(mnist_train):
    return train(CLASSIC, mnist_train[:1000])


def errors_of_scikit_learn(training, asked, components=20, k=3):
    model = make_pipeline(PCA(min(components, len(training)), svd_solver="full"), KNeighborsClassifier(k))
    model.fit(training.glyphs.reshape(-1, 784), training.labels)
    return (model.predict(asked.glyphs.reshape(-1, 784)) != asked.labels).sum()


def split(digits):
    return digits[~held_back(digits)], digits[held_back(digits)]


def test_error_against_k_is_that_of_scikit_learn_and_shows_overfitting(space):
    training, held = split(space.digits)
    unseen, own = trace(K, space, SETTINGS, None)
    for k in 1, 2, 7, 30:
        assert unseen.errors[K.values.index(k)] == errors_of_scikit_learn(training, held, k=k)
        assert own.errors[K.values.index(k)] == errors_of_scikit_learn(training, training, k=k)
    assert own.errors[0] == 0 < unseen.errors[0]


def test_error_against_components_is_that_of_scikit_learn(space):
    (curve,) = trace(COMPONENTS, space, SETTINGS, None)
    assert curve.errors == [errors_of_scikit_learn(*split(space.digits), count) for count in curve.values]


def test_error_against_training_digits_fits_pca_anew_on_each_sample(space, mnist_test):
    order, test = np.random.default_rng(0).permutation(1000), mnist_test[:200]
    (curve,) = trace(DIGITS, space, SETTINGS, test + space.digits[:50])
    assert (curve.values, curve.count) == ([10, 30, 100, 300, 1000], 200)
    assert curve.errors[1:] == [
        errors_of_scikit_learn(space.digits[order[:n]], test) for n in curve.values[1:]
    ]


def test_held_out_digits_are_of_both_halves_of_mnist(mnist_train):
    assert (np.flatnonzero(held_back(mnist_train)) % 2).mean() == pytest.approx(0.5, abs=0.02)


def test_a_file_that_runs_from_0_to_9_in_turn_is_held_out_evenly(mnist_train):
    rows = np.column_stack([np.flatnonzero(mnist_train.labels == label)[:50] for label in range(10)]).ravel()
    digits = Digits.of(mnist_train.glyphs[rows], mnist_train.labels[rows], Origin.FILE)
    assert np.bincount(digits.labels[held_back(digits)]).tolist() == [5] * 10
    held, _ = trace(K, train(CLASSIC, digits), SETTINGS, None)
    assert held.error_rates[0] < 0.3


def test_a_held_out_digit_with_a_copy_in_training_is_not_scored(mnist_train):
    with pytest.raises(InputError, match="in the training data"):
        trace(K, train(CLASSIC, mnist_train[np.arange(200).repeat(2)]), SETTINGS, None)


@pytest.mark.parametrize("quantity", [K, COMPONENTS], ids=str)
def test_random_labels_score_as_chance_so_nothing_leaks(quantity, mnist_train):
    digits = Digits.of(mnist_train.glyphs[:1000], np.random.default_rng(0).integers(0, 10, 1000), Origin.FILE)
    held, *_ = trace(quantity, train(DIRECTIONS, digits), Settings.of(DIRECTIONS), None)
    assert held.error_rates.min() > 0.75


def test_under_learned_only_digits_that_the_network_never_saw_are_held_out(recognizer, monkeypatch):
    read, asked, space = curves._read, [], recognizer.space
    monkeypatch.setattr(curves, "SCORED", 50)
    monkeypatch.setattr(curves, "_read", lambda *a: asked.append(a[2]) or read(*a))
    trace(K, space, recognizer.settings, None)
    unseen = {row.tobytes() for row in space.features[space.testable]}
    assert sum(row.tobytes() in unseen for row in asked[0]) == 50


@pytest.mark.parametrize("name", ["shift", "turn", "thickness", "noise"])
def test_a_disturbance_starts_from_the_score_of_evaluate_and_costs_errors(name, space, mnist_test):
    (curve,) = trace(QUANTITIES[name], space, SETTINGS, mnist_test[:400] + space.digits[:50])
    assert curve.count == 400
    assert (
        curve.errors[-1] > curve.errors[0] == evaluate(Recognizer(space, SETTINGS), mnist_test[:400]).errors
    )


def test_the_disturbances_are_those_of_scipy(mnist_test):
    glyphs = mnist_test.glyphs[:8]
    for number, glyph in enumerate(glyphs):
        way = [(0, 3), (3, 0), (0, -3), (-3, 0)][number % 4]
        assert np.array_equal(disturbances.shift(glyphs, 3)[number], ndimage.shift(glyph, way, order=0))
        angle = 30 if number % 2 else -30
        turned = ndimage.rotate(glyph.astype(float), angle, reshape=False, order=1, mode="grid-constant")
        assert disturbances.turn(glyphs, 30)[number] == pytest.approx(turned, abs=0.51)
        bold = ndimage.maximum_filter(glyph, 4, mode="constant", origin=-1)
        assert np.array_equal(disturbances.thicken(glyphs, 3)[number], bold)
    grey = np.full((20, 28, 28), 128, np.uint8)
    assert disturbances.add_noise(grey, 10).std() == pytest.approx(25.5, rel=0.03)


def test_data_that_cannot_be_scored_says_why(mnist_train):
    tiny = train(CLASSIC, mnist_train[:9])
    with pytest.raises(InputError, match="at least 10"):
        trace(K, tiny, SETTINGS, None)
    with pytest.raises(InputError, match="in the training data"):
        trace(QUANTITIES["turn"], tiny, SETTINGS, mnist_train[:3])


def test_the_command_gives_the_curves_as_a_table_json_and_csv(eigendigit, small_data, mnist_train, tmp_path):
    arguments = "curves", "k", "--train", small_data, "--preset", "classic", "--beside", "directions"
    printed = eigendigit(*arguments, "--csv", "out.csv").stdout
    points = json.loads(eigendigit(*arguments, "--json").stdout)["points"]
    expected = [
        curve
        for preset in (CLASSIC, DIRECTIONS)
        for curve in trace(K, train(preset, mnist_train[:400]), Settings.of(preset), None)
    ]
    assert [point["errors"] for point in points] == [errors for curve in expected for errors in curve.errors]
    with (tmp_path / "out.csv").open() as file:
        assert list(csv.DictReader(file)) == [{key: str(cell) for key, cell in p.items()} for p in points]
    assert printed.splitlines()[-1].split() == ["30", *(f"{curve.error_rates[-1]:.2%}" for curve in expected)]
    assert "200 digits of" in eigendigit("curves", "turn", "--train", small_data).stdout
    printed = eigendigit("curves", "digits", "--train", small_data, "--hold-out", "25%").stdout
    assert "100 digits of 25% of" in printed and printed.splitlines()[-1].split()[0] == "300"
