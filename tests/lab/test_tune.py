import numpy as np
import pytest
from sklearn.decomposition import PCA
from sklearn.model_selection import GridSearchCV, StratifiedKFold
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import Pipeline

from model.errors import InputError
from model.glyphs.digits import Digits, Origin
from model.lab.tune import Grid, Tuning, stratified_folds, tune
from model.presets import CLASSIC, DIRECTIONS
from model.recognizer import Recognizer
from model.training import train


@pytest.mark.filterwarnings("ignore:The least populated class")
@pytest.mark.parametrize("seed", range(20))
def test_folds_are_those_of_scikit_learn(seed):
    random = np.random.default_rng(seed)
    labels = random.choice(10, random.integers(80, 400), p=random.dirichlet(np.ones(10))).astype(np.uint8)
    folds = int(random.integers(2, 8))
    ours = stratified_folds(labels, folds, seed)
    splits = StratifiedKFold(folds, shuffle=True, random_state=seed).split(labels, labels)
    for fold, (_, held) in enumerate(splits):
        assert np.array_equal(np.flatnonzero(ours == fold), held)


def test_scores_are_those_of_grid_search(mnist_train):
    digits, grid = mnist_train[:603], Grid([2, 7], [5, 0.8], seed=3)
    search = GridSearchCV(
        Pipeline([("pca", PCA(svd_solver="covariance_eigh")), ("knn", KNeighborsClassifier())]),
        {"knn__n_neighbors": grid.ks, "pca__n_components": grid.components},
        cv=StratifiedKFold(5, shuffle=True, random_state=3),
    ).fit(digits.glyphs.reshape(603, -1), digits.labels)
    tuning = tune(train(CLASSIC, digits), grid)
    assert tuning.accuracy.ravel() == pytest.approx(search.cv_results_["mean_test_score"], abs=1e-9)
    assert tuning.accuracy[tuning.best_cell] == pytest.approx(search.best_score_)


@pytest.mark.parametrize("preset", [CLASSIC, DIRECTIONS], ids=str)
def test_random_labels_score_as_chance_so_nothing_leaks(preset, mnist_train):
    digits = Digits.of(mnist_train.glyphs[:500], np.random.default_rng(0).integers(0, 10, 500), Origin.FILE)
    assert tune(train(preset, digits), Grid([1], [20])).accuracy.max() < 0.17


@pytest.mark.parametrize("preset", [CLASSIC, DIRECTIONS], ids=str)
def test_skipping_the_clear_cases_changes_no_score(preset, mnist_train, monkeypatch):
    digits, grid = mnist_train[:2500], Grid([1, 2, 6], [10, 20, 30, 0.8, 40, 50, 60, 70], folds=2)
    searched, search = [], Recognizer.labels_by_k
    monkeypatch.setattr(Recognizer, "labels_by_k", lambda *a: searched.append(len(a[1])) or search(*a))
    plain = tune(train(preset, digits), grid)
    monkeypatch.setattr("model.lab.tune.SIFTING_ROWS", 0)
    assert np.array_equal(tune(train(preset, digits), grid).by_fold, plain.by_fold)
    assert searched[-1] < 0.9 * searched[0]


def test_generated_digits_train_in_every_fold_and_are_never_scored(mnist_train, monkeypatch):
    generated = Digits.of(mnist_train.glyphs[-50:], mnist_train.labels[-50:], Origin.GENERATED)
    space, searched = train(DIRECTIONS, generated + mnist_train[:300]), []
    monkeypatch.setattr(
        "model.lab.tune.Recognizer", lambda *a: searched.append(str(a[0].digits)) or Recognizer(*a)
    )
    tuning = tune(space, Grid([3], [10]))
    assert (tuning.count, tuning.seen) == (300, 0)
    assert searched == ["240 MNIST + 50 generated digits"] * 5
    assert tune(space, Grid([3], [10], rows=200)).count == 200


def test_the_heat_map_fills_in_as_it_runs(mnist_train):
    steps = []
    tuning = tune(train(CLASSIC, mnist_train[:100]), Grid([1, 2], [5, 10], folds=2), so_far=steps.append)
    assert [np.isfinite(step.accuracy).sum() for step in steps] == [2, 4, 4, 4]
    assert np.array_equal(steps[-1].accuracy, tuning.accuracy)


@pytest.mark.parametrize("preset", [CLASSIC, DIRECTIONS], ids=str)
def test_five_identical_digits_are_enough(preset, mnist_train):
    tuning = tune(train(preset, mnist_train[np.zeros(5, int)]), Grid(components=[5, 80]))
    assert (tuning.accuracy == 1).all()
    assert tuning.best_cell == (0, 0)


def test_too_few_digits_for_the_folds_says_why(mnist_train):
    with pytest.raises(InputError, match="5 folds need at least 5 digits with the same label"):
        tune(train(CLASSIC, mnist_train[:8]), Grid())


def test_colour_goes_by_value_and_the_scale_reads_it_back():
    tuning = Tuning(
        CLASSIC, Grid([1], [5, 10, 15, 20, 25]), 1000, 0, np.array([[[0.65, 0.92, 0.97, 0.971, 1]]])
    )
    heat = tuning.heat[0]
    assert heat[1] - heat[0] > 20 * (heat[3] - heat[2])
    read = np.interp(heat, np.linspace(0, 1, 500), tuning.scale(500))
    assert read == pytest.approx(tuning.accuracy[0], abs=1e-4)


def test_a_fall_of_a_fifth_of_a_point_from_the_best_shows_beside_a_column_that_is_far_worse():
    accuracies = np.array([[[0.69, 0.93, 0.9775, 0.9755]]])
    heat = Tuning(CLASSIC, Grid([1], [5, 10, 50, 80]), 60_000, 0, accuracies).heat[0]
    assert heat[2] - heat[3] > 0.2
