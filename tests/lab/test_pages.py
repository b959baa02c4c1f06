import csv
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from PIL import ImageQt
from PySide6.QtCore import QPoint, QRect, QSize, Qt
from PySide6.QtWidgets import QFileDialog
from sklearn.decomposition import PCA
from sklearn.neighbors import KNeighborsClassifier

from gui.lab.data_menu import TAUGHT, DataMenu
from gui.lab.plot import around
from gui.lab.submission import SubmissionDialog
from gui.session import DataSet
from gui.theme import use_large_text
from model.glyphs.digits import NO_DIGIT, Digits, Origin
from model.lab.curves import QUANTITIES, trace
from model.lab.evaluate import evaluate
from model.presets import CLASSIC, DIRECTIONS, LEARNED
from model.storage.files import ROOT
from scripts.hand import wait_until, write

LEFT = Qt.MouseButton.LeftButton


def settle(qtbot, session):
    qtbot.waitUntil(
        lambda: bool(session.recognizer) and not (session.training.running or session.fitting.running),
        timeout=60_000,
    )


def finish(qtbot, page):
    qtbot.waitUntil(lambda: page.has_result and not page.task.running, timeout=60_000)
    qtbot.wait(30)
    page.grab()


def click(qtbot, plot, x, y):
    qtbot.mouseClick(plot.viewport(), LEFT, pos=plot.pixel(x, y).toPoint())


def test_starting_the_window_imports_no_page():
    code = "import sys, gui.window; print({'numpy', 'pyqtgraph', 'gui.lab.page'} & {*sys.modules})"
    assert subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True).strip() == "set()"


@pytest.mark.parametrize(
    ("title", "rows"),
    [("Components", None), ("Map", 500), ("Evaluate", 10), ("Tune", 36), ("Compare", 3), ("Curves", 64)],
)
def test_a_page_exports_its_result_and_drops_it_when_the_data_changes(
    window, open_page, qtbot, tmp_path, mnist_train, title, rows
):
    page = open_page(title)
    page.export_csv(tmp_path / "page.csv")
    qtbot.waitUntil((tmp_path / "page.csv").exists)
    with (tmp_path / "page.csv").open() as file:
        assert len(list(csv.DictReader(file))) == (rows or len(window.session.space.pca.variances))
    assert window.size().toTuple() == (1280, 720)
    window.session.set_training_data(DataSet("other.csv", mnist_train[500:700]))
    assert not page.has_result
    settle(qtbot, window.session)


@pytest.mark.parametrize("rows", [[0], [0] * 6, [0, 1, 2]])
def test_every_page_copes_with_tiny_data(window, open_page, qtbot, mnist_train, rows):
    window.session.set_training_data(DataSet("tiny.csv", mnist_train[np.array(rows)]))
    settle(qtbot, window.session)
    for title in "Components", "Evaluate", "Compare", "Map":
        page = open_page(title)
    page.method.setCurrentText("LDA")
    finish(qtbot, page)
    assert page.cloud.map.points.shape == (2, len(rows))


def test_the_cut_links_count_share_and_the_model(window, open_page, qtbot):
    page, session = open_page("Components"), window.session
    view, start = page.scree.viewport(), page.scree.pixel(session.recognizer.components, 30).toPoint()
    end = page.scree.pixel(20, 30).toPoint()
    qtbot.mouseMove(view, start)
    qtbot.mousePress(view, LEFT, pos=start)
    for point in start - QPoint(10, 0), end:
        qtbot.wait(30)
        qtbot.mouseMove(view, point)
    qtbot.mouseRelease(view, LEFT, pos=end)
    assert window.controls.components.box.value() == session.settings.components == 20
    assert page.share.value() == pytest.approx(100 * session.space.pca.shares[:20].sum(), abs=0.06)
    page.share.setValue(95)
    settle(qtbot, session)
    assert (
        window.controls.components.box.value() == page.scree.cut.value() == session.recognizer.components > 20
    )


