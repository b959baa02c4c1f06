from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image, ImageQt
from PySide6.QtGui import QAction, QImage, QPainter
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QApplication, QDialog, QFileDialog, QTextBrowser

from gui.draw.neighbour_cell import cell_size
from gui.lab.figure_menu import FigureMenu
from gui.lab.pages import PAGES
from gui.preferences import Preferences
from gui.session import DataSet
from gui.theme import colours, font, use_large_text
from scripts.hand import settle, write

NAME = "<b>a&b\x01.csv"


def entries(menu, text):
    menu.aboutToShow.emit()
    return [entry for entry in menu.actions() if text in entry.text()]


def file_menu(window):
    return next(menu for menu in window.findChildren(FigureMenu) if menu.parent() is window)


def menu_entry(window, text):
    return next(each for each in window.findChildren(QAction) if each.text().replace("&", "") == text)


def rough(image):
    return np.asarray(image.convert("L").resize((64, 36), Image.Resampling.BOX), float)


@pytest.mark.parametrize("title", ["Draw", *PAGES])
def test_every_chart_is_saved_and_copied_alike_with_its_caption_at_any_size_of_window(
    window, open_page, mnist_train, monkeypatch, tmp_path, title
):
    window.session.set_training_data(DataSet(NAME, mnist_train[:500]))
    write(window.draw.canvas, "4")
    settle(window)
    page = window.draw if title == "Draw" else open_page(title)
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda _, __, name, ___: (str(tmp_path / name), ""))
    menu, before = file_menu(window), page.grab().toImage()
    count = len(entries(menu, "Copy"))
    assert count == (3 if title == "Components" else 1)
    for number in range(count):
        for text in "PNG", "SVG", "Copy":
            entries(menu, text)[number].trigger()
            settle(window)
        (png,), (svg,) = tmp_path.glob("*.png"), tmp_path.glob("*.svg")
        assert png.stem == svg.stem and len(png.stem) > 11
        # Many viewers ignore it, and paint such a line far too thick.
        assert not any(
            group.get("stroke-opacity") != "0" and float(group.get("stroke-width", 1)) > 1
            for group in ElementTree.parse(svg).iterfind(".//*[@vector-effect='non-scaling-stroke']/..")
        )
        with Image.open(png) as saved:
            picture = saved.convert("RGB")
        assert picture.size == (2560, 1440)
        assert rough(picture)[4:-5].std() > 2
        assert (
            ImageQt.fromqimage(QApplication.clipboard().image()).convert("RGB").tobytes() == picture.tobytes()
        )
        texts = ElementTree.parse(svg).iter("{http://www.w3.org/2000/svg}text")
        assert "<b>a&b" in "".join(text.text or "" for text in texts)
        drawn = QImage(2560, 1440, QImage.Format.Format_RGB32)
        with QPainter(drawn) as painter:
            QSvgRenderer(str(svg)).render(painter)
        assert np.abs(rough(ImageQt.fromqimage(drawn)) - rough(picture)).mean() < 1.5
        png.unlink()
        svg.unlink()
    window.notice.hide()
    assert page.grab().toImage() == before
    copied = QApplication.clipboard().image()
    window.resize(1100, 600)
    settle(window)
    entries(menu, "Copy")[-1].trigger()
    settle(window)
    assert QApplication.clipboard().image() == copied


def test_a_page_without_a_result_offers_no_figure(window, open_page, mnist_train):
    assert not entries(file_menu(window), "Copy")
    page = open_page("Tune")
    (stale,) = entries(page.figures, "Copy")
    window.session.set_training_data(DataSet("other.csv", mnist_train[:100]))
    stale.trigger()
    assert "choose the figure again" in window.notice.text.text()
    assert not entries(page.figures, "Copy")
    settle(window)


def test_a_figure_that_cannot_be_written_says_why(window, open_page, monkeypatch, tmp_path):
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(tmp_path / "absent" / "a.png"), ""))
    entries(open_page("Map").figures, "PNG")[0].trigger()
    settle(window)
    assert "there is no folder" in window.notice.text.text()


def test_large_text_is_remembered_and_fits_a_projector(window, open_page):
    page = open_page("Tune")
    usual = page.verdict.fontMetrics().height(), font(12).pixelSize()
    try:
        menu_entry(window, "Large Text").trigger()
        settle(window)
        assert page.verdict.fontMetrics().height() > 1.15 * usual[0]
        assert font(12).pixelSize() > 1.15 * usual[1]
        assert window.tabs.tabBar().fontMetrics().height() > 1.15 * usual[0]
        assert max(window.minimumSizeHint().width(), page.minimumSizeHint().width()) <= 1280
        window.session.preferences.save()
        assert Preferences().large_text
        menu_entry(window, "Large Text").trigger()
        assert (page.verdict.fontMetrics().height(), font(12).pixelSize()) == usual
    finally:
        use_large_text(False)


def test_on_a_laptop_large_text_leaves_the_neighbours_large_and_the_help_on_the_screen(window):
    rows = window.draw.neighbours.list
    try:
        use_large_text(True)
        window.resize(1366, 700)
        write(window.draw.canvas, "4")
        settle(window)
        room = rows.cell(0).size().toSize() - cell_size(0, colours())
        assert min(room.width(), room.height()) >= 60
        assert rows.visibleRegion().contains(rows.cell(7).center().toPoint())
        for title in "How It Works", "Glossary":
            menu_entry(window, title).trigger()
            dialog = window.findChild(QDialog, title.lower())
            assert dialog.size().boundedTo(window.screen().availableSize() * 0.9) == dialog.size()
    finally:
        use_large_text(False)


def test_the_draw_pages_figure_has_the_rival_the_ink_and_the_sum(window, tmp_path, monkeypatch):
    write(window.draw.canvas, "4")
    window.draw.commands.ask[7].trigger()
    settle(window)
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(tmp_path / "a.svg"), ""))
    entries(file_menu(window), "SVG")[0].trigger()
    settle(window)
    text = " ".join(" ".join(ElementTree.parse(tmp_path / "a.svg").getroot().itertext()).split())
    distance = f"root {window.draw.explainer.rival.distance:,.0f}"
    assert all(words in text for words in ("Rival “7”", "orange for 7", "limit ", "gap² ", distance))


def test_full_screen_comes_and_goes(window):
    for expected in True, False:
        menu_entry(window, "Full Screen").trigger()
        assert window.isFullScreen() is expected


def test_the_glossary_is_one_page_beside_the_window(window):
    for _ in range(2):
        menu_entry(window, "Glossary").trigger()
    (dialog,) = window.findChildren(QDialog, "glossary")
    assert "Overfitting" in dialog.findChild(QTextBrowser).toPlainText()
    assert dialog.isVisible() and not dialog.isModal()
    assert dialog.height() < 680
