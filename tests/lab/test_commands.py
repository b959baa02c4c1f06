import csv
import json

import click
import numpy as np
import pytest
from click.testing import CliRunner
from sklearn.decomposition import PCA
from sklearn.model_selection import StratifiedKFold, cross_val_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline

from cli.tune import tune as tune_command
from model.lab.tune import Grid, tune
from model.presets import CLASSIC
from model.storage import taught as store
from model.training import train


def test_tune_reports_every_cell_as_json_and_csv(eigendigit, small_data, mnist_train, tmp_path):
    options = "--preset", "classic", "--components", "10-30:10,0.9", "-k", "1,3", "--folds", 4, "--seed", 7
    report = json.loads(
        eigendigit("tune", "--train", small_data, *options, "--json", "--csv", "o.csv").stdout
    )
    expected = tune(train(CLASSIC, mnist_train[:400]), Grid([1, 3], [0.9, 10, 20, 30], 4, 7))
    assert [cell["accuracy"] for cell in report["cells"]] == pytest.approx(expected.accuracy.T.ravel())
    assert report["best"]["accuracy"] == pytest.approx(expected.accuracy.max())
    with (tmp_path / "o.csv").open() as file:
        assert [{key: float(cell) for key, cell in row.items()} for row in csv.DictReader(file)] == report[
            "cells"
        ]


@pytest.mark.parametrize(("vote", "weights"), [("equal", "uniform"), ("weighted", "distance")])
def test_either_vote_scores_as_scikit_learns(eigendigit, small_data, mnist_train, mnist_test, vote, weights):
    options = "--train", small_data, "--preset", "classic", "--components", 20, "-k", 6, "--vote", vote
    theirs = make_pipeline(PCA(20, svd_solver="full"), KNeighborsClassifier(6, weights=weights))
    pixels, labels = mnist_train.glyphs[:400].reshape(400, -1), mnist_train.labels[:400]
    folds = StratifiedKFold(5, shuffle=True, random_state=0)
    tuned = json.loads(eigendigit("tune", *options, "--json").stdout)
    assert tuned["best"]["accuracy"] == pytest.approx(
        cross_val_score(theirs, pixels, labels, cv=folds).mean()
    )
    tested = json.loads(eigendigit("evaluate", *options, "--json").stdout)
    test = mnist_test.glyphs[:200].reshape(200, -1), mnist_test.labels[:200]
    assert tested["accuracy"] == pytest.approx(theirs.fit(pixels, labels).score(*test))
    assert tuned["vote"] == tested["vote"] == vote
    assert bool(tested["ties"]) == (vote == "equal")


def test_tune_scores_no_digit_that_the_network_learned_from_and_says_so(eigendigit, recognizer):
    arguments = "tune", "--rows", 200, "--components", 20, "-k", 3, "--folds", 2
    report = json.loads(eigendigit(*arguments, "--json").stdout)
    assert report["count"] == 200
    assert report["seen"] == pytest.approx(9 * 200, rel=0.3)
    assert f"Another {report['seen']:,} only train" in eigendigit(*arguments).stdout


def test_the_heat_map_is_coloured_on_a_terminal_only(eigendigit, small_data):
    arguments = ["--train", str(small_data), "--components", "5,20", "-k", "2-4"]
    plain = eigendigit("tune", *arguments).stdout
    coloured = CliRunner().invoke(tune_command, arguments, color=True).stdout
    assert "\x1b[48;5;" in coloured
    assert click.unstyle(coloured) == plain
    assert plain.count("*") == 2
    assert "with --components 20 -k" in plain


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["tune", "-k", "12-2"], "must run upwards"),
        (["tune", "-k", "0-3"], "k is 0"),
        (["tune", "-k", "2.5"], "neither a whole number nor a range"),
        (["tune", "--components", "0,5"], "components is 0"),
        (["tune", "--train", "small.npz", "--folds", "90"], "90 folds need"),
        (["tune", "--train", "small.npz", "--csv", "small.npz"], "small.npz"),
        (["compare", "--test", "taught"], "no digits have been taught"),
        (["compare", "--test", "absent.csv"], "absent.csv"),
    ],
)
def test_bad_input_exits_2_with_its_cause(eigendigit, small_data, arguments, cause):
    result = eigendigit(*arguments)
    assert (result.returncode, result.stdout) == (2, "")
    assert cause in result.stderr


def test_compare_gets_past_damaged_taught_digits_unless_they_are_the_test(eigendigit, mnist_train, tmp_path):
    store.path().parent.mkdir(parents=True)
    store.path().write_text("damaged")
    assert eigendigit("compare", "--test", "taught").stderr.startswith(f"Error: {store.path()}")
    # Digits that it is trained on stop it at the next step, before any model is trained.
    np.savez(tmp_path / "seen.npz", x_test=mnist_train.glyphs[:3], y_test=mnist_train.labels[:3])
    warning, error = eigendigit("compare", "--test", "seen.npz").stderr.splitlines()
    assert warning.startswith("Warning: going on without the taught digits")
    assert "every test digit is in the training data" in error


def test_compare_without_keras_prints_the_rest(eigendigit, small_data, child_runs, tmp_path):
    child_runs("import sys; sys.modules['keras'] = None")
    arguments = "compare", "--train", small_data, "--test", small_data
    result = eigendigit(*arguments, "--csv", "out.csv")
    report = json.loads(eigendigit(*arguments, "--json").stdout)
    assert result.returncode == 0
    assert "Keras is not part of" in result.stderr
    assert [score["model"] for score in report["models"]] == ["KNN on pixels", "classic", "directions"]
    with (tmp_path / "out.csv").open() as file:
        for score, row in zip(report["models"], csv.DictReader(file), strict=True):
            assert f"{score['errors'] / 200:.2%}" in result.stdout
            assert int(row["errors"]) == score["errors"]