def test_the_rebuilt_digit_follows_the_cut_and_is_exact_with_all_of_classic(window, open_page, mnist_train):
    window.session.set_training_data(DataSet("own.csv", mnist_train[:900]))
    window.session.set_preset(CLASSIC)
    page, glyph = open_page("Components"), mnist_train.glyphs[0]
    page.share.setValue(100)
    assert np.array_equal(page.rebuilt.glyphs["784 kept"], glyph)
    window.controls.components.box.setValue(2)
    assert list(page.rebuilt.glyphs) == ["mean", "1", "2 kept", "original"]
    pca = PCA(2, svd_solver="full").fit(mnist_train.glyphs[:900].reshape(900, -1))
    expected = pca.inverse_transform(pca.transform(glyph.reshape(1, -1))).clip(0, 255)
    assert page.rebuilt.glyphs["2 kept"].ravel() == pytest.approx(expected[0], abs=1)


def test_the_maps_axes_have_one_scale_at_any_zoom_and_size(window, open_page, qtbot):
    page = open_page("Map")
    page.up.setValue(60)
    finish(qtbot, page)
    for key, size in (Qt.Key.Key_Plus, (1100, 700)), (Qt.Key.Key_Minus, (1500, 600)):
        window.resize(*size)
        for _ in range(60):
            qtbot.keyClick(page.cloud, key)
            view = page.cloud.to_pixels()
            assert view.m11() == pytest.approx(-view.m22(), rel=0.01)


def test_the_map_marks_the_drawing_and_shows_the_digit_under_the_mouse(window, open_page, qtbot, mnist_test):
    session = window.session
    session.show_glyph(mnist_test.glyphs[0], 7)
    qtbot.waitUntil(lambda: session.verdict is not None)
    cloud = open_page("Map").cloud
    assert len(cloud.marked) == 1 + session.settings.k
    point = int(cloud.map.points[0].argmax())
    qtbot.mouseMove(cloud.viewport(), cloud.pixel(*cloud.map.points[:, point]).toPoint())
    assert cloud.under_mouse == point
    glyph = session.space.digits.glyphs[cloud.map.rows[point]]
    click(qtbot, cloud, *cloud.map.points[:, point])
    qtbot.waitUntil(lambda: bool(session.verdict and np.array_equal(session.verdict.glyph, glyph)))


def test_a_cell_opens_its_misread_digits_and_one_of_them_opens_on_the_draw_page(window, open_page, qtbot):
    page, session = open_page("Evaluate"), window.session
    wrong = page.result.confusion * (1 - np.eye(10, dtype=int))
    truth, answer = divmod(int(wrong.argmax()), 10)
    click(qtbot, page.matrix, answer + 0.5, truth + 0.5)
    assert page.gallery.captions.stringList() == [f"{truth} → {answer}"] * wrong.max()
    first = page.gallery.captions.index(0)
    qtbot.waitUntil(lambda: page.gallery.visualRect(first).isValid())
    for press in qtbot.mouseClick, qtbot.mouseDClick:
        press(page.gallery.viewport(), LEFT, pos=page.gallery.visualRect(first).center())
    qtbot.waitUntil(lambda: session.verdict is not None)
    assert window.tabs.currentIndex() == 0
    assert session.verdict.label == answer


def test_evaluate_follows_the_settings(window, open_page, qtbot, mnist_test):
    page, session = open_page("Evaluate"), window.session
    before = page.result.accuracy
    session.apply(replace(session.settings, components=1))
    assert not page.has_result
    finish(qtbot, page)
    assert page.scores.accuracy.text() == f"{evaluate(session.recognizer, mnist_test[:300]).accuracy:.2%}"
    assert page.result.accuracy < before


def test_one_click_applies_the_best_cell_and_the_heat_map_stays(window, open_page, qtbot):
    page = open_page("Tune")
    page.apply_best.click()
    settle(qtbot, window.session)
    assert window.session.recognizer.settings == page.result.settings_at(*page.result.best_cell)
    assert page.has_result
    qtbot.keyClick(page.heat_map, Qt.Key.Key_Down)
    page.apply_chosen.click()
    assert (window.session.settings.components, window.session.settings.k) == (5, 2)


def test_cancelled_tuning_offers_nothing_to_apply(open_page, qtbot):
    page = open_page("Tune")
    page.components[1].setValue(700)
    page.run.click()
    qtbot.waitUntil(lambda: page.has_result, timeout=30_000)
    page.strip.cancel.click()
    assert not page.task.running
    assert not page.apply_best.isEnabled()


