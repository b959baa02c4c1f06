"""Kaggle submissions."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path
from threading import Event

import numpy as np

from model.data.source import files_of, load_glyphs
from model.errors import InputError
from model.lab.evaluate import seen_in
from model.progress import Cancelled, Progress, silent, step
from model.recognizer import Recognizer
from model.storage.output import check_outputs, saving


class SeenInTraining(InputError):
    """The remedy is to name other training data, and the caller knows how its user does that."""


def write_submission(
    spec: str,
    train: str | None,
    make: Callable[[Progress], Recognizer],
    output: Path,
    progress: Progress = silent,
) -> tuple[Recognizer, int]:
    """Write `ImageId,Label` for DATA, by the recognizer that `make` trains on the user's `train`, if any.

    Returns the recognizer, and the number of labels.
    """
    check_outputs(
        [output], files_of(spec, "test", labelled=False) + (files_of(train, "train") if train else [])
    )
    glyphs, recognizer = _load_while_training(spec, make, step(progress, 0, 0.6))
    if train is None and (seen := seen_in(recognizer.space.digits.glyphs, glyphs)).any():
        raise SeenInTraining(
            f"{spec}: {seen.sum():,} of its {len(glyphs):,} digits (first, number {seen.argmax() + 1:,}) "
            "are in the model's own training data, so their answers would be looked up, not predicted. "
            "Kaggle's images all come from MNIST: train on its train.csv alone"
        )
    labels = recognizer.classify(glyphs, step(progress, 0.6, 1, "Reading test digits"))
    rows = "".join(f"{number},{label}\n" for number, label in enumerate(labels.tolist(), 1))
    with saving(output) as file:
        file.write(f"ImageId,Label\n{rows}".encode())
    return recognizer, len(labels)


def _load_while_training(
    spec: str, make: Callable[[Progress], Recognizer], progress: Progress
) -> tuple[np.ndarray, Recognizer]:
    """Each leaves a core idle at times, which the other fills. A fault in either stops both."""
    stopped, loaded = Event(), (0.0, "")

    def loading(done: float, stage: str) -> None:
        nonlocal loaded
        loaded = done, stage
        if stopped.is_set():
            raise Cancelled

    def training(done: float, stage: str) -> None:
        if glyphs.done():
            glyphs.result()
        progress(done, stage)

    with ThreadPoolExecutor(1, "questions") as pool:
        glyphs = pool.submit(load_glyphs, spec, loading)
        try:
            recognizer = make(training)
            while wait([glyphs], 0.1).not_done:
                progress(*loaded)
            return glyphs.result(), recognizer
        finally:
            stopped.set()
