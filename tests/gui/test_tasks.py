import threading

import pytest
from PySide6.QtWidgets import QWidget

from gui.failures import log_path
from gui.strip import TaskStrip
from gui.tasks import Queue, Task, stop_tasks
from model.errors import InputError
from scripts.hand import pause, settle, wait_until


@pytest.fixture
def owner(qtbot):
    qtbot.addWidget(widget := QWidget())
    yield widget
    assert stop_tasks(5)


def endless(progress):
    while True:
        progress(0.5, "Thinking")
        threading.Event().wait(0.002)


def test_work_runs_on_another_thread_and_its_result_arrives_on_the_gui_thread(owner):
    threads = []
    Task(owner).start(
        lambda _: threading.get_ident(), lambda worker: threads.extend([worker, threading.get_ident()])
    )
    settle(owner)
    assert threads[0] != threads[1] == threading.get_ident()


def test_a_result_that_is_already_on_its_way_is_dropped_when_a_new_run_starts(owner):
    task, worked, results = Task(owner), [], []
    task.start(lambda _: worked.append(True) or "old", results.append)
    # Its thread ends only after posting the result, which waits for the event loop.
    for thread in threading.enumerate():
        if thread.name == "task":
            thread.join()
    assert (worked, results) == ([True], [])
    task.start(lambda _: "new", results.append)
    settle(owner)
    assert results == ["new"]


def test_a_queue_finishes_everything_in_order_even_when_the_window_closes(owner):
    queue, done = Queue(owner), []
    for number in range(5):
        queue.start(
            lambda progress, number=number: (
                threading.Event().wait(0.01),
                progress(0, ""),
                done.append(number),
            )
        )
    assert stop_tasks(0)
    assert done == list(range(5))


def test_the_strip_shows_progress_and_its_button_cancels(owner):
    task = Task(owner)
    strip = TaskStrip(task, "Training")
    task.start(endless)
    wait_until(lambda: strip.status.text() == "Thinking…")
    assert strip.bar.value() == strip.bar.maximum() / 2
    strip.cancel.click()
    pause(20)
    assert strip.status.text() == "Training was cancelled."
    assert stop_tasks(5)


def test_a_failure_shows_its_cause_and_can_be_retried(owner):
    task, attempts = Task(owner), []
    strip = TaskStrip(task)
    strip.rest("Ready")

    def work(progress):
        attempts.append(1)
        if len(attempts) == 1:
            raise InputError("a.csv, line 3: too short")

    task.start(work)
    settle(owner)
    assert strip.problem.text() == "a.csv, line 3: too short"
    strip.retry.click()
    settle(owner)
    assert (len(attempts), strip.status.text(), strip.problem.isHidden()) == (2, "Ready", True)


def test_an_unforeseen_failure_is_logged_and_names_the_log(owner, caplog):
    task = Task(owner)
    strip = TaskStrip(task)
    task.start(lambda _: 1 / 0)
    settle(owner)
    assert str(log_path()) in strip.problem.text()
    assert "ZeroDivisionError" in caplog.text