def test_chosen_data_is_used_and_shown_and_bad_data_changes_nothing(window, qtbot, small_data, mnist_train):
    menu, session = DataMenu(window, window.session, "train"), window.session
    menu.load(str(small_data))
    qtbot.waitUntil(lambda: session.training_data.spec == str(small_data), timeout=30_000)
    assert menu.sheet.isVisible()
    assert [count for count, _ in menu.sheet.rows.samples] == np.bincount(mnist_train.labels[:400]).tolist()
    menu.load(str(small_data.with_name("absent.csv")))
    qtbot.waitUntil(lambda: "absent.csv" in menu.sheet.strip.problem.text())
    settle(qtbot, session)
    assert len(session.recognizer.space.digits) == 400


def test_taught_digits_as_test_data_follow_the_teaching(window, open_page, qtbot, mnist_test):
    session, taught = window.session, Digits.of(mnist_test.glyphs[:5], mnist_test.labels[:5], Origin.TAUGHT)
    session.set_training_data(None)
    session.set_test_data(DataSet(TAUGHT, taught[:2]))
    session.set_taught(taught)
    result = open_page("Evaluate").result
    assert (result.count, result.seen) == (5, 0)


def test_non_digits_are_on_the_map_and_the_sample_sheet_and_open_on_the_draw_page(window, open_page, qtbot):
    session = window.session
    session.set_training_data(None)
    settle(qtbot, session)
    others = np.flatnonzero(session.space.digits.labels == NO_DIGIT)
    menu = DataMenu(window, session, "train")
    menu.show_sheet()
    qtbot.waitUntil(lambda: bool(menu.sheet.rows.samples), timeout=60_000)
    assert menu.sheet.rows.accessibleDescription().endswith(f"?: {len(others)}")
    page = open_page("Map")
    before = page.cloud.grab().toImage()
    page.legend[NO_DIGIT].click()
    assert page.cloud.grab().toImage() != before
    page.cloud.opened.emit(session.space.digits.glyphs[others[0]], NO_DIGIT)
    qtbot.waitUntil(lambda: session.verdict is not None, timeout=30_000)
    assert "True label ?" in window.draw.result.remarks.lines
    window.grab()


def test_the_submission_is_that_of_the_command(window, qtbot, small_data, eigendigit, tmp_path, monkeypatch):
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(tmp_path / "window.csv"), ""))
    dialog = SubmissionDialog(window, window.session)
    dialog.test.setText(str(small_data))
    dialog.train.setText(str(small_data))
    with qtbot.waitSignal(dialog.task.finished, timeout=30_000):
        dialog.write.click()
    eigendigit("predict", small_data, "--train", small_data, "-o", "command.csv")
    assert (tmp_path / "window.csv").read_text() == (tmp_path / "command.csv").read_text()
    assert "Wrote 200 labels" in dialog.strip.status.text()


def test_retry_takes_the_corrected_field_after_an_error_that_is_shown_whole(
    window, qtbot, small_data, mnist_train, tmp_path, monkeypatch
):
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(tmp_path / "out.csv"), ""))
    np.savez(tmp_path / "seen.npz", x_test=mnist_train.glyphs[1000:1030])
    dialog = SubmissionDialog(window, window.session)
    dialog.show()
    dialog.test.setText(str(tmp_path / "seen.npz"))
    dialog.train.clear()
    with qtbot.waitSignal(dialog.task.failed, timeout=120_000):
        dialog.write.click()
    problem = dialog.strip.problem
    assert "Train on" in problem.text()
    assert "--train" not in problem.text()
    qtbot.waitUntil(
        lambda: problem.visibleRegion().boundingRect().height() >= problem.heightForWidth(problem.width())
    )
    height = dialog.height()
    dialog.train.setText(str(small_data))
    with qtbot.waitSignal(dialog.task.finished, timeout=30_000):
        dialog.strip.retry.click()
    assert dialog.height() <= height
    assert len((tmp_path / "out.csv").read_text().splitlines()) == 31


def test_retry_tunes_with_the_controls_as_they_are_now(open_page, qtbot):
    page = open_page("Tune")
    page.run.click()
    page.strip.cancel.click()
    page.ks[1].setValue(1)
    page.strip.retry.click()
    finish(qtbot, page)
    assert {k for _, k, *_ in list(page.table())[1:]} == {1}


