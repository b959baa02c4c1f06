"""Kaggle's job, from two CSV files to a submission: whole processes, with nothing cached."""

import sys
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.inputs import write_csv
from benchmarks.processes import CHECKOUT, PEERS, in_turns, new_user, timed
from benchmarks.table import print_table
from model.data.mnist import load_mnist

TRAINING_ROWS = 42_000
SCIKIT_LEARN, FAISS = "pandas + scikit-learn", "numpy.loadtxt + faiss"
LEARNED = "Eigendigit, learned"


def main(learned: bool = False) -> None:
    digits = load_mnist("train") + load_mnist("test")
    accuracy = {}
    with TemporaryDirectory() as folder:
        train = write_csv(Path(folder, "train.csv"), digits[:TRAINING_ROWS])
        test = write_csv(Path(folder, "test.csv"), digits[TRAINING_ROWS:], labelled=False)
        submission = Path(folder, "submission.csv")
        predict = [*CHECKOUT, "predict", test, "--train", train, "-o", submission, "--preset"]
        commands = {
            SCIKIT_LEARN: [sys.executable, PEERS / "kaggle_scikit_learn.py", train, test, submission],
            FAISS: [sys.executable, PEERS / "kaggle_faiss.py", train, test, submission],
            "Eigendigit, classic": [*predict, "classic"],
            "Eigendigit, default": [*predict, "default"],
        }

        def submit(name: str) -> float:
            with new_user() as environment:
                seconds = timed(*commands[name], environment=environment).seconds
            answers = np.loadtxt(submission, delimiter=",", skiprows=1)[:, 1]
            accuracy[name] = np.mean(answers == digits.labels[TRAINING_ROWS:])
            submission.unlink()
            return seconds

        times = in_turns({name: partial(submit, name) for name in commands})
        if learned:
            commands[LEARNED] = [*predict, "learned"]
            times[LEARNED] = submit(LEARNED)

    print_table(
        "Kaggle job: 42,000 + 28,000 CSV rows, whole process, empty cache",
        ["Program", "Accuracy", "Time", "Speed against scikit-learn", "Speed against faiss"],
        [
            [name, f"{accuracy[name]:.2%}", f"{time:.2f} s"]
            + [f"{times[peer] / time:.2f}×" for peer in (SCIKIT_LEARN, FAISS)]
            for name, time in times.items()
        ],
    )
