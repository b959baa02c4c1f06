import csv
import gzip
import json
import os
import subprocess
import sys

import numpy as np
import pytest
from sklearn.metrics import confusion_matrix, precision_score, recall_score

from model import __version__
from model.data import taught
from model.lab.evaluate import evaluate, seen_in
from model.storage import taught as store
from model.storage.files import ROOT

CROSS = {"label": 7, "strokes": [[[0, 0], [90, 100]], [[90, 0], [0, 100]]]}


@pytest.fixture
def kaggle(tmp_path, mnist_train):
    """train.csv and test.csv; gives the test digits' labels."""
    header = ",".join(f"pixel{number}" for number in range(784))
    table = np.column_stack([mnist_train.labels[:1100], mnist_train.glyphs[:1100].reshape(-1, 784)])
    np.savetxt(tmp_path / "train.csv", table[:1000], "%d", ",", header=f"label,{header}", comments="")
    np.savetxt(tmp_path / "test.csv", table[1000:, 1:], "%d", ",", header=header, comments="")
    return table[1000:, 0]


def assert_refused(run, cause):
    assert (run.returncode, run.stdout) == (2, "")
    assert len(run.stderr.splitlines()) == 1
    assert cause in run.stderr


def test_help_names_every_command_and_version_the_release(eigendigit):
    listed = eigendigit("--help").stdout.split("Commands:\n")[1].splitlines()
    assert [line.split()[0] for line in listed] == [
        "read",
        "teach",
        "evaluate",
        "predict",
        "tune",
        "compare",
        "curves",
        "export",
    ]
    assert eigendigit("--version").stdout == f"Eigendigit {__version__}\n"


@pytest.mark.parametrize(
    ("option", "cause"),
    [("-k0", "k is 0"), ("--components=2.5", "components is 2.5"), ("--components=nan", "components is nan")],
)
def test_a_bad_setting_is_one_message(option, cause, eigendigit):
    assert_refused(eigendigit("evaluate", option), cause)


def test_classic_scores_the_textbook_figure_on_all_of_mnists_test_set(eigendigit):
    report = json.loads(eigendigit("evaluate", "--preset", "classic", "--json").stdout)
    assert (report["count"], report["seen"], report["components"]) == (10_000, 0, 45)
    assert round(100 - report["errors"] / 100, 1) == 97.4
    assert np.trace(report["confusion"]) == 10_000 - report["errors"]


def test_seen_items_are_left_out_and_blank_ones_are_misread(eigendigit, mnist_test, tmp_path):
    x, y = mnist_test.glyphs[:300].copy(), mnist_test.labels[:300]
    x[[199, 299]] = 0
    np.savez(tmp_path / "a.npz", x_train=x[:200], y_train=y[:200], x_test=x[189:], y_test=y[189:])
    arguments = "evaluate", "--train", "a.npz", "--test", "a.npz"
    report = json.loads(eigendigit(*arguments, "--json", "--csv", "a.csv").stdout)
    assert (report["seen"], report["count"], np.sum(report["confusion"])) == (10, 101, 99)
    assert report["errors"] == 101 - np.trace(report["confusion"])
    rows = list(csv.reader((tmp_path / "a.csv").read_text().splitlines()))
    assert [list(map(int, row[4:])) for row in rows[1:]] == report["confusion"]
    text = eigendigit(*arguments).stdout
    for fact in "Trained on 200 digits from a.npz", "Left out 10 digits", "2 had no ink":
        assert fact in text


@pytest.mark.parametrize("preset", ["default", "classic"])
@pytest.mark.parametrize("rows", [[0], [0, 0, 0], [0, 1]])
def test_tiny_data_works_even_with_nothing_left_to_score(preset, rows, eigendigit, mnist_test, tmp_path):
    x, y = mnist_test.glyphs, mnist_test.labels
    np.savez(tmp_path / "a.npz", x_train=x[rows], y_train=y[rows], x_test=x[:2], y_test=y[:2])
    run = eigendigit("evaluate", "--train", "a.npz", "--test", "a.npz", "--preset", preset)
    assert (run.returncode, run.stderr) == (0, "")
    assert ("Nothing in a.npz is left" if 1 in rows else "1 of 1 digit misread") in run.stdout


def test_scores_match_scikit_learns(recognizer, mnist_test):
    digits = mnist_test[:2000]
    result = evaluate(recognizer, digits)
    assert np.array_equal(result.confusion, confusion_matrix(digits.labels, result.answers))
    assert result.precision == pytest.approx(precision_score(digits.labels, result.answers, average=None))
    assert result.recall == pytest.approx(recall_score(digits.labels, result.answers, average=None))
    wrong = np.flatnonzero(result.answers != digits.labels)[0]
    misread = result.items(digits.labels[wrong], result.answers[wrong])
    assert np.array_equal(misread.glyphs[0], digits.glyphs[wrong])


def test_one_changed_pixel_makes_a_digit_unseen(mnist_test):
    changed = mnist_test.glyphs[:1] ^ (128 * np.eye(784, dtype=np.uint8)).reshape(-1, 28, 28)
    assert not seen_in(mnist_test.glyphs, changed).any()
    assert seen_in(mnist_test.glyphs, mnist_test.glyphs[::-7]).all()