def test_the_draw_pages_keys_and_menu_entries_work_only_there(window, open_page, qtbot):
    window.activateWindow()
    qtbot.waitUntil(window.isActiveWindow)
    write(window.draw.canvas, "4")
    drawing = window.draw.history.current
    for title in "Components", "Map", "Evaluate":
        open_page(title)
    assert window.isActiveWindow()
    control = Qt.KeyboardModifier.ControlModifier
    for key in [Qt.Key.Key_Backspace], [Qt.Key.Key_Delete], [Qt.Key.Key_Z, control], [Qt.Key.Key_E]:
        qtbot.keyClick(window, *key)
    window.draw.commands.clear.trigger()
    assert (window.draw.history.current, window.draw.canvas.erasing) == (drawing, False)
    window.show_draw_page()
    qtbot.keyClick(window, Qt.Key.Key_Backspace)
    assert window.draw.history.current == ()


def test_a_refused_test_digit_also_shows_the_digit_that_evaluate_lists(window, open_page, qtbot):
    window.session.set_training_data(None)
    settle(qtbot, window.session)
    digits = window.session.space.digits
    # Not quite a copy, which would be left out.
    letter = digits[digits.labels == NO_DIGIT].glyphs[:1] ^ 1
    guess = int(window.session.recognizer.classify(letter)[0])
    truth = (guess + 1) % 10
    window.session.set_test_data(DataSet("letter.csv", Digits.of(letter, [truth], Origin.FILE)))
    page = open_page("Evaluate")
    assert page.gallery.captions.stringList() == [f"{truth} → {guess}"]
    page.stepper.open.click()
    qtbot.waitUntil(lambda: window.draw.result.answer.text() == "?")
    assert window.draw.result.remarks.lines[:2] == ["Not a digit", f"Best guess: {guess}"]


def test_the_scree_plots_bars_read_truly_on_the_axis_beside_them(window, open_page):
    scree = open_page("Components").scree
    heights, names = zip(*scree.ticks()[:3], strict=True)
    read = np.interp(scree.bar_height(0), heights, [float(name[:-1]) for name in names])
    assert read == pytest.approx(100 * window.session.space.pca.shares[0])


def test_curves_overlay_presets_and_a_click_chooses_k_without_measuring_again(window, open_page, qtbot):
    page, session = open_page("Curves"), window.session
    assert [line.name for line in page.lines.lines] == [
        f"{preset}, {digits}" for preset in ("classic", "directions") for digits in ("held out", "training")
    ]
    assert not page.presets[LEARNED].isEnabled()
    before = page.result
    click(qtbot, page.lines, 20, 1)
    assert session.settings.k == page.lines.in_use == 20
    assert page.result is before
    page.presets[CLASSIC].click()
    for place, quantity in enumerate(QUANTITIES.values()):
        page.against.setCurrentIndex(place)
        finish(qtbot, page)
        expected = trace(quantity, session.space, session.settings, session.test_data.digits)
        assert [line.errors for line in page.lines.lines] == [c.error_rates.tolist() for c in expected]
    assert not page.hint.isVisible()
    session.set_test_data(None)
    finish(qtbot, page)
    assert page.hint.isVisible()
    page.presets[DIRECTIONS].click()
    assert not page.has_result


