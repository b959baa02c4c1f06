"""Kaggle submissions."""

from pathlib import Path

import numpy as np

from model.data.source import files_of, load_glyphs
from model.errors import InputError
from model.lab.evaluate import seen_in
from model.progress import Progress, silent, step
from model.recognizer import Recognizer
from model.storage.output import check_outputs, saving


class SeenInTraining(InputError):
    """The remedy is to name other training data, and the caller knows how its user does that."""


def load_questions(spec: str, train: str | None, output: Path, progress: Progress = silent) -> np.ndarray:
    """The glyphs of DATA, once it is clear that the answers can go to `output`. Call it before training."""
    check_outputs(
        [output], files_of(spec, "test", labelled=False) + (files_of(train, "train") if train else [])
    )
    return load_glyphs(spec, progress)


def write_submission(
    recognizer: Recognizer,
    glyphs: np.ndarray,
    spec: str,
    train: str | None,
    output: Path,
    progress: Progress = silent,
) -> None:
    """Write `ImageId,Label` for what `load_questions` gave. `train` is the user's own DATA, if any."""
    if train is None and (seen := seen_in(recognizer.space.digits.glyphs, glyphs)).any():
        raise SeenInTraining(
            f"{spec}: {seen.sum():,} of its {len(glyphs):,} digits (first, number {seen.argmax() + 1:,}) "
            "are in the model's own training data, so their answers would be looked up, not predicted. "
            "Kaggle's images all come from MNIST: train on its train.csv alone"
        )
    labels = recognizer.classify(glyphs, step(progress, 0, 1, "Reading test digits"))
    rows = "".join(f"{number},{label}\n" for number, label in enumerate(labels.tolist(), 1))
    with saving(output) as file:
        file.write(f"ImageId,Label\n{rows}".encode())
