"""Evaluating on one labelled file, on an archive, and on a class's drawings."""

import csv
import json
import zipfile

import numpy as np
import pytest

from model.data import taught
from model.data.data_set import DataSet
from model.data.source import load_digits, load_with_test, own_test_set
from model.errors import InputError
from model.lab.submission import write_submission

ONE, SEVEN = [[[0, 0], [0, 90]]], [[[10, 12], [80, 10], [40, 120]]]


def table(digits, labelled=True):
    rows = np.column_stack([digits.labels, digits.glyphs.reshape(-1, 784)])[:, not labelled :]
    header = ["label", *(f"pixel{number}" for number in range(784))][not labelled :]
    return "".join(",".join(map(str, row)) + "\n" for row in [header, *rows.tolist()])


def pack(path, members, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(path, "w", method) as archive:
        for name, text in members.items():
            archive.writestr(name, text)
    return str(path)


def rows_of(path):
    return list(csv.DictReader(path.read_text("utf-8").splitlines()))


@pytest.mark.parametrize(("count", "share"), [(1000, 0.2), (333, 0.05), (40, 0.5), (25, 0.001), (25, 0.99)])
def test_holding_out_takes_that_share_of_each_label_and_the_same_each_time(count, share, mnist_test):
    data = DataSet("a.csv", mnist_test[:count])
    rest = data.hold_out(share)
    numbers = rest.places.numbers, rest.test.places.numbers
    assert sorted(np.concatenate(numbers)) == [*range(1, count + 1)]
    assert np.array_equal(rest.test.digits.glyphs, data.digits.glyphs[numbers[1] - 1])
    assert np.array_equal(data.hold_out(share).test.places.numbers, numbers[1])
    whole, held = (np.bincount(each.digits.labels, minlength=10) for each in (data, rest.test))
    assert np.abs(held - share * whole).max() <= 1
    assert set(rest.digits.labels) == set(data.digits.labels)
    assert held.sum() == np.clip(round(share * count), 1, count - np.count_nonzero(whole))


def test_one_labelled_file_gives_a_confusion_matrix_and_its_misread_digits(eigendigit, mnist_test, tmp_path):
    (tmp_path / "a.csv").write_text(table(mnist_test[:500]))
    options = "--train", "a.csv", "--preset", "classic", "-k", 1
    report = json.loads(
        eigendigit("evaluate", *options, "--hold-out", "20%", "--json", "--misread", "m.csv").stdout
    )
    assert (report["count"], report["seen"], report["tested_on"]) == (100, 0, "20% of a.csv")
    assert report["trained_on"] == "400 digits from a.csv"
    misread = rows_of(tmp_path / "m.csv")
    assert 0 < len(misread) == report["errors"] < 30
    for row in misread:
        assert int(row["label"]) == mnist_test.labels[int(row["number"]) - 1] != int(row["read as"])
        assert (row["file"], row["neighbours"]) == ("a.csv", row["read as"])
    assert "add --hold-out" in eigendigit("evaluate", *options).stdout


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--hold-out", "0.2"], "from --train DATA"),
        (["--hold-out", "0.2", "--train", "a.csv", "--test", "mnist"], "no --test"),
        (["--hold-out", "20", "--train", "a.csv"], "between 0 and 1"),
        (["--hold-out", "0.5", "--train", "a.csv"], "no label has two digits"),
        (["--train", "a.csv", "--misread", "a.csv"], "an input too"),
        (["--csv", "b.csv", "--misread", "./b.csv"], "a file of their own"),
    ],
)
def test_options_that_cannot_work_are_refused(arguments, cause, eigendigit, mnist_test, tmp_path):
    (tmp_path / "a.csv").write_text(table(mnist_test[:3]))
    run = eigendigit("evaluate", *arguments)
    assert (run.returncode, run.stdout) == (2, "")
    assert cause in run.stderr


def test_kaggles_archive_is_both_the_training_data_and_the_questions(eigendigit, mnist_test, tmp_path):
    members = {"sample_submission.csv": "ImageId,Label\n1,0\n", "test.csv": table(mnist_test[500:550], False)}
    path = pack(tmp_path / "digit-recognizer.zip", members | {"train.csv": table(mnist_test[:500])})
    assert eigendigit("predict", path, "--train", path, "-o", "out.csv").returncode == 0
    answers = [int(row["Label"]) for row in rows_of(tmp_path / "out.csv")]
    assert (answers == mnist_test.labels[500:550]).mean() > 0.85
    assert not own_test_set(path)
    with pytest.raises(InputError, match=r"\.zip, test\.csv, line 1: there is no label column"):
        load_digits(path, "test")


