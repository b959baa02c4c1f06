"""Random use, without waiting for the window to catch up."""

import random
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QFileDialog, QPushButton

from gui.draw.content import Sample
from gui.draw.neighbours import RIVAL
from gui.lab.pages import PAGES
from gui.session import DataSet
from gui.tasks import Task, stop_tasks
from model.checking.sources import picture_of, read_framed
from model.checking.stack import Stack
from model.document.reading import Reading
from model.presets import CLASSIC, DEFAULT, DIRECTIONS, Voting
from model.progress import silent
from model.reading.read import read_drawing
from scripts.hand import drag, pause, settle, trace, write


def moves_for(window, chance, picture, train, test):
    page, session = window.draw, window.session

    def line():
        return [
            QPointF(chance.uniform(-20, 600), chance.uniform(-20, 400)) for _ in range(chance.randint(1, 6))
        ]

    def click(*texts):
        buttons = [each for each in window.findChildren(QPushButton) if each.isVisible()]
        if buttons := [each for each in buttons if each.text() in texts or each.property("role") in texts]:
            chance.choice(buttons).click()

    def check():
        if (pane := window.check) and pane.isVisible():
            keys = "7", Qt.Key.Key_Return, Qt.Key.Key_Delete, Qt.Key.Key_Right
            chance.choice(
                [
                    lambda: drag(pane.view, line()),
                    lambda: chance.choice(pane.commands.all).trigger(),
                    *[lambda: QTest.keyClick(pane.table, chance.choice(keys))] * 2,
                ]
            )()
            if pane.box_menu.isVisible():
                chance.choice(pane.box_menu.actions()).trigger()
                pane.box_menu.hide()

    return [
        lambda: write(page.canvas, str(chance.randrange(200))),
        lambda: drag(page.canvas, line()),
        lambda: drag(page.canvas, line(), button=Qt.MouseButton.RightButton),
        lambda: next(trace(page.canvas, line())),
        *[check] * 6,
        page.commands.pages.trigger,
        lambda: page.files.open(picture, picture.with_name("missing.png"), picture),
        lambda: click("&Discard", "&Add to These Pages"),
        *(page.undo, page.undo, page.redo, page.clear, page.copy, page.back_out),
        *(page.files.random_test_digit, window.start_round, window.show_gallery),
        *(page.history.undo_edit, page.history.redo_edit, page.round.skip.click),
        lambda: page.files.open(picture),
        lambda: page.files.open(picture.with_name("missing.jsonl")),
        lambda: page.correct(chance.randrange(10)),
        lambda: page.reader.choose(chance.randrange(3)),
        lambda: page.neighbours.list.choose(chance.choice([0, RIVAL])),
        lambda: chance.choice([page.commands.why, page.commands.sum, *page.commands.ask.values()]).trigger(),
        lambda: drag(page.eigenimages.grid, [QPointF(120, 30), *line()]),
        lambda: page.panels.comparison.walk.setValue(chance.randrange(50)),
        lambda: session.apply(session.settings.with_voting(chance.choice(list(Voting)))),
        lambda: session.apply(replace(session.settings, k=chance.choice([1, 5, 100]))),
        lambda: session.apply(replace(session.settings, components=chance.choice([1, 30, 784, 0.9]))),
        lambda: session.set_preset(chance.choice([DEFAULT, CLASSIC, DIRECTIONS])),
        lambda: session.set_training_data(DataSet("own.csv", train[: chance.choice([1, 40, 400])])),
        lambda: session.set_test_data(DataSet("test.csv", test[: chance.choice([1, 100])])),
        *[lambda: window.tabs.setCurrentIndex(chance.randrange(window.tabs.count()))] * 3,
        lambda: window.resize(chance.randint(1000, 1500), chance.randint(560, 900)),
        lambda: click("primary"),
        *[lambda: click("Cancel", "Retry")] * 2,
    ]


def assert_nothing_stale(window):
    page, session = window.draw, window.session
    page.canvas.lift()
    for task in window.tabs.widget(1 + PAGES.index("Compare")).findChildren(Task):
        task.cancel()
    for strip in window.controls.strip, window.check and window.check.strip:
        if strip and not strip.retry.isHidden():
            strip.retry.click()
    settle(window)
    if page.explainer.moved:
        page.back_out()
        settle(window)
    content, recognizer = page.history.current, session.recognizer
    assert recognizer.settings == session.settings
    assert len(recognizer.space.digits) == len(session.training_data.digits)
    if isinstance(content, Sample):
        verdicts = recognizer.explain(content.glyph[None])
        text = verdicts[0].text
    else:
        if isinstance(content, Stack) and not content.page.readable:
            reading = Reading()
        elif isinstance(content, Stack):
            reading = read_framed(recognizer, picture_of(content.page), content.page.markup.framing, silent)
        else:
            reading = read_drawing(recognizer, [stroke.points for stroke in content])
        verdicts, text = [mark.verdict if mark.voted else None for mark in reading.marks], reading.text
    assert page.result.answer.text() == text
    if page.reader.chosen is not None and verdicts[page.reader.chosen]:
        assert np.allclose(page.eigenimages.grid.scores, verdicts[page.reader.chosen].scores, atol=0.1)
    else:
        assert page.eigenimages.grid.scores is None


@pytest.mark.parametrize("seed", range(4))
def test_random_use_never_crashes_hangs_or_leaves_a_stale_answer(
    launch, picture, mnist_train, mnist_test, caplog, monkeypatch, tmp_path, seed
):
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(tmp_path / "saved.csv"), ""))
    chance, window = random.Random(seed), launch(mnist_train[:400])
    window.session.set_test_data(DataSet("test.csv", mnist_test[:100]))
    moves = moves_for(window, chance, picture, mnist_train, mnist_test)
    for step in range(1, 221):
        chance.choice(moves)()
        pause(chance.choice([0, 0, 1, 10]))
        if step % 50 == 0:
            assert_nothing_stale(window)
    window.close()
    assert stop_tasks(30)
    assert not caplog.records