def test_predict_writes_a_kaggle_submission(eigendigit, kaggle, tmp_path):
    run = eigendigit("predict", "test.csv", "--train", "train.csv", "-o", "out.csv")
    assert (run.returncode, run.stderr) == (0, "")
    assert "1,000 digits from train.csv" in run.stdout
    header, *rows = (tmp_path / "out.csv").read_text().splitlines()
    numbers, labels = np.loadtxt(rows, int, delimiter=",").T
    assert (header, numbers.tolist()) == ("ImageId,Label", list(range(1, 101)))
    assert (labels == kaggle).mean() > 0.9


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["-o", "out.csv", "--preset", "classic"], "100 of its 100 digits"),
        (["-o", "out.csv", "--train", "test.csv"], "no label column"),
        (["-o", "./test.csv", "--train", "train.csv"], "an input too"),
        (["-o", "train.csv", "--train", "train.csv"], "an input too"),
        (["-o", "nowhere/out.csv"], "no folder"),
        (["-o", "."], "not an ordinary file"),
    ],
)
def test_a_refused_prediction_changes_no_file(arguments, cause, eigendigit, kaggle, tmp_path):
    (tmp_path / "out.csv").write_text("an earlier submission")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    assert_refused(eigendigit("predict", "test.csv", *arguments), cause)
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_export_writes_the_chosen_model_and_never_over_its_data(eigendigit, mnist_test, tmp_path):
    x, y = mnist_test.glyphs, mnist_test.labels
    np.savez(tmp_path / "a.npz", x_train=x[:200], y_train=y[:200], x_test=x[190:250], y_test=y[190:250])
    data = "--train", "a.npz", "--test", "a.npz"
    assert_refused(eigendigit("export", "-o", "a.npz", *data), "an input too")
    run = eigendigit("export", "-o", "out.npz", *data, "--preset", "classic", "--components", 12, "-k", 3)
    assert "Left out 10 test digits" in run.stdout
    with np.load(tmp_path / "out.npz") as model:
        assert (model["k"], model["eigenimages"].shape) == (3, (12, 28, 28))
        assert np.array_equal(model["test_labels"], y[200:250])
        scores = (x[:200].reshape(-1, 784) - model["mean"]) @ model["components"].T
        assert np.allclose(model["scores"], scores, atol=0.01)


def test_a_taught_drawing_reads_right_and_is_no_longer_scored(eigendigit, recognizer, tmp_path):
    (tmp_path / "x.jsonl").write_text(json.dumps(CROSS))
    assert "Taught 1 new digit." in eigendigit("teach", "x.jsonl").stdout
    report = json.loads(eigendigit("read", "x.jsonl", "--json").stdout)
    assert (report["text"], report["digits"][0]["neighbours"][0]["origin"]) == ("7", "taught")
    assert json.loads(eigendigit("evaluate", "--test", "x.jsonl", "--json").stdout)["seen"] == 1


def test_teach_takes_any_data_and_adds_all_of_it_or_none(eigendigit, kaggle, tmp_path):
    (tmp_path / "x.jsonl").write_text(json.dumps(CROSS) + '\n{"label": 1, "strokes": []}')
    assert_refused(eigendigit("teach", "train.csv", "x.jsonl"), "x.jsonl, line 2: there is no ink")
    assert len(taught.load().digits) == 0
    assert eigendigit("teach", "train.csv").returncode == 0
    assert len(taught.load().digits) == 1000


def test_damaged_taught_digits_are_reported_and_reading_goes_on(eigendigit, recognizer, tmp_path):
    (tmp_path / "1.jsonl").write_text('{"label": 1, "strokes": [[[0, 0], [0, 9]]]}')
    store.path().parent.mkdir(parents=True)
    store.path().write_text("damaged")
    assert_refused(eigendigit("teach", "1.jsonl"), "damaged")
    run = eigendigit("read", "1.jsonl")
    assert run.stdout == "1\n"
    assert str(store.path()) in run.stderr
    assert store.path().read_text() == "damaged"


@pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's resource limits")
@pytest.mark.parametrize(
    ("name", "start", "piece", "times"),
    [
        ("rows.csv.gz", b"", (b"0," * 784 + b"0\n") * 10_000, 150),
        ("lines.csv.gz", b"0," * 784 + b"0", b"\n" * 10_000_000, 300),
        ("line.csv.gz", b"", b"0," * 5_000_000, 300),
        ("images-idx3.gz", b"\0\0\x08\x03\x7f\0\0\0\0\0\0\x1c\0\0\0\x1c", bytes(10_000_000), 300),
    ],
    ids=range(4),
)
def test_data_past_a_limit_is_refused_within_a_cap_on_memory_and_time(name, start, piece, times, tmp_path):
    import resource

    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (1_500_000_000,) * 2)
        resource.setrlimit(resource.RLIMIT_CPU, (30, 30))

    (tmp_path / name).write_bytes(gzip.compress(start) + gzip.compress(piece) * times)
    command = [sys.executable, ROOT / "main.py", "evaluate", "--test", tmp_path / name]
    environment = {**os.environ, "OPENBLAS_NUM_THREADS": "1"}
    assert_refused(
        subprocess.run(command, capture_output=True, text=True, preexec_fn=cap, env=environment), "limit"
    )
