"""The Evaluate page with a user's own data."""

import csv
import json
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtWidgets import QFileDialog

from gui.lab.data_menu import DataMenu
from gui.lab.pages import PAGES
from model.data.data_set import DataSet
from model.presets import CLASSIC
from scripts.hand import settle, wait_until

ONE, SEVEN = [[[0, 0], [0, 90]]], [[[10, 12], [80, 10], [40, 120]]]


@pytest.fixture
def window(launch, mnist_train, mnist_test):
    window = launch(mnist_train[:200])
    window.session.set_test_data(DataSet("test.csv", mnist_test[:300]))
    return window


@pytest.fixture
def page(window):
    window.tabs.setCurrentIndex(1 + PAGES.index("Evaluate"))
    tab = window.tabs.currentWidget()
    wait_until(lambda: tab.page and tab.page.has_result)
    settle(window)
    return tab.page


def load(window, part, path):
    menu = DataMenu(window, window.session, part)
    menu.load(str(path))
    settle(window)
    menu.sheet.close()


def save(monkeypatch, window, control, path):
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(path), ""))
    control()
    settle(window)
    return list(csv.DictReader(path.read_text("utf-8").splitlines()))


def test_next_and_back_show_each_misread_digit_with_the_neighbours_in_the_exported_list(
    window, page, mnist_test, tmp_path, monkeypatch
):
    rows, stepper = save(monkeypatch, window, page.export_list.click, tmp_path / "a.csv"), page.stepper
    assert len(rows) == page.result.errors > 3
    assert not stepper.back.isEnabled()
    for row in rows:
        settle(window)
        assert np.array_equal(*stepper.digit.glyphs.values(), mnist_test.glyphs[int(row["number"]) - 1])
        tie = ", the lower digit of a tie" * bool(page.result.tied[int(row["number"]) - 1])
        assert f"read as {row['read as']}{tie}. Number {row['number']} in test.csv" in stepper.words.text()
        assert [caption[0] for caption in stepper.neighbours.captions.stringList()] == row[
            "neighbours"
        ].split()
        assert stepper.next.isEnabled() == (row is not rows[-1])
        stepper.next.click()
    stepper.back.click()
    settle(window)
    assert stepper.words.text().startswith(f"{len(rows) - 1} of {len(rows)}:")


def test_a_mistake_that_was_a_tie_says_so(window, page):
    window.session.set_preset(CLASSIC)
    settle(window)
    result = page.result
    tied = [each.tied for each in window.session.recognizer.explain(result.digits.glyphs[result.misread])]
    assert [caption.endswith("tie") for caption in page.gallery.captions.stringList()] == tied
    assert f" {sum(tied)} of those had a tied vote." in page.scores.summary.text()
    page.gallery.setCurrentIndex(page.gallery.captions.index(tied.index(True)))
    settle(window)
    assert "the lower digit of a tie" in page.stepper.words.text()
    window.controls.vote.setCurrentText("weighted")
    settle(window)
    assert page.result.ties == 0
    assert "Before, with equal vote" in page.scores.before.text()


def test_the_previous_score_stays_beside_the_new_while_the_test_data_is_the_same(window, page, mnist_test):
    session, scores = window.session, page.scores
    assert not scores.before.isVisible()
    before = scores.accuracy.text()
    session.apply(replace(session.settings, components=2))
    settle(window)
    assert scores.before.isVisible()
    assert scores.before.text().startswith("−")
    assert scores.before.text().endswith(f"Before, with 64 components: {before}.")
    session.set_test_data(DataSet("other.csv", mnist_test[300:400]))
    settle(window)
    assert page.has_result
    assert not scores.before.isVisible()


def test_holding_out_scores_as_the_command_does_and_can_be_taken_back(
    window, page, eigendigit, mnist_train, tmp_path
):
    session, menu, digits = window.session, page.findChild(DataMenu), mnist_train[:200]
    np.savez(tmp_path / "a.npz", x=digits.glyphs, y=digits.labels)
    for choice in menu.hold_outs.actions()[:2]:
        choice.trigger()
        settle(window)
    report = json.loads(eigendigit("evaluate", "--train", "a.npz", "--hold-out", 0.2, "--json").stdout)
    assert (len(session.space.digits), page.result.confusion.tolist()) == (160, report["confusion"])
    assert not page.hint.isVisible()
    menu.actions()[0].trigger()
    settle(window)
    assert (len(session.space.digits), page.result.count) == (200, 10_000)
    assert page.hint.isVisible()


def test_the_training_datas_own_test_set_comes_and_goes_with_it(window, page, mnist_test, tmp_path):
    x, y = mnist_test.glyphs, mnist_test.labels
    np.savez(tmp_path / "both.npz", x_train=x[:50], y_train=y[:50], x_test=x[50:70], y_test=y[50:70])
    np.savez(tmp_path / "one.npz", x=x[:50], y=y[:50])
    load(window, "train", tmp_path / "both.npz")
    assert page.result.count == 20
    load(window, "train", tmp_path / "one.npz")
    assert window.session.test_data is None


@pytest.mark.parametrize("order", [("train", "test"), ("test", "train")])
@pytest.mark.parametrize("counts", [(200, 15), (19, 200)])
def test_transposed_files_come_upright_together_whichever_is_chosen_first(
    order, counts, window, mnist_train, mnist_test, tmp_path
):
    digits = {"train": mnist_train[: counts[0]], "test": mnist_test[: counts[1]]}
    for name, part in zip("ab", order, strict=True):
        np.savez(tmp_path / name, x=digits[part].glyphs.swapaxes(1, 2), y=digits[part].labels)
        load(window, part, tmp_path / f"{name}.npz")
    assert np.array_equal(window.session.space.digits.glyphs, digits["train"].glyphs)
    assert np.array_equal(window.session.test_data.digits.glyphs, digits["test"].glyphs)


def test_digits_unlike_the_models_get_a_cause_and_no_score(window, page, mnist_test, tmp_path):
    np.savez(tmp_path / "a.npz", x=mnist_test.glyphs[:100, ::-1], y=mnist_test.labels[:100])
    load(window, "test", tmp_path / "a.npz")
    assert "mirrored top to bottom" in page.strip.problem.text()
    assert not page.has_result


def test_each_students_file_has_a_score_and_lists_its_misread_digits(window, page, tmp_path, monkeypatch):
    (folder := tmp_path / "class").mkdir()
    for name, drawings in {"a": [(1, ONE), (8, ONE)], "b": [(7, SEVEN), (0, SEVEN), (6, SEVEN)]}.items():
        lines = (json.dumps({"label": label, "strokes": strokes}) for label, strokes in drawings)
        (folder / f"{name}.jsonl").write_text("\n".join(lines))
    load(window, "test", folder)
    table = page.scores.table
    assert table.model().rows == [["a", "1 of 2", "50.00%"], ["b", "2 of 3", "33.33%"]]
    table.selectRow(1)
    assert page.gallery.captions.stringList() == ["0 → 7", "6 → 7"]
    rows = save(monkeypatch, window, lambda: page.export_csv(tmp_path / "a.csv"), tmp_path / "a.csv")
    assert [(row["file"], row["misread"]) for row in rows] == [("a.jsonl", "1"), ("b.jsonl", "2")]
    page.scores.grouping.setCurrentIndex(1)
    assert [row[1] for row in table.model().rows] == list("1100001110")
