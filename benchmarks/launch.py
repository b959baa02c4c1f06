"""From launch to the window's first paint, and to its first answer, watched from outside under Xvfb."""

import os
import sys
from collections.abc import Mapping
from functools import partial

from benchmarks.processes import PEERS, in_turns, new_user, programs, timed
from benchmarks.table import print_table
from model.data import mnist
from scripts.virtual_screen import open_window


def until_painted(command: list[object]) -> float:
    with open_window(command, os.environ) as window:
        return window.age


def until_answered(command: list[object], environment: Mapping[str, str] = os.environ) -> float:
    """This includes drawing the digit and copying the answer, which the peer is spared."""
    with open_window(command, environment) as window:
        window.draw_seven()
        assert window.answer(expected="7") == "7"
        return window.age


def until_first_answered(command: list[object]) -> float:
    with new_user() as environment:
        return until_answered(command, environment)


def print_against_first(title: str, times: dict[str, float]) -> None:
    peer = next(iter(times.values()))
    rows = [[name, f"{seconds:.2f} s", f"{seconds / peer:.2f}×"] for name, seconds in times.items()]
    print_table(title, ["Program", "Time", "Against the peer's time"], rows)


def main() -> None:
    script = [sys.executable, PEERS / "first_answer.py", mnist.PATH]
    answers = {"scikit-learn script": lambda: timed(*script).seconds}
    windows = {"Empty PySide6 window": partial(until_painted, [sys.executable, PEERS / "empty_window.py"])}
    for name, command in programs().items():
        timed(*command, "evaluate")  # Leaves the model in the cache, for the later launches.
        answers[f"{name}, first launch"] = partial(until_first_answered, command)
        answers[f"{name}, later launch"] = partial(until_answered, command)
        windows[name] = partial(until_painted, command)
    print_against_first("Launch to first answer", in_turns(answers))
    print_against_first("Launch to a painted window", in_turns(windows, rounds=9))