def test_the_regions_follow_k_the_view_and_the_legend(window, open_page, qtbot):
    window.session.set_preset(CLASSIC)
    page = open_page("Map")
    cloud = page.cloud

    def assert_those_of_scikit_learn(k, dots=slice(None), weights="uniform"):
        def ready():
            return cloud.shaded_k == k and cloud.shading.extent == cloud.box.viewRect()

        wait_until(ready)
        winners, extent = cloud.shading.winners, cloud.shading.extent
        rows, columns = np.random.default_rng(0).integers(winners.shape, size=(300, 2)).T
        xs = extent.left() + (columns + 0.5) / winners.shape[1] * extent.width()
        ys = extent.bottom() - (rows + 0.5) / winners.shape[0] * extent.height()
        knn = KNeighborsClassifier(k, weights=weights).fit(cloud.map.points.T[dots], cloud.map.labels[dots])
        assert np.array_equal(winners[rows, columns], knn.predict(np.stack([xs, ys], 1)))

    page.regions.click()
    for k in 1, 15, 60:
        window.controls.k.box.setValue(k)
        assert_those_of_scikit_learn(k)
    assert "two dimensions" in page.charts()[0].caption
    qtbot.keyClick(cloud, Qt.Key.Key_Plus)
    assert_those_of_scikit_learn(60)
    page.legend[1].click()
    assert_those_of_scikit_learn(60, cloud.map.labels != 1)
    equal = cloud.shading
    window.controls.vote.setCurrentText("weighted")
    wait_until(lambda: cloud.shading is not equal)
    assert_those_of_scikit_learn(60, cloud.map.labels != 1, "distance")
    page.regions.click()
    assert cloud.shading is None
    settle(qtbot, window.session)


def test_few_dots_are_thumbnails(open_page):
    cloud = open_page("Map").cloud
    point = int(cloud.map.points[0].argmax())
    x, y = cloud.map.points[:, point].tolist()
    cloud.box.setRange(xRange=(x - 3, x + 3), yRange=(y - 3, y + 3))
    picture = ImageQt.fromqpixmap(cloud.grab(around(cloud.pixel(x, y), 18).toRect())).convert("L")
    glyph = cloud.map.space.digits.glyphs[cloud.map.rows[point]]
    assert abs(np.corrcoef(np.ravel(picture.resize((28, 28))), glyph.ravel())[0, 1]) > 0.8


def test_misread_and_taught_digits_are_highlighted_and_open(window, open_page, qtbot, mnist_test):
    page, session = open_page("Map"), window.session
    page.highlighted.setCurrentText("misread")
    wait_until(lambda: page.cloud.highlight)
    result, highlight = evaluate(session.recognizer, mnist_test[:300]), page.cloud.highlight
    assert np.array_equal(
        highlight.digits.glyphs, result.digits.glyphs[result.answers != result.digits.labels]
    )
    click(qtbot, page.cloud, *highlight.points[:, 0])
    wait_until(lambda: session.verdict and np.array_equal(session.verdict.glyph, highlight.digits.glyphs[0]))
    page.highlighted.setCurrentText("taught")
    session.set_training_data(None)
    session.set_taught(Digits.of(mnist_test.glyphs[:5], mnist_test.labels[:5], Origin.TAUGHT))
    assert np.array_equal(open_page("Map").cloud.highlight.digits.glyphs, mnist_test.glyphs[:5])


@pytest.mark.needs("openTSNE")
def test_tsne_marks_the_drawing_and_can_be_cancelled(window, open_page, qtbot):
    write(window.draw.canvas, "0")
    page = open_page("Map")
    page.sample.setCurrentText("200")
    page.method.setCurrentText("t-SNE")
    page.strip.cancel.click()
    assert not (page.has_result or page.task.running)
    page.strip.retry.click()
    finish(qtbot, page)
    plane = page.cloud.map
    assert plane.labels[np.hypot(*(plane.points.T - page.cloud.marked[0]).T).argmin()] == 0


def test_without_its_library_the_map_says_that_tsne_is_left_out(open_page, monkeypatch):
    monkeypatch.setitem(sys.modules, "openTSNE", None)
    page = open_page("Map")
    page.method.setCurrentText("t-SNE")
    assert not page.has_result
    assert "t-SNE is not part of this copy" in page.notice.text()


def test_an_empty_box_shows_in_the_dark_and_large_text_cuts_no_score_off(window, open_page):
    try:
        window.session.set_theme("dark")
        use_large_text(True)
        window.resize(1024, 640)
        box = open_page("Map").regions
        picture = window.grab(QRect(box.mapTo(window, QPoint()), QSize(14, box.height())))
        assert np.ptp(ImageQt.fromqpixmap(picture).convert("L")) > 60
        table = open_page("Evaluate").scores.table
        header = table.horizontalHeader()
        assert header.length() <= table.viewport().width()
        assert header.sectionSize(0) >= table.fontMetrics().horizontalAdvance("Digit")
    finally:
        use_large_text(False)
        window.session.set_theme("light")