def test_a_fault_in_the_questions_stops_a_long_training(tmp_path):
    def endless(progress, digits):
        while True:
            progress(0, "")

    (tmp_path / "a.csv").write_text("name,age\nAda,36\n")
    with pytest.raises(InputError, match="2 columns"):
        write_submission(str(tmp_path / "a.csv"), None, endless, tmp_path / "out.csv")


def test_an_archive_that_is_unclear_or_too_large_is_refused(mnist_test, tmp_path, monkeypatch):
    text, path = table(mnist_test[:5]), tmp_path / "a.zip"
    with pytest.raises(InputError, match=r"could be in 'a\.csv', 'b\.csv'"):
        load_digits(pack(path, {"a.csv": text, "b.csv": text}), "train")
    with pytest.raises(InputError, match="unusual compression"):
        load_digits(pack(path, {"a.csv": text}, zipfile.ZIP_BZIP2), "train")
    monkeypatch.setattr("model.data.packed.MAX_UNPACKED", len(text) - 1)
    with pytest.raises(InputError, match="unpacks to more than the limit"):
        load_digits(pack(path, {"a.csv": text}), "train")


@pytest.mark.parametrize("name", ["a.npz", "a.zip", "folder"])
def test_data_that_holds_a_test_set_is_tested_on_it(name, eigendigit, mnist_test, tmp_path):
    train, test = mnist_test[:100], mnist_test[100:130]
    np.savez(
        tmp_path / "a.npz", X_train=train.glyphs, y_train=train.labels, X_test=test.glyphs, y_test=test.labels
    )
    members = {
        "mnist_train.csv": table(train),
        "mnist_test.csv": table(test),
        "__MACOSX/._mnist_test.csv": "",
    }
    with zipfile.ZipFile(pack(tmp_path / "a.zip", members)) as archive:
        archive.extractall(tmp_path / "folder")
    report = json.loads(eigendigit("evaluate", "--train", name, "--preset", "classic", "--json").stdout)
    assert (report["count"], report["tested_on"]) == (30, name)


def test_a_labelled_test_file_beside_the_training_file_is_tested_on(eigendigit, mnist_test, tmp_path):
    (train := tmp_path / "Train.csv").write_text(table(mnist_test[:20]))
    (tmp_path / "Test.csv").write_text(table(mnist_test[20:25], False))
    assert load_with_test(str(train)).test is None
    (tmp_path / "Test.csv").write_text(table(mnist_test[20:25]))
    assert np.array_equal(load_with_test(str(train)).test.digits.labels, mnist_test.labels[20:25])
    printed = eigendigit("evaluate", "--train", "Train.csv", "--preset", "classic").stdout
    assert "beside it" in printed and "on Test.csv" in printed and " of 5 digits" in printed


def test_all_the_faulty_files_of_a_class_are_named_at_once(tmp_path):
    good = json.dumps({"label": 1, "strokes": ONE})
    for name, text in {"ada": good, "ben": "", "cy": f"{good}\n{good[:20]}", "di": good}.items():
        (tmp_path / f"{name}.jsonl").write_text(text)
    with pytest.raises(
        InputError, match=r"^2 of the 4 files.*\n.*ben.jsonl: the file is empty\n.*cy.jsonl, line 2"
    ):
        load_digits(str(tmp_path), "test")


def test_each_file_in_a_folder_of_drawings_gets_a_score(eigendigit, recognizer, tmp_path):
    files = {
        "=b 10.jsonl": [(1, ONE), (4, SEVEN), (7, [])],
        "=b 2.JSON": [(7, SEVEN)],
        "é/c.jsonl": [(1, ONE)],
    }
    (tmp_path / "class" / "é").mkdir(parents=True)
    (tmp_path / "class" / "screenshot.png").touch()
    for name, drawings in files.items():
        lines = (json.dumps({"label": label, "strokes": strokes}) for label, strokes in drawings)
        (tmp_path / "class" / name).write_text("\n".join(lines))
    assert eigendigit("teach", "class/é").returncode == 0
    assert taught.load().digits.labels.tolist() == [1]

    report = json.loads(eigendigit("evaluate", "--test", "class", "--json", "--misread", "m.csv").stdout)
    assert report["files"] == [
        {"file": "=b 2.JSON", "count": 1, "errors": 0, "seen": 0, "accuracy": 1},
        {"file": "=b 10.jsonl", "count": 2, "errors": 2, "seen": 1, "accuracy": 0},
        {"file": "é/c.jsonl", "count": 0, "errors": 0, "seen": 1, "accuracy": None},
    ]
    misread = [list(row.values())[:4] for row in rows_of(tmp_path / "m.csv")]
    assert misread == [["'=b 10.jsonl", "2", "4", "7"], ["'=b 10.jsonl", "3", "7", "no ink"]]
    lines = eigendigit("evaluate", "--test", "class").stdout.splitlines()
    assert lines[-3].split() == ["=b", "2.JSON", "1", "0", "100.00%"]
